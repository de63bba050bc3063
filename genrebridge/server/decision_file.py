"""The SSSOM file that holds the decisions. Other programs may change it while the server runs."""

import logging
import shutil
from collections import defaultdict
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from filelock import BaseFileLock, FileLock

from genrebridge.alignment.decisions import read_review
from genrebridge.alignment.formats.pairs import Alignment, Entry, NoMatch, Row
from genrebridge.alignment.formats.reading import read_alignment
from genrebridge.alignment.formats.sssom_writer import sssom_text
from genrebridge.alignment.formats.terms import NO_TERM
from genrebridge.alignment.naming import set_metadata
from genrebridge.errors import InputError
from genrebridge.files import PathLike, atomic_write, note_input, sync_folder
from genrebridge.server.base import Base
from genrebridge.server.snapshot import Snapshot

logger = logging.getLogger(__name__)

Key = tuple[str, str | None]


def key_of(row: Entry) -> Key:
    """What a decision is about: a source tag, and a target tag unless it is a "no match"."""
    return row.subject, None if isinstance(row, NoMatch) or row.object == NO_TERM else row.object


class DecisionFile:
    """It need not exist before the first decision. Proposals in it that nobody has edited stay in it."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        if self.path.suffix.lower() != ".tsv":
            raise InputError(
                f"decisions are saved as SSSOM, so {self.path} must end in .tsv; "
                "`genrebridge decide` puts those of other formats into the bridge",
                [self.path],
            )
        if not self.path.parent.is_dir():
            raise InputError(f"cannot keep decisions in {self.path}: its folder does not exist", [self.path])
        self._seen: tuple[int, ...] | None = None
        self._proposals = Alignment()
        self._is_foreign = False

    def has_changed(self) -> bool:
        """Whether it is not as it was last read or written."""
        return self.stamp() != self._seen

    def stamp(self) -> tuple[int, ...]:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def lock(self) -> BaseFileLock:
        """Held from reading to writing, so that two servers can share the file."""
        final = self.path.resolve()
        return FileLock(final.with_name(f".{final.name}.lock"), timeout=30)

    def read(self, base: Base) -> Snapshot:
        model = base.model
        stamp, ours = self.stamp(), set_metadata(model)
        content = self.path.read_bytes() if stamp else b""
        found = (
            read_alignment(self.path) if content else Alignment((), replace(ours, id=f"{ours.id}/decisions"))
        )
        review = read_review(model, found)
        base = base.listing(review.unlisted).keeping({row.subject for row in review.decisions})
        snapshot = Snapshot.of(base.meaning(review.decisions), review.decided)
        prefixes = (*ours.prefixes, *found.metadata.prefixes)
        self._proposals = Alignment(review.untouched, replace(found.metadata, prefixes=prefixes))
        self._is_foreign = content not in (b"", self._content(review.decided))
        self._seen = stamp
        return snapshot

    def write(self, decisions: Alignment) -> None:
        """When this returns, the decisions are on the disk."""
        if self._is_foreign:
            self._keep_a_copy()
            note_input(self.path, "alignment")  # even if it was a table
        with atomic_write(self.path, "alignment") as stream:
            stream.write(self._content(decisions))
        sync_folder(self.path.resolve().parent)
        self._seen = self.stamp()

    def _content(self, decisions: Alignment) -> bytes:
        """A decision takes the place of the proposal on its pair."""
        rows: dict[Key, list[Row]] = defaultdict(list)
        for row in self._proposals:
            rows[key_of(row)].append(row)
        for row in decisions:
            rows[key_of(row)] = [*(other for other in rows[key_of(row)] if other.reviewed), row]
        return sssom_text(
            replace(self._proposals, rows=tuple(chain(*rows.values())), remarks=decisions.remarks)
        ).encode()

    def _keep_a_copy(self) -> None:
        """The file is not as we would write it: its layout, or its comments, would be lost."""
        names = (self.path.with_name(f"{self.path.name}.{number}.bak") for number in count(1))
        copy = next(name for name in names if not name.exists())
        with self.path.open("rb") as original, atomic_write(copy) as stream:
            shutil.copyfileobj(original, stream)
        self._is_foreign = False
        logger.warning(
            "%s was last written by something else; that version is kept as %s", self.path, copy.name
        )
