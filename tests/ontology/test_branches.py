"""Limiting a vocabulary to a part of its file."""

import pytest
import rdflib

import genrebridge as gb

THESAURUS = """
@prefix : <https://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix dct: <http://purl.org/dc/terms/> .
:arts skos:prefLabel "Arts" ; skos:narrower :music, :film .
:music skos:prefLabel "Music"@en, "Musik"@de ; skos:notation "780" ; skos:topConceptOf :sounds .
:rock skos:prefLabel "Rock" ; skos:broader :music . :punk skos:prefLabel "Punk" ; skos:broader :rock .
:musical skos:prefLabel "Musical" ; skos:broader :music, :film ; skos:inScheme :pictures .
:film skos:prefLabel "Film" ; skos:inScheme :pictures . :rocks skos:prefLabel "Rock" ; skos:broader :geology .
:geology skos:prefLabel "Geology" . :beat skos:prefLabel "Beat" ; owl:deprecated true ; dct:isReplacedBy :rock .
:sounds a skos:ConceptScheme ; dct:title "Sounds" .
:loud a skos:Collection ; skos:prefLabel "Loud" ; skos:member :punk, :staged .
:staged a skos:OrderedCollection ; skos:memberList (:musical :film) .
"""
MUSIC = {"Music", "Rock", "Punk", "Musical"}


@pytest.fixture
def thesaurus(tmp_path):
    (tmp_path / "all.ttl").write_text(THESAURUS)
    return tmp_path / "all.ttl"


@pytest.mark.parametrize(
    ("branches", "expected"),
    [
        ("music", MUSIC),
        ("all=Musik", MUSIC),
        ({"all": "780"}, MUSIC),
        ("https://example.org/music", MUSIC),
        (["Music > Rock", "Film"], {"Rock", "Punk", "Film", "Musical"}),
        ("Sounds", MUSIC - {"Musical"}),
        ("Loud", {"Punk", "Musical", "Film"}),
    ],
)
def test_subtrees_schemes_and_collections(thesaurus, small_pivot, branches, expected):
    bridge = gb.Bridge.build(thesaurus, ["Jazz"], pivot=small_pivot, branches=branches)
    assert {tag.name for tag in bridge.source_tags} == expected
    assert any("Beat" in tag.former for tag in bridge.source_tags) == ("Rock" in expected)


@pytest.mark.parametrize("branch", ["music", "Loud"])
def test_what_lies_outside_a_branch_stays_out(thesaurus, small_pivot, branch):
    bridge = gb.Bridge.build(thesaurus, ["Jazz"], pivot=small_pivot, branches=branch)
    edited = bridge.update('INSERT DATA { <https://example.org/punk> skos:altLabel "Oi" }')
    assert {tag.name for tag in edited.source_tags} == {tag.name for tag in bridge.source_tags}
    assert (rdflib.URIRef("https://example.org/geology"), None, None) not in bridge.graph


@pytest.mark.parametrize(
    ("branches", "message"),
    [
        ("Opera", "no tag, scheme or collection of 'all', 'target'"),
        ("Rock", "several branches named 'Rock': give one of https://example.org/rock, "),
        ("Film", "say which to limit, as in 'all=Film'"),
        ({"other": "Film"}, "no vocabulary 'other'"),
    ],
)
def test_refusals(thesaurus, small_pivot, branches, message):
    with pytest.raises(gb.InputError, match=message):
        gb.Bridge.build(thesaurus, ["Film"], pivot=small_pivot, branches=branches)


def test_the_command_limits_a_list_and_records_the_branch(run, tmp_path, small_pivot):
    (tmp_path / "store.txt").write_text("Music > Rock\nBooks > Rock\n")
    out = tmp_path / "a.bridge"
    assert (
        run(
            "build", "--to", tmp_path / "store.txt", "--branch", "Music", "--pivot", small_pivot, "-o", out
        ).code
        == 0
    )
    bridge = gb.Bridge.load(out)
    assert [tag.name for tag in bridge.target_tags] == ["Music", "Music > Rock"]
    assert [str(row[0]) for row in bridge.query("SELECT ?b { ?v gb:branch ?b }")] == [
        bridge.target_tags[0].iri
    ]
