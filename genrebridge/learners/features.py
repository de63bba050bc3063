"""What the hierarchical learner knows of items and source tags, before it looks at any target tag."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from genrebridge.learners.examples import Rows, draw, row_blocks, tag_counts
from genrebridge.learners.link import ItemScale
from genrebridge.learners.relatedness import COMPANY_ITEMS, company, context, directions
from genrebridge.learners.weights import Floats, Indices, unit_rows

Cold = Callable[[Rows], Floats]

# Strength is measured from here, about where items begin to have the tag, so that a target's slope and its
# bias can differ from the others' independently.
PIVOT = np.float32(0.5)
_VAGUENESS_POWER = 0.3
_MOST_REACH = 2.0


@dataclass(frozen=True, eq=False)
class Features:
    cold: Cold
    scale: ItemScale
    directions: Floats  # directions x targets: the main ways in which the prior's rows differ
    exposure: Floats  # each target's mean strength, less that of all targets
    damping: float  # by which the three sets of vectors below were multiplied
    by_graph: Floats  # this and the rest have a row for each source tag: its row of the prior, along those
    by_company: Floats
    context: Floats
    vagueness: Floats  # frequent tags say less about any one target: this multiplies their weights' precision

    @classmethod
    def of(cls, prior: Floats, cold: Cold | None, items: Rows, unlabelled: Rows) -> "Features":
        unit = unit_rows(prior)
        along = directions(unit)
        by_graph = np.asarray(unit @ along.T, np.float32)
        typical_size = float(np.exp(np.log(np.maximum(items.sum(axis=1), 1)).mean(dtype=float)))
        scale = ItemScale(typical_size, 0.0 if cold else _typical_length(unit))
        cold = cold or (lambda rows: np.asarray(rows @ prior))
        everything = sparse.csr_array(sparse.vstack([items, unlabelled]))
        everything = everything[draw(everything.shape[0], COMPANY_ITEMS)]
        positions, exposure = _survey(everything, cold, scale, along)
        vectors = by_graph, company(everything), context(everything, positions, by_graph)
        # Alike tags add up. Where items have many, this keeps the prior spread of a logit in bounds.
        reach = float(np.sqrt(np.square(shared_out(everything) @ by_graph).sum(axis=1).mean()))
        damping = _MOST_REACH / max(reach, _MOST_REACH)
        by_graph, by_company, around = (each * np.float32(damping) for each in vectors)
        counts = tag_counts(items)
        vagueness = ((counts + 1) / (counts[counts > 0].mean() + 1)) ** _VAGUENESS_POWER
        return cls(cold, scale, along, exposure, damping, by_graph, by_company, around, vagueness)

    def terms(self, rows: Rows, targets: Indices) -> list[Floats]:
        """Strength, size, breadth and context, for these items and targets."""
        strength, size, breadth = self.scale.describe(self.cold(rows), rows.sum(axis=1))
        around = shared_out(rows) @ self.context @ self.directions[:, targets]
        return [strength[:, targets] - PIVOT, size[:, None], breadth[:, None], around]


def shared_out(items: Rows) -> Rows:
    """Items with each tag at its share."""
    return sparse.csr_array(items * ItemScale.tag_share(items.sum(axis=1)[:, None]))


def _survey(items: Rows, cold: Cold, scale: ItemScale, along: Floats) -> tuple[Floats, Floats]:
    """Where each item's cold scores point, along the directions; and each target's exposure."""
    positions, strengths = [], np.zeros(along.shape[1])
    for block in row_blocks(items.shape[0], along.shape[1]):
        scores = cold(items[block])
        positions.append(unit_rows(scores) @ along.T)
        strengths += scale.describe(scores, items[block].sum(axis=1))[0].sum(axis=0)
    return np.vstack(positions), ((strengths - strengths.mean()) / items.shape[0]).astype(np.float32)


def _typical_length(unit: Floats) -> float:
    """The median length of a row of the prior, were its largest weight 1."""
    peaks = unit.max(axis=1)
    return float(1 / np.median(peaks[peaks > 0])) if (peaks > 0).any() else 1.0
