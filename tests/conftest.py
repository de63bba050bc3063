import logging
import math
import os
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

import genrebridge as gb
from genrebridge.cli import main
from genrebridge.collector import collect_rarely

ROOT = Path(__file__).parent.parent

# A property test draws the same examples in every run, and never fails because the machine is busy.
settings.register_profile(
    "steady", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("steady")
# Even so, Hypothesis would draw constants from whichever of our modules earlier tests had imported.
providers.is_local_module_file = lambda path: False


def pytest_configure():
    """A plug-in that comes with sssom turns on every library's debug messages, and each would be captured."""
    logging.getLogger().setLevel(logging.WARNING)
    collect_rarely()  # as the command does. A worker soon holds millions of objects


def pytest_make_parametrize_id(val, argname):
    """Bytes stay out of a test's name: an archive's hold the time, and all workers must find the same names."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def data():
    """The folder of real graphs, vocabularies and corpora. Tests that use it skip where it is absent."""
    folder = Path(os.environ.get("GENREBRIDGE_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the benchmark data is absent: set GENREBRIDGE_DATA to its folder")
    return folder


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture
def run(capfd):
    """Run the command in this process. The result has the exit `code`, and what went to `out` and `err`."""

    def run(*arguments):
        capfd.readouterr()
        code = 0
        try:
            # Lines of progress come by the clock, so a busy machine would add them to `err`.
            with mock.patch("genrebridge.cli.progress._SECONDS_BETWEEN_LINES", math.inf):
                main([str(argument) for argument in arguments])
        except SystemExit as exit:
            code = exit.code or 0
        out, err = capfd.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run


@pytest.fixture
def full_disk():
    """Within `with full_disk(size)`, no file of this process grows past that size."""
    resource = pytest.importorskip("resource")

    @contextmanager
    def full_disk(size):
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        # A first import would leave its bytecode cut short, and every later process would fail on it.
        with mock.patch.object(sys, "dont_write_bytecode", True):
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
            try:
                yield
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    return full_disk


@pytest.fixture(scope="session")
def small_pivot():
    return ROOT / "tests" / "data" / "pivot.ttl"


@pytest.fixture(scope="session")
def shared_pivot(data):
    return [data / "graphs" / "wikipedia-2026.nt", data / "graphs" / "dbpedia-2015.nt"]


@pytest.fixture(scope="session")
def shop_bridge(examples):
    """The examples' radio tags to the shop's shelves, cold."""
    return gb.Bridge.build(examples / "radio.txt", examples / "shop.ttl")
