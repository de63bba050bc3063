"""What a bridge remembers for its next rebuild: the user's own edits, and the IRIs that its tags once had."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, parse

from genrebridge.errors import InputError
from genrebridge.ontology.namespaces import (
    HISTORY_GRAPH,
    LEXICON_GRAPH,
    PARAMETERS_GRAPH,
    PIVOT_GRAPH,
    vocabulary_iri,
)
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.store import Graph, Statement
from genrebridge.ontology.terms import gb


@dataclass(frozen=True)
class Edits:
    """How a graph differs from the files that it was read from."""

    added: frozenset[Triple] = frozenset()
    removed: frozenset[Triple] = frozenset()

    @classmethod
    def between(cls, before: Iterable[Triple], after: Iterable[Triple]) -> "Edits":
        before, after = frozenset(before), frozenset(after)
        return cls(after - before, before - after)

    @classmethod
    def between_texts(cls, before: bytes, after: bytes) -> "Edits":
        """The same for two dumps of one graph, of which only the lines that differ are parsed."""
        old, new = (set(text.splitlines() if before != after else ()) for text in (before, after))
        changed = (
            parse(b"\n".join(lines), RdfFormat.N_QUADS, lenient=True) for lines in (old - new, new - old)
        )
        return cls.between(*([quad.triple for quad in quads] for quads in changed))

    def then(self, later: "Edits") -> "Edits":
        """Both in turn. An edit that undoes another leaves no trace."""
        return Edits(
            (self.added - later.removed) | (later.added - self.removed),
            (self.removed - later.added) | (later.removed - self.added),
        )

    def __bool__(self) -> bool:
        return bool(self.added or self.removed)


@dataclass
class History:
    """The history graph. Triples stand in it as text, so that no query takes them for facts."""

    edits: dict[str, Edits] = field(default_factory=dict)  # by graph
    unrecorded: set[str] = field(default_factory=set)  # graphs that may hold other edits too
    moves: dict[str, str] = field(default_factory=dict)  # from a tag's former IRI to its present one

    @classmethod
    def read(cls, graph: Graph) -> "History":
        history = cls()
        for quad in graph.quads(HISTORY_GRAPH):
            subject, value = str(quad.subject)[1:-1], getattr(quad.object, "value", "")
            if quad.predicate == gb.editsUnknown:
                history.unrecorded.add(subject)
            elif quad.predicate == gb.became:
                history.moves[subject] = value
            elif quad.predicate in (gb.added, gb.removed):
                triples = _parsed(value)
                history.record(
                    subject, Edits(triples) if quad.predicate == gb.added else Edits(removed=triples)
                )
        return history

    def record(self, graph: str, edits: Edits) -> None:
        self.edits[graph] = self.edits.get(graph, Edits()).then(edits)

    def statements(self) -> Iterator[Statement]:
        for graph, edits in self.edits.items():
            for predicate, triples in ((gb.added, edits.added), (gb.removed, edits.removed)):
                if triples:
                    yield (
                        NamedNode(graph),
                        predicate,
                        Literal("".join(sorted(f"{each} .\n" for each in triples))),
                    )
        yield from ((NamedNode(graph), gb.editsUnknown, Literal(True)) for graph in self.unrecorded)
        yield from ((NamedNode(old), gb.became, NamedNode(new)) for old, new in self.moves.items())


def with_edits_unknown(graph: Graph) -> Graph:
    """The graph, with a record that its vocabularies and pivot may have been edited."""
    history = History.read(graph)
    history.unrecorded.update(name for name in replaceable_graphs(graph) if graph.quads(name))
    return graph.replacing(HISTORY_GRAPH, history.statements())


def triples_in(graph: Graph, name: str) -> list[Triple]:
    return [quad.triple for quad in graph.quads(name)]


def renamed(triples: Iterable[Triple], iris: Mapping[str, str]) -> frozenset[Triple]:
    """The triples with each IRI that has changed as it is now."""
    nodes: dict[object, NamedNode] = {
        NamedNode(old): NamedNode(new) for old, new in iris.items() if old != new
    }
    return frozenset(Triple(*(nodes.get(term, term) for term in triple)) for triple in triples)


def replaceable_graphs(graph: Graph) -> list[str]:
    """The graphs that a rebuild may read anew."""
    return [*map(vocabulary_iri, Settings.read(graph).systems), PIVOT_GRAPH, LEXICON_GRAPH, PARAMETERS_GRAPH]


def _parsed(text: str) -> frozenset[Triple]:
    try:
        return frozenset(quad.triple for quad in parse(text, RdfFormat.N_TRIPLES))
    except SyntaxError as error:
        raise InputError(f"the record of edits in <{HISTORY_GRAPH}> is damaged: {error}") from error
