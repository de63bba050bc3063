"""The mapping's queries are standard SPARQL: rdflib's engine gives the rows that the store's does."""

from collections import Counter

import pytest
import rdflib

import genrebridge as gb
from genrebridge import queries
from genrebridge.mapper.core import core_lexicon
from genrebridge.ontology import branches, dialects, scheme, store
from genrebridge.ontology.namespaces import LEXICON_GRAPH, SKOS, WORD
from genrebridge.ontology.rdf_files import term_of

MAPPING_QUERIES = {
    f"{path.parent.name}/{path.stem}"
    for folder in ("read", "graph", "forms", "anchor")
    for path in (queries.FOLDER / folder).glob("*.rq")
}
EXTRA_PIVOT = """
    @prefix : <http://dbpedia.org/resource/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
    :Hardcore_punk skos:altLabel "hardcore" ; skos:exactMatch <https://example.org/hc> .
    :Gabber skos:prefLabel "Gabber" ; skos:altLabel "hardcore" ; skos:broader :House_music .
    :Funeral_doom_metal skos:prefLabel "Funeral doom metal" .
    :Gabber <https://w3id.org/genrebridge/ontology#place> <https://w3id.org/genrebridge/place/netherlands> .
"""
LINKED = """
    @prefix : <https://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
    :a skos:prefLabel "a" ; skos:exactMatch <http://dbpedia.org/resource/DnB> .
    :b skos:prefLabel "b" ; skos:broadMatch :hc ; :kindOf :a .
    :some a skos:Collection ; skos:member :a, :b .
    :kindOf <http://www.w3.org/2000/01/rdf-schema#subPropertyOf> skos:broader .
    :c skos:prefLabel "c" ; <http://purl.org/dc/terms/isReplacedBy> :a .
    :d skos:prefLabel "d" ; skos:exactMatch <https://w3id.org/genrebridge/vocabulary/target/Rock> .
"""
DECIDED = """
    @prefix : <https://w3id.org/genrebridge/vocabulary/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
    :mine\\/rap skos:broadMatch :target\\/Rock .
    :target\\/House skos:exactMatch <http://dbpedia.org/resource/Deep_house> .
"""
ONE_WORD = f'<{WORD}sad> <{SKOS}prefLabel> "sad"@en <{LEXICON_GRAPH}> .'.encode()
SOURCE = [
    "rock---stoner",
    "rock---aor",
    "punk rock---hardcore",
    "Pop / House",
    "detroit acid house",
    "rap",
    "d+b",
    "housse",
    "french deep rock house",
]


def comparable(term):
    if term is None:
        return None
    if hasattr(term, "datatype"):
        if term.datatype.value.endswith(("integer", "double", "decimal")):
            return round(float(term.value), 6)
        return (
            frozenset(term.value.split(" ")) if term.value.startswith("http") else (term.value, term.language)
        )
    return None if str(term).startswith("_:") else term.value


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_second_engine_gives_the_same_rows(monkeypatch, small_pivot):
    answered = set()

    def check(engine, name):
        dataset = rdflib.Dataset()
        dataset.parse(data=engine.dump(format=store.RdfFormat.N_QUADS), format="nquads")
        theirs = [
            [None if term is None else term_of(term) for term in row]
            for row in dataset.query(queries.load(name))
        ]
        ours = list(engine.query(queries.load(name)))
        count = set if "CONSTRUCT" in queries.load(name) else Counter
        assert count(tuple(map(comparable, row)) for row in theirs) == count(
            tuple(map(comparable, row)) for row in ours
        ), name
        if ours:
            answered.add(name)

    def select(engine, name):
        check(engine, name)
        return engine.query(queries.load(name))

    def construct(graph, name, into, original=store.Graph.construct):
        check(graph.to_store(), name)
        original(graph, name, into)

    core_lexicon()  # derived by the store alone: the whole of it would take rdflib minutes
    for module in (store, branches, dialects, scheme):
        monkeypatch.setattr(module, "select", select)
    monkeypatch.setattr(store.Graph, "construct", construct)
    pivot = [small_pivot, rdflib.Graph().parse(data=EXTRA_PIVOT)]
    sources = {"mine": SOURCE, "linked": rdflib.Graph().parse(data=LINKED)}
    for mapping in ("paper", "diffusion"):
        bridge = gb.Bridge.build(sources, ["House", "Rock"], pivot=pivot, mapping=mapping)
        bridge.alignment()
    gb.Bridge.build(target=sources["linked"], pivot=small_pivot, branches="https://example.org/some")
    bridge = bridge.with_decisions(rdflib.Graph().parse(data=DECIDED))
    bridge = bridge.with_weights([{"source": "rap", "target": "Rock", "weight": 1}])
    check(bridge.model.graph.to_store(), "graph/inverses")
    check(store.Graph(ONE_WORD).to_store(), "graph/lexicon")
    assert MAPPING_QUERIES - answered == set()
