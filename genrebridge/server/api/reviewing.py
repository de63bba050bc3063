"""The rows to review, and what decisions would do to them."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec import Meta, Struct
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request

from genrebridge.model.confidence import SURE
from genrebridge.ontology.tags import Tag
from genrebridge.server.api.deciding import Decisions
from genrebridge.server.api.describing import TagFacts
from genrebridge.server.api.operations import Asked, Operation
from genrebridge.server.changes import Change, Decision
from genrebridge.server.decision_file import key_of
from genrebridge.server.service import Service
from genrebridge.server.sheet import ReviewRow, Sheet

_MOST_NAMED = 5


class Since(Asked):
    since: Annotated[str, Meta(description="An earlier reply's `revision`: give only what has changed")] = ""


class ReviewSheet(Struct):
    """Unless the sheet is `whole`, it has all rows of the source tags that changed, and those that are `gone`.

    `tags` describes every tag in the rows, by IRI. `stamps` stand for the decisions on each source tag that
    has any. A proposal with a confidence of `sure` or more needs no review.
    """

    rows: list[ReviewRow]
    tags: dict[str, TagFacts]
    stamps: dict[str, str]
    revision: str
    whole: bool
    gone: list[str]
    sure: float


class Others(Struct):
    """Some source tags: how many, the items on them if known, and the most frequent by name."""

    count: int
    items: int | None
    names: list[str]


class DecidedPair(Struct):
    source: str
    target: str | None


class Effects(Struct):
    """`moved` tags get another answer, and `confirmed` ones the same with more confidence.

    `pairs` has the decisions' tags as IRIs. `new_tags` are those that no source lists, each with the listed
    tags that it may be a slip for. `clashes` are the accepted pairs that exports would newly leave out.
    """

    moved: Others
    confirmed: Others
    clashes: list[str]
    pairs: list[DecidedPair]
    new_tags: dict[str, list[str]]


async def review(service: Service, request: Request, asked: Since) -> ReviewSheet:
    """Get the alignment for review

    Decisions that need another look come first, then the tags by the errors that a decision should remove.
    """
    return await run_in_threadpool(_listing, await service.sheet(), service.run, asked.since)


async def preview_decisions(service: Service, request: Request, asked: Decisions) -> Effects:
    """Say what decisions would do, without making them"""
    async with service.previewing:
        if await request.is_disconnected():  # as when the cursor has moved on
            raise ClientDisconnect
        return await run_in_threadpool(_effects, await service.sheet(), asked.decisions)


def _listing(sheet: Sheet, run: str, since: str) -> ReviewSheet:
    snapshot, (earlier_run, _, revision) = sheet.snapshot, since.partition("-")
    whole = earlier_run != run or not revision.isdecimal()
    changed = sheet.order if whole else [iri for iri, at in sheet.changed.items() if at > int(revision[:20])]
    sources = [iri for iri in changed if iri in sheet.rows]
    rows = [row for iri in sources for row in sheet.rows[iri]]
    base, derivation = snapshot.base, snapshot.base.model.derivation
    targets = {row.target: derivation.tags[row.target] for row in rows if row.target}
    tags = {iri: TagFacts.of(tag, base) for iri, tag in targets.items()}
    for iri in sources:
        tags[iri] = facts = TagFacts.of(sheet.source(iri), base)
        facts.iri, facts.is_head = iri, iri in sheet.heads
    stamps = {iri: snapshot.stamp(iri) for iri in sources if iri in snapshot.decisions}
    gone = [iri for iri in changed if iri not in sheet.rows]
    return ReviewSheet(rows, tags, stamps, f"{run}-{snapshot.revision}", whole, gone, SURE)


def _effects(sheet: Sheet, decisions: Sequence[Decision]) -> Effects:
    change, base = Change(sheet.snapshot, decisions), sheet.snapshot.base
    later, moved, confirmed = Sheet(change.after), [], []
    clashes: list[str] = []
    for iri in later.differences(sheet):
        before, after = sheet.rows.get(iri, []), later.rows.get(iri, [])
        clashed = {row.target for row in before if row.clash}
        clashes += (_clash(row, later) for row in after if row.clash and row.target not in clashed)
        if before and after and iri not in change.subjects and iri not in sheet.heads:
            if before[0].target != after[0].target:
                moved.append(sheet.source(iri))
            elif (after[0].confidence or 0) > (before[0].confidence or 0):
                confirmed.append(sheet.source(iri))
    new = (tag for iri, tag in change.after.base.added.items() if iri not in sheet.rows)
    return Effects(
        _others(moved, sheet),
        _others(confirmed, sheet),
        clashes,
        [DecidedPair(*key_of(row)) for row in change.rows],
        {tag.name: [each.name for each in base.sources.resembling(tag.name, _MOST_NAMED)] for tag in new},
    )


def _clash(row: ReviewRow, sheet: Sheet) -> str:
    return f"{sheet.source(row.source).name} → {sheet.source(row.target or '').name}: {row.clash}"


def _others(tags: Iterable[Tag], sheet: Sheet) -> Others:
    counts = sheet.snapshot.base.saved.counts or {}
    tags = sorted(tags, key=lambda tag: -counts.get(tag.iri, 0))
    items = sum(counts.get(tag.iri, 0) for tag in tags) if counts else None
    return Others(len(tags), items, [tag.name for tag in tags[:_MOST_NAMED]])


OPERATIONS = (
    Operation("GET", "/api/review", review),
    Operation("POST", "/api/decisions/preview", preview_decisions),
)
