"""The distinct texts of a table."""

from collections.abc import Sequence

import numpy as np

from genrebridge.model.model import Model
from genrebridge.numeric.arrays import Sparse, weight_matrix
from genrebridge.tables.names import find_column
from genrebridge.translation.catalogue.coding import Text
from genrebridge.translation.tag_book import Entry, Lookup, TagBook


class TextBook:
    """`lookups` has one for each of `texts`.

    A text in the target's own system matches nothing: it is what a translation would be checked against.
    One in a system that the bridge lacks is looked up in all sources.
    """

    def __init__(self, model: Model, system: str | None) -> None:
        self.tags = TagBook(model)
        self.texts: list[Text] = []
        self.lookups: list[Lookup] = []
        self.left_out: set[str] = set()
        self.unknown_systems: set[str] = set()
        self._model = model
        self._sources: dict[str | None, str | None] = {None: system}

    def extend(self, texts: Sequence[Text]) -> None:
        """Take in the texts at the end of `texts` that are new."""
        new = texts[len(self.texts) :]
        sources = [self._source(system) for system, _ in new]
        asked = [
            ("" if system in self.left_out else text, s)
            for (system, text), s in zip(new, sources, strict=True)
        ]
        self.lookups += self.tags.look_up(asked)
        self.texts += new

    def meanings(self, codes: np.ndarray[tuple[int], np.dtype[np.integer]]) -> tuple[Sparse, list[Entry]]:
        """These texts by their tags, which are in the order of their IRIs so that sums do not depend on the table's."""
        rows = [
            {entry.anchored.tag.iri: weight for entry, weight in self.lookups[code].entries}
            for code in codes.tolist()
        ]
        iris = sorted({iri for row in rows for iri in row})
        return weight_matrix(rows, {iri: at for at, iri in enumerate(iris)}), [
            self.tags.entries[iri] for iri in iris
        ]

    def _source(self, system: str | None) -> str | None:
        if system is not None and system not in self._sources:
            settings = self._model.derivation.settings
            self._sources[system] = source = find_column(settings.sources, system)
            if source is None and find_column([settings.target], system):
                self.left_out.add(system)
            elif source is None and settings.sources:
                self.unknown_systems.add(system)
        return self._sources[system]
