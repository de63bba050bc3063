"""The prior: weights from source tags to target tags that follow from the graph alone."""

from collections.abc import Mapping, Sequence
from typing import Protocol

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
