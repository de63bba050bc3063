"""The mappings that the vocabularies carry themselves."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from genrebridge.alignment.formats.clashes import Background, Link
from genrebridge.alignment.formats.pairs import Justification, Pair, Relation, Row
from genrebridge.alignment.formats.terms import LOGICAL_RELATIONS, SKOS_RELATIONS
from genrebridge.alignment.relations.proposals import Proposal
from genrebridge.alignment.relations.senses import Sense
from genrebridge.ontology.store import Graph
from genrebridge.ontology.tags import Tag

_STATED = 0.99


class Links:
    """Each link is known from both of its ends."""

    def __init__(self, graph: Graph) -> None:
        relations = SKOS_RELATIONS | LOGICAL_RELATIONS
        self._links: dict[str, dict[str, Relation]] = defaultdict(dict)
        self._associations: list[Link] = []
        for subject, name, target in sorted(
            tuple(t.value for t in row) for row in graph.rows("alignment/links")
        ):
            if name in relations:
                self._links[subject][target] = relations[name]
                self._links[target][subject] = relations[name].inverse
            else:
                self._associations.append((subject, target))

    def identified(self) -> frozenset[str]:
        """What is stated to match something exactly."""
        return frozenset(iri for iri, links in self._links.items() if Relation.EXACT in links.values())

    def background(self, tags: Iterable[Tag], decisions: Iterable[Row]) -> Background:
        """What the vocabularies state, but for the links that a decision overrules."""
        decided = {frozenset((row.subject, row.object)) for row in decisions if isinstance(row, Pair)}

        def stated(relation: Relation) -> tuple[Link, ...]:
            links = ((iri, other) for iri in self._links for other in self._linked(iri, relation))
            return tuple(link for link in links if frozenset(link) not in decided)

        parents = tuple((tag.iri, parent) for tag in tags for parent in tag.parents)
        related = (*self._associations, *stated(Relation.RELATED))
        return Background(parents + stated(Relation.BROAD), related, stated(Relation.EXACT))

    def propose(self, sources: Sequence[Sense], targets: Mapping[str, Sense]) -> Iterator[Proposal]:
        """Pairs that share an IRI, that a vocabulary states, or that exactly match one outside concept."""
        for source in sources:
            iri = source.tag.iri
            found = {
                other: (Relation.EXACT, Justification.CHAINING, f"both match <{outside}> exactly")
                for outside in self._linked(iri, Relation.EXACT)
                for other in self._linked(outside, Relation.EXACT)
            }
            for other, relation in self._links.get(iri, {}).items():
                found[other] = relation, Justification.UNSPECIFIED, "a vocabulary states it"
            if iri in targets:
                found = {iri: (Relation.EXACT, Justification.LOGICAL, "the same concept")}
            for other, (relation, justification, reason) in found.items():
                if other in targets:
                    yield Proposal(source, relation, targets[other], _STATED, justification, reason)

    def _linked(self, iri: str, relation: Relation) -> list[str]:
        return [other for other, stated in self._links.get(iri, {}).items() if stated is relation]
