"""What an index holds: the names of its items and tags, and every item's score for every tag."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from genrebridge.discovery.arrays import Rows, Scores


@dataclass(frozen=True)
class Names:
    """Lists of text: the first three by item, the next four by tag."""

    items: list[str]
    artists: list[str | None]
    titles: list[str | None]
    tags: list[str]
    labels: list[str]
    ids: list[str | None]
    iris: list[str]
    sources: list[str]

    @cached_property
    def places(self) -> dict[str, int]:
        """Each tag's position."""
        return {tag: place for place, tag in enumerate(self.tags)}


@dataclass(frozen=True)
class Tables:
    """The numbers. Items with the same evidence share a profile. A known label overrides its prediction."""

    profile_of_item: Rows
    predictions: Scores  # (tags, profiles), below 1
    contributions: NDArray[np.float16]  # (tags, sources, profiles); 0 where a source has no evidence
    known_starts: Rows  # for each tag, where its labelled items begin in `known_items`
    known_items: Rows
    labelled: Rows  # also the items whose only tags were too rare to keep

    def known(self, tags: Sequence[int]) -> tuple[Rows, Rows]:
        """The labels of these tags: for each, its position in `tags` and its item."""
        starts = self.known_starts
        items = [self.known_items[starts[tag] : starts[tag + 1]] for tag in tags]
        return np.repeat(np.arange(len(items)), list(map(len, items))), np.concatenate(items)

    def of_items(self, items: Rows, tags: Sequence[int] | None = None) -> Scores:
        """The scores of distinct items as (tags, items), for every tag by default."""
        profiles = self.profile_of_item[items]
        scores = (
            self.predictions[:, profiles]
            if tags is None
            else self.predictions[np.ix_(np.array(tags), profiles)]
        )
        columns = np.full(len(self.profile_of_item), -1)
        columns[items] = np.arange(len(items))
        rows, known = self._all_known if tags is None else self.known(tags)
        asked = np.flatnonzero(columns[known] >= 0)
        scores[rows[asked], columns[known[asked]]] = 1
        return scores

    def sums(self, tags: Sequence[int], weights: Scores, power: int = 1) -> Scores:
        """For each item, the weighted sum of a power of its scores for `tags`."""
        predictions = self.predictions[list(tags)] ** power
        rows, items = self.known(tags)
        gains = weights[rows] * (1 - predictions[rows, self.profile_of_item[items]])
        sums = np.einsum("t,tp->p", weights, predictions)[self.profile_of_item]
        return np.asarray(sums + np.bincount(items, gains, len(sums)), np.float32)

    @cached_property
    def _all_known(self) -> tuple[Rows, Rows]:
        return self.known(range(len(self.predictions)))

    def check(self, names: Names) -> None:
        """Raise ValueError unless the tables and the names fit together."""
        items, (tags, profiles) = len(names.items), self.predictions.shape
        by_tag = {
            len(names.tags),
            len(names.labels),
            len(names.ids),
            len(names.iris),
            len(self.known_starts) - 1,
        }
        positions = ((self.profile_of_item, profiles), (self.known_items, items), (self.labelled, items))
        if (
            {len(names.artists), len(names.titles), len(self.profile_of_item)} != {items}
            or by_tag != {tags}
            or self.contributions.shape != (tags, len(names.sources), profiles)
            or not all(0 <= rows.min() <= rows.max() < end for rows, end in positions)
        ):
            raise ValueError("its parts do not agree")
