"""Ranking metrics for all tags, or all items, at once.

Each metric follows from four counts for every true (item, tag) pair, so the scores are sorted once.
AUC and average precision treat ties as scikit-learn does. Precision at a cut-off shares a tie that
spans the cut-off evenly, so it never depends on the order of rows or columns.

>>> truth = np.array([[1, 0], [0, 1], [1, 1], [0, 0]])
>>> scores = np.array([[0.9, 0.1], [0.5, 0.8], [0.4, 0.7], [0.1, 0.2]])
>>> rank_items(truth, scores).auc().tolist()
[0.75, 1.0]
>>> rank_tags(truth, scores).average_precision().tolist()
[1.0, 1.0, 1.0, nan]
"""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from genrebridge.errors import InputError
from genrebridge.learners.examples import as_rows, contiguous
from genrebridge.numeric.compiling import kernel

Truth: TypeAlias = "sparse.csr_array[Any] | sparse.csc_array[Any] | sparse.csr_matrix[Any] | NDArray[Any]"
Floats = NDArray[np.float64]
Counts = NDArray[np.int64]

_BLOCK_CELLS = 1 << 22  # scores sorted at a time


@dataclass(frozen=True)
class Rankings:
    """Where the true entries stand in a number of ranked lists of one length.

    Each method gives one value a list, and NaN for a list with no true entry.
    """

    length: int
    positives: Counts  # for each list
    above: Counts  # this and the rest, for each true entry: entries that score higher
    through: Counts  # entries that score at least as high
    true_above: Counts
    true_through: Counts

    def auc(self) -> Floats:
        """Area under the ROC curve. Also NaN for a list with no false entry."""
        false_ahead = (self.above - self.true_above + self.through - self.true_through) / 2
        return 1 - self._sum_over(false_ahead, self.positives * (self.length - self.positives))

    def average_precision(self) -> Floats:
        """Mean precision at each true entry. Over an item's tags, label ranking average precision."""
        return self._sum_over(self.true_through / self.through, self.positives)

    def precision_at(self, k: int) -> Floats:
        """The true share of the first `k` entries, or of all entries if there are fewer."""
        if k < 1:
            raise InputError(f"precision at k needs k of 1 or more, not {k}", [k])
        return self._precision(np.where(self.positives > 0, min(k, self.length), 0))

    def r_precision(self) -> Floats:
        """Precision at the list's own number of true entries."""
        return self._precision(self.positives)

    def _precision(self, cut_offs: Counts) -> Floats:
        places_left = np.repeat(cut_offs, self.positives) - self.above
        return self._sum_over(np.clip(places_left / (self.through - self.above), 0, 1), cut_offs)

    def _sum_over(self, values: Floats, divisors: Counts) -> Floats:
        lists = len(self.positives)
        sums = np.bincount(np.repeat(np.arange(lists), self.positives), values, lists)
        return sums / np.where(divisors > 0, divisors, np.nan)


def rank_items(truth: Truth, scores: ArrayLike) -> Rankings:
    """One ranking of the items for each tag. Both arguments are items by tags."""
    return _rank_rows(true_entries(truth).T.tocsr(), np.asarray(scores).T)


def rank_tags(truth: Truth, scores: ArrayLike) -> Rankings:
    """One ranking of the tags for each item. Both arguments are items by tags."""
    return _rank_rows(true_entries(truth), np.asarray(scores))


def defined_mean(values: ArrayLike) -> float:
    """The mean of the values that are not NaN (the macro average); NaN if there are none."""
    array = np.asarray(values, dtype=np.float64)
    defined = array[~np.isnan(array)]
    return float(defined.mean()) if defined.size else float("nan")


def true_entries(truth: Truth) -> "sparse.csr_array[np.bool_]":
    """A boolean copy that stores each true entry once, and nothing else."""
    true: sparse.csr_array[np.bool_] = as_rows(truth).astype(np.bool_)
    return true


def _rank_rows(truth: "sparse.csr_array[Any]", scores: NDArray[Any]) -> Rankings:
    if truth.shape != scores.shape:
        raise InputError("the truth and the scores differ in shape", [truth.shape, scores.shape])
    starts, columns = truth.indptr.astype(np.int64), truth.indices.astype(np.int64)
    lists, length = scores.shape
    counts = np.empty((4, truth.nnz), dtype=np.int64)
    step = max(16, _BLOCK_CELLS // max(length, 1))
    for first in range(0, lists if length else 0, step):
        block = contiguous(
            scores[first : first + step], np.float32 if scores.dtype == np.float32 else np.float64
        )
        ordered = np.sort(block, axis=1)
        if np.isnan(ordered[:, -1]).any():
            raise InputError("the scores hold NaN, which has no rank")
        _count_ahead(block, ordered, starts[first : first + step + 1], columns, counts)
    return Rankings(length, np.diff(starts), *counts)


@kernel
def _count_ahead(
    scores: NDArray[Any], ordered: NDArray[Any], starts: Counts, columns: Counts, counts: Counts
) -> None:
    for row in range(len(scores)):
        entries = slice(starts[row], starts[row + 1])
        true = np.sort(scores[row][columns[entries]])
        counts[0, entries] = scores.shape[1] - np.searchsorted(ordered[row], true, side="right")
        counts[1, entries] = scores.shape[1] - np.searchsorted(ordered[row], true, side="left")
        counts[2, entries] = len(true) - np.searchsorted(true, true, side="right")
        counts[3, entries] = len(true) - np.searchsorted(true, true, side="left")
