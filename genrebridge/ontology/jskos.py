"""JSKOS concepts and schemes as SKOS. What its context says is built in, and never fetched."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.limits import MAX_DEPTH
from genrebridge.ontology.repairs import valid_iri, valid_literal
from genrebridge.ontology.terms import dct, owl, rdf, skos
from genrebridge.tables.outlines.collecting import too_deep
from genrebridge.tables.outlines.documents import parse_json
from genrebridge.tables.streams import plain_name
from genrebridge.tables.text import read_text

JSON_SUFFIXES = (".json", ".jsonld", ".jsonl", ".ndjson", ".jskos")
_CONTEXT = re.compile(r"https?://gbv\.github\.io/jskos/context\.json")
_LANGUAGE_MAPS = (
    *("prefLabel", "altLabel", "hiddenLabel", "definition", "note", "scopeNote"),
    *("example", "historyNote", "editorialNote", "changeNote"),
)
_TEXTS = {"notation": skos.notation, "identifier": dct.identifier, "version": owl.versionInfo}
_SETS = {
    name: getattr(skos, name) for name in ("broader", "narrower", "related", "inScheme", "topConceptOf")
} | {
    "topConcepts": skos.hasTopConcept,
    "memberSet": skos.member,
    "replacedBy": dct.isReplacedBy,
    "type": rdf.type,
}


def read_jskos(path: PathLike) -> list[Triple] | None:
    """The triples of a JSKOS document, or of one record a line. None for any other file."""
    if plain_name(path).suffix.lower() not in JSON_SUFFIXES:
        return None
    text = read_text(path)
    if not re.search(r'"prefLabel"\s*:\s*\{', text):
        return None
    try:
        return jskos_triples(parse_json(text))
    except InputError as error:
        raise InputError(f"cannot read {path}: {error}", error.offenders) from error


def jskos_triples(document: object) -> list[Triple] | None:
    """The triples of JSKOS records, of a scheme that holds them, or of a registry. None if it is not JSKOS."""
    records = _records(document)
    if len(records) == 1 and "uri" not in records[0]:
        records = [
            one for key in ("schemes", "concepts", "topConcepts") for one in _records(records[0].get(key))
        ] or records
    if not any("uri" in record and _has_labels(record) for record in records):
        return None
    if not all(_CONTEXT.search(str(record["@context"])) for record in records if "@context" in record):
        return None
    return [triple for record in records for triple in _described(record, _node(record), 0)]


def _records(value: object) -> list[Mapping[str, Any]]:
    return [one for one in _members(value) if isinstance(one, Mapping)]


def _members(value: object) -> list[Any]:
    """A set without the `null` that says "and more"."""
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, Mapping | str)]


def _has_labels(record: Mapping[str, Any]) -> bool:
    return isinstance(record.get("prefLabel"), Mapping) or "topConcepts" in record or "concepts" in record


def _node(member: Mapping[str, Any] | str) -> NamedNode | BlankNode:
    uri = member if isinstance(member, str) else member.get("uri")
    return valid_iri(str(uri)) if uri else BlankNode()


def _described(record: Mapping[str, Any], node: NamedNode | BlankNode, depth: int) -> Iterator[Triple]:
    if depth > MAX_DEPTH + 1:
        raise too_deep()
    for name in _LANGUAGE_MAPS:
        for by_language in _records(record.get(name)):
            for language, texts in by_language.items():
                if not language.endswith("-"):  # a range says only that there are more
                    literals = (valid_literal(str(text), language, None) for text in _members(texts))
                    yield from (Triple(node, getattr(skos, name), literal) for literal in literals)
    for name, predicate in _TEXTS.items():
        yield from (Triple(node, predicate, Literal(str(text))) for text in _members(record.get(name)))
    if record.get("deprecated") is True:
        yield Triple(node, owl.deprecated, Literal(True))
    if "topConcepts" in record or "concepts" in record:
        yield Triple(node, rdf.type, skos.ConceptScheme)
    for name in (*_SETS, "concepts"):
        for member in _members(record.get(name)):
            other = _node(member)
            yield Triple(node, _SETS[name], other) if name in _SETS else Triple(other, skos.inScheme, node)
            if isinstance(member, Mapping):
                yield from _described(member, other, depth + 1)
