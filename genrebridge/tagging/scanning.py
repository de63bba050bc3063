"""Finding the audio files below a folder, and reading them."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from multiprocessing import get_context, parent_process
from pathlib import Path
from signal import SIG_IGN, SIGINT, signal
from threading import Thread

from genrebridge.errors import InputError
from genrebridge.files import PathLike, original_of
from genrebridge.limits import MAX_TAG_LENGTH
from genrebridge.tagging.audio_files import Track, read_track
from genrebridge.tagging.formats.layouts import OTHER_SUFFIXES, SUFFIXES

Progress = Callable[[int, int], None]  # files done, and files in all

JOURNAL_FOLDER = ".genrebridge-undo"

_BATCH_FILES = 200
_FILES_FOR_A_WORKER = 1000
_MOST_WORKERS = 8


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
    read = partial(_read_batch, str(listing.root), with_albums)
    batches = [listing.audio[at : at + _BATCH_FILES] for at in range(0, len(listing.audio), _BATCH_FILES)]
    spare_cores = (os.cpu_count() or 1) - 1  # the caller keeps one
    workers = min(len(listing.audio) // _FILES_FOR_A_WORKER, spare_cores, _MOST_WORKERS)
    if not (in_background and workers):
        yield Scan(listing, chain.from_iterable(map(read, batches)))
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    try:
        yield Scan(listing, chain.from_iterable(pool.map(read, batches)))
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """Leave Ctrl-C to the main process, and end with it if it is killed."""
    signal(SIGINT, SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _read_batch(root: str, with_albums: bool, names: Sequence[str]) -> list[Track | str]:
    tracks: list[Track | str] = []
    for name in names:
        try:
            track = read_track(root + os.sep + name, with_album=with_albums)
            if any(len(value) > MAX_TAG_LENGTH for value in track.genres.values):
                raise InputError(f"its genre is longer than {MAX_TAG_LENGTH:,} characters")
            tracks.append(track)
        except (InputError, OSError) as error:
            tracks.append(_reason(error))
    return tracks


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
