"""Reading a query: which of the index's tags its words stand for."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from genrebridge.errors import InputError
from genrebridge.limits import MAX_TAG_LENGTH
from genrebridge.mapper.normaliser import Normaliser, form_of
from genrebridge.text.words import Words, basic_words, fold

Weights = tuple[tuple[int, float], ...]  # positions of tags, each with its weight, the heaviest first

SYNONYM = 0.95  # the weight of a tag that is another name for what was asked
PART = 0.8  # the weight of a tag whose name holds what was asked
MOST_TAGS = 30  # for one term

_NEGATIONS = frozenset({"not", "no", "non", "without", "except"})
_LONGEST_TERM = 10  # words
_FILLERS = frozenset(
    "a an the of with some any for in or but me music genre style song songs track tracks".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Term:
    """Some words of a query, and the tags that they stand for, with their weights."""

    text: str
    tags: tuple[tuple[str, float], ...]
    negated: bool = False

    @property
    def is_exact(self) -> bool:
        """False where the labels lack what was asked, and the tags are only near it."""
        return self.tags[0][1] >= SYNONYM


@dataclass(frozen=True)
class Query:
    terms: tuple[Term, ...]
    unknown: tuple[str, ...]  # words that lead to no tag


def lookup_key(normaliser: Normaliser, text: str) -> str:
    """A normal form without filler words. Other generic words stay: `live` may be a tag."""
    return form_of(word for word in normaliser.words(text) if word not in _FILLERS) or fold(text).strip()


def _with_negations(runs: Iterable[tuple[str, Weights]]) -> Iterator[tuple[str, Weights, bool]]:
    """Each run, and whether a word such as `not` stands before it. One that is in a name (no wave) is none."""
    negated = False
    for words, weights in runs:
        if words in _NEGATIONS:
            negated = True
        else:
            yield words, weights, negated
            negated = False


def heaviest(weights: Mapping[int, float], most: int = MOST_TAGS) -> Weights:
    return tuple(sorted(weights.items(), key=lambda pair: (-pair[1], pair[0]))[:most])


class Lexicon:
    """The tags for each name of a tag or of a genre in the pivot. A genre far from every tag has none."""

    def __init__(self, tags: Sequence[str], normaliser: Normaliser, meanings: Mapping[str, Weights]) -> None:
        self.tags, self.normaliser, self.meanings = tags, normaliser, meanings
        self._holders: dict[str, set[int]] = defaultdict(set)  # the tags whose names hold each word
        for tag, name in enumerate(tags):
            for stem in self._stems(name):
                self._holders[stem].add(tag)
        normaliser.words("unsplittable")  # loads the word splitters now, so that no search waits for them

    def read(self, text: str) -> Query:
        """The whole text is tried first, then its longest runs of words, then words inside tags' names."""
        if not text.strip():
            raise InputError("the query is empty")
        if len(text) > MAX_TAG_LENGTH:
            raise InputError(f"the query has more than {MAX_TAG_LENGTH:,} characters")
        if weights := self.meanings.get(lookup_key(self.normaliser, text)):
            found = [(text.strip(), weights, False)]
        else:
            clauses = map(basic_words, re.split("[,;]", text))
            found = [run for clause in clauses for run in _with_negations(self._runs(clause))]
        terms = {weights: (words, negated) for words, weights, negated in reversed(found) if weights}
        unknown = tuple(dict.fromkeys(words for words, weights, _ in found if not weights))
        return Query(
            tuple(
                Term(words, tuple((self.tags[tag], weight) for tag, weight in weights), negated)
                for weights, (words, negated) in reversed(terms.items())
            ),
            unknown if terms or unknown else (text.strip(),),
        )

    def _runs(self, words: Words) -> list[tuple[str, Weights]]:
        """The words in order, in runs, each with its tags."""
        runs: dict[int, tuple[str, Weights]] = {}
        is_free = [True] * len(words)
        readers: list[Callable[[Words], Weights | None]] = [self._named, self._inside_tags]
        for reader in readers:
            for size in range(min(len(words), _LONGEST_TERM), 0, -1):
                for start in range(len(words) - size, -1, -1):  # a genre's head word comes last
                    run = words[start : start + size]
                    is_open = all(is_free[start : start + size]) and _FILLERS.isdisjoint((run[0], run[-1]))
                    if is_open and (weights := reader(run)) is not None:
                        runs[start] = " ".join(run), weights
                        is_free[start : start + size] = [False] * size
        runs |= {at: (word, ()) for at, word in enumerate(words) if is_free[at] and word not in _FILLERS}
        return [runs[start] for start in sorted(runs)]

    def _named(self, run: Words) -> Weights | None:
        return self.meanings.get(lookup_key(self.normaliser, " ".join(run)))

    def _inside_tags(self, run: Words) -> Weights | None:
        holders = set.intersection(*(self._holders.get(stem, set()) for stem in self._stems(" ".join(run))))
        shortest = sorted(holders, key=lambda tag: (len(self.tags[tag]), tag))[:MOST_TAGS]
        return tuple((tag, PART) for tag in shortest) or None

    @staticmethod
    def _stems(text: str) -> set[str]:
        return {word.removesuffix("s") if len(word) > 3 else word for word in basic_words(text)} - _FILLERS

    def to_json(self) -> bytes:
        content = {"normaliser": self.normaliser.to_json(), "meanings": self.meanings}
        return json.dumps(content, sort_keys=True, separators=(",", ":")).encode()

    @classmethod
    def from_json(cls, tags: Sequence[str], encoded: bytes) -> "Lexicon":
        content = json.loads(encoded)
        meanings = {key: tuple(map(tuple, weights)) for key, weights in content["meanings"].items()}
        if not all(0 <= tag < len(tags) for weights in meanings.values() for tag, _ in weights):
            raise ValueError("the lexicon names a tag that is not there")
        return cls(tags, Normaliser.from_json(content["normaliser"]), meanings)
