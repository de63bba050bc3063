"""The plug-in, in real beets."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from mediafile import MediaFile

from genrebridge.files import cache_folder

pytest.importorskip("beets")

ROOT = Path(__file__).parents[2]
OLD = {"v24.mp3": "hiphop; zorblax metal", "track.flac": "bebop", "aac.m4a": "bebop"}


class Beets:
    def __init__(self, home):
        self.home = home

    def configure(self, *, plugins=("genrebridge",), others=None, **settings):
        config = {"directory": "~/Music", "library": "library.db", "plugins": list(plugins), **(others or {})}
        (self.home / "config.yaml").write_text(yaml.safe_dump(config | {"genrebridge": settings}))

    def __call__(self, *arguments, fails=False):
        path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(ROOT)]))
        environment = os.environ | {"HOME": str(self.home), "BEETSDIR": str(self.home), "PYTHONPATH": path}
        environment["GENREBRIDGE_CACHE"] = str(cache_folder())  # which would move with the home
        command = [sys.executable, "-m", "beets", *map(str, arguments)]
        result = subprocess.run(command, cwd="/", env=environment, text=True, capture_output=True)
        assert (bool(result.returncode), "Traceback" in result.stderr) == (fails, False), result.stderr
        return result.stdout + result.stderr

    def genres(self, *query):
        lines = self("ls", "-f", "@$genres", *query).splitlines()
        return sorted(line[1:] for line in lines if line.startswith("@"))

    def genres_in_files(self):
        return sorted("; ".join(MediaFile(path).genres) for path in (self.home / "Music").rglob("*.*"))


@pytest.fixture
def beet(studio, tmp_path):
    for kind, genre in OLD.items():
        studio.record(tmp_path / "new" / kind, kind, genre)
    (tmp_path / "genres.txt").write_text("hip hop\njazz\nrock\n")
    return Beets(tmp_path)


def test_pretend_run_and_undo(beet):
    (beet.home / "corrections.csv").write_text("tag,target\nbebop,rock\n")
    beet.configure(target="genres.txt", decisions="corrections.csv", min_confidence=0.96)
    beet("import", "-A", beet.home / "new")
    old = sorted(OLD.values())
    shown = beet("genrebridge", "--pretend")
    assert "hiphop; zorblax metal -> hip hop; zorblax metal" in shown
    assert "no match for 'zorblax metal' (1)" in shown
    assert beet.genres() == beet.genres_in_files() == old

    assert "changed 1 of 1 tracks" in beet("genrebridge", "format:FLAC")
    assert "changed 2 of 3 tracks" in beet("genrebridge")
    assert beet.genres() == beet.genres_in_files() == ["hip hop; zorblax metal", "rock", "rock"]
    assert beet.genres("-a") == ["rock"]

    beet("genrebridge", "--undo")
    assert (beet.genres(), beet.genres_in_files(), beet.genres("-a")) == (old, old, ["bebop"])


def test_on_import_it_follows_lastgenre_and_precedes_the_paths(beet):
    """With `cleanup_existing`, lastgenre works offline. It would capitalise the genres if it came last."""
    pytest.importorskip("pylast")
    others = {
        "lastgenre": {"cleanup_existing": True, "whitelist": False, "source": "track", "count": 5},
        "paths": {"default": "%first{$genres}/$format"},
    }
    settings = {"target": "genres.txt", "auto": True, "per_album": True}
    beet.configure(plugins=["genrebridge", "lastgenre"], others=others, **settings)
    beet("import", "-A", beet.home / "new")
    assert beet.genres() == ["jazz; hip hop; rock"] * 3
    assert [path.name for path in (beet.home / "Music").iterdir()] == ["jazz"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "set one `target`"),
        ({"target": "typo.txt"}, "typo.txt"),
        ({"target": "id3v1", "depth": "x"}, "depth"),
    ],
)
def test_a_wrong_setting_stops_the_import_before_it_starts(beet, settings, message):
    beet.configure(auto=True, **settings)
    assert message in beet("import", "-A", beet.home / "new", fails=True)
    assert not (beet.home / "Music").exists() or not beet.genres_in_files()
