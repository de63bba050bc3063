"""From items' texts to their target tags, in blocks that stay in the processor's cache."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from operator import matmul

import numpy as np
from numpy.typing import NDArray

from genrebridge.model.answers import Answer
from genrebridge.model.item_matrix import items_by_tags
from genrebridge.model.model import Model
from genrebridge.numeric.arrays import Dense, Sparse
from genrebridge.translation.assignment import Assigner, AssignOptions, Scored
from genrebridge.translation.catalogue.text_book import Lookups, meanings, used_texts
from genrebridge.translation.tag_book import TagBook, flattened

_BLOCK_CELLS = 1 << 18  # items times target tags, scored in one step
_TABLE_CELLS = 1 << 22  # source tags times target tags, held at one time
_MOST_BY_INSERTION = 64
_MOST_REMEMBERED = 1 << 15

Positions = NDArray[np.intp]
_Item = tuple[object, ...]  # its texts in order, each with its weight if there are weights
_Assigned = tuple[list[Answer], Sequence[float]]  # an item's answers, and their scores if any are wanted


@dataclass(frozen=True)
class Ranked:
    """Results for distinct sets of texts: those of set `k` are `starts[k]:starts[k + 1]`, best first."""

    sets: NDArray[np.int32]  # the set of each item
    starts: Positions
    targets: Positions
    scores: Dense
    translated: NDArray[np.bool_]  # by set; a fallback tag does not count
    answers: Sequence[Answer] = ()  # one for each of `targets`, where they were assigned

    def by_item(self) -> tuple[Positions, Positions]:
        """The item and the place in `targets` of each result, for all items in order."""
        counts = np.diff(self.starts)[self.sets]
        items = np.repeat(np.arange(len(self.sets)), counts)
        return items, np.arange(len(items)) + (self.starts[self.sets] - (np.cumsum(counts) - counts))[items]


class Ranker:
    """Safe to share among threads. Without `with_scores`, assigned tags get none, unless choosing them takes some."""

    def __init__(
        self, model: Model, book: TagBook, select: int | AssignOptions | None, *, with_scores: bool
    ) -> None:
        self._model, self._book = model, book
        self.assigner = Assigner(model, select) if isinstance(select, AssignOptions) else None
        self.needs_rows = with_scores or self.assigner is None or self.assigner.needs_scores
        self._top = None if isinstance(select, AssignOptions) else select
        self._remembered: dict[_Item, _Assigned] = {}
        self._size = len(model.derivation.targets)

    def rank(self, texts: Sparse, lookups: Lookups) -> Ranked:
        """Results for items by texts, each row in the order typed. Equal items are scored once."""
        with np.errstate():  # which puts the buffer's size back
            np.setbufsize(16)  # or NumPy copies short rows into one buffer, a quarter of the scoring time
            return (
                self._assigned(texts, lookups, self.assigner) if self.assigner else self._best(texts, lookups)
            )

    def _assigned(self, texts: Sparse, lookups: Lookups, assigner: Assigner) -> Ranked:
        """This is Python's work for each item, so it loads no compiled kernel, and remembers results."""
        typed: Sequence[object] = texts.indices.tolist()
        if not (texts.data == 1).all():
            typed = list(zip(typed, texts.data.tolist(), strict=True))
        keys: dict[_Item, int] = {}
        spans = pairwise(texts.indptr.tolist())
        sets = np.array(
            [keys.setdefault(tuple(typed[start:end]), len(keys)) for start, end in spans], np.int32
        )
        known = list(map(self._remembered.get, keys))
        new = np.unique(sets, return_index=True)[1][[each is None for each in known]]
        fresh = self._assign(texts[new], lookups, assigner)
        found = [each or next(fresh) for each in known]
        if len(self._remembered) < _MOST_REMEMBERED:
            self._remembered.update(zip(keys, found, strict=True))
        answers = [answer for each, _ in found for answer in each]
        counts = np.array([len(each) for each, _ in found], np.intp)
        translated = np.array([bool(each) and each is not assigner.fallback for each, _ in found], bool)
        scores = np.array([score for _, each in found for score in each], np.float32)
        targets = np.array([answer.target for answer in answers], np.intp)
        return Ranked(sets, np.r_[0, counts.cumsum()], targets, scores, translated, answers)

    def _assign(self, texts: Sparse, lookups: Lookups, assigner: Assigner) -> Iterator[_Assigned]:
        typed = [lookups[code] for code in texts.indices.tolist()]
        weights = None if (texts.data == 1).all() else texts.data.tolist()
        spans = pairwise(texts.indptr.tolist())

        def assign(scored: Sequence[Scored]) -> list[list[Answer]]:
            return [
                assigner.assign(*flattened(typed[start:end], weights and weights[start:end]), each)
                for each, (start, end) in zip(scored, spans, strict=False)
            ]

        if not self.needs_rows:
            yield from ((answers, ()) for answers in assign([()] * texts.shape[0]))
            return
        for values in self._values(texts, lookups, matmul):
            block = assign(assigner.scored(values) if assigner.needs_scores else [()] * len(values))
            rows = np.repeat(np.arange(len(block)), list(map(len, block)))
            chosen = values[rows, [answer.target for each in block for answer in each]]
            scores = iter(self._model.scorer.scores(chosen).tolist())
            for answers in block:
                own = list(islice(scores, len(answers)))
                yield answers, [0.0] * len(own) if answers is assigner.fallback else own

    def _best(self, texts: Sparse, lookups: Lookups) -> Ranked:
        from genrebridge.translation.catalogue.kernels import best_columns, equal_rows, product

        sets = np.arange(texts.shape[0], dtype=np.int32)
        if (texts.data == 1).all():
            sets, firsts = equal_rows(
                *(each.astype(np.int32, copy=False) for each in (texts.indptr, texts.indices))
            )
            texts = texts[firsts]
        scorer, top = self._model.scorer, self._top
        counts, targets, kept = [np.zeros(0, np.intp)], [np.zeros(0, np.intp)], [np.zeros(0, np.float32)]
        for values in self._values(texts, lookups, product):
            if top is not None and top <= _MOST_BY_INSERTION:
                rows, columns, best = best_columns(
                    np.ascontiguousarray(values), np.float32(scorer.floor), top
                )
            else:
                order = np.argsort(-values, axis=1, kind="stable")[:, :top]
                ordered = np.take_along_axis(values, order, axis=1)
                wanted = np.ones(order.shape, bool) if top is None else ordered > scorer.floor
                rows, columns, best = wanted.nonzero()[0], order[wanted], ordered[wanted]  # type: ignore[assignment]
            counts.append(np.bincount(rows, minlength=len(values)))
            targets.append(columns.astype(np.intp))
            kept.append(scorer.scores(best))
        starts, scores = np.r_[0, np.concatenate(counts).cumsum()], np.concatenate(kept)
        translated = np.diff(np.r_[0, (scores > 0).cumsum()][starts]) > 0
        return Ranked(sets, starts, np.concatenate(targets), scores, translated)

    def _values(
        self, texts: Sparse, lookups: Lookups, multiply: Callable[[Sparse, Dense], Dense]
    ) -> Iterator[Dense]:
        """The items' values, a block at a time."""
        used = used_texts(texts)
        if len(used) * self._size > _TABLE_CELLS and (half := texts.shape[0] // 2):
            yield from self._values(texts[:half], lookups, multiply)
            yield from self._values(texts[half:], lookups, multiply)
            return
        tags, entries = meanings([lookups[code] for code in used.tolist()])
        columns = np.zeros(texts.shape[1], np.int32)
        columns[used] = np.arange(len(used))
        uses = Sparse((texts.data, columns[texts.indices], texts.indptr), shape=(texts.shape[0], len(used)))
        items, table = items_by_tags(uses, tags), self._book.table(entries)
        items.eliminate_zeros()
        step = max(1, _BLOCK_CELLS // self._size)
        for start in range(0, items.shape[0], step):
            block = items[start : start + step]
            yield self._model.scorer.finish_block(multiply(block, table.rows), block, table)
