"""Vocabularies as libraries publish them."""

import json
from pathlib import Path

import pytest
import rdflib

import genrebridge as gb

FOLDER = Path(__file__).with_name("published")
G = "https://example.org/g/"
PREFIXES = f"""
@prefix : <{G}> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix m: <http://www.loc.gov/mads/rdf/v1#> .
"""


@pytest.fixture
def read(tmp_path, small_pivot):
    def read(source, text=None, **options):
        if text is not None:
            source = tmp_path / source
            source.write_text(PREFIXES + text if source.suffix == ".ttl" else text, encoding="utf-8")
        bridge = gb.Bridge.build(target=source, target_name="v", pivot=small_pivot, **options)
        return {tag.iri: tag for tag in bridge.target_tags}

    return read


def tree(tags):
    return {tag.name: sorted(tags[parent].name for parent in tag.parents) for tag in tags.values()}


@pytest.mark.parametrize(
    "name", ["jskos.ndjson", "jskos-context.json", "jskos-scheme.json", "preflabel-at.csv"]
)
def test_own_iris_languages_and_parents(read, name):
    tags = read(FOLDER / name)
    assert {iri: tag.label for iri, tag in tags.items()} == {
        G + "a": "Jazz",
        G + "b": "House",
        G + "c": "Electronic",
    }
    assert tags[G + "b"].parents == (G + "c",)
    assert tags[G + "c"].labels == (("Electronic", "en", True), ("Elektronische Musik", "de", True))


def test_annif(read):
    plain, multilingual = read(FOLDER / "annif.tsv"), read(FOLDER / "annif-multi.csv")
    assert plain.keys() == multilingual.keys() == {G + "a", G + "b", G + "c"}
    assert plain[G + "a"].label == "Jazz"
    assert (multilingual[G + "c"].label_in("de"), multilingual[G + "c"].ids) == (
        "Elektronische Musik",
        ("78.1",),
    )
    namesakes = read("a.tsv", f"<{G}1>\tGarage\n<{G}2>\tGarage\t78.2\n")
    assert {iri: tag.ids[0] for iri, tag in namesakes.items() if iri.endswith("2")} == {G + "2": "78.2"}
    assert len(namesakes) == 2


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("mads.ttl", {"Popular music": [], "Rock music": ["Popular music"]}),
        ("gnd.ttl", {"Volkslied": [], "Fado": ["Volkslied"]}),
        ("wikidata.ttl", {"rock music": [], "punk rock": ["rock music"]}),
        ("child-ids.json", {"Rock": [], "Punk": ["Rock"]}),
        ("wrapper.json", {"Rock": [], "Shoegaze": ["Rock"], "Jazz": []}),
        ("iri-column.csv", {"Rock music": [], "Jazz": []}),
    ],
)
def test_hierarchies(read, name, expected):
    assert tree(read(FOLDER / name)) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "id,name,child_ids\n1,Rock,2;3\n2,Punk,\n3,Ska,"),
        ("a.csv", 'id,name,children\n1,Rock,"2, 3"\n2,Punk,\n3,Ska,'),
        ("a.csv", "name,subgenres\nRock,Punk|Ska"),
        ("a.csv", f"uri,skos:prefLabel,skos:narrower\n{G}1,Rock,{G}2 {G}3\n{G}2,Punk,\n{G}3,Ska,"),
        ("a.csv", f"uri,notation,label,broader\n{G}1,r,Rock,{G}outside\n{G}2,p,Punk,<{G}1>\n{G}3,s,Ska,r"),
        ("a.csv", "id,name (fr),name (en),parent\n1,Roc,Rock,\n2,,Punk,1\n3,Ska,,1"),
        ("a.csv", "id,label,lang,parent\n1,Roc,fr,\n1,Rock,en,\n2,Punk,en,1\n3,Ska,fr,1"),
        ("a.json", '[{"id":1,"name":"Rock","children":[2,3]},{"id":2,"name":"Punk"},{"id":3,"name":"Ska"}]'),
        (
            "a.json",
            '{"r":{"name":"Rock","child_ids":["p"]},"p":{"name":"Punk"},"s":{"name":"Ska","parent":"r"}}',
        ),
        (
            "a.json",
            '[{"name":{"fr":"Roc","en":"Rock"},"children":[{"name":{"en":"Punk"}},{"name_en":"Ska"}]}]',
        ),
        ("a.json", '{"meta":{"v":1},"data":{"genre_tree":{"Rock":["Punk","Ska"]}}}'),
        (
            "a.jsonl",
            '{"id":1,"name":{"en":"Rock"}}\n{"id":2,"name":{"en":"Punk"},"parent":1}\n{"id":3,"name":"Ska","parent":1}',
        ),
        (
            "a.ttl",
            ":called rdfs:subPropertyOf :named . :named rdfs:subPropertyOf skos:prefLabel . "
            ":kindOf rdfs:subPropertyOf skos:broader . :has owl:inverseOf :kindOf . "
            ':1 :called "Rock" ; :has :3 . :2 :named "Punk" ; :kindOf :1 . :3 :called "Ska" .',
        ),
        (
            "a.ttl",
            ":Genre rdfs:subClassOf skos:Concept . skos:broadMatch rdfs:subPropertyOf skos:broader . "
            ':Rock a :Genre ; skos:narrower :Punk, :Ska . :Ska skos:broadMatch :Punk . :x rdfs:label "No tag" .',
        ),
    ],
)
def test_other_ways_to_write_one_tree(read, name, text):
    assert tree(read(name, text)) == {"Rock": [], "Punk": ["Rock"], "Ska": ["Rock"]}


def test_jskos_in_python_with_open_sets_and_a_deprecated_concept(read):
    records = [
        {
            "uri": G + "a",
            "prefLabel": {"en": "Jazz", "-": "…"},
            "altLabel": {"en": ["Jass"]},
            "narrower": [None],
        },
        {"uri": G + "b", "prefLabel": {"en": "Old"}, "deprecated": True, "replacedBy": [{"uri": G + "a"}]},
    ]
    (tag,) = read(records).values()
    assert tag.labels == (("Jass", "en", False), ("Jazz", "en", True))
    assert read("a.json", json.dumps({"concepts": records})) == {tag.iri: tag}


def test_mads_variants_and_deprecated_headings(read):
    text = ':a a m:Authority ; m:authoritativeLabel "Rock" ; m:hasVariant [ a m:Variant ; m:variantLabel "Roll" ] . '
    (tag,) = read(
        "a.ttl", text + ':b a m:DeprecatedAuthority ; m:variantLabel "Beat" ; m:useInstead :a .'
    ).values()
    assert tag.labels == (("Rock", "", True), ("Roll", "", False))


def test_columns_of_skos_properties(tmp_path, small_pivot):
    (tmp_path / "a.csv").write_text(
        "id,label,altLabel@de,skos:exactMatch,deprecated,replaced_by\n"
        f"1,Folk,Volksmusik|Volkslied,{G}folk,no,\n2,Ethnic,,,yes,1\n"
    )
    bridge = gb.Bridge.build(target=tmp_path / "a.csv", pivot=small_pivot)
    (tag,) = bridge.target_tags
    assert [label.text for label in tag.labels if label.language == "de"] == ["Volkslied", "Volksmusik"]
    assert bridge.graph.value(rdflib.URIRef(tag.iri), rdflib.SKOS.exactMatch) == rdflib.URIRef(G + "folk")
    assert (None, rdflib.DCTERMS.isReplacedBy, rdflib.URIRef(tag.iri)) in bridge.graph


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "id,name,child_ids\n1,Rock,7", "'Rock' has the child '7', but no row has that id"),
        ("a.csv", f"uri,label\n{G}1,Rock\n{G}1,Pop", "belongs to both 'Pop' and 'Rock'"),
        ("a.csv", "name,styles\nRock,Punk", "whether 'name' names items or tags.*--tag-column"),
        ("a.tsv", f"<{G}1>\tRock\nPop\t2", "each row must be an IRI"),
        ("a.ttl", " ".join(f":{n + 1} skos:broader :{n} ." for n in range(3000)), "more than 100 levels"),
        (
            "a.ttl",
            " ".join(f":{(n + 1) % 300} skos:broader :{n} ." for n in range(300)),
            "more than 100 levels",
        ),
    ],
    ids=["child", "iri", "kind", "annif", "chain", "ring"],
)
def test_refusals(read, name, text, message):
    with pytest.raises(gb.InputError, match=message):
        read(name, text)


def test_the_tag_column_settles_a_doubt(read):
    text = "name,genre\nA,rock\nB,rock\n"
    assert [(tag.name, tag.count) for tag in read("a.csv", text, tag_columns="genre").values()] == [
        ("rock", 2)
    ]
    assert tree(read("a.csv", text, tag_columns={"v": "name"})) == {"A": [], "B": []}
    assert tree(read("a.csv", "x,y\n1,Jazz", tag_columns="v=y")) == {"Jazz": []}
