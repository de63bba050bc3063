"""What became of a table's items and tags."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import NamedTuple

from genrebridge.model.confidence import SURE
from genrebridge.model.model import Model
from genrebridge.model.review_order import ReviewOrder, ReviewRow
from genrebridge.tables.layout import Layout
from genrebridge.translation.catalogue.text_book import TextBook
from genrebridge.translation.tag_book import Entry, Lookup

_MOST_DOUBTFUL = 100
_MOST_WEIGHED = 2000  # tags, from which those are chosen


class UnmatchedTag(NamedTuple):
    """A tag that gives nothing to write, and the number of items that carry it."""

    tag: str
    system: str | None
    items: int


class DoubtfulTag(NamedTuple):
    """A tag, or the head of several, whose answer is worth checking."""

    tag: str
    target: str | None
    confidence: float
    items: int
    moves: int = 0  # the items on other tags that a decision on it would carry to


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
    doubtful: tuple[DoubtfulTag, ...] = ()  # by the errors that a decision on each should remove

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
    book: TextBook, counts: Sequence[int], least: float, model: Model
) -> tuple[DoubtfulTag, ...]:
    totals = Counter[Entry]()
    for _, _, lookup, count in _counted(book, counts):
        for entry, _ in () if all(said.is_target for said in lookup.said) else lookup.entries:
            totals[entry] += count
    sureness = {
        entry: min((term[0].confidence for term in entry.revised.answers), default=0) for entry in totals
    }
    entries = nlargest(_MOST_WEIGHED, totals, key=lambda entry: totals[entry] * (1 - sureness[entry]))
    order = ReviewOrder(
        model,
        {entry.anchored.tag.iri: totals[entry] for entry in entries},
        tags=[entry.anchored for entry in entries],
        answers=[entry.revised.answers for entry in entries],
    )
    rows = [row for row in order.rows if _is_worth_checking(row, least)][:_MOST_DOUBTFUL]
    return tuple(
        DoubtfulTag(
            row.tag.name,
            row.target.name if row.target else None,
            row.confidence or 0,
            row.items,
            row.moves.items,
        )
        for row in rows
    )


def _is_worth_checking(row: ReviewRow, least: float) -> bool:
    """A sure answer is if it stands for many others. One that is not written is already among the unmatched."""
    confidence = row.confidence or 0
    if row.moves.tags:
        return confidence < SURE or row.gain >= 1
    return row.target is not None and least <= confidence < SURE


def _counted(book: TextBook, counts: Sequence[int]) -> Iterator[tuple[str | None, str, Lookup, int]]:
    for (system, text), lookup, count in zip(book.texts, book.lookups, counts, strict=False):
        if system not in book.left_out:
            yield system, text, lookup, count
