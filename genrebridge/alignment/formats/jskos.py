"""JSKOS concept mappings, which Cocoda and its servers exchange."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from genrebridge.alignment.formats.curies import is_valid_iri
from genrebridge.alignment.formats.pairs import Alignment, Entry, NoMatch, Relation, Row, SetMetadata
from genrebridge.alignment.formats.records import (
    Record,
    as_remark,
    entry_of,
    marks_of,
    metadata_of,
    record_of,
    with_marks,
)
from genrebridge.alignment.formats.slots import slot_text, values_of
from genrebridge.alignment.formats.terms import ANY_RELATION, NO_TERM, SKOS_RELATIONS
from genrebridge.errors import InputError

Json = Mapping[str, Any]

_SIDES = {"subject": "from", "object": "to"}
_TEXT_FIELDS = {"record_id": "uri", "mapping_date": "created", "mapping_justification": "justification"}
_OTHER_SLOTS = "SSSOM"  # a custom field, which JSKOS applications ignore
_READ = {
    *("from", "to", "fromScheme", "toScheme", "type", "mappingRelevance", "creator", "note", "@context"),
    *(*_TEXT_FIELDS.values(), _OTHER_SLOTS),
}
_NO_LANGUAGE = "und"


def is_jskos_mapping(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get("from"), dict)


def jskos_text(alignment: Alignment, syntax: str = "ndjson") -> str:
    """The pairs that hold, and each confirmed no-match as a mapping to no concept."""
    rows: tuple[Row, ...] = (*alignment.pairs, *(row for row in alignment.unmatched if row.reviewed))
    mappings = [_mapping(row, alignment.metadata) for row in rows]
    if syntax == "json":
        return json.dumps(mappings, indent=1, ensure_ascii=False) + "\n"
    return "".join(json.dumps(mapping, ensure_ascii=False) + "\n" for mapping in mappings)


def _mapping(row: Row, metadata: SetMetadata) -> dict[str, object]:
    slots = with_marks(record_of(row), marks_of(row))
    mapping: dict[str, object] = {}
    for (side, field), language in zip(
        _SIDES.items(), (row.subject_language, row.object_language), strict=True
    ):
        concept: dict[str, object] = {"uri": slots.pop(f"{side}_id")}
        if label := slots.pop(f"{side}_label", ""):
            concept["prefLabel"] = {language or _NO_LANGUAGE: label}
        mapping[field] = {"memberSet": [] if concept["uri"] == NO_TERM else [concept]}
        if is_valid_iri(slots.get(f"{side}_source", "")):
            mapping[f"{field}Scheme"] = {"uri": slots.pop(f"{side}_source")}
    predicate = slots.pop("predicate_id")
    mapping["type"] = [
        ANY_RELATION if isinstance(row, NoMatch) or predicate == ANY_RELATION else row.relation.iri
    ]
    if slots.pop("confidence", None):
        mapping["mappingRelevance"] = row.confidence
    if comment := slots.pop("comment", ""):
        mapping["note"] = {_NO_LANGUAGE: [comment]}
    creators = [{"uri": iri} for iri in values_of("author_id", slots.pop("author_id", ""))]
    names = values_of("author_label", slots.pop("author_label", ""))
    if creators or names:
        mapping["creator"] = [*creators, *({"prefLabel": {_NO_LANGUAGE: name}} for name in names)]
    mapping |= {field: slots.pop(slot) for slot, field in _TEXT_FIELDS.items() if slot in slots}
    if is_valid_iri(metadata.id):
        mapping["partOf"] = [{"uri": metadata.id}]
    return mapping | {_OTHER_SLOTS: slots}


def jskos_alignment(mappings: Sequence[Any], name: str, concordance: Json | None = None) -> Alignment:
    """The mappings of a file, or of a concordance."""
    entries: list[Entry] = []
    place = name
    try:
        facts = _set_record(concordance or _common_concordance(mappings))
        for number, mapping in enumerate(mappings, 1):
            place = f"{name}, mapping {number}"
            entries += _entries(mapping, facts, place)
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(
            f"{place} is not a JSKOS mapping: it needs `from` and `to`, each with a list of concepts that have a `uri`",
            [place],
        ) from error
    return Alignment.of(entries, metadata_of(facts))


def _common_concordance(mappings: Sequence[Any]) -> Json:
    first = mappings[0].get("partOf") if mappings and isinstance(mappings[0], dict) else None
    shared = first and all(isinstance(each, dict) and each.get("partOf") == first for each in mappings)
    return next(iter(first)) if first and shared else {}


def _set_record(concordance: Json) -> Record:
    return {
        "mapping_set_id": slot_text(concordance.get("uri")),
        "mapping_set_title": "".join(_texts(concordance.get("prefLabel"))[:1]),
        "mapping_set_description": " ".join(_texts(concordance.get("scopeNote"))),
        "license": "".join(_uris(concordance.get("license"))[:1]),
        "creator_id": "|".join(_uris(concordance.get("creator"))),
        "creator_label": "|".join(_names(concordance.get("creator"))),
        **_schemes(concordance),
    }


def _entries(mapping: Json, facts: Record, place: str) -> Iterator[Entry]:
    """A pair for each concept of a bundle. What is true of a combination is weaker for its members."""
    (subjects, any_subject), (objects, any_object) = (_bundle(mapping[field]) for field in _SIDES.values())
    types = mapping.get("type") or [ANY_RELATION]
    predicate = next(iter([types] if isinstance(types, str) else types))
    if len(subjects) > 1:
        predicate = _for_members(predicate, Relation.BROAD if any_subject else Relation.NARROW)
    if len(objects) > 1:
        predicate = _for_members(predicate, Relation.NARROW if any_object else Relation.BROAD)
    in_own_set = _uris(mapping.get("partOf")) == [facts["mapping_set_id"]]
    record = {
        **{field: slot_text(mapping[field]) for field in mapping.keys() - _READ},
        **({"partOf": ""} if in_own_set else {}),
        **{slot: slot_text(mapping.get(field)) for slot, field in _TEXT_FIELDS.items()},
        **{slot: iri or facts[slot] for slot, iri in _schemes(mapping).items()},
        "predicate_id": predicate,
        "confidence": slot_text(mapping.get("mappingRelevance")),
        "comment": " ".join(_texts(mapping.get("note"))),
        "author_id": "|".join(_uris(mapping.get("creator"))),
        "author_label": "|".join(_names(mapping.get("creator"))),
        **{slot: slot_text(cell) for slot, cell in mapping.get(_OTHER_SLOTS, {}).items()},
    }
    if "T" in (created := record["mapping_date"]):  # SSSOM takes a date alone
        record |= {"mapping_date": created.partition("T")[0], "created": created}
    for subject, subject_label in subjects or [(NO_TERM, "")]:
        for target, object_label in objects or [(NO_TERM, "")]:
            ends = {"subject_id": subject, "subject_label": subject_label, "object_id": target}
            entry = entry_of(record | ends | {"object_label": object_label}, place)
            if len(subjects) > 1 and not any_subject and isinstance(entry, NoMatch):
                entry = as_remark(entry, "it speaks of a combination of tags")
            yield entry


def _for_members(predicate: str, implied: Relation) -> str:
    relation = SKOS_RELATIONS.get(predicate)
    if relation is None:
        return predicate
    return (implied if relation in (Relation.EXACT, Relation.CLOSE, implied) else Relation.RELATED).iri


def _bundle(bundle: Json) -> tuple[list[tuple[str, str]], bool]:
    """The IRI and label of each member, and whether they are alternatives."""
    field = next((name for name in ("memberChoice", "memberList") if name in bundle), "memberSet")
    members = [
        (slot_text(member["uri"]), "".join(_texts(member.get("prefLabel"))[:1]))
        for member in bundle[field]
        if member is not None
    ]
    if bundle[field] and not members:  # `[null]` says that there are members, and does not give them
        raise KeyError("uri")
    return members, field == "memberChoice"


def _schemes(item: Json) -> Record:
    return {f"{side}_source": "".join(_uris([item.get(f"{field}Scheme")])) for side, field in _SIDES.items()}


def _uris(resources: Sequence[Json | None] | None) -> list[str]:
    return [slot_text(each["uri"]) for each in resources or () if each and "uri" in each]


def _names(resources: Sequence[Json | None] | None) -> list[str]:
    return [name for each in resources or () if each for name in _texts(each.get("prefLabel"))[:1]]


def _texts(language_map: Json | None) -> list[str]:
    values = (value if isinstance(value, list) else [value] for value in (language_map or {}).values())
    return [slot_text(text) for texts in values for text in texts if text]
