"""What became of a table's items and tags."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from genrebridge.model.confidence import SURE
from genrebridge.ontology.tags import Tag
from genrebridge.tables.layout import Layout
from genrebridge.translation.catalogue.text_book import TextBook
from genrebridge.translation.tag_book import Lookup

_MOST_DOUBTFUL = 100


class UnmatchedTag(NamedTuple):
    """A tag that gives nothing to write, and the number of items that carry it."""

    tag: str
    system: str | None
    items: int


class DoubtfulTag(NamedTuple):
    """A tag whose answer is written, but not sure."""

    tag: str
    target: str
    confidence: float
    items: int


@dataclass(frozen=True)
class Summary:
    """Every item is translated, has tags but no match, or has no tag."""

    items: int
    translated: int
    untagged: int
    unmatched: tuple[UnmatchedTag, ...]  # the most frequent first
    layout: Layout
    left_out: tuple[str, ...] = ()  # the target's own system, as the table spells it
    unknown_systems: tuple[str, ...] = ()
    answers: int = 0  # the tags assigned to all items
    sure: int = 0  # those with a confidence of 0.9 or more
    doubtful: tuple[
        DoubtfulTag, ...
    ] = ()  # those to check first, by the errors that each is expected to make

    @property
    def no_match(self) -> int:
        return self.items - self.translated - self.untagged


def unmatched_tags(book: TextBook, counts: Sequence[int], least: float) -> tuple[UnmatchedTag, ...]:
    """Each text that gave nothing, and each item of a list that did not, given each text's count."""
    totals = Counter[tuple[str, str | None]]()
    for system, text, lookup, count in _counted(book, counts):
        for name in dict.fromkeys(lookup.unmatched(text, least)):
            totals[name, system] += count
    found = (UnmatchedTag(*key, count) for key, count in totals.items())
    return tuple(sorted(found, key=lambda each: (-each.items, each.tag, each.system or "")))


def doubtful_tags(
    book: TextBook, counts: Sequence[int], least: float, targets: Sequence[Tag]
) -> tuple[DoubtfulTag, ...]:
    totals = Counter[tuple[str, int, float]]()
    for _, _, lookup, count in _counted(book, counts):
        for said in lookup.said:
            for answer, *_ in said.answers:
                if least <= answer.confidence < SURE:
                    totals[said.text, answer.target, answer.confidence] += count
    worst = sorted(totals, key=lambda key: (-totals[key] * (1 - key[2]), key))[:_MOST_DOUBTFUL]
    return tuple(
        DoubtfulTag(text, targets[at].name, chance, totals[text, at, chance]) for text, at, chance in worst
    )


def _counted(book: TextBook, counts: Sequence[int]) -> Iterator[tuple[str | None, str, Lookup, int]]:
    for (system, text), lookup, count in zip(book.texts, book.lookups, counts, strict=False):
        if system not in book.left_out:
            yield system, text, lookup, count
