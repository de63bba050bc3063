"""Opening a file or standard input as bytes, unpacked where it is compressed."""

import bz2
import gzip
import lzma
import os
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import IO, cast

from genrebridge.errors import InputError
from genrebridge.files import PathLike, note_input
from genrebridge.limits import expansion_allowance

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

STANDARD_INPUT = "-"
COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zip")
_ZIP = b"PK\x03\x04"
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype"}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, zstd.ZstdError)
_opened: ContextVar[tuple[str, Callable[[], IO[bytes]]]] = ContextVar("opened")  # by `rereadable`


def display_name(path: PathLike) -> str:
    """What messages call a file."""
    name = os.fspath(path)
    return "standard input" if name == STANDARD_INPUT else name


def plain_name(path: PathLike) -> Path:
    """A file's name without its compression suffix, for the stem and the suffix of what it holds.

    >>> plain_name("exports/lastfm.tsv.gz").name
    'lastfm.tsv'
    """
    name = Path(Path(path).name)
    return Path(name.stem) if name.suffix.lower() in COMPRESSED_SUFFIXES else name


class Stream:
    """The content of a file. Reading refuses damaged archives, and those that unpack to too much."""

    def __init__(self, name: str, stored: IO[bytes], stack: ExitStack) -> None:
        self.name = name
        self._stored = stored
        self._size = stored.seek(0, os.SEEK_END)
        stored.seek(0)
        with refusing_damage(self.name):
            self.file = self._unpack()
        if self.is_packed:
            stack.enter_context(self.file)

    @property
    def is_packed(self) -> bool:
        return self.file is not self._stored

    @property
    def fraction_read(self) -> float:
        return self._stored.tell() / max(self._size, 1)

    def read(self, size: int) -> bytes:
        with refusing_damage(self.name):
            data = self.file.read(size)
        self._check_expansion(self.file.tell())
        return data

    def read_all(self) -> bytes:
        return b"".join(iter(lambda: self.read(1 << 24), b""))

    def peek(self, size: int) -> bytes:
        """The first bytes. The next read starts from the beginning."""
        self.file.seek(0)
        start = self.read(size)
        self.file.seek(0)
        return start

    def _unpack(self) -> IO[bytes]:
        magic = self._stored.read(10)
        self._stored.seek(0)
        if magic.startswith(b"\x1f\x8b"):
            return cast(IO[bytes], gzip.open(self._stored))
        if magic.startswith(b"BZh") and magic[4:] in (b"1AY&SY", b"\x17rE8P\x90"):
            return bz2.open(self._stored)
        if magic.startswith(b"\xfd7zXZ\x00"):
            return lzma.open(self._stored)
        if magic.startswith(b"\x28\xb5\x2f\xfd"):
            return cast(IO[bytes], zstd.open(self._stored))
        return self._unzip() if magic.startswith(_ZIP) else self._stored

    def _unzip(self) -> IO[bytes]:
        archive = zipfile.ZipFile(self._stored)
        self._check_expansion(sum(member.file_size for member in archive.infolist()))
        if _WORKBOOK_MEMBERS.intersection(archive.namelist()):
            self._stored.seek(0)
            return self._stored
        members = [m for m in archive.infolist() if not m.is_dir() and Path(m.filename).name[0] != "."]
        if len(members) != 1:
            raise InputError(
                f"{self.name} holds {len(members)} files: unzip it and name the one to read",
                [member.filename for member in members],
            )
        try:
            return archive.open(members[0])
        except RuntimeError as error:
            raise InputError(f"{self.name} has a password or an unknown packing: unzip it first") from error

    def _check_expansion(self, unpacked: int) -> None:
        allowed = expansion_allowance(self._size)
        if unpacked > allowed:
            raise InputError(
                f"{self.name} unpacks to more than {allowed >> 20:,} MB, the limit for a file of its size"
            )


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    """Turn the errors of the unpacking libraries into one message."""
    try:
        yield
    except _DAMAGE as error:
        raise damaged(name, error) from error


def damaged(name: str, error: Exception) -> InputError:
    cause = str(error).partition("\n")[0]
    return InputError(f"{name} is damaged or cut short: {cause}", [name])


@contextmanager
def open_stream(path: PathLike) -> Iterator[Stream]:
    """Open a file, or standard input for `-`. The content, not the suffix, says how it is packed."""
    name = display_name(path)
    with ExitStack() as stack:
        stream = Stream(name, _stored(path, stack), stack)
        if not stream.peek(1):
            raise InputError(f"{name} is empty", [name])
        yield stream


@contextmanager
def rereadable(path: PathLike) -> Iterator[None]:
    """In this block, even a pipe can be opened again, as finding out a file's format takes."""
    with ExitStack() as stack:
        token = _opened.set((os.fspath(path), cache(lambda: _seekable(path, stack))))
        stack.callback(_opened.reset, token)
        yield


def _stored(path: PathLike, stack: ExitStack) -> IO[bytes]:
    opened = _opened.get(None)
    return opened[1]() if opened and opened[0] == os.fspath(path) else _seekable(path, stack)


def _seekable(path: PathLike, stack: ExitStack) -> IO[bytes]:
    is_input = os.fspath(path) == STANDARD_INPUT
    stored: IO[bytes] = sys.stdin.buffer if is_input else stack.enter_context(_open_file(Path(path)))
    with suppress(OSError):  # a stream in memory has no descriptor
        note_input(stored.fileno())
    if is_input or not stored.seekable():  # zip, Parquet and workbooks are read from the end
        copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(stored, copy)
        return copy
    return stored


def _open_file(path: Path) -> IO[bytes]:
    if path.is_dir():
        raise InputError(f"{path} is a folder, not a file", [path])
    try:
        return path.open("rb")
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist", [path]) from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", [path]) from error
