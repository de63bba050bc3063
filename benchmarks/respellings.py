"""How well loanwords are known by their sound. With --fit, learn the respellings again from the core graph's labels."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import log
from string import ascii_lowercase
from typing import NamedTuple
from zlib import crc32

from rapidfuzz.distance import Indel

from benchmarks.harness import print_table
from genrebridge.mapper.core import core_knowledge
from genrebridge.mapper.knowledge import SOURCES
from genrebridge.mapper.reading.guesses import LOAN
from genrebridge.ontology import shipped
from genrebridge.text.sounds import Loanwords, Respellings, pairing, rough_sound, spoken, style
from genrebridge.text.spelling import script

TURTLE = shipped.FOLDER / "lexicon" / "respellings.ttl"
VOWELS = "aeiouyw"
ROUNDS, ROUNDS_THAT_JOIN = 4, 2
MAY_BE_LOAN, SURE_LOAN = 0.48, 0.6  # by the likeness of rough sounds


class Label(NamedTuple):
    """A word in another language, with the English names of what it means. Most are no loans."""

    word: str
    letters: str
    names: frozenset[str]


def labels_by_style() -> dict[str, list[Label]]:
    knowledge, found = core_knowledge(), defaultdict(list)
    genres, synonyms = knowledge.lexicon.genres, defaultdict(set)
    for key, form in genres.items():
        synonyms[form].add(key)
    for source in SOURCES:
        for word in sorted(knowledge.document(f"{source}/dictionary/phrases")):
            glosses = knowledge.dictionary.exactly(word)
            own = {
                key
                for text, _ in glosses
                for key in (text.replace(" ", ""), knowledge.lexicon.name_key(text))
            }
            names = own.union(*(synonyms[genres[key]] for key in own if key in genres))
            names = frozenset(name for name in names if name.isascii() and name.isalpha())
            if names and word not in names and script(word) == script(word[0]) != "CJK" and spoken(word):
                found[style(word)].append(Label(word, spoken(word), names))
    return dict(sorted(found.items()))


def learn(labels: list[Label], english: Iterable[str]) -> Respellings:
    """Pair the letters of the labels that are loans, count the pairs, and repeat (hard EM).

    A pair's evidence is how much more often its runs come together than they would by chance.
    """
    nearest = (
        (
            each.letters,
            *max(
                (Indel.normalized_similarity(rough_sound(each.letters), rough_sound(name)), name)
                for name in each.names
            ),
        )
        for each in labels
    )
    candidates = [each for each in nearest if each[1] > MAY_BE_LOAN]
    ours, theirs = _log_shares([each.letters for each in labels]), _log_shares(list(english))
    respellings = _first_guess()
    for number in range(ROUNDS):
        counts = Counter({(letter, letter): 2.0 for letter in ascii_lowercase})
        for letters, likeness, name in candidates:
            best = pairing(letters, name, respellings)
            if best[0] > 1 + 0.15 * len(letters) if number else likeness > SURE_LOAN:
                pairs = _pairs(best)
                counts.update(pairs)
                for joined in _joined(pairs) if number < ROUNDS_THAT_JOIN else ():
                    counts[joined] += 0.5
        respellings, total = defaultdict(dict), counts.total()
        for (run, other), count in sorted(counts.items()):
            discount, least = (0.5, 1) if max(len(run), len(other)) == 1 else (1.5, 2.5)
            if count >= least:
                respellings[run][other] = log((count - discount) / total) - ours[run] - theirs[other]
    return dict(respellings)


def _first_guess() -> Respellings:
    def evidence(one: str, other: str) -> float:
        if one == other or not (one and other):
            return 2 if one == other else -1.2
        return (-1, -4, 0)[(one in VOWELS) + (other in VOWELS)]

    letters = ["", *ascii_lowercase]
    return {one: {other: evidence(one, other) for other in letters if one or other} for one in letters}


def _log_shares(words: list[str]) -> dict[str, float]:
    runs = Counter(
        word[at : at + size] for word in words for size in (1, 2) for at in range(len(word) - size + 1)
    )
    total = sum(map(len, words))
    return defaultdict(
        lambda: log(3 / total), {run: log((n + 3) / total) for run, n in runs.items()} | {"": 0}
    )


def _pairs(step: tuple) -> list[tuple[str, str]]:
    return [*_pairs(step[3]), step[1:3]] if step[3] else []


def _joined(pairs: list[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Neighbouring pairs as one, where that has two letters for one."""
    for (one, other), (next_one, next_other) in pairwise(pairs):
        if sorted((len(one + next_one), len(other + next_other))) == [1, 2]:
            yield one + next_one, other + next_other


def write(tables: dict[str, Respellings]) -> None:
    text = (
        "# How each script respells English. `python -m benchmarks.respellings --fit` learns this from our labels.\n"
        "# Model-written labels are its only data. MIT licence.\n"
        "@prefix script: <https://w3id.org/genrebridge/script/> .\n"
        "@prefix gb: <https://w3id.org/genrebridge/ontology#> .\n"
    )
    for name, table in tables.items():
        rows = (
            ", ".join(f'"{run}>{other} {value:.1f}"' for other, value in row.items())
            for run, row in table.items()
        )
        text += (
            f'\nscript:{name.lower()} gb:script "{name}" ; gb:respelling\n    '
            + ",\n    ".join(rows)
            + " .\n"
        )
    TURTLE.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true", help=f"write {TURTLE.name}, and stop")
    english, by_style = core_knowledge().document("pivot/dictionary/sounds"), labels_by_style()
    if parser.parse_args().fit:
        write({name: learn(labels, english) for name, labels in by_style.items()})
        return
    rows = []
    for name, labels in by_style.items():
        unseen = {each for each in labels if crc32(min(each.names).encode()) % 4 == 0}
        loanwords = Loanwords(
            english, {name: learn([each for each in labels if each not in unseen], english)}
        )
        found = [(loan, each) for each in unseen if (loan := loanwords.best(each.word, *LOAN))]
        rows.append([name.title(), len(unseen), len(found), sum(loan in each.names for loan, each in found)])
    header = ["Script", "Labels", "Taken for loans", "Of a name of what they mean"]
    print_table("A quarter of the meanings, left out of the fit", header, rows)


if __name__ == "__main__":
    main()
