import os
import subprocess
import sys

import networkx as nx
import pytest
import rdflib
from rdflib import SKOS, URIRef

from genrebridge import Bridge
from genrebridge.alignment.formats.pairs import Pair, Relation
from genrebridge.alignment.formats.reading import read_alignment
from genrebridge.alignment.formats.statements import row_triple
from tests.checkers import hermit, skos_violations, sssom_py_triples

SHOP, RADIO = "https://example.org/shop/", "https://w3id.org/genrebridge/vocabulary/radio/"
DBR = "http://dbpedia.org/resource/"
FILES = {"skos": "a.ttl", "owl": "a.owl", "sssom": "a.sssom.tsv", "alignment": "a.rdf"}


@pytest.fixture(scope="module", params=["examples", "doremus", "acousticbrainz"])
def bridge(request, shop):
    if request.param == "examples":
        return shop.with_decisions([Pair(RADIO + "dub", Relation.BROAD, SHOP + "reggae", negated=True)])
    if request.param == "doremus":
        return request.getfixturevalue("doremus")["diabolo"]
    data = request.getfixturevalue("data")
    files = {path.stem.split("-")[2]: path for path in (data / "acousticbrainz").glob("*.stats")}
    sources = {name: files[name] for name in ("lastfm", "tagtraum")}
    pivot = [data / "graphs" / "wikipedia-2026.nt", data / "graphs" / "dbpedia-2015.nt"]
    return Bridge.build(sources, files["discogs"], target_name="discogs", pivot=pivot)


def triples(alignment):
    return {pair.triple for pair in alignment.pairs}


def test_each_format_reads_back_to_the_same_alignment(bridge, tmp_path):
    for format, name in FILES.items():
        written = bridge.export(tmp_path / name, format=format)
        read = read_alignment(tmp_path / name)
        assert triples(read) == triples(written) != set()
        assert format == "skos" or set(read.pairs) == set(written.pairs)
        assert format in ("skos", "alignment") or set(read) == set(written)


def test_pyshacl_finds_no_clash_that_the_vocabularies_lack(bridge, tmp_path):
    bridge.export(tmp_path / "a.ttl")
    mappings = rdflib.Graph().parse(tmp_path / "a.ttl")
    vocabularies = bridge.query(
        """CONSTRUCT { ?s ?p ?o } { ?v gb:name [] GRAPH ?v { ?s ?p ?o }
           FILTER (?p IN (skos:broader, skos:related, skos:exactMatch)) }"""
    ).graph
    own_faults = skos_violations(vocabularies)
    assert skos_violations(vocabularies + mappings) == own_faults
    narrower, broader = next(mappings.subject_objects(SKOS.broadMatch))
    assert skos_violations(mappings.add((broader, SKOS.relatedMatch, narrower)))


def test_sssom_py_keeps_every_row(bridge, tmp_path):
    written = bridge.export(tmp_path / "a.sssom.tsv")
    expected = [tuple(term.value for term in row_triple(row)) for row in written]
    assert sorted(sssom_py_triples(tmp_path / "a.sssom.tsv")) == sorted(expected)


def test_the_reasoner_finds_the_owl_consistent(bridge, tmp_path):
    pair = bridge.export(tmp_path / "a.owl").pairs[0]
    world = hermit(tmp_path / "a.owl", tmp_path)
    assert world[pair.object] in world[pair.relation.iri][world[pair.subject]]


def test_the_reasoner_follows_the_class_axioms(shop, tmp_path):
    shop.export(tmp_path / "a.owl", class_axioms=True)
    world = hermit(tmp_path / "a.owl", tmp_path)
    assert world[SHOP + "jazz"] in world[RADIO + "bebop"].ancestors()


@pytest.mark.parametrize("bridge", ["acousticbrainz"], indirect=True)
def test_another_process_with_another_hash_seed_writes_the_same_bytes(bridge, tmp_path):
    bridge.save(tmp_path / "a.bridge")
    bridge.export(tmp_path / "a.nq")
    command = [
        sys.executable,
        "-c",
        "from genrebridge.cli import main; main()",
        "export",
        "a.bridge",
        "-o",
        "b.nq",
    ]
    subprocess.run(command, cwd=tmp_path, env={**os.environ, "PYTHONHASHSEED": "7"}, check=True)
    assert (tmp_path / "a.nq").read_bytes() == (tmp_path / "b.nq").read_bytes()


def test_publishing_options(run, shop_file, tmp_path):
    options = ["--license", "https://example.org/cc0", "--creator", "https://orcid.org/1", "--title", "Radio"]
    options += ["--base", "https://example.org/id", "--min-confidence", "0.9"]
    assert run("export", shop_file, "-o", tmp_path / "a.jsonld", *options).code == 0
    read = read_alignment(tmp_path / "a.jsonld")
    assert (read.metadata.license, read.metadata.creators) == (
        "https://example.org/cc0",
        ("https://orcid.org/1",),
    )
    assert read.metadata.id == "https://example.org/id/radio-to-shop"
    assert ("https://example.org/id/radio/punk", "exact", SHOP + "punk") in triples(read)
    proposed = Bridge.load(shop_file).alignment().pairs
    assert len(read.pairs) == sum(pair.confidence >= 0.9 for pair in proposed) < len(proposed)


def test_one_source_of_several(tmp_path):
    bridge = Bridge.build({"a": ["jazz"], "b": ["bebop"]}, ["Jazz"])
    written = bridge.export(tmp_path / "a.rdf", format="alignment", system="b")
    assert [pair.subject_label for pair in written.pairs] == ["bebop"]
    assert read_alignment(tmp_path / "a.rdf").metadata.subject_source.endswith("/vocabulary/b")


def test_anchors_as_an_alignment_to_dbpedia(tmp_path):
    bridge = Bridge.build({"a": ["bebop", "stoner", "swedish bebop", "Funk / Soul", "seen live"]}, ["Pop"])
    written = bridge.export(tmp_path / "a.tsv", anchors=True)
    assert {(pair.subject_label, pair.relation, pair.object.removeprefix(DBR)) for pair in written.pairs} == {
        ("bebop", "exact", "Bebop"),
        ("stoner", "close", "Stoner_rock"),
        ("swedish bebop", "broad", "Bebop"),
        ("Funk / Soul", "narrow", "Funk"),
        ("Funk / Soul", "narrow", "Soul_music"),
    }
    assert [row.subject_label for row in written.unmatched] == ["seen live"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_whole_graph(run, examples, tmp_path):
    shop_file = tmp_path / "a.bridge"
    shop = Bridge.build(examples / "radio.txt", examples / "shop.ttl", pivot=examples / "shop.ttl")
    shop.save(shop_file)
    shop.export(tmp_path / "a.nq")
    trig = rdflib.Dataset().parse(data=run("export", shop_file, "--format", "graph").out, format="trig")
    assert set(trig.quads()) == set(rdflib.Dataset().parse(tmp_path / "a.nq").quads())
    mapping = URIRef(RADIO + "nu_jazz"), SKOS.broadMatch, URIRef(SHOP + "jazz")
    assert mapping in trig.graph(URIRef("https://w3id.org/genrebridge/graph/alignment"))
    assert Bridge.from_graph(trig).alignment() == shop.alignment()


def test_graphml(shop, tmp_path):
    shop.export(tmp_path / "a.graphml")
    graph = nx.read_graphml(tmp_path / "a.graphml", force_multigraph=True)
    assert graph.nodes[SHOP + "jazz"] == {"label": "Jazz", "role": "target", "vocabulary": "shop"}
    assert {kind for _, _, kind in graph.out_edges(RADIO + "bebop", "kind")} == {"anchor", "broadMatch"}
    assert len({key for _, _, key in graph.edges(keys=True)}) == graph.number_of_edges()


def test_awkward_labels_stay_text(examples, tmp_path):
    labels = [
        'say "hi"',
        "<script>x</script>",
        "} DROP ALL",
        "two\nlines",
        "=cmd()",
        "#hash",
        "演歌",
        "NA",
        "a\\b.",
    ]
    bridge = Bridge.build({"my list": labels}, labels, pivot=examples / "shop.ttl")
    for format, name in FILES.items():
        bridge.export(tmp_path / name, format=format)
        assert {pair.subject_label for pair in read_alignment(tmp_path / name).pairs} == set(labels)
    assert len(sssom_py_triples(tmp_path / "a.sssom.tsv")) == len(labels)
    assert len(rdflib.Graph().parse(tmp_path / "a.ttl")) > len(labels)
    assert {str(row.source) for row in bridge.query("alignment")} == set(labels)
    assert [str(row.target) for row in bridge.query("why", tag="} DROP ALL")] == ["} DROP ALL"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--format", "sssom", "--syntax", "turtle"], "only as tsv, csv"),
        (["--license", "CC BY"], "must be an IRI"),
        (["--class-axioms"], "for the owl format"),
        (["--system", "nope"], "no source 'nope'"),
    ],
)
def test_bad_options_leave_the_output_alone(run, shop_file, tmp_path, arguments, cause):
    (tmp_path / "a.ttl").write_text("before")
    result = run("export", shop_file, "-o", tmp_path / "a.ttl", *arguments)
    assert result.code == 1 and cause in result.err
    assert (tmp_path / "a.ttl").read_text() == "before"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--lang", "x y", "-o", "a.trig"), "not a language code"),
        (("--title", "caf\udce9", "-o", "a.ttl"), "not valid Unicode"),
        (("-o", "a.ttl.bz2"), "packed as .gz"),
    ],
)
def test_what_cannot_be_written_is_refused(run, shop_file, tmp_path, options, cause):
    result = run("export", shop_file, *options[:-1], tmp_path / options[-1])
    assert (result.code, cause in result.err, list(tmp_path.iterdir())) == (1, True, [])
