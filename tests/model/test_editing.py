"""The graph is the source of truth: change a triple, and the scores change."""

import polars as pl
import pytest
import rdflib

import genrebridge as gb

TAG = "<https://w3id.org/genrebridge/vocabulary/mine/glorp>"
ANNOTATIONS = pl.DataFrame(
    {
        "item": ["1", "1", "2", "2"],
        "system": ["mine", "target"] * 2,
        "tag": ["punk rock", "Rock", "acid house", "House"],
    }
)


@pytest.fixture(scope="module")
def bridge(small_pivot):
    sources = {"mine": ["glorp", "gangsta rap", "punk rock", "acid house"]}
    return gb.Bridge.build(sources, ["House", "Rock", "Trap"], pivot=small_pivot)


def best(bridge, tag):
    return [result.tag for result in bridge.translate(tag, 1)]


@pytest.mark.parametrize(
    ("update", "tag", "after"),
    [
        ("INSERT DATA { dbr:Trap_music dbo:musicSubgenre dbr:Gangsta_rap }", "gangsta rap", ["Trap"]),
        (
            "INSERT DATA { GRAPH graph:pivot { dbr:Gangsta_rap skos:broader dbr:House_music } }",
            "gangsta rap",
            ["House"],
        ),
        ('INSERT DATA { dbr:Deep_house skos:altLabel "glorp" }', "glorp", ["House"]),
        ('INSERT DATA { dbr:Glorp rdfs:label "Glorp" ; skos:broader dbr:Rock_music }', "glorp", ["Rock"]),
        (f"INSERT DATA {{ {TAG} skos:exactMatch dbr:Art_rock }}", "glorp", ["Rock"]),
        (
            f"INSERT DATA {{ {TAG} skos:broadMatch <{TAG[1:].replace('mine/glorp', 'target/Trap')} }}",
            "glorp",
            ["Trap"],
        ),
        (f'INSERT DATA {{ {TAG} skos:altLabel "Latin trap" }}', "glorp", ["Trap"]),
        (
            'INSERT DATA { <urn:x:1> skos:inScheme vocabulary:target ; skos:prefLabel "Glorp" }',
            "glorp",
            ["Glorp"],
        ),
    ],
)
def test_an_update_reaches_the_scores(bridge, update, tag, after):
    assert best(bridge.update(update), tag) == after
    assert best(bridge, tag) == []


def test_a_deleted_edge_stays_deleted(bridge):
    updated = bridge.update("DELETE WHERE { dbr:Stoner_rock skos:broader ?parent }")
    assert [step.relation for step in bridge.explain("stoner rock", "Rock").readings[0].links[0].path][
        1
    ] == "subgenre of"
    assert updated.explain("stoner rock", "Rock").readings[0].links[0].path[1].relation == "named after"


def test_an_update_that_changes_nothing_gives_the_same_bridge(shop_bridge, tmp_path):
    shop_bridge.save(tmp_path / "a")
    shop_bridge.update("DELETE DATA { dbr:A dbo:derivative dbr:B }").save(tmp_path / "b")
    gb.Bridge.from_graph(shop_bridge.graph).save(tmp_path / "c")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() == (tmp_path / "c").read_bytes()


@pytest.mark.parametrize("learner", ["map", "hierarchical"])
def test_a_changed_triple_changes_the_fitted_model(bridge, learner):
    def trap(bridge):
        return next((result.score for result in bridge.translate("gangsta rap") if result.tag == "Trap"), 0)

    update = "INSERT DATA { dbr:Gangsta_rap skos:broader dbr:Trap_music }"
    fitted = bridge.fit(ANNOTATIONS, learner=learner)
    assert trap(bridge.update(update).fit(ANNOTATIONS, learner=learner)) > trap(fitted)
    assert trap(fitted.update(update)) > trap(fitted)


def test_learning_outlasts_a_change_of_target_tags(bridge):
    fitted = bridge.fit(ANNOTATIONS)
    updated = fitted.update(
        'INSERT DATA { <urn:x:1> skos:inScheme vocabulary:target ; skos:prefLabel "Art rock" }'
    )
    assert updated.learner == "hierarchical"
    assert (best(updated, "acid house"), best(updated, "art rock")) == (["House"], ["Art rock"])


def test_a_snapshot_can_be_edited_with_rdflib(bridge):
    dataset = bridge.graph
    dataset.add((rdflib.URIRef(TAG[1:-1]), rdflib.SKOS.altLabel, rdflib.Literal("deep house")))
    assert best(gb.Bridge.from_graph(dataset), "glorp") == ["House"]
    assert best(gb.Bridge.from_graph(bridge.graph), "glorp") == []


@pytest.mark.parametrize(
    ("update", "message"),
    [
        ("INSERT DATA { oops", "SPARQL|syntax|expected"),
        ("LOAD <http://127.0.0.1:9/x.ttl>", "LOAD"),
        ("DROP ALL", "gb:Bridge"),
        ("DROP GRAPH vocabulary:target", "holds no concepts"),
        ("INSERT DATA { GRAPH <urn:x:g> { dbr:A dbo:derivative dbr:B } }", "no graph <urn:x:g>"),
        ("INSERT DATA { GRAPH graph:pivto { dbr:A dbo:derivative dbr:B } }", "no graph"),
        (f"INSERT DATA {{ {TAG} gb:anchor [ gb:pivotConcept dbr:Art_rock ] }}", "skos:exactMatch"),
    ],
)
def test_bad_updates_are_refused(bridge, update, message):
    with pytest.raises(gb.InputError, match=message):
        bridge.update(update)


def test_own_weights_stand_in_for_the_mapping(bridge, tmp_path):
    table = pl.DataFrame(
        {
            "source": ["glorp", "glorp", "punk rock"],
            "target": ["Trap", "Rock", "Rock"],
            "weight": [0.5, 0.25, 0.5],
        }
    )
    bridge.with_weights(table).save(tmp_path / "x.bridge")
    own = gb.Bridge.load(tmp_path / "x.bridge")
    assert [result[:2] for result in own.translate(["glorp", "punk rock", "acid house"])] == [
        ("Rock", 0.75),
        ("Trap", 0.5),
    ]
    halved = own.update(
        "DELETE { ?w gb:weight 0.5e0 } INSERT { ?w gb:weight 0.125 } WHERE { ?w a gb:OwnWeight ; gb:weight 0.5e0 }"
    )
    assert best(halved, "glorp") == ["Rock"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("zydeco", "Rock", "1"), "no source vocabulary has"),
        (("glorp", "Ska", "1"), "no tag 'Ska'"),
        (("glorp", "Rock", "x"), "a number"),
    ],
)
def test_bad_weights_are_refused(bridge, row, message):
    with pytest.raises(gb.InputError, match=message):
        bridge.with_weights(pl.DataFrame([row], ["source", "target", "weight"], orient="row"))


def test_blank_nodes_of_two_updates_stay_apart(bridge):
    for label in ("Art rock", "Pop rock"):
        bridge = bridge.update(
            f'INSERT DATA {{ [] skos:inScheme vocabulary:target ; skos:prefLabel "{label}" }}'
        )
    assert {"Art rock", "Pop rock"} <= {tag.name for tag in bridge.target_tags}
