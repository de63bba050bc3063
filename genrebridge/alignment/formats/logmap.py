"""LogMap's flat files, which have no header: `IRI|IRI|=|0.7|CLS`, or the same with tabs."""

from collections.abc import Sequence

from genrebridge.alignment.formats.curies import is_full_iri
from genrebridge.alignment.formats.pairs import Alignment
from genrebridge.alignment.formats.records import TRIPLE_SLOTS, entry_of
from genrebridge.alignment.formats.terms import is_relation, matcher_confidence
from genrebridge.errors import InputError


def is_logmap(rows: Sequence[Sequence[str]]) -> bool:
    return _is_mapping(next(filter(any, rows), ()))


def logmap_alignment(rows: Sequence[Sequence[str]], name: str) -> Alignment:
    """The relations and the measures are those of the Alignment format."""
    entries = []
    for number, row in enumerate(rows, 1):
        place = f"{name}, row {number}"
        if _is_mapping(row):
            subject, target, relation, measure, *_ = (cell.strip() for cell in (*row, ""))
            record = dict(zip(TRIPLE_SLOTS, (subject, relation, target), strict=True))
            entries.append(entry_of(record | {"confidence": matcher_confidence(measure, place)}, place))
        elif any(row):
            raise InputError(f"{place}: like the first, it needs two IRIs and then =, < or >", [place])
    return Alignment.of(entries)


def _is_mapping(row: Sequence[str]) -> bool:
    return len(row) > 2 and all(map(is_full_iri, row[:2])) and is_relation(row[2])
