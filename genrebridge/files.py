"""Writing a file whole or not at all, and never over an input.

Each reader calls `note_input`, and each writer goes through `atomic_write`, so one check serves every command and
method. Both may name the file's `kind`, such as "bridge": only an output of its own kind replaces an input.
"""

import errno
import os
import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from genrebridge.errors import InputError

PathLike = str | os.PathLike[str]
_Identity = tuple[int, ...]  # the same through any link, until the file changes

# Each gives a file's kind, or None. Planned outputs are held with their names.
_read: dict[_Identity, str | None] = {}
_written: dict[_Identity, str | None] = {}
_planned: dict[_Identity, tuple[PathLike, str | None]] = {}


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def cache_folder() -> Path:
    """Where downloads and compiled code are kept. It may not exist yet, and may not be writable."""
    import platformdirs

    return Path(
        os.environ.get("GENREBRIDGE_CACHE") or platformdirs.user_cache_dir("genrebridge")
    ).expanduser()


def note_input(file: PathLike | int, kind: str | None = None) -> None:
    """Protect a file, given by its path or its descriptor, that is about to be read."""
    if identity := _identity(file):
        _read[identity] = kind or _read.get(identity)
        if identity in _planned:
            _refuse_input(identity, *_planned[identity])


def plan_output(path: PathLike, kind: str | None = None) -> None:
    """Refuse now what writing `path` would refuse later, and from now on refuse it as an input."""
    given = Path(path)
    if given.is_dir():
        raise InputError(f"cannot write {given}: it is a folder", [given])
    if given.exists() and not given.is_file():
        return
    folder = given.resolve().parent
    if not folder.is_dir():
        raise InputError(f"cannot write {given}: the folder {given.parent} does not exist", [given])
    if not os.access(folder, os.W_OK):
        raise InputError(f"cannot write {given}: its folder is read-only", [given])
    if identity := _identity(given):
        if not (given.stat().st_mode & 0o222 and os.access(given, os.W_OK)):
            raise InputError(f"cannot write {given}: it is read-only", [given])
        if (identity, kind) in _written.items():  # a program may make its own result again
            _read.pop(identity, None)
        _refuse_input(identity, given, kind)
        _planned[identity] = given, kind


@contextmanager
def separate_run() -> Iterator[None]:
    """Run a command as a new process would: it knows of no earlier file, and leaves no plan behind."""
    _read.clear()
    _written.clear()
    try:
        yield
    finally:
        _planned.clear()


@contextmanager
def atomic_write(path: PathLike, kind: str | None = None) -> Iterator[BinaryIO]:
    """Write beside `path`, and rename into place on success. A failure leaves `path` as it was."""
    given = Path(path)
    plan_output(given, kind)
    if given.exists() and not given.is_file():  # a pipe or a device cannot be replaced
        with given.open("wb") as stream:
            yield stream
        return
    final, replaced = given.resolve(), _identity(given)
    partial = final.with_name(f".{final.name[:40]}.{os.urandom(4).hex()}.part")
    try:
        with partial.open("xb") as stream:
            if final.exists():
                shutil.copymode(final, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(final)
        _written.pop(replaced, None)
        _written[_identity(final)] = kind
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EFBIG):
            error.filename = error.filename or os.fspath(given)
        raise
    finally:
        _planned.pop(replaced, None)
        partial.unlink(missing_ok=True)


def original_of(name: str) -> str | None:
    """If this is a file that `atomic_write` did not finish, the start of the name that it was to get."""
    partial = re.fullmatch(r"(?s)\.(.+)\.[0-9a-f]{8}\.part", name)
    return partial[1] if partial else None


def sync_folder(folder: Path) -> None:
    """Put a folder's new names on disk, where the system allows it."""
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def start_flushing(stream: BinaryIO) -> None:
    """Have the system begin to put a large file on disk, so that the last `fsync` has little to wait for."""
    if hasattr(os, "posix_fadvise"):
        with suppress(OSError):  # a pipe, or a stream in memory
            os.posix_fadvise(stream.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _identity(file: PathLike | int) -> _Identity:
    """Empty for all but a regular file."""
    try:
        status = os.stat(file)  # noqa: PTH116
    except OSError:
        return ()
    is_file = stat.S_ISREG(status.st_mode)
    return (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns) if is_file else ()


def _refuse_input(identity: _Identity, output: PathLike, kind: str | None) -> None:
    if identity in _read and (kind is None or kind != _read[identity]):
        raise InputError(f"cannot write {output}: it is one of the inputs. Write to a new file", [output])
