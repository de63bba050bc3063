"""What the cells of a row or a record say about its tag."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from genrebridge.tables.entry import Fact
from genrebridge.tables.outlines import fields
from genrebridge.tables.outlines.collecting import Row
from genrebridge.text.lists import split

Columns = Mapping[str, Sequence[str]]  # stripped text; a missing value is empty

_IRI = re.compile(r"<(\w+:[^<>]+)>|((?:https?://|urn:)[^<>]+)")
_BETWEEN_IRIS = re.compile(r"[\s;|,]+(?=<?(?:https?://|urn:))")
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*")
_TRUE = ("true", "1", "yes", "y", "x")
_PROSE = ("definition", "scopeNote")


def is_translated(name: str, value: object) -> bool:
    """Whether a field holds a text for each language, as in "name": {"en": "Jazz"}."""
    return (
        isinstance(value, Mapping)
        and bool(fields.in_languages([f"{name}@en"]))
        and any(fields.is_language(str(code)) for code in value)
    )


def by_language(columns: Columns) -> Columns:
    """The table with such a field, which came as JSON, spread over a column for each language."""
    spread = {name: list(cells) for name, cells in columns.items()}
    for name, cells in columns.items():
        for at, cell in enumerate(cells):
            if cell.startswith('{"') and is_translated(name, texts := _parsed(cell)):
                spread[name][at] = ""
                for code, text in texts.items():
                    if (column := f"{name}@{code}") not in spread:
                        spread[column] = [""] * len(cells)
                    spread[column][at] = (
                        json.dumps(text) if isinstance(text, list) else str(text or "").strip()
                    )
    return spread


def _parsed(cell: str) -> Any:
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        return None


def main_labels(columns: Columns) -> Sequence[str] | None:
    """Each row's label: the one with no language, or the English one, or the first."""
    translated = fields.in_languages(columns)
    names = [name for name, (property, _) in translated.items() if property == "prefLabel"]
    names.sort(key=lambda name: (not translated[name][1].startswith("en"), translated[name][1]))
    plain = fields.find(columns, [name for name in fields.LABEL if not names or name != "category"])
    found = [columns[name] for name in (plain, *names) if name]
    return [next(filter(None, cells), "") for cells in zip(*found, strict=True)] if found else None


def read_rows(columns: Columns, texts: Sequence[str]) -> list[Row]:
    """A row for each of `texts`, which are the tags' labels or paths."""

    def column(names: Sequence[str]) -> Sequence[str]:
        name = fields.find(columns, names)
        return columns[name] if name else [""] * len(texts)

    properties = fields.in_languages(columns) | {
        name: (property, "")
        for property, names in fields.PROPERTIES.items()
        if (name := fields.find(columns, names))
    }
    ids, iris, aliases, counts = map(column, (fields.ID, fields.IRI, fields.ALIASES, fields.COUNT))
    rows = [
        Row(
            text,
            as_iri(ids[at]) or next(iter(listed_in(ids[at], "")), ""),
            listed_in(aliases[at], ";|"),
            as_count(counts[at]),
            as_iri(iris[at]) or as_iri(ids[at]),
            tuple(fact for name, kind in properties.items() for fact in _facts(columns[name][at], *kind)),
        )
        for at, text in enumerate(texts)
    ]
    return _with_translations(rows, column(fields.LANGUAGE))


def _facts(cell: str, property: str, language: str) -> Iterator[Fact]:
    if property == "deprecated":
        values: Sequence[str] = ["true"] if cell.casefold() in _TRUE else []
    else:
        values = listed_in(cell, "" if property in ("prefLabel", *_PROSE) else ";|")
    return (Fact(property, value, language) for value in values)


def _with_translations(rows: list[Row], languages: Sequence[str]) -> list[Row]:
    """Where a tag has a row for each language, give them all one label, and keep each row's own as a fact."""
    codes = [code.lower().replace("_", "-") for code in languages]
    labels: dict[str, dict[str, str]] = defaultdict(dict)
    for row, code in zip(rows, codes, strict=True):
        if (row.iri or row.id) and row.text and _LANGUAGE.fullmatch(code):
            labels[row.iri or row.id][code] = row.text
    if all(len(by_code) == 1 for by_code in labels.values()):  # the column may be the language that is sung
        return rows
    return [
        replace(
            row,
            text=by_code.get("en") or by_code[min(by_code)],
            facts=(*row.facts, Fact("prefLabel", row.text, code)),
        )
        if code in (by_code := labels.get(row.iri or row.id, {}))
        else row
        for row, code in zip(rows, codes, strict=True)
    ]


def listed_in(cell: str, separators: str) -> tuple[str, ...]:
    """The parts of a cell that holds a list: as JSON, as IRIs, or joined by one of `separators`."""
    if not cell:
        return ()
    if _IRI.match(cell):
        return tuple(_BETWEEN_IRIS.split(cell))
    parts = _parsed(cell) if cell.startswith("[") else None
    if parts is None:
        parts = split(cell, tuple(separators))
    return tuple(text for part in parts if part is not None and (text := str(part).strip()))


def as_iri(cell: str) -> str:
    """
    >>> as_iri("<https://example.org/jazz>"), as_iri("/m/03_d0")
    ('https://example.org/jazz', '')
    """
    match = _IRI.fullmatch(cell)
    return (match[1] or match[2]) if match else ""


def whole(number: str) -> str:
    """Undo what pandas and spreadsheets do to whole numbers: 38.0 and 3.8E+01 are 38."""
    is_float = re.fullmatch(r"-?(\d{1,15}\.0+|\d(\.\d+)?[eE]\+0\d)", number)
    return str(int(float(number))) if is_float else number


def as_count(cell: str) -> int | None:
    """
    >>> as_count("8,693"), as_count("8693.0"), as_count("8.693E+03"), as_count("many")
    (8693, 8693, 8693, None)
    """
    match = re.fullmatch(r"(\d{1,3}(?:[.,'\s]\d{3}){1,5}|\d{1,18})(?:[.,]00?)?", whole(cell))
    return int(re.sub(r"\D", "", match[1])) if match else None
