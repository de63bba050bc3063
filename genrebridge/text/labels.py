"""The one ladder of ever looser keys, and the one index of things by their labels."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Generic, NamedTuple, TypeVar

from genrebridge.text.lists import LIST_MARKS, PATH_MARKS, SLASHES, has_marks, is_plain, split_path
from genrebridge.text.spelling import NearWords
from genrebridge.text.words import LAST_FEW, basic_words, fold

Key = Callable[[str], str]
Thing = TypeVar("Thing")

_LIST_MARKS = tuple(mark for marks in LIST_MARKS for mark in marks)


def as_typed(text: str) -> str:
    return text


@lru_cache(LAST_FEW)
def folded(text: str) -> str:
    """Blind to case, accents, the width of spaces, and the mark of a path."""
    text = " ".join(fold(text).split())
    return text if is_plain(text) else ">".join(split_path(text))


@lru_cache(LAST_FEW)
def squeezed(text: str) -> str:
    """Blind to spaces and punctuation too. A list (`Jazz, Funk`) or a path still differs from a name.

    >>> squeezed("Hip-Hop") == squeezed("hiphop"), squeezed("Jazz/Funk") == squeezed("Jazz-Funk")
    (True, False)
    """
    letters = "".join(basic_words(text))
    return letters and letters + punctuation(text, SLASHES)


def punctuation(text: str, more_list_marks: tuple[str, ...] = ()) -> str:
    """What a loose key keeps of a text's marks: whether it is a list, and whether a path."""
    if is_plain(text):
        return ""
    return "," * has_marks(text, _LIST_MARKS + more_list_marks) + ">" * has_marks(text, PATH_MARKS)


SPELLINGS: tuple[Key, ...] = (as_typed, folded, squeezed)


class Found(NamedTuple, Generic[Thing]):
    things: list[Thing]
    tier: int  # of the key that found them
    rank: int  # of the label


class LabelIndex(Generic[Thing]):
    """Things under a ladder of keys. Each table is built when a lookup first gets to it.

    `labels` gives a thing's texts for a key, each with a rank. A key finds the things of its lowest rank.
    """

    def __init__(
        self,
        things: Sequence[Thing],
        labels: Callable[[Thing, Key], Iterable[tuple[str, int]]],
        keys: Sequence[Key] = SPELLINGS,
    ) -> None:
        self._things, self._labels, self._keys = things, labels, keys
        self._tables: dict[int, dict[str, dict[int, int]]] = {}

    def find(self, text: str, tiers: int | None = None) -> list[Thing]:
        """The things under the strictest of the first `tiers` keys that has any."""
        return next((found.things for found in self.matches(text, tiers)), []) if self._things else []

    def matches(self, text: str, tiers: int | None = None) -> Iterator[Found[Thing]]:
        """All that each key finds, the strictest key and the lowest rank first."""
        for tier, key in enumerate(self._keys[:tiers] if self._things else ()):
            if ranks := self._table(tier).get(key(text)):
                for rank in sorted(set(ranks.values())):
                    yield Found([self._things[at] for at, own in ranks.items() if own == rank], tier, rank)

    def containing(self, text: str) -> Iterator[tuple[str, Thing, int]]:
        """Each of the loosest keys that holds the text's, with its things and their ranks."""
        part = self._keys[-1](text)
        return self._under(key for key in self._table(len(self._keys) - 1) if part in key)

    def near(self, text: str, slips: int) -> Iterator[tuple[str, Thing, int]]:
        """The same, for the nearest other keys within so many slips."""
        return self._under(self._near_keys.within(self._keys[-1](text), slips))

    @cached_property
    def _near_keys(self) -> NearWords:
        return NearWords(self._table(len(self._keys) - 1))

    def _under(self, keys: Iterable[str]) -> Iterator[tuple[str, Thing, int]]:
        table = self._table(len(self._keys) - 1)
        return ((key, self._things[at], rank) for key in keys for at, rank in table[key].items())

    def _table(self, tier: int) -> dict[str, dict[int, int]]:
        if tier not in self._tables:
            key = self._keys[tier]
            table: dict[str, dict[int, int]] = defaultdict(dict)
            for position, thing in enumerate(self._things):
                for text, rank in self._labels(thing, key):
                    ranks = table[key(text)]
                    ranks[position] = min(rank, ranks.get(position, rank))
            table.pop("", None)
            self._tables[tier] = dict(table)
        return self._tables[tier]
