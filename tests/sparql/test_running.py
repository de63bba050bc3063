import json
import pickle
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import rdflib
from pyoxigraph import Literal, RdfFormat, Store

from genrebridge.errors import InputError
from genrebridge.sparql.running import TooManyRowsError, merge_into_default_graph, run_query, run_update

QUADS = """
<urn:a> <http://www.w3.org/2004/02/skos/core#prefLabel> "=SUM(1)\\n\\"x\\""@en <urn:g1> .
<urn:a> <urn:p> <urn:b> <urn:g1> .
<urn:a> <urn:p> <urn:b> <urn:g2> .
"""


@pytest.fixture
def store():
    store = Store()
    store.load(QUADS, RdfFormat.N_QUADS)
    merge_into_default_graph(store)
    return store


@pytest.fixture(scope="module")
def listener():
    """A loopback server that records what reaches it."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            self.send_error(404)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def rows(store, text, **options):
    return run_query(store, text, **options).table[1]


def test_the_default_graph_holds_each_triple_once_and_named_graphs_remain(store):
    assert rows(store, "SELECT ?o { ?s <urn:p> ?o }") == [("urn:b",)]
    assert rows(store, "SELECT ?g { GRAPH ?g { ?s <urn:p> ?o } } ORDER BY ?g") == [("urn:g1",), ("urn:g2",)]
    assert rows(store, "SELECT ?p { ?s ?p ?o }", default_graphs=["urn:g2"]) == [("urn:p",)]


def test_prefixes_are_declared_and_can_be_redeclared(store):
    assert rows(store, "ASK { ?s skos:prefLabel ?o }") == [("true",)]
    assert rows(store, "PREFIX skos: <urn:> SELECT ?o { ?s skos:p ?o }") == [("urn:b",)]


def test_a_bound_value_stays_text(store):
    value = Literal('" } DROP ALL #')
    assert rows(store, "SELECT ?x { }", bindings={"x": value}) == [(value.value,)]


@pytest.mark.parametrize(
    "pattern",
    [
        "SERVICE <URL> { ?s ?p ?o }",
        "?s ?p ?o .sErViCe SILENT<URL>{}",
        "BIND(<URL> AS ?u) SERVICE ?u {}",
        "BIND('#' AS ?x) SERVICE <URL> {}",
        "BIND(<urn:x#> AS ?x) SERVICE <URL> {}",
        "BIND('''a'b''' AS ?x) # it's\n SERVICE <URL> {}",
        "FILTER(1<2)SERVICE#>\n<URL>{}",
        "FILTER(?a<'>')SERVICE<URL>{}#'\n",
        "BIND(e:a\\' AS ?x) SERVICE <URL> {} #'\n",
        "SERVICE:x {}",
        "OPTIONAL { ?s ?p trueSERVICE:x {} }",
        "FILTER NOT EXISTS { { SELECT * { SERVICE <URL> {} } } }",
        "\\u0053ERVICE <URL> {}",
    ],
)
def test_service_is_refused_however_it_is_written(store, listener, pattern):
    prefixes = "PREFIX : <URL> PREFIX e: <urn:e:> PREFIX SERXICE: <urn:> PREFIX trueSERXICE: <urn:> "
    with pytest.raises(InputError):
        run_query(store, f"{prefixes}ASK {{ {pattern} }}".replace("URL", listener.url))
    assert listener.requests == []


def test_the_refusal_names_the_keyword(store, listener):
    with pytest.raises(InputError, match="SERVICE is not allowed"):
        run_query(store, f"SELECT * {{\n BIND('é' AS ?x) SERVICE <{listener.url}> {{}} }}")
    with pytest.raises(InputError, match="LOAD is not allowed"):
        run_update(store, f"DROP GRAPH <urn:g2> ; load SILENT <{listener.url}>")
    with pytest.raises(InputError, match="SERVICE is not allowed"):
        run_update(store, f"INSERT {{ ?s ?p ?o }} WHERE {{ SERVICE <{listener.url}> {{ ?s ?p ?o }} }}")
    assert listener.requests == []


def test_the_listener_would_notice_and_from_fetches_nothing(store, listener):
    assert rows(store, f"SELECT * FROM <{listener.url}> {{ ?s ?p ?o }}") == []
    assert listener.requests == []
    store.update(f"LOAD SILENT <{listener.url}>")
    assert listener.requests.pop() == "/"


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("'SERVICE <urn:x> {}'", "SERVICE <urn:x> {}"),
        ("<urn:service/download>", "urn:service/download"),
        ("service:LOAD", "urn:s:LOAD"),
        ("LANG('a'@service)", "service"),
        ("'\\\\u0053ERVICE' # SERVICE\n", "\\u0053ERVICE"),
    ],
)
def test_the_words_are_harmless_elsewhere(store, expression, value):
    text = f"PREFIX service: <urn:s:> SELECT ?service {{ BIND({expression} AS ?service) }}"
    assert rows(store, text) == [(value,)]


def test_an_update_may_mention_the_words(store):
    run_update(store, "DROP GRAPH <urn:g2> ; INSERT DATA { <urn:c> rdfs:label 'Meat Load' }")
    assert rows(store, "SELECT ?o { <urn:c> ?p ?o }") == [("Meat Load",)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("SELECT * {\n ?s 'service' }", "line 2 near"),
        ("SELECT * { ?s nope:x ?o }", "prefix 'nope:' is not declared"),
        ("SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o }", "unbound"),
        ("DROP ALL", "not valid SPARQL"),
        ("ASK { FILTER(<urn:f>(1)) }", "urn:f"),
    ],
)
def test_a_bad_query_is_an_input_error(store, text, cause):
    with pytest.raises(InputError, match=cause):
        run_query(store, text)
    assert len(store) == 5


@pytest.mark.parametrize("text", ["SELECT * { ?s ?p ?o }", "CONSTRUCT WHERE { ?s ?p ?o }"])
def test_the_row_limit_is_an_error_and_never_a_short_answer(store, text):
    assert len(rows(store, text, max_rows=2)) == 2
    with pytest.raises(TooManyRowsError):
        run_query(store, text, max_rows=1)


def test_the_row_limit_stops_a_huge_result(store):
    with pytest.raises(TooManyRowsError):
        run_query(store, "SELECT * {" + "".join(f"?s{n} ?p{n} ?o{n} ." for n in range(40)) + "}", max_rows=9)


def test_result_formats(store):
    result = run_query(store, "SELECT ?label ?unbound { ?s skos:prefLabel ?label }")
    result, label = pickle.loads(pickle.dumps(result)), rdflib.Literal('=SUM(1)\n"x"', lang="en")
    assert json.loads(result.serialize("json"))["results"]["bindings"][0]["label"]["value"] == str(label)
    assert result.serialize("csv") == b'label,unbound\r\n"\'=SUM(1)\n""x""",\r\n'
    assert [tuple(row) for row in result.to_rdflib()] == [(label, None)]
    with pytest.raises(InputError, match="cannot be written as turtle"):
        result.serialize("turtle")
    assert run_query(store, "ASK {}").to_rdflib().askAnswer is True


def test_graph_results(store):
    result = run_query(store, "CONSTRUCT WHERE { ?s ?p ?o }")
    assert set(rdflib.Graph().parse(data=result.serialize("turtle"))) == set(result.to_rdflib().graph)
    assert len(result.to_rdflib().graph) == 2
