"""Listing decisions, and taking them."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request

from genrebridge.server.api.describing import TagFacts
from genrebridge.server.api.operations import Asked, Operation
from genrebridge.server.changes import Change, Decision
from genrebridge.server.service import Service
from genrebridge.server.settings import MAX_BATCH
from genrebridge.server.snapshot import Snapshot


class Decisions(Asked):
    decisions: Annotated[list[Decision], Meta(max_length=MAX_BATCH)]


class Saved(Struct):
    """`in_force` holds every decision on the source tags named. Send `undo` to take the change back.

    `overruled` are the decisions on their other pairs that it ended, as a no-match ends an accepted pair.
    """

    in_force: list[Decision]
    undo: list[Decision]
    overruled: list[Decision]
    stamps: Annotated[
        dict[str, str], Meta(description="For each source tag, the `seen` of its next decision")
    ]
    tags: Annotated[dict[str, TagFacts], Meta(description="The tags in `in_force`, by IRI")]


async def list_decisions(service: Service, request: Request, asked: Asked) -> Decisions:
    """List the decisions in force: the bridge's own, and over them the file's"""
    by_tag = (await service.current()).decisions
    return Decisions([Decision.of(row) for rows in by_tag.values() for row in rows])


async def decide(service: Service, request: Request, asked: Decisions) -> Saved:
    """Make decisions

    All or none are saved. They are on the disk and in force before the reply is sent. The status is 412 if a
    tag's decisions are no longer as they were `seen`.
    """
    return await service.change(partial(_decide, asked.decisions))


def _decide(decisions: Sequence[Decision], before: Snapshot) -> tuple[Snapshot, Saved]:
    change = Change(before, decisions)
    if stale := change.stale:
        raise HTTPException(
            412, f"nothing was saved, as the decisions on '{stale[0]}' were changed elsewhere"
        )
    after, subjects = change.after, sorted(change.subjects)
    in_force = [Decision.of(row) for iri in subjects for row in after.decisions.get(iri, ())]
    named = {iri for each in in_force for iri in (each.source, each.target) if iri}
    tags = after.base.model.derivation.tags
    facts = {iri: TagFacts.of(tags[iri], after.base) for iri in named if iri in tags}
    stamps = {iri: after.stamp(iri) for iri in subjects}
    return after, Saved(in_force, change.undo, [*map(Decision.of, change.overruled)], stamps, facts)


OPERATIONS = (
    Operation("GET", "/api/decisions", list_decisions),
    Operation("POST", "/api/decisions", decide, writes=True),
)
