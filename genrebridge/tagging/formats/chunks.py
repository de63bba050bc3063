"""Files made of chunks: WAV, AIFF, DSDIFF and DSF. Each may hold an ID3v2 tag, and WAV an INFO list too."""

import io
import os
import re
from collections.abc import Iterator
from functools import partial
from struct import Struct
from typing import BinaryIO, NamedTuple

from genrebridge.errors import InputError
from genrebridge.tagging.formats.id3 import Id3v2Tag
from genrebridge.tagging.formats.id3_frames import Frames
from genrebridge.tagging.formats.tag import (
    LIST_SEPARATOR,
    Album,
    EmbeddedTag,
    Genres,
    Layout,
    Place,
    SavedTag,
    Splice,
    Tag,
)

# A chunk's header, which is its name and its size, by the name of the file's outermost chunk.
HEADERS = {b"RIFF": Struct("<4sI"), b"FORM": Struct(">4sI"), b"FRM8": Struct(">4sQ")}

_RIFF = HEADERS[b"RIFF"]
_NAME = re.compile(rb"[ -~]{4}")
_DSF_SIZES = Struct("<QQ")  # of the file, and up to its tag
_DSF_SIZES_AT = 12


class _Chunk(NamedTuple):
    name: bytes
    start: int
    size: int  # of its content
    end: int  # after the byte that pads it to an even size


def chunked_layout(file: BinaryIO) -> Layout:
    length = file.seek(0, os.SEEK_END)
    file.seek(0)
    header = HEADERS[file.read(4)]
    file.seek(0)
    outer, outer_size = header.unpack(file.read(header.size))
    id3: list[Tag] = []
    info: list[Tag] = []
    end = header.size + 4
    for chunk in _chunks(file, header, end):
        end = chunk.end
        place = Place(chunk.start, min(end, length), partial(_wrapped, header, chunk.name))
        if chunk.name.upper() == b"ID3 ":
            frames = Frames.read(io.BytesIO(file.read(min(chunk.size, length))))
            id3.append(Id3v2Tag(frames, place, number=len(id3) + 1))
        elif chunk.name == b"LIST" and file.read(4) == b"INFO":
            info.append(InfoList(file.read(min(max(chunk.size - 4, 0), length)), place, len(info) + 1))

    def new_chunk(content: bytes) -> bytes:
        if end > length + 1 or end < min(header.size + outer_size, length):
            raise InputError("it is cut short or damaged, and has no place for a tag")
        return bytes(max(end - length, 0)) + _wrapped(
            header, b"id3 " if header is _RIFF else b"ID3 ", content
        )

    def resized(growth: int) -> list[Splice]:
        if header.size + outer_size > length + 1:  # a file that was streamed does not know its size
            return []
        return [Splice(0, header.size, header.pack(outer, outer_size + growth))]

    id3 = id3 or [Id3v2Tag(None, Place(min(end, length), min(end, length), new_chunk))]
    return Layout([*id3, *info], resized)


def dsf_layout(file: BinaryIO) -> Layout:
    length = file.seek(0, os.SEEK_END)
    file.seek(_DSF_SIZES_AT)
    start = _DSF_SIZES.unpack(file.read(_DSF_SIZES.size))[1] or length
    file.seek(min(start, length))
    frames = Frames.read(file)
    if frames is None and start != length:
        raise InputError("it is damaged: its tag is not where its header says")

    def resized(growth: int) -> list[Splice]:
        sizes = _DSF_SIZES.pack(length + growth, start if length + growth > start else 0)
        return [Splice(_DSF_SIZES_AT, _DSF_SIZES_AT + len(sizes), sizes)]

    return Layout([Id3v2Tag(frames, Place(start, start + (frames.size if frames else 0)))], resized)


class InfoList(EmbeddedTag):
    """The tag of WAV files that Windows, Rekordbox and FFmpeg use, and that mutagen does not know."""

    def __init__(self, data: bytes, place: Place, number: int) -> None:
        super().__init__("INFO" if number == 1 else f"INFO no. {number}", place)
        self._data = data
        self._fields = {chunk.name: chunk for chunk in _chunks(io.BytesIO(data), _RIFF, 0)}
        self._genre = self._fields.get(b"IGNR", _Chunk(b"IGNR", 0, 0, 0))
        self.genres = (genre,) if (genre := self._text(b"IGNR")) else ()

    def album(self) -> Album:
        return Album(self._text(b"IPRD"), "")

    def saved(self) -> SavedTag:
        return SavedTag(self.name, self.genres, self._data[self._genre.start : self._genre.end])

    def with_genres(self, genres: Genres) -> bytes:
        text = LIST_SEPARATOR.join(genres).encode()
        return self._with_field(_wrapped(_RIFF, b"IGNR", text and text + b"\0"))

    def restored(self, old: SavedTag) -> bytes:
        return self._with_field(old.raw)

    def _with_field(self, field: bytes) -> bytes:
        return b"INFO" + self._data[: self._genre.start] + field + self._data[self._genre.end :]

    def _text(self, name: bytes) -> str:
        if (field := self._fields.get(name)) is None:
            return ""
        data = self._data[field.start + _RIFF.size :][: field.size].partition(b"\0")[0]
        if data.isascii():
            return data.decode()
        from genrebridge.tables.text import decode  # the list does not name its encoding

        return decode(data, "its INFO list")


def _chunks(file: BinaryIO, header: Struct, start: int) -> Iterator[_Chunk]:
    """Up to the end, or to bytes that are no chunk. The file is left at the content of each."""
    length = file.seek(0, os.SEEK_END)
    while start + header.size <= length:
        file.seek(start)
        name, size = header.unpack(file.read(header.size))
        if not _NAME.fullmatch(name) or name.startswith(b"TAG"):  # an ID3v1 tag may follow the chunks
            return
        end = start + header.size + size + size % 2
        yield _Chunk(name, start, size, end)
        start = end


def _wrapped(header: Struct, name: bytes, content: bytes) -> bytes:
    return content and header.pack(name, len(content)) + content + bytes(len(content) % 2)
