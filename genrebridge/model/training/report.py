"""What became of a table of annotations."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from genrebridge.ontology.tags import Tag
from genrebridge.tables.names import listed


@dataclass(frozen=True)
class CorpusReport:
    """`items` have both a source tag and a target tag."""

    items: int
    without_target: int
    without_source: int
    added: tuple[Tag, ...]  # source tags that their vocabulary lacked
    unknown_targets: Mapping[str, int]  # with their uses, the commonest first
    ignored_systems: tuple[str, ...]
    absent_sources: tuple[str, ...]  # source vocabularies that the annotations do not use

    def lines(self) -> Iterator[str]:
        """The report in words."""
        yield f"items with a source tag and a target tag: {self.items:,}"
        if self.without_target:
            yield f"items with no target tag, which are not negative examples: {self.without_target:,}"
        if self.without_source:
            yield f"items with no source tag, left out: {self.without_source:,}"
        yield from self.warnings()

    def warnings(self) -> Iterator[str]:
        """Where the annotations and the vocabularies disagree."""
        if self.added:
            yield f"source tags added: {len(self.added):,} ({listed([tag.name for tag in self.added])})"
        if unknown := self.unknown_targets:
            yield (
                f"target tags that the vocabulary lacks, left out: {len(unknown):,} "
                f"({listed(list(unknown))}); their uses: {sum(unknown.values()):,}"
            )
        if self.ignored_systems:
            yield f"systems that are no source or target, left out: {listed(self.ignored_systems)}"
        if self.absent_sources:
            yield f"sources with no annotations: {listed(self.absent_sources)}"
