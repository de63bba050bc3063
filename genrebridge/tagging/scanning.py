"""Finding the audio files below a folder, and reading them."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from genrebridge.errors import InputError
from genrebridge.files import PathLike, original_of
from genrebridge.limits import MAX_TAG_LENGTH
from genrebridge.tagging.audio_files import Track, read_track
from genrebridge.tagging.formats.layouts import OTHER_SUFFIXES, SUFFIXES
from genrebridge.tagging.workers import results_of, worker_count

Progress = Callable[[int, int], None]  # files done, and files in all

JOURNAL_FOLDER = ".genrebridge-undo"

_BATCH_FILES = 200


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str

    @classmethod
    def because_of(cls, path: Path, error: Exception) -> "Skipped":
        return cls(path, _reason(error))


@dataclass(frozen=True)
class Listing:
    """Each path starts from `root`."""

    root: Path
    audio: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    leftovers: list[Path] = field(default_factory=list)  # the unfinished copies of a run that was killed


@dataclass(frozen=True)
class Scan:
    listing: Listing
    tracks: Iterable[Track | str]  # for each audio file in turn, or else why it cannot be read


def list_folder(folder: PathLike) -> Listing:
    """Links are not followed, so nothing outside the folder can change."""
    root = Path(folder)
    if not root.is_dir():
        raise InputError(f"{root} {'is not a folder' if root.exists() else 'does not exist'}", [root])
    listing = Listing(root.resolve())
    _list_below(listing, "")
    return listing


@contextmanager
def scan_folder(
    folder: PathLike, *, with_albums: bool = False, in_background: bool = False
) -> Iterator[Scan]:
    """With `in_background`, other processes start on a large folder at once, while the caller gets ready."""
    listing = list_folder(folder)
    workers = worker_count(len(listing.audio), cores_kept=1) if in_background else 0
    read = partial(_read, str(listing.root), with_albums)
    with results_of(read, listing.audio, workers, at_a_time=_BATCH_FILES, helps=True) as tracks:
        yield Scan(listing, tracks)


def _read(root: str, with_album: bool, name: str) -> Track | str:
    try:
        track = read_track(root + os.sep + name, with_album=with_album)
    except (InputError, OSError) as error:
        return _reason(error)
    if any(len(value) > MAX_TAG_LENGTH for value in track.genres.values):
        return f"its genre is longer than {MAX_TAG_LENGTH:,} characters"
    return track


def _list_below(listing: Listing, above: str) -> None:
    try:
        with os.scandir(listing.root / above) as found:
            entries = sorted(found, key=lambda entry: entry.name)
    except OSError as error:
        listing.skipped.append(Skipped.because_of(Path(above), error))
        return
    for entry in entries:
        path = above + entry.name
        # macOS leaves a `._` file beside each real one on foreign drives.
        suffix = "" if entry.name.startswith("._") else _suffix(entry.name)
        if entry.is_symlink():
            if suffix in SUFFIXES or suffix in OTHER_SUFFIXES or os.path.isdir(entry):  # noqa: PTH112
                listing.skipped.append(Skipped(Path(path), "it is a symbolic link"))
        elif entry.is_dir():
            _list_below(listing, path + os.sep)
        elif suffix in SUFFIXES and entry.is_file():
            listing.audio.append(path)
        elif suffix in OTHER_SUFFIXES:
            listing.skipped.append(Skipped(Path(path), f"retag cannot change the tags of {suffix} files"))
        elif start := original_of(entry.name):
            originals = (each.name for each in entries if _suffix(each.name) in SUFFIXES)
            if Path(above).name == JOURNAL_FOLDER or any(name.startswith(start) for name in originals):
                listing.leftovers.append(Path(path))


def _suffix(name: str) -> str:
    return name[name.rfind(".") :].lower()


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
