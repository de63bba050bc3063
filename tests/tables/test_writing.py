import csv
import io
import json
import subprocess
import sys
from datetime import date

import numpy as np
import openpyxl
import polars as pl
import pytest

from genrebridge.errors import InputError
from genrebridge.tables import batch_writers
from genrebridge.tables.reading import read_table
from genrebridge.tables.writing import FORMATS, write_batches, write_rows, write_table

FORMULAS = ["=1+1", "+1+1", "-2+3", "@SUM(A1)", '=HYPERLINK("x")']
TEXTS = [*FORMULAS, "'=kept", "'80s", "-x3Fq", "007", "NA", 'a "b",\tc\nd', "演歌", "http://example.org"]
FRAME = pl.DataFrame({"item": [str(n) for n in range(len(TEXTS))], "tag": TEXTS})


@pytest.mark.parametrize("suffix", [*FORMATS, "tsv.gz"])
def test_what_is_written_reads_back(tmp_path, suffix):
    write_rows(FRAME.columns, FRAME.rows(), tmp_path / f"rows.{suffix}")
    write_batches([FRAME[:0], FRAME[:4], FRAME[:0], FRAME[4:]], tmp_path / f"batches.{suffix}")
    for path in tmp_path.iterdir():
        assert read_table(path).equals(FRAME)


@pytest.mark.parametrize(("format", "separator"), [("csv", ","), ("tsv", "\t")])
def test_formulas_are_written_as_text_and_numbers_as_numbers(format, separator):
    rows, frame = io.BytesIO(), io.BytesIO()
    cells = [(text, -0.5) for text in [*FORMULAS, "-3"]]
    write_rows(["=name", "score"], cells, rows, format)
    write_table(pl.DataFrame(cells, ["=name", "score"], orient="row"), frame, format)
    assert rows.getvalue() == frame.getvalue()
    written = list(csv.reader(io.StringIO(rows.getvalue().decode()), delimiter=separator))
    assert written == [["'=name", "score"], *([f"'{text}", "-0.5"] for text in FORMULAS), ["-3", "-0.5"]]


def test_a_workbook_holds_text_cells_and_no_formula(tmp_path):
    write_table(FRAME.with_columns(score=0.5), tmp_path / "t.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "t.xlsx").active.iter_rows(min_row=2))
    assert [(row[1].value, row[1].data_type, row[2].value) for row in rows] == [(t, "s", 0.5) for t in TEXTS]


def test_json_with_no_rows_is_an_empty_list():
    stream = io.BytesIO()
    write_table(FRAME[:0], stream, "json")
    assert json.loads(stream.getvalue()) == []


@pytest.mark.parametrize("format", FORMATS)
def test_an_interruption_leaves_the_old_file(tmp_path, format):
    def batches():
        yield FRAME
        raise KeyboardInterrupt

    path = tmp_path / f"t.{format}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_batches(batches(), path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_more_rows_than_a_sheet_holds_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(batch_writers, "_SHEET_ROWS", 5)
    with pytest.raises(InputError, match="a sheet holds"):
        write_table(FRAME, tmp_path / "t.xlsx")
    assert not list(tmp_path.iterdir())


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot tell the format"):
        write_rows(["tag"], [], tmp_path / "t.docx")


def test_small_results_and_text_files_need_no_polars():
    code = (
        "import sys, genrebridge.tables.text; from genrebridge.tables.writing import write_rows;"
        "write_rows(['tag'], [['dub']]); assert 'polars' not in sys.modules"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout == b"tag\ndub\n"
    )


@pytest.mark.parametrize(
    ("rows", "columns", "limit"), [(1, 16_385, "16,384 columns"), (1_048_576, 1, "1,048,576 rows")]
)
def test_a_table_that_no_sheet_holds_is_refused(tmp_path, rows, columns, limit):
    with pytest.raises(InputError, match=limit):
        write_table(pl.DataFrame(np.zeros((rows, columns))), tmp_path / "x.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_workbook_keeps_text_like_its_own_markup_and_early_dates(tmp_path):
    write_rows(["tag", "day"], [("<r>a & b</r>", date(1742, 4, 13))], tmp_path / "x.xlsx")
    assert list(openpyxl.load_workbook(tmp_path / "x.xlsx").active.values)[1] == (
        "<r>a & b</r>",
        "1742-04-13",
    )


@pytest.mark.parametrize(
    ("suffix", "rows"), [("xlsx", 1), ("xlsx", 5_000), ("parquet", 5_000), ("csv", 5_000)]
)
def test_a_full_disk_is_the_systems_error_and_spares_the_old_file(tmp_path, full_disk, suffix, rows):
    path = tmp_path / f"x.{suffix}"
    path.write_text("old")
    with full_disk(2_000), pytest.raises(OSError, match="too large"):
        write_table(pl.DataFrame({"n": range(rows)}), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
