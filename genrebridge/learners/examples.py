"""Training items, with equal rows counted instead of repeated."""

from dataclasses import dataclass
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy import sparse

Matrix = Any  # a SciPy sparse matrix or a two-dimensional NumPy array
Rows: TypeAlias = "sparse.csr_array[np.float32]"

BLOCK_VALUES = 1 << 20
_STRIP = 256


@dataclass(frozen=True)
class Outcomes:
    """Row `i` stands for `trials[i]` items, of which `positives[i, t]` have target `t`."""

    trials: NDArray[np.float32]
    positives: "sparse.csc_array[np.float32]"

    @classmethod
    def of(cls, labels: Matrix) -> "Outcomes":
        """One item a row."""
        return cls(np.ones(labels.shape[0], np.float32), sparse.csc_array(labels, dtype=np.float32))


def as_rows(matrix: Matrix) -> Rows:
    """A copy as sparse rows, in which each entry that is not 0 is stored once."""
    rows: Any = sparse.csr_array(matrix, dtype=np.float32, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    return cast(Rows, rows)


def tag_counts(items: Rows) -> NDArray[np.float32]:
    """How many items hold each tag, as a column."""
    return np.asarray(items.sum(axis=0), np.float32)[:, None]


def collapse(items: Matrix, labels: Matrix) -> tuple[Rows, Outcomes]:
    """The distinct rows of `items`, shortest first, and their outcomes.

    >>> rows, outcomes = collapse(np.array([[1, 1], [0, 1], [1, 1]]), np.array([[1], [0], [1]]))
    >>> rows.toarray().tolist(), outcomes.trials.tolist(), outcomes.positives.toarray().tolist()
    ([[0.0, 1.0], [1.0, 1.0]], [1.0, 2.0], [[0.0], [2.0]])
    """
    rows = as_rows(items)
    # Sorting by a random projection brings equal rows together; they are then compared entry by entry.
    projection = np.asarray(rows @ np.random.default_rng(0).random(rows.shape[1]))
    order = np.lexsort((projection, np.diff(rows.indptr)))
    ordered: Any = rows[order]
    differs = np.ones(len(order), bool)
    differs[1:] = np.diff((ordered[1:] != ordered[:-1]).indptr) > 0
    starts = np.flatnonzero(differs)
    bounds = np.append(starts, len(order))
    members = sparse.csr_array((np.ones(len(order), np.float32), order, bounds), (len(starts), len(order)))
    positives = (members @ sparse.csr_array(labels, dtype=np.float32)).tocsc()
    return ordered[starts], Outcomes(np.diff(bounds).astype(np.float32), positives)


def contiguous(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    """As `np.ascontiguousarray`, but in strips of the last axis, so that a transpose stays in the cache."""
    if array.flags.c_contiguous:
        return array.astype(dtype, copy=False)
    copy = np.empty(array.shape, dtype)
    for start in range(0, array.shape[-1], _STRIP):
        copy[..., start : start + _STRIP] = array[..., start : start + _STRIP]
    return copy


def row_blocks(rows: int, width: int, values: int | None = None) -> list[slice]:
    """Runs of rows that hold about `values` values each, or else `BLOCK_VALUES`."""
    step = max(1, (values or BLOCK_VALUES) // max(1, width))
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def draw(rows: int, most: int) -> NDArray[np.intp]:
    """At most `most` row numbers, at random but the same on every run, in order."""
    return np.sort(np.random.default_rng(0).permutation(rows)[:most])
