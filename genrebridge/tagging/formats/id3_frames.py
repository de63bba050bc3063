"""An ID3v2 tag as raw frames.

Tag libraries rewrite every frame when they save: they upgrade version 2.2, reorder frames, and drop those
that they cannot parse. Here the frames stay bytes, so only the genre's can change.
"""

import io
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import BinaryIO, NamedTuple

from mutagen.id3 import ID3

from genrebridge.errors import InputError
from genrebridge.tagging.formats.tag import LIST_SEPARATOR

HEADER_BYTES = 10

_UNSYNCHRONISED, _EXTENDED, _FOOTER = 0x80, 0x40, 0x10
_SHORT_IDS = {b"TCON": b"TCO", b"TALB": b"TAL", b"TPE2": b"TP2"}  # of version 2.2
_SHORT_HEADER = re.compile(rb"[A-Z0-9]{3}(.{3})", re.DOTALL)
_LONG_HEADER = re.compile(rb"[A-Z0-9]{3}[A-Z0-9 \0](.{4})..", re.DOTALL)


class Frames(NamedTuple):
    version: int  # 2, 3 or 4
    flags: int
    frames: tuple[bytes, ...]
    size: int  # the bytes that the tag takes in the file, padding included

    @classmethod
    def read(cls, file: BinaryIO) -> "Frames | None":
        """The tag at the file's position, if there is one."""
        header = file.read(HEADER_BYTES)
        if not header.startswith(b"ID3"):
            return None
        version, flags, length = header[3], header[5], from_seven_bits(header[6:])
        body = file.read(length)
        if version not in (2, 3, 4) or len(body) < length:
            raise InputError("its ID3 tag is damaged")
        if version < 4 and flags & _UNSYNCHRONISED:
            body, flags = body.replace(b"\xff\x00", b"\xff"), flags & ~_UNSYNCHRONISED
        if flags & _EXTENDED and not _LONG_HEADER.match(body):  # its checksum would go stale
            body = body[from_seven_bits(body[:4]) if version == 4 else 4 + int.from_bytes(body[:4]) :]
        size = HEADER_BYTES + length + (HEADER_BYTES if version == 4 and flags & _FOOTER else 0)
        frames = _split(body, version, seven_bits=version == 4)
        if frames is None and version == 4:  # old iTunes wrote the sizes of version 2.3
            plain = _split(body, version, seven_bits=False)
            frames = plain and tuple(f[:4] + _to_seven_bits(len(f) - 10) + f[8:] for f in plain)
        if frames is None:
            raise InputError("its ID3 tag is damaged")
        return cls(version, flags & ~(_EXTENDED | _FOOTER), frames, size)

    def only(self, name: bytes) -> "Frames":
        """A tag of the frames that have this name in version 2.3."""
        name = self._id(name)
        return Frames(self.version, self.flags, tuple([f for f in self.frames if f.startswith(name)]), 0)

    def with_genre_frames(self, frames: Sequence[bytes]) -> "Frames":
        """`frames` take the place of the present ones."""
        old = self.only(b"TCON").frames
        at = self.frames.index(old[0]) if old else 0
        later = (frame for frame in self.frames[at:] if frame not in old)
        return self._replace(frames=(*self.frames[:at], *frames, *later))

    def with_genres(self, genres: Sequence[str]) -> "Frames":
        if not genres:
            return self.with_genre_frames([])
        if self.version < 4 or any(genre.isdecimal() for genre in genres):  # alone, `80` would mean Folk
            genres = [LIST_SEPARATOR.join(genres)]
        text = "\0".join(f"({genre}" if genre.startswith("(") else genre for genre in genres)  # not a number
        if self.version == 4:
            body = b"\x03" + text.encode()
            header = _to_seven_bits(len(body)) + b"\0\0"
        else:
            is_latin = max(text) <= "\xff"
            body = (
                b"\x00" + text.encode("latin-1") if is_latin else b"\x01\xff\xfe" + text.encode("utf-16-le")
            )
            header = len(body).to_bytes(3) if self.version == 2 else len(body).to_bytes(4) + b"\0\0"
        return self.with_genre_frames([self._id(b"TCON") + header + body])

    def to_bytes(self, *, footer: bool = False) -> bytes:
        """Padded to `size` where the frames fit. A tag with a footer has no padding."""
        body = b"".join(self.frames).ljust(0 if footer else self.size - HEADER_BYTES, b"\0")
        header = bytes([self.version, 0, self.flags | _FOOTER * footer]) + _to_seven_bits(len(body))
        return b"ID3" + header + body + (b"3DI" + header if footer else b"")

    def _id(self, name: bytes) -> bytes:
        return _SHORT_IDS[name] if self.version == 2 else name


@lru_cache(4096)
def decoded(tag: Frames) -> tuple[str, ...]:
    """The texts in a tag of text frames, with numbered genres spelled out."""
    frames = ID3(io.BytesIO(tag.to_bytes()), load_v1=False).values()
    return tuple(text for frame in frames for text in frame.text)


def from_seven_bits(data: bytes) -> int:
    return (data[0] & 0x7F) << 21 | (data[1] & 0x7F) << 14 | (data[2] & 0x7F) << 7 | data[3] & 0x7F


def _to_seven_bits(number: int) -> bytes:
    return bytes(number >> shift & 0x7F for shift in (21, 14, 7, 0))


def _split(body: bytes, version: int, seven_bits: bool) -> tuple[bytes, ...] | None:
    """The frames, or None if their sizes do not add up. Junk after the padding stays as a last frame."""
    header_at = (_SHORT_HEADER if version == 2 else _LONG_HEADER).match
    as_size = from_seven_bits if seven_bits else int.from_bytes
    frames, at = [], 0
    while header := header_at(body, at):
        end = header.end() + as_size(header[1])
        frames.append(body[at:end])
        at = end
    if at > len(body):
        return None
    if body.endswith(bytes(len(body) - at)):
        return tuple(frames)
    junk = body[at:].rstrip(b"\0")
    return (*frames, junk) if version < 4 and junk.startswith(bytes(3 if version == 2 else 4)) else None
