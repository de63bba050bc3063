"""The index: every item's score for every tag, to search, to list and to save."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from genrebridge.archive import ArchiveFormat, Member
from genrebridge.discovery.arrays import Rows, Scores
from genrebridge.discovery.scores import Names, Tables
from genrebridge.discovery.search.examples import Examples
from genrebridge.discovery.search.links import Links
from genrebridge.discovery.search.ranking import Ranker
from genrebridge.discovery.search.reading import QueryReader
from genrebridge.discovery.search.results import SearchResults
from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.mapper.knowledge import Knowledge, shared_knowledge

if TYPE_CHECKING:
    import polars as pl

FORMAT = ArchiveFormat("index", 2)
_KNOWLEDGE = "knowledge/"
_UNUSED = ("graph.nq.z", "forms.nq.z")  # the members of a bridge's knowledge that no search reads
_BATCH_CELLS = 1 << 20  # scores annotated at a time
# A query that needs each table and library of the reader.
_REHEARSAL = "unsplittable blorpcore, джазовая щыфрюк, ダークなテクノ, neurofunk"


@dataclass(frozen=True, eq=False, repr=False)
class Index:
    """Made by `build_index`. A known label scores 1, and any other score is an estimated chance."""

    names: Names
    tables: Tables
    links: Links
    knowledge: Knowledge
    combiner: str

    def __repr__(self) -> str:
        return f"<Index of {len(self.names.items):,} items and {len(self.names.tags):,} tags>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Index, tuple(_fields(self).values())

    def search(self, query: str, top: int = 10, *, unlabelled: bool = False) -> SearchResults:
        """Rank the items by their chance of fitting the whole query. `unlabelled` leaves out the labelled ones."""
        _require_positive(top)
        read = self._reader.read(query)
        hits = Ranker(self.names, self.tables, self._examples).hits(read, top, unlabelled=unlabelled)
        return SearchResults(tuple(hits), read.terms, read.unknown)

    def describe(self, tag: str) -> tuple[str, str | None, str]:
        """A tag's label, id and IRI."""
        place = self.names.places[tag]
        return self.names.labels[place], self.names.ids[place], self.names.iris[place]

    @cached_property
    def _examples(self) -> Examples:
        return Examples(self.names, self.tables)

    @cached_property
    def _reader(self) -> QueryReader:
        return QueryReader(self.links, self.knowledge, self._examples)

    def annotate(self, top: int | None = 10) -> "pl.DataFrame":
        """A row for each of an item's best tags, or for every tag with `top=None`."""
        import polars as pl

        return pl.concat(self.annotation_batches(top))

    def annotation_batches(self, top: int | None = 10) -> Iterator["pl.DataFrame"]:
        """What `annotate` gives, some items at a time."""
        import polars as pl

        names = self.names
        top = len(names.tags) if top is None else top
        _require_positive(top)
        columns = {"tag": names.tags, "label": names.labels, "id": names.ids, "iri": names.iris}
        described = pl.DataFrame(columns, dict.fromkeys(columns, pl.String))
        items, step = pl.Series("item", names.items), max(1, _BATCH_CELLS // len(names.tags))
        for start in range(0, len(items), step):
            rows = np.arange(start, min(start + step, len(items)))
            scores = np.ascontiguousarray(self.tables.of_items(rows).T)
            order = _best_first(scores)[:, :top]
            score = pl.Series("score", np.take_along_axis(scores, order, axis=1).ravel())
            yield described[order.ravel()].select(
                items.gather(rows.repeat(order.shape[1])), "tag", score, pl.exclude("tag"), known=score == 1
            )

    def save(self, path: PathLike) -> None:
        """Write one file, atomically. It holds no pickle."""
        members: dict[str, Member] = {
            "names.json": json.dumps(_fields(self.names)).encode(),
            "links.json": self.links.to_json(),
            **{f"tables/{name}": array for name, array in _fields(self.tables).items()},
            **{
                _KNOWLEDGE + name: each
                for name, each in self.knowledge.members.items()
                if not name.endswith(_UNUSED)
            },
        }
        FORMAT.write(path, {"combiner": self.combiner}, members)

    @classmethod
    def load(cls, path: PathLike, *, lazy: bool = False) -> "Index":
        """Open an index, ready for quick searches. With `lazy`, each search unpacks only what it needs."""
        with FORMAT.read(path) as archive:
            names, arrays = Names(**json.loads(archive.member("names.json"))), archive.arrays("tables/")
            is_old = archive.manifest["version"] == 1
            tables = Tables(**arrays | ({"labelled": np.unique(arrays["known_items"])} if is_old else {}))
            tables.check(names)
            if is_old:
                from genrebridge.discovery.migration import from_version_1

                links, knowledge = from_version_1(names.tags, archive.member("lexicon.json"))
            else:
                links, knowledge = (
                    Links.from_json(archive.member("links.json")),
                    shared_knowledge(archive.members(_KNOWLEDGE)),
                )
            if not links.tags <= names.places.keys():
                raise ValueError("its links name a tag that is not there")
            index = cls(names, tables, links, knowledge, archive.manifest["combiner"])
            if not lazy:
                index.search(_REHEARSAL)
                index._examples.prepare()
            return index


def _fields(instance: Any) -> dict[str, Any]:
    return {field.name: getattr(instance, field.name) for field in fields(instance)}


def _best_first(scores: Scores) -> Rows:
    """A stable descending argsort of each row. Sorting packed integers is several times quicker."""
    keys = (~scores.view(np.uint32)).astype(np.uint64) << 32 | np.arange(scores.shape[1], dtype=np.uint64)
    return (np.sort(keys, axis=1) & 0xFFFF_FFFF).astype(np.intp)


def _require_positive(top: int) -> None:
    if top < 1:
        raise InputError(f"top must be 1 or more, not {top}", [top])
