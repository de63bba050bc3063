"""The record of old genres: one JSON Lines file for each run, written before the run changes anything."""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genrebridge.errors import InputError
from genrebridge.files import atomic_write, sync_folder
from genrebridge.tagging.audio_files import StoredGenres
from genrebridge.tagging.formats.id3 import V1_NAME, V2_NAME
from genrebridge.tagging.formats.native import Mp4Atoms, VorbisComments
from genrebridge.tagging.formats.tag import Genres, SavedTag
from genrebridge.tagging.planning import Change
from genrebridge.tagging.scanning import JOURNAL_FOLDER

_VERSION = 2


@dataclass(frozen=True)
class Journal:
    """Its state is in its name, since renaming works on a full disk: started, finished or undone."""

    path: Path

    @classmethod
    def start(cls, folder: Path, changes: Iterable[Change]) -> "Journal":
        home = folder / JOURNAL_FOLDER
        home.mkdir(exist_ok=True)
        number = 1 + max((int(path.name[:6]) for path in _journals(folder)), default=0)
        journal = cls(home / f"{number:06}-{os.urandom(3).hex()}.started.jsonl")
        try:
            with atomic_write(journal.path) as stream:
                stream.writelines(map(_as_line, changes))
        except BaseException:
            journal.remove()
            raise
        sync_folder(home)  # the journal's name must reach the disk before any changed file does
        sync_folder(folder)
        return journal

    @classmethod
    def of_last_run(cls, folder: Path) -> list["Journal"]:
        """The newest journal, and those of the interrupted runs that it carried on. Newest first."""
        live = [cls(path) for path in reversed(_journals(folder)) if ".undone." not in path.name]
        count = 1
        while count < len(live) and ".started." in live[count].path.name:
            count += 1
        return live[:count]

    def changes(self) -> list[Change]:
        changes = []
        for number, line in enumerate(self.path.read_bytes().splitlines(), 1):
            try:
                changes.append(_as_change(line))
            except InputError:
                raise
            except (ValueError, KeyError, TypeError) as error:
                raise InputError(f"{self.path} is damaged on line {number}", [self.path]) from error
        return changes

    def mark(self, state: str) -> Path:
        return self.path.replace(self.path.with_name(f"{self.path.name.partition('.')[0]}.{state}.jsonl"))

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
        with suppress(OSError):  # other journals remain
            self.path.parent.rmdir()


def _journals(folder: Path) -> list[Path]:
    return sorted((folder / JOURNAL_FOLDER).glob("[0-9]" * 6 + "-*.jsonl"))


def _as_line(change: Change) -> bytes:
    tags = [{**tag._asdict(), "raw": tag.raw.hex()} for tag in change.old.tags]
    record = {"file": change.path.as_posix(), "old": change.old.values, "new": change.new, "tags": tags}
    return json.dumps({"version": _VERSION, **record}).encode() + b"\n"


def _as_change(line: bytes) -> Change:
    record = json.loads(line)
    old = _texts(record["old"])
    version = record.get("version", 1)
    if version > _VERSION:
        raise InputError("the old genres were recorded by a later version of genrebridge: undo with that")
    if version == 1:
        tags = _tags_of_version_1(record["id3"], old)
    else:
        tags = [
            SavedTag(str(tag["name"]), _texts(tag["genres"]), bytes.fromhex(tag["raw"]), int(tag["size"]))
            for tag in record["tags"]
        ]
    return Change(Path(record["file"]), StoredGenres(old, tuple(tags)), _texts(record["new"]))


def _tags_of_version_1(id3: Mapping[str, Any] | None, old: Genres) -> list[SavedTag]:
    """It knew Vorbis comments and MP4 atoms, and kept the bytes of an MP3 file's first ID3v2 and ID3v1 tags."""
    if not id3:
        return [SavedTag(VorbisComments.name, old), SavedTag(Mp4Atoms.name, old)]
    raw = bytes([id3["version"] or 0]) + bytes.fromhex("".join(id3["frames"]))
    tags = [SavedTag(V2_NAME, old if id3["frames"] else (), raw, int(id3["size"]))]
    return tags if id3["number"] is None else [*tags, SavedTag(V1_NAME, old, bytes([id3["number"]]))]


def _texts(values: Iterable[object]) -> Genres:
    return tuple(map(str, values))
