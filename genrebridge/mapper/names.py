"""What forms, IRIs and modifiers name in the pivot. SPARQL matches whole sets of them, each once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pyoxigraph import NamedNode

from genrebridge.mapper.forms import form_node
from genrebridge.mapper.knowledge import Knowledge
from genrebridge.ontology.tags import KIND_OF, MEANS, Tag
from genrebridge.ontology.terms import gb, rdf

Linked = Mapping[str, Sequence[str]]  # an IRI, and the pivot concepts that it stands for


def linked_concepts(tag: Tag, linked: Linked, relations: Sequence[str]) -> list[str]:
    """The concepts that a tag's links lead to, by the first of `relations` that has any. `self` is its own IRI.

    What a person has said that the tag means stands in for its own links.
    """
    if tag.is_redefined:
        relations = [KIND_OF] if "broad" in relations else [MEANS]
    for relation in relations if linked else ():
        iris = [tag.iri] if relation == "self" else [other for kind, other in tag.links if kind == relation]
        if concepts := {concept for iri in iris for concept in linked.get(iri, ())}:
            return sorted(concepts)
    return []


class Named(NamedTuple):
    """What one form names."""

    genres: tuple[str, ...] = ()  # the likeliest first
    is_redirect: bool = False  # an encyclopaedia only sends the reader on to them, so it may be narrower
    places: tuple[str, ...] = ()
    suggested: tuple[str, ...] = ()


class Names:
    """Ask first, and then look up. What is kept is bounded by the size of the pivot and the lexicon."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self.of_form: dict[str, Named] = {"": Named()}
        self.subgenres: dict[str, dict[str, list[str]]] = {}  # by concept, and then by modifier

    def ask_forms(self, forms: Iterable[str]) -> None:
        new = {form_node(form): form for form in forms if form not in self.of_form}
        found: dict[str, dict[NamedNode, list[str]]] = {form: defaultdict(list) for form in new.values()}
        for node, concept, link in self._rows("anchor/names", new):
            found[new[node]][link].append(concept.value)
        genres = self._knowledge.pivot.index
        for form, by_link in found.items():
            aliased = sorted(
                by_link[gb.aliasForm], key=lambda each: (each not in by_link[gb.commonestForm], each)
            )
            self.of_form[form] = Named(
                tuple(sorted(by_link[gb.preferredForm]) or aliased),
                bool(by_link[gb.redirectForm]) and not by_link[gb.preferredForm],
                tuple(sorted(by_link[gb.placeForm])),
                tuple(sorted(genre for genre in by_link[gb.suggestedBy] if genre in genres)),
            )

    def ask_subgenres(self, concepts: Iterable[str]) -> None:
        found: dict[str, dict[str, list[str]]] = {each: {} for each in concepts if each not in self.subgenres}
        for concept, modifier, subgenre in self._rows("anchor/subgenres", map(NamedNode, found)):
            found[concept.value].setdefault(modifier.value, []).append(subgenre.value)
        self.subgenres.update(found)

    def linked(self, iris: Iterable[str]) -> Linked:
        """The concepts that those of these IRIs stand for that stand for any."""
        found: dict[str, list[str]] = defaultdict(list)
        for resource, concept in self._rows("anchor/link", map(NamedNode, set(iris))):
            found[resource.value].append(concept.value)
        return {iri: sorted(concepts) for iri, concepts in found.items()}

    def _rows(self, query: str, asked: Iterable[NamedNode]) -> list[tuple[NamedNode, ...]]:
        statements = [(node, rdf.type, gb.Asked) for node in asked]
        return self._knowledge.index.answers(query, statements) if statements else []
