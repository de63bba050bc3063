"""The prior: weights from source tags to target tags that follow from the graph alone."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.numeric.arrays import Dense, weight_matrix


class Prior(Protocol):
    """A mapping, ready for one target vocabulary. Tables are computed for the tags asked for, and no others."""

    @property
    def whole_item(self) -> bool:
        """Whether an item's tags are weighed against each other. If not, their rows are summed (Eq. 1)."""

    @property
    def floor(self) -> float:
        """The score at or below which a target tag has no support."""

    def rows(self, tags: Sequence[AnchoredTag]) -> Dense:
        """Tags by target tags: the scores of one-tag items. A row does not depend on the other tags."""


class RememberedPrior:
    """Another prior, for work that asks for the same tags again and again. It keeps every row."""

    def __init__(self, prior: Prior) -> None:
        self._prior, self.whole_item, self.floor = prior, prior.whole_item, prior.floor
        self._rows: dict[AnchoredTag, Dense] = {}

    def rows(self, tags: Sequence[AnchoredTag]) -> Dense:
        if not tags or any(tag.tag.is_unlisted for tag in tags):
            return self._prior.rows(tags)
        if new := [tag for tag in tags if tag not in self._rows]:
            self._rows.update(zip(new, self._prior.rows(new), strict=True))
        return np.array([self._rows[tag] for tag in tags])


class TablePrior:
    """A user's own weights, by source and target IRI, in place of a mapping's."""

    whole_item = False
    floor = 0.0

    def __init__(self, weights: Mapping[str, Mapping[str, float]], target_index: Mapping[str, int]) -> None:
        self._weights = weights
        self._target_index = target_index

    def rows(self, tags: Sequence[AnchoredTag]) -> Dense:
        rows = (self._weights.get(anchored.tag.iri, {}) for anchored in tags)
        return weight_matrix(rows, self._target_index).toarray()
