"""JSON Lines, and JSON that holds a table."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

import polars as pl

from genrebridge.errors import InputError
from genrebridge.tables.cells import cell_text
from genrebridge.tables.names import HEADER_NAMES, fold_name
from genrebridge.tables.streams import Stream
from genrebridge.tables.text import decode, utf8_blocks

Record = Mapping[str, object]

_BATCH_RECORDS = 200_000
_EXACT_INTEGER = 2**53
_TYPES: dict[frozenset[type], pl.DataType] = {
    frozenset([int]): pl.Int64(),
    frozenset([float]): pl.Float64(),
    frozenset([int, float]): pl.Float64(),
    frozenset([bool]): pl.Boolean(),
    frozenset([list]): pl.List(pl.String),
}
_DECODER = json.JSONDecoder(strict=False)


def read_json(stream: Stream) -> Iterator[pl.DataFrame]:
    """Frames with the same columns, from one object a line or from one JSON document."""
    if not _is_json_lines(stream):
        yield records_frame(_document_records(stream), stream.name)
        return
    records = _line_records(stream)
    first = list(islice(records, _BATCH_RECORDS))
    if len(first) < _BATCH_RECORDS:
        yield records_frame(first, stream.name)
        return
    schema = _schema(chain(first, records))  # a key may first appear on the last line
    records = _line_records(stream)
    while batch := list(islice(records, _BATCH_RECORDS)):
        yield _frame(batch, schema, stream.name)


def records_frame(records: Sequence[object], name: str) -> pl.DataFrame:
    """A column for each key of the records. Values of mixed or nested types become text."""
    mappings = [record for record in records if isinstance(record, Mapping)]
    if not records or len(mappings) < len(records):
        raise InputError(f'{name} is not a table: it needs records such as {{"item": "1", "tag": "Jazz"}}')
    return _frame(mappings, _schema(mappings), name)


def _schema(records: Iterable[Record]) -> dict[str, pl.DataType]:
    """The type for each key. Keys that differ only in spelling share one."""
    kinds: dict[str, set[type]] = defaultdict(set)
    for record in records:
        for key, value in record.items():
            kind: type = type(value)
            if (isinstance(value, int) and abs(value) > _EXACT_INTEGER) or (
                isinstance(value, list) and not all(isinstance(part, str) for part in value)
            ):
                kind = str
            kinds[key].add(kind)
    shared: dict[str, frozenset[type]] = defaultdict(frozenset)
    for key, found in kinds.items():
        shared[fold_name(str(key))] |= found - {type(None)}
    return {key: _TYPES.get(shared[fold_name(str(key))], pl.String()) for key in kinds}


def _frame(records: Sequence[Record], schema: Mapping[str, pl.DataType], name: str) -> pl.DataFrame:
    columns: dict[str, pl.Series] = {}
    for key, dtype in schema.items():
        values = [record.get(key) for record in records]
        try:
            cells = pl.Series(
                str(key),
                [cell_text(v) for v in values] if dtype == pl.String else values,
                dtype,
                strict=False,
            )
        except (UnicodeError, RecursionError) as error:
            raise InputError(f"{name}: a value of {key!r} is broken text or is nested too deeply") from error
        earlier = columns.get(fold_name(cells.name))
        if earlier is not None and (earlier.is_not_null() & cells.is_not_null()).any():
            raise InputError(f"{name} has a record with both {earlier.name!r} and {key!r}: keep one", [key])
        columns[fold_name(cells.name)] = cells if earlier is None else earlier.fill_null(cells)
    return pl.DataFrame(list(columns.values()))


def _lines(stream: Stream) -> Iterator[tuple[int, str]]:
    lines = (line for block in utf8_blocks(stream) for line in block.decode().removesuffix("\n").split("\n"))
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def _is_json_lines(stream: Stream) -> bool:
    """Whether there are several lines, of which the first is a whole object."""
    top = [line.strip() for _, line in islice(_lines(stream), 2)]
    return len(top) == 2 and top[0].startswith("{") and top[0].endswith("}")


def _line_records(stream: Stream) -> Iterator[Record]:
    for number, line in _lines(stream):
        record = _parse(line, number, stream.name)
        if not isinstance(record, dict):
            raise InputError(f"{stream.name}, line {number}: not a JSON object", [line])
        yield record


def _document_records(stream: Stream) -> Sequence[object]:
    """The records of `[...]`, of `{"tracks": [...]}`, of `{id: record or tags}`, or one record."""
    stream.peek(0)
    document = _parse(decode(stream.read_all(), stream.name), 1, stream.name)
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    tables = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    if len(tables) == 1:
        return tables[0]
    if values and all(isinstance(value, dict) for value in values) and not all(map(_is_counts, values)):
        return [{"item": key, **value} for key, value in document.items()]
    if HEADER_NAMES.isdisjoint(map(fold_name, document)) and all("name" in each[0] for each in tables):
        return [{"item": key, "tag": value} for key, value in document.items()]
    return [document]


def _is_counts(record: Record) -> bool:
    """Whether it is `{"tag": n}`."""
    are_numbers = all(type(value) in (int, float) for value in record.values())
    return are_numbers and HEADER_NAMES.isdisjoint(map(fold_name, record))


def _parse(text: str, first_line: int, name: str) -> object:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{name}, line {first_line + error.lineno - 1}: bad JSON: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise InputError(
            f"{name}, line {first_line}: the JSON is nested too deeply, or has a huge number"
        ) from error
