import csv
import gzip
import io
import json
from datetime import datetime, time
from pathlib import Path

import openpyxl
import pytest

TABLE = 'Title;Genre\n=Intro;dnb\nRain;"bebop; seen live"\nHiss;seen live\nBlank;\nNoise;zzz\n'


@pytest.fixture
def translate(run, cold, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cold.save("shop.bridge")
    Path("tracks.csv").write_text(TABLE)
    return lambda *options, items="tracks.csv": run(
        "translate", "--bridge", "shop.bridge", "--items", items, *options
    )


def test_results_go_to_standard_output_and_the_summary_to_standard_error(translate):
    result = translate("--top", 1, "--unmatched", "unmatched.csv")
    rows = [line.split("\t")[:2] for line in result.out.splitlines()]
    assert (result.code, rows) == (0, [["item", "tag"], ["1", "Drum & Bass"], ["2", "Jazz"]])
    assert result.err.splitlines() == [
        "5 items read: 2 translated, 2 with no match, 1 with no tag",
        "tags from 'Genre'; items numbered by row",
        "unmatched tags: 'seen live' (2), 'zzz' (1)",
    ]
    assert Path("unmatched.csv").read_text() == "tag,system,items\nseen live,,2\nzzz,,1\n"


def test_all_gives_every_target_tag_for_every_item(translate, cold):
    assert len(json.loads(translate("--all", "--format", "json").out)) == 5 * len(cold.target_tags)


def test_the_aligned_table(translate):
    lines = translate("--assign", "--item-column", "title", "--format", "table").out.splitlines()
    assert [line[:19] for line in lines] == [
        "item    tag        ",
        "=Intro  Drum & Bass",
        "Rain    Jazz       ",
    ]


def test_the_table_comes_back_with_one_more_column(translate):
    assert translate("--add-column", "Shop", "-o", "new.csv").out == ""
    assert list(csv.reader(io.StringIO(Path("new.csv").read_text()), delimiter=";")) == [
        ["Title", "Genre", "Shop"],
        ["'=Intro", "dnb", "Drum & Bass"],
        ["Rain", "bebop; seen live", "Jazz"],
        ["Hiss", "seen live", ""],
        ["Blank", "", ""],
        ["Noise", "zzz", ""],
    ]


def test_cells_come_back_with_their_types(translate):
    record = {"id": 7, "code": "007", "gain": -1.5, "live": True, "genres": ["dnb"]}
    Path("in.jsonl").write_text(json.dumps(record))
    result = translate("--add-column", "shop", "--format", "jsonl", items="in.jsonl")
    assert json.loads(result.out) == {**record, "shop": "Drum & Bass"}

    book, row = openpyxl.Workbook(), (7, "007", -1.5, datetime(2001, 2, 3), time(0, 3, 4), "dnb")
    book.active.append(["id", "code", "gain", "date", "length", "genre"])
    book.active.append(row)
    book.save("in.xlsx")
    translate("--add-column", "shop", "-o", "out.xlsx", items="in.xlsx")
    assert list(openpyxl.load_workbook("out.xlsx").active.values)[1] == (*row, "Drum & Bass")


def test_standard_input(translate, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(TABLE.encode("utf-16")))))
    assert translate(items="-").out == translate().out != ""


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "tracks.csv"], "one of the inputs"),
        (["-o", "a.csv", "--unmatched", "a.csv"], "two outputs"),
        (["-o", "a.csv", "--unmatched", "absent/b.csv"], "does not exist"),
        (["-o", "a.csv", "--unmatched", "b.csv", "--tag-column", "style"], "no column 'style'"),
    ],
)
def test_a_refusal_leaves_the_files_as_they_were(translate, options, cause):
    result = translate(*options)
    assert (result.code, result.out) == (1, "")
    assert cause in result.err
    assert sorted(path.name for path in Path().iterdir()) == ["shop.bridge", "tracks.csv"]
    assert Path("tracks.csv").read_text() == TABLE


@pytest.mark.parametrize("format", ["tsv", "json"])
def test_a_full_disk_is_one_line(translate, format):
    if not Path("/dev/full").exists():
        pytest.skip("no device that is always full")
    result = translate("-o", "/dev/full", "--format", format)
    assert (result.code, result.err) == (1, "genrebridge: No space left on device\n")
