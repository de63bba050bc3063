import io
import json
import re
import subprocess
import sys

import polars as pl
import pytest

from genrebridge.learners.combiners import COMBINERS


@pytest.fixture
def inputs(example_files, pivot):
    return [*(f"--{name}={path}" for name, path in example_files.items()), "--pivot", *pivot]


@pytest.fixture(scope="module")
def saved(index, tmp_path_factory):
    path = tmp_path_factory.mktemp("index") / "songs.index"
    index.save(path)
    return path


def test_build_with_the_users_own_scores(run, inputs, tmp_path):
    (tmp_path / "critic.csv").write_text("artist,tag,score\nCotton Moon,mellow,9\nSubframe,energetic,8\n")
    scores = f"critic={tmp_path / 'critic.csv'}"
    built = run(
        "discover", "build", *inputs, "--scores", scores, "--skip", "words", "-o", tmp_path / "x.index"
    )
    assert (built.code, built.out) == (0, "")
    assert "44 items (32 labelled), 6 tags" in built.err
    assert "critic 4" in built.err
    assert "words" not in built.err.splitlines()[-1]
    assert "Breakline" in run("discover", "search", tmp_path / "x.index", "dnb").out


def test_search_explains_itself(run, saved):
    found = run("discover", "search", saved, "purple", "neurofunk", "--top", 9, "--format", "json")
    hits = json.loads(found.out)
    assert list(hits[0])[:6] == ["item", "tag", "score", "label", "id", "iri"]
    assert hits[0]["why"] == "drum and bass (label)"
    assert hits[8]["artist"] in ("Amen Circuit", "Pale Antenna")
    assert re.fullmatch(r"drum and bass 0\.\d+ \((\w+ [+-][\d.]+(, )?){3}\)", hits[8]["why"])
    assert found.err == "no tag is 'neurofunk': using 'drum and bass'\nnot understood: 'purple'\n"


def test_search_for_unlabelled_songs_like_an_artist(run, saved):
    found = run(
        "discover", "search", saved, "like Cotton Moon, not reggae", "--unlabelled", "--format", "json"
    )
    best = json.loads(found.out)[0]
    assert (best["artist"], best["tag"], found.err) == ("Willow Ferry", "delta blues", "")
    assert re.fullmatch(r"like Cotton Moon [\d.]+: delta blues .*; not reggae .*", best["why"])


def test_a_query_that_means_nothing_gives_no_rows(run, saved):
    found = run("discover", "search", saved, "xyzzy")
    assert (found.code, found.out, found.err) == (0, "", "not understood: 'xyzzy'\n")
    assert json.loads(run("discover", "search", saved, "xyzzy", "--format", "json").out) == []


def test_search_loads_no_heavy_library(saved):
    code = (
        "import sys; from genrebridge.cli import main\ntry: main(sys.argv[1:])\nfinally: print(*sys.modules)"
    )
    command = [sys.executable, "-c", code, "discover", "search", saved, "dnb"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert {"polars", "scipy", "sklearn", "numba"}.isdisjoint(loaded)


def test_annotate(run, saved, tmp_path):
    assert run("discover", "annotate", saved, "--all", "-o", tmp_path / "tags.csv").code == 0
    assert pl.read_csv(tmp_path / "tags.csv").shape == (44 * 6, 7)
    assert len(run("discover", "annotate", saved, "--top", 1).out.splitlines()) == 1 + 44
    assert run("discover", "annotate", saved, "--top", 1, "--all").code == 2


def test_evaluate_prints_both_tables_for_each_category(run, inputs):
    text = run("discover", "evaluate", *inputs, "--folds", 2).out
    assert [line for line in text.splitlines() if line.startswith("By")] == [
        f"By {table}, {tags}"
        for tags in ("all tags (6)", "genre tags (4)", "mood tags (2)")
        for table in ("source", "combiner")
    ]
    out = run("discover", "evaluate", *inputs, "--folds", 2, "--format", "csv").out
    row = pl.read_csv(io.StringIO(out)).filter(category="all", method="All").row(0, named=True)
    assert f"{row['auc']:.3f} ± {row['auc_error']:.3f}" in text


def test_the_help_names_every_combiner(run):
    words = "".join(run("discover", "build", "--help").out.split())
    assert all(name in words for name in COMBINERS)


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (["--combiner", "mean"], "unknown combiner"),
        (["--frames", "absent.npz"], "absent.npz"),
        (["--features", "old.index"], "one of the inputs"),
    ],
)
def test_a_failed_build_says_why_and_keeps_the_old_file(run, inputs, tmp_path, monkeypatch, extra, cause):
    monkeypatch.chdir(tmp_path)
    (old := tmp_path / "old.index").write_text("old")
    failed = run("discover", "build", *inputs, *extra, "-o", old)
    assert (failed.code, failed.err.count("\n"), old.read_text()) == (1, 1, "old")
    assert cause in failed.err
