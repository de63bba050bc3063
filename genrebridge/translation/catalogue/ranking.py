"""From items' texts to their target tags, in blocks that stay in the processor's cache."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genrebridge.model.model import Model
from genrebridge.model.scorer import TagTable
from genrebridge.numeric.arrays import Dense, Sparse
from genrebridge.translation.assignment import Assigned, Assigner, AssignOptions
from genrebridge.translation.catalogue.kernels import best_columns, equal_rows, heaviest_matches, sum_rows
from genrebridge.translation.catalogue.tag_book import TagBook

_BLOCK_CELLS = 1 << 18  # items times target tags, scored in one step
_TABLE_CELLS = 1 << 24  # source tags times target tags, held at one time
_MOST_BY_INSERTION = 64


@dataclass(frozen=True)
class Ranked:
    """Results for distinct sets of texts: those of set `k` are `starts[k]:starts[k + 1]`, best first."""

    sets: NDArray[np.int32]  # the set of each item
    starts: NDArray[np.intp]
    targets: NDArray[np.intp]
    scores: Dense
    translated: NDArray[np.bool_]  # by set; a fallback tag does not count

    def by_item(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The item and the place in `targets` of each result, for all items in order."""
        counts = np.diff(self.starts)[self.sets]
        items = np.repeat(np.arange(len(self.sets)), counts)
        return items, np.arange(len(items)) + (self.starts[self.sets] - (np.cumsum(counts) - counts))[items]


class Ranker:
    """Ranks items over the tags that a book holds now. Safe to share among threads.

    `supported` marks the tags that support some target tag, among those of the items ranked so far.
    """

    def __init__(self, model: Model, book: TagBook, select: int | AssignOptions | None) -> None:
        self.tags, self.matches = book.tags, book.matches
        self.supported = np.zeros(len(self.tags), bool)
        self._model, self._scorer, self._select = model, model.scorer, select
        self._size = len(model.derivation.targets)
        self._most_tags = max(1, _TABLE_CELLS // self._size)
        self._whole = self._table(np.arange(len(self.tags))) if len(self.tags) <= self._most_tags else None

    def rank(self, texts: Sparse) -> Ranked:
        """Results for items by the book's texts. Items with the same texts are scored once."""
        sets, firsts = equal_rows(texts.indptr, texts.indices)
        distinct = texts[firsts]
        arrays = (distinct.indptr, distinct.indices, self.matches.indptr, self.matches.indices)
        starts, columns, match_starts, tags = (array.astype(np.int32, copy=False) for array in arrays)
        weights = heaviest_matches(starts, columns, match_starts, tags, self.matches.data, len(self.tags))
        items = Sparse(weights, shape=(distinct.shape[0], len(self.tags)))
        items.sort_indices()  # so that a sum does not depend on the order of the table's rows
        with np.errstate():  # which puts the buffer's size back
            np.setbufsize(16)  # or NumPy copies short rows into one buffer, a quarter of the scoring time
            blocks = list(self._blocks(items, 0))
        rows = np.concatenate([block.items for block in blocks])
        scores = np.concatenate([block.scores for block in blocks])
        translated = np.zeros(items.shape[0], bool)
        translated[rows[scores > 0]] = True
        return Ranked(
            sets,
            np.r_[0, np.bincount(rows, minlength=items.shape[0]).cumsum()],
            np.concatenate([block.targets for block in blocks]),
            scores,
            translated,
        )

    def _table(self, tags: NDArray[np.integer]) -> tuple[TagTable, Assigner | None]:
        table = self._scorer.table([self.tags[tag] for tag in tags])
        self.supported[tags] = table.supported
        if isinstance(self._select, AssignOptions):
            return table, Assigner(self._model, self._select)
        return table, None

    def _blocks(self, items: Sparse, first: int) -> Iterator[Assigned]:
        if self._whole is None:
            used = np.unique(items.indices)
            if len(used) > self._most_tags and (half := items.shape[0] // 2):
                yield from self._blocks(items[:half], first)
                yield from self._blocks(items[half:], first + half)
                return
            items = items[:, used]
        table, assigner = self._whole or self._table(used)
        step = max(1, _BLOCK_CELLS // self._size)
        summed = np.empty((step, table.rows.shape[1]), np.float32)
        for start in range(0, items.shape[0], step):
            block = items[start : start + step]
            sum_rows(block.indptr, block.indices, block.data, table.rows, summed)
            values = self._scorer.finish_block(summed[: block.shape[0]], block, table)
            found = assigner.assign(values, block, table) if assigner else self._best(values)
            yield Assigned(found.items + (first + start), found.targets, found.scores)

    def _best(self, values: Dense) -> Assigned:
        scorer, top = self._scorer, self._select
        assert not isinstance(top, AssignOptions)
        if top is not None and top <= _MOST_BY_INSERTION:
            rows, columns, kept = best_columns(np.ascontiguousarray(values), np.float32(scorer.floor), top)
            return Assigned(rows.astype(np.intp), columns.astype(np.intp), scorer.scores(kept))
        order = np.argsort(-values, axis=1, kind="stable")[:, :top]
        ordered = np.take_along_axis(values, order, axis=1)
        wanted = np.ones(order.shape, bool) if top is None else ordered > scorer.floor
        return Assigned(wanted.nonzero()[0], order[wanted], scorer.scores(ordered[wanted]))
