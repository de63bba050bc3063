"""The target vocabulary's hierarchy, by position."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from genrebridge.mapper.derivation import Derivation
from genrebridge.numeric.arrays import Sparse, weight_matrix
from genrebridge.ontology.tags import NO_GENRE, Tag, ancestors


class TargetHierarchy:
    """`shared` holds the roots that every other tag lies under, which say nothing about an item.

    `headings` holds the positions of tags that are never an answer: shared roots that are no
    genre, roots with children that are called `Music` or the like, and those that a person calls no genre.
    """

    def __init__(self, derivation: Derivation) -> None:
        tags = {tag.iri: tag for tag in derivation.targets}
        no_genres = {iri for iri, tag in tags.items() if any(kind == NO_GENRE for kind, _ in tag.links)}
        self._tags = (
            {iri: _bypassing(tag, no_genres, tags) for iri, tag in tags.items()} if no_genres else tags
        )
        self._index = derivation.target_index
        self.shared: set[str] = set()
        while len(roots := self._roots()) == 1 and len(self.shared) + 1 < len(self._tags):
            self.shared.update(roots)
        parents = {parent for tag in derivation.targets for parent in tag.parents}
        headings = {
            anchored.tag.iri
            for anchored in derivation.anchored(self._tags[iri] for iri in self.shared)
            if not anchored.named
        }
        for iri in parents.intersection(self._roots()) | self.shared:
            if not derivation.anchored([self._tags[iri]])[0].reading.form:
                headings.add(iri)
        headings |= no_genres
        self.shared |= headings
        self.headings = np.array(sorted(self._index[iri] for iri in headings), np.intp)

    @cached_property
    def above(self) -> Sparse:
        """Tags by their ancestors, leaving out shared roots."""
        rows = ({up: 1.0 for up in ancestors(iri, self._tags) if up not in self.shared} for iri in self._tags)
        return weight_matrix(rows, self._index)

    def lifted(self, depth: int) -> Sparse:
        """Tags by what stands for them down to `depth`: themselves, or their ancestors at that depth."""
        depths = dict.fromkeys(self.shared, 0)
        level, remaining = 0, set(self._tags) - self.shared
        generation = set(self._roots())
        while generation:
            level += 1
            depths.update(dict.fromkeys(generation, level))
            remaining -= generation
            generation = {iri for iri in remaining if not generation.isdisjoint(self._tags[iri].parents)}
        rows = (
            {iri: 1.0}
            if depths.get(iri, 0) <= depth
            else {up: 1.0 for up in ancestors(iri, self._tags) if depths.get(up) == depth}
            for iri in self._tags
        )
        return weight_matrix(rows, self._index)

    def _roots(self) -> list[str]:
        return [
            iri
            for iri, tag in self._tags.items()
            if iri not in self.shared and self.shared.issuperset(tag.parents)
        ]


def _bypassing(tag: Tag, skipped: Collection[str], tags: Mapping[str, Tag]) -> Tag:
    """The tag, with the parents of each skipped parent in its place."""
    parents = list(tag.parents)
    for parent in parents:
        parents += [up for up in tags[parent].parents if parent in skipped and up not in parents]
    return replace(tag, parents=tuple(parent for parent in parents if parent not in skipped))
