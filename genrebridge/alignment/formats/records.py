"""Rows as SSSOM records, and what a record means. Every format is read and written through these.

What SSSOM has no slot for goes under `other`, as marks: `items=12|denies=all`.
"""

import re
from collections.abc import Mapping
from typing import Any

from genrebridge.alignment.formats.curies import is_full_iri
from genrebridge.alignment.formats.pairs import (
    Entry,
    Justification,
    NoMatch,
    Pair,
    Relation,
    Remark,
    Row,
    SetMetadata,
)
from genrebridge.alignment.formats.slots import values_of
from genrebridge.alignment.formats.terms import (
    ANY_RELATION,
    BY_A_PERSON,
    DIFFERENT,
    NO_TERM,
    SEMAPV,
    TOOL,
    is_denial,
    is_other_predicate,
    read_justification,
    read_relation,
    read_score,
    score_text,
)
from genrebridge.errors import InputError

Record = dict[str, str]  # by slot, with IRIs in full

TRIPLE_SLOTS = ("subject_id", "predicate_id", "object_id")
_UNDECIDING = "decides=nothing"  # on a remark that would not be known for one in another file
_MARK = re.compile(
    r"items=\d+|(reviewed|exhaustive)=(true|false)|denies=(all|relation)|about=target"
    r"|comment=[0-9a-f]{4}|proposed=(\S+ ){3}[0-9a-f]{4}"
)


def split_marks(other: str) -> tuple[dict[str, str], str]:
    """Our marks in an `other` slot, and the rest of it.

    >>> split_marks("ticket=7|items=12")
    ({'items': '12'}, 'ticket=7')
    """
    parts = other.split("|")
    marks = dict(part.split("=", 1) for part in parts if _MARK.fullmatch(part))
    return marks, "|".join(part for part in parts if not _MARK.fullmatch(part))


def with_marks(record: Record, marks: Mapping[str, str]) -> Record:
    other = [record.get("other", ""), *(f"{name}={value}" for name, value in marks.items() if value)]
    return record | {"other": "|".join(filter(None, other))}


def marks_of(entry: Entry) -> dict[str, str]:
    """What a row needs beside its slots to be read back with the same meaning."""
    if isinstance(entry, Remark):
        return {}
    denies = entry.reviewed and (isinstance(entry, NoMatch) or entry.negated)
    return {
        "items": "" if entry.items is None else str(entry.items),
        "reviewed": str(entry.reviewed).lower(),
        "denies": "relation" if entry.denies else "all" if denies else "",
        "exhaustive": "true" if isinstance(entry, Pair) and entry.exhaustive else "",
        "about": "target" if entry.of_target else "",
    }


def row_iris(row: Entry) -> tuple[str, str, str]:
    """What the row is about. As in SSSOM, the object of a no-match is `sssom:NoTermFound`."""
    if isinstance(row, Remark):
        return row.subject, row.predicate, row.object
    if isinstance(row, Pair):
        return row.subject, row.relation.iri, row.object
    return row.subject, (row.denies or Relation.EXACT).iri, NO_TERM


def denies_without_modifier(record: Mapping[str, str]) -> bool:
    """Whether a reviewer disagrees with the record, or its predicate is one such as `owl:differentFrom`."""
    return record.get("reviewer_agreement", "").startswith("-") or is_denial(record.get("predicate_id", ""))


def record_of(entry: Entry) -> Record:
    """The slots that have a value, as the row's file had them."""
    slots = dict(entry.slots)
    negated = not isinstance(entry, NoMatch) and entry.negated
    if isinstance(entry, Pair) and denies_without_modifier(slots):
        negated = False
    record = {
        **dict(zip(TRIPLE_SLOTS, row_iris(entry), strict=True)),
        "predicate_modifier": "Not" if negated else "",
        "subject_label": entry.subject_label,
        "object_label": "" if isinstance(entry, NoMatch) else entry.object_label,
        "mapping_justification": SEMAPV + entry.justification,
        "confidence": "" if entry.confidence is None else score_text(entry.confidence),
        "similarity_score": "" if entry.similarity is None else score_text(entry.similarity),
        "comment": entry.comment,
        "reviewer_id": "|".join(entry.reviewers),
        "subject_source": entry.subject_source,
        "object_source": entry.object_source,
    }
    return {name: value for name, value in (record | slots).items() if value}


def entry_of(record: Mapping[str, str], place: str, *, denies_all: bool = False) -> Entry:
    """What a record means.

    In SSSOM, `Not` and `sssom:NoTermFound` deny only the record's predicate. With `denies_all`, they deny
    every relation, as they do in our own files. A mark settles it either way.
    """
    slots = {name: value for name, value in record.items() if value}
    marks, slots["other"] = split_marks(slots.get("other", ""))
    subject, predicate, target = (slots.pop(name, "") for name in TRIPLE_SLOTS)
    modifier = slots.pop("predicate_modifier", "")
    if modifier.lower() not in ("", "not"):
        raise InputError(f"{place}: predicate_modifier is {modifier!r}, and can only be Not", [modifier])
    agreement = read_score(slots.get("reviewer_agreement", ""), "reviewer_agreement", place, least=-1)
    slots["reviewer_agreement"] = "" if agreement is None else score_text(agreement + 0.0)
    facts = _facts(slots, place)
    if reason := _why_nothing_is_decided(record, agreement, facts["confidence"], marks):
        label = slots.pop("object_label", "")
        facts |= {"object_label": label, "negated": bool(modifier), "slots": _sorted(slots)}
        return Remark(subject, predicate, target, reason=reason, **facts)

    relation, denied = read_relation(predicate, place)
    disputed = agreement is not None and agreement < 0
    negated = disputed or denied or bool(modifier)
    if disputed or predicate in DIFFERENT:
        denies_all = False
    elif denied or predicate == ANY_RELATION:
        denies_all = True
    else:
        denies_all = marks["denies"] == "all" if "denies" in marks else denies_all
    denies = relation if (negated or target == NO_TERM) and not denies_all else None
    if (
        is_full_iri(predicate)
        and predicate != (denies or Relation.EXACT if target == NO_TERM else relation).iri
    ):
        slots["predicate_id"] = predicate
    signed = facts["justification"] in BY_A_PERSON or marks.get("reviewed") == "true"
    facts |= {
        "reviewed": negated or signed,
        "stated_unreviewed": marks.get("reviewed") == "false",
        "items": int(marks["items"]) if "items" in marks else None,
        "denies": denies,
        "of_target": "about" in marks,
    }
    if target == NO_TERM:
        return NoMatch(subject, slots=_sorted(slots), **facts)
    return Pair(
        subject,
        relation,
        target,
        object_label=slots.pop("object_label", ""),
        negated=negated,
        exhaustive=marks.get("exhaustive") == "true" and not negated,
        untyped=predicate == ANY_RELATION and not negated,
        slots=_sorted(slots),
        **facts,
    )


def as_remark(row: Row, reason: str) -> Remark:
    """The row as its file had it, deciding nothing."""
    slots = record_of(row)
    slots["other"] = "|".join(filter(None, (slots.get("other"), _UNDECIDING)))
    iris = [slots.pop(name, "") for name in TRIPLE_SLOTS]
    negated, label = bool(slots.pop("predicate_modifier", "")), slots.pop("object_label", "")
    facts = _facts(slots, row.place)
    return Remark(*iris, object_label=label, negated=negated, reason=reason, slots=_sorted(slots), **facts)


def metadata_record(metadata: SetMetadata) -> Record:
    """The set's slots that have a value."""
    record = {
        "mapping_set_id": metadata.id,
        "mapping_set_title": metadata.title,
        "license": metadata.license,
        "creator_id": "|".join(metadata.creators),
    }
    return {name: value for name, value in (record | dict(metadata.slots)).items() if value}


def metadata_of(record: Mapping[str, str]) -> SetMetadata:
    slots, defaults = dict(record), SetMetadata()
    if slots.get("mapping_tool") == TOOL:
        del slots["mapping_tool"]
    return SetMetadata(
        id=slots.pop("mapping_set_id", "") or defaults.id,
        license=slots.pop("license", "") or defaults.license,
        creators=tuple(values_of("creator_id", slots.pop("creator_id", ""))),
        title=slots.pop("mapping_set_title", ""),
        subject_source=slots.pop("subject_source", ""),
        object_source=slots.pop("object_source", ""),
        slots=_sorted(slots),
    )


def _facts(slots: Record, place: str) -> dict[str, Any]:
    """The fields that every kind of entry has. Their slots are taken out of `slots`."""
    written = slots.get("mapping_justification", "")
    justification = read_justification(written)
    if justification is not Justification.UNSPECIFIED or written.endswith(justification):
        del slots["mapping_justification"]
    return {
        **{
            name: slots.pop(name, "")
            for name in ("subject_label", "subject_source", "object_source", "comment")
        },
        "justification": justification,
        "confidence": read_score(slots.pop("confidence", ""), "confidence", place),
        "similarity": read_score(slots.pop("similarity_score", ""), "similarity_score", place),
        "reviewers": tuple(values_of("reviewer_id", slots.pop("reviewer_id", ""))),
        "place": place,
    }


def _why_nothing_is_decided(
    record: Mapping[str, str], agreement: float | None, confidence: float | None, marks: Mapping[str, str]
) -> str:
    subject, predicate, target = (record.get(name, "") for name in TRIPLE_SLOTS)
    if is_other_predicate(predicate):
        return f"<{predicate}> is no mapping relation that genrebridge uses"
    if _UNDECIDING in record.get("other", "").split("|"):
        return f"it is marked {_UNDECIDING}"
    if subject == NO_TERM:
        return "its subject is sssom:NoTermFound"
    if agreement == 0:
        return "its reviewer is unsure"
    if agreement is None and confidence == 0 and marks.keys().isdisjoint(("proposed", "reviewed")):
        return "its confidence is 0"
    denials = [
        record.get("predicate_modifier"),
        is_denial(predicate),
        target == NO_TERM,
        (agreement or 0) < 0,
    ]
    if sum(map(bool, denials)) > 1:
        return "it denies a denial, and names no match"
    return ""


def _sorted(slots: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    return tuple(sorted((name, value) for name, value in slots.items() if value))
