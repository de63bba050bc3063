"""The array types, and the few operations on them that every layer needs."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Dense = NDArray[np.float32]
Sparse = sparse.csr_array


def weight_matrix(rows: Iterable[Mapping[str, float]], columns: Mapping[str, int]) -> Sparse:
    """One row for each mapping of keys to weights. Keys that are not in `columns` are left out."""
    pointers, indices, weights = [0], [], []
    for row in rows:
        for key, weight in row.items():
            if key in columns:
                indices.append(columns[key])
                weights.append(weight)
        pointers.append(len(indices))
    arrays = np.array(weights, np.float32), np.array(indices, np.int32), np.array(pointers, np.int32)
    matrix = Sparse(arrays, shape=(len(pointers) - 1, len(columns)))
    matrix.sort_indices()
    return matrix


class Postings:
    """Some mappings of keys to weights, by key. For a few queries it is far quicker than a sparse product."""

    def __init__(self, mappings: Sequence[Mapping[str, float]]) -> None:
        keys = {key: at for at, key in enumerate(dict.fromkeys(key for each in mappings for key in each))}
        by_key, self._size = weight_matrix(mappings, keys).tocsc(), len(mappings)
        spans = (slice(*span) for span in pairwise(by_key.indptr.tolist()))
        self._postings = {
            key: (by_key.indices[at], by_key.data[at]) for key, at in zip(keys, spans, strict=True)
        }

    def products(self, queries: Sequence[Mapping[str, float]]) -> Dense:
        """Each query's dot product with each of the mappings."""
        products, postings = np.zeros((len(queries), self._size), np.float32), self._postings
        found = [
            (row * self._size, weight, *postings[key])
            for row, query in enumerate(queries)
            for key, weight in query.items()
            if key in postings
        ]
        if found:
            starts, factors, columns, weights = zip(*found, strict=True)
            counts = list(map(len, columns))
            cells = np.concatenate(columns) + np.array(starts).repeat(counts)
            np.add.at(
                products.ravel(),
                cells,
                np.concatenate(weights) * np.array(factors, np.float32).repeat(counts),
            )
        return products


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
