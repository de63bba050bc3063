"""Which items train and which test: folds, training draws, and the tags that are scored."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from genrebridge.errors import InputError
from genrebridge.evaluation.sizes import Size, default_sizes
from genrebridge.learners.examples import Rows
from genrebridge.learners.folds import nested_draws, stratified_folds
from genrebridge.learners.metrics import Counts
from genrebridge.model.training.corpus import Corpus
from genrebridge.tables.names import listed

DEFAULT_FOLDS = 4

_log = logging.getLogger("genrebridge")


@dataclass(frozen=True, eq=False)
class Split:
    """The corpus's rows for one point of one learning curve."""

    fold: str
    seed: int
    size: Size
    train: Counts
    test: Counts
    pool: int  # how many rows `train` was drawn from

    @property
    def draw(self) -> tuple[str, int, int | None]:
        """Equal for splits with the same rows: drawing none or all needs no seed."""
        return self.fold, len(self.train), self.seed if 0 < len(self.train) < self.pool else None


def scored_tags(corpus: Corpus, min_items: int) -> Counts:
    """The positions of the target tags that are on `min_items` or more items."""
    counts = np.bincount(corpus.labels.indices, minlength=corpus.labels.shape[1])
    scored = np.flatnonzero(counts >= max(min_items, 1))
    if not len(scored):
        raise InputError(
            f"no target tag is on {min_items} items; the commonest is on {counts.max()}. Lower --min-items",
            [min_items],
        )
    return scored


def assign_folds(corpus: Corpus, folds: int | None) -> dict[str, Counts]:
    """The rows of each fold: from the table's `fold` column, unless a number of `folds` is asked for."""
    keys = corpus.keys
    if folds is None and "fold" in keys.columns and keys["fold"].count():
        return _given_folds(keys)
    groups = None
    if "group" in keys.columns:  # an item with no group is a group of its own
        codes = keys["group"].rank("dense").fill_null(keys.height + 1 + pl.int_range(keys.height, eager=True))
        groups = codes.to_numpy()
    count = DEFAULT_FOLDS if folds is None else folds
    fold_of = stratified_folds(corpus.labels, count, groups)
    return {str(fold): np.flatnonzero(fold_of == fold) for fold in range(count)}


def splits(folds: dict[str, Counts], sizes: Iterable[Size] | None, seeds: Iterable[int]) -> Iterator[Split]:
    """Each fold is tested in turn. For each seed, smaller draws from the others lie inside larger."""
    rows = np.arange(sum(map(len, folds.values())))
    chosen = tuple(sizes or default_sizes(len(rows) - max(map(len, folds.values()))))
    for position, (fold, test) in enumerate(folds.items()):
        pool = np.delete(rows, test)
        for seed in seeds:
            draws = nested_draws(pool, [size.items(len(pool)) for size in chosen], (seed, position))
            for size, train in zip(chosen, draws, strict=True):
                yield Split(fold, seed, size, train, test, len(pool))


def usable_unlabelled(corpus: Corpus, test: Counts) -> Rows:
    """The items with no target tag, but for those that share a group with a test item."""
    if "group" not in corpus.keys.columns:
        return corpus.unlabelled
    tested = corpus.keys["group"].gather(test).drop_nulls().implode()
    return corpus.unlabelled[~corpus.unlabelled_keys["group"].is_in(tested).fill_null(False).to_numpy()]


def _given_folds(keys: pl.DataFrame) -> dict[str, Counts]:
    advice = "or choose a number of folds with --folds"
    if missing := keys.filter(pl.col("fold").is_null())["item"].to_list():
        raise InputError(f"these items have no fold: {listed(missing)}. Give each one, {advice}", missing)
    names = sorted(keys["fold"].unique(), key=lambda name: (len(name), name))
    if len(names) < 2:
        raise InputError(f"all items are in the fold '{names[0]}'. Use two or more, {advice}", names)
    if "group" in keys.columns:
        groups = keys.select("group", "fold").drop_nulls().unique()["group"]
        if split := groups.filter(groups.is_duplicated()).unique().sort().to_list():
            _log.warning("the fold column splits groups (%s), which flatters the learners", listed(split))
    return {name: (keys["fold"] == name).arg_true().cast(pl.Int64).to_numpy() for name in names}
