"""Translating one item at a time, with the rows of its tags kept for the next."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from genrebridge.errors import InputError
from genrebridge.model.model import Model
from genrebridge.model.resolver import is_unlisted
from genrebridge.model.scorer import TagTable
from genrebridge.numeric.arrays import Dense, Sparse
from genrebridge.ontology.tags import Tag
from genrebridge.translation.assignment import Assigner, AssignOptions

# One tag, several, or several for each source vocabulary.
ItemTags: TypeAlias = str | Iterable[str] | Mapping[str, str | Iterable[str]]
Text = tuple[str, str | None]  # as typed, and its system

_MOST_CACHED_SCORES = 1 << 25
_MISSES_BEFORE_ALL = 8  # after this many calls that needed new rows, all source tags get theirs at once


class Translation(NamedTuple):
    """A target tag for an item. `tag` is the target's own spelling, and unique in it."""

    tag: str
    score: float
    label: str
    id: str | None
    iri: str


class _Row(NamedTuple):
    iri: str
    weight: float
    values: Dense
    supported: bool
    decided: Sparse | None


class Translator:
    """Safe to share among threads: a race only computes a row twice."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._scorer = model.scorer
        self._targets = model.derivation.targets
        self._most_rows = _MOST_CACHED_SCORES // len(self._targets)
        self._by_text: dict[Text, tuple[_Row, ...]] = {}
        self._by_iri: dict[str, _Row] = {}
        self._assigners: dict[AssignOptions, Assigner] = {}
        self._misses = 0

    def translate(
        self, tags: ItemTags, top: int | None, lang: str | None, system: str | None
    ) -> list[Translation]:
        """The `top` target tags that have support, best first; with None, every target tag."""
        if top is not None and top < 1:
            raise InputError(f"top must be 1 or more, not {top}", [top])
        rows = self._item(tags, system)
        values = self._values(rows)
        if top is None:
            kept = np.arange(len(values))
        else:
            least = self._scorer.floor
            if top < len(values) and (cut := np.partition(values, -top)[-top]) > least:
                kept = (values >= cut).nonzero()[0]
            else:
                kept = (values > least).nonzero()[0]
        kept = kept[(-values[kept]).argsort(kind="stable")[:top]]
        return self._results(kept.tolist(), self._scorer.scores(values[kept]), lang)

    def assign(
        self, tags: ItemTags, options: AssignOptions, lang: str | None, system: str | None
    ) -> list[Translation]:
        rows = self._item(tags, system)
        items, table = self._as_block(rows)
        assigned = self._assigner(options).assign(self._values(rows)[None], items, table)
        return self._results(assigned.targets.tolist(), assigned.scores, lang)

    def _assigner(self, options: AssignOptions) -> Assigner:
        if (assigner := self._assigners.get(options)) is None:
            assigner = Assigner(self._model, options)
            self._assigners = {options: assigner}
        return assigner

    def unmatched(self, tags: ItemTags, system: str | None) -> list[str]:
        """The tags, or the items of a list among them, that support no target tag."""
        texts = self._texts(tags, system)
        resolve, found = self._model.resolver.resolve, []
        for text, rows in zip(texts, self._lookup(texts), strict=True):
            missing = {row.iri for row in rows if not row.supported}
            if len(missing) == len(rows):
                found.append(text[0])
            elif missing:
                found += (tag.name for tag, _ in resolve(*text) if tag.iri in missing)
        return [text for text in dict.fromkeys(found) if text.strip()]

    def _texts(self, tags: ItemTags, system: str | None) -> list[Text]:
        if isinstance(tags, str):
            tags = (tags,)
        elif not isinstance(tags, list | tuple) and isinstance(tags, Mapping):
            return [text for name, each in tags.items() for text in self._texts(each, name)]
        sources = self._model.derivation.settings.sources
        if system is not None and sources and system not in sources:
            raise InputError(
                f"unknown system '{system}': the bridge's sources are {', '.join(sources)}", [system]
            )
        return [(text, system) for text in tags]

    def _item(self, tags: ItemTags, system: str | None) -> list[_Row]:
        """Each supported tag once, at its highest weight, in an order that does not depend on the input's."""
        item: dict[str, _Row] = {}
        for rows in self._lookup(self._texts(tags, system)):
            for row in rows:
                if row.supported and (row.iri not in item or row.weight > item[row.iri].weight):
                    item[row.iri] = row
        return [item[iri] for iri in sorted(item)]

    def _lookup(self, texts: list[Text]) -> list[tuple[_Row, ...]]:
        by_text = self._by_text
        try:
            return [by_text[text] for text in texts]
        except (KeyError, TypeError):
            pass
        if others := [text for text, _ in texts if not isinstance(text, str)]:
            raise InputError(f"a tag must be text, not {others[0]!r}", others)
        if len(self._by_iri) > self._most_rows or len(by_text) > 4 * self._most_rows:
            self._by_iri, self._by_text = {}, {}
        by_iri, by_text = self._by_iri, self._by_text
        resolved = {text: self._model.resolver.resolve(*text) for text in texts if text not in by_text}
        if new := {tag.iri: tag for each in resolved.values() for tag, _ in each if tag.iri not in by_iri}:
            self._misses += not all(map(is_unlisted, new.values()))
            sources = self._model.derivation.sources
            if self._misses == _MISSES_BEFORE_ALL and len(sources) < self._most_rows // 2:
                self._misses += 1
                new.update((tag.iri, tag) for tag in sources)
            by_iri.update((row.iri, row) for row in self._rows(list(new.values())))
        for text, matches in resolved.items():
            by_text[text] = tuple(_Row(tag.iri, weight, *by_iri[tag.iri][2:]) for tag, weight in matches)
        return [by_text[text] for text in texts]

    def _rows(self, tags: list[Tag]) -> Iterator[_Row]:
        table = self._model.table(tags)
        counts = np.diff(table.decided.indptr).tolist()
        for position, (tag, supported) in enumerate(zip(tags, table.supported.tolist(), strict=True)):
            decided = table.decided[[position]] if counts[position] else None
            yield _Row(tag.iri, 1.0, table.rows[position], supported, decided)

    def _values(self, rows: list[_Row]) -> Dense:
        if not rows:
            values: Dense = self._scorer.values(*self._as_block(rows))[0]
            return values
        summed = rows[0].values * rows[0].weight
        for row in rows[1:]:
            summed += row.values if row.weight == 1 else row.values * row.weight
        values = self._scorer.finish(summed)
        if decided := [row.decided for row in rows if row.decided is not None]:
            cells, entries = (
                np.concatenate([d.indices for d in decided]),
                np.concatenate([d.data for d in decided]),
            )
            self._scorer.enforce(values[None], cells, entries, np.array([len(rows)]))
        return values

    def _as_block(self, rows: list[_Row]) -> tuple[Sparse, TagTable]:
        """The item as a block of one."""
        items = Sparse(np.array([[row.weight for row in rows]], np.float32))
        if not rows:
            return items, self._model.table([])
        undecided = Sparse((1, len(self._targets)))
        if any(row.decided is not None for row in rows):
            decided = sparse.vstack(
                [undecided if row.decided is None else row.decided for row in rows], format="csr"
            )
        else:
            decided = Sparse((len(rows), len(self._targets)))
        return items, TagTable(np.array([row.values for row in rows]), np.ones(len(rows), bool), decided)

    def _results(self, positions: list[int], scores: Dense, lang: str | None) -> list[Translation]:
        return [
            Translation(
                tag.name,
                score,
                tag.label_in(lang) if lang else tag.label,
                tag.ids[0] if tag.ids else None,
                tag.iri,
            )
            for tag, score in zip(map(self._targets.__getitem__, positions), scores.tolist(), strict=True)
        ]
