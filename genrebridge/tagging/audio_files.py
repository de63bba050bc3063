"""Reading and replacing the genres of one audio file.

A file is never edited in place. A copy beside it is edited and checked, and then takes its name.
"""

import errno
import os
import shutil
import stat
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

from genrebridge.errors import InputError
from genrebridge.files import PathLike, atomic_write
from genrebridge.tagging.formats.id3 import V1_NAME, Id3v1Tag
from genrebridge.tagging.formats.layouts import find_layout
from genrebridge.tagging.formats.tag import (
    LIST_SEPARATOR,
    Album,
    EmbeddedTag,
    Genres,
    Layout,
    NativeTag,
    SavedTag,
    Splice,
    Tag,
    refusing_damage,
)

HARD_LINKED = "it is a hard link, and changing it would part it from its other names"

_BLOCK_BYTES = 1 << 20

AnyTag = TypeVar("AnyTag", Tag, SavedTag)


class StoredGenres(NamedTuple):
    """A file's genres, which are those of its first tag that has any, and all that undo needs."""

    values: Genres
    tags: tuple[SavedTag, ...] = ()

    @property
    def dissenting(self) -> list[SavedTag]:
        """Further tags with genres of their own, which stay. ID3v1 only ever stands in for the others."""
        return [
            tag
            for tag in self.tags
            if tag.genres and tag.name != V1_NAME and not _agree(tag.genres, self.values)
        ]

    def now_in(self, path: Path) -> Genres:
        """The genres that the same tags of a file hold now."""
        return _genres(_among(read_genres(path).tags, self))


class Track(NamedTuple):
    genres: StoredGenres
    album: Album | None
    is_hard_linked: bool


def same_genres(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether they are the same but for being one text or several.

    >>> same_genres(["Rock; Jazz"], ["Rock", "Jazz"]), same_genres(["rock"], ["Rock"])
    (True, False)
    """
    return LIST_SEPARATOR.join(first) == LIST_SEPARATOR.join(second)


def read_track(path: PathLike, *, with_album: bool = False) -> Track:
    """A file that cannot be read, or could not be saved without loss, raises InputError or OSError."""
    with open(path, "rb") as file, refusing_damage():  # noqa: PTH123 (a Path for each file is slow)
        tags = find_layout(file).tags
        albums = (tag.album() for tag in tags if with_album)
        return Track(
            _stored(tags),
            next((album for album in albums if album.title.strip()), None),
            os.fstat(file.fileno()).st_nlink > 1,
        )


def read_genres(path: Path) -> StoredGenres:
    return read_track(path).genres


def write_genres(path: Path, genres: StoredGenres, *, expected: StoredGenres | None = None) -> None:
    """Replace the genres, if they are as `expected`, and nothing else. A failure leaves the file as it was."""
    before = path.stat()
    if not (before.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only")
    if not os.access(path.parent, os.W_OK):
        raise PermissionError(errno.EACCES, "its folder is read-only")
    if before.st_nlink > 1:
        raise OSError(errno.EMLINK, HARD_LINKED)
    with atomic_write(path) as copy:
        with path.open("rb") as file, refusing_damage():
            layout = find_layout(file)
            if expected is not None and _stored(layout.tags) != expected:
                raise InputError("its genre was edited after it was read")
            _copy_with(genres, layout, file, copy)
        if not same_genres(genres.now_in(Path(copy.name)), genres.values):
            raise InputError(f"its format cannot hold the genre {LIST_SEPARATOR.join(genres.values)!r}")
        _copy_attributes(path, Path(copy.name), before)


def _among(tags: Sequence[AnyTag], record: StoredGenres) -> Sequence[AnyTag]:
    """The tags that are on record, or all if none is."""
    names = {tag.name for tag in record.tags}
    return [tag for tag in tags if tag.name in names] or tags


def _stored(tags: Sequence[Tag]) -> StoredGenres:
    return StoredGenres(_genres(tags), tuple([tag.saved() for tag in tags]))


def _genres(tags: Sequence[Tag | SavedTag]) -> Genres:
    return next((tag.genres for tag in tags if any(tag.genres)), ())


def _agree(first: Genres, second: Genres) -> bool:
    return LIST_SEPARATOR.join(first).casefold() == LIST_SEPARATOR.join(second).casefold()


def _tags_to_write(tags: Sequence[Tag], genres: StoredGenres) -> list[Tag]:
    """Those that hold the file's genres, or else the one that players prefer; and ID3v1 if it is in use."""
    v1 = [tag for tag in tags if isinstance(tag, Id3v1Tag)]
    others = [tag for tag in tags if tag not in v1]
    present = _genres(others)
    chosen = [tag for tag in others if present and _agree(tag.genres, present)]
    if not chosen:
        existing = [tag for tag in others if tag.exists and (tag is others[0] or not v1)]
        if v1 and not existing and Id3v1Tag.can_hold(genres.values):
            return [*v1]
        chosen = (existing or others)[:1]
    return [*chosen, *(tag for tag in v1 if tag.genres or genres.tags)]


def _copy_with(genres: StoredGenres, layout: Layout, file: BinaryIO, copy: BinaryIO) -> None:
    tags = _tags_to_write(_among(layout.tags, genres), genres)
    saved = {tag.name: tag for tag in genres.tags}
    splices = []
    for tag in tags:
        if isinstance(tag, EmbeddedTag):
            data = tag.restored(saved[tag.name]) if tag.name in saved else tag.with_genres(genres.values)
            splices.append(Splice(tag.place.start, tag.place.end, tag.place.wrap(data)))
    splices += layout.resized(sum(len(data) - (end - start) for start, end, data in splices))
    _copy_spliced(file, sorted(splices), copy)
    for tag in tags:
        if isinstance(tag, NativeTag):
            tag.write(Path(copy.name), saved[tag.name].genres if tag.name in saved else genres.values)


def _copy_spliced(file: BinaryIO, splices: Sequence[Splice], copy: BinaryIO) -> None:
    file.seek(0)
    for start, end, data in splices:
        for at in range(file.tell(), start, _BLOCK_BYTES):
            copy.write(file.read(min(_BLOCK_BYTES, start - at)))
        copy.write(data)
        file.seek(end)
    shutil.copyfileobj(file, copy, _BLOCK_BYTES)
    copy.flush()


def _copy_attributes(path: Path, copy: Path, before: os.stat_result) -> None:
    """Keep the owner, permissions and extended attributes. The time is new, so that players rescan."""
    if hasattr(os, "chown"):
        for owner in (-1, before.st_uid):  # the group alone is allowed more often
            with suppress(OSError):
                os.chown(copy, owner, before.st_gid)
    with suppress(OSError):  # FAT and network drives keep none of these
        shutil.copystat(path, copy)
        later = max(time.time(), before.st_mtime // 1 + 1)  # beets compares whole seconds
        os.utime(copy, (later, later))
    now = path.stat()
    if (now.st_mtime_ns, now.st_size) != (before.st_mtime_ns, before.st_size):
        raise InputError("another program is changing it")
