"""The Alignment format of the OAEI, which VocBench and most ontology matchers exchange."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote
from xml.etree import ElementTree
from xml.sax.saxutils import escape, quoteattr

from pyoxigraph import Literal, NamedNode, Triple

from genrebridge.alignment.formats.curies import namespace_of
from genrebridge.alignment.formats.pairs import Alignment, Entry, Relation, SetMetadata
from genrebridge.alignment.formats.rdf_reader import set_metadata
from genrebridge.alignment.formats.rdf_writer import set_node, set_properties
from genrebridge.alignment.formats.slots import PAV, true_of_all
from genrebridge.alignment.formats.statements import Description, Term, annotations, describe
from genrebridge.alignment.formats.terms import (
    ALIGN,
    SSSOM,
    is_denial,
    is_relation,
    matcher_confidence,
    score_text,
)
from genrebridge.errors import InputError
from genrebridge.ontology.namespaces import DCT, GB, OWL, PROV, RDF, RDFS, XSD
from genrebridge.ontology.rdf_output import xml_safe

_SYMBOLS = {Relation.EXACT: "=", Relation.BROAD: "<", Relation.NARROW: ">"}
_EXTENSIONS = {DCT: "dct", GB: "gb", OWL: "owl", PAV: "pav", PROV: "prov", RDFS: "rdfs", SSSOM: "sssom"}
_WITHOUT_HASH = ALIGN.removesuffix("#")
_SEVERAL_SOURCES = "/sources"
_VOCBENCH = "http://semanticturkey.uniroma2.it#"


def alignment_xml(alignment: Alignment) -> str:
    """The pairs that hold. The format has no symbol for close and related, so they get their SKOS IRIs."""
    return xml_safe("".join(f"{line}\n" for line in _lines(alignment)))


def _lines(alignment: Alignment) -> Iterator[str]:
    metadata = true_of_all(alignment)
    yield '<?xml version="1.0" encoding="utf-8"?>'
    yield f'<rdf:RDF xmlns="{ALIGN}"'
    yield from (f'    xmlns:{prefix}="{namespace}"' for namespace, prefix in _EXTENSIONS.items())
    yield f'    xmlns:rdf="{RDF}">'
    yield f"<Alignment rdf:about={quoteattr(set_node(metadata).value)}>"
    yield from ("  <xml>yes</xml>", "  <level>0</level>", "  <type>**</type>")
    yield from ("  " + _element(name.value, value) for name, value in set_properties(metadata))
    for side, source in enumerate((metadata.subject_source, metadata.object_source), 1):
        ontology = quoteattr(source or set_node(metadata).value + _SEVERAL_SOURCES)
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
    language = f' xml:lang="{value.language}"' if isinstance(value, Literal) and value.language else ""
    return f"<{tag}{language}>{escape(value.value, {chr(13): '&#13;'})}</{tag}>"


def as_rdf_xml(text: str) -> str:
    """The file of a matcher that writes the format as plain XML, with attributes that RDF/XML forbids.

    Any other text comes back as it is.
    """
    if _WITHOUT_HASH not in text:
        return text
    try:
        root = ElementTree.fromstring(text.lstrip().replace("><</relation>", ">&lt;</relation>"))
    except ElementTree.ParseError:  # another syntax, or a fault that the RDF parser will name
        return text
    for element in root.iter():
        for name in [name for name in element.attrib if not name.startswith("{")]:
            value = element.attrib.pop(name)
            if name in ("about", "resource", "datatype", "ID", "parseType"):
                element.set(f"{{{RDF}}}{name}", value)
    return ElementTree.tostring(root, "unicode").replace("\r", "&#13;")  # a parser drops a bare one


def is_alignment_format(triples: Sequence[Triple]) -> bool:
    return any(triple.predicate.value.startswith(_WITHOUT_HASH) for triple in triples)


def cell_alignment(triples: Sequence[Triple], name: str) -> Alignment:
    """The cells of a file in the Alignment format. One with a relation that is not known is a remark."""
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
            return Alignment.of(rows, replace(metadata, subject_source=first, object_source=second))
    return Alignment.of(rows)


def _row(cell: Description, place: str) -> Entry:
    subject, target = cell.text(ALIGN + "entity1"), cell.text(ALIGN + "entity2")
    if not subject or not target:
        raise InputError(f"{place}: entity1 and entity2 must each be an IRI", [place])
    relation = cell.text(_VOCBENCH + "mappingProperty") or cell.text(ALIGN + "relation")
    if relation and ":" not in relation and not is_relation(relation):
        relation = ALIGN + quote(relation)
    measure = matcher_confidence(cell.text(ALIGN + "measure"), place)
    status = cell.text(_VOCBENCH + "status")
    # The measure is the matcher's, so a 0 does not undo a person's verdict.
    judged = status in ("accepted", "rejected") or is_denial(relation)
    confidence = "" if judged and measure == score_text(0) else measure
    return cell.entry(
        (subject, relation, target), place, rejected=status == "rejected", confidence=confidence
    )


def _with_hash(triple: Triple) -> Triple:
    """Many files declare the namespace without its `#`."""
    name = triple.predicate.value
    if name.startswith(_WITHOUT_HASH) and not name.startswith(ALIGN):
        return Triple(triple.subject, NamedNode(ALIGN + name.removeprefix(_WITHOUT_HASH)), triple.object)
    return triple
