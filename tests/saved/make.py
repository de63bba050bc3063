"""Saves the fixtures of the current format: `python tests/saved/make.py`. Those of a release never change."""

import json
from pathlib import Path

import polars as pl
import rdflib

import genrebridge as gb
from genrebridge.discovery.building import build_index
from genrebridge.discovery.evidence import Evidence
from genrebridge.discovery.index import FORMAT as INDEX
from genrebridge.model.storage import BRIDGE
from genrebridge.ontology.namespaces import LEXICON_GRAPH

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[1] / "examples"
ITEMS = [["stoner"], ["doom"], ["deep house", "punk"]]
QUERIES = [
    "mellow delta blues",
    "relaxing jazz or dub",
    "energetic, not dnb",
    "like Cotton Moon",
    "entspannter Blues",
]
WORDS = """
    @prefix gb: <https://w3id.org/genrebridge/ontology#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
    <https://w3id.org/genrebridge/word/music> a gb:Filler ; skos:prefLabel "music"@en .
"""


def small_bridge():
    """With a lexicon of one word, an edit to the pivot and a decision."""
    built = gb.Bridge.build(
        EXAMPLES / "radio.txt", EXAMPLES / "shop.ttl", pivot=HERE.parent / "data/pivot.ttl"
    )
    dataset = rdflib.Dataset()
    dataset.addN(quad for quad in built.graph.quads() if str(quad[3]) != LEXICON_GRAPH)
    dataset.graph(rdflib.URIRef(LEXICON_GRAPH)).parse(data=WORDS)
    edited = gb.Bridge.from_graph(dataset).update('INSERT DATA { dbr:Deep_house skos:altLabel "cellar" }')
    return edited.update(
        """INSERT DATA { [] a gb:Decision ; rdf:subject radio:doom ; rdf:predicate skos:broadMatch ;
        rdf:object shop:rock ; sssom:predicate_modifier "Not" }"""
    )


def save(bridge, kind):
    path = HERE / f"version-{BRIDGE.version}-{kind}.bridge"
    bridge.save(path)
    scores = [
        [tags, {each.tag: round(each.score, 6) for each in bridge.translate(tags, None)}] for tags in ITEMS
    ]
    path.with_suffix(".json").write_text(json.dumps(scores) + "\n")


def save_index():
    names = ("items.tsv", "labels.tsv", "documents.jsonl", "listens.tsv", "tags.tsv")
    files = {name.partition(".")[0]: EXAMPLES / "discovery" / name for name in names}
    index = build_index(Evidence.read(**files, pivot=[HERE.parent / "discovery/pivot.ttl"]))
    path = HERE.parent / f"discovery/saved/version-{INDEX.version}.index"
    index.save(path)
    hits = {query: {hit.item: round(hit.score, 7) for hit in index.search(query, top=8)} for query in QUERIES}
    path.with_suffix(".json").write_text(json.dumps(hits, indent=1) + "\n")


if __name__ == "__main__":
    save_index()
    bridge, annotations = small_bridge(), EXAMPLES / "annotations.tsv"
    weights = pl.DataFrame(
        [
            ("stoner", "Stoner Rock", 0.9),
            ("doom", "Metal", 0.6),
            ("deep house", "House", 0.7),
            ("punk", "Punk", 1.0),
        ],
        schema=["source", "target", "weight"],
        orient="row",
    )
    save(bridge.fit(annotations), "hierarchical")
    save(bridge.with_weights(weights).fit(annotations), "own-weights")
