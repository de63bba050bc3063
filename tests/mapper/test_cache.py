"""The derived lexicon and core graph are cached. A cache in any state gives the same answers."""

import os
import subprocess
import sys

import pytest


@pytest.fixture(scope="module")
def translate(small_pivot, examples):
    """A small pivot, so that only the lexicon is derived."""

    def translate(cache):
        arguments = ["french deep house", "--to", examples / "shop.ttl", "--pivot", small_pivot, "--assign"]
        done = subprocess.run(
            [sys.executable, "-m", "genrebridge", "translate", *arguments],
            env={**os.environ, "GENREBRIDGE_CACHE": str(cache)},
            capture_output=True,
            text=True,
            check=False,
        )
        assert (done.returncode, done.stderr) == (0, "")
        assert "Deep House" in done.stdout
        return done.stdout

    return translate


@pytest.fixture(scope="module")
def first_run(translate, tmp_path_factory):
    """What a run with no cache prints, and the file that it leaves."""
    folder = tmp_path_factory.mktemp("home") / "new" / "cache"
    printed = translate(folder)
    (file,) = folder.glob("*.knowledge")
    return printed, file


def test_a_second_run_uses_the_cache(translate, first_run):
    printed, file = first_run
    before = file.stat()
    assert translate(file.parent) == printed
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize("kept", [0, 1000], ids=["cut short", "a hole"])
def test_a_damaged_cache_is_replaced(translate, first_run, tmp_path, kept):
    printed, file = first_run
    whole = file.read_bytes()
    middle = len(whole) // 2
    (tmp_path / file.name).write_bytes(
        whole[:middle] + (bytes(kept) + whole[middle + kept :] if kept else b"")
    )
    assert translate(tmp_path) == printed
    assert (tmp_path / file.name).read_bytes() == whole


def test_a_cache_that_cannot_be_written(translate, first_run, tmp_path):
    (
        tmp_path / "file"
    ).touch()  # no one can make a folder under it, whereas root can write to a read-only one
    assert translate(tmp_path / "file" / "cache") == first_run[0]
