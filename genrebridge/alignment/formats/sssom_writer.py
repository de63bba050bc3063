"""An alignment as SSSOM: TSV, or CSV."""

import yaml

from genrebridge.alignment.formats.curies import Shortener
from genrebridge.alignment.formats.pairs import Alignment, Pair, Relation, Row
from genrebridge.alignment.formats.terms import (
    BY_A_PERSON,
    NO_TERM,
    SEMAPV,
    TOOL,
    comment_check,
    label_check,
    score_text,
)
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


def sssom_text(alignment: Alignment, table_format: str = "tsv") -> str:
    """The metadata as commented YAML, then one line for each row.

    A row that nobody has reviewed repeats its triple under `other`, as `proposed=`, with checks on its
    object's label and its comment. That tells the rows that a person has edited from those that they have left alone.
    """
    shortener = Shortener(alignment.metadata.prefixes)
    lines = [delimited_line(_cells(row, shortener), table_format) for row in alignment]
    return _metadata(alignment, shortener) + delimited_line(COLUMNS, table_format) + "".join(lines)


def _cells(row: Row, shortener: Shortener) -> list[str]:
    pair = row if isinstance(row, Pair) else Pair(row.subject, Relation.EXACT, NO_TERM)
    subject, predicate, target = map(shortener.curie, (pair.subject, pair.relation.iri, pair.object))
    other = [] if row.items is None else [f"items={row.items}"]
    if not row.reviewed:
        other.append(f"comment={comment_check(row.comment)}")
        other.append(f"proposed={subject} {predicate} {target} {label_check(pair.object_label)}")
    elif row.justification not in BY_A_PERSON:
        other.append("reviewed=true")
    return [
        subject,
        row.subject_label,
        predicate,
        "Not" if pair.negated else "",
        target,
        pair.object_label,
        shortener.curie(SEMAPV + row.justification),
        *("" if score is None else score_text(score) for score in (pair.confidence, pair.similarity)),
        row.comment,
        "|".join(map(shortener.curie, row.reviewers)),
        shortener.curie(row.subject_source),
        shortener.curie(row.object_source),
        "|".join(other),
    ]


def _metadata(alignment: Alignment, shortener: Shortener) -> str:
    metadata = alignment.metadata
    facts = {
        "mapping_set_id": metadata.id,
        "mapping_set_title": metadata.title,
        "license": metadata.license,
        "creator_id": [shortener.curie(creator) for creator in metadata.creators],
        "mapping_tool": TOOL,
    }
    document = {"curie_map": dict(sorted(shortener.used.items()))} | {k: v for k, v in facts.items() if v}
    text = yaml.safe_dump(document, allow_unicode=True, sort_keys=False, width=2**30)
    return "".join(f"#{line}\n" for line in text.removesuffix("\n").split("\n"))
