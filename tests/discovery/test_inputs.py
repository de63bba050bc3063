import numpy as np
import polars as pl
import pytest

from genrebridge.discovery.evidence import Evidence
from genrebridge.discovery.inputs.catalogue import Catalogue
from genrebridge.discovery.inputs.frames import read_frames
from genrebridge.discovery.inputs.labels import Labels
from genrebridge.discovery.inputs.tables import (
    read_documents,
    read_features,
    read_listens,
    read_scores,
    read_tags,
)
from genrebridge.errors import InputError
from genrebridge.tables.numbers import counts, numbers


def by_item(units, values):
    return [None if unit < 0 else np.asarray(values[unit]).tolist() for unit in units.of_item]


def held(units, values):
    return by_item(units, [sorted(np.array(values)[row > 0]) for row in units.rows.toarray()])


def test_labels(catalogue):
    rows = [
        ("1", "rock", "genre"),
        ("1", "NA", None),
        ("2", None, None),
        ("311", "rock", None),
        ("9", "pop", None),
    ]
    table = pl.DataFrame(rows, ["item", "tag", "category"], orient="row")
    labels = Labels.read(table, catalogue)
    assert (labels.tags, labels.categories, labels.unknown_items) == (("NA", "rock"), (None, "genre"), ("9",))
    assert labels.truth.astype(int).tolist() == [[1, 1], [0, 0], [0, 1], [0, 0]]
    assert labels.labelled.tolist() == [0, 2]


def test_an_item_whose_tags_are_all_rare_stays_labelled(catalogue):
    labels = Labels.read(
        pl.DataFrame({"item": ["1", "2", "311"], "tag": ["a", "a", "b"]}), catalogue, min_items=2
    )
    assert labels.tags == ("a",)
    assert labels.labelled.tolist() == [0, 1, 2]


def test_an_item_has_its_own_documents_and_its_artists(catalogue):
    rows = [{"group": "Ä", "text": "band"}, {"item": "2", "text": "song"}, {"item": "NA", "text": "lone"}]
    units, texts = read_documents([*rows, {"group": "stranger", "text": "unused"}], catalogue)
    assert held(units, texts) == [["band"], ["band", "song"], None, ["lone"]]


def test_a_band_is_not_mistaken_for_the_item_with_its_name(catalogue):
    table = pl.DataFrame(
        {
            "item": ["311", "b", "1"],
            "group": ["311", "b", "ä"],
            "system": ["x"] * 3,
            "tag": ["no", "b's", "1's"],
        }
    )
    units, rows = read_tags(table, catalogue, ())
    assert held(units, rows["tag"]) == [["1's"], None, ["b's"], None]


def test_an_items_features_replace_its_artists(catalogue):
    rows = [
        {"group": "ä", "x": 1, "y": 2, "remark": "take 2"},
        {"item": "2", "x": 3, "y": None},
        {"item": "311", "x": 0, "y": 4},
    ]
    assert by_item(*read_features(rows, catalogue)) == [[1, 2], [3, 3], [0, 4], None]


def test_listens_are_sets_of_listeners_by_artist(catalogue):
    table = pl.DataFrame(
        {"user": ["u", "u", "v", "v"], "item": ["1", "2", "311", "1"], "count": [5, 9, 1, 0]}
    )
    assert read_listens(table, catalogue).toarray().tolist() == [[0, 1], [1, 0], [0, 0]]


def test_scores_may_be_long_or_wide(catalogue):
    long = pl.DataFrame(
        {"item": ["1", "1", "2", "2"], "tag": ["a", "b", "a", "other"], "score": [0.5, 2, -1, 0]}
    )
    wide = pl.DataFrame({"item": ["1", "2"], "B": [2, None], "a": [0.5, -1]})
    for table in (long, wide):
        assert by_item(*read_scores(table, catalogue, ["a", "b"])) == [[0.5, 2], [-1, -1], None, None]


def test_frames_in_either_layout(catalogue, tmp_path):
    padded = np.array([[[1, 2], [3, 4]], [[5, 6], [np.nan, np.nan]]])
    np.savez(tmp_path / "stacked.npz", track_id=[311, 1], frames=padded)
    np.savez(tmp_path / "keyed.npz", **{"311": padded[0], "1": padded[1, :1]})
    for name in ("stacked.npz", "keyed.npz"):
        bags = read_frames(tmp_path / name, catalogue)
        assert by_item(bags, bags.frames) == [[[5, 6]], None, [[1, 2], [3, 4]], None]


def test_frames_are_never_unpickled(catalogue, tmp_path):
    np.savez(tmp_path / "objects.npz", item=np.array(["1"], object), frames=np.ones((1, 2, 2)))
    (tmp_path / "text.npz").write_text("no archive")
    for name in ("objects.npz", "text.npz"):
        with pytest.raises(InputError, match="not a NumPy"):
            read_frames(tmp_path / name, catalogue)


def test_spellings_of_a_label_are_one_tag(catalogue):
    labels = Labels.read(
        pl.DataFrame({"item": ["1", "2", "311"], "tag": ["Hip Hop", "HIP\xa0HOP", "Hip Hop"]}), catalogue
    )
    assert (labels.tags, labels.truth.sum()) == (("Hip Hop",), 3)


def test_numbers_as_spreadsheets_write_them():
    assert counts(pl.Series(["1.200", "45", "n/a"]), "t")[:2].tolist() == [1200, 45]
    assert counts(pl.Series(["1.25", "45"]), "t").tolist() == [1.25, 45]
    assert numbers(pl.Series(["1.234,5", "2\xa0500\xa0000"]), "t").tolist() == [1234.5, 2_500_000]
    assert counts(pl.Series(["1,234", "12 345", "7", "1e3"]), "t").tolist() == [1234, 12345, 7, 1000]
    assert numbers(pl.Series(["−0,5", "1,234", "1234,5"]), "t").tolist() == [-0.5, 1.234, 1234.5]
    with pytest.raises(InputError, match=r"row 1 .* fraction or thousands"):
        numbers(pl.Series(["1,234"]), "t")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"items": pl.DataFrame({"item": ["1", "1"]})}, "repeats '1'"),
        ({"items": pl.DataFrame({"song name": ["1"]})}, "no column 'item'"),
        ({"items": pl.DataFrame({"item": ["1", "2"], "popularity": ["3", "many"]})}, "row 2 .* 'many'"),
        ({"items": pl.DataFrame({"item": ["1", "2"], "popularity": [3, -1]})}, "negative"),
        ({"items": pl.DataFrame({"item": ["1", "2"]})}, "no evidence"),
        ({"labels": pl.DataFrame({"item": ["7"], "tag": ["a"]})}, "labels none"),
        (
            {"labels": pl.DataFrame({"item": ["1", "2"], "tag": ["a", "a"], "category": ["x", "y"]})},
            "one category",
        ),
        ({"min_items": 3}, "min-items"),
        ({"documents": [{"group": "nobody", "text": "x"}]}, "none of the items or groups"),
        ({"documents": [{"about": "1", "text": "x"}]}, "'item' or 'group'"),
        ({"features": pl.DataFrame({"item": ["1", "2"], "x": ["1", "inf"]})}, "not a usable number"),
        ({"features": pl.DataFrame({"item": ["1"]})}, "no features"),
        ({"listens": pl.DataFrame({"item": ["1"]})}, "no column 'listener'"),
        ({"frames": {"frames": np.ones((2, 3, 4))}}, "needs an array"),
        ({"frames": {"1": np.ones((3, 4)), "2": np.ones((3, 5))}}, "one width"),
        (
            {"scores": {"mine": pl.DataFrame({"item": ["1"], "tag": ["z"], "score": [1]})}},
            "none of the labels' tags",
        ),
        ({"scores": {"CF": {}}}, "another name"),
        ({"skip": ["sound"]}, "cannot skip 'sound'"),
    ],
)
def test_bad_input_names_its_cause(change, message, pivot):
    good = {
        "items": pl.DataFrame({"item": ["1", "2"], "popularity": [1, 2]}),
        "labels": pl.DataFrame({"item": ["1", "2"], "tag": ["a", "b"]}),
    }
    with pytest.raises(InputError, match=message):
        Evidence.read(**good | change, pivot=pivot)


def test_gaps_are_named(pivot):
    items = pl.DataFrame({"item": ["1", "2", "3"], "popularity": [None, None, 4]})
    notes = Evidence.read(items, pl.DataFrame({"item": ["1", "9"], "tag": ["a", "a"]}), pivot=pivot).notes
    assert len(notes) == 3
    assert "'9'" in notes[0]
    assert "popularity covers no labelled item" in notes[1]
    assert "2 of 3 items have no evidence" in notes[2]


def test_items_with_no_artist_are_groups_of_their_own():
    assert Catalogue.read(
        pl.DataFrame({"id": [1, 2, 3, 4], "Artist": [None, "X", None, "x"]})
    ).groups.tolist() == [
        1,
        0,
        2,
        0,
    ]
