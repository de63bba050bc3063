"""What some decisions make of a snapshot, and the decisions that undo them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs
from pyoxigraph import NamedNode

from genrebridge.alignment.formats.curies import is_full_iri
from genrebridge.alignment.formats.pairs import (
    Alignment,
    Entry,
    Justification,
    NoMatch,
    Pair,
    Relation,
    Remark,
    Row,
)
from genrebridge.alignment.formats.records import entry_of, marks_of, record_of, with_marks
from genrebridge.alignment.naming import scheme_iris
from genrebridge.alignment.overruling import conflicts, is_withdrawal, overruled, withdrawal
from genrebridge.alignment.resolution import RowResolver
from genrebridge.errors import InputError
from genrebridge.ontology.namespaces import vocabulary_iri
from genrebridge.server.base import Base
from genrebridge.server.decision_file import Key, key_of
from genrebridge.server.snapshot import Snapshot


class Decision(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Tags are named by label, path, id or IRI.

    `accept` also retypes a pair, and adds one. `no-match` says that no target tag fits the source tag.
    `clear` takes back the decision on a pair or, with no target, a `no-match`. `revert` takes back only
    what the file says, so that a decision in the bridge holds again.
    """

    source: Annotated[str, Meta(min_length=1)]
    verdict: Literal["accept", "reject", "no-match", "clear", "revert"]
    target: str | None = None
    relation: Annotated[Relation, Meta(description="With broad, the target tag is the broader")] = (
        Relation.EXACT
    )
    system: Annotated[str | None, Meta(description="The source tag's vocabulary")] = None
    comment: Annotated[str, Meta(max_length=2_000)] = ""
    reviewers: Annotated[list[str], Meta(max_length=20, description="IRIs, such as ORCIDs")] = []
    record: Annotated[
        dict[str, str] | None, Meta(description="In an `undo`: the SSSOM slots of the row to put back")
    ] = None
    seen: Annotated[
        str | None, Meta(description="The source tag's stamp. The decision is refused if that has changed")
    ] = None

    def __post_init__(self) -> None:
        if self.verdict not in ("clear", "revert") and (self.verdict == "no-match") != (self.target is None):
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


class Change:
    """`rows` are the decisions in the bridge's own IRIs, and `stale` the tags that are not as they were seen."""

    def __init__(self, before: Snapshot, decisions: Sequence[Decision]) -> None:
        self._before = before
        self._base, resolved = _resolved(before.base, decisions)
        steps = [(decision, row) for decision, rows in zip(decisions, resolved, strict=True) for row in rows]
        self.rows = [row for _, row in steps]
        self.subjects = {row.subject for row in self.rows}
        self.stale = [
            row.subject_label for each, row in steps if each.seen not in (None, before.stamp(row.subject))
        ]
        self._earlier = [entry for entry in before.filed.entries if self._is_concerned(entry)]
        self._later = self._applied(steps)

    @cached_property
    def after(self) -> Snapshot:
        filed = self._before.filed
        changed = Alignment.of(
            [*(each for each in filed.entries if not self._is_concerned(each)), *self._later]
        )
        filed = replace(filed, rows=tuple(sorted(changed.rows, key=_place)), remarks=changed.remarks)
        return self._before.changed(self._base.keeping({row.subject for row in filed}), filed, self.subjects)

    @property
    def overruled(self) -> list[Row]:
        """The decisions that are no longer in force, though none of these named their pair."""
        before, after = (
            [row for iri in self.subjects for row in each.decisions.get(iri, ())]
            for each in (self._before, self.after)
        )
        standing = set(map(key_of, (*self.rows, *after)))
        return [row for row in before if key_of(row) not in standing]

    @property
    def undo(self) -> list[Decision]:
        """A tag's records are put back together, so that none overrules another."""
        was, now = set(self._earlier), set(self._later)
        added = dict.fromkeys(key_of(entry) for entry in self._later if entry not in was)
        lost = {key_of(entry) for entry in self._earlier if entry not in now}
        subjects = {source for source, _ in lost}
        back = (entry for entry in self._earlier if entry.subject in subjects)
        undo = [
            *(Decision(source, "revert", target) for source, target in added),
            *map(_putting_back, sorted(back, key=lambda entry: key_of(entry) not in lost)),
        ]
        return [structs.replace(each, seen=self.after.stamp(each.source)) for each in undo]

    def _is_concerned(self, entry: Entry) -> bool:
        is_decision = is_withdrawal(entry) if isinstance(entry, Remark) else not entry.of_target
        return is_decision and entry.subject in self.subjects

    def _applied(self, steps: Iterable[tuple[Decision, Row]]) -> list[Entry]:
        """What the file then says of the tags. A decision that the bridge holds is cleared by withdrawing it."""
        held = {key_of(row) for row in self._base.saved.stored.rows if not (row.denies or row.of_target)}
        earlier = Alignment.of(self._earlier)
        withdrawn: dict[Key, Remark] = {key_of(remark): remark for remark in earlier.remarks}
        by_subject: dict[str, list[Row]] = defaultdict(list)
        for row in earlier:
            by_subject[row.subject].append(row)
        restored: list[Row] = []
        for decision, row in steps:
            key, others = key_of(row), by_subject[row.subject]
            withdrawn.pop(key, None)
            if decision.verdict in ("clear", "revert"):
                others[:] = (other for other in others if other.denies or key_of(other) != key)
                if decision.verdict == "clear" and key in held:
                    withdrawn[key] = withdrawal(row)
            elif decision.record is None:
                others[:] = overruled(others, [row])
            else:
                restored.append(_restored(row, decision.record))
        later = overruled((row for subject in sorted(by_subject) for row in by_subject[subject]), restored)
        if complaints := list(conflicts(later)):
            raise InputError(complaints[0], complaints)
        return [*later, *withdrawn.values()]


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
            subject_label=(decision.record or {}).get("subject_label", "") if is_iri else decision.source,
            subject_source=vocabulary_iri(decision.system) if decision.system else "",
            object_label=decision.target or "",
            negated=decision.verdict == "reject",
            justification=Justification.MANUAL,
            confidence=None if decision.target is None else 1.0,
            slots=(("mapping_date", date.today().isoformat()),),
            reviewed=True,
            comment=" ".join(decision.comment.replace("\0", " ").split()),
            reviewers=tuple(decision.reviewers),
        )
        resolved.append(resolver.resolve(NoMatch.like(pair) if decision.target is None else pair))
    base = base.listing(resolver.unlisted.values())
    schemes, tags = scheme_iris(base.model), {tag.iri: tag for tag in base.model.derivation.sources}

    def named(row: Row) -> Row:
        if row.of_target:
            raise InputError(f"<{row.subject}> is a target tag, and no source lists it", [row.subject])
        tag, target = tags[row.subject], schemes[base.model.derivation.settings.target]
        name = base.added.get(tag.iri, tag).name  # a new tag's whole path, by which it will be added again
        return replace(row, subject_label=name, subject_source=schemes[tag.system], object_source=target)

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


def _putting_back(entry: Entry) -> Decision:
    if isinstance(entry, Remark):
        return Decision(entry.subject, "clear", key_of(entry)[1])
    return structs.replace(Decision.of(entry), record=with_marks(record_of(entry), marks_of(entry)))


def _place(row: Row) -> tuple[str, str]:
    return row.subject, row.object if isinstance(row, Pair) else ""
