"""Taking decisions, and giving back what undoes them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs
from pyoxigraph import NamedNode
from starlette.requests import Request

from genrebridge.alignment.formats.curies import is_full_iri
from genrebridge.alignment.formats.pairs import Justification, NoMatch, Pair, Relation, Remark, Row
from genrebridge.alignment.formats.records import entry_of, marks_of, record_of, with_marks
from genrebridge.alignment.naming import scheme_iris
from genrebridge.alignment.overruling import conflicts, overruled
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
    record: Annotated[
        dict[str, str] | None, Meta(description="In an `undo`: the SSSOM slots of the row to put back")
    ] = None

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
    earlier = [row for row in before.filed if row.subject in subjects and not row.of_target]
    by_subject: dict[str, list[Row]] = {subject: [] for subject in subjects}
    for row in earlier:
        by_subject[row.subject].append(row)
    restored: list[Row] = []
    for decision, rows in zip(decisions, resolved, strict=True):
        for row in rows:
            others = by_subject[row.subject]
            if decision.verdict == "clear":
                others[:] = (other for other in others if other.denies or key_of(other) != key_of(row))
            elif decision.record is None:
                others[:] = overruled(others, [row])
            else:
                restored.append(_restored(row, decision.record))
    later = overruled((row for subject in sorted(subjects) for row in by_subject[subject]), restored)
    if complaints := list(conflicts(later)):
        raise InputError(complaints[0], complaints)
    untouched = (row for row in before.filed if row.subject not in subjects or row.of_target)
    filed = sorted((*untouched, *later), key=_place)
    after = before.changed(filed, subjects) if base is before.base else Snapshot.of(base, filed, before.rest)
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
            confidence=None if decision.target is None else 1.0,
            slots=(("mapping_date", date.today().isoformat()),),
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


def _restored(row: Row, record: dict[str, str]) -> Row:
    """The decision with the provenance that it had."""
    stated = record_of(row)
    ends = {name: stated[name] for name in ("subject_id", "object_id")}
    entry = entry_of({"predicate_id": stated["predicate_id"]} | record | ends, "the record", denies_all=True)
    if isinstance(entry, Remark) or entry.of_target:
        raise InputError("the record is no decision on the source tag", [row.subject])
    entry = replace(entry, reviewed=True)
    return (
        replace(entry, relation=row.relation) if isinstance(entry, Pair) and isinstance(row, Pair) else entry
    )


def _undoing(earlier: Sequence[Row], later: Sequence[Row]) -> list[Decision]:
    """A tag's records are put back together, so that none overrules another."""
    was, now = set(earlier), set(later)
    added = dict.fromkeys(key_of(row) for row in later if row not in was)
    lost: dict[Key, None] = dict.fromkeys(key_of(row) for row in earlier if row not in now)
    subjects = {source for source, _ in lost}
    back = sorted(
        (row for row in earlier if row.subject in subjects), key=lambda row: key_of(row) not in lost
    )
    return [
        *(Decision(source, "clear", target) for source, target in added),
        *(
            structs.replace(Decision.of(row), record=with_marks(record_of(row), marks_of(row)))
            for row in back
        ),
    ]


def _place(row: Row) -> tuple[str, str]:
    return row.subject, row.object if isinstance(row, Pair) else ""


OPERATIONS = (
    Operation("GET", "/api/decisions", list_decisions),
    Operation("POST", "/api/decisions", decide, writes=True),
)
