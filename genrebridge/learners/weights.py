"""Learned weights in the form in which they are stored and used. It needs only NumPy and SciPy."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.float32]
Indices: TypeAlias = NDArray[np.intp]

MOST_ENTRIES = 1 << 23  # of a sparse table; past this, the smallest go
_ROWS_AT_ONCE = 512


@dataclass(frozen=True, eq=False)
class WeightTable:
    """Source tags' weights for the target tags. With `w` a tag's row of the prior, its row here is

        gain * w + unit(w) @ directions.T @ by_direction + own[tag] + factors[tag] @ by_factor

    The first two parts need only `w`, so they serve for a tag that no item held.
    """

    gain: float
    directions: Floats  # directions x targets
    by_direction: Floats  # directions x targets
    own: "sparse.csr_array[np.float32]"  # tags x targets
    factors: Floats  # tags x factors
    by_factor: Floats  # factors x targets

    @classmethod
    def plain(cls, gain: float, own: "sparse.csr_array[np.float32]") -> "WeightTable":
        """A table with no factored part."""
        nothing = np.zeros((0, own.shape[1]), np.float32)
        return cls(gain, nothing, nothing, own, np.zeros((own.shape[0], 0), np.float32), nothing)

    def rows(self, tags: Indices, prior: Floats) -> Floats:
        """The rows of these tags, given their rows of the prior. The tag -1 is one that the table lacks."""
        rows = np.empty(prior.shape, np.float32)
        for start in range(0, len(tags), _ROWS_AT_ONCE):
            block = slice(start, start + _ROWS_AT_ONCE)
            rows[block] = self._rows(tags[block], prior[block].astype(np.float64))
        return rows

    def _rows(self, tags: Indices, prior: NDArray[np.float64]) -> NDArray[np.float64]:
        # In double precision, so that a tag's row does not depend on which tags are asked for with it.
        directions, by_direction, by_factor = self._in_double
        rows = self.gain * prior + unit_rows(prior) @ directions.T @ by_direction
        if len(known := tags[tags >= 0]):
            rows[tags >= 0] += self.factors[known] @ by_factor + self.own[known].toarray()
        return rows

    @cached_property
    def _in_double(self) -> list[NDArray[np.float64]]:
        return [each.astype(np.float64) for each in (self.directions, self.by_direction, self.by_factor)]

    def of_tags(self, tags: Indices) -> "WeightTable":
        return replace(self, own=self.own[tags], factors=self.factors[tags])

    def of_targets(self, targets: Indices) -> "WeightTable":
        """These columns. The target -1 is a new one, for which nothing was learned."""
        (kept,) = np.nonzero(targets >= 0)
        shape = self.own.shape[1], len(targets)
        pick = sparse.csr_array((np.ones(len(kept), np.float32), (targets[kept], kept)), shape)
        return replace(
            self,
            directions=self.directions @ pick,
            by_direction=self.by_direction @ pick,
            own=self.own @ pick,
            by_factor=self.by_factor @ pick,
        )


def unit_rows(matrix: NDArray[np.floating]) -> NDArray[np.floating]:
    """Each row scaled to length 1. Rows of zeros stay.

    >>> unit_rows(np.array([[3.0, 4.0], [0.0, 0.0]])).tolist()
    [[0.6, 0.8], [0.0, 0.0]]
    """
    return np.asarray(matrix / np.sqrt(np.vecdot(matrix, matrix) + 1e-30)[..., None])


def pruned(table: Floats, negligible: float) -> "sparse.csr_array[np.float32]":
    """The entries larger than `negligible`, or about the `MOST_ENTRIES` largest of them."""
    if table.size > MOST_ENTRIES:
        sample = np.random.default_rng(0).choice(table.ravel(order="K"), 1 << 20)
        negligible = max(negligible, float(np.quantile(np.abs(sample), 1 - MOST_ENTRIES / table.size)))
    blocks = np.array_split(table, len(table) // _ROWS_AT_ONCE + 1)
    kept = [sparse.csr_array(np.where(np.abs(block) > negligible, block, 0)) for block in blocks]
    return sparse.csr_array(sparse.vstack(kept, format="csr"))
