import io
import socket
import time

import psutil
import pytest
import rdflib
import requests
import SPARQLWrapper
from rdflib.plugins.stores.sparqlstore import SPARQLStore

from genrebridge.server import QueryLimits
from tests.server.vocabularies import SHOP, decide, translated

PARENT = f"SELECT ?parent {{ <{SHOP}metal> skos:broader ?parent }}"
PARENT_GRAPH = f"CONSTRUCT WHERE {{ <{SHOP}metal> skos:broader ?parent }}"
TRIPLE = rdflib.URIRef(SHOP + "metal"), rdflib.SKOS.broader, rdflib.URIRef(SHOP + "rock")
ENDLESS = "ASK { ?a ?b ?c FILTER EXISTS { ?d ?e ?f FILTER (SHA512(CONCAT(STR(?c), STR(?f))) < '0') } }"
GROWING = "SELECT * { ?a ?b ?c . ?d ?e ?f } ORDER BY ?c"


@pytest.fixture(scope="module")
def server(serving, bridge_file, tmp_path_factory):
    limits = "--query-timeout", 600, "--query-memory", 30, "--query-rows", 500
    with serving(bridge_file, "--decisions", tmp_path_factory.mktemp("sparql") / "a.tsv", *limits) as server:
        yield server


def ask(server, query, accept=None, **fields):
    return server.post("sparql", data={"query": query, **fields}, headers={"accept": accept})


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def started_runaway(server):
    """A connection with an endless query, and the process that runs it."""
    ask(server, "ASK {}")
    workers = {each: each.cpu_times().user for each in psutil.Process(server.process.pid).children()}
    connection = socket.create_connection(("127.0.0.1", int(server.url.split(":")[2].strip("/"))))
    connection.sendall(
        f"GET /sparql?query={requests.utils.quote(ENDLESS)} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    )

    def busy():
        return [each for each, before in workers.items() if each.cpu_times().user > before + 0.1]

    wait_until(busy)
    return connection, busy()[0]


@pytest.mark.parametrize(
    ("method", "body"), [("GET", "urlencoded"), ("POST", "urlencoded"), ("POST", "postdirectly")]
)
def test_sparqlwrapper(server, method, body):
    client = SPARQLWrapper.SPARQLWrapper(server.url + "sparql", returnFormat=SPARQLWrapper.JSON)
    client.setMethod(method)
    client.setRequestMethod(body)
    client.setQuery('SELECT ?tag { ?tag skos:prefLabel "Métal"@fr }')
    assert client.queryAndConvert()["results"]["bindings"] == [
        {"tag": {"type": "uri", "value": SHOP + "metal"}}
    ]
    client.setReturnFormat(SPARQLWrapper.XML)
    assert client.queryAndConvert().getElementsByTagName("uri")[0].firstChild.data == SHOP + "metal"
    client.setQuery(PARENT_GRAPH)
    assert set(client.queryAndConvert()) == {TRIPLE}


@pytest.mark.parametrize("method", ["GET", "POST", "POST_FORM"])
def test_rdflibs_store(server, method):
    store = SPARQLStore(server.url + "sparql", method=method)
    everything = rdflib.Graph(store, rdflib.graph.DATASET_DEFAULT_GRAPH_ID)
    assert list(everything.triples((*TRIPLE[:2], None))) == [TRIPLE]
    assert set(everything.query(PARENT_GRAPH)) == {TRIPLE}
    assert TRIPLE in rdflib.Graph(store, "https://w3id.org/genrebridge/vocabulary/shop")
    assert TRIPLE not in rdflib.Graph(store, "https://w3id.org/genrebridge/vocabulary/radio")


@pytest.mark.parametrize(
    ("accept", "media_type"),
    [
        (None, "application/sparql-results+json"),
        ("text/csv;q=0.2, application/sparql-results+xml", "application/sparql-results+xml"),
        ("text/*", "text/csv"),
        ("text/tab-separated-values", "text/tab-separated-values"),
    ],
)
def test_tables_are_negotiated(server, accept, media_type):
    reply = ask(server, PARENT, accept)
    assert reply.headers["content-type"].startswith(media_type)
    result = rdflib.query.Result.parse(io.BytesIO(reply.content), content_type=media_type)
    assert [tuple(row) for row in result] == [TRIPLE[2:]]


@pytest.mark.parametrize("media_type", ["text/turtle", "application/ld+json", "application/n-triples"])
def test_graphs_are_negotiated(server, media_type):
    assert set(rdflib.Graph().parse(data=ask(server, PARENT_GRAPH, media_type).text, format=media_type)) == {
        TRIPLE
    }
    assert ask(server, PARENT_GRAPH, "image/png").status_code == 406


def test_the_service_describes_itself(server):
    graph = rdflib.Graph().parse(data=server.get("sparql").text, format="turtle")
    endpoint = rdflib.URIRef("http://www.w3.org/ns/sparql-service-description#endpoint")
    assert list(graph.objects(None, endpoint)) == [rdflib.URIRef(server.url + "sparql")]


def test_named_queries_take_values_and_see_decisions(server):
    named = {query["name"]: query["text"] for query in server.get("api/queries").json()["queries"]}
    assert "thrash" in ask(server, named["below"], "text/csv", **{"$genre": "metal"}).text
    assert "rejected" not in ask(server, named["decisions"]).text
    decide(server, "dub", "reject", "Pop")
    assert "rejected" in ask(server, named["decisions"]).text


def test_what_is_no_query_is_refused(server):
    update, before = "DELETE WHERE { GRAPH ?g { ?s ?p ?o } }", ask(server, PARENT).text
    assert server.post("sparql", data={"update": update}).status_code == 403
    assert (
        server.post("sparql", data=update, headers={"content-type": "application/sparql-update"}).status_code
        == 403
    )
    assert server.post("sparql", data=PARENT, headers={"content-type": "text/plain"}).status_code == 415
    assert server.get("sparql", params={"query": [PARENT, PARENT]}).status_code == 400
    for query, cause in ((update, "read-only"), ("SELECT * { ?s", "not valid SPARQL")):
        reply = ask(server, query)
        assert reply.status_code == 400
        assert cause in reply.json()["error"]
    assert ask(server, PARENT).text == before


@pytest.mark.parametrize("query", ["SELECT * {{ SERVICE <{}> {{ ?s ?p ?o }} }}", "LOAD <{}>"])
def test_no_query_makes_a_request(server, query):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        reply = ask(server, query.format(f"http://127.0.0.1:{listener.getsockname()[1]}/"))
        assert reply.status_code == 400
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_cut_off_is_an_error(server):
    assert len(ask(server, "SELECT * { ?s ?p ?o } LIMIT 500").json()["results"]["bindings"]) == 500
    for query, cause in (
        ("SELECT * { ?s ?p ?o } LIMIT 501", "more than 500 rows"),
        ("CONSTRUCT WHERE { ?s ?p ?o }", "more than 500 rows"),
        (GROWING, "memory limit of 30 MB"),
    ):
        reply = ask(server, query)
        assert reply.status_code == 422
        assert cause in reply.json()["error"]
    assert ask(server, "ASK {}").json()["boolean"]


def test_a_query_that_crashes_the_engine_is_an_error(server):
    assert "error" in ask(server, "ASK " + "{" * 200_000 + "}" * 200_000).json()
    assert ask(server, "ASK {}").json()["boolean"]


def test_translations_go_on_beside_a_runaway_query_which_ends_when_its_client_leaves(server):
    connection, worker = started_runaway(server)
    with connection:
        assert "Metal" in translated(server, "doom")
        assert not has_ended(worker)
    wait_until(lambda: has_ended(worker))


def test_a_runaway_query_times_out(connect):
    earlier = set(psutil.Process().children())
    reply = ask(connect(limits=QueryLimits(seconds=0.2)), ENDLESS, "*/*")
    assert reply.status_code == 504
    assert "time limit" in reply.json()["error"]
    assert set(psutil.Process().children()) <= earlier


def test_a_query_does_not_outlive_a_killed_server(server):  # last, as it ends the module's server
    connection, worker = started_runaway(server)
    with connection:
        server.process.kill()
        wait_until(lambda: has_ended(worker))
