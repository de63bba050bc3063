"""New editable graphs from a bridge's: after changes to its triples, from a dataset, or with more tags."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from pyoxigraph import BlankNode, NamedNode, Quad, Store, Triple

from genrebridge.errors import InputError
from genrebridge.ontology.history import Edits, History, replaceable_graphs, triples_in, with_edits_unknown
from genrebridge.ontology.namespaces import (
    ALIGNMENT_GRAPH,
    ANCHORS_GRAPH,
    DECISIONS_GRAPH,
    FORMS_GRAPH,
    HISTORY_GRAPH,
    LEXICON_GRAPH,
    OWN_WEIGHTS_GRAPH,
    PARAMETERS_GRAPH,
    PIVOT_GRAPH,
    SETTINGS_GRAPH,
    WEIGHTS_GRAPH,
    vocabulary_iri,
)
from genrebridge.ontology.pivot import pivot_statements
from genrebridge.ontology.rdf_files import name_blank_nodes, term_of
from genrebridge.ontology.repairs import repaired_objects
from genrebridge.ontology.scheme import Scheme
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.store import Graph, Statement, to_nquads
from genrebridge.ontology.terms import gb, rdf, skos
from genrebridge.ontology.vocabulary import outline_statements, scheme_statements
from genrebridge.tables.entry import Entry

if TYPE_CHECKING:
    import rdflib

_KEPT_AS_THEY_ARE = (
    SETTINGS_GRAPH,
    LEXICON_GRAPH,
    PARAMETERS_GRAPH,
    DECISIONS_GRAPH,
    OWN_WEIGHTS_GRAPH,
    HISTORY_GRAPH,
)
DERIVED = (FORMS_GRAPH, ANCHORS_GRAPH, ALIGNMENT_GRAPH, WEIGHTS_GRAPH)
_HOME_OF_TYPE = {gb.Decision: DECISIONS_GRAPH, gb.OwnWeight: OWN_WEIGHTS_GRAPH}

# Large, and shared among bridges. The graphs made here lack them unless they were edited.
_SHARED = (PIVOT_GRAPH, LEXICON_GRAPH)


def from_dataset(dataset: "rdflib.Dataset", original: Graph | None) -> Graph:
    """The editable graphs of a bridge's snapshot, as its owner left them. It was made from `original`."""
    from rdflib.graph import DATASET_DEFAULT_GRAPH_ID

    if not hasattr(dataset, "quads"):
        raise InputError("a bridge is made from an rdflib Dataset with named graphs, such as Bridge.graph")
    term, store = cache(term_of), Store()
    graphless = []
    for graph in dataset.store.contexts():
        triples = ((term(s), term(p), term(o)) for s, p, o in graph)
        if graph.identifier == DATASET_DEFAULT_GRAPH_ID:
            graphless = [Triple(*triple) for triple in triples]
        elif str(graph.identifier) not in DERIVED:
            name = term(graph.identifier)
            store.bulk_extend([Quad(s, p, o, name) for s, p, o in triples])
    if original is None:
        edited = _placed(store, graphless)
        shared = b"".join(_in_plain_nquads(edited, name) for name in _SHARED)
        return with_edits_unknown(Graph(_reassembled(edited).nquads() + shared))
    return after_edits(original, store, graphless)


def after_edits(before: Graph, store: Store, graphless: Iterable[Triple]) -> Graph:
    """What `before` became in the store, with a record of the edits. An unedited pivot or lexicon is left out."""
    edited = _placed(store, graphless)
    if not any(store.quads_for_pattern(None, None, None, NamedNode(LEXICON_GRAPH))):
        raise InputError(f"the graph <{LEXICON_GRAPH}> is empty: a bridge needs its words")
    after, vocabularies = _reassembled(edited), _vocabularies(edited)
    history, shared = History.read(before), b""
    for name in replaceable_graphs(after):
        was, as_edited = before.nquads_of(name), edited.nquads_of(name)
        if name not in _SHARED:
            now = after.nquads_of(name)
        elif as_edited != was:  # it stays text, since loading it would take longer than all else here
            shared += (now := _in_plain_nquads(edited, name))
        else:
            continue
        if now == as_edited:  # plain SKOS as it stands, so all that differs is an edit
            history.record(name, Edits.between_texts(was, now))
        else:
            old, new = (triples_in(Graph(text), name) for text in (was, now))
            history.record(name, edits_between(name, old, new, vocabularies))
    after = after.replacing(HISTORY_GRAPH, history.statements())
    return Graph(after.nquads() + shared) if shared else after


def with_tags(graph: Graph, paths: Mapping[str, Iterable[Sequence[str]]]) -> Graph:
    """The editable graphs with more tags, by source vocabulary. A tag's ancestors are added with it."""
    settings = Settings.read(graph)
    edited = graph.without()
    sources = tuple(sorted({*settings.sources, *paths}))
    edited.add(SETTINGS_GRAPH, replace(settings, sources=sources).statements())
    for name, each in paths.items():
        lines = {tuple(path[:end]) for path in each for end in range(1, len(path) + 1)}
        entries = (Entry(line, (line[:-1],) if len(line) > 1 else ()) for line in lines)
        edited.add(vocabulary_iri(name), outline_statements(name, entries))
    return edited


def _vocabularies(edited: Graph) -> dict[str, str]:
    """The name of each vocabulary, by its graph's."""
    settings = Graph()
    settings.add(SETTINGS_GRAPH, repaired_objects(triples_in(edited, SETTINGS_GRAPH)))
    return {vocabulary_iri(name): name for name in Settings.read(settings).systems}


def _placed(store: Store, graphless: Iterable[Triple]) -> Graph:
    """The store's graphs, with the triples that were given none."""
    edited = Graph.of(store)
    vocabularies = _vocabularies(edited)
    known = {*vocabularies, PIVOT_GRAPH, *_KEPT_AS_THEY_ARE, *DERIVED}
    others = (name for name in store.named_graphs() if name.value not in known)
    if foreign := sorted(
        name.value for name in others if any(store.quads_for_pattern(None, None, None, name))
    ):
        raise InputError(
            f"the bridge has no graph <{foreign[0]}>; its vocabularies are {list(vocabularies)}", foreign
        )
    by_subject: dict[Any, list[Triple]] = defaultdict(list)
    for triple in sorted(graphless, key=str):
        by_subject[triple.subject].append(triple)
    homes = [(facts, _homes(facts, store, vocabularies)) for facts in by_subject.values()]
    for facts, names in homes:
        store.extend(Quad(s, p, o, NamedNode(name)) for name in names for s, p, o in facts)
    return edited


def _reassembled(edited: Graph) -> Graph:
    """The editable graphs but the shared ones, in plain SKOS as when they were first read."""
    graph, vocabularies = Graph(), _vocabularies(edited)
    for name in {*vocabularies, *_KEPT_AS_THEY_ARE}.difference(_SHARED):
        graph.add(name, in_plain_skos(name, _mended(edited, name), vocabularies))
    return graph


def _in_plain_nquads(edited: Graph, shared: str) -> bytes:
    return to_nquads(shared, in_plain_skos(shared, _mended(edited, shared), {}))


def _mended(edited: Graph, name: str) -> list[Triple]:
    return name_blank_nodes(repaired_objects(triples_in(edited, name)), name)


def in_plain_skos(name: str, triples: list[Triple], vocabularies: Mapping[str, str]) -> Iterable[Statement]:
    """What an edited graph holds. `vocabularies` gives the name of each by its graph's."""
    if name in vocabularies:
        return scheme_statements(vocabularies[name], triples, f"the vocabulary '{vocabularies[name]}'")
    return pivot_statements(Scheme.read(triples, "the pivot")) if name == PIVOT_GRAPH else triples


def edits_between(
    name: str, before: Iterable[Triple], after: Iterable[Triple], vocabularies: Mapping[str, str]
) -> Edits:
    """What the user changed in a graph, without what bringing it to plain SKOS would change anyway."""
    before, after = list(before), list(after)
    if not before or not Edits.between(before, after):
        return Edits.between(before, after)
    return Edits.between((Triple(*each) for each in in_plain_skos(name, before, vocabularies)), after)


def _homes(facts: Sequence[Any], store: Store, vocabularies: Iterable[str]) -> set[str]:
    """Where one subject's triples that were given no graph go: to those that describe it, or else its objects."""

    def describing(node: Any) -> set[str]:
        is_resource = isinstance(node, NamedNode | BlankNode)
        return {
            name.value
            for _, predicate, _, name in (store.quads_for_pattern(node, None, None) if is_resource else ())
            if isinstance(name, NamedNode) and name.value not in (HISTORY_GRAPH, *DERIVED)
            if name.value != SETTINGS_GRAPH or predicate not in (gb.name, gb.branch, gb.tagColumn)
        }

    stated = {t.object.value for t in facts if t.predicate == skos.inScheme}.intersection(vocabularies)
    for kind in (t.object for t in facts if t.predicate == rdf.type):
        if kind in _HOME_OF_TYPE:
            stated.add(_HOME_OF_TYPE[kind])
        if any(store.quads_for_pattern(None, rdf.type, kind, NamedNode(LEXICON_GRAPH))):
            stated.add(LEXICON_GRAPH)  # a new word or place goes where others of its class are
    related = (name for t in facts if "Match" not in t.predicate.value for name in describing(t.object))
    return stated or describing(facts[0].subject) or set(related) or {PIVOT_GRAPH}
