"""Text as integers, so that a table of any size is held as a few small arrays."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from genrebridge.numeric.arrays import Sparse
from genrebridge.tables.cells import coded_text
from genrebridge.tables.tag_rows import weight_shares

Codes = NDArray[np.int32]
Weights = NDArray[np.float64]  # NaN where there is none
SystemTag = tuple[str | None, str]  # the system, and the tag as typed


class ItemCodes:
    """Numbers items in the order in which they first appear."""

    def __init__(self) -> None:
        self._dictionary = coded_text()
        self._names = pl.Series("item", [], self._dictionary)
        self._numbers = np.empty(0, np.int32)  # by the dictionary's own code, whose order is arbitrary

    def __len__(self) -> int:
        return len(self._names)

    def encode(self, items: pl.Series) -> Codes:
        runs = items.rle().struct
        names = runs.field("value").cast(self._dictionary)
        codes = names.to_physical().to_numpy()
        if len(codes) and codes.max() >= len(self._numbers):
            self._numbers = np.append(self._numbers, np.full(int(codes.max()) + 1, -1, np.int32))
        new = names.filter(self._numbers[codes] < 0).unique(maintain_order=True)
        self._numbers[new.to_physical().to_numpy()] = np.arange(len(self), len(self) + len(new))
        self._names.append(new)
        return np.repeat(self._numbers[codes], runs.field("len").to_numpy())

    def names(self, start: int, stop: int) -> pl.Series:
        return self._names[start:stop].cast(pl.String)


class TextCodes:
    """Numbers the distinct pairs of a system and a tag, which `texts` lists."""

    def __init__(self) -> None:
        self.texts: list[SystemTag] = []
        self._dictionary = coded_text()
        self._kept = pl.Series([], dtype=self._dictionary)  # a dictionary lasts while some series uses it
        self._by_text: dict[SystemTag, int] = {}
        self._by_pair = pl.DataFrame(schema={"pair": pl.UInt64, "code": pl.Int32})

    def encode(self, cells: pl.DataFrame) -> Codes:
        """A code for each row of `system` and `tag`, or -1 where the tag is empty."""
        system, tag = (cells[name].fill_null("").cast(self._dictionary) for name in ("system", "tag"))
        pair = system.to_physical().cast(pl.UInt64) * (1 << 32) + tag.to_physical()
        new = pair.arg_unique()
        new = new.filter(~pair[new].is_in(self._by_pair["pair"].implode()))
        codes = [self._code(*text) for text in zip(system[new], tag[new], strict=True)]
        self._by_pair.extend(pl.DataFrame({"pair": pair[new], "code": codes}, schema=self._by_pair.schema))
        joined = pair.to_frame("pair").join(self._by_pair, on="pair", how="left", maintain_order="left")
        return joined["code"].to_numpy()

    def _code(self, system: str, tag: str) -> int:
        text = system.strip() or None, tag.strip()
        if text[1] and text not in self._by_text:
            self._by_text[text] = len(self.texts)
            self.texts.append(text)
        return self._by_text.get(text, -1)


class Entries:
    """Pairs of an item's code and a text's code, in any order, with weights where a table has any."""

    def __init__(self) -> None:
        self._items, self._texts = bytearray(), bytearray()  # these grow in place
        self._weights: list[tuple[int, Weights]] = []  # each with the place of its first pair

    def add(self, items: Codes, texts: Codes, weights: "Weights | None") -> None:
        if weights is not None:
            self._weights.append((len(self._items) // items.itemsize, weights))
        self._items += items.data
        self._texts += texts.data

    def take_matrix(self, items: int, texts: Sequence[SystemTag]) -> Sparse:
        """Items by texts, with each row in the order given, repeats and all. The pairs' memory is given up."""
        rows, columns = (np.frombuffer(codes, np.int32) for codes in (self._items, self._texts))
        data = self._shares(rows, columns, texts) if self._weights else np.ones(len(rows), bool)
        self._items, self._texts, self._weights = bytearray(), bytearray(), []
        if (rows[1:] < rows[:-1]).any():
            order = np.argsort(rows, kind="stable")
            columns, data = columns[order], data[order]
        starts = np.r_[0, np.bincount(rows, minlength=items).cumsum()].astype(np.int32)
        return Sparse((data, columns, starts), shape=(items, len(texts)))

    def _shares(self, rows: Codes, columns: Codes, texts: Sequence[SystemTag]) -> NDArray[np.generic]:
        weights = np.full(len(rows), np.nan)
        for start, part in self._weights:
            weights[start : start + len(part)] = part
        systems = np.unique([system or "" for system, _ in texts], return_inverse=True)[1].astype(np.int32)
        cells = pl.DataFrame({"item": rows, "system": systems[columns], "weight": weights})
        return cells.select(weight_shares("item", "system")).to_series().to_numpy(writable=True)
