import numpy as np
import pytest
import rdflib

import genrebridge as gb


def scores(bridge, *tags):
    return {result.tag: result.score for result in bridge.translate(tags, None)}


def turtle(text):
    prefixes = "@prefix : <https://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> ."
    return rdflib.Graph().parse(data=f"{prefixes} @prefix dbr: <http://dbpedia.org/resource/> . {text}")


def test_narrow_supports_broad_more_than_the_reverse(shop_bridge):
    up, down = scores(shop_bridge, "deep house")["House"], scores(shop_bridge, "house")["Deep House"]
    assert up > 0.5 > down > 0
    assert [result.tag for result in shop_bridge.assign("house")] == ["House"]


def test_each_target_tag_is_its_own_first_translation():
    bridge = gb.Bridge.build(target="id3v1")
    assert [tag.name for tag in bridge.target_tags if bridge.translate(tag.label, 1)[0].tag != tag.name] == []


def test_an_item_is_scored_as_a_whole(shop_bridge):
    together = scores(shop_bridge, "thrash", "doom", "stoner", "hiphop")
    assert 0 <= min(together.values()) < max(together.values()) <= 1
    assert together["Hip Hop"] < scores(shop_bridge, "hiphop")["Hip Hop"]
    assert together["Metal"] > scores(shop_bridge, "thrash", "dub", "bebop", "hiphop")["Metal"]


def test_order_repeats_and_junk_change_nothing(shop_bridge):
    assert shop_bridge.translate(["doom", "dub"]) == shop_bridge.translate(
        ["dub", "seen live", "Doom", "doom"]
    )


def test_an_unlisted_tag_scores_as_if_it_were_listed(examples):
    tags = ["detroit rap", "rock > hardcore", "stoner", "swedish death metal", "Jazz & Blues"]
    listed = gb.Bridge.build({"mine": tags}, examples / "shop.ttl")
    unlisted = gb.Bridge.build(None, examples / "shop.ttl")
    for tag in tags:
        assert scores(unlisted, tag) == pytest.approx(scores(listed, tag), abs=1e-6)


def test_a_row_does_not_depend_on_its_batch(shop_bridge):
    prior, tags = shop_bridge.model.prior, shop_bridge.model.anchored(shop_bridge.source_tags)
    assert np.array_equal(prior.rows(tags), np.vstack([prior.rows([tag]) for tag in tags]))


def test_links_to_the_pivot_outrank_labels(small_pivot):
    source = turtle("""
        :a skos:prefLabel "Art rock" ; skos:exactMatch dbr:Warehouse_music .
        :b skos:prefLabel "Glorp" ; skos:broadMatch dbr:Doom_metal .
    """)
    bridge = gb.Bridge.build({"mine": source}, ["Acid house", "Rock", "Doom metal"], pivot=small_pivot)
    assert [bridge.translate(f"https://example.org/{tag}")[0].tag for tag in "ab"] == [
        "Acid house",
        "Doom metal",
    ]


def test_both_hierarchies_carry_tags_that_the_pivot_lacks(small_pivot):
    bridge = gb.Bridge.build(
        {"mine": ["house > glorp"]}, ["Shelf 9 > House", "Shelf 9 > Blorp", "Rock"], pivot=small_pivot
    )
    assert bridge.translate("glorp")[0].label == "House"
    assert [result.label for result in bridge.translate("blorp")][:2] == ["Blorp", "Shelf 9"]


def test_a_redirect_from_a_narrower_genre_is_no_synonym(small_pivot):
    bridge = gb.Bridge.build(target=["Melodic rock", "Rock", "Pop"], pivot=small_pivot)
    assert scores(bridge, "rock")["Melodic rock"] < 0.7
    assert bridge.translate("punk rock")[0].tag == "Rock"


def test_one_name_under_two_parents_is_a_counterpart_unless_it_is_two_genres():
    target = ["Black music > Gospel", "Church music", "Electronic > Hardcore", "Punk"]
    bridge = gb.Bridge.build({"mine": ["Church music > Gospel music", "Punk > Hardcore"]}, target)
    assert [bridge.translate(tag)[0].label for tag in ("Gospel music", "Hardcore")] == ["Gospel", "Punk"]
