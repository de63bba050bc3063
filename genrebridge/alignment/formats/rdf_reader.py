"""An alignment from RDF: SKOS mappings, annotated OWL axioms, or OWL class axioms."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pyoxigraph import NamedNode, Triple

from genrebridge.alignment.formats.pairs import Alignment, Entry, Pair, Relation, SetMetadata
from genrebridge.alignment.formats.rdf_writer import AXIOM_PARTS, DENIAL_PARTS, NO_MATCH_IN
from genrebridge.alignment.formats.records import metadata_of
from genrebridge.alignment.formats.statements import (
    OBJECT,
    PREDICATE,
    SUBJECT,
    TYPE,
    Description,
    Descriptions,
    describe,
)
from genrebridge.alignment.formats.terms import LOGICAL_RELATIONS, NO_TERM, SKOS_RELATIONS, SSSOM
from genrebridge.ontology.namespaces import OWL, RDFS, SKOS, VOID
from genrebridge.ontology.terms import gb

_SET_CLASSES = {VOID + "Linkset", OWL + "Ontology", SSSOM + "MappingSet"}


def rdf_alignment(triples: Sequence[Triple], name: str) -> Alignment:
    """The mappings among the triples. Class axioms count only where there is no SKOS mapping."""
    nodes = describe(triples)
    rows = _rows(triples, nodes, SKOS_RELATIONS, name) or _rows(triples, nodes, LOGICAL_RELATIONS, name)
    sets = (
        set_metadata(node.value, facts)
        for node, facts in nodes.items()
        if isinstance(node, NamedNode) and _SET_CLASSES.intersection(facts.texts(TYPE))
    )
    remarks = [facts.remark(f"{name}, {node}") for node, facts in nodes.items() if facts.is_a(gb.Remark)]
    return Alignment.of([*rows, *remarks], next(sets, None))


def set_metadata(iri: str, facts: Description) -> SetMetadata:
    sources = {f"{side}_source": facts.text(f"{VOID}{side}sTarget") for side in ("subject", "object")}
    return metadata_of({"mapping_set_id": iri} | sources | facts.record())


def _rows(
    triples: Sequence[Triple],
    nodes: Descriptions,
    relations: Mapping[str, Relation],
    name: str,
) -> list[Entry]:
    annotated = list(_annotated_rows(nodes, relations, name))
    seen = {triple for triple, _ in annotated}
    plain = [
        Pair(
            triple.subject.value,
            relations[triple.predicate.value],
            triple.object.value,
            place=f"{name}, {triple}",
        )
        for triple in dict.fromkeys(triples)
        if triple.predicate.value in relations
        and isinstance(triple.subject, NamedNode)
        and isinstance(triple.object, NamedNode)
    ]
    exact = {(pair.subject, pair.object) for pair in plain if pair.relation is Relation.EXACT}
    return [entry for _, entry in annotated] + [
        replace(pair, subject_label=_label(nodes, pair.subject), object_label=_label(nodes, pair.object))
        for pair in plain
        if pair.triple not in seen
        and (pair.relation is not Relation.CLOSE or (pair.subject, pair.object) not in exact)  # entailed
    ]


def _annotated_rows(
    nodes: Descriptions, relations: Mapping[str, Relation], name: str
) -> Iterator[tuple[tuple[str, Relation, str], Entry]]:
    """Each described triple, and what its description makes of it."""
    for facts in nodes.values():
        for parts in (AXIOM_PARTS, DENIAL_PARTS, (SUBJECT, PREDICATE, OBJECT)):
            if not facts.terms(parts[0]):
                continue
            subject, predicate, target = map(facts.text, parts)
            place = f"{name}, <{subject}> <{predicate}> <{target}>"
            if predicate == NO_MATCH_IN.value:
                predicate, target = Relation.EXACT.iri, NO_TERM
            if predicate in relations and subject and target:
                entry = facts.entry((subject, predicate, target), place, negated=parts is DENIAL_PARTS)
                yield (subject, relations[predicate], target), entry


def _label(nodes: Descriptions, iri: str) -> str:
    facts = nodes.get(NamedNode(iri), Description())
    return facts.text(RDFS + "label") or facts.text(SKOS + "prefLabel")
