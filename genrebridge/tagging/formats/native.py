"""Vorbis comments, MP4 atoms and WMA attributes, which mutagen reads and saves."""

import re
from abc import abstractmethod
from pathlib import Path
from typing import Any

from genrebridge.errors import InputError
from genrebridge.tagging.formats.tag import Album, Genres, NativeTag

_MADE_UP_KEY = re.compile(r"unknown\d+|.*\?.*")


class _MutagenTag(NativeTag):
    """`tags` are mutagen's, and `kind` is its class for the file."""

    genre_key: str
    album_keys: tuple[str, str]

    def __init__(self, tags: Any, kind: Any) -> None:
        self._tags, self._kind = tags, kind
        self.genres = self._texts(self.genre_key)

    def album(self) -> Album:
        return Album(*(" ".join(self._texts(key)) for key in self.album_keys))

    def write(self, copy: Path, genres: Genres) -> None:
        audio = self._kind(copy)
        if audio.tags is None:
            audio.add_tags()
        others = self._others(audio)
        self._set(audio.tags, genres)
        audio.save(padding=lambda info: max(info.padding, 0))
        if self._others(self._kind(copy)) != others:
            raise InputError("saving it would change other tags")

    def _texts(self, key: str) -> tuple[str, ...]:
        return tuple(map(str, self._tags.get(key, ()))) if self._tags else ()

    def _set(self, tags: Any, genres: Genres) -> None:
        if genres:
            tags[self.genre_key] = list(genres)
        elif self.genre_key in tags:
            del tags[self.genre_key]

    @abstractmethod
    def _others(self, audio: Any) -> object:
        """What a save must not change."""


class VorbisComments(_MutagenTag):
    name, genre_key, album_keys = "Vorbis", "genre", ("album", "albumartist")

    def __init__(self, tags: Any, kind: Any) -> None:
        # mutagen has had to alter such comments to read them.
        if any("\ufffd" in value or _MADE_UP_KEY.fullmatch(key) for key, value in tags or ()):
            raise InputError("it has a tag that is not valid UTF-8 or has no name, which saving would change")
        super().__init__(tags, kind)

    def _set(self, tags: Any, genres: Genres) -> None:
        """Keep the genre's place among the comments, and the spelling of its key."""
        places = ((at, key) for at, (key, _) in enumerate(tags) if key.lower() == self.genre_key)
        at, key = next(places, (len(tags), "GENRE"))
        tags[at:] = [*((key, genre) for genre in genres), *self._without_genres(tags[at:])]

    def _others(self, audio: Any) -> object:
        return self._without_genres(audio.tags), [each.write() for each in getattr(audio, "pictures", ())]

    def _without_genres(self, comments: Any) -> list[tuple[str, str]]:
        return [(key, value) for key, value in comments if key.lower() != self.genre_key]


class Mp4Atoms(_MutagenTag):
    name, genre_key, album_keys = "MP4", "©gen", ("©alb", "aART")

    def _others(self, audio: Any) -> object:
        return {key: value for key, value in (audio.tags or {}).items() if key != self.genre_key}


class WmaAttributes(_MutagenTag):
    name, genre_key, album_keys = "WMA", "WM/Genre", ("WM/AlbumTitle", "WM/AlbumArtist")

    def _others(self, audio: Any) -> object:
        return sorted((key, repr(each.value)) for key, each in audio.tags if key != self.genre_key)
