"""Vocabularies and pivots that come as RDF."""

import gzip
import socket

import pytest
import rdflib

import genrebridge as gb

PREFIXES = """
@prefix : <https://example.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix dbo: <http://dbpedia.org/ontology/> .
"""
SKOS = ':s a skos:ConceptScheme ; skos:prefLabel "S" . :rock skos:prefLabel "Röck" . '
SKOS += ':punk skos:prefLabel "Punk" ; skos:broader :rock .'
TREE = {"Röck": [], "Punk": ["Röck"]}
OWL_XML = """<?xml version="1.0"?>
<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="https://example.org/o">
  <Prefix name="rdfs" IRI="http://www.w3.org/2000/01/rdf-schema#"/>
  <Import>http://127.0.0.1:{port}/other.owl</Import>
  <Declaration><Class IRI="https://example.org/rock"/></Declaration>
  <Declaration><Class IRI="https://example.org/Punk"/></Declaration>
  <SubClassOf><Class IRI="https://example.org/Punk"/><Class IRI="https://example.org/rock"/></SubClassOf>
  <AnnotationAssertion>
    <AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>https://example.org/rock</IRI><Literal>Röck</Literal>
  </AnnotationAssertion>
</Ontology>"""


@pytest.fixture
def write(tmp_path):
    def write(text, name="v.ttl"):
        (tmp_path / name).write_text(PREFIXES + text if name.endswith(".ttl") else text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def tree(small_pivot):
    def tree(vocabulary):
        tags = {tag.iri: tag for tag in gb.Bridge.build(target=vocabulary, pivot=small_pivot).target_tags}
        return {tag.name: [tags[parent].name for parent in tag.parents] for tag in tags.values()}

    return tree


@pytest.fixture
def listener():
    """A loopback port that nothing may connect to."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server.getsockname()[1]
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    "text",
    [
        SKOS,
        ':rock rdfs:label "Röck" ; skos:narrower :punk . :punk rdfs:label "Punk" .',
        ':rock xl:prefLabel [ xl:literalForm "Röck" ] . :punk xl:prefLabel :l ; skos:broader :rock . '
        ':l a xl:Label ; xl:literalForm "Punk" .',
        "<https://example.org/R%C3%B6ck> dbo:musicSubgenre :Old . :Old dbo:wikiPageRedirects :Punk .",
        ':rock a owl:Class ; rdfs:label "Röck" ; rdfs:subClassOf owl:Thing . '
        ':Punk rdfs:subClassOf :rock, [ a owl:Restriction ] . :p a owl:ObjectProperty ; rdfs:label "p" .',
        SKOS
        + ' :Genre a owl:Class ; rdfs:label "Genre" . :rock skos:broader <https://example.com/elsewhere> .',
        '_:r skos:prefLabel "Röck" . [] skos:prefLabel "Punk" ; skos:broader _:r .',
        '<#r r> skos:prefLabel "Röck"@en . <#p|> skos:prefLabel "Punk" ; skos:broader <#r r> .',
    ],
    ids=["skos", "narrower", "skos-xl", "dbpedia", "owl", "with a schema", "blank nodes", "untidy iris"],
)
def test_ways_to_write_a_hierarchy(write, tree, text):
    assert tree(write(text)) == TREE


@pytest.mark.parametrize(
    ("syntax", "name"),
    [
        ("xml", "v.rdf"),
        ("pretty-xml", "v.owl"),
        ("turtle", "v.owl"),
        ("nt", "v.nt"),
        ("json-ld", "v.json"),
        ("trig", "v.trig"),
    ],
)
def test_syntaxes(write, tree, syntax, name):
    assert tree(write(rdflib.Graph().parse(data=PREFIXES + SKOS).serialize(format=syntax), name)) == TREE


def test_graphs_compressed_files_and_other_encodings(tmp_path, tree):
    graph = rdflib.Graph().parse(data=PREFIXES + SKOS)
    (tmp_path / "v.ttl.gz").write_bytes(gzip.compress((PREFIXES + SKOS).encode("utf-16")))
    (tmp_path / "v.rdf").write_bytes(graph.serialize(format="xml", encoding="iso-8859-1"))
    assert tree(graph) == tree(tmp_path / "v.ttl.gz") == tree(tmp_path / "v.rdf") == TREE


def test_owl_xml_is_read_without_its_imports(write, tree, listener):
    assert tree(write(OWL_XML.format(port=listener), "v.owx")) == TREE


def test_a_remote_context_is_not_fetched(write, tree, listener):
    with pytest.raises(gb.InputError, match="context"):
        tree(write(f'{{"@context": "http://127.0.0.1:{listener}/c", "@id": "urn:x:a"}}', "v.jsonld"))


def test_cycles_and_repeated_labels(write, tree):
    text = ':a skos:prefLabel "A" ; skos:broader :b . :b skos:prefLabel "B" ; skos:broader :a . '
    text += ':c skos:prefLabel "X" ; skos:broader :a . :d skos:prefLabel "X" . :e skos:prefLabel "X" .'
    assert set(tree(write(text))) == {
        "A",
        "B",
        "B > A > X",
        "X <https://example.org/d>",
        "X <https://example.org/e>",
    }


def test_own_iris_languages_and_notes_are_kept(write, small_pivot):
    text = ':h skos:prefLabel "ハウス"@ja, "Maison"@fr-CA ; skos:notation "7" ; skos:definition "Kept" .'
    bridge = gb.Bridge.build(target=write(text), pivot=small_pivot)
    (result,) = bridge.translate("deep house", lang="ja")
    assert (result.tag, result.label, result.id, result.iri) == (
        "Maison",
        "ハウス",
        "7",
        "https://example.org/h",
    )
    assert bridge.graph.value(rdflib.URIRef(result.iri), rdflib.SKOS.definition) == rdflib.Literal("Kept")


def test_minted_iris_do_not_depend_on_the_other_tags(small_pivot):
    few, many = (gb.Bridge.build(target=tags, pivot=small_pivot) for tags in (["R&B"], ["r&b", "A", "R&B"]))
    assert (
        few.target_tags[0].iri
        == many.target_tags[1].iri
        == "https://w3id.org/genrebridge/vocabulary/target/R%26B"
    )


def test_xml_entities_cannot_explode(write, tree):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    rdf = 'xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
    for body in ("&e10;", ""):
        with pytest.raises(gb.InputError, match=r"entit|amplification"):
            tree(write(f'<!DOCTYPE r [<!ENTITY e0 "ha">{entities}]><r:RDF {rdf}>{body}</r:RDF>', "v.rdf"))


def concepts(*pivots):
    return gb.Bridge.build(target=["x"], pivot=pivots).model.derivation.pivot


def test_redirect_chains_and_loops_end(write):
    text = ":a dbo:wikiPageRedirects :b . :b dbo:wikiPageRedirects :c . :c dbo:wikiPageRedirects :b . "
    text += ":c a dbo:MusicGenre . :d dbo:musicSubgenre :a ; dbo:wikiPageRedirects :d . :x dbo:wikiPageRedirects :y ."
    pivot = concepts(write(text))
    assert (pivot.labels, pivot.edges.tolist()) == (("c", "d"), [[0, 1, 0]])


def test_files_that_share_no_iri_are_joined_by_label(write, small_pivot):
    other = write(
        ':1 skos:prefLabel "house" . :2 skos:prefLabel "Kwaito" ; skos:broader :1 . :3 skos:prefLabel "dnb" .'
    )
    assert set(concepts(other, small_pivot).iris) == {*concepts(small_pivot).iris, "https://example.org/2"}
    assert (
        gb.translate("kwaito", to=["House music", "Rock"], pivot=[small_pivot, other])[0].tag == "House music"
    )


def test_namesakes_in_one_file_stay_apart(write):
    assert len(concepts(write(':a skos:prefLabel "Hardcore" . :b skos:prefLabel "hardcore" .')).iris) == 2


def test_built_in_vocabularies(small_pivot):
    sizes = {
        name: len(gb.Bridge.build(target=name, pivot=small_pivot).target_tags)
        for name in ("id3v1", "families")
    }
    assert sizes == {"id3v1": 192, "families": 25}
    assert gb.translate("funeral doom metal", to="families")[0].tag == "rock"


def test_the_shared_rdf_vocabularies_load_whole(data, small_pivot):
    for path in [*data.glob("doremus/*.ttl"), data / "vocabularies" / "europeana-music-genres.rdf"]:
        typed = set(map(str, rdflib.Graph().parse(path).subjects(rdflib.RDF.type, rdflib.SKOS.Concept)))
        tags = gb.Bridge.build(target=path, pivot=small_pivot).target_tags
        assert {tag.iri for tag in tags} >= typed
        assert len({tag.name for tag in tags}) == len(tags) < 1.02 * len(typed)


def test_a_deprecated_concept_is_read_as_a_source_but_never_given(write):
    path = write(':rap skos:prefLabel "Rap" ; owl:deprecated true . :hh skos:prefLabel "Hip-hop" .')
    bridge = gb.Bridge.build({"old": path}, path)
    assert [tag.name for tag in bridge.source_tags] == ["Hip-hop", "Rap"]
    assert [result.tag for result in bridge.translate("old:rap", None)] == ["Hip-hop"]
