"""ID3v2 tags, and the ID3v1 tag with its one numbered genre."""

import io
from functools import cache
from typing import Any

from mutagen.id3 import ID3, TCON, ParseID3v1

from genrebridge.tagging.formats.id3_frames import Frames, decoded
from genrebridge.tagging.formats.tag import Album, EmbeddedTag, Genres, Place, SavedTag

V1_NAME, V2_NAME = "ID3v1", "ID3v2"
V1_BYTES = 128
_NO_GENRE = 255


def genre_number(genre: str) -> int | None:
    """A genre's ID3v1 number, in the list's own spelling or the corrected one that numbers are read as.

    >>> [genre_number(genre) for genre in ("Bebob", "Bebop", "hip hop", "Boom Bap")]
    [85, 85, 7, None]
    """
    return _numbers().get(_letters(genre))


@cache
def _numbers() -> dict[str, int]:
    from genrebridge.ontology.id3 import id3_names

    names = [*enumerate(TCON.GENRES), *((number, names[0]) for number, names in id3_names().items())]
    return {_letters(name): number for number, name in names}


def _letters(genre: str) -> str:
    return "".join(filter(str.isalnum, genre.casefold()))


class Id3v1Tag(EmbeddedTag):
    def __init__(self, data: bytes, start: int) -> None:
        super().__init__(V1_NAME, Place(start, start + V1_BYTES))
        self._data = data
        self.genres = tuple(TCON.GENRES[data[-1] : data[-1] + 1])

    @staticmethod
    def can_hold(genres: Genres) -> bool:
        return len(genres) <= 1 and all(genre in TCON.GENRES for genre in genres)

    def other_fields(self) -> dict[str, Any]:
        """As ID3v2.3 frames. Players that find another tag ignore this one, so a new tag repeats them."""
        frames = ParseID3v1(self._data, v2_version=3) or {}
        return {name: frame for name, frame in frames.items() if name != "TCON"}

    def album(self) -> Album:
        return Album(str(self.other_fields().get("TALB", "")), "")

    def saved(self) -> SavedTag:
        return SavedTag(self.name, self.genres, self._data[-1:], V1_BYTES)

    def with_genres(self, genres: Genres) -> bytes:
        numbers = (number for number in map(genre_number, genres) if number is not None)
        return self._data[:-1] + bytes([next(numbers, _NO_GENRE)])

    def restored(self, old: SavedTag) -> bytes:
        return self._data[:-1] + old.raw


class Id3v2Tag(EmbeddedTag):
    """With no `frames`, the tag that the file would be given."""

    def __init__(
        self,
        frames: Frames | None,
        place: Place,
        v1: Id3v1Tag | None = None,
        *,
        number: int = 1,
        is_appended: bool = False,
    ) -> None:
        super().__init__(V2_NAME if number == 1 else f"{V2_NAME} no. {number}", place)
        self._frames, self._v1, self._is_appended = frames, v1, is_appended
        self._genre = frames and frames.only(b"TCON")
        self.genres = decoded(self._genre) if self._genre else ()

    def album(self) -> Album:
        if self._frames is None:
            return Album("", "")
        return Album(*(" ".join(decoded(self._frames.only(name))) for name in (b"TALB", b"TPE2")))

    def saved(self) -> SavedTag:
        """Its bytes are the tag's version, and then the genre's frames."""
        if self._frames is None or self._genre is None:
            return super().saved()
        raw = bytes([self._frames.version]) + b"".join(self._genre.frames)
        return SavedTag(self.name, self.genres, raw, self._frames.size)

    def with_genres(self, genres: Genres) -> bytes:
        return (self._frames or self._new()).with_genres(genres).to_bytes(footer=self._is_appended)

    def restored(self, old: SavedTag) -> bytes:
        frames = self._frames or self._new()
        if not old.size and frames.with_genres([]).frames == self._new().frames:
            return b""
        if old.raw[:1] != bytes([frames.version]):
            return self.with_genres(old.genres)
        frames = frames.with_genre_frames([old.raw[1:]])._replace(size=old.size)
        return frames.to_bytes(footer=self._is_appended)

    def _new(self) -> Frames:
        tags, buffer = ID3(), io.BytesIO()
        for frame in self._v1.other_fields().values() if self._v1 else ():
            tags.add(frame)
        tags.save(buffer, v1=0, v2_version=3, padding=lambda _: 1024)
        buffer.seek(0)
        return Frames.read(buffer) or Frames(3, 0, (), 0)
