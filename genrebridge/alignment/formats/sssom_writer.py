"""An alignment as SSSOM: TSV, CSV or JSON."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress

import yaml

from genrebridge.alignment.formats.curies import Shortener, is_full_iri
from genrebridge.alignment.formats.pairs import Alignment, Entry, Remark
from genrebridge.alignment.formats.records import (
    TRIPLE_SLOTS,
    Record,
    marks_of,
    metadata_record,
    record_of,
    with_marks,
)
from genrebridge.alignment.formats.slots import (
    LISTS,
    NUMBERS,
    PROPAGATED,
    REFERENCES,
    STANDARD,
    true_of_all,
    values_of,
)
from genrebridge.alignment.formats.terms import BY_A_PERSON, TOOL, comment_check, label_check
from genrebridge.tables.writing import delimited_line

COLUMNS = (
    "subject_id",
    "subject_label",
    "predicate_id",
    "predicate_modifier",
    "object_id",
    "object_label",
    "mapping_justification",
    "confidence",
    "similarity_score",
    "comment",
    "reviewer_id",
    "subject_source",
    "object_source",
    "other",
)


def sssom_text(alignment: Alignment, syntax: str = "tsv") -> str:
    """The metadata as commented YAML, then one line for each row; or both as one JSON object.

    A row that nobody has reviewed repeats its triple under `other`, as `proposed=`, with checks on its
    object's label and its comment. That tells the rows that a person has edited from those that they have left alone.
    """
    shortener = Shortener(alignment.metadata.prefixes)
    facts = _shortened(metadata_record(true_of_all(alignment)), shortener)
    in_header = PROPAGATED.intersection(facts)
    records = [
        {name: cell for name, cell in _record(entry, shortener).items() if cell and name not in in_header}
        for entry in alignment.entries
    ]
    facts.setdefault("mapping_tool", TOOL)
    prefixes = _in_extensions([facts, *records], alignment.metadata.prefixes) | shortener.used
    header = {"curie_map": dict(sorted(prefixes.items())), **_typed(facts)}
    if syntax == "json":
        return json.dumps(header | {"mappings": [*map(_typed, records)]}, indent=1, ensure_ascii=False) + "\n"
    columns = [*COLUMNS, *sorted({name for record in records for name in record}.difference(COLUMNS))]
    lines = [columns, *([record.get(name, "") for name in columns] for record in records)]
    text = yaml.safe_dump(header, allow_unicode=True, sort_keys=False, width=2**30)
    comments = "".join(f"#{line}\n" for line in text.removesuffix("\n").split("\n"))
    table = "".join(delimited_line(line, syntax) for line in lines)
    return comments + table.replace("\0", "\ufffd")  # a file with a NUL is not read as text


def _record(entry: Entry, shortener: Shortener) -> Record:
    record, marks = _shortened(record_of(entry), shortener), marks_of(entry)
    if not entry.reviewed and not isinstance(entry, Remark):
        triple = " ".join(record[name] for name in TRIPLE_SLOTS)
        marks["comment"] = comment_check(entry.comment)
        marks["proposed"] = f"{triple} {label_check(record.get('object_label', ''))}"
    if not entry.reviewed or (entry.justification in BY_A_PERSON and entry.confidence != 0):
        marks["reviewed"] = ""  # the other cells say so
    return with_marks(record, marks)


def _shortened(record: Record, shortener: Shortener) -> Record:
    def short(name: str, cell: str) -> str:
        if name in LISTS:
            return "|".join(short("", value) for value in values_of(name, cell))
        return shortener.curie(cell) if name in TRIPLE_SLOTS or is_full_iri(cell) else cell

    return {name: short(name, cell) if name in REFERENCES else cell for name, cell in record.items()}


def _in_extensions(records: Iterable[Record], prefixes: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The prefixes that slots outside the standard may use. Their cells are written as they were read."""
    cells = (cell for record in records for name, cell in record.items() if name not in STANDARD)
    names = {name for cell in cells for name in re.findall(r"([\w.-]+):", cell)}
    return {name: namespace for name, namespace in prefixes if name in names}


def _typed(record: Record) -> dict[str, object]:
    """The slots as YAML and JSON hold them."""
    typed: dict[str, object] = dict(record)
    for name, cell in record.items():
        if name in LISTS:
            typed[name] = values_of(name, cell)
        elif name in NUMBERS or name == "extension_definitions":
            with suppress(ValueError):
                typed[name] = json.loads(cell)
    return typed
