"""An item's scores from the prior alone."""

import numpy as np

from genrebridge.numeric.arrays import Dense

# After one column for each target tag, a cold row has these two.
EXTRA_COLUMNS = 2
_TINY, _LEAST, _MOST = np.array([1e-20, -np.inf, 1], np.float32)


def cold_rows(pairwise: Dense, whole_item: bool) -> Dense:
    """Tags' pairwise weights as rows that an item sums.

    As a whole, an item weighs each tag by one over the length of its row: a tag that points at
    one target tag says more than one that points at fifty. The two extra columns hold that
    weight, and the weighted row's length.
    """
    rows = np.zeros((pairwise.shape[0], pairwise.shape[1] + EXTRA_COLUMNS), np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", pairwise, pairwise, dtype=np.float64))
    weights = (lengths > 0) / np.maximum(lengths, 1) if whole_item else np.ones(len(rows))
    np.multiply(pairwise, weights[:, None].astype(np.float32), out=rows[:, :-EXTRA_COLUMNS])
    rows[:, -2], rows[:, -1] = weights, weights * lengths
    return rows


def cold_scores(summed: Dense, whole_item: bool) -> Dense:
    """Scores from an item's summed `cold_rows`, or from a block of items'.

    As a whole, they are the weighted mean of the tags' rows, divided by how far those rows agree
    in direction. One tag alone gets its pairwise weights, and tags that agree reinforce each other.
    """
    total = summed[..., :-EXTRA_COLUMNS]
    if not whole_item:
        return total
    weight, length = summed.T[-2], summed.T[-1]  # numbers for one item, which are far quicker than arrays
    scores: Dense = (total.T * (length / (weight * np.sqrt(np.vecdot(total, total)) + _TINY))).T
    return scores.clip(_LEAST, _MOST, out=scores)
