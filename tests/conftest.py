import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import genrebridge as gb
from genrebridge.cli import main

ROOT = Path(__file__).parent.parent

# No property test may fail because the machine is busy.
settings.register_profile("untimed", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("untimed")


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
            main([str(argument) for argument in arguments])
        except SystemExit as exit:
            code = exit.code or 0
        out, err = capfd.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run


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
