import contextlib
import csv
import io
from unittest import mock

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from genrebridge.errors import InputError
from genrebridge.tables import text
from genrebridge.tables.items import read_items
from genrebridge.tables.reading import read_table
from genrebridge.tables.writing import write_rows

seeded = settings(derandomize=True, max_examples=120, deadline=None, database=None)


def cells(alphabet):
    return st.text(alphabet, min_size=1, max_size=8).filter(lambda cell: cell == cell.strip())


def tables(alphabet):
    return st.lists(st.tuples(cells(alphabet), cells(alphabet)), min_size=1, max_size=12)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "table"


@seeded
@given(
    st.text(st.characters(exclude_characters="\0\r\ufeff", exclude_categories=["Cs"])),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_text_decodes_to_itself(content, encoding):
    assert text.decode(content.encode(encoding)) == content


@seeded
@given(
    tables('ab1 ,;|\t"\n#é演'),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-16"]),
    st.sampled_from([32, 1 << 20]),
)
def test_what_the_csv_module_writes_is_read(path, rows, separator, quoting, encoding, block):
    # A cell with both a line break and the separator can be the very bytes of two stray quotes.
    assume(not any(separator in cell and "\n" in cell for row in rows for cell in row))
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator, quoting=quoting).writerows([("item", "tag"), *rows])
    path.write_bytes(buffer.getvalue().encode(encoding))
    with mock.patch.object(text, "BLOCK_BYTES", block):
        assert read_table(path).rows() == rows


@seeded
@given(tables("=+-@'1a.\",\t é"), st.sampled_from(["tsv", "csv", "json", "jsonl"]))
def test_what_we_write_is_read(path, rows, format):
    path.unlink(missing_ok=True)
    write_rows(["item", "tag"], rows, path, format)
    assert read_table(path).rows() == rows


PIECES = [b"item", b"tag", b"genre", b"system", b"x", b"\xe9", b"\xff\xfe", b"\x1f\x8b", b'{"tag":', b"[{"]


@settings(seeded, max_examples=400)
@given(
    st.lists(st.sampled_from([*PIECES, *(bytes([byte]) for byte in b',,;\t\n\n\r"" #[]{}1')]), max_size=25)
)
def test_any_file_is_read_or_refused(path, pieces):
    path.write_bytes(b"".join(pieces))
    with contextlib.suppress(InputError):
        assert read_items(path).columns[:3] == ["item", "system", "tag"]
