"""What the graph says of where a genre is filed, as it shows in answers and their confidence."""

import pytest

import genrebridge as gb

PIVOT = """
@prefix : <http://example.org/> .
@prefix gb: <https://w3id.org/genrebridge/ontology#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:jazz a skos:Concept ; skos:prefLabel "jazz" .
:blues a skos:Concept ; skos:prefLabel "blues" .
:bebop a skos:Concept ; skos:prefLabel "bebop" ; skos:broader :jazz .
:swing a skos:Concept ; skos:prefLabel "swing" ; skos:broader :jazz ; gb:sometimesFiledUnder :blues .
:ragtime a skos:Concept ; skos:prefLabel "ragtime" ; skos:broader :jazz ; gb:oftenFiledUnder :blues .
:stride a skos:Concept ; skos:prefLabel "stride" ; skos:broader :ragtime .
:dixieland a skos:Concept ; skos:prefLabel "dixieland" ; skos:broader :bebop .
"""


@pytest.fixture
def first_answers(tmp_path):
    (tmp_path / "pivot.ttl").write_text(PIVOT)

    def first_answers(target, *texts):
        bridge = gb.Bridge.build(target=target, pivot=tmp_path / "pivot.ttl")
        return [next(iter(bridge.assign(text, min_confidence=0)), None) for text in texts]

    return first_answers


def test_a_genre_that_is_filed_elsewhere_too_is_less_sure_and_so_are_its_subgenres(first_answers):
    answers = first_answers(["Jazz", "Blues"], "bebop", "swing", "ragtime", "dixieland", "stride")
    assert {answer.tag for answer in answers} == {"Jazz"}
    firm, sometimes, often, under_firm, under_often = (answer.confidence for answer in answers)
    assert firm > sometimes > often
    assert under_firm > under_often


def test_a_shelf_that_the_target_lacks_is_no_rival(first_answers):
    firm, often = first_answers(["Jazz", "Polka"], "bebop", "ragtime")
    assert firm.confidence == often.confidence


def test_a_broader_tag_is_less_sure_beside_tags_for_its_kinds(first_answers):
    (alone,), (beside,) = (first_answers(["Jazz", other], "bebop") for other in ("Polka", "Swing"))
    assert (alone.tag, beside.tag) == ("Jazz", "Jazz")
    assert alone.confidence > beside.confidence


def test_a_neighbours_neighbour_is_not_written():
    bridge = gb.Bridge.build(target=["Folk", "Jazz"])
    assert bridge.assign("k-pop") == []
    assert [each.tag for each in bridge.assign("bluegrass")] == ["Folk"]


def test_a_christian_shelf_takes_no_other_faith():
    texts = ("religious", "naat", "bhajan", "Telugu devotional", "Buddhist chant")
    bridge = gb.Bridge.build(target=["Christian & Gospel", "Rock"])
    assert [text for text in texts if bridge.assign(text, min_confidence=0.2)] == ["religious"]
    bridge = gb.Bridge.build(target=["Religious", "Rock"])
    assert [bridge.assign(text)[0].tag for text in texts] == ["Religious"] * len(texts)


def test_an_inflected_word_is_little_cause_for_doubt():
    assert [each.tag for each in gb.Bridge.build(target="id3v1").assign("советская эстрада")] == ["Pop"]


def test_a_genre_with_no_shelf_above_it_goes_where_it_is_also_filed(first_answers):
    firm, often = first_answers(["Blues", "Polka"], "bebop", "stride")
    assert firm is None
    assert (often.tag, often.how) == ("Blues", "near Blues")
