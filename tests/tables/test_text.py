import bz2
import gzip
import io
import lzma
import zipfile

import pytest

from genrebridge import limits
from genrebridge.errors import InputError
from genrebridge.tables.streams import zstd
from genrebridge.tables.text import read_bytes, read_text


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zstd.compress, lambda data: zipped(tags=data)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["é", "Forró\n", "Rock ’n’ Roll\nMúsica\n", "§€¿", "a,b\n1,Café"])
def test_short_files_with_few_accents(tmp_path, text, encoding):
    (tmp_path / "f").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_text(tmp_path / "f") == text


@pytest.mark.parametrize("pack", PACKERS)
def test_the_content_says_how_a_file_is_packed(tmp_path, pack):
    (tmp_path / "f").write_bytes(pack(b"Jazz\n"))
    assert read_bytes(tmp_path / "f") == b"Jazz\n"


@pytest.mark.parametrize("pack", PACKERS)
def test_an_archive_cut_short_is_refused(tmp_path, pack):
    (tmp_path / "f").write_bytes(pack(str(list(range(5000))).encode())[:-40])
    with pytest.raises(InputError, match="damaged or cut short"):
        read_bytes(tmp_path / "f")


@pytest.mark.parametrize("pack", PACKERS)
def test_an_archive_that_grows_past_the_limit_is_refused(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR", 1 << 16)
    monkeypatch.setattr(limits, "MAX_EXPANSION", 100)
    (tmp_path / "f").write_bytes(pack(b"a" * (1 << 20)))
    with pytest.raises(InputError, match="unpacks to more than"):
        read_bytes(tmp_path / "f")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b" \r\n", "is empty"),
        (gzip.compress(b"", mtime=0), "is empty"),
        (b"\x89PNG\0\0\x81", "not text"),
        (zipped(a="1", b="2"), "holds 2 files"),
    ],
)
def test_files_without_text_are_refused(tmp_path, content, cause):
    (tmp_path / "f").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / "f")


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match="absent does not exist"):
        read_text(tmp_path / "absent")
    with pytest.raises(InputError, match="is a folder"):
        read_text(tmp_path)


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"Forr\xf3"))))
    assert read_text("-") == "Forró"


def test_files_that_were_joined_may_mix_encodings(tmp_path):
    (tmp_path / "f").write_bytes("Forró 演歌\n".encode() + "Groß“ Música\n".encode("cp1252"))
    assert read_text(tmp_path / "f") == "Forró 演歌\nGroß“ Música\n"


@pytest.mark.parametrize(
    ("text", "encoding"), [("Джаз", "cp1251"), ("Ρεμπέτικο", "cp1253"), ("Джаз", "koi8-r")]
)
def test_another_script_is_not_garbled(tmp_path, text, encoding):
    (tmp_path / "f").write_bytes(f"Rock\n{text}\n".encode(encoding))
    with pytest.raises(InputError, match="save it as UTF-8"):
        read_text(tmp_path / "f")
