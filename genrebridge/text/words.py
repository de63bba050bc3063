"""Basic tokenising: a text as folded words, before any run-together words are split."""

import html
import re
import unicodedata
from collections.abc import Iterable

Words = tuple[str, ...]

CONJUNCTIONS = frozenset({"and", "n"})

# Words that say nothing about which genre is meant.
GENERIC = frozenset(
    """
    music musics musica musicas musiche musique musiques musik muziek muzyka музыка
    genre genres subgenre subgenres styles era period
    the of de du des di del della la le les et y und
    general misc miscellaneous other others various unknown undefined unclassified unsorted none null nan
    seen live hits best favorite favorites favourite favourites
    """.split()  # noqa: SIM905
)

# Words that stand in some genres' names (happy hardcore), but alone only describe a mood, a use or a sound.
DESCRIPTIVE = frozenset(
    """
    angry awesome beautiful calm chill cool dark deep dreamy energetic epic fast fun funny good great happy hard
    heavy hot light love lovely loud mellow nice quiet relaxing romantic sad sexy slow smooth soft sweet upbeat
    bedroom driving focus holidays morning night party road running sleep study summer wedding winter workout
    beat beats box instrumental piano guitar song songs sound sounds vocals female male new old
    """.split()  # noqa: SIM905
)

_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"})
_APOSTROPHES = str.maketrans(dict.fromkeys("’‘`´ʻʼ", "'"))
_POSSESSIVE = re.compile(r"(?<=\w)'s\b")
_ENTITY = re.compile(r"&#?\w+;")
_ASCII_WORD = re.compile(r"[a-z0-9]+")


def unescaped(text: str) -> str:
    """Text without the HTML entities that feeds leave in it: `Drum &amp; Bass`."""
    while "&" in text and (plain := _ENTITY.sub(lambda match: html.unescape(match[0]), text)) != text:
        text = plain
    return text


def fold(text: str) -> str:
    """Text without case, accents, invisible characters or differences of Unicode form.

    >>> fold("Forró"), fold("ＲＯＣＫ"), fold("演歌")
    ('forro', 'rock', '演歌')
    """
    text = unescaped(text)
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize(
        "NFKD", unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).casefold()
    )
    text = "".join(char for char in text.translate(_ACCENTS) if unicodedata.category(char) != "Cf")
    return unicodedata.normalize("NFC", text.translate(_LETTERS).translate(_APOSTROPHES))


def basic_words(text: str) -> Words:
    """The words of a text in order. Conjunctions go, except between two initials.

    >>> basic_words("Drum'n'Bass"), basic_words("drum & bass"), basic_words("d+b"), basic_words("Children's")
    (('drum', 'bass'), ('drum', 'bass'), ('dnb',), ('childrens',))
    """
    text = fold(text).replace("&", " and ").replace("+", " and ")
    if "'" in text or "`" in text:
        text = _POSSESSIVE.sub("s", text.replace("`", "'"))
    if text.isascii():
        words = _ASCII_WORD.findall(text)
    else:  # marks are the vowels of many scripts
        words = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in text).split()
    return tuple(words) if CONJUNCTIONS.isdisjoint(words) else _without_conjunctions(words)


def bare(words: Iterable[str]) -> Words:
    """The words that say which genre is meant."""
    return tuple(word for word in words if word not in GENERIC)


def may_be_genre(words: Iterable[str]) -> bool:
    """Whether any word could be a genre's: one that is not generic, descriptive, a number or an initial."""
    return any(
        word not in DESCRIPTIVE and not word[0].isdigit() and len(word.encode()) > 2 for word in bare(words)
    )


def name_key(text: str) -> str:
    """What two spellings of one name share, whatever their spaces and generic words.

    >>> name_key("Hip-hop music") == name_key("hiphop")
    True
    """
    return "".join(bare(basic_words(text)))


def _without_conjunctions(words: list[str]) -> Words:
    kept: list[str] = []
    after_conjunction = False
    for word in words:
        if word in CONJUNCTIONS:
            after_conjunction = True
            continue
        if after_conjunction and kept and _is_initial(word) and _is_initial(kept[-1]):
            kept[-1] += "n" + word
        else:
            kept.append(word)
        after_conjunction = False
    return tuple(kept)


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.isascii() and word.isalpha()
