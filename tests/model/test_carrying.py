import csv
import io
import random
from pathlib import Path

import pytest

import genrebridge as gb
from genrebridge.alignment.formats.pairs import NoMatch, Pair, Relation

SHELVES = ["Pop", "Rock", "Punk", "Electronic", "Deep House", "Jazz", "Reggae", "Shelf A", "Shelf B"]


@pytest.fixture(scope="module")
def bridge():
    return gb.Bridge.build(target=SHELVES)


def written(bridge, *tags):
    return [each.tag for each in bridge.assign(list(tags))]


@pytest.mark.parametrize(
    ("decisions", "tag", "expected"),
    [
        ({"indie": "Shelf A"}, "leeds indie", ["Shelf A"]),
        ({"indie": "Shelf A"}, "indie jazz", ["Jazz"]),
        ({"house": "Shelf A"}, "acid house", ["Shelf A"]),
        ({"house": "Shelf A"}, "techno", ["Electronic"]),
        ({"house": ["Shelf A", "Shelf B"]}, "acid house", ["Shelf A", "Shelf B"]),
        ({"metal": "Shelf A"}, "grindcore", ["Shelf A"]),
        ({"estonian jazz": "Shelf A"}, "estonian free jazz", ["Shelf A"]),
        ({"estonian jazz": "Shelf A"}, "swedish free jazz", ["Jazz"]),
        ({"zorblat": "Shelf A"}, "swedish zorblat", ["Shelf A"]),
        ({"rock": "Shelf A"}, "lovers rock", ["Reggae"]),
        # The nearest decision wins.
        ({"metal": "Shelf A", "death metal": "Shelf B"}, "swedish melodic death metal", ["Shelf B"]),
        ({"metal": "Shelf A", "death metal": "Shelf B"}, "black metal", ["Shelf A"]),
        ({"jazz": "Shelf A", "polish jazz": "Shelf B"}, "deep polish jazz", ["Shelf B"]),
        # A closer target, or a decision of its own, stops it.
        ({"house": "Shelf A"}, "deep house", ["Deep House"]),
        ({"house": "Shelf A"}, "german deep house", ["Deep House"]),
        ({"rock": "Shelf A"}, "skate punk", ["Punk"]),
        ({"house": "Shelf A", "acid house": "Pop"}, "acid house", ["Pop"]),
        # No genre is one decision too.
        ({"house": None}, "acid house", []),
        ({"house": None}, "deep house", ["Deep House"]),
        ({"house": None, "acid house": "Pop"}, "dutch acid house", ["Pop"]),
        # Sent to a genre that it blends with, a word may have meant the blend.
        ({"dance": "Pop"}, "techno", ["Electronic"]),
        ({"dance": "Pop"}, "swedish dance", ["Pop"]),
        ({"dance": "Pop"}, "eurodance", ["Pop"]),
        ({"dance": "Shelf A"}, "techno", ["Shelf A"]),
        # It is about one sense of a word.
        ({"hardcore": "Electronic"}, "leeds hardcore", ["Electronic"]),
        ({"hardcore": "Electronic"}, "melodic hardcore", ["Punk"]),
        (
            {"Jazz > Rock": "Shelf A", "Children's Music > Techno": "Shelf A"},
            "minimal techno",
            ["Electronic"],
        ),
    ],
)
def test_where_a_decision_reaches(bridge, decisions, tag, expected):
    decided = bridge.with_decisions(decisions)
    assert written(decided, tag) == expected
    assert decided.unmatched([tag]) == ([] if expected else [tag])
    assert [each.tag for each in decided.translate(tag, top=1)] == expected[:1]


def test_how_and_explain_name_the_decision(bridge, tmp_path):
    bridge.with_decisions({"house": "Shelf A", "jazz": "Jazz"}).save(tmp_path / "a.bridge")
    decided = gb.Bridge.load(tmp_path / "a.bridge")
    assert decided.assign("acid house")[0].how == "your decision on house"
    assert "your decision on house" in str(decided.explain("acid house"))
    assert decided.assign("bebop")[0].how == bridge.assign("bebop")[0].how


def test_down_a_source_tree_but_not_from_a_heading():
    tree = {"Late Shows": {"Owls": ["Quiet Hour"], "Jazz": []}, "Other": ["Bebop", "Zorblat"]}
    bridge = gb.Bridge.build({"mine": tree}, SHELVES)
    decided = bridge.with_decisions({"Late Shows": "Shelf A", "Other": "Shelf B"})
    tags = ("Quiet Hour", "Jazz", "Bebop", "Zorblat")
    assert [written(decided, tag) for tag in tags] == [["Shelf A"], ["Jazz"], ["Jazz"], ["Shelf B"]]
    assert written(decided.with_decisions({"Owls": None}), "Quiet Hour") == []


def test_learned_weights_do_not_write_what_a_carried_decision_rules_out(shop_bridge, examples):
    fitted = shop_bridge.fit(examples / "annotations.tsv")
    decided = fitted.with_decisions({"techno": "Jazz", "reggae": None})
    assert written(decided, "minimal techno") == written(decided, "swedish techno") == ["Jazz"]
    assert (written(decided, "dub"), decided.unmatched(["dub"])) == ([], ["dub"])


def test_the_command_takes_a_table_of_corrections(run, examples):
    corrections = Path(__file__).parent.parent / "data" / "mappings" / "two-columns.csv"
    tags = ("leeds indie", "chillout", "fado")
    result = run(
        "translate",
        *tags,
        "--to",
        examples / "shop.ttl",
        "--decisions",
        corrections,
        "--assign",
        "--format",
        "csv",
    )
    rows = [(row["tag"], row["how"]) for row in csv.DictReader(io.StringIO(result.out))]
    assert rows == [("Rock", "your decision on indie"), ("Ambient", "your decision")]
    assert "no match for 'fado'" in result.err


def redefined(bridge, name, genre=None, relation=Relation.CLOSE, **facts):
    iri = next(tag.iri for tag in bridge.target_tags if tag.name == name)
    if genre is None:
        return bridge.with_decisions([NoMatch(iri, of_target=True, reviewed=True)])
    pair = Pair(iri, relation, "", object_label=genre, of_target=True, reviewed=True, **facts)
    return bridge.with_decisions([pair])


@pytest.mark.parametrize("mapping", ["diffusion", "paper"])
def test_a_target_tag_means_another_genre(mapping, small_pivot, tmp_path):
    bridge = gb.Bridge.build(target=["Rock", "Pop", "Trap"], pivot=small_pivot, mapping=mapping)
    redefined(bridge, "Trap", "House music").save(tmp_path / "a.bridge")
    decided = gb.Bridge.load(tmp_path / "a.bridge")
    for each in (decided, gb.Bridge.from_graph(decided.graph)):
        assert each.translate("acid house", top=1)[0].tag == "Trap"
        assert written(each, "Trap") == ["Trap"]
    assert "Trap" not in written(bridge, "acid house")


def test_a_target_tag_is_a_kind_of_a_genre_or_is_not_one():
    bridge = gb.Bridge.build(target=["Rock", "Electronic", "House"])
    assert written(bridge, "acid house") == ["House"]
    assert written(redefined(bridge, "House", "rock", Relation.BROAD), "acid house", "grunge") == [
        "Electronic",
        "Rock",
    ]
    assert written(redefined(bridge, "House", "house", negated=True), "acid house") == ["Electronic"]


def test_a_target_tag_that_is_no_genre_is_never_written_and_its_children_still_are(tmp_path):
    bridge = gb.Bridge.build(target={"Electronic": {"House": ["Techno", "Lobby"]}, "Jazz": []})
    redefined(bridge, "House").save(tmp_path / "a.bridge")
    decided = gb.Bridge.load(tmp_path / "a.bridge")
    assert written(decided, "House", "acid house", "minimal techno") == ["Electronic", "Techno"]
    assert "House" not in [each.tag for each in decided.translate("house")]
    assert [each.tag for each in decided.assign("techno", ancestors=True)] == ["Techno", "Electronic"]
    assert [each.tag for each in decided.assign("techno", depth=1)] == ["Electronic"]


@pytest.mark.parametrize("is_fitted", [False, True])
def test_after_rejections_every_tag_is_used_or_reported_and_nothing_unlikely_is_written(
    shop_bridge, examples, is_fitted
):
    bridge = shop_bridge.fit(examples / "annotations.tsv") if is_fitted else shop_bridge
    sources, chance = {tag.name: tag.iri for tag in bridge.source_tags}, random.Random(3)
    rejected = {name: set() for name in sources}
    for _ in range(4):
        answers = [(name, each) for name in sources for each in bridge.assign(name) if chance.random() < 0.8]
        for name, each in answers:
            rejected[name].add(each.tag)
        bridge = bridge.with_decisions(
            [
                Pair(sources[name], Relation.BROAD, each.iri, negated=True, reviewed=True)
                for name, each in answers
            ]
        )
        summaries = []
        table = bridge.translate_items(
            [{"genre": name} for name in sources], add_column="shelf", report=summaries.append
        )
        reported = {each.tag for each in summaries[0].unmatched}
        assert reported == set(bridge.unmatched(list(sources)))
        for name, cell in table.rows():
            results = bridge.assign(name)
            assert bool(cell) == bool(results) == (name not in reported), name
            assert all(each.tag not in rejected[name] and each.confidence >= 0.2 for each in results), name


def test_confirming_an_answer_leaves_a_compound_on_its_own_shelf():
    decided = gb.Bridge.build(target=["Techno", "Euro-Techno"]).with_decisions({"tekno": "Techno"})
    assert [each.tag for each in decided.assign("euro tekno")] == ["Euro-Techno"]


def test_a_list_whose_namesake_is_rejected_takes_its_next_route(tmp_path):
    (tmp_path / "a.csv").write_text(
        "subject_label,predicate_id,object_label,predicate_modifier\nbebop / dub,exact,Bebop / Dub,Not"
    )
    bridge = gb.Bridge.build({"a": ["bebop / dub"]}, ["Bebop / Dub", "Jazz"])
    assert [each.tag for each in bridge.with_decisions(tmp_path / "a.csv").assign("bebop / dub")] == ["Jazz"]


def test_a_decision_on_a_second_parent_leaves_a_tag_with_its_head():
    decided = gb.Bridge.build(target=["Electronic", "New Age"]).with_decisions({"ambient": "New Age"})
    assert [decided.assign(tag)[0].tag for tag in ("dark ambient", "ambient house")] == [
        "New Age",
        "Electronic",
    ]


def test_overruling_a_translation_leaves_the_genre_alone():
    bridge = gb.Bridge.build(target=["Electronic", "Pop"])
    assert bridge.assign("хаус")[0].tag == "Electronic"
    decided = bridge.with_decisions({"хаус": "Pop"})
    assert [decided.assign(tag)[0].tag for tag in ("хаус", "house", "deep house")] == [
        "Pop",
        "Electronic",
        "Electronic",
    ]
