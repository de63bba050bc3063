"""A second run changes nothing, and a first loses nothing, cold and fitted, with every option."""

import random

import pytest

from genrebridge import AssignOptions, Bridge
from genrebridge.tagging import Conventions, Rewriter, apply_plan, plan_retag

JUNK = ["seen live", "AC/DC", "My Favourites (2019)", "zorblax"]
LISTS = ["Rock/Pop", "jazz, funk", "hiphop; seen live", "(17)", "dub | zorblax", "ROCK", "zorblax metal"]
LISTS += ["Christmas", "lounge"]  # most targets have only a neighbour for these
CHOICES = {
    "threshold": [0.05, 0.3, 0.8],
    "max_tags": [1, 2, 3],
    "depth": [1, 2],
    "ancestors": [True],
    "min_confidence": [0, 0.6, 0.95],
}
CONVENTIONS = {"lang": ["de", "fr"], "paths": [True], "separator": ["/", ", ", ";", " + "]}
TREE = [
    "Rock",
    "Rock|Hardcore",
    "Rock|Punk",
    "Dance",
    "Dance|Hardcore",
    "Dance|Drum & Bass",
    "Pop",
    "Pop/Rock",
]


@pytest.fixture(scope="module", params=["cold", "fitted", "id3v1", "tree"])
def bridge(request, shop_bridge, examples):
    if request.param == "fitted":
        return shop_bridge.fit(examples / "annotations.tsv")
    if request.param == "cold":
        return shop_bridge
    return Bridge.build(examples / "radio.txt", TREE if request.param == "tree" else "id3v1")


def some(rng, choices):
    return {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.3}


def random_choices(rng, bridge):
    options = some(rng, CHOICES | {"fallback": [tag.name for tag in bridge.target_tags]})
    kept = rng.choice([{}, {}, {"add": True}, {"drop_unmatched": True}])
    return AssignOptions(**options), some(rng, CONVENTIONS) | kept


def random_genres(rng, bridge):
    pools = [JUNK, LISTS, *([tag.label for tag in tags] for tags in (bridge.source_tags, bridge.target_tags))]
    return tuple(rng.choice(rng.choices(pools, [1, 1, 3, 2])[0]) for _ in range(rng.randint(1, 4)))


def test_a_guess_does_not_replace_a_genre(shop_bridge):
    (guess,) = shop_bridge.assign("Christmas")
    assert guess.confidence < 0.5
    old = ("hiphop", "Christmas", "seen live")
    kept = Rewriter(shop_bridge, AssignOptions(), Conventions()).track(old).genres
    assert kept == ("Hip Hop", guess.tag, "Christmas", "seen live")
    trusting = Rewriter(shop_bridge, AssignOptions(min_confidence=0), Conventions())
    assert trusting.track(old).genres == ("Hip Hop", guess.tag, "seen live")


def test_a_second_run_changes_nothing(bridge):
    rng = random.Random(0)
    for _ in range(60):
        options, conventions = random_choices(rng, bridge)
        rewriter = Rewriter(bridge, options, Conventions(**conventions))
        for _ in range(5):
            tracks = [random_genres(rng, bridge) for _ in range(3)]
            case = (options, conventions, tracks)
            first, of_album = rewriter.track(tracks[0]).genres, rewriter.album(tracks).genres
            for stored in (tuple, lambda genres: ("; ".join(genres),)):  # some tags hold one text
                assert not rewriter.track(stored(first)).changes(stored(first)), case
                assert not rewriter.album([stored(of_album)] * 3).changes(stored(of_album)), case


@pytest.mark.parametrize(
    ("old", "choices", "conventions"),
    [("Rock|Hardcore", {"ancestors": True}, {}), ("Pop; Rock", {}, {"separator": "/"})],
    ids=["a label that two tags have", "two tags that join into a third"],
)
def test_a_result_that_can_be_read_in_two_ways(old, choices, conventions):
    rewriter = Rewriter(Bridge.build(None, TREE), AssignOptions(**choices), Conventions(**conventions))
    first = rewriter.track((old,)).genres
    assert first in (("Hardcore", "Rock"), ("Pop/Rock",))
    assert rewriter.track(first).genres == first


def test_by_default_no_target_tag_or_unmatched_genre_is_lost(bridge):
    rng, rewriter = random.Random(1), Rewriter(bridge, AssignOptions(), Conventions())
    labels = {tag.label for tag in bridge.target_tags}
    for _ in range(200):
        old = random_genres(rng, bridge)
        new = rewriter.track(old).genres or old
        assert labels.intersection(old) <= set(new), old
        assert all(genre in "; ".join(new) for genre in bridge.unmatched(old)), old
        assert old[0] not in labels or new[0] == old[0], old


def test_a_second_run_on_files(studio, tmp_path, bridge):
    rng = random.Random(2)
    for kind in ("v23.mp3", "v24.mp3", "track.flac", "aac.m4a", "info.wav", "track.wv", "track.wma"):
        studio.record(tmp_path / kind, kind, "; ".join(random_genres(rng, bridge)))
    changed = 0
    for _ in range(8):
        options, conventions = random_choices(rng, bridge)
        conventions["per_album"] = rng.random() < 0.3
        outcome = apply_plan(plan_retag(tmp_path, bridge, options, **conventions))
        assert (outcome.skipped, plan_retag(tmp_path, bridge, options, **conventions).changes) == ((), ())
        changed += len(outcome.done)
    assert changed > 7
