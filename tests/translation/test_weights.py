import csv
import io
import json
import random
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import genrebridge as gb
from genrebridge.model.training.corpus import make_corpus
from genrebridge.tables.items import read_annotations, read_items

TABLES = Path(__file__).parent.parent / "data" / "tables"
COUNTS = {"jazz": 1, "techno": 40, "indie rock": 100}
HEAVY = ["Indie Rock", "Techno"]
RECORDS = [{"name": tag, "count": count} for tag, count in COUNTS.items()]
LONG = [{"item": "a", "tag": tag, "count": count} for tag, count in COUNTS.items()]


def tags(results):
    return [result.tag for result in results]


def assigned(bridge, table, **options):
    return list(bridge.translate_items(table, assign=True, **options)["tag"])


@pytest.mark.parametrize("item", [COUNTS, list(COUNTS.items()), RECORDS, {"radio": COUNTS}])
def test_one_item(shop_bridge, item):
    assert tags(shop_bridge.assign(item)) == HEAVY
    assert shop_bridge.translate(item)[0].tag == "Indie Rock"


@pytest.mark.parametrize("weight", [-1, float("nan"), "many"])
def test_a_bad_weight_is_named(shop_bridge, weight):
    with pytest.raises(gb.InputError, match="weight of 'jazz'"):
        shop_bridge.assign([{"name": "jazz", "count": weight}])


@pytest.mark.parametrize(
    "table",
    [
        LONG,
        pd.DataFrame(LONG).rename(columns={"item": "artist", "tag": "Genre", "count": "Weight"}),
        {"a": COUNTS},
        [{"id": "a", "tags": str(COUNTS)}],
        [{"id": "a", "tags": [list(pair) for pair in COUNTS.items()]}],
        pl.DataFrame([{"id": "a", "tags": COUNTS | {"blues": None}}]),
        pl.DataFrame([{"id": "a", "tags": RECORDS}]),
        pd.DataFrame([{"id": "a", "tags": COUNTS}]),
    ],
)
def test_tables_in_memory(shop_bridge, table):
    assert assigned(shop_bridge, table) == HEAVY


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "item;tag;weight\na;jazz;0,01\na;techno;0,4\na;indie rock;1\n"),
        ("a.tsv", "item\ttag\tcount\na\tjazz\t12\na\ttechno\t480\na\tindie rock\t1,200\n"),
        ("a.csv", "item;tag;count\na;jazz;12\na;techno;480\na;indie rock;1.200\nb;seen live;n/a\n"),
        ("a.csv", "item,tag,weight\na,jazz,1.125\na,techno,40\na,indie rock,100\n"),
        ("a.json", json.dumps({"a": COUNTS, "b": {}})),
        ("a.json", json.dumps({"a": RECORDS, "b": [{"name": "seen live", "count": 2}]})),
    ],
)
def test_files(shop_bridge, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert assigned(shop_bridge, tmp_path / name) == HEAVY


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("weighted-dict.jsonl", ["Jazz", "Techno"]),
        ("weighted-objects.jsonl", ["Jazz", "Techno"]),
        ("weighted-tags.csv", ["Pop", "Rock", "Hip Hop", "Techno", "Metal", "Funk / Soul"]),
    ],
)
def test_the_command(run, examples, name, expected):
    result = run(
        "translate", "--items", TABLES / name, "--to", examples / "shop.ttl", "--assign", "--format", "csv"
    )
    assert [row["tag"] for row in csv.DictReader(io.StringIO(result.out))] == expected


def test_a_named_column_and_one_that_holds_something_else(shop_bridge):
    votes = pl.DataFrame(LONG).rename({"count": "votes"})
    assert assigned(shop_bridge, votes) == ["Jazz", "Techno", "Indie Rock"]
    assert assigned(shop_bridge, votes, columns=gb.ItemColumns(weight="votes")) == HEAVY
    assert assigned(shop_bridge, [{"id": 1, "genre": "jazz", "weight": "180 g"}]) == ["Jazz"]
    with pytest.raises(gb.InputError, match="'many' in the column 'count'"):
        assigned(shop_bridge, [{"item": 1, "tag": "jazz", "count": "many"}])


def test_shares_are_by_item_and_system():
    rows = [
        (1, "a", "x", 50),
        (1, "b", "y", 2),
        (1, "a", "z", 200),
        (1, "a", "x", 100),
        (1, "a", "w", None),
        (2, "a", "x", 0),
    ]
    table = pl.DataFrame(rows, ["item", "system", "tag", "count"], orient="row")
    assert read_items(table).select("tag", "weight").rows() == [
        ("x", 0.5),
        ("y", 1),
        ("z", 1),
        ("w", 1),
        ("x", 1),
    ]


@pytest.mark.parametrize("is_fitted", [False, True])
def test_a_table_gives_what_its_items_do_one_by_one(shop_bridge, examples, is_fitted):
    bridge = shop_bridge.with_decisions({"chillout": "Blues"})
    bridge = bridge.fit(examples / "annotations.tsv") if is_fitted else bridge
    chance, names = random.Random(1), [tag.name for tag in bridge.source_tags]
    items = [{tag: chance.choice([0, 1, 30, 100]) for tag in chance.sample(names, 3)} for _ in range(60)]
    rows = [
        {"item": str(n), "tag": list(item)[k], "count": list(item.values())[k]}
        for k in range(3)
        for n, item in enumerate(items)
    ]
    written, ranked = bridge.translate_items(rows, assign=True), bridge.translate_items(rows, top=1)
    for number, item in enumerate(items):
        assert list(written.filter(item=str(number))["tag"]) == tags(bridge.assign(item))
        best = [result.score for result in bridge.translate(item, top=1)]
        assert list(ranked.filter(item=str(number))["score"]) == pytest.approx(best, abs=1e-4)
    light = {"bebop": 100, "chillout": 1}
    assert tags(bridge.assign(light)) == tags(bridge.translate(light, top=1)) == ["Jazz"]


def test_fitting_weighs_source_tags_and_ignores_light_labels(shop_bridge):
    rows = [("radio", "bebop", 80), ("radio", "dub", 20), ("shop", "Jazz", 50), ("shop", "Pop", 1)]
    table = pl.DataFrame([("a", *row) for row in rows], ["item", "system", "tag", "count"], orient="row")
    corpus = make_corpus(shop_bridge.model, read_annotations(table))
    assert dict(zip((tag.name for tag in corpus.sources), corpus.items.toarray()[0], strict=True)) == {
        "bebop": 1,
        "dub": 0.25,
    }
    assert [shop_bridge.target_tags[at].name for at in corpus.labels.indices] == ["Jazz"]


@pytest.mark.parametrize("library", ["pandas", "dask"])
def test_frames_carry_weights_and_details(shop_bridge, library):
    def translated(frame, **options):
        if library == "pandas":
            return shop_bridge.translate_items(frame, **options)
        parts = pytest.importorskip("dask.dataframe").from_pandas(frame, npartitions=2)
        return shop_bridge.translate_items(parts, **options).compute(scheduler="synchronous")

    expected = shop_bridge.assign(COUNTS)
    rows = translated(pd.DataFrame(LONG), assign=True)
    assert list(zip(rows["tag"], rows["how"], strict=True)) == [(each.tag, each.how) for each in expected]
    assert list(rows["confidence"]) == pytest.approx([each.confidence for each in expected], abs=1e-3)
    added = translated(pd.DataFrame({"genre": ["bebop", "seen live"]}), add_column="shelf", details=True)
    assert list(added.columns) == ["genre", "shelf", "shelf_confidence", "shelf_how"]
    assert added["shelf_how"].iloc[0] == shop_bridge.assign("bebop")[0].how
