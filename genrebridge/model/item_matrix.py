"""The one way from items' texts to a matrix of items by tags."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from genrebridge.model.resolver import Match
from genrebridge.numeric.arrays import Sparse, weight_matrix


def texts_by_tags(found: Iterable[Sequence[Match]], columns: Mapping[str, int]) -> Sparse:
    """One row for each text's matches. `columns` places the tags by IRI."""
    return weight_matrix(({tag.iri: weight for tag, weight in matches} for matches in found), columns)


def items_by_tags(uses: Sparse, meanings: Sparse) -> Sparse:
    """From items by texts and texts by tags. A tag counts once in an item, at its highest weight."""
    reached = meanings[uses.indices]
    weights = reached.data * np.repeat(uses.data, np.diff(reached.indptr)).astype(np.float32)
    items = Sparse(
        (weights, reached.indices, reached.indptr[uses.indptr]), shape=(uses.shape[0], meanings.shape[1])
    )
    items.sort_indices()
    is_first = np.ones(items.nnz + 1, bool)
    is_first[1:-1] = items.indices[1:] != items.indices[:-1]
    is_first[items.indptr] = True
    if is_first.all():
        return items
    firsts = np.flatnonzero(is_first[:-1])
    pointers = np.searchsorted(firsts, items.indptr).astype(items.indptr.dtype)
    return Sparse(
        (np.maximum.reduceat(items.data, firsts), items.indices[firsts], pointers), shape=items.shape
    )
