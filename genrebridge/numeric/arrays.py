"""The array types, and the few operations on them that every layer needs."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Dense = NDArray[np.float32]
Sparse = sparse.csr_array


def weight_matrix(
    rows: Iterable[Mapping[str, float]], columns: Mapping[str, int], *, keep_order: bool = False
) -> Sparse:
    """One row for each mapping of keys to weights. Keys that are not in `columns` are left out.

    With `keep_order`, a product sums each row in the order of its keys, whatever their columns.
    """
    pointers, indices, weights = [0], [], []
    for row in rows:
        for key, weight in row.items():
            if key in columns:
                indices.append(columns[key])
                weights.append(weight)
        pointers.append(len(indices))
    arrays = np.array(weights, np.float32), np.array(indices, np.int32), np.array(pointers, np.int32)
    matrix = Sparse(arrays, shape=(len(pointers) - 1, len(columns)))
    if not keep_order:
        matrix.sort_indices()
    return matrix


def scale_rows(matrix: Sparse, factors: NDArray[np.floating]) -> Sparse:
    """`matrix` with each row times its factor."""
    data = matrix.data * np.repeat(factors, np.diff(matrix.indptr)).astype(np.float32)
    return Sparse((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def unit_rows(matrix: Sparse) -> Sparse:
    """`matrix` with rows of length one, or of zeros."""
    return scale_rows(matrix, inverse(np.sqrt(matrix.multiply(matrix).sum(axis=1))))


def inverse(values: NDArray[np.floating]) -> Dense:
    """One over each value, and zero for zero."""
    return np.asarray(np.divide(1, values, out=np.zeros(values.shape), where=values > 0), np.float32)
