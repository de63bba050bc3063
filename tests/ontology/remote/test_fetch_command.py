from datetime import UTC, datetime

import pyoxigraph as ox
import pytest
import rdflib
from rdflib.namespace import DCTERMS
from typer.testing import CliRunner

from genrebridge import Bridge
from genrebridge.cli.fetch import app
from genrebridge.errors import GenrebridgeError

GRAPH = """
PREFIX dbo: <http://dbpedia.org/ontology/> PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
<http://dbpedia.org/resource/Dub_(music)> a dbo:MusicGenre, skos:Concept; skos:prefLabel "Dub"@en, "ダブ"@ja.
"""


@pytest.fixture
def fetch(server):
    server.store.load(GRAPH, ox.RdfFormat.TURTLE)
    return lambda command, *options, key="": CliRunner().invoke(
        app, [command, "--endpoint", server.url + key, *map(str, options)], catch_exceptions=False
    )


def labels(graph):
    return {str(label) for label in graph.objects(predicate=rdflib.SKOS.prefLabel)}


@pytest.mark.parametrize("suffix", ["ttl", "nt", "rdf", "jsonld"])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_file_holds_its_source_and_date_but_no_key(fetch, server, tmp_path, suffix):
    path = tmp_path / f"pivot.{suffix}"
    result = fetch("dbpedia", "-o", path, "--lang", "ja", key="?key=secret")
    graph = rdflib.Graph().parse(path)
    assert labels(graph) == {"ダブ"}
    dataset = graph.value(predicate=DCTERMS.source, object=rdflib.URIRef(server.url))
    assert (datetime.now(UTC).date() - graph.value(dataset, DCTERMS.created).toPython()).days in (0, 1)
    assert server.requests[0]["key"] == ["secret"]
    assert "secret" not in path.read_text(encoding="utf-8") + result.stderr
    assert (result.stdout, result.stderr.split(" from ")[0]) == ("", "Wrote 2 triples")


def test_without_a_file_turtle_is_printed(fetch):
    assert labels(rdflib.Graph().parse(data=fetch("vocabulary").stdout)) == {"Dub", "ダブ"}


def test_what_is_fetched_serves_as_pivot_and_as_vocabulary(fetch, server, tmp_path):
    fetch("dbpedia", "--lang", "all", "-o", pivot := tmp_path / "pivot.nt")
    fetch("vocabulary", "-o", saved := tmp_path / "saved.ttl")
    for target in (saved, server.url):
        bridge = Bridge.build(None, target, pivot=pivot)
        assert [tag.name for tag in bridge.target_tags] == [bridge.translate(["ダブ"])[0].tag] == ["Dub"]
        assert bridge.model.derivation.pivot.labels[0] == "Dub"
        assert len(bridge.model.derivation.pivot.iris) == 1


def test_wikidata_serves_as_a_pivot_and_is_told_who_asks(fetch, server, tmp_path):
    server.store.load(
        """PREFIX wd: <http://www.wikidata.org/entity/> PREFIX wdt: <http://www.wikidata.org/prop/direct/>
        PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
        wd:Q1 wdt:P31 wd:Q188451; rdfs:label "reggae"@en.
        wd:Q2 wdt:P31 wd:Q188451; rdfs:label "ダブ"@ja; wdt:P279 wd:Q1.""",
        ox.RdfFormat.TURTLE,
    )
    agents = set()
    server.fault = lambda request, _: agents.add(request.headers["User-Agent"])
    fetch("wikidata", "--lang", "en,ja", "--contact", "me@example.org", "-o", pivot := tmp_path / "pivot.ttl")
    assert Bridge.build(None, ["Jazz", "Reggae"], pivot=pivot).translate(["ダブ"])[0].tag == "Reggae"
    assert [agent.split()[1] for agent in agents if agent.startswith("genrebridge/")] == ["(me@example.org)"]


def test_a_late_failure_leaves_the_old_file(fetch, server, tmp_path):
    path = tmp_path / "pivot.nt"
    path.write_text("old")
    server.fault = lambda request, query: "LANGMATCHES" in query and request.reply(status=502)
    with pytest.raises(GenrebridgeError, match="502"):
        fetch("dbpedia", "-o", path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.parametrize("name", ["pivot.csv", "absent/pivot.nt"])
def test_a_bad_path_fails_before_any_request(fetch, server, tmp_path, name):
    with pytest.raises(GenrebridgeError, match="cannot write"):
        fetch("dbpedia", "-o", tmp_path / name)
    assert not server.requests
