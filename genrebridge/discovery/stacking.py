"""The scores that a combiner learns from and is applied to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genrebridge.discovery.arrays import Flags, Rows, Scores
from genrebridge.discovery.preprocessing import Scale, Standardiser
from genrebridge.discovery.sources.base import Source, Training, score_items
from genrebridge.errors import InputError
from genrebridge.learners.combiners import COMBINERS, Combiner
from genrebridge.learners.combiners.base import RegressionCombiner
from genrebridge.learners.folds import stratified_folds
from genrebridge.progress import Progress, no_progress

DEFAULT_COMBINER = "hierarchical-logistic"
INNER_FOLDS = 5


@dataclass(frozen=True)
class Stack:
    """Standardised scores as (items, tags, sources), stored tag by tag as the combiners read them."""

    training: Scores  # each made by a source that had seen no song of the item's artist
    targets: Scores  # made by sources that had seen all the training items


def stack_scores(
    sources: Sequence[Source], training: Training, groups: Rows, targets: Rows, report: Progress = no_progress
) -> Stack:
    """Score the training items out of artist, and `targets` in full."""
    folds = _inner_folds(training.labels > 0, groups[training.items])
    base_rates = training.labels.mean(axis=0)
    shape = (training.labels.shape[1], len(sources))
    stack = Stack(
        *(np.empty((*shape, len(rows)), np.float32).transpose(2, 0, 1) for rows in (training.items, targets))
    )
    for place, source in enumerate(sources):
        report("Scoring", place, len(sources))
        unseen = np.empty_like(training.labels)
        for fold in np.unique(folds):
            held = folds == fold
            rest = Training(training.items[~held], training.labels[~held])
            unseen[held] = score_items(source, rest, training.items[held])
        standardiser = Standardiser.fit(unseen, source.scale, base_rates)
        stack.training[:, :, place] = standardiser.transform(unseen)
        stack.targets[:, :, place] = standardiser.transform(score_items(source, training, targets))
    return stack


def _inner_folds(truth: Flags, groups: Rows) -> Rows:
    artists = len(np.unique(groups))
    if artists < 2:
        raise InputError("learning to combine sources needs labelled items by two or more artists (groups)")
    return stratified_folds(truth, min(INNER_FOLDS, artists), groups)


def combiner_name(name: str | None) -> str:
    """The name if there is such a combiner, and the default for None."""
    if name is not None and name not in COMBINERS:
        raise InputError(f"unknown combiner {name!r}: choose from {', '.join(COMBINERS)}", [name])
    return name or DEFAULT_COMBINER


def new_combiner(name: str, sources: Sequence[Source]) -> Combiner:
    """Evidence for a tag never counts against it, but popularity may."""
    combiner = COMBINERS[name]()
    if isinstance(combiner, RegressionCombiner):
        combiner.nonnegative = [
            place for place, source in enumerate(sources) if source.scale is not Scale.COUNT
        ]
    return combiner
