"""Seeded tags that no vocabulary lists, of the kinds that the long tail of a catalogue has."""

# ruff: noqa: SIM905 (a word on each line would hide the code)

import random
from string import ascii_lowercase

from benchmarks.harness import DATA

PLACES = (
    "argentine australian bavarian belgian berlin brazilian bristol canadian catalan chicago chilean chinese "
    "colombian cuban czech danish detroit dutch egyptian estonian finnish french german ghanaian glasgow greek "
    "icelandic indian indonesian irish italian japanese kenyan korean lisbon london melbourne mexican montreal "
    "nigerian norwegian oslo peruvian polish portuguese russian scottish seattle spanish swedish swiss texas "
    "thai tokyo turkish uk ukrainian welsh"
).split()
MANNERS = (
    "acoustic alternative atmospheric avant-garde chill christian classic contemporary dark deep early epic "
    "experimental hard heavy indie instrumental lo-fi melodic minimal modern neo new old-school post "
    "progressive psychedelic raw retro smooth soft symphonic traditional underground vintage vocal 70s 80s 90s"
).split()
JUNK = (
    "albums artists awesome best bought car favourite female gym have heard i live love morning my night own "
    "party playlist radio road seen songs stars summer to top trip under vinyl want wishlist work"
).split()


def unlisted_tags(count: int, seed: int = 0) -> list[str]:
    """Different tags: 60% a genre after a place or a manner, 15% with a slip, 15% lists and 10% junk."""
    chance = random.Random(seed)
    files = (DATA / "artists" / f"{name}.txt" for name in ("lastfm", "spotify", "allmusic"))
    listed = {line for file in files for line in file.read_text(encoding="utf-8").lower().splitlines()}
    genres = sorted(listed)

    def phrase() -> str:
        before = chance.choice([(PLACES,), (MANNERS,), (PLACES, MANNERS)])
        return " ".join(map(chance.choice, (*before, genres)))

    def slip() -> str:
        text = chance.choice([phrase(), chance.choice(genres)])
        at = chance.randrange(len(text))
        typed = chance.choice(["", text[at] * 2, chance.choice(ascii_lowercase)])
        return text[:at] + typed + text[at + 1 :]

    def several() -> str:
        return chance.choice([", ", "; ", " / ", "/"]).join(chance.sample(genres, chance.randint(2, 3)))

    def junk() -> str:
        name = "".join(chance.choices(ascii_lowercase, k=chance.randint(4, 9)))
        return " ".join([*chance.sample(JUNK, chance.randint(1, 3)), chance.choice([name, "", "2019"])])

    made: dict[str, str] = {}
    while len(made) < count:
        text = chance.choices([phrase, slip, several, junk], [60, 15, 15, 10])[0]().strip()
        if text and text not in listed and '"' not in text:
            made.setdefault(text, text.title() if chance.random() < 0.3 else text)
    return list(made.values())
