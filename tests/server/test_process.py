"""The command as a process: what it keeps when many write at once, and when it is killed."""

import shutil
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import product

import pytest
import requests

from genrebridge.alignment.formats.reading import read_alignment
from tests.server.vocabularies import decide, translated


@pytest.fixture
def pairs(bridge):
    return list(product((tag.iri for tag in bridge.source_tags), (tag.iri for tag in bridge.target_tags)))


def rejected_in(path):
    return {(pair.subject, pair.object) for pair in read_alignment(path).rejected}


def test_decisions_sent_at_once_to_two_servers_are_all_kept(serving, bridge_file, decisions, pairs):
    arguments = bridge_file, "--decisions", decisions
    with serving(*arguments) as first, serving(*arguments) as second, ThreadPoolExecutor(16) as pool:
        sent = [
            pool.submit(decide, first if number % 8 else second, source, "reject", target)
            for number, (source, target) in enumerate(pairs[:64])
        ]
        assert {each.result().status_code for each in sent} == {200}
        assert len(first.get("api/decisions").json()["decisions"]) == 64
    assert rejected_in(decisions) == set(pairs[:64])


def test_a_kill_loses_no_acknowledged_decision(serving, bridge_file, decisions, pairs):
    acknowledged, under_way = set(), threading.Event()

    def send(pair):
        with suppress(requests.RequestException):
            if decide(server, pair[0], "reject", pair[1]).status_code == 200:
                acknowledged.add(pair)
        if len(acknowledged) >= 20:
            under_way.set()

    with serving(bridge_file, "--decisions", decisions) as server, ThreadPoolExecutor(8) as pool:
        pool.map(send, pairs)
        assert under_way.wait(120)
        server.process.kill()
        pool.shutdown(cancel_futures=True)
    assert len(acknowledged) < len(pairs)
    assert acknowledged <= rejected_in(decisions)


def test_defaults_headers_and_ctrl_c(serving, bridge_file, tmp_path, capfd):
    with serving(shutil.copy(bridge_file, tmp_path)) as server:
        decide(server, "doom", "reject", "Metal")
        with suppress(requests.ConnectionError):  # the server may hang up before all is sent
            assert server.get("api/bridge", headers={"x-padding": "x" * 200_000}).status_code == 400
        assert server.post("api/translate", data=b'{"tags": "dub"}'.ljust(1_000_000)).status_code == 200
        assert "Metal" not in translated(server, "doom")
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(120) == 0
    assert len(rejected_in(tmp_path / "shop.decisions.sssom.tsv")) == 1
    assert "Traceback" not in capfd.readouterr().err


def test_a_port_in_use_is_one_line(run, bridge_file):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("serve", bridge_file, "--port", port)
    assert (result.code, result.out) == (1, "")
    assert result.err == f"genrebridge: cannot listen on 127.0.0.1, port {port}: address already in use\n"
