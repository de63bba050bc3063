import pytest

import genrebridge as gb

STORE = [
    "Music|Rock|Metal|Doom Metal",
    "Music|Rock|Punk",
    "Music|Electronic|House",
    "Music|Jazz",
    "Music|Other",
]


@pytest.fixture(scope="module")
def bridge():
    return gb.Bridge.build(target=STORE)


def labels(bridge, tags, **options):
    return [result.label for result in bridge.assign(tags, **options)]


def test_each_tag_brings_its_nearest_even_when_outnumbered(bridge):
    tags = ["funeral doom", "stoner doom", "doom metal", "bebop"]
    assert labels(bridge, tags) == ["Doom Metal", "Jazz"]
    assert labels(bridge, tags, max_tags=1) == ["Doom Metal"]


def test_depth_counts_below_a_shared_root(bridge):
    assert labels(bridge, ["doom metal", "punk"], depth=1) == ["Rock"]
    assert set(labels(bridge, ["doom metal", "jazz"], depth=2)) == {"Metal", "Jazz"}


def test_ancestors_come_without_the_shared_root(bridge):
    assert sorted(labels(bridge, "doom metal", ancestors=True)) == ["Doom Metal", "Metal", "Rock"]


def test_a_shared_root_is_never_an_answer(bridge):
    assert bridge.translate("Music") == []
    assert "Music" not in [result.label for result in bridge.translate(["rock", "jazz", "house"], top=99)]
    assert len(bridge.translate("rock", top=None)) == len(bridge.target_tags)


def test_the_fallback_serves_only_items_with_no_match(bridge):
    assert labels(bridge, "seen live", fallback="Other") == labels(bridge, [], fallback="Other") == ["Other"]
    assert labels(bridge, "punk", fallback="Other") == ["Punk"]
    with pytest.raises(gb.InputError, match="no tag 'Misc'"):
        bridge.assign("punk", fallback="Misc")


def test_a_threshold_keeps_the_scores_that_reach_it(bridge):
    ranked = bridge.translate("doom metal")
    assert bridge.assign("doom metal", threshold=0.3) == [result for result in ranked if result.score >= 0.3]


def test_a_fitted_bridge_assigns_what_the_annotations_do(shop_bridge, examples):
    fitted = shop_bridge.fit(examples / "annotations.tsv")
    assert set(labels(fitted, "deep house")) == {"Deep House", "House", "Electronic"}
    assert fitted.assign("seen live") == []
