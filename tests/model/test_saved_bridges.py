"""Bridges that releases saved must open whole, and score as they did.

Each `NAME.json` holds the translations that `NAME.bridge` gave when it was saved.
"""

import json
from pathlib import Path

import pytest

import genrebridge as gb
from genrebridge.model.storage import BRIDGE

SAVED = sorted((Path(__file__).parent.parent / "saved").glob("*.bridge"))


def test_there_is_a_fixture_for_the_current_version():
    assert f"version-{BRIDGE.version}-hierarchical.bridge" in {path.name for path in SAVED}


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_a_saved_bridge_scores_as_it_did(path):
    bridge = gb.Bridge.load(path)
    for tags, scores in json.loads(path.with_suffix(".json").read_text()):
        assert {result.tag: result.score for result in bridge.translate(tags, None)} == pytest.approx(
            scores, abs=1e-4
        )
    assert [pair.object_label for pair in bridge.alignment().rejected] == ["Rock"]
    assert bridge.query("ASK { dbr:Stoner_rock skos:broader dbr:Rock_music }").askAnswer
    assert bridge.explain("stoner", "Stoner Rock").readings[0].links[0].path
