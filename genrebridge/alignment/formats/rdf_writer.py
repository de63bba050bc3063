"""An alignment as SKOS mappings, or as an OWL 2 ontology."""

from collections.abc import Iterable, Iterator

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from genrebridge.alignment.formats.pairs import Alignment, NoMatch, Pair, Relation, Row, SetMetadata
from genrebridge.alignment.formats.statements import TYPE, annotations, row_key, row_triple
from genrebridge.alignment.formats.terms import SSSOM, TOOL, VOID
from genrebridge.ontology.namespaces import DCT, GB, OWL, RDFS, SKOS

NO_MATCH_IN = NamedNode(GB + "noMatchIn")
AXIOM_PARTS = tuple(NamedNode(f"{OWL}annotated{part}") for part in ("Source", "Property", "Target"))
DENIAL_PARTS = tuple(
    NamedNode(OWL + p) for p in ("sourceIndividual", "assertionProperty", "targetIndividual")
)
_LABEL = NamedNode(RDFS + "label")
_CONCEPT = NamedNode(SKOS + "Concept")
_CLASS = NamedNode(OWL + "Class")


def skos_triples(alignment: Alignment) -> list[Triple]:
    """The pairs that hold, as plain SKOS mapping triples, after a description of the set."""
    pairs = alignment.pairs
    concepts = [*_concepts(pairs, _CONCEPT), *map(row_triple, pairs)]
    return [*linkset_triples(alignment.metadata), *_sorted(concepts)]


def linkset_triples(metadata: SetMetadata) -> Iterator[Triple]:
    """The description of the set."""
    return _set_triples(metadata, VOID + "Linkset")


def owl_triples(alignment: Alignment, *, class_axioms: bool = False) -> list[Triple]:
    """Every row as an annotated OWL 2 axiom about individuals.

    With `class_axioms` the concepts are classes too, and exact, broad and narrow pairs also become
    equivalences and subclass axioms.
    """
    body = [*_concepts(alignment.rows, _CLASS if class_axioms else _CONCEPT)]
    if class_axioms:
        body += filter(None, map(_class_axiom, alignment.pairs))
    else:
        body += (Triple(triple.subject, TYPE, NamedNode(OWL + "NamedIndividual")) for triple in body.copy())
    axioms: list[Triple] = []
    for row in sorted(alignment, key=lambda row: str(row_triple(row))):
        triple, node = _assertion(row, alignment.metadata), BlankNode("row" + row_key(row))
        if isinstance(row, Pair) and row.negated:
            kind, parts = "NegativePropertyAssertion", DENIAL_PARTS
        else:
            kind, parts = "Axiom", AXIOM_PARTS
            body.append(triple)
        facts = [(TYPE, NamedNode(OWL + kind)), *zip(parts, triple, strict=True), *annotations(row)]
        axioms += (Triple(node, name, value) for name, value in facts)
    head = list(_set_triples(alignment.metadata, OWL + "Ontology"))
    return [*head, *_sorted(_declarations([*head, *body, *axioms])), *_sorted(body), *axioms]


def _assertion(row: Row, metadata: SetMetadata) -> Triple:
    if isinstance(row, NoMatch):
        scheme = row.object_source or metadata.object_source or metadata.id
        return Triple(NamedNode(row.subject), NO_MATCH_IN, NamedNode(scheme))
    return row_triple(row)


def _class_axiom(pair: Pair) -> Triple | None:
    pair = pair.inverted() if pair.relation is Relation.NARROW else pair
    axiom = {Relation.EXACT: OWL + "equivalentClass", Relation.BROAD: RDFS + "subClassOf"}.get(pair.relation)
    return Triple(NamedNode(pair.subject), NamedNode(axiom), NamedNode(pair.object)) if axiom else None


def _concepts(rows: Iterable[Row], kind: NamedNode) -> Iterator[Triple]:
    """`rdfs:label` is used, because a second `skos:prefLabel` would clash with the vocabulary's own."""
    labels = {row.subject: row.subject_label for row in rows}
    labels |= {row.object: row.object_label for row in rows if isinstance(row, Pair)}
    for iri, label in labels.items():
        yield Triple(NamedNode(iri), TYPE, kind)
        if label:
            yield Triple(NamedNode(iri), _LABEL, Literal(label))


def _set_triples(metadata: SetMetadata, kind: str) -> Iterator[Triple]:
    node = NamedNode(metadata.id)
    yield Triple(node, TYPE, NamedNode(kind))
    if metadata.title:
        yield Triple(node, NamedNode(DCT + "title"), Literal(metadata.title))
    links = [
        (DCT + "license", metadata.license),
        *((DCT + "creator", creator) for creator in metadata.creators),
        (VOID + "subjectsTarget", metadata.subject_source),
        (VOID + "objectsTarget", metadata.object_source),
    ]
    yield from (Triple(node, NamedNode(name), NamedNode(iri)) for name, iri in links if iri)
    yield Triple(node, NamedNode(SSSOM + "mapping_tool"), Literal(TOOL))


def _declarations(triples: list[Triple]) -> Iterator[Triple]:
    """OWL 2 DL needs a type for each class and property. The mapping properties get those that SKOS gives."""
    yield Triple(_CONCEPT, TYPE, _CLASS)
    for relation in Relation:
        name = NamedNode(relation.iri)
        yield Triple(name, TYPE, NamedNode(OWL + "ObjectProperty"))
        if relation.inverse is relation:
            yield Triple(name, TYPE, NamedNode(OWL + "SymmetricProperty"))
    yield Triple(NamedNode(Relation.BROAD.iri), NamedNode(OWL + "inverseOf"), NamedNode(Relation.NARROW.iri))
    for name in {triple.predicate for triple in triples}:
        if name.value.startswith((DCT, GB, SSSOM, VOID)):
            yield Triple(name, TYPE, NamedNode(OWL + "AnnotationProperty"))


def _sorted(triples: Iterable[Triple]) -> list[Triple]:
    return sorted(set(triples), key=lambda t: (str(t.subject)[:-1], t.predicate != TYPE, str(t)))
