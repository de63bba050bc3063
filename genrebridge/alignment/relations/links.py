"""The mappings that the vocabularies carry themselves."""

from collections import defaultdict
from collections.abc import Iterable

from genrebridge.alignment.formats.clashes import Background, Link
from genrebridge.alignment.formats.pairs import Pair, Relation, Row
from genrebridge.alignment.formats.terms import LOGICAL_RELATIONS, SKOS_RELATIONS
from genrebridge.ontology.store import Graph
from genrebridge.ontology.tags import Tag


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

    def background(self, tags: Iterable[Tag], decisions: Iterable[Row]) -> Background:
        """What the vocabularies state, but for the links that a decision overrules."""
        decided = {frozenset((row.subject, row.object)) for row in decisions if isinstance(row, Pair)}

        def stated(relation: Relation) -> tuple[Link, ...]:
            links = ((iri, other) for iri in self._links for other in self._linked(iri, relation))
            return tuple(link for link in links if frozenset(link) not in decided)

        parents = tuple((tag.iri, parent) for tag in tags for parent in tag.parents)
        related = (*self._associations, *stated(Relation.RELATED))
        return Background(parents + stated(Relation.BROAD), related, stated(Relation.EXACT))

    def _linked(self, iri: str, relation: Relation) -> list[str]:
        return [other for other, stated in self._links.get(iri, {}).items() if stated is relation]
