from collections import Counter, defaultdict
from dataclasses import asdict
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pytest

from genrebridge.errors import InputError
from genrebridge.model.resolver import Resolver
from genrebridge.tables import frames
from genrebridge.tables.reading import read_table
from genrebridge.translation import tag_book
from genrebridge.translation.assignment import AssignOptions
from genrebridge.translation.catalogue import ranking, run
from genrebridge.translation.catalogue.kernels import best_columns
from genrebridge.translation.catalogue.options import CatalogueOptions
from genrebridge.translation.catalogue.translation import translate_items, write_translation

SELECTIONS = [1, 3, 100, None, AssignOptions(), AssignOptions(threshold=0.3, max_tags=2, fallback="World")]


def translate(bridge, items, select=10, report=None, **options):
    return translate_items(bridge.model, items, CatalogueOptions(select, **options), report=report)


def by_item(rows):
    items = defaultdict(lambda: defaultdict(list))
    for row in rows:
        items[row["item"]][row["system"]].append(row["tag"])
    return items


def assert_same_as_one_by_one(bridge, rows, select):
    def one(tags):
        if isinstance(select, AssignOptions):
            return bridge.assign(tags, **asdict(select))
        return bridge.translate(tags, select)

    found = [(item, result) for item, tags in by_item(rows).items() for result in one(tags)]
    expected = [(item, *result) for item, result in found]
    places = [(item, system) for item, tags in by_item(rows).items() for system in tags]
    in_order = sorted(rows, key=lambda row: places.index((row["item"], row["system"])))
    result = translate(bridge, in_order if isinstance(select, AssignOptions) else rows, select)
    if isinstance(select, AssignOptions):
        assert result["how"].to_list() == [each.how for _, each in found]
        assert result["confidence"].to_list() == pytest.approx(
            [each.confidence for _, each in found], abs=1e-3
        )
        result = result.drop("confidence", "how")
    assert result.columns == ["item", "tag", "score", "label", "id", "iri"]
    assert result.drop("score").rows() == [row[:2] + row[3:] for row in expected]
    assert result["score"].to_list() == pytest.approx([row[2] for row in expected], rel=1e-4)


@pytest.mark.parametrize("select", SELECTIONS)
def test_a_table_gives_what_its_items_give_one_by_one(bridge, rows, select):
    assert_same_as_one_by_one(bridge, rows, select)


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(frames, "BATCH_ROWS", 37)
    monkeypatch.setattr(run, "_CHUNK_ITEMS", 23)
    monkeypatch.setattr(ranking, "_BLOCK_CELLS", 100)
    monkeypatch.setattr(ranking, "_TABLE_CELLS", 200)


@pytest.mark.parametrize("select", [3, AssignOptions()])
def test_the_size_of_the_parts_changes_nothing(bridge, rows, select, small_parts):
    assert_same_as_one_by_one(bridge, rows, select)


@pytest.mark.parametrize("add_column", [None, "shop"])
def test_forgetting_tags_changes_neither_the_result_nor_the_summary(bridge, rows, add_column, monkeypatch):
    tail = [
        {"item": f"t{n}", "system": None, "tag": f"{place} {genre}"}
        for n, (place, genre) in enumerate(product(("oslo", "dark", "zzz"), ("dub", "bebop", "qqq; emo")))
    ]
    rows, summaries = [*tail, *rows, *tail[::2]], []
    expected = translate(bridge, rows, AssignOptions(), summaries.append, add_column=add_column)
    monkeypatch.setattr(run, "_CHUNK_TEXTS", 2)
    monkeypatch.setattr(run, "_MOST_HELD", 4)
    monkeypatch.setattr(tag_book, "_MOST_CACHED_SCORES", 100)
    assert translate(bridge, rows, AssignOptions(), summaries.append, add_column=add_column).equals(expected)
    assert summaries[0] == summaries[1]


def test_each_distinct_tag_is_resolved_once(cold, rows, small_parts, monkeypatch):
    calls, resolve = [], Resolver.pieces
    monkeypatch.setattr(Resolver, "pieces", lambda self, *text: calls.append(text) or resolve(self, *text))
    for options in ({}, {"add_column": "shop"}):
        calls.clear()
        translate(cold, rows, **options)
        assert Counter(calls) == Counter({(row["tag"], row["system"]) for row in rows})


def test_the_summary_counts_every_item_and_unmatched_tag(cold, rows, small_parts):
    summaries, items = [], by_item(rows)
    translate(cold, [*rows, {"item": "bare", "tag": " "}], None, summaries.append)
    (summary,) = summaries
    translated = sum(bool(cold.translate(tags)) for tags in items.values())
    assert (summary.items, summary.translated, summary.untagged) == (151, translated, 1)
    assert summary.no_match == 150 - translated > 0
    unmatched = Counter(tag for tags in items.values() for tag in cold.unmatched(tags))
    assert set(unmatched) == {"seen live", "zzz", "favourites"}
    assert [(each.tag, each.items) for each in summary.unmatched] == sorted(
        unmatched.items(), key=lambda each: (-each[1], each[0])
    )


def test_an_item_with_only_the_fallback_has_no_match(cold):
    summaries = []
    result = translate(cold, {"a": "zzz"}, AssignOptions(fallback="World"), summaries.append)
    assert (result["tag"].to_list(), summaries[0].no_match) == (["World"], 1)


def test_tracks_that_lack_an_isrc_stay_apart(cold):
    rows = [{"isrc": isrc, "genre": "dnb"} for isrc in (None, "X1", " ")]
    assert translate(cold, rows, 1)["item"].to_list() == ["row 1", "X1", "row 3"]


def test_tags_of_the_target_are_not_used_and_other_systems_are(cold):
    summaries = []
    rows = [{"item": 1, "system": "Shop", "tag": "Jazz"}, {"item": 1, "system": "blog", "tag": "dnb"}]
    assert translate(cold, rows, report=summaries.append).equals(translate(cold, {1: "dnb"}))
    assert (summaries[0].left_out, summaries[0].unknown_systems) == (("Shop",), ("blog",))
    assert not summaries[0].unmatched


def test_a_column_is_added_to_every_row_in_order(cold, small_parts):
    genres = ["dnb", None, "zzz", "bebop; Techno"] * 30
    table = pl.DataFrame({"id": [7] * 120, "genre": genres, "plays": range(120)})
    result = translate(cold, table, AssignOptions(), add_column="shop")
    assert result.drop("shop").equals(table)
    assert result["shop"].to_list() == ["Drum & Bass", None, None, "Jazz; Techno"] * 30


def test_a_pandas_frame_comes_back_as_one(cold):
    frame = pd.DataFrame({"genre": [["dnb"], [], ["Techno"]], "year": [1, 2, 3]}, index=[5, 5, 2])
    added = translate(cold, frame, 1, add_column="shop")
    pd.testing.assert_frame_equal(added.drop(columns="shop"), frame)
    assert added["shop"].fillna("").tolist() == ["Drum & Bass", "", "Techno"]
    assert translate(cold, frame, 1)["item"].tolist() == [0, 2]
    assert translate(cold, frame.set_axis(["a", "b", "c"]), 1)["item"].tolist() == ["a", "c"]
    joined = translate(cold, frame.assign(item=[7, 8, 9]), 1).merge(frame.assign(item=[7, 8, 9]), on="item")
    assert joined[["tag", "year"]].values.tolist() == [["Drum & Bass", 1], ["Techno", 3]]


@pytest.mark.parametrize("suffix", ["tsv", "csv", "parquet", "jsonl"])
def test_a_file_holds_what_the_frame_does(cold, rows, tmp_path, suffix, small_parts):
    rows = [*rows, *({"item": item, "tag": "dnb"} for item in ("=1+1", 'a "b",\tc', "-x"))]
    summary = write_translation(cold.model, rows, tmp_path / f"out.{suffix}", CatalogueOptions(3))
    written = read_table(tmp_path / f"out.{suffix}").with_columns(pl.col("score").cast(pl.Float64))
    assert written.equals(translate(cold, rows, 3))
    assert summary.items == 153


@pytest.mark.parametrize("options", [{}, {"add_column": "shop"}])
def test_a_table_with_no_rows(cold, options):
    result = translate(cold, pl.DataFrame(schema={"item": pl.String, "tag": pl.String}), **options)
    assert result.height == 0
    assert result.columns[-1] == options.get("add_column", "iri")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"select": 0}, "top must be"),
        ({"system": "nope"}, "unknown system 'nope'"),
        ({"add_column": "TAG"}, "already has a column 'tag'"),
        ({"add_column": "shop", "select": None}, "cannot hold every"),
        ({"select": AssignOptions(fallback="Polka")}, "has no tag 'Polka'"),
    ],
)
def test_refusals(cold, rows, options, cause):
    with pytest.raises(InputError, match=cause):
        translate(cold, rows, **options)


@pytest.mark.parametrize("width", [1, 15, 16, 17, 200])
@pytest.mark.parametrize("top", [1, 5, 16, 40])
def test_the_kernel_ranks_as_a_stable_sort_does(width, top):
    values = (
        np.random.default_rng(width).choice(np.r_[-np.inf, np.inf, -9:30], (60, width)).astype(np.float32)
    )
    order = np.argsort(-values, axis=1, kind="stable")[:, :top]
    expected = [(row, c, values[row, c]) for row in range(60) for c in order[row] if values[row, c] > -3]
    assert list(zip(*best_columns(values, np.float32(-3), top), strict=True)) == expected
