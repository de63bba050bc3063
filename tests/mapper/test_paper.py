"""The worked examples of Epure, Khlif and Hennequin (2019), section 3."""

import numpy as np
import pytest
import rdflib

import genrebridge as gb

DBR = "http://dbpedia.org/resource/"
SOURCE = [
    "acid house",
    "rock",
    "rock---stoner",
    "rock---aor",
    "poprock",
    "d+b",
    "rap",
    "deep acid house",
    "xyzzy",
]
TARGET = ["Rock music", "Stoner rock", "House music", "Doom metal", "Pop music"]


def anchors(bridge, tag):
    (reading,) = bridge.explain(tag, top=1).readings
    return {(anchor.concept.removeprefix(DBR), anchor.weight, anchor.rule) for anchor in reading.anchors}


@pytest.fixture(scope="module")
def bridge(small_pivot):
    return gb.Bridge.build({"mine": SOURCE}, TARGET, pivot=small_pivot, mapping="paper")


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("acid house", {("Acid_house", 1, "label")}),
        ("warehouse music", {("Acid_house", 1, "label")}),
        ("stoner", {("Stoner_rock", 1, "parent")}),
        ("rock", {("Rock_music", 1, "in-degree")}),
        ("aor", {("Rock_music", 1, "relatives")}),
        ("poprock", {("Pop_rock", 1, "label")}),
        ("d+b", {("Drum_and_bass", 1, "label")}),
        ("rap", {("Gangsta_rap", 1, "in-degree")}),
        ("deep acid house", {("Acid_house", 0.5, "shared-words"), ("Deep_house", 0.5, "shared-words")}),
        ("xyzzy", set()),
    ],
)
def test_worked_examples(bridge, tag, expected):
    assert anchors(bridge, tag) == expected


def test_shared_concept_genres_break_a_tie_of_shared_words(bridge):
    concepts = {concept for concept, _, _ in anchors(bridge, "doom rock")}
    assert "Rock_music" in concepts
    assert "Doom_metal" not in concepts


def test_forms_are_classified(bridge):
    kinds = {
        str(form).rsplit("/", 1)[1]: str(kind).rsplit("#", 1)[1]
        for form, kind in bridge.graph.subject_objects(rdflib.RDF.type)
        if "/form/" in form
    }
    assert (kinds["deep_house"], kinds["rock"], kinds["deep"]) == ("ComposedGenre", "ConceptGenre", "Concept")


def test_scores_are_summed_cosines_of_anchors_with_their_aliases_and_neighbours(bridge, small_pivot):
    graph = rdflib.Graph().parse(small_pivot)
    concepts = sorted(str(c).removeprefix(DBR) for c in graph.subjects(rdflib.RDF.type))
    neighbours = np.zeros((len(concepts),) * 2)
    for first, relation, last in graph:
        if "dbpedia.org/ontology" in relation and "Redirects" not in relation:
            i, j = (concepts.index(str(end).removeprefix(DBR)) for end in (first, last))
            neighbours[i, j] = neighbours[j, i] = 1

    redirected = ["Acid_house", "Rock_music", "Drum_and_bass", "Drum_and_bass"]

    def z(**weights):
        row = np.array([weights.get(concept, 0) for concept in concepts])
        aliases = [weights.get(concept, 0) for concept in redirected]
        row = np.r_[row + neighbours @ row / 2, aliases]
        return row / np.linalg.norm(row)

    item = z(Stoner_rock=1) + z(Pop_rock=1) + z(Acid_house=0.5, Deep_house=0.5)
    expected = {label: item @ z(**{label.replace(" ", "_"): 1}) for label in TARGET}
    scores = {
        result.tag: result.score
        for result in bridge.translate(["stoner", "poprock", "deep acid house"], None)
    }
    assert scores == pytest.approx(expected, abs=1e-6)


def test_worked_examples_on_the_shared_graphs(data, shared_pivot):
    files = {
        name: next(data.glob(f"acousticbrainz/*-{name}-train.stats"))
        for name in ("lastfm", "tagtraum", "allmusic")
    }
    target = next(data.glob("acousticbrainz/*-discogs-train.stats"))
    bridge = gb.Bridge.build(files, target, pivot=shared_pivot, mapping="paper")
    for tag, concept in [
        ("electronic---acid house", "Acid_house"),
        ("rock---stoner", "Stoner_rock"),
        ("rock", "Rock_music"),
        ("rock---aor", "Arena_rock"),
        ("rock---poprock", "Pop_rock"),
        ("d+b", "Drum_and_bass"),
    ]:
        found = {anchor.concept for reading in bridge.explain(tag).readings for anchor in reading.anchors}
        assert DBR + concept in found, tag
    anchored = [
        bool(each.anchors) for each in bridge.model.anchored((*bridge.source_tags, *bridge.target_tags))
    ]
    assert np.mean(anchored) > 0.97
