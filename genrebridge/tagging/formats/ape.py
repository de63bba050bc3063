"""APE tags, which end WavPack, Monkey's Audio, Musepack, OptimFROG and TAK files, and some MP3 files.

mutagen edits the tag in memory. Saved into the file, it would delete the ID3v1 tag and the lyrics after it.
"""

import io
import struct
from typing import BinaryIO

from mutagen.apev2 import APETextValue, APEv2

from genrebridge.errors import InputError
from genrebridge.tagging.formats.id3 import Id3v1Tag
from genrebridge.tagging.formats.tag import Album, EmbeddedTag, Genres, Place, SavedTag

MAGIC = b"APETAGEX"
FOOTER = struct.Struct("<12xIII8x")  # the size without any header, the number of items, and flags

_HAS_HEADER = 1 << 31
_KEYS_OF_V1 = {
    "TIT2": "Title",
    "TPE1": "Artist",
    "TALB": "Album",
    "TYER": "Year",
    "TRCK": "Track",
    "COMM": "Comment",
}


class ApeTag(EmbeddedTag):
    """With no `data`, the tag that the file would be given."""

    def __init__(self, data: bytes, start: int, v1: Id3v1Tag | None) -> None:
        super().__init__("APE", Place(start, start + len(data)))
        self._data, self._v1 = data, v1
        self._count = FOOTER.unpack(data[-FOOTER.size :])[1] if data else 0
        self.genres = self._texts("genre")

    @classmethod
    def ending_at(cls, file: BinaryIO, end: int, footer: bytes, v1: Id3v1Tag | None) -> "ApeTag":
        size, _, flags = FOOTER.unpack(footer)
        size += FOOTER.size if flags & _HAS_HEADER else 0
        if not FOOTER.size <= size <= end:
            raise InputError("its APE tag is damaged")
        file.seek(end - size)
        return cls(file.read(size), end - size, v1)

    def album(self) -> Album:
        return Album(
            " ".join(self._texts("album")),
            " ".join(self._texts("album artist") or self._texts("albumartist")),
        )

    def saved(self) -> SavedTag:
        return SavedTag(self.name, self.genres, size=len(self._data))

    def with_genres(self, genres: Genres) -> bytes:
        return _as_bytes(self._edited(genres))

    def restored(self, old: SavedTag) -> bytes:
        items = self._edited(old.genres)
        return b"" if not old.size and dict(items) == dict(self._new()) else _as_bytes(items)

    def _texts(self, key: str) -> tuple[str, ...]:
        if key.encode() + b"\0" not in self._data.lower():  # most in MP3 files hold only the replay gain
            return ()
        value = self._items().get(key)
        return tuple(value) if isinstance(value, APETextValue) else ()

    def _items(self) -> APEv2:
        items = APEv2(io.BytesIO(self._data))
        if len(items) != self._count:
            raise InputError("its APE tag is damaged, or has a name twice")
        return items

    def _edited(self, genres: Genres) -> APEv2:
        items = self._items() if self._count else self._new()
        key = next((key for key in list(items.keys()) if key.lower() == "genre"), "Genre")
        items.pop(key, None)
        if genres:
            items[key] = list(genres)
        return items

    def _new(self) -> APEv2:
        items = APEv2()
        for name, frame in self._v1.other_fields().items() if self._v1 else ():
            items[_KEYS_OF_V1[name[:4]]] = str(frame)
        return items


def _as_bytes(items: APEv2) -> bytes:
    buffer = io.BytesIO()
    items.save(buffer)
    return buffer.getvalue()
