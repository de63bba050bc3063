"""Bridges that releases saved must open whole: vocabularies, pivot, edits, decisions and learned weights.

Each `NAME.json` holds the scores that `NAME.bridge` gave when it was saved. What the reader derives may
improve, so they bind exactly only where the prior is the paper's or the user's own.
"""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

import genrebridge as gb
from genrebridge.model.storage import BRIDGE

SAVED = sorted((Path(__file__).parent.parent / "saved").glob("*.bridge"))
DERIVED = (b"/graph/forms> .", b"/graph/anchors> .")


@pytest.fixture(scope="module", params=SAVED, ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture(scope="module")
def bridge(path):
    return gb.Bridge.load(path)


def members(path, *prefixes):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name.startswith(prefixes)}


def test_there_is_a_fixture_for_the_current_version():
    assert f"version-{BRIDGE.version}-hierarchical.bridge" in {path.name for path in SAVED}


def test_it_translates_as_it_did(path, bridge):
    for tags, saved in json.loads(path.with_suffix(".json").read_text()):
        scores = {result.tag: result.score for result in bridge.translate(tags, None)}
        assert scores.keys() == saved.keys()
        if path.stem.endswith(("paper-map", "own-weights")):
            assert scores == pytest.approx(saved, abs=1e-4)
        elif tags == ["stoner"]:
            assert {each.tag for each in bridge.translate(tags, 2)} == set(list(saved)[:2])


def test_every_stated_triple_is_kept(path, bridge):
    saved = {
        line for line in members(path, "graph.nq")["graph.nq"].splitlines() if not line.endswith(DERIVED)
    }
    assert len(saved) > 100
    assert saved - set(bridge.model.editable_nquads().splitlines()) == set()
    assert bridge.query("ASK { dbr:Stoner_rock skos:broader dbr:Rock_music }").askAnswer


def test_its_decision_is_in_force(bridge):
    (rejected,) = bridge.alignment().rejected
    assert rejected.object_label == "Rock"
    assert "Rock" not in [result.tag for result in bridge.translate(rejected.subject_label)]


def test_saving_again_keeps_what_was_learned(path, bridge, tmp_path):
    bridge.save(tmp_path / "again.bridge")
    learned = members(path, "learned/", "counts/")
    assert bool(learned) == (bridge.learner is not None) == ("cold" not in path.stem)
    assert members(tmp_path / "again.bridge", "learned/", "counts/") == learned
    assert gb.Bridge.load(tmp_path / "again.bridge").translate("stoner") == bridge.translate("stoner")


def test_an_edit_to_the_pivot_is_in_force():
    bridge = gb.Bridge.load(SAVED[0].with_name("version-2-hierarchical.bridge"))
    assert bridge.assign("cellar")[0].tag == "Deep House"


def test_version_1_keeps_the_constants_that_its_weights_were_fitted_on():
    path = SAVED[0].with_name("version-1-hierarchical.bridge")
    saved = json.loads(members(path, "manifest.json")["manifest.json"])["diffusion"]
    (row,) = gb.Bridge.load(path).query(
        "SELECT * { parameter:rank-word-share rdf:value ?words . parameter:spread-related rdf:value ?related }"
    )
    assert (float(row.words), float(row.related)) == (saved["word_share"], saved["related"])
