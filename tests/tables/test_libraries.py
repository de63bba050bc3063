"""What music programs export is an item table, with no option."""

import gzip
import json
from pathlib import Path

import pytest

from genrebridge.errors import InputError
from genrebridge.tables.items import read_items

EXPORTS = Path(__file__).with_name("libraries")
SAVED_AS = {
    "as it is": str.encode,
    "byte-order mark and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "compressed": lambda text: gzip.compress(text.encode()),
    "no declaration": lambda text: text.partition("\n")[2].encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize("name", ["Library.xml", "rekordbox.xml"])
def test_a_library_gives_its_tracks_once(tmp_path, name, save):
    (tmp_path / name).write_bytes(save((EXPORTS / name).read_text("utf-8")))
    assert read_items(tmp_path / name).select("item", "tag", "group").rows() == [
        ("101", "Drum & Bass", "The Examples"),
        ("102", "Forró", None),
        ("103", None, None),
    ]


@pytest.mark.parametrize(
    ("name", "title", "expected"),
    [
        ("Library.xml", "Name", [{"Drum & Bass"}, {"Latin"}, set()]),
        ("rekordbox.xml", "Name", [{"Drum & Bass"}, {"Latin"}, set()]),
        ("playlist.csv", "Track Name", [{"Drum & Bass", "House"}, {"Jazz"}, set()]),
    ],
)
def test_translate_adds_a_column_to_an_export(run, tmp_path, name, title, expected):
    (target := tmp_path / "shelves.txt").write_text("Drum & Bass\nHouse\nJazz\nLatin\n")
    result = run(
        "translate", "--items", EXPORTS / name, "--to", target, "--add-column", "new", "--format", "json"
    )
    rows = json.loads(result.out)
    assert [row[title] for row in rows] == ["Night Bus", "Águas", "Voice Memo"]
    assert [set(filter(None, (row["new"] or "").split("; "))) for row in rows] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ((EXPORTS / "Library.xml").read_text("utf-8")[:600], "cut short.*line 16"),
        ((EXPORTS / "rekordbox.xml").read_text("utf-8")[:600], "cut short"),
        ('<?xml version="1.0"?><rss/>', "not a library"),
        ("<plist><array/></plist>", "no tracks"),
        ("<plist><dict><key>Tracks</key><dict><key>1</key><true/></dict></dict></plist>", "damaged"),
        ("<plist><dict><key>Date</key><date>today</date></dict></plist>", "damaged"),
    ],
)
def test_other_xml_is_refused(tmp_path, text, message):
    (tmp_path / "a.xml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        read_items(tmp_path / "a.xml")
