"""Scoring items: each tag has a row, an item sums its tags' rows, and the sum becomes scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import eye_array

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.prior import Prior
from genrebridge.model.answers import Answerer
from genrebridge.model.carrying import NOTHING
from genrebridge.model.cold import EXTRA_COLUMNS, cold_rows, cold_scores
from genrebridge.model.decisions import NO_MATCH, REJECTED, STRENGTHS, Decisions, accepted_targets
from genrebridge.model.hierarchy import TargetHierarchy
from genrebridge.model.learned import Learned
from genrebridge.numeric.arrays import Dense, Sparse

_LEAST_PROBABILITY = 0.001
_LEAD, _ROUNDING = 1.01, 0.999999
_ZERO, _BELOW_ACCEPTED = np.float32(0), np.float32(0.99)


@dataclass(frozen=True, eq=False)
class TagTable:
    """All that scoring needs of some source tags. A tag that is not `supported` has a row of zeros."""

    rows: Dense
    supported: NDArray[np.bool_]
    decided: Sparse  # tags by target tags: one more than the score that a person's decision fixes


class Scorer:
    """Scores in two steps, so that only the few that are kept pay for the second.

    `values` rank as scores do: they are the cold scores, or logits once the bridge is fitted.
    `scores` turns any of them into scores. A value at or below `floor` has no support.
    """

    def __init__(
        self,
        derivation: Derivation,
        hierarchy: TargetHierarchy,
        prior: Prior,
        answerer: Answerer,
        learned: Learned | None,
        decisions: Decisions,
    ) -> None:
        self.prior = prior
        self.learned = learned
        self.hierarchy = hierarchy
        self.floor = float(self.value_of(np.float32(prior.floor if learned is None else _LEAST_PROBABILITY)))
        self.target_iris = list(derivation.target_index)
        self._answerer = answerer
        self._decisions = decisions
        self._target_index = derivation.target_index
        self._least_support = derivation.parameters.number("rank-least-support")
        self.least_weight = derivation.parameters.number("write-least-weight")
        self._size = len(derivation.targets)
        self._undecided = Sparse((1, self._size))
        self._below_accepted = self.value_of(_BELOW_ACCEPTED)
        self._nothing = self.value_of(_ZERO)

    def pairwise(self, tags: Sequence[AnchoredTag]) -> Dense:
        """Tags by target tags: the prior's weights, with decisions in force."""
        return self._overruled(tags, self._decided(tags))

    def table(self, tags: Sequence[AnchoredTag]) -> TagTable:
        decided = self._decided(tags)
        pairwise = self._overruled(tags, decided)
        supported = pairwise.max(axis=1) > self.prior.floor
        rows = cold_rows(pairwise, self.prior.whole_item)
        if self.learned is not None:
            iris = [anchored.tag.iri for anchored in tags]
            supported |= np.array([self.learned.has_seen(iri) for iri in iris], bool)
            rows = np.hstack([rows, self.learned.rows(iris, pairwise)], dtype=np.float32)
        if self.learned is not None and decided.nnz:
            sources, targets = _cells(decided, REJECTED)
            rows[sources, self._size + EXTRA_COLUMNS + targets] = 0
            supported &= np.bincount(sources, minlength=len(tags)) < self._size
        rows[~supported] = 0
        return TagTable(rows, supported, decided)

    def values(self, items: Sparse, table: TagTable) -> Dense:
        """Items by target tags, for a block of items by the table's tags."""
        return self.finish_block(items @ table.rows, items, table)

    def values_alone(self, table: TagTable) -> Dense:
        """`values` for items of one tag each."""
        if table.decided.nnz:
            return self.values(eye_array(len(table.rows), dtype=np.float32, format="csr"), table)
        values = self.finish(table.rows.copy())  # making a sparse array is much of one call's time
        values[~table.supported] = self._nothing
        return values

    def finish_block(self, summed: Dense, items: Sparse, table: TagTable) -> Dense:
        """`values`, for a caller that has computed `items @ table.rows` itself."""
        values = self.finish(summed)
        if table.decided.nnz:
            present = items.tocoo()
            counts = table.supported[present.col] & (present.data >= self.least_weight)
            item, tag = present.row[counts], present.col[counts]
            decided = table.decided[tag].tocoo()
            cells = item[decided.row].astype(np.int64) * self._size + decided.col
            self.enforce(values, cells, decided.data, np.bincount(item, minlength=len(values)))
        values[items @ table.supported == 0] = self._nothing
        return values

    def finish(self, summed: Dense) -> Dense:
        """Values from the summed rows of an item, or of a block, with support and with no decided tag."""
        end = self._size + EXTRA_COLUMNS
        values = cold_scores(summed[..., :end], self.prior.whole_item)
        if self.learned is not None:
            values = self.learned.logits(values, summed[..., end:])
        if len(self.hierarchy.headings):
            values[..., self.hierarchy.headings] = self._nothing
        return values

    def enforce(
        self,
        values: Dense,
        cells: NDArray[np.integer],
        decided: NDArray[np.float64],
        sizes: NDArray[np.integer],
    ) -> None:
        """Put decisions in force in a block of values whose items have `sizes` tags.

        Each decision on one of an item's tags has a position in the flattened block, and its entry of
        `TagTable.decided`. An accepted pair is a floor under the score. Where all of an item's tags
        are decided, it is the score.
        """
        if not len(cells):
            return
        order = np.lexsort((decided, cells))
        cells = cells[order]
        ends = np.append((cells[1:] != cells[:-1]).nonzero()[0], len(cells) - 1)  # each cell's strongest
        strengths = (decided[order[ends]] - 1).astype(np.float32)
        where = np.divmod(cells[ends], self._size)
        unanimous = ends + 1 - cells.searchsorted(cells[ends]) == sizes[where[0]]
        fixed = self.value_of(strengths)
        if self.learned is not None:  # so that no probability rounds to an accepted pair's 1
            exact = where[0][strengths == STRENGTHS["exact"]]
            values[exact] = values[exact].clip(-np.inf, self._below_accepted)
        values[where] = np.where(unanimous, fixed, np.maximum(values[where], fixed))

    def with_and_without_data(self, tag: AnchoredTag) -> tuple[Dense, Dense] | None:
        """A fitted bridge's logits for the tag alone, and for a tag like it that no annotation held."""
        if self.learned is None:
            return None
        pairwise = self.prior.rows([tag])
        seen, unseen = (self.learned.rows([iri], pairwise)[0] for iri in (tag.tag.iri, ""))
        return self.learned.logits(pairwise[0].copy(), seen), self.learned.logits(pairwise[0].copy(), unseen)

    def nothing(self) -> Dense:
        """The values of an item with no support."""
        return np.full(self._size, self._nothing, np.float32)

    def scores(self, values: Dense) -> Dense:
        """Values as scores: the same when cold, probabilities when fitted."""
        return values if self.learned is None else np.exp(-np.logaddexp(_ZERO, -values))

    def value_of(self, scores: Dense | np.float32) -> Dense:
        """The inverse of `scores`."""
        if self.learned is None:
            return np.asarray(scores)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(scores) - np.log1p(-scores))

    def _decided(self, tags: Sequence[AnchoredTag]) -> Sparse:
        if len(tags) == 1 and not self._decisions:  # making a sparse array is much of one call's time
            return self._undecided
        rows, columns, scores = [], [], []
        for row, anchored in enumerate(tags):
            decided = self._decisions.get(anchored.tag.iri, {})
            if self.learned and not accepted_targets(decided, self._target_index):
                decided = {**dict.fromkeys(self._answerer.carried_rejections(anchored), REJECTED), **decided}
            if NO_MATCH in decided:
                decided = {**dict.fromkeys(self._target_index, REJECTED), **decided}
            for target, score in decided.items():
                if target in self._target_index:
                    rows.append(row)
                    columns.append(self._target_index[target])
                    scores.append(1 + score)
        return Sparse((np.array(scores, np.float64), (rows, columns)), shape=(len(tags), self._size))

    def _overruled(self, tags: Sequence[AnchoredTag], decided: Sparse) -> Dense:
        """The prior's weights. A tag's answer, by the graph or by a decision that carries, ranks first."""
        pairwise = self.prior.rows(tags)
        pairwise[:, self.hierarchy.headings] = 0
        if self.prior.whole_item:
            leads = (pairwise.max(axis=1) * _LEAD).clip(self._least_support, 1).tolist()
            for at, target in enumerate(self._answerer.leaders(tags)):
                if target == NOTHING:
                    pairwise[at] = 0
                elif target is not None and pairwise.item(at, target) * _LEAD < leads[at] * _ROUNDING:
                    pairwise[at, target] = leads[at]
        if decided.nnz:
            accepted = np.unique(_cells(decided, STRENGTHS["exact"])[0])
            pairwise[accepted] = np.minimum(pairwise[accepted], np.float32(STRENGTHS["close"]))
            pairwise[decided.nonzero()] = decided.data - 1
        return pairwise


def _cells(decided: Sparse, score: float) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The tags and target tags whose decision fixes this score."""
    cells = decided.tocoo()
    return cells.row[cells.data == 1 + score], cells.col[cells.data == 1 + score]
