"""From scores to the set of tags to write."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genrebridge.errors import InputError
from genrebridge.mapper.counterparts import SAME_CONCEPT
from genrebridge.model.decisions import IMPLIED
from genrebridge.model.model import Model
from genrebridge.model.scorer import TagTable
from genrebridge.numeric.arrays import Dense, Sparse

_LIKELY = 0.35  # the probability at which a fitted bridge assigns a tag
_WEAKEST_WEIGHT = 0.1  # a source tag whose nearest target tag is weaker than this has none
_NEARLY_AS_NEAR = 0.9
_MUCH_THE_SAME = 0.5
_LISTED_WEIGHT = 0.6  # each genre that a tag lists (Polka/Salsa) reaches this


@dataclass(frozen=True)
class AssignOptions:
    """Which tags to write.

    With no `threshold`, a cold bridge writes the nearest target tag for each source tag, and a
    fitted one writes the tags with a probability of 0.35 or more, or else the likeliest.
    """

    threshold: float | None = None
    max_tags: int | None = None
    depth: int | None = None  # 1 is the top level, below any root that every tag shares
    ancestors: bool = False
    fallback: str | None = None  # a target tag for items that would get none

    def __post_init__(self) -> None:
        for name, value in (("max_tags", self.max_tags), ("depth", self.depth)):
            if value is not None and value < 1:
                raise InputError(f"{name} must be 1 or more, not {value}", [value])
        if self.threshold is not None and not self.threshold >= 0:
            raise InputError(f"the threshold must be 0 or more, not {self.threshold}", [self.threshold])


@dataclass(frozen=True)
class Assigned:
    """One entry for each tag to write, by item and then best first."""

    items: NDArray[np.intp]
    targets: NDArray[np.intp]
    scores: Dense


class Assigner:
    """Applies one set of options to blocks of items."""

    def __init__(self, model: Model, options: AssignOptions) -> None:
        self._scorer = scorer = model.scorer
        self._options = options
        self._fallback = None
        if options.fallback is not None:
            self._fallback = model.derivation.target_index[model.resolver.targets(options.fallback)[0].iri]
        self._lifted = scorer.hierarchy.lifted(options.depth) if options.depth else None
        self._implied_by: tuple[TagTable, Sparse] | None = None

    def assign(self, values: Dense, items: Sparse, table: TagTable) -> Assigned:
        """The tags for a block of items, given the scorer's `values` for it."""
        options, scorer = self._options, self._scorer
        rows, columns = self._chosen(values, items, table).nonzero()
        chosen = _ranked(rows, columns, scorer.scores(values[rows, columns]))
        if self._lifted is not None:
            chosen = _ranked(*_followed(chosen, self._lifted))
        if options.max_tags:
            kept = (
                np.arange(len(chosen.items)) - np.searchsorted(chosen.items, chosen.items) < options.max_tags
            )
            chosen = Assigned(chosen.items[kept], chosen.targets[kept], chosen.scores[kept])
        if options.ancestors:
            chosen = _extended(chosen, *_followed(chosen, scorer.hierarchy.above))
        if self._fallback is not None:
            empty = np.setdiff1d(np.arange(len(values)), chosen.items)
            chosen = _extended(
                chosen, empty, np.full(len(empty), self._fallback), np.zeros(len(empty), np.float32)
            )
        return chosen

    def _chosen(self, values: Dense, items: Sparse, table: TagTable) -> NDArray[np.bool_]:
        scorer, threshold = self._scorer, self._options.threshold
        if threshold is None and scorer.learned is None:
            chosen = np.zeros(values.shape, bool)
        else:
            level = _LIKELY if threshold is None else threshold
            chosen = values >= scorer.value_of(np.float32(level if scorer.learned is None else min(level, 1)))
            if threshold is None:
                chosen[np.arange(len(values)), values.argmax(axis=1)] = True
        chosen &= values > scorer.floor
        if threshold is None:
            chosen[(items @ self._implied(table)).nonzero()] = True
        return chosen

    def _implied(self, table: TagTable) -> Sparse:
        """Tags by the target tags that each brings by itself: those accepted for it, and when cold its nearest."""
        cached = self._implied_by
        if cached is None or cached[0] is not table:
            implied = Sparse(table.decided >= 1 + IMPLIED)
            if self._scorer.learned is None:
                pairwise = self._scorer.finish(table.rows.copy())
                pairwise[table.decided.nonzero()] = 0
                pairwise[implied.nonzero()[0]] = 0
                best = pairwise.max(axis=1, keepdims=True)
                least = np.where(
                    best >= SAME_CONCEPT, best, (best * _NEARLY_AS_NEAR).clip(_WEAKEST_WEIGHT, _LISTED_WEIGHT)
                )
                implied = implied + self._distinct(pairwise >= least, pairwise)
            self._implied_by = cached = table, implied.astype(np.float32)
        return cached[1]

    def _distinct(self, near: NDArray[np.bool_], pairwise: Dense) -> Sparse:
        """Of a tag's near target tags, drop each that says much the same as a nearer one: Rap beside Hip-Hop."""
        crowded = np.flatnonzero(near.sum(axis=1) > 1)
        targets = np.flatnonzero(near[crowded].any(axis=0))
        weights = self._scorer.between_targets(targets)
        alike = np.maximum(weights, weights.T) >= _MUCH_THE_SAME
        for row in crowded:
            kept: list[int] = []
            candidates = np.flatnonzero(near[row, targets])
            for candidate in candidates[np.argsort(-pairwise[row, targets[candidates]], kind="stable")]:
                if alike[candidate, kept].any():
                    near[row, targets[candidate]] = False
                else:
                    kept.append(candidate)
        return Sparse(near)


def _ranked(items: NDArray[np.intp], targets: NDArray[np.intp], scores: Dense) -> Assigned:
    """Entries in order, with each item's tag once, at its best score. Ties keep the order given."""
    order = np.lexsort((-scores, items))
    cells = items[order].astype(np.int64) << 32 | targets[order]
    order = order[np.sort(np.unique(cells, return_index=True)[1])]
    return Assigned(items[order], targets[order], scores[order])


def _followed(chosen: Assigned, links: Sparse) -> tuple[NDArray[np.intp], NDArray[np.intp], Dense]:
    """The tags that `links` leads to from the chosen ones, with their scores."""
    reached = links[chosen.targets].tocoo()
    return chosen.items[reached.row], reached.col.astype(np.intp), chosen.scores[reached.row]


def _extended(
    chosen: Assigned, items: NDArray[np.intp], targets: NDArray[np.intp], scores: Dense
) -> Assigned:
    return _ranked(np.r_[chosen.items, items], np.r_[chosen.targets, targets], np.r_[chosen.scores, scores])
