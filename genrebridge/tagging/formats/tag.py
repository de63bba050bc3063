"""What the tags of all formats have in common."""

import struct
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mutagen import MutagenError
from mutagen.mp4 import AtomError  # type: ignore[attr-defined]

from genrebridge.errors import InputError

Genres = tuple[str, ...]

LIST_SEPARATOR = "; "  # for tags that hold one text; `/` is part of many genre names


class SavedTag(NamedTuple):
    """A tag's genres as they were stored, so that undo brings back `(17)` and not `Rock`."""

    name: str
    genres: Genres
    raw: bytes = b""
    size: int = 0  # of an embedded tag; 0 if the file had none


class Album(NamedTuple):
    title: str
    artist: str


class Splice(NamedTuple):
    """New bytes for a stretch of a file."""

    start: int
    end: int
    data: bytes


class Place(NamedTuple):
    """The stretch that a tag takes, or would take. `wrap` adds what the container puts around it."""

    start: int
    end: int
    wrap: Callable[[bytes], bytes] = bytes


class Tag(ABC):
    name: str  # unique in its file
    genres: Genres
    exists: bool

    @abstractmethod
    def album(self) -> Album: ...

    def saved(self) -> SavedTag:
        return SavedTag(self.name, self.genres)


class EmbeddedTag(Tag):
    """A tag that is one stretch of bytes, and is replaced while the file is copied."""

    def __init__(self, name: str, place: Place) -> None:
        self.name = name
        self.place = place
        self.exists = place.end > place.start

    @abstractmethod
    def with_genres(self, genres: Genres) -> bytes: ...

    @abstractmethod
    def restored(self, old: SavedTag) -> bytes:
        """With the old genres, and whatever else has been edited since. Empty if the tag is to go."""


class NativeTag(Tag):
    """A tag that is woven into its container, and is saved by mutagen."""

    exists = True

    @abstractmethod
    def write(self, copy: Path, genres: Genres) -> None: ...


@dataclass(frozen=True)
class Layout:
    """A file's tags, in the order in which players prefer them."""

    tags: list[Tag]
    # The changes to the container's header when the tags grow by so many bytes.
    resized: Callable[[int], list[Splice]] = field(default=lambda _: [])


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (MutagenError, AtomError, ValueError, LookupError, EOFError, OverflowError, struct.error) as error:
        cause: BaseException | None = error
        while cause:  # mutagen wraps the system's errors, such as a full disk
            if isinstance(cause, OSError) and cause.errno:
                raise cause from None
            cause = cause.__context__
        raise InputError(f"it is damaged: {error}") from error
