"""The container of saved bridges and indexes: a ZIP of a JSON manifest, NumPy arrays and plain members."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genrebridge.errors import InputError
from genrebridge.files import PathLike, atomic_write, note_input
from genrebridge.limits import expansion_allowance

Member = bytes | NDArray[Any]

_MANIFEST = "manifest.json"
_PACKED = ".z"  # ends the name of a member that its owner has compressed
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError)


@dataclass(frozen=True)
class ArchiveFormat:
    """A kind of saved file, and the newest version of it that this release writes and reads."""

    kind: str
    version: int

    def write(self, path: PathLike, manifest: Mapping[str, Any], members: Mapping[str, Member]) -> None:
        """Save atomically. Equal contents give equal bytes. An array `name` is stored as `name.npy`."""
        header = {"format": f"genrebridge-{self.kind}", "version": self.version, **manifest}
        with atomic_write(path, self.kind) as stream, zipfile.ZipFile(stream, "w") as archive:
            archive.writestr(zipfile.ZipInfo(_MANIFEST), json.dumps(header, indent=1, sort_keys=True))
            for name, member in sorted(members.items()):
                if isinstance(member, bytes):
                    method = zipfile.ZIP_STORED if name.endswith(_PACKED) else zipfile.ZIP_DEFLATED
                    archive.writestr(zipfile.ZipInfo(name), member, method, compresslevel=1)
                else:
                    with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as entry:
                        np.save(entry, member, allow_pickle=False)

    @contextmanager
    def read(self, path: PathLike) -> Iterator["Archive"]:
        """Open a saved file. Whatever goes wrong while the block decodes it is reported as damage."""
        note_input(path, self.kind)
        try:
            content = Path(path).read_bytes()
        except OSError as error:
            raise InputError(f"cannot read the {self.kind} {path}: {error.strerror}", [path]) from error
        try:
            archive = Archive(content)
            self._check(archive, path, len(content))
            yield archive
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(
                f"{path} is damaged, or is not a genrebridge {self.kind}: {error}", [path]
            ) from error

    def _check(self, archive: "Archive", path: PathLike, size: int) -> None:
        if archive.unpacked_size > expansion_allowance(size):
            raise InputError(
                f"{path} would unpack to {archive.unpacked_size:,} bytes, past the limit", [path]
            )
        manifest = archive.manifest
        if manifest["format"] != f"genrebridge-{self.kind}":
            raise InputError(f"{path} is a {manifest['format']} file, not a genrebridge {self.kind}", [path])
        if manifest["version"] > self.version:
            raise InputError(
                f"{path} has format version {manifest['version']}, and this release reads up to "
                f"{self.version}: upgrade genrebridge",
                [path],
            )


class Archive:
    """An opened archive. It holds the file's bytes, so later changes on disk do not reach it."""

    def __init__(self, content: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self.unpacked_size = sum(entry.file_size for entry in self._zip.infolist())

    @property
    def manifest(self) -> dict[str, Any]:
        return dict(json.loads(self.member(_MANIFEST)))

    def member(self, name: str) -> bytes:
        return self._zip.read(name)

    def members(self, prefix: str) -> dict[str, bytes]:
        """The compressed members whose names start with `prefix`, keyed by the rest of their names."""
        names = (name for name in self._zip.namelist() if name.startswith(prefix) and name.endswith(_PACKED))
        return {name.removeprefix(prefix): self.member(name) for name in names}

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        """The arrays whose names start with `prefix`, keyed by the rest of their names."""
        return {
            name.removeprefix(prefix).removesuffix(".npy"): np.load(io.BytesIO(self.member(name)))
            for name in self._zip.namelist()
            if name.startswith(prefix) and name.endswith(".npy")
        }
