"""SSSOM, as its tools write it and as spreadsheets save it again."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from genrebridge.alignment.formats.curies import BUILT_IN, WELL_KNOWN, is_full_iri, is_valid_iri
from genrebridge.alignment.formats.pairs import (
    Alignment,
    Entry,
    Justification,
    NoMatch,
    Pair,
    Relation,
    Remark,
    Row,
    by_hand,
)
from genrebridge.alignment.formats.records import Record, entry_of, metadata_of, split_marks
from genrebridge.alignment.formats.slots import REFERENCES, STANDARD, slot_text, values_of
from genrebridge.alignment.formats.terms import (
    BY_A_PERSON,
    NO_TERM,
    TOOL,
    comment_check,
    label_check,
    read_relation,
)
from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.tables.reading import TableSource, read_preamble, read_table
from genrebridge.tables.streams import display_name, plain_name
from genrebridge.tables.text import read_text

_SIGNATURES = ("reviewer_id", "reviewer_label", "author_id", "author_label")
_CURIE = re.compile(r"([A-Za-z_][\w.-]*):(\S*)")


def read_sssom(path: PathLike) -> Alignment:
    """Every row of the file, or an error that names the row.

    Where a row gives a label and no id, its `subject` or `object` is empty.
    """
    return sssom_table(path, _read_metadata(path), display_name(path))


def sssom_table(source: TableSource, facts: Mapping[str, object], name: str) -> Alignment:
    """The same for any table, whose metadata is given."""
    table = read_table(source, required=["predicate_id"], optional=sorted(STANDARD)).fill_null("")
    for side in ("subject", "object"):
        if {f"{side}_id", f"{side}_label"}.isdisjoint(table.columns):
            raise InputError(f"{name} has no column {side}_id", [f"{side}_id"])
    rows = (
        (f"{name}, row {number} below the header", cells)
        for number, cells in enumerate(table.iter_rows(named=True), 1)
        if not _is_comment(cells)
    )
    return _alignment(rows, facts, name)


def sssom_document(document: Mapping[str, Any], name: str) -> Alignment:
    """SSSOM JSON. sssom-py gives its prefixes as a JSON-LD context."""
    context = document.get("@context")
    terms = context.items() if isinstance(context, dict) else ()
    namespaces = ((term, iri.get("@id") if isinstance(iri, dict) else iri) for term, iri in terms)
    in_context = {term: iri for term, iri in namespaces if is_full_iri(str(iri)) and term[:1] != "@"}
    facts = {key: value for key, value in document.items() if key != "mappings" and key[:1] != "@"}
    mappings = document.get("mappings") or []
    if not isinstance(mappings, list) or not all(isinstance(mapping, dict) for mapping in mappings):
        raise InputError(f"{name}: `mappings` must be a list of objects", [name])
    rows = (
        (f"{name}, mapping {number}", {key: slot_text(value) for key, value in mapping.items()})
        for number, mapping in enumerate(mappings, 1)
    )
    return _alignment(rows, {"curie_map": in_context} | facts, name)


def _is_comment(cells: Record) -> bool:
    """A label may start with `#`, but then its row has a predicate."""
    column, text = next(iter(cells.items()))
    return text.startswith("#") and (column in REFERENCES or not cells["predicate_id"])


def _alignment(rows: Iterable[tuple[str, Record]], facts: Mapping[str, object], name: str) -> Alignment:
    declared = facts.get("curie_map") or {}
    if not isinstance(declared, dict):
        raise InputError(f"{name}: curie_map must give a namespace for each prefix", [declared])
    prefixes = _Prefixes(BUILT_IN | {str(prefix): str(namespace) for prefix, namespace in declared.items()})
    header = prefixes.expanded({str(k): slot_text(value) for k, value in facts.items() if k != "curie_map"})
    entries = []
    for place, cells in rows:
        subject = cells.get("subject_label") or cells.get("subject_id")
        entries.append(_entry(cells, header, prefixes, f"{place} ({subject})" if subject else place))
    metadata = replace(
        metadata_of(header),
        subject_source=_shared({entry.subject_source for entry in entries}),
        object_source=_shared({entry.object_source for entry in entries}),
        prefixes=tuple(prefixes.items()),
    )
    return Alignment.of(entries, metadata)


class _Prefixes(dict[str, str]):
    def expand(self, text: str, place: str) -> str | None:
        """The IRI that a CURIE or an IRI stands for, and None for other text."""
        if iri := self._iri(text, self):
            return iri
        if curie := _CURIE.fullmatch(text):
            raise InputError(
                f"{place}: the prefix '{curie[1]}' of {text} is not declared in the curie_map", [text]
            )
        return None

    def expanded(self, cells: Record) -> Record:
        """The cells with IRIs in full. In provenance, what is no IRI stays as it was typed."""

        def full(value: str) -> str:
            return self._iri(value, self) or self._iri(value, WELL_KNOWN) or value

        return {
            name: "|".join(map(full, values_of(name, cell))) if name in REFERENCES else cell
            for name, cell in cells.items()
            if cell
        }

    @staticmethod
    def _iri(text: str, prefixes: Mapping[str, str]) -> str | None:
        text = text.removeprefix("<").removesuffix(">") if text.startswith("<") else text
        curie = _CURIE.fullmatch(text)
        if curie and curie[1] in prefixes and not curie[2].startswith("//"):
            return prefixes[curie[1]] + curie[2]
        return text if is_full_iri(text) else None


def _entry(cells: Record, header: Record, prefixes: _Prefixes, place: str) -> Entry:
    record = {name: header.get(name, "") for name in ("subject_source", "object_source")}
    record |= prefixes.expanded(cells)
    for side in ("subject", "object"):  # a label may stand in place of the id
        written, label = cells.get(f"{side}_id", ""), cells.get(f"{side}_label", "")
        if not written and not label:
            raise InputError(f"{place}: it has neither {side}_id nor {side}_label", [place])
        iri = prefixes.expand(written, place) or ""
        record |= {f"{side}_id": iri, f"{side}_label": label if iri else written or label}
    spelled = cells.get("predicate_id", "")
    predicate = record["predicate_id"] = prefixes.expand(spelled, place) or spelled
    marks, _ = split_marks(cells.get("other", ""))
    ours = TOOL in (header.get("mapping_tool"), cells.get("mapping_tool"))
    shorthand = not (record["subject_id"] and record["object_id"] and is_valid_iri(predicate))
    denies_all = ours or shorthand or "proposed" in marks
    if denies_all and record["object_id"] == NO_TERM and record.get("predicate_modifier"):
        if not (record["object_label"] and "proposed" in marks):
            raise InputError(f"{place}: it rejects 'no match' without naming a match", [record["subject_id"]])
        record["object_id"] = ""
    entry = entry_of(record, place, denies_all=denies_all)
    if isinstance(entry, Remark):
        return entry
    # A row that a person adds has no justification of ours, unless that column has gone too.
    by_machine = ours and cells.get("mapping_justification") != ""
    row = _with_edits(entry, record, prefixes, by_machine=by_machine)
    typed_by_hand = denies_all and not record.get("mapping_justification") and row.proposed_object is None
    return replace(row, justification=Justification.MANUAL) if typed_by_hand and not row.mark_lost else row


def _with_edits(row: Row, record: Record, prefixes: _Prefixes, *, by_machine: bool) -> Row:
    """The row, with what its marks tell of a person's edits to our proposal."""
    marks, _ = split_marks(record.get("other", ""))
    proposed, _, check = marks.get("proposed", "").rpartition(" ")
    proposal = _proposal(proposed, row, prefixes)
    relation, label = read_relation(record["predicate_id"], row.place)[0], record["object_label"]
    edited = "proposed" in marks and proposal != (relation, record["object_id"])
    same_comment = marks.get("comment") == comment_check(row.comment)
    row = replace(
        row,
        reviewed=row.reviewed or any(record.get(name) for name in _SIGNATURES),
        proposed_object=proposal[1] if proposal else None,
        label_changed=bool(proposal) and check != label_check(label),
        comment_changed="comment" in marks and not same_comment,
        mark_lost=by_machine
        and marks.keys().isdisjoint(("proposed", "reviewed"))
        and row.justification not in BY_A_PERSON,
    )
    was_unmatched = proposal[1] == NO_TERM if proposal else row.mark_lost and row.confidence is None
    if isinstance(row, NoMatch) and was_unmatched and label:  # a tag's name, typed into an unmatched row
        row, edited = Pair.like(row, relation, label), True
    if edited or (proposal and isinstance(row, Pair) and row.negated and not row.denies):
        return by_hand(replace(row, comment="" if edited and same_comment else row.comment))
    return row


def _proposal(text: str, row: Row, prefixes: _Prefixes) -> tuple[Relation, str] | None:
    """The relation and the object that we proposed on this row, unless the row now has another subject."""
    iris = [prefixes.expand(curie, row.place) or "" for curie in text.split()]
    if len(iris) != 3 or iris[0] != row.subject:
        return None
    return read_relation(iris[1], row.place)[0], iris[2]


def _read_metadata(path: PathLike) -> dict[str, object]:
    """The commented YAML above the table or, failing that, the `.yml` file beside it."""
    name = display_name(path)
    rows = read_preamble(path, expected=STANDARD)
    lines = (", ".join(filter(None, cells)) for cells in rows)
    text = "\n".join(line.lstrip("#") for line in lines if line.startswith("#"))
    beside = Path(path).with_name(plain_name(path).stem + ".yml")
    if not text and beside.is_file():
        name, text = str(beside), read_text(beside)
    try:
        facts = yaml.load(text, yaml.BaseLoader)  # every scalar stays text, so `no` can be a prefix
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{name}: its metadata is not valid YAML: {' '.join(str(error).split())}") from error
    return facts if isinstance(facts, dict) else {}


def _shared(values: set[str]) -> str:
    return values.pop() if len(values) == 1 else ""
