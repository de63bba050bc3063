"""One tag of a vocabulary that came as a list, a tree or a table."""

from dataclasses import dataclass
from typing import NamedTuple

LabelPath = tuple[str, ...]
EntryKey = LabelPath | str  # an entry's own IRI, or else its path


class Fact(NamedTuple):
    """A cell that stands for a property of SKOS, `deprecated` or `isReplacedBy`."""

    property: str
    value: str
    language: str = ""


@dataclass(frozen=True, slots=True)
class Entry:
    """A tag. Its `path` holds the labels from a root down to its own, and `parents` the keys of other entries."""

    path: LabelPath
    parents: tuple[EntryKey, ...] = ()
    written_path: str | None = None  # the file's own spelling, where the file writes paths: rock---stoner
    ids: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    count: int | None = None  # how many items carry it, where the file says
    iri: str = ""
    facts: tuple[Fact, ...] = ()

    @property
    def label(self) -> str:
        return self.path[-1]

    @property
    def key(self) -> EntryKey:
        return self.iri or self.path
