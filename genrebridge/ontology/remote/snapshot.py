"""Fetched triples as a file that records its source and date."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from pathlib import Path

from pyoxigraph import Literal, NamedNode, Triple

from genrebridge.errors import InputError
from genrebridge.files import PathLike, atomic_write
from genrebridge.ontology.namespaces import BASE, DCT, PREFIXES, RDF, VOID, WIKIDATA, XSD, slug
from genrebridge.ontology.rdf_output import rdf_bytes
from genrebridge.ontology.remote.endpoint import Endpoint

_PREFIXES = {name: PREFIXES[name] for name in ("dbo", "dbr", "dct", "gb", "rdfs", "skos", "xsd")} | {
    "void": VOID,
    "wd": WIKIDATA,
}
_SYNTAXES = {".ttl": "turtle", ".nt": "n-triples", ".rdf": "rdf-xml", ".jsonld": "json-ld"}


def snapshot(triples: Iterable[Triple], endpoint: Endpoint, syntax: str = "turtle") -> bytes:
    """A VoID description of where and when the triples were fetched, then the triples, sorted."""
    dataset = NamedNode(f"{BASE}fetched/{slug(endpoint.address)}")
    today = Literal(datetime.now(UTC).date().isoformat(), datatype=NamedNode(XSD + "date"))
    provenance = [
        Triple(dataset, NamedNode(RDF + "type"), NamedNode(VOID + "Dataset")),
        Triple(dataset, NamedNode(DCT + "source"), NamedNode(endpoint.address)),
        Triple(dataset, NamedNode(DCT + "created"), today),
    ]
    if endpoint.graph:
        provenance.append(Triple(dataset, NamedNode(DCT + "source"), NamedNode(endpoint.graph)))
    return rdf_bytes(provenance + sorted(triples, key=str), syntax, _PREFIXES)


def save_snapshot(fetch: Callable[[], list[Triple]], endpoint: Endpoint, path: PathLike) -> int:
    """Fetch into `path`, whole or not at all, and count the triples. A bad path fails before any request."""
    syntax = _SYNTAXES.get(Path(path).suffix.lower())
    if syntax is None:
        raise InputError(f"cannot write {path}: its suffix must be one of {', '.join(_SYNTAXES)}", [path])
    with atomic_write(path) as stream:
        triples = fetch()
        stream.write(snapshot(triples, endpoint, syntax))
    return len(triples)
