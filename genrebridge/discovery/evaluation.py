"""The poster's experiment: each source and each combiner, on artists that were held out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genrebridge.discovery.arrays import Rows, Scores
from genrebridge.discovery.evidence import Evidence
from genrebridge.discovery.sources.base import Source
from genrebridge.discovery.stacking import Stack, combiner_name, new_combiner, stack_scores
from genrebridge.errors import InputError
from genrebridge.learners.combiners import COMBINERS
from genrebridge.learners.folds import stratified_folds
from genrebridge.learners.metrics import defined_mean, rank_items
from genrebridge.progress import Progress, no_progress
from genrebridge.tables.names import listed

FOLDS = 5
ALL_TAGS = "all"
_POSTER_SOURCES = ("WD", "CF", "CB")


@dataclass(frozen=True)
class Estimate:
    """The mean over tags of each tag's mean over folds, and its standard error over tags."""

    mean: float
    error: float


@dataclass(frozen=True)
class Measurement:
    """One row of the table by `source`, or of the table by `combiner`."""

    table: str
    category: str
    method: str
    tags: int  # those that some fold has both with and without
    auc: Estimate
    map: Estimate
    r_precision: Estimate
    precision_at_10: Estimate


def evaluate_discovery(
    evidence: Evidence,
    combiner: str | None = None,
    folds: int | None = None,
    progress: Progress | None = None,
) -> list[Measurement]:
    """Both tables, for all tags and for each category. `combiner` serves the rows that join sources.

    The folds are those of the items' `fold` column. Without one, or with `folds`, they are drawn by artist.
    """
    combiner, report = combiner_name(combiner), progress or no_progress
    labelled = evidence.labels.labelled
    fold_of = _folds(evidence, folds)
    count = int(fold_of.max()) + 1
    figures = defaultdict(list)
    for fold in range(count):
        report("Folds", fold, count)
        training, held = evidence.training(labelled[fold_of != fold]), labelled[fold_of == fold]
        stack = stack_scores(evidence.sources, training, evidence.catalogue.groups, held)
        for row, scores in _rankings(evidence.sources, stack, training.labels, combiner, fold):
            ranks = rank_items(evidence.labels.truth[held], scores)
            figures[row].append(
                [ranks.auc(), ranks.average_precision(), ranks.r_precision(), ranks.precision_at(10)]
            )
    report("Folds", count, count)
    by_tag = {row: _mean_over_folds(np.array(values)) for row, values in figures.items()}
    if all(np.isnan(values).all() for values in by_tag.values()):
        raise InputError("nothing can be measured: no fold has a tag on some of its items but not on all")
    kinds = np.array(evidence.labels.categories, dtype=object)
    categories = [(ALL_TAGS, np.ones(len(kinds), np.bool_))]
    categories += [(kind, kinds == kind) for kind in sorted(set(filter(None, kinds)))]
    return [
        _measurement(table, category, method, values[:, is_member])
        for category, is_member in categories
        for (table, method), values in by_tag.items()
    ]


def _rankings(
    sources: Sequence[Source], stack: Stack, labels: Scores, combiner: str, fold: int
) -> Iterator[tuple[tuple[str, str], NDArray[np.floating]]]:
    yield ("source", "Random"), np.random.default_rng(fold).random(stack.targets.shape[:2])
    for place, source in enumerate(sources):
        yield ("source", source.name), stack.targets[:, :, place]
    names = [source.name for source in sources]
    poster = [name for name in _POSTER_SOURCES if name in names]
    for chosen in (poster, [*poster, "popularity"]):
        if len(poster) > 1 and set(chosen) < set(names):
            places = [names.index(name) for name in chosen]
            model = new_combiner(combiner, [sources[place] for place in places])
            model.fit(stack.training[:, :, places], labels)
            yield ("source", "+".join(chosen)), model.decision_function(stack.targets[:, :, places])
    for name in COMBINERS:
        scores = new_combiner(name, sources).fit(stack.training, labels).decision_function(stack.targets)
        yield ("combiner", name), scores
        if name == combiner:
            yield ("source", "All"), scores


def _folds(evidence: Evidence, count: int | None) -> Rows:
    """The fold of each labelled item, numbered from 0."""
    catalogue, labelled = evidence.catalogue, evidence.labels.labelled
    groups, column = catalogue.groups[labelled], catalogue.column("fold")
    if column is None or count is not None:
        return stratified_folds(evidence.labels.truth[labelled], FOLDS if count is None else count, groups)
    remedy = f"Correct it, or have folds drawn with --folds {FOLDS}"
    given = column.gather(labelled)
    if given.has_nulls() or given.n_unique() < 2:
        raise InputError(
            f"the fold column of {catalogue.name} must give each labelled item one of several folds. {remedy}"
        )
    folds: Rows = given.rank("dense").to_numpy().astype(np.intp) - 1
    if len(split := np.flatnonzero(np.bincount(np.unique([groups, folds], axis=1)[0]) > 1)):
        artists = catalogue.group_names.gather(split).to_list()
        raise InputError(
            f"the fold column of {catalogue.name} splits the artists {listed(artists, 3)}. {remedy}", artists
        )
    return folds


def _mean_over_folds(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """From (folds, metrics, tags) to (metrics, tags), over the folds in which a tag has an AUC."""
    is_defined = ~np.isnan(values[:, :1])
    counts = is_defined.sum(axis=0)
    return np.asarray(values.sum(axis=0, where=is_defined) / np.where(counts > 0, counts, np.nan))


def _measurement(table: str, category: str, method: str, values: NDArray[np.float64]) -> Measurement:
    values = values[:, ~np.isnan(values[0])]
    tags = values.shape[1]
    estimates = (
        Estimate(defined_mean(metric), float(metric.std(ddof=1) / np.sqrt(tags)) if tags > 1 else np.nan)
        for metric in values
    )
    return Measurement(table, category, method, tags, *estimates)
