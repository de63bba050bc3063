"""A tag with all that the graph says of it: the input of a prior."""

from collections.abc import Mapping
from dataclasses import dataclass

from genrebridge.mapper.anchoring import Anchor
from genrebridge.ontology.tags import Tag

_MOST_GENERATIONS = 6


@dataclass(frozen=True, slots=True)
class AnchoredTag:
    """`lineage` holds the anchors of the tag's parents in its own vocabulary, then of theirs, and so on."""

    tag: Tag
    anchors: tuple[Anchor, ...]
    lineage: tuple[tuple[Anchor, ...], ...] = ()

    @classmethod
    def of(
        cls, tag: Tag, tags: Mapping[str, Tag], anchors: Mapping[str, tuple[Anchor, ...]]
    ) -> "AnchoredTag":
        lineage: list[tuple[Anchor, ...]] = []
        generation, seen = sorted(tag.parents), {tag.iri}
        while generation and len(lineage) < _MOST_GENERATIONS:
            seen.update(generation)
            lineage.append(
                tuple(a for iri in generation for a in anchors.get(iri, ()) if a.rule.names_concept)
            )
            generation = sorted({parent for iri in generation for parent in tags[iri].parents} - seen)
        return cls(tag, anchors.get(tag.iri, ()), tuple(lineage))

    @property
    def named(self) -> bool:
        """Whether the pivot has this very genre."""
        return bool(self.anchors) and self.anchors[0].rule.names_concept
