"""Lays a problem out for the kernels, in tiles of `WIDTH` targets, and reads the solution back."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from genrebridge.learners.examples import row_blocks
from genrebridge.learners.solver.design import BASIS_STEP, Design, Tile
from genrebridge.learners.solver.problem import Indices, Prior, Problem, Solution, Vector
from genrebridge.numeric.lanes import WIDTH, Floats, zeros

PANEL_BYTES = 512 << 20  # term values held at once, unless a single tile needs more


@dataclass(frozen=True)
class Group:
    """Parameters with one prior: of the `count` that the problem has, those `kept` fill `span` of a tile."""

    span: slice
    prior: Prior
    count: int
    kept: Indices


class Layout:
    """Where each parameter sits in a tile. Columns that no row uses are left out: they keep their mean."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.rows, self.targets = problem.outcomes.positives.shape
        self.counts = np.asarray(problem.outcomes.positives.sum(axis=0, dtype=np.float64))
        # Targets of like frequency need like numbers of steps, so they share a tile.
        order = np.argsort(-self.counts, kind="stable")
        self.tiles = [order[start : start + WIDTH] for start in range(0, self.targets, WIDTH)]
        self.groups: list[Group] = []
        self.size = 0

        blocks = [sparse.csr_array(block.columns, dtype=np.float32) for block in problem.blocks]
        self._weights = [
            self._add(block.prior, rows.shape[-1], np.flatnonzero(np.bincount(rows.indices)))
            for block, rows in zip(problem.blocks, blocks, strict=True)
        ]
        kept = [rows[:, group.kept] for rows, group in zip(blocks, self._weights, strict=True)]
        columns = sparse.hstack([sparse.csr_array((self.rows, 0), dtype=np.float32), *kept], format="csr")
        basis = self._add_bases()
        spreads = [term.deviation_precision for term in problem.terms.priors]
        self._varying = np.flatnonzero(np.isfinite(spreads))
        self._deviations = [self._add(Prior(spread), 1) for spread in spreads if np.isfinite(spread)]
        self._add(problem.bias, 1)
        self._sparsity = columns.indptr.astype(np.int64), columns.indices.astype(np.int32)
        values = columns.data[:0] if (columns.data == 1).all() else columns.data
        self._entries, self._squares = (values, basis), (values**2, basis**2)

    def _add(self, prior: Prior, count: int, kept: Indices | None = None) -> Group:
        kept = np.arange(count) if kept is None else kept
        self.groups.append(Group(slice(self.size, self.size + len(kept)), prior, count, kept))
        self.size += len(kept)
        return self.groups[-1]

    def _add_bases(self) -> Floats:
        """All bases as one matrix over the kept columns, padded for the kernels."""
        columns, parts = self.size, []
        self._loadings = []
        for block, weights in zip(self.problem.blocks, self._weights, strict=True):
            for basis in block.bases:
                self._loadings.append(self._add(Prior(basis.precision), basis.vectors.shape[1]))
                parts.append(np.zeros((columns, basis.vectors.shape[1]), np.float32))
                parts[-1][weights.span] = basis.vectors[weights.kept]
        if not parts:
            return np.zeros((0, 0), np.float32)
        padding = (columns - self.size) % BASIS_STEP
        self.size += padding
        return np.hstack([*parts, np.zeros((columns, padding), np.float32)])

    def lanes(self, number: int) -> Indices:
        """The target in each lane of a tile. A short last tile is filled with repeats."""
        return np.resize(self.tiles[number], WIDTH)

    def panels(self) -> Iterator[range]:
        """Runs of tiles whose term values fit in memory together."""
        tile_bytes = 4 * WIDTH * self.rows * len(self.problem.terms.priors)
        step = max(1, PANEL_BYTES // max(1, tile_bytes))
        return (range(start, min(start + step, len(self.tiles))) for start in range(0, len(self.tiles), step))

    def term_values(self, panel: range) -> Floats:
        """tiles x terms x rows x WIDTH, computed in blocks of rows."""
        terms = self.problem.terms
        targets = np.concatenate([self.lanes(number) for number in panel])
        values = np.empty((len(panel), len(terms.priors), self.rows, WIDTH), np.float32)
        for rows in row_blocks(self.rows, self.targets):
            for term, block in enumerate(terms.compute(rows, targets)):
                whole = np.broadcast_to(block, (rows.stop - rows.start, len(targets)))
                values[:, term, rows] = whole.reshape(-1, len(panel), WIDTH).swapaxes(0, 1)
        return values

    def tile(self, number: int, term_values: Floats) -> Tile:
        targets = self.lanes(number)
        positives = zeros(self.rows)
        self.problem.outcomes.positives[:, targets].toarray(out=positives)
        mean, precision = zeros(self.size), zeros(self.size)
        precision[:] = 1
        for group in self.groups:
            mean[group.span] = self._cut(group.prior.mean, group, targets)
            precision[group.span] = self._cut(group.prior.precision, group, targets)
        terms = np.ascontiguousarray(term_values[self._varying].swapaxes(0, 1))
        design = Design(*self._sparsity, *self._entries, terms)
        squares = Design(*self._sparsity, *self._squares, terms**2)
        return Tile(design, squares, self.problem.outcomes.trials, positives, mean, precision)

    def _cut(self, values: ArrayLike, group: Group, targets: Indices) -> ArrayLike:
        if np.ndim(values) == 0:
            return values
        return np.broadcast_to(values, (group.count, self.targets))[:, targets][group.kept]

    def solution(
        self, tiles: Mapping[int, Floats], shared: Vector, pooled: Floats, converged: bool
    ) -> Solution:
        """Put the tiles' parameters back in the problem's order."""
        parameters = np.empty((self.size, self.targets), np.float32)
        for number, targets in enumerate(self.tiles):
            parameters[:, targets] = tiles[number][:, : len(targets)]
        deviations = np.zeros((len(shared), self.targets), np.float32)
        deviations[self._varying] = parameters[[group.span.start for group in self._deviations]]
        weights = [_restore(group, parameters, group.prior.mean) for group in self._weights]
        loadings = [_restore(group, parameters, 0) for group in self._loadings]
        by_block: Sequence[Floats] = [_restore(group, pooled, 0) for group in self._weights]
        return Solution(weights, loadings, parameters[-1].copy(), shared, deviations, by_block, converged)


def _restore(group: Group, values: Floats, rest: ArrayLike) -> Floats:
    whole = np.full((group.count, values.shape[1]), rest, np.float32)
    whole[group.kept] = values[group.span]
    return whole
