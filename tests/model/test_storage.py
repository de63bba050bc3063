import json
import os
import pickle
import random
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import genrebridge as gb
from genrebridge.ontology.shipped import FOLDER

HOSTILE = [
    'say "rock"',
    "<script>jazz</script>",
    "} DROP ALL #",
    "=pop()",
    "a\\b",
    "a_b",
    "a b",
    "..",
    "%41",
    "é\u2028x",
]


@pytest.fixture
def saved(shop_bridge, tmp_path):
    shop_bridge.save(tmp_path / "x.bridge")
    return tmp_path / "x.bridge"


@settings(
    max_examples=12,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(
    st.lists(
        st.sampled_from([*HOSTILE, "rock", "deep house"]) | st.text("abcé/&() 演", min_size=1), max_size=8
    )
)
def test_a_loaded_bridge_is_the_saved_one(small_pivot, tmp_path, tags):
    bridge = gb.Bridge.build({"mine": ["punk", *tags]}, ["House", *HOSTILE], pivot=small_pivot)
    bridge.save(tmp_path / "a.bridge")
    loaded = gb.Bridge.load(tmp_path / "a.bridge")
    assert {tag.label for tag in loaded.target_tags} == {"House", *HOSTILE}
    assert loaded.source_tags == bridge.source_tags
    assert loaded.translate([*tags, "acid house"], None) == bridge.translate([*tags, "acid house"], None)
    loaded.save(tmp_path / "b.bridge")
    assert (tmp_path / "a.bridge").read_bytes() == (tmp_path / "b.bridge").read_bytes()


def test_the_bytes_depend_on_neither_input_order_nor_hash_seed(examples, small_pivot, tmp_path):
    tags = (examples / "radio.txt").read_text().splitlines()
    families = [FOLDER / "core" / f"{name}.ttl" for name in ("jazz", "hip-hop", "labels/fr")]
    for seed in (1, 2):
        (tmp_path / "radio.txt").write_text("\n".join(random.Random(seed).sample(tags, len(tags))))
        pivots = [f"--pivot={pivot}" for pivot in (small_pivot, *families)[:: 1 if seed == 1 else -1]]
        command = ["build", "--from", tmp_path / "radio.txt", "--to", examples / "shop.ttl", *pivots]
        subprocess.run(
            [sys.executable, "-m", "genrebridge", *command, "-o", tmp_path / f"{seed}.bridge"],
            env={**os.environ, "PYTHONHASHSEED": str(seed)},
            check=True,
        )
    assert (tmp_path / "1.bridge").read_bytes() == (tmp_path / "2.bridge").read_bytes()


def test_unlisted_tags_leave_the_bridge_as_it_was(shop_bridge, saved, tmp_path):
    tags = [
        f"{place} {genre}" for place in ("detroit", "oslo", "lagos") for genre in ("rap", "techno", "jazz")
    ]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(shop_bridge.translate, tags)) == list(
            map(gb.Bridge.load(saved).translate, tags)
        )
    shop_bridge.save(tmp_path / "after.bridge")
    assert (tmp_path / "after.bridge").read_bytes() == saved.read_bytes()


def test_open_bridges_share_a_pivot_only_if_it_is_the_same(shop_bridge, saved, small_pivot, tmp_path):
    gb.Bridge.build(target=["Rock"], pivot=small_pivot).save(tmp_path / "small.bridge")
    same, other = (gb.Bridge.load(path).model.derivation for path in (saved, tmp_path / "small.bridge"))
    assert same.knowledge is shop_bridge.model.derivation.knowledge
    assert len(other.pivot.iris) < len(same.pivot.iris)


def test_a_bridge_can_be_sent_to_another_process(shop_bridge):
    assert pickle.loads(pickle.dumps(shop_bridge)).translate("oslo doom") == shop_bridge.translate(
        "oslo doom"
    )


def test_damage_anywhere_is_reported_or_harmless(shop_bridge, saved):
    content, expected = saved.read_bytes(), shop_bridge.translate("stoner")
    refused = 0
    for position in random.Random(0).sample(range(len(content)), 25):
        saved.write_bytes(content[:position] + bytes([content[position] ^ 0xFF]) + content[position + 1 :])
        try:
            assert gb.Bridge.load(saved).translate("stoner") == expected
        except gb.InputError as error:
            refused += "damaged" in str(error)
    assert refused >= 20


def test_a_newer_bridge_asks_for_an_upgrade(tmp_path):
    with zipfile.ZipFile(tmp_path / "new.bridge", "w") as archive:
        archive.writestr("manifest.json", json.dumps({"format": "genrebridge-bridge", "version": 99}))
    with pytest.raises(gb.InputError, match=r"format version 99.*upgrade"):
        gb.Bridge.load(tmp_path / "new.bridge")


def test_an_archive_that_unpacks_past_the_limit_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.bridge", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("manifest.json", b" " * (65 << 20))
    with pytest.raises(gb.InputError, match="past the limit"):
        gb.Bridge.load(tmp_path / "big.bridge")


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_save_leaves_the_old_file(shop_bridge, saved, monkeypatch, failure):
    def fail(*arguments, **options):
        raise failure

    before = saved.read_bytes()
    monkeypatch.setattr("zipfile.ZipFile.writestr", fail)
    with pytest.raises(type(failure)):
        shop_bridge.save(saved)
    assert list(saved.parent.iterdir()) == [saved]
    assert saved.read_bytes() == before
