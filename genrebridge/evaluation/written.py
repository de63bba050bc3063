"""How right the tags are that a bridge would write."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genrebridge.learners.examples import Rows
from genrebridge.model.model import Model
from genrebridge.model.training.uses import SystemTag
from genrebridge.numeric.arrays import Sparse
from genrebridge.translation.assignment import AssignOptions
from genrebridge.translation.catalogue.ranking import Ranker
from genrebridge.translation.catalogue.text_book import TextBook


class Written(NamedTuple):
    """The share of items whose first tag is true, and the rest over all pairs of an item and a target tag."""

    top_1: float = np.nan
    precision: float = np.nan
    recall: float = np.nan
    f1: float = np.nan


def measure_written(model: Model, texts: Sequence[SystemTag], typed: Rows, truth: Rows) -> Written:
    """Assign tags to items by `texts`, as `translate --assign` does."""
    used, columns = np.unique(typed.indices, return_inverse=True)
    book = TextBook(model, None)
    book.extend([texts[column] for column in used.tolist()])
    items = Sparse((typed.data, columns, typed.indptr), shape=(typed.shape[0], len(used)))
    ranker = Ranker(model, book.tags, AssignOptions(), with_scores=False)
    ranked = ranker.rank(items, book.lookups(np.arange(len(used))))
    rows, places = ranked.by_item()
    if not len(rows):
        return Written(0, np.nan, 0, 0)
    is_true = truth[rows, ranked.targets[places]] > 0
    is_first = np.diff(rows, prepend=-1) > 0
    hits = int(is_true.sum())
    return Written(
        int(is_true[is_first].sum()) / truth.shape[0],
        hits / len(rows),
        hits / truth.nnz,
        2 * hits / (len(rows) + truth.nnz),
    )
