"""SSSOM's slots: which there are, what they hold, and how a set passes its own to its rows."""

import json
from dataclasses import replace
from typing import TypeVar

from genrebridge.alignment.formats.pairs import Alignment, Entry, SetMetadata, Slots
from genrebridge.alignment.formats.terms import SSSOM
from genrebridge.ontology.namespaces import DCT, OWL, PROV, RDFS

E = TypeVar("E", bound=Entry)

PAV = "http://purl.org/pav/"


def _of_both_sides(*parts: str) -> set[str]:
    return {f"{side}_{part}" for side in ("subject", "object") for part in parts}


# Those that hold CURIEs in a file.
REFERENCES = _of_both_sides("id", "source", "match_field", "preprocessing") | {
    *("predicate_id", "mapping_justification", "author_id", "reviewer_id", "creator_id", "record_id"),
    *("mapping_source", "mapping_tool_id", "curation_rule", "issue_tracker_item"),
}
LINKS = REFERENCES | {"license", "mapping_provider", "see_also", "mapping_set_source", "issue_tracker"}
LISTS = _of_both_sides("match_field", "preprocessing") | {
    *(f"{role}_{part}" for role in ("author", "reviewer", "creator") for part in ("id", "label")),
    *("curation_rule", "curation_rule_text", "cardinality_scope", "match_string", "see_also"),
    "mapping_set_source",
}
NUMBERS = {"confidence", "similarity_score", "reviewer_agreement", "mapping_set_confidence"}
DATES = {"mapping_date", "publication_date", "review_date"}
# Stated of a set, these hold for each of its rows.
PROPAGATED = _of_both_sides("type", "source_version", "match_field", "preprocessing") | {
    *("predicate_type", "mapping_provider", "cardinality_scope", "mapping_date", "similarity_measure"),
    *("mapping_tool", "mapping_tool_id", "mapping_tool_version", "curation_rule", "curation_rule_text"),
}
STANDARD = {
    *(*LINKS, *LISTS, *NUMBERS, *DATES, *PROPAGATED, *_of_both_sides("label", "category")),
    *("predicate_label", "predicate_modifier", "mapping_cardinality", "other", "comment", "sssom_version"),
    *("mapping_set_id", "mapping_set_title", "mapping_set_version", "mapping_set_description"),
}
# Each slot's property in RDF.
PROPERTIES = {name: SSSOM + name for name in STANDARD} | {
    "author_id": PAV + "authoredBy",
    "creator_id": DCT + "creator",
    "license": DCT + "license",
    "mapping_date": DCT + "created",
    "publication_date": DCT + "issued",
    "see_also": RDFS + "seeAlso",
    "comment": RDFS + "comment",
    "mapping_set_title": DCT + "title",
    "mapping_set_description": DCT + "description",
    "mapping_set_version": OWL + "versionInfo",
    "mapping_set_source": PROV + "wasDerivedFrom",
}


def values_of(name: str, text: str) -> list[str]:
    """The values in a slot's cell."""
    return [value for each in text.split("|") if (value := each.strip())] if name in LISTS else [text]


def with_defaults(entry: E, slots: Slots) -> E:
    """The entry with those of the slots that it lacks."""
    return replace(entry, slots=tuple(sorted((dict(slots) | dict(entry.slots)).items()))) if slots else entry


def propagated(alignment: Alignment) -> Alignment:
    """With what the set says of all its rows said in each, so that they can be mixed with others."""
    slots = tuple(slot for slot in alignment.metadata.slots if slot[0] in PROPAGATED)
    return Alignment.of([with_defaults(entry, slots) for entry in alignment.entries], alignment.metadata)


def true_of_all(alignment: Alignment) -> SetMetadata:
    """The set's metadata, without the slots that would be passed on to rows of another origin."""
    slots = (
        slot
        for slot in alignment.metadata.slots
        if slot[0] not in PROPAGATED or all(slot in entry.slots for entry in alignment.entries)
    )
    return replace(alignment.metadata, slots=tuple(slots))


def slot_text(value: object) -> str:
    """A value of YAML or JSON, as a table's cell holds it."""
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return "|".join(value)
    return "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
