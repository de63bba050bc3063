"""A private Virtuoso on loopback: the engine behind DBpedia, and a second opinion on SPARQL."""

import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pyoxigraph as ox
import pytest

SETTINGS = """\
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
TransactionFile = virtuoso.trx
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = {folder}
NumberOfBuffers = 10000
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerRoot = {folder}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = {max_rows}
"""


@dataclass(frozen=True)
class Virtuoso:
    url: str
    sql_port: int
    folder: Path

    def load(self, statements, graph="urn:test:default"):
        """Add pyoxigraph triples or quads. Those with no graph of their own go into `graph`."""
        file = self.folder / f"{len(list(self.folder.glob('*.nq')))}.nq"
        ox.serialize(statements, file, ox.RdfFormat.N_QUADS)
        script = f"ld_add('{file}', '{graph}'); rdf_loader_run();"
        script += " SELECT concat('FAIL', 'ED ', ll_error) FROM DB.DBA.load_list WHERE ll_error IS NOT NULL;"
        command = ["isql-vt", f"127.0.0.1:{self.sql_port}", "dba", "dba", f"EXEC={script}"]
        log = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
        assert "*** Error" not in log and "FAILED" not in log, log

    def select(self, query, graph=None):
        """One reply, as pyoxigraph solutions. With no `graph`, the default graph is the union of all."""
        form = {"query": query} | ({"default-graph-uri": graph} if graph else {})
        request = Request(self.url, urlencode(form).encode(), {"Accept": "application/sparql-results+xml"})
        with urlopen(request, timeout=120) as reply:
            return list(ox.parse_query_results(reply.read(), ox.QueryResultsFormat.XML))


@contextmanager
def running_virtuoso(folder, max_rows=1_000_000):
    """Run an empty server in `folder` that caps replies at `max_rows`. Skips where it is not installed."""
    if not shutil.which("virtuoso-t"):
        pytest.skip("Virtuoso is absent: install virtuoso-opensource-7-bin")
    with _reserved_port() as sql_port, _reserved_port() as http_port:
        yield from _serve(folder, sql_port, http_port, max_rows)


@contextmanager
def _reserved_port():
    """A free port that the system gives to no other test. A server that names it can still listen on it."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def _serve(folder, sql_port, http_port, max_rows):
    (folder / "virtuoso.ini").write_text(
        SETTINGS.format(folder=folder, sql_port=sql_port, http_port=http_port, max_rows=max_rows)
    )
    log = folder / "output.log"
    with log.open("w") as output:
        command = ["virtuoso-t", "+foreground", "+configfile", "virtuoso.ini"]
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + 120
        while "Server online" not in log.read_text():
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield Virtuoso(f"http://127.0.0.1:{http_port}/sparql", sql_port, folder)
    finally:
        process.kill()
        process.wait()
