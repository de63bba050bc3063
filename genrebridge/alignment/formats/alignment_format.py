"""The Alignment format of the OAEI, which VocBench and most ontology matchers exchange."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from xml.sax.saxutils import escape, quoteattr

from pyoxigraph import Literal, NamedNode, Triple

from genrebridge.alignment.formats.curies import namespace_of
from genrebridge.alignment.formats.pairs import Alignment, Pair, Relation, Row, SetMetadata
from genrebridge.alignment.formats.rdf_reader import set_metadata
from genrebridge.alignment.formats.statements import Description, Term, annotations, describe
from genrebridge.alignment.formats.terms import ALIGN, SSSOM, read_score, score_text
from genrebridge.errors import InputError
from genrebridge.ontology.namespaces import DCT, GB, RDF, RDFS, XSD
from genrebridge.ontology.rdf_output import xml_safe

_SYMBOLS = {Relation.EXACT: "=", Relation.BROAD: "<", Relation.NARROW: ">"}
_EXTENSIONS = {DCT: "dct", GB: "gb", RDFS: "rdfs", SSSOM: "sssom"}
_WITHOUT_HASH = ALIGN.removesuffix("#")
_SEVERAL_SOURCES = "/sources"
_VOCBENCH = "http://semanticturkey.uniroma2.it#"


def alignment_xml(alignment: Alignment) -> str:
    """The pairs that hold. The format has no symbol for close and related, so they get their SKOS IRIs."""
    return xml_safe("".join(f"{line}\n" for line in _lines(alignment)))


def _lines(alignment: Alignment) -> Iterator[str]:
    metadata = alignment.metadata
    yield '<?xml version="1.0" encoding="utf-8"?>'
    yield f'<rdf:RDF xmlns="{ALIGN}"'
    yield from (f'    xmlns:{prefix}="{namespace}"' for namespace, prefix in _EXTENSIONS.items())
    yield f'    xmlns:rdf="{RDF}">'
    yield f"<Alignment rdf:about={quoteattr(metadata.id)}>"
    yield from ("  <xml>yes</xml>", "  <level>0</level>", "  <type>**</type>")
    if metadata.title:
        yield "  " + _element(DCT + "title", Literal(metadata.title))
    yield "  " + _element(DCT + "license", Literal(metadata.license))
    yield from ("  " + _element(DCT + "creator", Literal(creator)) for creator in metadata.creators)
    for side, source in enumerate((metadata.subject_source, metadata.object_source), 1):
        ontology = quoteattr(source or metadata.id + _SEVERAL_SOURCES)
        yield f"  <onto{side}><Ontology rdf:about={ontology}/></onto{side}>"
    for pair in sorted(alignment.pairs, key=lambda pair: pair.triple):
        measure = score_text(1.0 if pair.confidence is None else pair.confidence)
        yield from ("  <map>", "    <Cell>")
        yield f"      <entity1 rdf:resource={quoteattr(pair.subject)}/>"
        yield f"      <entity2 rdf:resource={quoteattr(pair.object)}/>"
        yield f"      <relation>{escape(_SYMBOLS.get(pair.relation, pair.relation.iri))}</relation>"
        yield f'      <measure rdf:datatype="{XSD}float">{measure}</measure>'
        for name, value in annotations(replace(pair, confidence=None)):
            yield "      " + _element(name.value, value)
        yield from ("    </Cell>", "  </map>")
    yield from ("</Alignment>", "</rdf:RDF>")


def _element(name: str, value: Term) -> str:
    """An extension. The Alignment API takes only text as its value."""
    namespace = namespace_of(name)
    tag = f"{_EXTENSIONS[namespace]}:{name.removeprefix(namespace)}"
    return f"<{tag}>{escape(value.value, {chr(13): '&#13;'})}</{tag}>"


def is_alignment_format(triples: Sequence[Triple]) -> bool:
    return any(triple.predicate.value.startswith(_WITHOUT_HASH) for triple in triples)


def cell_alignment(triples: Sequence[Triple], name: str) -> Alignment:
    """The cells of a file in the Alignment format. A relation that is not known is an error."""
    nodes = describe(map(_with_hash, triples))
    cells = [
        node for node in nodes.values() if node.terms(ALIGN + "entity1") or node.terms(ALIGN + "entity2")
    ]
    rows = tuple(_row(cell, f"{name}, cell {number}") for number, cell in enumerate(cells, 1))
    for node, facts in nodes.items():
        if facts.terms(ALIGN + "onto1"):
            metadata = set_metadata(node.value if isinstance(node, NamedNode) else SetMetadata().id, facts)
            first, second = (
                "" if (iri := facts.text(ALIGN + side)) == metadata.id + _SEVERAL_SOURCES else iri
                for side in ("onto1", "onto2")
            )
            return Alignment(rows, replace(metadata, subject_source=first, object_source=second))
    return Alignment(rows)


def _row(cell: Description, place: str) -> Row:
    subject, target = cell.text(ALIGN + "entity1"), cell.text(ALIGN + "entity2")
    if not subject or not target:
        raise InputError(f"{place}: entity1 and entity2 must each be an IRI", [place])
    relation = cell.text(_VOCBENCH + "mappingProperty") or cell.text(ALIGN + "relation")
    row = cell.row(subject, relation, target, place, negated=cell.text(_VOCBENCH + "status") == "rejected")
    if isinstance(row, Pair):
        return replace(row, confidence=read_score(cell.text(ALIGN + "measure"), "measure", place))
    return row


def _with_hash(triple: Triple) -> Triple:
    """Many files declare the namespace without its `#`."""
    name = triple.predicate.value
    if name.startswith(_WITHOUT_HASH) and not name.startswith(ALIGN):
        return Triple(triple.subject, NamedNode(ALIGN + name.removeprefix(_WITHOUT_HASH)), triple.object)
    return triple
