"""SSSOM, as its tools write it and as spreadsheets save it again."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

from genrebridge.alignment.formats.curies import BUILT_IN, is_full_iri
from genrebridge.alignment.formats.pairs import Alignment, NoMatch, Pair, Relation, Row, SetMetadata
from genrebridge.alignment.formats.terms import (
    BY_A_PERSON,
    NO_TERM,
    TOOL,
    comment_check,
    label_check,
    read_justification,
    read_relation,
    read_score,
)
from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.tables.reading import read_preamble, read_table
from genrebridge.tables.streams import display_name, plain_name
from genrebridge.tables.text import read_text

_SIGNATURES = ("reviewer_id", "reviewer_label", "author_id", "author_label")
_COLUMNS = (
    *(f"{side}_{part}" for side in ("subject", "object") for part in ("id", "label", "source")),
    *("predicate_modifier", "mapping_justification", "confidence", "similarity_score", "comment", "other"),
    *_SIGNATURES,
)
_CURIE = re.compile(r"([A-Za-z_][\w.-]*):(\S*)")


def read_sssom(path: PathLike) -> Alignment:
    """Every row of the file, or an error that names the row.

    Where a row gives a label and no id, its `subject` or `object` is empty.
    """
    name = display_name(path)
    facts = _read_metadata(path)
    declared = facts.get("curie_map") or {}
    if not isinstance(declared, dict):
        raise InputError(f"{name}: curie_map must give a namespace for each prefix", [declared])
    prefixes = BUILT_IN | {str(prefix): str(namespace) for prefix, namespace in declared.items()}
    table = read_table(path, required=["predicate_id"], optional=_COLUMNS).fill_null("")
    for side in ("subject", "object"):
        if {f"{side}_id", f"{side}_label"}.isdisjoint(table.columns):
            raise InputError(f"{name} has no column {side}_id", [f"{side}_id"])
    header = _Cells({key: _joined(value) for key, value in facts.items()}, prefixes, f"{name}, metadata")
    rows = [
        _row(_Cells(cells, prefixes, _place(name, number, cells)), header)
        for number, cells in enumerate(table.iter_rows(named=True), 1)
    ]
    defaults = SetMetadata()
    metadata = SetMetadata(
        id=header["mapping_set_id"] or defaults.id,
        license=header["license"] or defaults.license,
        creators=header.iris("creator_id"),
        title=header["mapping_set_title"],
        subject_source=_shared({row.subject_source for row in rows}),
        object_source=_shared({row.object_source for row in rows}),
        prefixes=tuple(prefixes.items()),
    )
    return Alignment(tuple(rows), metadata)


@dataclass(frozen=True)
class _Cells:
    cells: Mapping[str, str]
    prefixes: Mapping[str, str]
    place: str

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def expand(self, text: str) -> str | None:
        """The IRI that a CURIE or an IRI stands for, and None for other text."""
        text = text.removeprefix("<").removesuffix(">") if text.startswith("<") else text
        curie = _CURIE.fullmatch(text)
        if curie and curie[1] in self.prefixes and not curie[2].startswith("//"):
            return self.prefixes[curie[1]] + curie[2]
        if is_full_iri(text):
            return text
        if curie:
            raise InputError(
                f"{self.place}: the prefix '{curie[1]}' of {text} is not declared in the curie_map", [text]
            )
        return None

    def iris(self, column: str) -> tuple[str, ...]:
        return tuple(iri for text in self[column].split("|") if (iri := self.expand(text.strip())))

    def entity(self, side: str) -> tuple[str, str]:
        """The IRI and the label of the subject or the object. A label may stand in place of the id."""
        written, label = self[f"{side}_id"], self[f"{side}_label"]
        if not written and not label:
            raise InputError(f"{self.place}: it has neither {side}_id nor {side}_label", [self.place])
        iri = self.expand(written)
        return (iri, label) if iri else ("", written or label)


def _place(name: str, number: int, cells: Mapping[str, str]) -> str:
    subject = cells.get("subject_label") or cells.get("subject_id")
    return f"{name}, row {number} below the header" + (f" ({subject})" if subject else "")


def _row(cells: _Cells, header: _Cells) -> Row:
    subject, subject_label = cells.entity("subject")
    target, object_label = cells.entity("object")
    predicate = cells.expand(cells["predicate_id"]) or cells["predicate_id"]
    relation, denied = read_relation(predicate, cells.place)
    if cells["predicate_modifier"].lower() not in ("", "not"):
        modifier = cells["predicate_modifier"]
        raise InputError(
            f"{cells.place}: predicate_modifier is {modifier!r}, and can only be Not", [modifier]
        )
    negated = denied != bool(cells["predicate_modifier"])
    other = {key: value for key, _, value in (entry.partition("=") for entry in cells["other"].split("|"))}
    proposed, _, check = other.get("proposed", "").rpartition(" ")
    proposal = _proposal(proposed, subject, cells)
    edited = "proposed" in other and proposal != (relation, target)
    justification = read_justification(cells["mapping_justification"])
    signed = justification in BY_A_PERSON or "reviewed" in other or any(cells[c] for c in _SIGNATURES)
    same_comment = other.get("comment") == comment_check(cells["comment"])
    # A row that a person adds has no justification of ours, unless that column has gone too.
    by_machine = cells.cells.get("mapping_justification") != "" and header["mapping_tool"] == TOOL
    sources = [cells.iris(column) or header.iris(column) for column in ("subject_source", "object_source")]
    pair = Pair(
        subject,
        relation,
        target,
        subject_label=subject_label,
        object_label=object_label,
        negated=negated,
        confidence=read_score(cells["confidence"], "confidence", cells.place),
        similarity=read_score(cells["similarity_score"], "similarity_score", cells.place),
        justification=justification,
        reviewed=negated or edited or signed,
        reviewers=cells.iris("reviewer_id"),
        comment="" if edited and same_comment else cells["comment"],
        items=int(other["items"]) if other.get("items", "").isdecimal() else None,
        subject_source="".join(sources[0][:1]),
        object_source="".join(sources[1][:1]),
        place=cells.place,
        proposed_object=proposal[1] if proposal else None,
        label_changed=bool(proposal) and check != label_check(object_label),
        comment_changed="comment" in other and not same_comment,
        mark_lost=by_machine
        and other.keys().isdisjoint(("proposed", "reviewed"))
        and justification not in BY_A_PERSON,
    )
    if target != NO_TERM:
        return pair
    was_unmatched = proposal[1] == NO_TERM if proposal else pair.mark_lost and pair.confidence is None
    if was_unmatched and object_label:  # a tag's name, typed into an unmatched row
        return replace(pair, object="", reviewed=True)
    if negated:
        raise InputError(f"{cells.place}: it rejects 'no match' without naming a match", [subject])
    return NoMatch.like(pair)


def _proposal(text: str, subject: str, cells: _Cells) -> tuple[Relation, str] | None:
    """The relation and the object that we proposed on this row, unless the row now has another subject."""
    iris = [cells.expand(curie) or "" for curie in text.split()]
    if len(iris) != 3 or iris[0] != subject:
        return None
    return read_relation(iris[1], cells.place)[0], iris[2]


def _read_metadata(path: PathLike) -> dict[str, object]:
    """The commented YAML above the table or, failing that, the `.yml` file beside it."""
    name = display_name(path)
    rows = read_preamble(path, expected=["predicate_id", *_COLUMNS])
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


def _joined(value: object) -> str:
    values = value if isinstance(value, list) else [value]
    return "|".join(text for text in values if isinstance(text, str))


def _shared(values: set[str]) -> str:
    return values.pop() if len(values) == 1 else ""
