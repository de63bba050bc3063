"""A bridge's graphs with some of them read anew, and with the user's edits made again."""

from collections.abc import Iterable, Iterator, Mapping

from pyoxigraph import NamedNode

from genrebridge.mapper.knowledge import Knowledge
from genrebridge.model.model import Model
from genrebridge.model.table_sources import with_cells_split
from genrebridge.ontology.editing import edits_between, in_plain_skos
from genrebridge.ontology.history import Edits, History, renamed, triples_in
from genrebridge.ontology.identity import is_path_iri
from genrebridge.ontology.namespaces import (
    HISTORY_GRAPH,
    LEXICON_GRAPH,
    PARAMETERS_GRAPH,
    PIVOT_GRAPH,
    SETTINGS_GRAPH,
    tag_iri,
    vocabulary_iri,
)
from genrebridge.ontology.selection import Selection, read_selected
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.shipped import parameter_triples
from genrebridge.ontology.store import Graph
from genrebridge.ontology.tags import ancestors, label_path
from genrebridge.ontology.terms import gb, skos
from genrebridge.ontology.vocabulary import VocabularySource
from genrebridge.tables.names import listed
from genrebridge.versions.replaying import replayed
from genrebridge.versions.succession import Succession, Successions, moved_genres


class Rereading:
    """Makes `graph`. `notes` says what could not be carried, and what was kept although the files lack it."""

    def __init__(
        self,
        old: Model,
        settings: Settings,
        vocabularies: Mapping[str, VocabularySource],
        selection: Selection,
        knowledge: Knowledge | None,
    ) -> None:
        self._old, self._history = old, History.read(old.graph)
        self._names = {vocabulary_iri(name): name for name in settings.systems}
        self._fresh = {
            *map(vocabulary_iri, vocabularies),
            *((PIVOT_GRAPH, LEXICON_GRAPH, PARAMETERS_GRAPH) if knowledge else ()),
        }
        self._target = vocabulary_iri(old.derivation.settings.target), vocabulary_iri(settings.target)
        self.knowledge = knowledge or old.derivation.knowledge
        self.graph = self._read(settings, vocabularies, selection)
        self.notes: list[str] = []

        successions = Successions.between(old.graph, self.graph)
        self.genres = moved_genres(old.derivation.knowledge, self.knowledge)
        self._iris = {iri: now for each in successions for iri, now in each.same.items() if iri != now}
        self._iris |= self.genres | dict([self._target])
        self._gone = self._concepts_gone(successions)
        for name, vocabulary in successions.sources.items():
            self._keep_tags_in_use(name, vocabulary)
        edits = {self._iris.get(name, name): each for name, each in self._history.edits.items()}
        edits = {name: self._replay(name, each) for name, each in sorted(edits.items())}
        history = History(edits, self._still_unrecorded(), dict(self._moves(successions)))
        self.graph = self.graph.replacing(HISTORY_GRAPH, history.statements())

    def _read(
        self, settings: Settings, vocabularies: Mapping[str, VocabularySource], selection: Selection
    ) -> Graph:
        read, selected = read_selected(vocabularies, selection)
        stale = self._fresh | ({self._target[0]} - {self._target[1]})
        graph = self._old.graph.without(SETTINGS_GRAPH, *stale)
        kept = (
            triple
            for triple in triples_in(self._old.graph, SETTINGS_GRAPH)
            if triple.predicate != gb.target and str(triple.subject)[1:-1] not in stale
        )
        graph.add(SETTINGS_GRAPH, [*kept, *settings.statements(), *selected])
        if PARAMETERS_GRAPH in self._fresh:
            graph.add(PARAMETERS_GRAPH, parameter_triples())
        for name, statements in read.items():
            graph.add(vocabulary_iri(name), statements)
        return with_cells_split(Model.from_graph(graph, self.knowledge, self._old.embeddings)).graph

    def _concepts_gone(self, successions: Iterable[Succession]) -> set[str]:
        """Those that the new files lack, and that the user did not add."""
        tags = {iri for each in successions for iri in each.old.concepts if iri not in each.same}
        genres = (
            self._old.derivation.pivot.index.keys() - self.knowledge.pivot.index.keys() - self.genres.keys()
        )
        added = (triple for edits in self._history.edits.values() for triple in edits.added)
        return (tags | genres) - {subject.value for subject, _, kind in added if kind == skos.Concept}

    def _keep_tags_in_use(self, name: str, vocabulary: Succession) -> None:
        """Items may carry any text, so a tag that is known only by its name keeps what was decided and learned."""
        old, tags = self._old, vocabulary.old.concepts
        in_use = [
            tag
            for iri, tag in tags.items()
            if iri in self._gone and is_path_iri(iri) and not tag.ids
            if iri in old.decisions or iri in old.own_weights or (old.learned and old.learned.has_seen(iri))
        ]
        if in_use:
            kept = {iri for tag in in_use for iri in (tag.iri, *ancestors(tag.iri, tags))} & self._gone
            nodes = set(map(NamedNode, kept))
            triples = (each for each in triples_in(old.graph, vocabulary_iri(name)) if each.subject in nodes)
            self.graph.add(vocabulary_iri(name), renamed(triples, self._iris))
            self._gone -= kept
            names = listed([tag.name for tag in in_use])
            self.notes.append(
                f"{name}: kept for their decisions or weights, though the file lacks them: {names}"
            )

    def _replay(self, name: str, edits: Edits) -> Edits:
        """Make a graph's edits again, and give them as they now stand."""
        if name not in (*self._names, PIVOT_GRAPH, LEXICON_GRAPH, PARAMETERS_GRAPH):
            return Edits()
        holder = Graph(self.knowledge.nquads("graph")) if name in (PIVOT_GRAPH, LEXICON_GRAPH) else self.graph
        fresh = set(triples_in(holder, name))
        if name not in self._fresh:
            fresh = (fresh - edits.added) | edits.removed
        edits = Edits(renamed(edits.added, self._iris), renamed(edits.removed, self._iris))
        triples, lost, overridden = replayed(edits, fresh, set(map(NamedNode, self._gone)))
        self.notes += (f"edit not carried, for its concept is gone: {triple}" for triple in lost)
        self.notes += (f"your edit stands in place of: {triple}" for triple in overridden)
        self.graph = self.graph.replacing(name, in_plain_skos(name, triples, self._names))
        return edits_between(name, fresh, triples_in(self.graph, name), self._names)

    def _still_unrecorded(self) -> set[str]:
        unrecorded = {self._iris.get(name, name) for name in self._history.unrecorded}
        if names := sorted(
            self._names.get(name, name.rpartition("/")[2]) for name in unrecorded & self._fresh
        ):
            self.notes.append(
                "this bridge has no record of its earliest edits, for version 0.1 saved it or it was made from a "
                f"dataset. Any that you made to {listed(names)} cannot be told from the old files, and are replaced"
            )
        return unrecorded - self._fresh

    def _moves(self, successions: Iterable[Succession]) -> Iterator[tuple[str, str]]:
        """Where each IRI that a decision file may hold leads now. An older record outranks a newer."""
        for vocabulary in successions:
            old, new = vocabulary.old.concepts, vocabulary.new.concepts
            for iri, tag in old.items():
                now = vocabulary.now(iri)
                if tag.ids and (now not in new or label_path(tag, old) != label_path(new[now], new)):
                    yield from (
                        (minted, now) for minted in {tag_iri(tag.system, label_path(tag, old))} - {now}
                    )
                if now != iri:
                    yield iri, now
        yield from ((iri, self._iris.get(now, now)) for iri, now in self._history.moves.items())
