"""Weighing all the evidence for one source vocabulary at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from genrebridge.alignment.formats.pairs import Justification, NoMatch, Pair, Relation, Row
from genrebridge.alignment.relations import usage
from genrebridge.alignment.relations.associations import in_label, nearby, similar
from genrebridge.alignment.relations.equivalence import Equivalences
from genrebridge.alignment.relations.genres import Genres
from genrebridge.alignment.relations.hierarchy import Hierarchy
from genrebridge.alignment.relations.links import Links
from genrebridge.alignment.relations.names import reduced
from genrebridge.alignment.relations.proposals import Proposal
from genrebridge.alignment.relations.senses import Sense, SenseReader
from genrebridge.alignment.relations.sides import Side
from genrebridge.alignment.relations.usage import Overlap
from genrebridge.mapper.derivation import Derivation
from genrebridge.ontology.store import Graph
from genrebridge.ontology.tags import Label, Tag
from genrebridge.ontology.terms import skos
from genrebridge.text.words import bare, basic_words

_MOST_RELATED = 2
_EQUIVALENCES = (Relation.EXACT, Relation.CLOSE)


class Measures(Protocol):
    """The numbers that a bridge holds about pairs. Target tags are named by their IRIs."""

    def prior(self, source: Tag, target: str) -> float:
        """The pair's weight in the prior."""

    def strongest(self, source: Tag) -> Mapping[str, float]:
        """The source tag's largest weights in the prior."""

    def companions(self, source: Tag) -> Iterable[str]:
        """The target tags that share many annotated items with the source tag."""

    def overlap(self, source: Tag, target: str) -> Overlap | None:
        """The pair's counts, once the bridge is fitted."""


class Matcher:
    """Proposes the pairs that people have not decided."""

    def __init__(self, graph: Graph, derivation: Derivation, measures: Measures) -> None:
        names: dict[str, list[Label]] = defaultdict(list)
        for concept, label, kind in graph.rows("graph/pivot-names"):
            names[concept.value].append(Label(label.value, label.language or "", kind == skos.prefLabel))
        self.links = Links(graph)
        self._measures = measures
        self._normaliser = derivation.normaliser
        self.genres = Genres(derivation.pivot, names, self._normaliser)
        labels = (label for tag in (*derivation.sources, *derivation.targets) for label in tag.labels)
        keys = frozenset(reduced(bare(basic_words(label.text))) for label in labels) - {""}
        self.reader = SenseReader(
            self.genres, self._normaliser, derivation.anchors, self.links.identified(), keys
        )
        self._targets = Side(self.reader.read(derivation.targets), self.genres)
        self._by_iri = {sense.tag.iri: sense for sense in self._targets.senses}
        self._equivalences = Equivalences(self._targets.senses, self.genres, self._weight)
        self._hierarchy = Hierarchy(self.genres, self._normaliser, self._weight)

    def propose(self, tags: Sequence[Tag], decisions: Sequence[Row]) -> list[Proposal]:
        """The proposals for the tags of one source. None of them is for a pair that has been decided."""
        sources = Side(self.reader.read(tags), self.genres)
        senses = {sense.tag.iri: sense for sense in sources.senses}
        barred = {(row.subject, row.object) for row in decisions if isinstance(row, Pair)}
        accepted = [
            Proposal(
                senses[row.subject], row.relation, self._by_iri[row.object], 1.0, Justification.MANUAL, ""
            )
            for row in decisions
            if isinstance(row, Pair)
            and not row.negated
            and row.subject in senses
            and row.object in self._by_iri
        ]
        closed = {row.subject for row in decisions if isinstance(row, NoMatch) or row.exhaustive}
        closed |= {pair.ends[0] for pair in accepted if pair.relation is Relation.EXACT}
        pending = [sense for sense in sources.senses if sense.tag.iri not in closed]

        found = [pair for pair in self.links.propose(pending, self._by_iri) if pair.ends not in barred]
        pending = _without(pending, found, [Relation.EXACT])
        barred |= {pair.ends for pair in found}
        taken = {pair.target for pair in (*accepted, *found) if pair.relation is Relation.EXACT}
        found += self._checked(self._equivalences.propose(pending, barred, taken), barred)
        pending = _without(pending, [*accepted, *found], _EQUIVALENCES)
        barred |= {pair.ends for pair in found}

        self._hierarchy.link([*accepted, *found])
        settled: dict[Sense, list[Proposal]] = defaultdict(list)
        for pair in (*accepted, *found):
            settled[pair.source].append(pair)
        narrower: dict[Sense, list[Proposal]] = defaultdict(list)
        for pair in self._hierarchy.narrower(set(pending), sources, self._targets):
            narrower[pair.source].append(pair)
        for source in pending:
            found += self._surroundings(source, settled[source], narrower[source], barred)
        return found

    def _surroundings(
        self, source: Sense, settled: list[Proposal], narrower: list[Proposal], barred: set[tuple[str, str]]
    ) -> list[Proposal]:
        """The pairs of a tag that has no equivalent, beside those that are `settled` already."""
        refuted = {
            (source.tag.iri, target.tag.iri)
            for target in self._hierarchy.above(source, self._targets)
            if not self._check(Proposal(source, Relation.BROAD, target, 0.0, Justification.UNSPECIFIED, ""))
        }
        barred |= refuted
        homes = [pair.target for pair in settled if pair.relation is Relation.BROAD]
        implied = {tag for home in homes for tag in self._hierarchy.above(home, self._targets)}
        genres = {concept for home in homes for concept in home.concepts}
        implied |= {tag for tag in self._hierarchy.above(source, self._targets) if genres & set(tag.concepts)}
        broader = self._hierarchy.broader(source, self._targets, barred, implied)
        ranked = [*broader, *narrower]
        found = {pair.target: pair for pair in settled}
        for pair in sorted(
            self._checked(ranked, barred), key=lambda pair: (_above_a_list(pair), -pair.confidence)
        ):
            found.setdefault(pair.target, pair)
        room = dict.fromkeys(Relation, _MOST_RELATED)
        for pair in sorted(
            self._looser(source, barred, placed=bool(found)), key=lambda pair: (-pair.confidence, pair.ends)
        ):
            if room[pair.relation] and not any(self._in_line(pair.target, other) for other in found):
                room[pair.relation] -= 1
                found[pair.target] = pair
        return [pair for pair in found.values() if pair not in settled]

    def _looser(self, source: Sense, barred: set[tuple[str, str]], *, placed: bool) -> Iterator[Proposal]:
        """What the label and the data suggest and, unless the tag is `placed` already, what is near it."""
        related = [*in_label(source, self._targets, self.genres, self._normaliser)]
        if not placed:
            weights = {self._by_iri[iri]: w for iri, w in self._measures.strongest(source.tag).items()}
            related += (*nearby(source, self._targets, self.genres), *similar(source, weights))
        yield from self._checked(related, barred)
        overlaps = {
            self._by_iri[iri]: overlap
            for iri in self._measures.companions(source.tag)
            if (source.tag.iri, iri) not in barred and (overlap := self._measures.overlap(source.tag, iri))
        }
        yield from usage.observed(source, overlaps)

    def _weight(self, source: Sense, target: Sense) -> float:
        return self._measures.prior(source.tag, target.tag.iri)

    def _in_line(self, first: Sense, second: Sense) -> bool:
        """Whether one target tag is the same genre as the other, or lies above or below it."""
        above = self._hierarchy.above
        same = first is second or not set(first.concepts).isdisjoint(second.concepts)
        return same or first in above(second, self._targets) or second in above(first, self._targets)

    def _checked(self, proposals: Iterable[Proposal], barred: set[tuple[str, str]]) -> list[Proposal]:
        return [pair for given in proposals if given.ends not in barred and (pair := self._check(given))]

    def _check(self, proposal: Proposal) -> Proposal | None:
        overlap = self._measures.overlap(proposal.source.tag, proposal.target.tag.iri)
        return usage.checked(proposal, overlap) if overlap else proposal


def _above_a_list(pair: Proposal) -> bool:
    """Pop/Rock may be filed under Pop, and is wider all the same."""
    return pair.relation is Relation.BROAD and bool(pair.source.members)


def _without(senses: list[Sense], pairs: Iterable[Proposal], relations: Sequence[Relation]) -> list[Sense]:
    settled = {pair.source for pair in pairs if pair.relation in relations}
    return [sense for sense in senses if sense not in settled]
