"""Texts, each resolved, anchored and answered once."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from genrebridge.collector import collector_paused
from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.routes import SAME, Way
from genrebridge.model.answers import Answer, Answers
from genrebridge.model.model import Model
from genrebridge.model.resolver import Piece, matches
from genrebridge.model.revising import Revised
from genrebridge.model.scorer import TagTable
from genrebridge.numeric.arrays import Dense, Sparse
from genrebridge.ontology.tags import Tag

Text = tuple[str, str | None]  # as typed, and its system

_MOST_CACHED_SCORES = 1 << 25
_TEXTS_AT_ONCE = 1 << 12
_MOST_KEPT_ITEMS = 1 << 14


class Row(NamedTuple):
    """One tag's part of a `TagTable`."""

    values: Dense
    supported: bool
    decided: Sparse | None


@dataclass(slots=True, eq=False)
class Entry:
    """A tag. Its row of scores is computed only if scores are asked for."""

    tag: Tag
    revised: Revised
    anchored: AnchoredTag | None = None  # another process's stays there
    row: Row | None = None


class Said(NamedTuple):
    """What one item of a text's list gives by itself."""

    text: str
    answers: Answers
    near: frozenset[int]
    is_target: bool  # it is a target tag, letter for letter

    def answers_at(self, least: float) -> bool:
        return any(term[0].confidence >= least for term in self.answers)


class Lookup(NamedTuple):
    entries: tuple[tuple[Entry, float], ...]
    said: tuple[Said, ...]

    def unmatched(self, text: str, least: float) -> list[str]:
        """The text if it gives nothing to write, or else those items of its list that give nothing."""
        missing = [said.text for said in self.said if not said.answers_at(least)]
        if len(missing) == len(self.said) < 2:
            return [text]
        for at in reversed(range(1, len(missing))):  # between two such items, a slash was no list: AC/DC
            if (whole := f"{missing[at - 1]}/{missing[at]}") in text:
                missing[at - 1 : at + 1] = [whole]
        return missing


class Handover(NamedTuple):
    """What one book read, for another. `table` has the new entries' rows, if they were asked for."""

    lookups: list[Lookup]
    new: list[Entry]
    table: TagTable | None


def flattened(
    lookups: Sequence[Lookup], weights: Sequence[float] | None
) -> tuple[list[Said], list[float] | None]:
    """What the items of some texts' lists give, each with its text's weight."""
    said = [each for lookup in lookups for each in lookup.said]
    if not weights:
        return said, None
    return said, [weight for lookup, weight in zip(lookups, weights, strict=True) for _ in lookup.said]


def kept_as_target(model: Model, piece: Piece, answers: Answers) -> Answer | None:
    """A text that is a target tag keeps itself, unless a decision or its parent in a source says otherwise."""
    if (target := model.resolver.spelled_as_target(piece.text)) is None:
        return None
    position = model.derivation.target_index[target.iri]
    first = answers[0][0] if answers else None
    if position in model.hierarchy.headings or (
        model.own_weights and not (first and first.target == position)
    ):
        return None
    if any(tag.iri in model.decisions or (tag.parents and not tag.is_unlisted) for tag in piece.tags):
        if not (first and first.target == position and len(answers) == 1):
            return None
        if first.way not in SAME:
            return first
    return Answer(position, 1.0, "same name", Way.SAME_NAME, first.sense if first else None)


class TagBook:
    """Safe to share among threads. Rows of scores are kept up to a bound; the rest is the caller's to bound."""

    def __init__(self, model: Model, *, for_assigning: bool = True) -> None:
        self._model, self.for_assigning = model, for_assigning
        self.entries: dict[str, Entry] = {}
        self._with_rows: list[Entry] = []
        self.most_rows = max(
            1, _MOST_CACHED_SCORES // (len(model.derivation.targets) * (1 + bool(model.learned)))
        )
        self._lock = threading.RLock()

    def look_up(self, texts: Sequence[Text]) -> list[Lookup]:
        with self._lock, collector_paused():
            starts = range(0, len(texts), _TEXTS_AT_ONCE)
            return [
                lookup for start in starts for lookup in self._look_up(texts[start : start + _TEXTS_AT_ONCE])
            ]

    def rows(self, entries: Sequence[Entry]) -> list[Row]:
        with self._lock:
            if missing := [entry for entry in entries if entry.row is None]:
                self._make_room(len(missing), entries)
                self._add_rows(missing, self._model.scorer.table(self.anchored(missing)))
            return [entry.row for entry in entries if entry.row]

    def anchored(self, entries: Sequence[Entry]) -> list[AnchoredTag]:
        again = iter(self._model.anchored(entry.tag for entry in entries if entry.anchored is None))
        return [entry.anchored or next(again) for entry in entries]

    def handed_over(self, texts: Sequence[Text], *, with_rows: bool) -> Handover:
        """What these texts give, light enough to send to another process. Only the items of lists are kept."""
        if len(self.entries) > _MOST_KEPT_ITEMS:
            self.entries.clear()
        sent = len(self.entries)
        lookups = self.look_up(texts)
        new = list(islice(self.entries.values(), sent, None))
        table = self.table(new) if with_rows else None
        for entry in new:
            entry.anchored = entry.row = None
        self._with_rows.clear()
        self.forget(lookups)
        return Handover(lookups, new, table)

    def take_in(self, handover: Handover) -> list[Lookup]:
        """The lookups, with this book's own entry for each tag that it has."""
        (lookups, new, table), own = handover, self.entries.setdefault
        with self._lock:
            if table:
                self._make_room(len(new), ())
                self._add_rows([own(entry.tag.iri, entry) for entry in new], table)
            return [
                Lookup(tuple([(own(entry.tag.iri, entry), weight) for entry, weight in each]), said)
                for each, said in lookups
            ]

    def forget(self, lookups: Iterable[Lookup]) -> None:
        """Those who hold these may still use them. The items of lists stay, for other lists are likely to have them."""
        with self._lock:
            for entry, _ in (match for each in lookups if len(each.said) == 1 for match in each.entries):
                self.entries.pop(entry.tag.iri, None)
            self._with_rows = [entry for entry in self._with_rows if entry.tag.iri in self.entries]

    def table(self, entries: Sequence[Entry]) -> TagTable:
        rows, size = self.rows(entries), len(self._model.derivation.targets)
        if not rows:
            return self._model.scorer.table([])
        decided = Sparse((len(rows), size))
        if own := {place: row.decided for place, row in enumerate(rows) if row.decided is not None}:
            cells = sparse.vstack(list(own.values()), format="coo")
            decided = Sparse((cells.data, (np.array(list(own))[cells.row], cells.col)), shape=decided.shape)
        return TagTable(
            np.array([row.values for row in rows]), np.array([row.supported for row in rows]), decided
        )

    def _look_up(self, texts: Sequence[Text]) -> list[Lookup]:
        model, entries = self._model, self.entries
        found = [model.resolver.pieces(*text) for text in texts]
        new = {
            tag.iri: tag
            for pieces in found
            for piece in pieces
            for tag in piece.tags
            if tag.iri not in entries
        }
        anchored = model.anchored(new.values())
        remaining = iter(anchored)
        for answers, table in model.answers_in_blocks(anchored, with_rows=self.for_assigning):
            block = [Entry(each.tag, own, each) for own, each in zip(answers, remaining, strict=False)]
            entries.update((entry.tag.iri, entry) for entry in block)
            if table:
                self._make_room(len(block), ())
                self._add_rows(block, table)
        return [
            Lookup(
                tuple((entries[tag.iri], weight) for tag, weight in matches(pieces)),
                tuple(map(self._said, pieces)),
            )
            for pieces in found
        ]

    def _said(self, piece: Piece) -> Said:
        first, *others = (self.entries[tag.iri] for tag in piece.tags)
        answers, near = first.revised
        if others:  # tags that share a label are its senses
            senses = [
                answer for entry in (first, *others) for term in entry.revised.answers[:1] for answer in term
            ]
            senses.sort(key=lambda answer: (answer.way is not Way.DECIDED, -answer.confidence))
            answers = (
                (tuple(senses),)
                if senses and all(len(e.revised.answers) < 2 for e in (first, *others))
                else answers
            )
            near = near.union(*(entry.revised.near for entry in others))
        kept = kept_as_target(self._model, piece, answers)
        return Said(piece.text, ((kept,),) if kept else answers, near, kept is not None)

    def _make_room(self, count: int, in_use: Sequence[Entry]) -> None:
        """The latest rows go first, for common tags come early. Some room is left for the next."""
        if (excess := len(self._with_rows) + count - self.most_rows) > 0:
            wanted = set(in_use)
            others = (entry for entry in reversed(self._with_rows) if entry not in wanted)
            for entry in islice(others, excess + self.most_rows // 16):
                entry.row = None
            self._with_rows = [entry for entry in self._with_rows if entry.row]

    def _add_rows(self, entries: Sequence[Entry], table: TagTable) -> None:
        counts = np.diff(table.decided.indptr).tolist()
        for place, (entry, supported) in enumerate(zip(entries, table.supported.tolist(), strict=True)):
            if entry.row is None:
                decided = table.decided[[place]] if counts[place] else None
                entry.row = Row(table.rows[place].copy(), supported, decided)
                self._with_rows.append(entry)
