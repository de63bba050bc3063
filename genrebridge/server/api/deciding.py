"""Taking decisions, and giving back what undoes them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from msgspec import Meta, Struct
from pyoxigraph import NamedNode
from starlette.requests import Request

from genrebridge.alignment.decisions import overruled
from genrebridge.alignment.formats.curies import is_full_iri
from genrebridge.alignment.formats.pairs import Justification, NoMatch, Pair, Relation, Row
from genrebridge.alignment.naming import scheme_iris
from genrebridge.alignment.resolution import RowResolver
from genrebridge.errors import InputError
from genrebridge.ontology.namespaces import vocabulary_iri
from genrebridge.server.api.describing import TagFacts
from genrebridge.server.api.operations import Asked, Operation
from genrebridge.server.decision_file import Key, key_of
from genrebridge.server.service import Service
from genrebridge.server.settings import MAX_BATCH
from genrebridge.server.snapshot import Base, Snapshot


class Decision(Asked, omit_defaults=True):
    """Tags are named by label, path, id or IRI.

    `accept` also retypes a pair, and adds one. `no-match` says that no target tag fits the source tag.
    `clear` takes back the decision on a pair or, with no target, a `no-match`.
    """

    source: Annotated[str, Meta(min_length=1)]
    verdict: Literal["accept", "reject", "no-match", "clear"]
    target: str | None = None
    relation: Annotated[Relation, Meta(description="With broad, the target tag is the broader")] = (
        Relation.EXACT
    )
    system: Annotated[str | None, Meta(description="The source tag's vocabulary")] = None
    comment: Annotated[str, Meta(max_length=2_000)] = ""
    reviewers: Annotated[list[str], Meta(max_length=20, description="IRIs, such as ORCIDs")] = []  # noqa: RUF012

    def __post_init__(self) -> None:
        if self.verdict != "clear" and (self.verdict == "no-match") != (self.target is None):
            raise ValueError(f"{self.verdict} {'needs a' if self.target is None else 'takes no'} target")
        for reviewer in self.reviewers:
            NamedNode(reviewer)

    @classmethod
    def of(cls, row: Row) -> "Decision":
        reviewers = list(row.reviewers)
        if isinstance(row, NoMatch):
            return cls(row.subject, "no-match", comment=row.comment, reviewers=reviewers)
        verdict: Literal["accept", "reject"] = "reject" if row.negated else "accept"
        return cls(row.subject, verdict, row.object, row.relation, comment=row.comment, reviewers=reviewers)


class Decisions(Asked):
    decisions: Annotated[list[Decision], Meta(max_length=MAX_BATCH)]


class Saved(Struct):
    """`in_force` holds every decision on the source tags named. Send `undo` to take the change back."""

    in_force: list[Decision]
    undo: list[Decision]
    tags: Annotated[dict[str, TagFacts], Meta(description="The tags in `in_force`, by IRI")]


async def list_decisions(service: Service, request: Request, asked: Asked) -> Decisions:
    """List the decisions in force: the bridge's own, and over them the file's"""
    return Decisions([Decision.of(row) for row in (await service.current()).decisions])


async def decide(service: Service, request: Request, asked: Decisions) -> Saved:
    """Make decisions

    All or none are saved. They are on the disk and in force before the reply is sent.
    """
    return await service.change(partial(_decide, asked.decisions))


def _decide(decisions: Sequence[Decision], before: Snapshot) -> tuple[Snapshot, Saved]:
    base, resolved = _resolved(before.base, decisions)
    subjects = {row.subject for rows in resolved for row in rows}
    earlier = [row for row in before.filed if row.subject in subjects]
    by_subject: dict[str, list[Row]] = {subject: [] for subject in subjects}
    for row in earlier:
        by_subject[row.subject].append(row)
    for decision, rows in zip(decisions, resolved, strict=True):
        for row in rows:
            others = [other for other in by_subject[row.subject] if key_of(other) != key_of(row)]
            by_subject[row.subject] = others if decision.verdict == "clear" else overruled(others, [row])
    later = [row for subject in sorted(subjects) for row in by_subject[subject]]
    filed = sorted((*(row for row in before.filed if row.subject not in subjects), *later), key=_place)
    after = before.changed(filed, subjects) if base is before.base else Snapshot.of(base, filed)
    in_force = [Decision.of(row) for row in after.decisions if row.subject in subjects]
    named = {iri for each in in_force for iri in (each.source, each.target) if iri}
    tags = base.model.derivation.tags
    facts = {iri: TagFacts.of(tags[iri], base) for iri in named if iri in tags}
    return after, Saved(in_force, _undoing(earlier, later), facts)


def _resolved(base: Base, decisions: Sequence[Decision]) -> tuple[Base, list[list[Row]]]:
    """The rows of each decision, in the IRIs of a base that lists their source tags."""
    resolver, sources = RowResolver(base.model), {tag.iri for tag in base.model.derivation.sources}
    systems = base.model.derivation.settings.sources
    resolved = []
    for decision in decisions:
        if decision.system not in (None, *systems):
            raise InputError(f"the bridge has no source called '{decision.system}'", [decision.system])
        is_iri = decision.source in sources or is_full_iri(decision.source)
        pair = Pair(
            decision.source if is_iri else "",
            decision.relation,
            "",
            subject_label="" if is_iri else decision.source,
            subject_source=vocabulary_iri(decision.system) if decision.system else "",
            object_label=decision.target or "",
            negated=decision.verdict == "reject",
            justification=Justification.MANUAL,
            confidence=1.0,
            reviewed=True,
            comment=" ".join(decision.comment.split()),
            reviewers=tuple(decision.reviewers),
        )
        resolved.append(resolver.resolve(NoMatch.like(pair) if decision.target is None else pair))
    base = base.listing(resolver.unlisted.values())
    schemes, tags = scheme_iris(base.model), {tag.iri: tag for tag in base.model.derivation.sources}

    def named(row: Row) -> Row:
        tag, target = tags[row.subject], schemes[base.model.derivation.settings.target]
        return replace(row, subject_label=tag.name, subject_source=schemes[tag.system], object_source=target)

    return base, [list(map(named, rows)) for rows in resolved]


def _undoing(earlier: Iterable[Row], later: Iterable[Row]) -> list[Decision]:
    was: dict[Key, Row] = {key_of(row): row for row in earlier}
    now: dict[Key, Row] = {key_of(row): row for row in later}
    cleared = [Decision(source, "clear", target) for source, target in now if (source, target) not in was]
    return cleared + [Decision.of(row) for key, row in was.items() if now.get(key) != row]


def _place(row: Row) -> tuple[str, str]:
    return row.subject, row.object if isinstance(row, Pair) else ""


OPERATIONS = (
    Operation("GET", "/api/decisions", list_decisions),
    Operation("POST", "/api/decisions", decide, writes=True),
)
