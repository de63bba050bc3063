"""The whole graph as users see it: what the bridge stores, with its alignment and its strongest weights."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from hashlib import blake2b
from typing import TYPE_CHECKING, cast

from pyoxigraph import NamedNode, QueryTriples, RdfFormat, Store, parse

from genrebridge import queries
from genrebridge.alignment.aligning import align
from genrebridge.alignment.formats.pairs import Alignment, Relation
from genrebridge.alignment.formats.rdf_writer import linkset_triples
from genrebridge.alignment.formats.statements import ROW_PROPERTIES, reified, row_triple
from genrebridge.alignment.measures import BridgeMeasures
from genrebridge.collector import collector_paused
from genrebridge.model.model import Model
from genrebridge.ontology.editing import from_dataset
from genrebridge.ontology.namespaces import (
    ALIGNMENT_GRAPH,
    ANCHORS_GRAPH,
    BASE,
    FORMS_GRAPH,
    GB,
    INVERSES_GRAPH,
    LEXICON_GRAPH,
    PIVOT_GRAPH,
    RDF,
    SKOS,
    VOID,
    WEIGHTS_GRAPH,
    XSD,
)
from genrebridge.ontology.rdf_files import rdflib_term
from genrebridge.ontology.store import Graph, with_predicates
from genrebridge.sparql.running import merge_into_default_graph
from genrebridge.sparql.visibility import Sight

if TYPE_CHECKING:
    import rdflib

_ORIGIN = "_genrebridge_model"  # the attribute in which a snapshot keeps what it was made from
_MAPPINGS = {relation.iri for relation in Relation}
_INVERSE_PROPERTIES = {SKOS + "narrower", *_MAPPINGS}
_WEIGHT_PROPERTIES = {GB + name for name in ("sourceTag", "targetTag", "prior", "learned", "together")}
_ALIGNMENT_PROPERTIES = {*_MAPPINGS, *ROW_PROPERTIES, VOID + "subjectsTarget", VOID + "objectsTarget"}
_FORMS_AND_ANCHORS = {FORMS_GRAPH, ANCHORS_GRAPH}
_ALIGNMENT_CLASSES = {GB + "Pair", VOID + "Linkset"}


def whole_nquads(model: Model, alignment: Alignment | None = None) -> bytes:
    """Every named graph but the inverses, which only serve queries. `alignment` stands in for the bridge's own."""
    lines = (
        f"{triple} <{graph}> .\n"
        for graph, triples in _derived(model, Sight(), alignment)
        for triple in triples
    )
    return model.nquads() + "".join(lines).encode()


def whole_store(model: Model, look: Callable[[], Sight] = Sight) -> Store:
    """A new store whose default graph is the union of the graphs, with each triple once.

    It may lack what is out of the sight that `look` gives, which is asked while the vocabularies load.
    """
    store = Store()
    load = partial(store.bulk_load, lenient=True)
    with ThreadPoolExecutor(1) as loader:  # the engine loads without the GIL
        loads = [loader.submit(load, model.graph.nquads(), RdfFormat.N_QUADS)]
        sight = look()
        graphs = graphs_in(sight)
        loads.append(loader.submit(load, _pivot_and_lexicon(model, sight), RdfFormat.N_QUADS))
        if FORMS_GRAPH in graphs:
            loads.append(loader.submit(load, model.forms_and_anchors(), RdfFormat.N_QUADS))
        for graph, triples in _derived(model, sight, None):
            text = "".join(f"{triple} .\n" for triple in triples)
            loads.append(loader.submit(load, text, RdfFormat.N_TRIPLES, to_graph=NamedNode(graph)))
    for each in loads:
        each.result()
    if INVERSES_GRAPH in graphs:
        inverses = cast(QueryTriples, store.query(queries.load("graph/inverses")))
        load(
            inverses.serialize(format=RdfFormat.N_TRIPLES),
            RdfFormat.N_TRIPLES,
            to_graph=NamedNode(INVERSES_GRAPH),
        )
    merge_into_default_graph(store, sight.all_predicates)
    return store


def snapshot(model: Model) -> "rdflib.Dataset":
    """The whole graph as an rdflib Dataset, whose default graph is the union of the named ones."""
    import rdflib

    dataset = rdflib.Dataset(default_union=True)
    term, graph = cache(rdflib_term), cache(lambda name: dataset.graph(rdflib_term(name)))
    with collector_paused():
        for s, p, o, name in parse(whole_nquads(model), RdfFormat.N_QUADS, lenient=True):
            dataset.store.add((term(s), term(p), term(o)), graph(name))
    setattr(dataset, _ORIGIN, model)
    return dataset


def model_of(dataset: "rdflib.Dataset") -> Model:
    """A cold model from a snapshot. What its owner has left as it was is not derived again."""
    origin: Model | None = getattr(dataset, _ORIGIN, None)
    with collector_paused():
        graph = from_dataset(dataset, Graph(origin.editable_nquads()) if origin else None)
    return Model.from_graph(graph, origin.derivation.knowledge if origin else None)


def graphs_in(sight: Sight) -> set[str]:
    """The derived graphs that could change a query's result."""
    graphs = set()
    if sight.reaches(WEIGHTS_GRAPH, _WEIGHT_PROPERTIES):
        graphs.add(WEIGHTS_GRAPH)
    if sight.reaches(INVERSES_GRAPH, _INVERSE_PROPERTIES):
        graphs.add(INVERSES_GRAPH)
    if INVERSES_GRAPH in sight.graphs or sight.reaches(
        ALIGNMENT_GRAPH, _ALIGNMENT_PROPERTIES, _ALIGNMENT_CLASSES
    ):
        graphs.add(ALIGNMENT_GRAPH)
    # The forms and anchors have only `rdf:type`, and properties and classes of ours.
    ours = {name for name in (*(sight.predicates or ()), *sight.classes) if name.startswith(GB)}
    ours -= _ALIGNMENT_PROPERTIES | _ALIGNMENT_CLASSES | _WEIGHT_PROPERTIES
    if ours or sight.tests_nodes or any(sight.reaches(name, {RDF + "type"}) for name in _FORMS_AND_ANCHORS):
        graphs |= _FORMS_AND_ANCHORS
    return graphs


def _pivot_and_lexicon(model: Model, sight: Sight) -> bytes:
    """What is in sight of those two graphs, which are large. Each inverse follows from a property of its own."""
    nquads, predicates = model.derivation.knowledge.nquads("graph"), sight.all_predicates
    if predicates is None or not sight.graphs.isdisjoint((PIVOT_GRAPH, LEXICON_GRAPH, INVERSES_GRAPH)):
        return nquads
    inverted = {SKOS + "broader", *_MAPPINGS} if INVERSES_GRAPH in graphs_in(sight) else set()
    return with_predicates(nquads, {*predicates, *inverted})


def _derived(model: Model, sight: Sight, alignment: Alignment | None) -> Iterator[tuple[str, Iterable[str]]]:
    """The name and the triples of the weights and of the alignment, as far as they are in sight."""
    graphs, measures = graphs_in(sight), BridgeMeasures(model)
    if WEIGHTS_GRAPH in graphs:
        yield WEIGHTS_GRAPH, _weight_lines(model, measures)
    if ALIGNMENT_GRAPH in graphs:
        sees_rows = sight.tests_nodes or sight.reaches(ALIGNMENT_GRAPH, ROW_PROPERTIES, _ALIGNMENT_CLASSES)
        if alignment is None:
            alignment = align(model, all_pairs=True, measures=measures if sees_rows else None)
        triples = (*linkset_triples(alignment.metadata), *map(row_triple, alignment.pairs))
        rows = reified(alignment, "Pair") if sees_rows else ()
        described = (f"{node} {name} {value}" for node, name, value in rows)
        yield ALIGNMENT_GRAPH, (*map(str, triples), *described)


def _weight_lines(model: Model, measures: BridgeMeasures) -> Iterator[str]:
    for source in model.derivation.sources:
        learned = measures.strongest_learned(source)
        for target in {**measures.strongest(source), **learned}:
            key = blake2b(f"{source.iri} {target}".encode(), digest_size=8).hexdigest()
            start = f"<{BASE}weight/{key}> <{GB}"
            yield f"{start}sourceTag> <{source.iri}>"
            yield f"{start}targetTag> <{target}>"
            yield f'{start}prior> "{measures.prior(source, target):.3f}"^^<{XSD}double>'
            if learned:
                yield f'{start}learned> "{measures.learned(source, target):.3f}"^^<{XSD}double>'
            if overlap := measures.overlap(source, target):
                yield f'{start}together> "{overlap.both}"^^<{XSD}integer>'
