"""The distinct texts of a table."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from genrebridge.model.model import Model
from genrebridge.model.resolver import check_length
from genrebridge.numeric.arrays import Sparse, weight_matrix
from genrebridge.tables.names import find_column
from genrebridge.translation.catalogue.coding import SystemTag
from genrebridge.translation.catalogue.read_ahead import BLOCK, ReadAhead, processes_for
from genrebridge.translation.tag_book import Entry, Lookup, TagBook

Codes = NDArray[np.intp]
Lookups = Mapping[int, Lookup]


class TextBook:
    """Each text is read when it is first asked for, and held until it is forgotten.

    A text in the target's own system matches nothing: it is what a translation would be checked against.
    One in a system that the bridge lacks is looked up in all sources.
    """

    def __init__(self, model: Model, system: str | None, *, for_assigning: bool = True) -> None:
        self.tags = TagBook(model, for_assigning=for_assigning)
        self.texts: list[SystemTag] = []
        self.is_held = np.zeros(0, bool)
        self._held: dict[int, Lookup] = {}
        self.left_out: set[str] = set()
        self.unknown_systems: set[str] = set()
        self._model = model
        self._sources: dict[str | None, str | None] = {None: system}
        self._readers: ReadAhead | None = None
        self._coming: Iterator[tuple[Codes, list[Lookup]]] = iter(())
        self._awaited: set[int] = set()

    def extend(self, texts: Sequence[SystemTag]) -> None:
        """Take in the texts at the end of `texts` that are new. None is read yet."""
        new = texts[len(self.texts) :]
        for system, text in new:
            self._source(system)
            if system not in self.left_out:
                check_length(text)
        self.texts += new
        self.is_held = np.pad(self.is_held, (0, len(new)))

    def expect(self, items: Sparse, *, with_rows: bool) -> None:
        """These items' texts will be asked for, in order. If many are new, other processes read them too."""
        used = used_texts(items)
        count, cores = int((~self.is_held[used]).sum()), pl.thread_pool_size()
        if self._readers is None and (processes := processes_for(self._model, count, cores)):
            self._readers = ReadAhead(self._model, self.tags, processes, with_rows=with_rows)
        if self._readers is not None and count > BLOCK:
            codes = pl.Series(items.indices).unique(maintain_order=True).to_numpy().astype(np.intp)
            new = codes[~self.is_held[codes]]
            blocks = np.array_split(new, -(-count // BLOCK))
            self._coming = zip(blocks, self._readers.read(map(self._asked, blocks)), strict=True)
            self._awaited = set(new.tolist())

    def lookups(self, codes: Codes) -> Lookups:
        """What these texts give, by their places in `texts`. Those that are not held are read together."""
        wanted = codes.tolist()
        while not self._awaited.isdisjoint(wanted):
            self._hold(*next(self._coming))
        new = codes[~self.is_held[codes]]
        self._hold(new, self.tags.look_up(self._asked(new)))
        return {code: self._held[code] for code in wanted}

    def close(self) -> None:
        if self._readers is not None:
            self._readers.close()

    def forget(self, codes: Codes) -> None:
        """Free what these texts hold."""
        self.tags.forget([self._held.pop(code) for code in codes.tolist()])
        self.is_held[codes] = False

    def _asked(self, codes: Codes) -> list[tuple[str, str | None]]:
        return [
            ("" if system in self.left_out else text, self._source(system))
            for system, text in map(self.texts.__getitem__, codes.tolist())
        ]

    def _hold(self, codes: Codes, lookups: Sequence[Lookup]) -> None:
        self._held.update(zip(codes.tolist(), lookups, strict=True))
        self._awaited.difference_update(codes.tolist())
        self.is_held[codes] = True

    def _source(self, system: str | None) -> str | None:
        if system is not None and system not in self._sources:
            settings = self._model.derivation.settings
            self._sources[system] = source = find_column(settings.sources, system)
            if source is None and find_column([settings.target], system):
                self.left_out.add(system)
            elif source is None and settings.sources:
                self.unknown_systems.add(system)
        return self._sources[system]


def used_texts(items: Sparse) -> Codes:
    """The codes of the texts that any of these items has."""
    return np.flatnonzero(np.bincount(items.indices, minlength=1))


def meanings(lookups: Sequence[Lookup]) -> tuple[Sparse, list[Entry]]:
    """Texts by their tags, which are in the order of their IRIs so that sums do not depend on the table's."""
    entries = {entry.tag.iri: entry for lookup in lookups for entry, _ in lookup.entries}
    iris = sorted(entries)
    rows = ({entry.tag.iri: weight for entry, weight in lookup.entries} for lookup in lookups)
    return weight_matrix(rows, {iri: at for at, iri in enumerate(iris)}), [entries[iri] for iri in iris]
