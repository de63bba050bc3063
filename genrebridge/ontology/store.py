"""The bridge's RDF dataset, in the SPARQL engine's store."""

import threading
from collections.abc import Iterable, Iterator
from typing import Any, cast

from pyoxigraph import DefaultGraph, NamedNode, Quad, QuerySolutions, QueryTriples, RdfFormat, Store, parse

from genrebridge import queries
from genrebridge.ontology.namespaces import SCRATCH_GRAPH

Statement = Iterable[Any]  # subject, predicate and object, as the store's terms


def select(store: Store, name: str) -> Iterator[Any]:
    """The rows of the packaged query `name`. A row unpacks to terms, and to None where one is unbound."""
    return cast(QuerySolutions, store.query(queries.load(name)))


def ntriples(store: Store, graph: NamedNode | DefaultGraph) -> bytes:
    """One graph as text, which is many times quicker to make and compare than its triples."""
    return cast(bytes, store.dump(format=RdfFormat.N_TRIPLES, from_graph=graph))


def to_nquads(graph: str, statements: Iterable[Statement]) -> bytes:
    """Statements in one named graph as sorted N-Quads, each once."""
    return "".join(sorted({f"{s} {p} {o} <{graph}> .\n" for s, p, o in statements})).encode()


def with_predicates(nquads: bytes, predicates: Iterable[str]) -> bytes:
    """The lines of our own N-Quads that have these predicates. Choosing them is far quicker than loading all."""
    wanted = {f"<{iri}>".encode() for iri in predicates}
    return b"".join([line for line in nquads.splitlines(True) if line.split(b" ", 2)[1] in wanted])


class Graph:
    """Named graphs, parsed on first use. Once a bridge holds it, only its scratch graph changes."""

    def __init__(self, nquads: bytes | None = None) -> None:
        self._nquads = nquads
        self._store: Store | None = None
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph, (self.nquads(),)

    @classmethod
    def of(cls, store: Store) -> "Graph":
        """The named graphs of a store, which is not copied."""
        graph = cls()
        graph._store = store
        return graph

    @property
    def _loaded(self) -> Store:
        if self._store is None:
            self._store = self.to_store() if self._nquads else Store()
        return self._store

    def rows(self, name: str) -> list[tuple[Any, ...]]:
        """The rows of the packaged SELECT query `name`."""
        with self._lock:
            return list(map(tuple, select(self._loaded, name)))

    def quads(self, graph: str) -> list[Quad]:
        """All that the named graph holds."""
        with self._lock:
            if self._store is None and self._nquads:
                return list(parse(b"".join(self._lines([graph], True)), RdfFormat.N_QUADS, lenient=True))
            return list(self._loaded.quads_for_pattern(None, None, None, NamedNode(graph)))

    def add(self, graph: str, statements: Iterable[Statement]) -> None:
        name = NamedNode(graph)
        quads = [Quad(subject, predicate, value, name) for subject, predicate, value in statements]
        with self._lock:
            store = self._loaded
            if graph != SCRATCH_GRAPH:
                self._nquads = None
            store.bulk_extend(quads)

    def construct(self, name: str, graph: str) -> None:
        """Add the result of the packaged CONSTRUCT query `name` to a named graph."""
        with self._lock:
            self.add(graph, cast(QueryTriples, self._loaded.query(queries.load(name))))

    def answers(self, name: str, asked: Iterable[Statement]) -> list[tuple[Any, ...]]:
        """The rows of a packaged query that reads a set of statements from the scratch graph."""
        with self._lock:
            try:
                self.add(SCRATCH_GRAPH, asked)
                return self.rows(name)
            finally:
                self._loaded.remove_graph(NamedNode(SCRATCH_GRAPH))

    def nquads(self) -> bytes:
        """The dataset as sorted N-Quads."""
        with self._lock:
            if self._nquads:
                return self._nquads
            dump = cast(bytes, self._loaded.dump(format=RdfFormat.N_QUADS))
        return b"".join(sorted(dump.splitlines(keepends=True)))

    def nquads_of(self, graph: str) -> bytes:
        """One named graph as sorted N-Quads."""
        with self._lock:
            if self._store is None:
                return b"".join(self._lines([graph], True))
            dump = ntriples(self._store, NamedNode(graph))
        return b"".join(sorted(dump.replace(b" .\n", f" <{graph}> .\n".encode()).splitlines(keepends=True)))

    def to_store(self) -> Store:
        """A copy that the caller may query and change."""
        store = Store()
        with self._lock:
            if self._store is not None:
                store.bulk_extend(self._store)
            elif self._nquads:
                store.load(self._nquads, RdfFormat.N_QUADS, lenient=True)
        return store

    def without(self, *graphs: str) -> "Graph":
        """A copy that lacks these named graphs."""
        copy, dropped = Graph(), set(map(NamedNode, graphs))
        with self._lock:
            if self._store is None and self._nquads:
                return Graph(b"".join(self._lines(graphs, False)))
            store = self._loaded
            for name in set(store.named_graphs()) - dropped:
                copy._loaded.bulk_extend(store.quads_for_pattern(None, None, None, name))
        return copy

    def replacing(self, graph: str, statements: Iterable[Statement]) -> "Graph":
        """A copy in which the named graph holds just `statements`."""
        copy = self.without(graph)
        copy.add(graph, statements)
        return copy

    def _lines(self, graphs: Iterable[str], inside: bool) -> list[bytes]:
        """The quads in these graphs, or those outside them. Taking them as text spares loading the rest."""
        ends = tuple(f" <{graph}> .\n".encode() for graph in graphs)
        return [line for line in (self._nquads or b"").splitlines(True) if line.endswith(ends) == inside]
