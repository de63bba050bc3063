"""The alignment, laid out for a person to work through."""

import math
from collections import defaultdict
from collections.abc import Collection
from operator import attrgetter
from typing import Literal

from msgspec import Struct
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from genrebridge.alignment.formats.pairs import Alignment, NoMatch, Relation, Row
from genrebridge.server.api.describing import TagFacts
from genrebridge.server.api.operations import Asked, Operation
from genrebridge.server.decision_file import Key, key_of
from genrebridge.server.service import Service
from genrebridge.server.snapshot import Snapshot

Status = Literal["proposed", "unmatched", "accepted", "rejected", "no-match"]

_DOUBT_IF_UNMATCHED = 0.315  # between the doubtful proposals, under 0.7, and the rest


class ReviewRow(Struct):
    """`source` and `target` are IRIs. `comment` is the reason for a proposal, or a person's note.

    A decision that is `in_bridge` can be overruled, but not cleared. One with a `clash` is in force, but SKOS
    does not allow it beside the others, so exports leave it out.
    """

    source: str
    target: str | None
    relation: Relation | None
    status: Status
    confidence: float | None
    comment: str
    in_bridge: bool
    clash: str | None


class ReviewSheet(Struct):
    """`tags` describes every tag in the rows, by IRI."""

    rows: list[ReviewRow]
    tags: dict[str, TagFacts]


async def review(service: Service, request: Request, asked: Asked) -> ReviewSheet:
    """Get the alignment for review

    Source tags come in order of their most doubtful open row, weighted by the logarithm of their frequency.
    """
    snapshot = await service.current()
    alignment = await service.alignment_workers.run(snapshot, attrgetter("alignment"))
    return await run_in_threadpool(_sheet, snapshot, alignment)


def _sheet(snapshot: Snapshot, alignment: Alignment) -> ReviewSheet:
    model, filed = snapshot.base.model, {key_of(row) for row in snapshot.filed if not row.denies}
    clashes = {key_of(clash.pair): clash for clash in alignment.dropped if clash.pair.reviewed}
    by_source: dict[str, list[ReviewRow]] = defaultdict(list)
    for row in (*alignment, *(clash.pair for clash in clashes.values())):
        clash = clashes.get(key_of(row))
        by_source[row.subject].append(_review_row(row, filed, clash.reason if clash else None))
    sources = {tag.iri: tag for tag in model.derivation.sources}
    targets = {tag.iri: tag for tag in model.derivation.targets}
    tags = {iri: TagFacts.of(sources[iri], snapshot.base) for iri in by_source}

    def urgency(source: str) -> float:
        return max(map(_doubt, by_source[source])) * (1 + math.log1p(tags[source].items or 0))

    rows = [row for source in sorted(by_source, key=urgency, reverse=True) for row in by_source[source]]
    for iri in {row.target for row in rows if row.target}:
        tags.setdefault(iri, TagFacts.of(targets[iri], snapshot.base))
    return ReviewSheet(rows, tags)


def _review_row(row: Row, filed: Collection[Key], clash: str | None) -> ReviewRow:
    in_bridge = row.reviewed and key_of(row) not in filed
    if isinstance(row, NoMatch):
        status: Status = "no-match" if row.reviewed else "unmatched"
        return ReviewRow(row.subject, None, None, status, None, row.comment, in_bridge, None)
    status = "rejected" if row.negated else "accepted" if row.reviewed else "proposed"
    confidence = None if row.reviewed else row.confidence
    return ReviewRow(row.subject, row.object, row.relation, status, confidence, row.comment, in_bridge, clash)


def _doubt(row: ReviewRow) -> float:
    """Above 0 for every open row, so that frequency orders the sure ones too."""
    if row.status == "proposed":
        return 1.01 - (row.confidence or 0)
    return _DOUBT_IF_UNMATCHED if row.status == "unmatched" else 0


OPERATIONS = (Operation("GET", "/api/review", review),)
