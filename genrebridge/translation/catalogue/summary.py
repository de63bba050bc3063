"""What became of a table's items and tags."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from genrebridge.model.confidence import SURE
from genrebridge.model.model import Model
from genrebridge.model.review_order import ReviewOrder, ReviewRow
from genrebridge.tables.layout import Layout
from genrebridge.translation.catalogue.text_book import Lookups, TextBook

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


class Notes:
    """What the summary needs of each text, which is far less than its lookup holds."""

    def __init__(self, model: Model, book: TextBook, least: float) -> None:
        self._model, self._book, self._least = model, book, least
        self._unmatched: dict[int, tuple[str, ...]] = {}
        self._tags: dict[int, tuple[str, ...]] = {}  # the IRIs, where the text is no target tag as it stands
        self._doubts: dict[str, float] = {}  # by IRI

    def take(self, lookups: Lookups) -> None:
        for code in [code for code in lookups if code not in self._tags]:
            (system, text), lookup = self._book.texts[code], lookups[code]
            if system not in self._book.left_out and (names := lookup.unmatched(text, self._least)):
                self._unmatched[code] = tuple(dict.fromkeys(names))
            entries = () if all(said.is_target for said in lookup.said) else lookup.entries
            self._tags[code] = tuple(entry.tag.iri for entry, _ in entries)
            for entry, _ in entries:
                sureness = min((term[0].confidence for term in entry.revised.answers), default=0)
                self._doubts[entry.tag.iri] = 1 - sureness

    def unmatched(self, counts: Sequence[int]) -> tuple[UnmatchedTag, ...]:
        """Each text that gave nothing, and each item of a list that did not, given each text's count."""
        totals = Counter[tuple[str, str | None]]()
        for code, names in self._unmatched.items():
            for name in names:
                totals[name, self._book.texts[code][0]] += counts[code]
        found = (UnmatchedTag(*key, count) for key, count in totals.items())
        return tuple(sorted(found, key=lambda each: (-each.items, each.tag, each.system or "")))

    def doubtful(self, counts: Sequence[int]) -> tuple[DoubtfulTag, ...]:
        totals, first_text = Counter[str](), dict[str, int]()
        for code in sorted(self._tags):
            for iri in self._tags[code]:
                totals[iri] += counts[code]
                first_text.setdefault(iri, code)
        iris = nlargest(_MOST_WEIGHED, totals, key=lambda iri: totals[iri] * self._doubts[iri])
        lookups = self._book.lookups(np.unique(np.array([first_text[iri] for iri in iris], np.intp)))
        entries = {entry.tag.iri: entry for each in lookups.values() for entry, _ in each.entries}
        order = ReviewOrder(
            self._model,
            {iri: totals[iri] for iri in iris},
            tags=self._book.tags.anchored([entries[iri] for iri in iris]),
            answers=[entries[iri].revised.answers for iri in iris],
        )
        rows = [row for row in order.rows if _is_worth_checking(row, self._least)][:_MOST_DOUBTFUL]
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
