"""The metrics of one trained method on one test fold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebridge.evaluation.written import Written
from genrebridge.learners.examples import Rows
from genrebridge.learners.metrics import Floats, defined_mean, rank_items, rank_tags

Score = Callable[[Rows], NDArray[Any]]  # items by source tags, to items by scored tags

_BLOCK_CELLS = 1 << 20


@dataclass(frozen=True)
class Measures:
    """AUC and AP for each scored tag, and means over the items that have a scored tag."""

    auc: Floats
    ap: Floats
    item_ap: float
    item_precision: float
    written: Written


def measure(score: Score, items: Rows, truth: Rows, k: int, written: Written) -> Measures:
    """Rank the test items for each scored tag, and those tags for each item."""
    by_tag = np.empty((truth.shape[1], items.shape[0]), dtype=np.float32)
    item_ap, item_precision = np.empty((2, items.shape[0]))
    step = max(1, _BLOCK_CELLS // truth.shape[1])
    for first in range(0, items.shape[0], step):
        rows = slice(first, first + step)
        scores = score(items[rows]).astype(np.float32, copy=False)
        by_tag[:, rows] = scores.T
        tags = rank_tags(truth[rows], scores)
        item_ap[rows], item_precision[rows] = tags.average_precision(), tags.precision_at(k)
    ranked = rank_items(truth, by_tag.T)
    return Measures(
        ranked.auc(), ranked.average_precision(), defined_mean(item_ap), defined_mean(item_precision), written
    )
