"""An alignment as SKOS mappings, or as an OWL 2 ontology."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from genrebridge.alignment.formats.curies import is_valid_iri
from genrebridge.alignment.formats.pairs import (
    Alignment,
    Entry,
    NoMatch,
    Pair,
    Relation,
    Remark,
    Row,
    SetMetadata,
)
from genrebridge.alignment.formats.records import metadata_record, row_iris
from genrebridge.alignment.formats.slots import PAV, true_of_all
from genrebridge.alignment.formats.statements import (
    TYPE,
    Term,
    annotations,
    keyed,
    row_triple,
    slot_properties,
)
from genrebridge.alignment.formats.terms import SSSOM, TOOL
from genrebridge.ontology.namespaces import BASE, DCT, GB, OWL, PROV, RDFS, SKOS, VOID, slug
from genrebridge.ontology.terms import gb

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
    return [*linkset_triples(true_of_all(alignment)), *_sorted(concepts)]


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
    for key, row in sorted(keyed(_repeats_in_order(alignment.entries)), key=_order):
        node = BlankNode("row" + key)
        if isinstance(row, Remark):
            body.append(Triple(gb.Remark, TYPE, _CLASS))
            axioms += (Triple(node, *fact) for fact in ((TYPE, gb.Remark), *annotations(row)))
            continue
        triple = _assertion(row, alignment.metadata)
        if isinstance(row, Pair) and row.negated:
            kind, parts = "NegativePropertyAssertion", DENIAL_PARTS
        else:
            kind, parts = "Axiom", AXIOM_PARTS
            body.append(triple)
        facts = [(TYPE, NamedNode(OWL + kind)), *zip(parts, triple, strict=True), *annotations(row)]
        if isinstance(row, NoMatch) and row.denies and "predicate_id" not in dict(row.slots):
            facts.append((NamedNode(SSSOM + "predicate_id"), NamedNode(row.denies.iri)))
        axioms += (Triple(node, name, value) for name, value in facts)
    head = list(_set_triples(true_of_all(alignment), OWL + "Ontology"))
    return [*head, *_sorted(_declarations([*head, *body, *axioms])), *_sorted(body), *axioms]


def set_node(metadata: SetMetadata) -> NamedNode:
    """The set's IRI, or one made from an id that is none."""
    return NamedNode(metadata.id if is_valid_iri(metadata.id) else f"{BASE}alignment/{slug(metadata.id)}")


def set_properties(metadata: SetMetadata) -> Iterator[tuple[NamedNode, Term]]:
    """The set's slots."""
    record = metadata_record(metadata)
    if is_valid_iri(metadata.id):
        del record["mapping_set_id"]
    return slot_properties(record)


def _repeats_in_order(entries: Sequence[Entry]) -> list[Entry]:
    """Records of one triple are numbered, and their numbers must not depend on the order of the rows."""
    counts = Counter(map(row_iris, entries))
    return sorted(entries, key=lambda entry: repr(entry) if counts[row_iris(entry)] > 1 else "")


def _order(keyed_entry: tuple[str, Entry]) -> tuple[str, str]:
    key, entry = keyed_entry
    return entry.subject, key


def _assertion(row: Row, metadata: SetMetadata) -> Triple:
    if isinstance(row, NoMatch):
        scheme = next(
            filter(is_valid_iri, (row.object_source, metadata.object_source, set_node(metadata).value))
        )
        return Triple(NamedNode(row.subject), NO_MATCH_IN, NamedNode(scheme))
    return row_triple(row)


def _class_axiom(pair: Pair) -> Triple | None:
    pair = pair.inverted() if pair.relation is Relation.NARROW else pair
    axiom = {Relation.EXACT: OWL + "equivalentClass", Relation.BROAD: RDFS + "subClassOf"}.get(pair.relation)
    return Triple(NamedNode(pair.subject), NamedNode(axiom), NamedNode(pair.object)) if axiom else None


def _concepts(rows: Iterable[Row], kind: NamedNode) -> Iterator[Triple]:
    """`rdfs:label` is used, because a second `skos:prefLabel` would clash with the vocabulary's own."""
    labels = {(row.subject, row.subject_label, row.subject_language) for row in rows}
    labels |= {(row.object, row.object_label, row.object_language) for row in rows if isinstance(row, Pair)}
    for iri, label, language in labels:
        yield Triple(NamedNode(iri), TYPE, kind)
        if label:
            yield Triple(NamedNode(iri), _LABEL, Literal(label, language=language or None))


def _set_triples(metadata: SetMetadata, kind: str) -> Iterator[Triple]:
    node = set_node(metadata)
    yield Triple(node, TYPE, NamedNode(kind))
    yield from (Triple(node, name, value) for name, value in set_properties(metadata))
    links = [
        (VOID + "subjectsTarget", metadata.subject_source),
        (VOID + "objectsTarget", metadata.object_source),
    ]
    yield from (Triple(node, NamedNode(name), NamedNode(iri)) for name, iri in links if is_valid_iri(iri))
    if "mapping_tool" not in dict(metadata.slots):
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
        if name.value.startswith((DCT, GB, PAV, PROV, SSSOM, VOID)):
            yield Triple(name, TYPE, NamedNode(OWL + "AnnotationProperty"))


def _sorted(triples: Iterable[Triple]) -> list[Triple]:
    return sorted(set(triples), key=lambda t: (str(t.subject)[:-1], t.predicate != TYPE, str(t)))
