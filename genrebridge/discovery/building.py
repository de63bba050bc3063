"""From evidence to an index."""

import numpy as np
from scipy.special import expit

from genrebridge.discovery.arrays import Rows, Scores
from genrebridge.discovery.evidence import Evidence
from genrebridge.discovery.index import Index
from genrebridge.discovery.preprocessing import Scale, Standardiser
from genrebridge.discovery.scores import Names, Tables
from genrebridge.discovery.stacking import Stack, combiner_name, new_combiner, stack_scores
from genrebridge.learners.combiners import Combiner, HierarchicalLogistic, IndependentLogistic
from genrebridge.progress import Progress, no_progress

_CEILING = np.float32(0.999)  # no estimate reaches the score of a known label
_LEAST_SLOPE = 0.05  # calibration must keep the combiner's order
_LARGEST_CONTRIBUTION = 1e4  # fits half precision


def build_index(evidence: Evidence, combiner: str | None = None, progress: Progress | None = None) -> Index:
    """Learn from all the labelled items, and score every item for every tag."""
    combiner, report = combiner_name(combiner), progress or no_progress
    catalogue, labels, sources = evidence.catalogue, evidence.labels, evidence.sources
    model = new_combiner(combiner, sources)
    units = np.column_stack([source.unit_of_item for source in sources])
    _, examples, profile_of_item = np.unique(units, axis=0, return_index=True, return_inverse=True)
    training = evidence.training(labels.labelled)
    stack = stack_scores(sources, training, catalogue.groups, examples, report)
    report("Combining", 0, 1)
    model.fit(stack.training, training.labels)
    contributions = model.contributions(stack.targets).transpose(1, 2, 0)
    contributions *= units[examples].T >= 0
    contributions.clip(-_LARGEST_CONTRIBUTION, _LARGEST_CONTRIBUTION, out=contributions)
    known_items: Rows = np.nonzero(labels.truth.T)[1]
    tables = Tables(
        profile_of_item,
        np.ascontiguousarray(_chances(model, stack, training.labels).T * _CEILING, np.float32),
        np.ascontiguousarray(contributions, np.float16),
        np.append(0, labels.truth.sum(axis=0).cumsum()),
        known_items,
        labels.labelled,
    )
    report("Combining", 1, 1)
    return Index(_names(evidence), tables, evidence.linker.links, evidence.linker.knowledge, combiner)


def _chances(model: Combiner, stack: Stack, labels: Scores) -> Scores:
    """Scores as chances, so that tags can be compared and added whichever combiner made them."""
    if isinstance(model, IndependentLogistic | HierarchicalLogistic):
        return np.asarray(model.predict_proba(stack.targets), np.float32)
    seen, asked = (model.decision_function(x).astype(np.float32) for x in (stack.training, stack.targets))
    standardiser = Standardiser.fit(seen, Scale.SIGNED, labels.mean(axis=0))
    curve = HierarchicalLogistic().fit(standardiser.transform(seen)[:, :, None], labels)
    slopes = np.maximum(curve.coef_[:, 0], _LEAST_SLOPE)
    return np.asarray(expit(standardiser.transform(asked) * slopes + curve.intercept_), np.float32)


def _names(evidence: Evidence) -> Names:
    catalogue, tags = evidence.catalogue, evidence.linker.tags

    def shown(*names: str) -> list[str | None]:
        column = catalogue.column(*names)
        return [None] * len(catalogue) if column is None else column.to_list()

    return Names(
        items=catalogue.items.to_list(),
        artists=shown("artist", "artist_name", "group"),
        titles=shown("title", "name"),
        tags=list(evidence.labels.tags),
        labels=[tag.label for tag in tags],
        ids=[tag.ids[0] if tag.ids else None for tag in tags],
        iris=[tag.iri for tag in tags],
        sources=[source.name for source in evidence.sources],
    )
