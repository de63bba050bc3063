"""Tags as people type them, with the core graph as pivot."""

import unicodedata
from functools import cache

import polars as pl
import pytest

import genrebridge as gb

BROAD = ("Hip Hop", "Rock", "Electronic", "Jazz", "Pop", "Classical", "Latin", "World", "Reggae")


@cache
def to(target):
    return gb.Bridge.build(target=target if isinstance(target, str) else list(target))


def first(tag, target):
    return to(target).translate(tag)[0].tag


def assigned(tag, target):
    return {result.tag for result in to(target).assign(tag)}


@pytest.mark.parametrize(
    ("spellings", "genre"),
    [
        (["d+b", "drum'n'bass", "Drum & Bass", "drumnbass", "DnB"], "drum and bass"),
        (["poprock", "Rock/Pop", "pop rock"], "pop rock"),
        (["hip-hop", "hiphop", " HIP  HOP "], "hip hop"),
        (["Forró", "forro", unicodedata.normalize("NFD", "Forró")], "forró"),
        (["Русский рок", "русский рок"], "Russian rock"),
        (["演歌"], "enka"),
        (["bop"], "bebop"),
        (["dancehall"], "dancehall"),
        (["trap"], "trap"),
        (["rock---stoner", "Rock > Stoner"], "stoner rock"),
        (["rock---hardcore"], "hardcore punk"),
        (["electronic---hardcore"], "hardcore techno"),
        (["https://w3id.org/genrebridge/genre/deep-house"], "deep house"),
    ],
)
def test_spellings_reach_their_genre(spellings, genre):
    assert {first(text, "core") for text in spellings} == {genre}


@pytest.mark.parametrize(
    ("text", "genres"),
    [
        ("Jazz; Polka/Salsa, Reggae", {"Jazz", "Polka", "Salsa", "Reggae"}),
        ("Jazz, Funk", {"Jazz", "Funk"}),
        ("Blues\0Rock", {"Blues", "Rock"}),
        ("Drum &amp; Bass; Jazz", {"Drum & Bass", "Jazz"}),
        ("Clasical; Eletronic; Regae", {"Classical", "Electronic", "Reggae"}),
        ("(17)", {"Rock"}),
        ("(17)Rock", {"Rock"}),
        ("(8)(16)Polka", {"Jazz", "Reggae", "Polka"}),
    ],
)
def test_lists_and_id3_numbers(text, genres):
    assert assigned(text, "id3v1") == genres


def test_a_whole_text_is_looked_up_before_it_is_split(shop_bridge):
    assert [reading.tag for reading in shop_bridge.explain("Folk, World, & Country").readings] == [
        "Folk, World, & Country"
    ]
    assert len(shop_bridge.explain("House (Deep / Soulful)").readings) == 1
    tags = {result.tag for result in shop_bridge.assign("Jazz, Folk, World, & Country, Blues")}
    assert tags == {"Jazz", "Folk, World, & Country", "Blues"}


@pytest.mark.parametrize("target", ["id3v1", "core", BROAD])
def test_junk_and_digits_are_no_genre(target):
    junk = [
        "80er Hits",
        "1999",
        "80",
        "311",
        "(999)",
        "Unknown",
        "Music",
        "seen live",
        "People & Blogs",
        "NA",
        "null",
        "?",
    ]
    assert to(target).translate(junk) == []
    assert to(target).unmatched(junk) == junk


def test_moods_addresses_and_english_look_alikes_are_no_genre():
    junk = ["N/A", "Sad", "Party", "Driving", "Box Sets", "www.mp3-house.com", "trace", "salad"]
    assert to("id3v1").unmatched(junk) == junk


def test_a_genre_with_no_place_in_the_target_is_named():
    bridge = to(("Jazz", "Metal"))
    assert assigned("Jazz; Techno", ("Jazz", "Metal")) == {"Jazz"}
    assert bridge.unmatched("Jazz; Techno") == ["Techno"]
    assert bridge.unmatched("Jazz; Reggae", min_confidence=0.5) == ["Reggae"]  # a neighbour is no sure answer


@pytest.mark.parametrize(
    ("text", "unmatched"),
    [
        ("AC/DC", ["AC/DC"]),
        ("Jazz/AC/DC", ["AC/DC"]),
        ("AC/DC; Jazz; seen live", ["AC/DC", "seen live"]),
        ("Zorp/Jazz/Blat", ["Zorp", "Blat"]),
        ("seen live / favourites", ["seen live", "favourites"]),
    ],
)
def test_what_is_no_genre_is_reported_as_typed(text, unmatched):
    assert to(BROAD).unmatched(text) == unmatched


def test_target_tags_that_say_the_same_are_assigned_once():
    target = (
        "Hip-Hop/Rap",
        "Hip-Hop/Rap > Rap",
        "Hip-Hop/Rap > Hip-Hop",
        "Turkish Hip-Hop/Rap",
        "Soul & R&B",
    )
    assert len(assigned("trap", target)) == 1
    assert "Turkish Hip-Hop/Rap" not in assigned("trap", target)
    assert assigned("motown", target) == {"Soul & R&B"}


def test_the_unmatched_item_of_a_list_is_named():
    assert to("id3v1").unmatched(["Jazz; seen live", ""]) == ["seen live"]


@pytest.mark.parametrize(
    ("tag", "target", "expected"),
    [
        ("detroit rap", BROAD, "Hip Hop"),
        ("baroque", BROAD, "Classical"),
        ("cumbia", BROAD, "Latin"),
        ("fado", BROAD, "World"),
        ("rocksteady", BROAD, "Reggae"),
        ("rock---aor", BROAD, "Rock"),
        ("funeral doom metal", ("Metal", "Jazz", "Pop"), "Metal"),
        ("Rock", ("Rock", "Metal"), "Rock"),
        ("Rock", ("Rock", "Rock > Metal"), "Rock"),
        ("dub", ("Reggae", "Ska"), "Reggae"),
        ("Post Rock", ("post-rock", "rock", "post-punk"), "post-rock"),
        ("slayer", ("Slayer", "Pop"), "Slayer"),
        ("thrash metal", ("Pop/Rock", "Jazz"), "Pop/Rock"),
        ("311", ("311", "NA", "null"), "311"),
        ("null", ("311", "NA", "null"), "null"),
    ],
)
def test_the_nearest_tag_that_the_target_has(tag, target, expected):
    assert first(tag, target) == expected
    assert assigned(tag, target) == {expected}


def test_a_repeated_label_activates_every_match():
    bridge = gb.Bridge.build(
        {"a": ["rock---hardcore", "electronic---hardcore"], "b": ["Hardcore"]}, list(BROAD)
    )
    assert [reading.weight for reading in bridge.explain("hardcore").readings] == [pytest.approx(1 / 3)] * 3
    assert [reading.tag for reading in bridge.explain("hardcore", system="b").readings] == ["Hardcore"]
    assert bridge.translate("rock---hardcore")[0].tag == "Rock"
    assert bridge.translate({"a": ["electronic > hardcore"]})[0].tag == "Electronic"
    with pytest.raises(gb.InputError, match="unknown system 'c'"):
        bridge.translate("hardcore", system="c")


def test_a_source_tag_is_named_by_label_id_or_iri(examples):
    bridge = gb.Bridge.build(examples / "shop.ttl", "id3v1")
    names = ["Classical", "Klassik", "G21", "https://example.org/shop/classical"]
    assert len({tuple(bridge.translate(name)) for name in names}) == 1


@pytest.mark.parametrize(("tags", "message"), [(["x" * 3000], "limit is 2,000"), ([None], "must be text")])
def test_bad_tags_are_refused(shop_bridge, tags, message):
    with pytest.raises(gb.InputError, match=message):
        shop_bridge.translate(tags)


def test_a_catalogue_as_the_source_has_the_tags_in_its_cells():
    cells = ["Jazz; Polka/Salsa, Reggae", "(17)", "Rock", "Folk, World, & Country", "Blues/Ska"]
    bridge = gb.Bridge.build({"mine": pl.DataFrame({"item": list("abcde"), "genre": cells})}, "id3v1")
    counts = {
        "Jazz": 1,
        "Polka": 1,
        "Salsa": 1,
        "Reggae": 1,
        "Rock": 2,
        "Folk, World, & Country": 1,
        "Blues/Ska": 1,
    }
    assert {tag.name: tag.count for tag in bridge.source_tags} == counts
    for cell in (cells[0], cells[1], cells[4]):
        assert {result.tag for result in bridge.assign(cell)} == assigned(cell, "id3v1")


@pytest.mark.parametrize("cells", [["Rock", None, "Jazz"], ["Rock; Jazz", "(17)"]])
def test_a_small_catalogue_with_ids_is_not_taken_for_a_vocabulary(cells, small_pivot):
    table = pl.DataFrame({"id": range(len(cells)), "genre": cells})
    bridge = gb.Bridge.build({"mine": table}, ["Rock"], pivot=small_pivot)
    assert [(tag.name, tag.ids) for tag in bridge.source_tags] == [("Jazz", ()), ("Rock", ())]
