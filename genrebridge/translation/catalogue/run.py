"""One translation of one table, a part at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from genrebridge.errors import InputError
from genrebridge.model.confidence import SURE
from genrebridge.model.model import Model
from genrebridge.numeric.arrays import Sparse
from genrebridge.progress import Progress, no_progress
from genrebridge.tables.items import default_system
from genrebridge.tables.layout import Layout
from genrebridge.tables.names import find_column
from genrebridge.tables.reading import TableSource, csv_separator, table_name
from genrebridge.tables.tag_rows import item_batches, item_names, tag_cells
from genrebridge.tables.writing import Destination, write_batches
from genrebridge.translation.assignment import AssignOptions, least_confidence
from genrebridge.translation.catalogue.coding import Codes, Entries, ItemCodes, TextCodes, Weights
from genrebridge.translation.catalogue.options import CatalogueOptions
from genrebridge.translation.catalogue.ranking import Ranked, Ranker
from genrebridge.translation.catalogue.summary import Notes, Summary
from genrebridge.translation.catalogue.text_book import TextBook, used_texts

SCHEMA = pl.Schema(
    {
        "item": pl.String,
        "tag": pl.String,
        "score": pl.Float64,
        "label": pl.String,
        "id": pl.String,
        "iri": pl.String,
    }
)
ASSIGNED_SCHEMA = pl.Schema([*SCHEMA.items(), ("confidence", pl.Float64()), ("how", pl.String())])
TAG_SEPARATOR = "; "

_CHUNK_ITEMS = 1 << 15
_CHUNK_RESULTS = 1 << 18
_CHUNK_TEXTS = 1 << 11  # that are read for one chunk
_MOST_HELD = 1 << 16  # texts, of a table that is translated as it is read
_MOST_THREADS = 16
_Result = TypeVar("_Result")


class CatalogueRun:
    """Take `batches()` to its end, once, and then `summary()`."""

    def __init__(
        self, model: Model, source: TableSource, options: CatalogueOptions, progress: Progress | None = None
    ) -> None:
        self._model, self._source, self._options = model, source, options
        self._progress = progress or no_progress
        self._texts = TextCodes()
        system = _source_system(model, source, options.system)
        self._book = TextBook(model, system, for_assigning=isinstance(options.select, AssignOptions))
        self._ranker = Ranker(model, self._book.tags, options.select, with_scores=options.add_column is None)
        assigner = self._ranker.assigner
        self._notes = Notes(model, self._book, assigner.least if assigner else least_confidence(model, None))
        self._targets = _target_columns(model, options.lang)
        self._counts = np.zeros(0, np.intp)
        self._items = self._translated = self._untagged = self._answers = self._sure = 0

    def batches(self) -> Iterator[pl.DataFrame]:
        """The result in parts, at least one, with items in the order of their first rows."""
        name = self._options.add_column
        with closing(self._book):
            yield from self._scores() if name is None else self._rows(name)

    def write(self, destination: Destination, format: str | None) -> None:
        """Write the batches. A CSV that comes back with one more column keeps its separator."""
        separator = "," if self._options.add_column is None else csv_separator(self._source)
        write_batches(self.batches(), destination, format, csv_separator=separator)

    def summary(self) -> Summary:
        book, counts = self._book, self._counts.tolist()
        return Summary(
            self._items,
            self._translated,
            self._untagged,
            self._notes.unmatched(counts),
            self.layout,
            tuple(sorted(book.left_out)),
            tuple(sorted(book.unknown_systems)),
            self._answers,
            self._sure,
            self._notes.doubtful(counts) if self._ranker.assigner else (),
        )

    def _scores(self) -> Iterator[pl.DataFrame]:
        """An item's rows may lie anywhere, so the whole table is read, as codes, before any is scored."""
        items, entries = ItemCodes(), Entries()

        def take(
            batch: pl.DataFrame, first_row: int, places: Codes, codes: Codes, weights: "Weights | None"
        ) -> None:
            names = item_names(batch, self.layout, first_row, table_name(self._source), number_missing=True)
            entries.add(items.encode(names)[places], codes, weights)

        deque(_in_threads((partial(take, *part) for part in self._read("Reading")), threads=1), maxlen=0)
        matrix = entries.take_matrix(len(items), self._texts.texts)
        self._progress("Translating", 0, len(items))
        self._book.extend(self._texts.texts)  # before any output, so that a refusal leaves none
        schema = result_schema(self._options)
        if not len(items):
            yield pl.DataFrame(schema=schema)
        for start, ranked in self._ranked(matrix, is_whole=True):
            item, place = ranked.by_item()
            names = items.names(start, start + len(ranked.sets))
            scores = pl.Series("score", ranked.scores, pl.Float64).round_sig_figs(6)
            found = self._targets[ranked.targets[place]]
            details = _details(ranked)[place] if self._ranker.assigner else pl.DataFrame()
            yield found.with_columns(names.gather(item), scores.gather(place), *details).select(
                schema.names()
            )
            self._progress("Translating", start + len(names), len(items))

    def _rows(self, name: str) -> Iterator[pl.DataFrame]:
        added = self._options.added_columns
        for batch, _, places, codes, weights in self._read("Translating"):
            if taken := next(filter(None, (find_column(batch.columns, each) for each in added)), None):
                raise InputError(
                    f"{table_name(self._source)} already has a column '{taken}': choose another name", [name]
                )
            entries = Entries()
            entries.add(places, codes, weights)
            matrix = entries.take_matrix(batch.height, self._texts.texts)
            empty = pl.DataFrame(schema=dict.fromkeys(added, pl.String))
            yield batch.hstack(
                pl.concat(
                    [
                        empty,
                        *(self._joined(ranked, added) for _, ranked in self._ranked(matrix, is_whole=False)),
                    ]
                )
            )

    def _joined(self, ranked: Ranked, added: Sequence[str]) -> pl.DataFrame:
        """For each item, its tags in one text, and their details in others."""
        tags = self._targets["label" if self._options.lang else "tag"].gather(ranked.targets)
        columns = [tags, *(_details(ranked).cast(pl.String) if self._options.details else ())]
        sets = np.repeat(np.arange(len(ranked.translated)), np.diff(ranked.starts))
        results = pl.DataFrame({"": sets, **dict(zip(added, columns, strict=True))})
        joined = results.group_by("").agg(pl.all().str.join(TAG_SEPARATOR))
        items = pl.DataFrame({"": ranked.sets.astype(np.intp)})
        return items.join(joined, "", "left", maintain_order="left").drop("")

    def _read(self, stage: str) -> Iterator[tuple[pl.DataFrame, int, Codes, Codes, "Weights | None"]]:
        """Each batch, the number of rows before it, and the row, the code and any weight of each of its tags."""
        sources = self._model.derivation.settings.sources
        report = lambda done: self._progress(stage, done, 1)  # noqa: E731
        for batch, layout, first_row in item_batches(self._source, self._options.columns, sources, report):
            self.layout: Layout = layout
            cells = tag_cells(batch, layout, table_name(self._source))
            codes = self._texts.encode(cells)
            present = codes >= 0
            weights = cells["weight"].to_numpy()[present] if "weight" in cells.columns else None
            yield batch, first_row, cells["row"].to_numpy().view(np.int32)[present], codes[present], weights

    def _ranked(self, matrix: Sparse, *, is_whole: bool) -> Iterator[tuple[int, Ranked]]:
        """Each chunk of items, after its first item's number, ranked on all cores and counted."""
        self._book.extend(self._texts.texts)
        self._counts = np.pad(self._counts, (0, matrix.shape[1] - len(self._counts)))
        start = 0
        for ranked in _in_threads(self._tasks(matrix, is_whole), min(pl.thread_pool_size(), _MOST_THREADS)):
            self._translated += int(ranked.translated[ranked.sets].sum())
            if ranked.answers:
                uses = np.repeat(np.bincount(ranked.sets) * ranked.translated, np.diff(ranked.starts))
                self._answers += int(uses.sum())
                self._sure += int(uses[[answer.confidence >= SURE for answer in ranked.answers]].sum())
            yield start, ranked
            start += len(ranked.sets)

    def _tasks(self, matrix: Sparse, is_whole: bool) -> Iterator[Callable[[], Ranked]]:
        """The ranking of each chunk. Its new texts are read just before, and those of no more use are freed."""
        book, last_item = (
            self._book,
            _last_items(matrix) if is_whole and matrix.shape[1] > 4 * _CHUNK_TEXTS else None,
        )
        book.expect(matrix, with_rows=self._ranker.needs_rows)
        start = 0
        while start < matrix.shape[0]:
            chunk = self._chunk(matrix, start)
            start += chunk.shape[0]
            lookups = book.lookups(used_texts(chunk))
            self._notes.take(lookups)
            yield partial(self._ranker.rank, self._counted(chunk), lookups)
            held = np.flatnonzero(book.is_held)
            if last_item is not None:
                book.forget(held[last_item[held] < start])
            elif len(held) > _MOST_HELD:  # what is still to come is unknown, so the rarer half goes
                book.forget(held[np.argsort(-self._counts[held], kind="stable")[_MOST_HELD // 2 :]])

    def _chunk(self, matrix: Sparse, start: int) -> Sparse:
        """The next items: few enough that neither their results nor their new texts take much memory."""
        select, size = self._options.select, self._targets.height
        each = size if select is None else min(select, size) if isinstance(select, int) else 8
        chunk = matrix[start : start + max(1, min(_CHUNK_ITEMS, _CHUNK_RESULTS // each))]
        while chunk.shape[0] > 1 and (~self._book.is_held[used_texts(chunk)]).sum() > _CHUNK_TEXTS:
            chunk = chunk[: chunk.shape[0] // 2]
        return chunk

    def _counted(self, chunk: Sparse) -> Sparse:
        self._items += chunk.shape[0]
        self._untagged += int((np.diff(chunk.indptr) == 0).sum())
        in_order = chunk.copy() if self._ranker.assigner or chunk.dtype != bool else chunk
        chunk.sum_duplicates()
        self._counts += np.bincount(chunk.indices, minlength=chunk.shape[1])
        return in_order


def result_schema(options: CatalogueOptions) -> pl.Schema:
    """The columns of a result that has a row for each item and target tag."""
    return ASSIGNED_SCHEMA if isinstance(options.select, AssignOptions) else SCHEMA


def _last_items(matrix: Sparse) -> NDArray[np.intp]:
    """For each text, the last item that has it."""
    last = np.zeros(matrix.shape[1], np.intp)
    for start in range(0, matrix.shape[0], _CHUNK_ITEMS):
        cells = matrix[start : start + _CHUNK_ITEMS].tocoo()
        np.maximum.at(last, cells.col, cells.row.astype(np.intp) + start)
    return last


def _details(ranked: Ranked) -> pl.DataFrame:
    columns = {"confidence": [a.confidence for a in ranked.answers], "how": [a.how for a in ranked.answers]}
    details = pl.DataFrame(columns, {name: ASSIGNED_SCHEMA[name] for name in columns})
    return details.with_columns(pl.col("confidence").round(3))


def _in_threads(tasks: Iterable[Callable[[], _Result]], threads: int) -> Iterator[_Result]:
    """The tasks' results in order. Only a few run ahead of the consumer, which bounds the memory."""
    pending: deque[Future[_Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for task in tasks:
            pending.append(pool.submit(task))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _source_system(model: Model, source: TableSource, given: str | None) -> str | None:
    """The source of tags with no system: the one given, or the one that the file is named after."""
    sources = model.derivation.settings.sources
    found = find_column(sources, given or default_system(source, sources) or "")
    if given and sources and found is None:
        raise InputError(f"unknown system '{given}': the bridge's sources are {', '.join(sources)}", [given])
    return found


def _target_columns(model: Model, lang: str | None) -> pl.DataFrame:
    rows = [
        (tag.name, tag.label_in(lang), next(iter(tag.ids), None), tag.iri) for tag in model.derivation.targets
    ]
    return pl.DataFrame(rows, dict.fromkeys(("tag", "label", "id", "iri"), pl.String), orient="row")
