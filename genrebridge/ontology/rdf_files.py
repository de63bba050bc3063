"""RDF files and rdflib graphs as valid triples. Nothing here makes a network request."""

import io
import re
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, Any
from xml.parsers import expat

from pyoxigraph import BlankNode, NamedNode, RdfFormat, Triple, parse

from genrebridge.errors import InputError
from genrebridge.extras import needs_extra
from genrebridge.files import PathLike
from genrebridge.limits import MAX_ENTITY_TEXT
from genrebridge.ontology.namespaces import BASE, slug
from genrebridge.ontology.repairs import repaired_objects, repaired_triple, valid_iri, valid_literal
from genrebridge.tables.streams import plain_name
from genrebridge.tables.text import read_text, without_xml_declaration

if TYPE_CHECKING:
    import rdflib

_XML_SUFFIXES = {".rdf", ".rdfs", ".owl", ".owx", ".xml", ".skos"}
_SYNTAXES = {
    ".ttl": RdfFormat.TURTLE,
    ".turtle": RdfFormat.TURTLE,
    ".n3": RdfFormat.TURTLE,
    ".nt": RdfFormat.TURTLE,
    ".nq": RdfFormat.N_QUADS,
    ".nquads": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".jsonld": RdfFormat.JSON_LD,
    ".json": RdfFormat.JSON_LD,
}
RDF_SUFFIXES = (*_SYNTAXES, *_XML_SUFFIXES)
_XML_START = re.compile(r"\s*<(\?xml|!|[\w.-]+(:[\w.-]+)?\s)")
_OWL_XML_ROOT = re.compile(r"<(?![?!])(\w+:)?(\w+)[\s>]")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
_JSON_LD_KEY = re.compile(r'"@(context|graph|id)"\s*:')


def is_rdf(path: PathLike) -> bool:
    """Whether a file holds RDF: by its suffix, and for `.json` by JSON-LD's keywords."""
    suffix = plain_name(path).suffix.lower()
    if suffix == ".json":
        return bool(_JSON_LD_KEY.search(read_text(path)))
    return suffix in RDF_SUFFIXES


def read_triples(path: PathLike) -> list[Triple]:
    """The triples of an RDF file, from all of its graphs. Relative IRIs resolve against the file's name."""
    return parse_triples(read_text(path), path)


def parse_triples(text: str, path: PathLike) -> list[Triple]:
    """The same, from the file's text."""
    name = plain_name(path)
    syntax = _SYNTAXES.get(name.suffix.lower(), RdfFormat.TURTLE)
    base = f"{BASE}file/{slug(name.stem)}"
    try:
        if _XML_START.match(text):
            syntax = RdfFormat.RDF_XML
            text = _checked_xml(text)
            if (root := _OWL_XML_ROOT.search(re.sub(r"(?s)<!--.*?-->", "", text))) and root[2] == "Ontology":
                text, syntax = _owl_xml_as_ntriples(text, base), RdfFormat.N_TRIPLES
        return _parse(text, syntax, base)
    except (SyntaxError, ValueError, expat.ExpatError) as error:
        raise InputError(f"{path} is not valid {syntax.name}: {error}", [path]) from error


def is_rdflib_graph(source: object) -> bool:
    """Told without importing rdflib."""
    return hasattr(source, "namespace_manager")


def triples_of(graph: "rdflib.Graph") -> list[Triple]:
    """The triples of an rdflib graph or dataset, in an order that depends on its content alone."""
    import rdflib
    from rdflib.compare import to_canonical_graph

    union = rdflib.Graph()
    for statement in graph:
        union.add(statement[:3])
    if any(isinstance(node, rdflib.BNode) for node in union.all_nodes()):
        union = to_canonical_graph(union)
    return [Triple(*map(term_of, statement)) for statement in sorted(union)]


def term_of(node: Any) -> Any:
    """An rdflib term as the store's."""
    import rdflib

    if isinstance(node, rdflib.Literal):
        return valid_literal(str(node), node.language, node.datatype and str(node.datatype))
    if isinstance(node, rdflib.BNode):
        return BlankNode(str(node).encode().hex())
    return valid_iri(str(node))


def rdflib_term(term: Any) -> Any:
    """A term of the store as rdflib's."""
    import rdflib

    if isinstance(term, NamedNode):
        return rdflib.URIRef(term.value)
    if isinstance(term, BlankNode):
        return rdflib.BNode(term.value)
    is_plain = term.language or term.datatype.value == str(rdflib.XSD.string)
    return rdflib.Literal(term.value, term.language, None if is_plain else term.datatype.value)


def name_blank_nodes(triples: list[Triple], prefix: str) -> list[Triple]:
    """Give blank nodes new IRIs in order of appearance, so that each reading of a file gives the same graph."""
    ends = [end for triple in triples for end in (triple.subject, triple.object)]
    blanks = dict.fromkeys(end for end in ends if isinstance(end, BlankNode))
    if not blanks:
        return triples
    taken = set(ends)
    candidates = (NamedNode(f"{BASE}.well-known/genid/{slug(prefix)}/{number}") for number in count())
    names: dict[Any, Any] = dict(
        zip(blanks, (name for name in candidates if name not in taken), strict=False)
    )
    return [
        Triple(names.get(subject, subject), predicate, names.get(value, value))
        for subject, predicate, value in triples
    ]


def _parse(text: str, syntax: RdfFormat, base: str) -> list[Triple]:
    """Published files hold spaces in IRIs, and `en_GB`: those are repaired. Real syntax errors are raised."""
    if syntax != RdfFormat.JSON_LD:  # whose strict parser would drop such triples in silence
        with suppress(SyntaxError):
            return repaired_objects(quad.triple for quad in parse(text, syntax, base_iri=base))
    quads = parse(text, syntax, base_iri=base, lenient=True)
    # A JSON key that the context does not define stays a bare word, and states nothing.
    return [repaired_triple(quad.triple) for quad in quads if _SCHEME.match(quad.predicate.value)]


def _checked_xml(text: str) -> str:
    """Decoded XML without its declaration. It is refused if it is cut short or its entities explode."""
    text = without_xml_declaration(text)
    sizes: dict[str, int] = {}

    def declare(name: str, _: bool, value: str | None, *__: object) -> None:
        # The RDF parser expands every entity as it is declared, used or not.
        sizes[name] = len(value or "") + sum(
            sizes.get(inner, 0) for inner in re.findall(r"&([^;&]+);", value or "")
        )
        if sum(sizes.values()) > MAX_ENTITY_TEXT:
            raise ValueError(f"its entities expand to more than {MAX_ENTITY_TEXT:,} characters")

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = declare
    parser.Parse(text, True)
    if text.count("<!ENTITY") > len(sizes):
        raise ValueError("it declares an entity twice, or inside a comment")
    return text


def _owl_xml_as_ntriples(text: str, base: str) -> str:
    with needs_extra("owl", "Reading OWL/XML"):
        import owlready2

    # owlready2 would fetch each import.
    text = re.sub(r"(?s)<(\w+:)?Import\b.*?</(\w+:)?Import>", "", text)
    world, ntriples = owlready2.World(), io.BytesIO()
    ontology = world.get_ontology(base)
    try:
        ontology.graph.parse(io.BytesIO(text.encode()), format="owlxml", default_base=base + "#")
    except owlready2.OwlReadyError as error:
        raise ValueError(error) from error
    world.save(ntriples, format="ntriples")
    world.close()
    return ntriples.getvalue().decode()
