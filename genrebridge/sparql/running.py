"""Running a user's SPARQL on a store, with the usual prefixes declared and no way to the network."""

import io
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from pyoxigraph import (
    Literal,
    NamedNode,
    QueryResultsFormat,
    QueryTriples,
    Store,
    Variable,
)

from genrebridge.alignment.formats.terms import SEMAPV, SSSOM
from genrebridge.errors import GenrebridgeError, InputError
from genrebridge.ontology.namespaces import PREFIXES
from genrebridge.sparql.guard import refuse_network_access, sparql_errors
from genrebridge.sparql.results import QueryResult

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

QUERY_PREFIXES = PREFIXES | {"sssom": SSSOM, "semapv": SEMAPV}


class TooManyRowsError(GenrebridgeError):
    """A result is longer than the caller allows. No part of it is returned."""


def merge_into_default_graph(store: Store, predicates: Iterable[str] | None = None) -> None:
    """Make the default graph the union of the named graphs, or of their triples with these predicates.

    The engine's own union would return a triple once for each graph that holds it.
    """
    for predicate in ["?p"] if predicates is None else map(NamedNode, predicates):
        store.update(f"INSERT {{ ?s {predicate} ?o }} WHERE {{ GRAPH ?g {{ ?s {predicate} ?o }} }}")


def run_query(
    store: Store,
    text: str,
    *,
    prefixes: Mapping[str, str] = QUERY_PREFIXES,
    bindings: Mapping[str, NamedNode | Literal] | None = None,
    default_graphs: Sequence[str] = (),
    named_graphs: Sequence[str] = (),
    max_rows: int | None = None,
) -> QueryResult:
    """The whole result of a query. The engine has no time limit: for one, call this in its own process.

    `bindings` gives values to projected variables. `default_graphs` and `named_graphs` replace the dataset,
    as the SPARQL Protocol's parameters do.

    >>> run_query(Store(), "SELECT ?iri { BIND(skos:Concept AS ?iri) }").table
    (('iri',), [('http://www.w3.org/2004/02/skos/core#Concept',)])
    """
    declared = dict(prefixes)
    refuse_network_access(text, lambda empty, probe: empty.query(probe, prefixes=declared))
    chosen = bool(default_graphs or named_graphs)
    with sparql_errors(text):
        result = store.query(
            text,
            prefixes=declared,
            substitutions={Variable(name): value for name, value in (bindings or {}).items()},
            default_graph=[*map(_graph_name, default_graphs)] if chosen else None,
            named_graphs=[*map(_graph_name, named_graphs)] if chosen else None,
        )
        if isinstance(result, QueryTriples):
            lines: set[str] = set()
            for triple in result:
                lines.add(f"{triple} .\n")
                _check_size(len(lines), max_rows)
            return QueryResult("".join(sorted(lines)).encode(), True, tuple(declared.items()))
        output = _Lines(max_rows)
        result.serialize(output, QueryResultsFormat.TSV)
        return QueryResult(output.getvalue())


def check_query(text: str, prefixes: Mapping[str, str] = QUERY_PREFIXES) -> None:
    """Raise InputError for a query that `run_query` would refuse on any store."""
    declared = dict(prefixes)
    refuse_network_access(text, lambda empty, probe: empty.query(probe, prefixes=declared))
    try:
        with sparql_errors(text):
            Store().query(text, prefixes=declared)
    except InputError:
        if is_update(text, prefixes):
            raise InputError("this is an update, and a query changes nothing: use `update`") from None
        raise


def run_update(store: Store, text: str, *, prefixes: Mapping[str, str] = QUERY_PREFIXES) -> None:
    """Apply a SPARQL update, whole or not at all."""
    declared = dict(prefixes)
    refuse_network_access(text, lambda empty, probe: _parse_update(empty, probe, declared))
    with sparql_errors(text):
        store.update(text, prefixes=declared)


def is_update(text: str, prefixes: Mapping[str, str] = QUERY_PREFIXES) -> bool:
    """Whether the text is an update that `run_update` would take. A text of comments alone is none."""
    declared = dict(prefixes)
    try:
        refuse_network_access(text, lambda empty, probe: _parse_update(empty, probe, declared))
        _parse_update(Store(), text, declared)
    except (InputError, SyntaxError, UnicodeError):
        return False
    return any(line.strip() and not line.lstrip().startswith("#") for line in text.splitlines())


def _parse_update(empty: Store, probe: str, prefixes: dict[str, str]) -> None:
    with suppress(RuntimeError):  # it parsed, and then missed a graph that only the real store has
        empty.update(probe, prefixes=prefixes)


def _graph_name(iri: str) -> NamedNode:
    try:
        return NamedNode(iri)
    except ValueError as error:
        raise InputError(f"the graph name {iri!r} is not an IRI: {error}", [iri]) from error


def _check_size(rows: int, max_rows: int | None) -> None:
    if max_rows is not None and rows > max_rows:
        raise TooManyRowsError(f"the result has more than {max_rows:,} rows: add a LIMIT")


class _Lines(io.BytesIO):
    """Takes a header line and at most `max_rows` more. Raising here stops the engine."""

    def __init__(self, max_rows: int | None) -> None:
        super().__init__()
        self._max_rows = max_rows
        self._rows = -1

    def write(self, data: "ReadableBuffer", /) -> int:
        self._rows += bytes(data).count(b"\n")
        _check_size(self._rows, self._max_rows)
        return super().write(data)
