"""Unreliable endpoints, played by a mock."""

import re
import socket
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pyoxigraph as ox
import pytest

from genrebridge.errors import InputError
from genrebridge.ontology.remote.endpoint import Endpoint, RemoteError
from genrebridge.ontology.remote.paging import Pager, remote_query

ORIGIN = ox.NamedNode("http://dbpedia.org/ontology/stylisticOrigin")
EDGES = {ox.Triple(ox.NamedNode("urn:g:forró"), ORIGIN, ox.NamedNode(f"urn:g:{n}")) for n in range(300)}


@pytest.fixture(autouse=True)
def edges(server):
    server.store.extend(ox.Quad(*edge) for edge in EDGES)


def read(url, **options):
    triples = Pager(Endpoint(url, **{"page_size": 400} | options)).statements(remote_query("relations"))
    assert len(triples) == len(set(triples))
    return set(triples)


def limit(query):
    return int(found[1]) if (found := re.search(r"LIMIT (\d+)", query)) else 0


def once(fault):
    faults = [fault]
    return lambda request, query: bool(limit(query) and faults and faults.pop()(request, query))


def test_a_cap_that_nothing_announces(server, pauses):
    server.fault = lambda request, query: request.reply(request.results(query, cap=37))
    assert read(server.url) == EDGES
    assert not pauses


@pytest.mark.parametrize(("status", "headers"), [(200, {"X-SQL-State": "S1TAT"}), (206, {}), (200, {})])
def test_partial_rows_are_asked_for_again_in_smaller_pages(server, status, headers):
    def time_out(request, query):
        partial = request.results(query.replace("ORDER BY ?key", 'ORDER BY (?key < "8") ?key'), cap=20)
        return limit(query) > 200 and request.reply(partial, status, headers)

    server.fault = time_out
    assert read(server.url) == EDGES
    assert limit(server.requests[-1]["query"][0]) == 200


def test_rows_that_never_come_are_an_error(server):
    server.fault = lambda request, query: (
        limit(query)
        and request.reply(request.results(query.replace("?key > ?after", '?key > ?after && ?key < "8"')))
    )
    with pytest.raises(RemoteError, match="counts 300 rows but sent 1"):
        read(server.url)


def test_a_server_that_repeats_a_page_does_not_loop(server):
    server.fault = lambda request, query: request.reply(
        request.results(query.replace("?key > ?after", "true"))
    )
    with pytest.raises(RemoteError, match="out of order"):
        read(server.url)


@pytest.mark.parametrize(
    "fault",
    [
        lambda request, query: request.reply(b"busy", 500),
        lambda request, query: request.reply(status=504),
        lambda request, query: request.reply(request.results(query)[:500]),
        lambda request, query: request.reply(b"{", headers={"Content-Length": 900}),
        lambda request, query: True,
        lambda request, query: request.rfile.read(1) == b"",
    ],
    ids=["500", "504", "cut JSON", "cut body", "closed", "silent until the client leaves"],
)
def test_a_failed_request_is_tried_again(server, pauses, fault):
    server.fault = once(fault)
    assert read(server.url, timeout=1) == EDGES
    assert pauses[0] == 1


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(server, pauses, as_date):
    start = datetime.now(UTC).replace(microsecond=0)
    value = format_datetime(start + timedelta(seconds=90), usegmt=True) if as_date else "90"
    server.fault = once(lambda request, _: request.reply(status=429, headers={"Retry-After": value}))
    assert read(server.url) == EDGES
    (pause,) = pauses
    assert 90 - (datetime.now(UTC) - start).total_seconds() <= pause <= 90


def test_pauses_grow_and_end(server, pauses):
    server.fault = lambda request, _: request.reply(status=503)
    with pytest.raises(RemoteError, match=r"503.*tries: 4"):
        read(server.url, retries=3)
    assert pauses == [1, 2, 4]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((b"", 429, {"Retry-After": "86400"}), "try again later"),
        ((b"no such function\nat line 3", 400), "400 Bad Request: no such function$"),
        ((b"", 403), "403"),
        ((b"", 404), "404"),
        ((b"<html>", 200, {"Content-Type": "text/html"}), "is it an endpoint"),
    ],
)
def test_lasting_failures_are_not_tried_again(server, reply, cause):
    server.fault = lambda request, _: request.reply(*reply)
    with pytest.raises(RemoteError, match=cause):
        read(server.url)
    assert len(server.requests) == 1


def test_a_closed_port_is_named():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(RemoteError, match=r"cannot reach http://127\.0\.0\.1"):
            read(f"http://127.0.0.1:{reserved.getsockname()[1]}/sparql")


def test_a_moved_endpoint_is_followed(server):
    server.fault = lambda request, _: (
        request.path.startswith("/sparql/old")
        and request.reply(status=303, headers={"Location": request.path.replace("/old", "")})
    )
    assert read(server.url + "/old") == EDGES


@pytest.mark.parametrize("status", [301, 302, 307, 308])
@pytest.mark.parametrize("padding", [0, 3000], ids=["get", "post"])
def test_a_redirect_keeps_the_query(server, status, padding):
    server.fault = lambda request, _: (
        request.path.startswith("/sparql/old")
        and request.reply(status=status, headers={"Location": "/sparql"})
    )
    rows = Endpoint(server.url + "/old").select("SELECT (7 AS ?n) {}" + " " * padding)
    assert [row["n"].value for row in rows] == ["7"]


def test_a_loop_of_redirects_is_named(server):
    server.fault = lambda request, _: request.reply(status=307, headers={"Location": "/sparql"})
    with pytest.raises(RemoteError, match="redirects in a loop"):
        read(server.url)


def test_only_web_addresses_without_a_login_are_taken(server, tmp_path):
    for url in (
        tmp_path.as_uri(),
        server.url.removeprefix("http://"),
        server.url.replace("//", "//a:secret@"),
    ):
        with pytest.raises(InputError) as refusal:
            Endpoint(url)
        assert "secret" not in str(refusal.value)
