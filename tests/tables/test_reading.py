import gzip
import json

import openpyxl
import pandas as pd
import polars as pl
import pytest

from genrebridge.errors import InputError
from genrebridge.tables import records, text
from genrebridge.tables.reading import read_preamble, read_table

CLEAN = 'item,tag\nNA,Forró\n311,"Folk, World, & Country"\n007,null\n'
ROWS = [("NA", "Forró"), ("311", "Folk, World, & Country"), ("007", "null")]
RECORDS = [{"item": item, "tag": tag} for item, tag in ROWS]
TABS = "item\ttag\n" + "".join(f"{item}\t{tag}\n" for item, tag in ROWS)

SAVED = {
    "clean": CLEAN,
    "tabs": TABS,
    "semicolons": TABS.replace("\t", ";"),
    "pipes": TABS.replace("\t", "|"),
    "sep line": "sep=;\n" + TABS.replace("\t", ";"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": TABS.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + TABS).encode("utf-16-be"),
    "windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "header case and spaces": CLEAN.replace("item,tag", " Item , TAG "),
    "spaces after commas": 'item, tag\nNA, Forró \n311, "Folk, World, & Country"\n007, null\n',
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n , \n"),
    "title": "Genres\n" + CLEAN,
    "title with commas": "Genres, by track, 2024\nExported:,today\n\n" + CLEAN,
    "padded title": "Genres,\n,\n" + CLEAN,
    "comments": "# item, as in the shop\n" * 400 + CLEAN,
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "joined files": CLEAN.replace("007", "item,tag\n007"),
    "fenced": f"```csv\n{CLEAN}```\n",
    "json": json.dumps(RECORDS, indent=1),
    "json in an object": json.dumps({"total": 3, "tracks": RECORDS}),
    "json by item": json.dumps(dict(ROWS)),
    "json lines": "\n".join(map(json.dumps, RECORDS)).replace('"311"', "311"),
}


@pytest.fixture
def saved(tmp_path):
    def save(content, name="table.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them(saved, form):
    assert read_table(saved(SAVED[form]), required=["item", "tag"]).rows(named=True) == RECORDS


@pytest.mark.parametrize(
    ("content", "header", "first"),
    [
        ("Meine Liste\n\nNr;Stil\n1;Jazz, Blues\n2;Pop, Rock\n", ["Nr", "Stil"], ("1", "Jazz, Blues")),
        ("genre\nFolk, World\nPop, Rock\n", ["genre"], ("Folk, World",)),
        ("path\nMusic|Blues\nMusic|Pop\n", ["path"], ("Music|Blues",)),
        ("Nr,Stil\n1,Style\n2,Pop\n", ["Nr", "Stil"], ("1", "Style")),
        ("#,Title,Genre\n1,So What,Jazz\n", ["#", "Title", "Genre"], ("1", "So What", "Jazz")),
        ("#id\tgenre\n1\tJazz\n", ["#id", "genre"], ("1", "Jazz")),
        (",genre\n0,Jazz\n", ["column 1", "genre"], ("0", "Jazz")),
        ("tag,parent\nRock\nPunk,Rock\n", ["tag", "parent"], ("Rock", None)),
        ('title\ttag\n12" mix\tHouse\n7" edit\tPop\n', ["title", "tag"], ('12" mix', "House")),
        ('artist\ttag\n"Weird Al" Yankovic\tComedy\n', ["artist", "tag"], ('"Weird Al" Yankovic', "Comedy")),
        ("^a.*$,*\n1,2\n", ["^a.*$", "*"], ("1", "2")),
    ],
)
def test_the_header_and_the_separator_are_found(saved, content, header, first):
    table = read_table(saved(content))
    assert (table.columns, table.row(0)) == (header, first)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Title\n\nitem,tag\n1,Jazz\n2,Folk, World\n", "line 5: 3 cells under a header of 2"),
        ("a,b\n1,2,3\n4,5,6\n", "line 2: 3 cells"),
        ('item,tag\n1,"a\nb"\n2,"Jazz\n3,Pop\n', "line 4: a cell opens with a quote"),
        (
            'id\ttitle\tgenre\n1\t"Heroes\trock\n2\tBlue Monday 12"\tjazz\n',
            "line 2: a cell opens with a quote",
        ),
        ('id\ttitle\tgenre\n1\t"Heroes\n2\tBlue Monday 12"\tjazz\n', "line 2: a cell opens with a quote"),
        ('id\ttitle\tgenre\n1\t"Heroes\trock\n2\tx\tHouse 12"\n', "line 2: a cell opens with a quote"),
        ('id\ttitle\tsize\tgenre\n1\t"Heroes\t12"\trock\n', "line 2: a cell opens with a quote"),
        ('id,title,genre\n0,"a\nb",x\n1,"Heroes,rock\n2,Mix 12",jazz\n', "line 4: a cell opens with a quote"),
        ('id;title;genre\n1;"Heroes;rock\n2;x;dub\n3;Mix 12";jazz\n', "line 2: a cell opens with a quote"),
        ('item\ttag\n1\t"Jazz\n2\tPop\n3\tHouse 12"\n', "line 2: a cell opens with a quote"),
        ("item,tag\n1,Jazz\n2;Pop\n", "line 3: .* separated by ';'"),
        ("item,tag,Tag\n1,a,b\n", "several columns named"),
        ('{"item": 1}\n{"item": \n', "line 2: bad JSON"),
        ('{"item": 1}\n[2]\n', "line 2: not a JSON object"),
        ('[{"item": ' + "[" * 100_000, "nested too deeply"),
        (",,\n,,\n", "is empty"),
        (b"PAR1\x15" + b"\0" * 50, "damaged"),
        (b"\xd0\xcf\x11\xe0" + b"\0" * 600, "workbook"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_refusal_names_the_cause(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(saved(content))


def test_a_missing_column_is_named_beside_those_present(saved):
    with pytest.raises(InputError, match=r"no column 'score'.*'item', 'tag'"):
        read_table(saved(CLEAN), required=["score"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_blocks_join_up_and_keep_count_of_lines(saved, monkeypatch, encoding):
    monkeypatch.setattr(text, "BLOCK_BYTES", 101)
    rows = [(str(n), f'say "{n}",\nthen é' if n > 40 else "plain") for n in range(100)]
    content = pl.DataFrame(rows, ["item", "tag"], orient="row").write_csv().replace("\n", "\r\n")
    assert read_table(saved(content.encode(encoding))).rows() == rows
    with pytest.raises(InputError, match=f"line {content.count(chr(10)) + 1}:"):
        read_table(saved((content + "1,2,3").encode(encoding)))


def test_a_json_key_that_comes_late_is_kept(saved, monkeypatch):
    monkeypatch.setattr(records, "_BATCH_RECORDS", 2)
    path = saved('{"id": 1}\n{"id": 2.50}\n{"id": 3}\n{"ID": 4, "tag": ["a"]}\n', "t.jsonl")
    assert read_table(path).rows() == [("1", None), ("2.5", None), ("3", None), ("4", '["a"]')]


def test_a_workbook_with_a_title_and_a_sheet_of_notes(tmp_path):
    rows = [["Genres"], [], [None, "Item", "Tag"], *([None, *row] for row in ROWS), [], [None, 17, 1.5]]
    path = workbook(tmp_path / "t.xlsx", notes=[["Read me"]], data=rows)
    assert read_table(path, required=["item", "tag"]).select("item", "tag").rows() == [*ROWS, ("17", "1.5")]
    assert read_preamble(path)[0][0] == "Genres"


def test_two_sheets_with_tables_need_a_choice(tmp_path):
    path = workbook(tmp_path / "t.xlsx", old=[["tag"], ["Jazz"]], new=[["tag"], ["Pop"]])
    with pytest.raises(InputError, match="'old', 'new'"):
        read_table(path)
    assert read_table(f"{path}#new").rows() == [("Pop",)]


def test_one_cell_far_from_the_table_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["ZZ200000"] = "tag", "stray"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="reaches to ZZ200000"):
        read_table(tmp_path / "t.xlsx")


def test_typed_sources_give_the_same_text(tmp_path):
    frame = pd.DataFrame({"item": [17.0, None], "tag": ["NA", 311], "all": [["é", "b"], None]})
    typed = pl.DataFrame({"item": [17.0, None], "tag": ["NA", "311"], "all": [["é", "b"], None]})
    typed.write_parquet(tmp_path / "t.parquet")
    typed.write_ipc(tmp_path / "t.arrow")
    (tmp_path / "t.gz").write_bytes(gzip.compress((tmp_path / "t.parquet").read_bytes()))
    for source in (
        frame,
        frame.set_index("item"),
        typed,
        typed.lazy(),
        typed.to_arrow(),
        *tmp_path.iterdir(),
    ):
        assert read_table(source).rows() == [("17", "NA", '["é", "b"]'), (None, "311", None)]


@pytest.mark.parametrize(
    ("separator", "note"),
    [(",", "Loud, fast\nand, at times, sad"), (",", "a, b\nc, d"), ("\t", "a\nb"), ("\t", "a\tb")],
)
def test_a_cell_of_prose_is_not_taken_for_rows(tmp_path, separator, note):
    (tmp_path / "t").write_text(separator.join(["id", "note", "genre\n1", f'"{note}"', "\n"]))
    assert read_table(tmp_path / "t").rows() == [("1", note, None)]
