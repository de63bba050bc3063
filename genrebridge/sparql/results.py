"""The answer to a SPARQL query, and the forms in which it is written."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pyoxigraph import (
    Literal,
    NamedNode,
    QueryResultsFormat,
    QuerySolutions,
    RdfFormat,
    parse,
    parse_query_results,
)

from genrebridge.errors import InputError
from genrebridge.ontology.rdf_output import SYNTAXES, rdf_bytes, rdflib_safe, xml_safe
from genrebridge.tables.writing import delimited_line

if TYPE_CHECKING:
    import rdflib.query

# By format. `csv` and `tsv` hold plain values that spreadsheets keep as text; `sparql-tsv` holds RDF terms.
TABLE_MEDIA_TYPES = {
    "json": "application/sparql-results+json",
    "xml": "application/sparql-results+xml",
    "csv": "text/csv",
    "sparql-tsv": "text/tab-separated-values",
    "tsv": "text/plain",
}
GRAPH_MEDIA_TYPES = {name: syntax.media_type for name, syntax in SYNTAXES.items()}
_STANDARD_FORMATS = {
    "json": QueryResultsFormat.JSON,
    "xml": QueryResultsFormat.XML,
    "sparql-tsv": QueryResultsFormat.TSV,
}


@dataclass(frozen=True)
class QueryResult:
    """A whole result. It is plain bytes, so it can pass between processes.

    `content` is SPARQL TSV for `SELECT` and `ASK`, and sorted N-Triples for `CONSTRUCT` and `DESCRIBE`.
    """

    content: bytes
    is_graph: bool = False
    prefixes: tuple[tuple[str, str], ...] = ()

    @property
    def media_types(self) -> dict[str, str]:
        """The formats that suit this result, the default first."""
        return GRAPH_MEDIA_TYPES if self.is_graph else TABLE_MEDIA_TYPES

    @property
    def is_empty(self) -> bool:
        """Whether it has no triple, or a header and no row. The answer to `ASK` is never empty."""
        if self.is_graph:
            return not self.content
        return self.content.startswith(b"?") and self.content.count(b"\n") <= 1

    @cached_property
    def table(self) -> tuple[tuple[str, ...], list[tuple[str | None, ...]]]:
        """The header and the rows, as plain text. An unbound value is None."""
        if self.is_graph:
            triples = (quad.triple for quad in parse(self.content, RdfFormat.N_TRIPLES))
            return ("subject", "predicate", "object"), [tuple(map(_plain, triple)) for triple in triples]
        result = parse_query_results(self.content, QueryResultsFormat.TSV)
        if not isinstance(result, QuerySolutions):
            return ("boolean",), [("true" if result else "false",)]
        return tuple(name.value for name in result.variables), [tuple(map(_plain, row)) for row in result]

    def serialize(self, format: str) -> bytes:
        """The result in one of `media_types`. A graph can also be `csv` or `tsv`; its `json` and `xml` are RDF."""
        if format in ("csv", "tsv"):
            header, rows = self.table
            end = "\r\n" if format == "csv" else "\n"  # as the SPARQL results format has it
            return "".join(delimited_line(row, format)[:-1] + end for row in (header, *rows)).encode()
        if self.is_graph:
            format = {"json": "json-ld", "xml": "rdf-xml"}.get(format, format)
        if format not in self.media_types:
            choices = ", ".join(self.media_types)
            raise InputError(f"this result cannot be written as {format}: choose from {choices}", [format])
        if self.is_graph:
            return rdf_bytes(parse(self.content, RdfFormat.N_TRIPLES), format, dict(self.prefixes))
        result = parse_query_results(self.content, QueryResultsFormat.TSV)
        content = result.serialize(format=_STANDARD_FORMATS[format]) or b""
        return xml_safe(content.decode()).encode() if format == "xml" else content

    def to_rdflib(self) -> "rdflib.query.Result":
        """The result as `rdflib.Graph.query` would give it."""
        import rdflib.query

        if not self.is_graph:
            return rdflib.query.Result.parse(io.BytesIO(self.serialize("json")), format="json")
        result = rdflib.query.Result("CONSTRUCT")
        result.graph = rdflib.Graph().parse(data=rdflib_safe(self.content), format="nt")
        return result


def compact(text: str, prefixes: Mapping[str, str]) -> str:
    """An IRI with the longest namespace that it starts with as a prefix, for people. Other text stays."""
    fitting = (
        [name for name, namespace in prefixes.items() if text.startswith(namespace)] if ":" in text else []
    )
    name = max(fitting, key=lambda name: len(prefixes[name]), default=None)
    return text if name is None else f"{name}:{text.removeprefix(prefixes[name])}"


def _plain(term: Any) -> str | None:
    if term is None:
        return None
    return term.value if isinstance(term, NamedNode | Literal) else str(term)
