"""New editable graphs from a bridge's: after changes to its triples, from a dataset, or with more tags."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from pyoxigraph import Triple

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
from genrebridge.ontology.store import Graph, Statement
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

Graphs = dict[str, list[Triple]]


def from_dataset(dataset: "rdflib.Dataset", original: Graph | None) -> Graph:
    """The editable graphs of a bridge's snapshot, as its owner left them. It was made from `original`."""
    from rdflib.graph import DATASET_DEFAULT_GRAPH_ID

    if not hasattr(dataset, "quads"):
        raise InputError("a bridge is made from an rdflib Dataset with named graphs, such as Bridge.graph")
    term = cache(term_of)
    graphs = {
        name: [Triple(term(s), term(p), term(o)) for s, p, o in graph]
        for graph in dataset.store.contexts()
        if (name := str(graph.identifier)) not in DERIVED
    }
    graphless = graphs.pop(str(DATASET_DEFAULT_GRAPH_ID), [])
    if original is None:
        return with_edits_unknown(_reassembled(_placed(graphs, graphless)))
    return after_edits(original, graphs, graphless)


def after_edits(before: Graph, graphs: Graphs, graphless: Iterable[Triple]) -> Graph:
    """The graphs that `before` became, with a record of the edits. An unedited pivot or lexicon is left out."""
    graphs = _placed(graphs, graphless)
    unedited = [name for name in _SHARED if set(graphs[name]) == set(triples_in(before, name))]
    after = _reassembled({name: triples for name, triples in graphs.items() if name not in unedited})
    history, vocabularies = History.read(before), _vocabularies(graphs)
    for name in set(replaceable_graphs(after)).difference(unedited):
        history.record(
            name, edits_between(name, triples_in(before, name), triples_in(after, name), vocabularies)
        )
    return after.replacing(HISTORY_GRAPH, history.statements())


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


def _vocabularies(graphs: Graphs) -> dict[str, str]:
    """The name of each vocabulary, by its graph's."""
    settings = Graph()
    settings.add(SETTINGS_GRAPH, repaired_objects(graphs.get(SETTINGS_GRAPH, ())))
    return {vocabulary_iri(name): name for name in Settings.read(settings).systems}


def _placed(graphs: Graphs, graphless: Iterable[Triple]) -> Graphs:
    """Every editable graph, with the triples that were given none."""
    vocabularies = _vocabularies(graphs)
    known = {*vocabularies, PIVOT_GRAPH, *_KEPT_AS_THEY_ARE, *DERIVED}
    if foreign := sorted(name for name, triples in graphs.items() if triples and name not in known):
        raise InputError(
            f"the bridge has no graph <{foreign[0]}>; its vocabularies are {list(vocabularies)}", foreign
        )
    graphs = {name: list(graphs.get(name, ())) for name in (*vocabularies, PIVOT_GRAPH, *_KEPT_AS_THEY_ARE)}
    _place_in_graphs(graphless, graphs, list(vocabularies))
    return graphs


def _reassembled(graphs: Graphs) -> Graph:
    """Bring each edited graph back to plain SKOS, as when it was first read."""
    graph, vocabularies = Graph(), _vocabularies(graphs)
    for name, triples in graphs.items():
        graph.add(name, in_plain_skos(name, name_blank_nodes(repaired_objects(triples), name), vocabularies))
    return graph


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


def _place_in_graphs(graphless: Iterable[Triple], graphs: Graphs, vocabularies: Sequence[str]) -> None:
    """Put each triple that was given no graph in those that describe its subject, or else its object."""
    by_subject: dict[object, list[Any]] = defaultdict(list)
    for triple in sorted(graphless, key=str):
        by_subject[triple.subject].append(triple)
    homes: dict[object, set[str]] = defaultdict(set)
    for name, triples in graphs.items() if by_subject else ():
        for triple in triples if name != HISTORY_GRAPH else ():
            if name != SETTINGS_GRAPH or triple.predicate not in (gb.name, gb.branch, gb.tagColumn):
                homes[triple.subject].add(name)
    lexicon_classes = {t.object for t in graphs[LEXICON_GRAPH] if t.predicate == rdf.type}
    for subject, facts in by_subject.items():
        stated = {t.object.value for t in facts if t.predicate == skos.inScheme}.intersection(vocabularies)
        stated.update(
            _HOME_OF_TYPE[t.object] for t in facts if t.predicate == rdf.type and t.object in _HOME_OF_TYPE
        )
        # A new word or place goes where others of its class are.
        classes = {t.object for t in facts if t.predicate == rdf.type}
        stated.update([LEXICON_GRAPH] if classes & lexicon_classes else [])
        by_relation = {home for t in facts if "Match" not in t.predicate.value for home in homes[t.object]}
        for home in stated or homes[subject] or by_relation or [PIVOT_GRAPH]:
            graphs[home] += facts
