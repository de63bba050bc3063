"""People's decisions: from a file or from memory, into the bridge's graph."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeAlias

from genrebridge.alignment.formats.pairs import (
    Alignment,
    NoMatch,
    Pair,
    Remark,
    Row,
    SetMetadata,
    by_hand,
    is_accepted,
)
from genrebridge.alignment.formats.reading import read_alignment
from genrebridge.alignment.formats.records import as_remark
from genrebridge.alignment.lost_marks import LostMarks
from genrebridge.alignment.naming import vocabulary_prefixes
from genrebridge.alignment.overruling import conflicts, is_withdrawal, overruled, retyped
from genrebridge.alignment.resolution import RowResolver
from genrebridge.alignment.stored import ledger_of, stored_decisions, with_ledger, with_only_decisions
from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.model.model import Model
from genrebridge.ontology.tags import Tag

if TYPE_CHECKING:
    import rdflib

    from genrebridge.tables.reading import Frame

DecisionSource: TypeAlias = "PathLike | Iterable[Row] | Mapping[str, Any] | Frame | rdflib.Graph"

_ROWS_NAMED = 10


@dataclass(frozen=True)
class Review:
    """What a file decides, in the bridge's own IRIs."""

    decisions: tuple[Row, ...]
    unlisted: tuple[Tag, ...] = ()  # source tags that it names and the bridge lacks; they will be added
    untouched: tuple[Row, ...] = ()  # our own proposals, in a review sheet, that nobody edited
    skipped: tuple[str, ...] = ()  # why each row that names an unknown tag was left out
    notes: tuple[str, ...] = ()  # how rows were taken, where a person might expect otherwise
    remarks: tuple[Remark, ...] = ()
    metadata: SetMetadata = field(default_factory=SetMetadata)

    @property
    def decided(self) -> Alignment:
        return Alignment(self.decisions, self.metadata, remarks=self.remarks)

    def __str__(self) -> str:
        rows, withdrawn = self.decided, sum(map(is_withdrawal, self.remarks))
        parts = [f"{len(rows.pairs):,} accepted", f"{len(rows.rejected):,} rejected"]
        for count, what in (
            (len(rows.unmatched), "confirmed as unmatched"),
            (len(rows.denied), "denying one relation"),
            (len(rows.meanings), "on what a target tag means"),
            (withdrawn, "withdrawn"),
            (len(self.remarks) - withdrawn, "kept but deciding nothing"),
            (len(self.untouched), "unedited proposals left undecided"),
            (len(self.skipped), "skipped"),
        ):
            parts += [f"{count:,} {what}"] if count else []
        added = [f"added '{tag.name}' to the source '{tag.system}'" for tag in self.unlisted]
        return "\n".join(
            [
                *(f"skipped {row}" for row in self.skipped),
                *_first_few(added),
                *self.notes,
                "decisions: " + ", ".join(parts),
            ]
        )


def read_review(
    model: Model, source: DecisionSource, *, accept_all: bool = False, skip_unknown: bool = False
) -> Review:
    """Every row is a decision, except a remark, and an unedited proposal in a sheet that we exported.

    `accept_all` takes those proposals too. A row that names an unknown tag is an error, unless `skip_unknown`
    is set. Rows that contradict each other are always one.
    """
    resolver, headers = RowResolver(model), []

    def is_decision(tag: str, target: str) -> bool:
        if not (known := resolver.knows_either(tag, target)):
            headers.append(f"took '{tag}' and '{target}' for a header")
        return known

    prefixes = vocabulary_prefixes(model) if hasattr(source, "columns") else None
    found = read_alignment(source, is_decision, prefixes)
    rows, remarks = _with_marks(found.rows, model, resolver), list(found.remarks)
    backwards = any(map(resolver.runs_backwards, rows))
    stated: list[Row] = []
    accepted_in_bulk: list[Row] = []  # proposals, under `accept_all`. They give way to the rest
    untouched: list[Row] = []
    replaced: list[Pair] = []
    errors: list[InputError] = []
    for row in rows:
        if isinstance(row, Pair) and resolver.is_relabelled(row):
            row = by_hand(replace(row, object="", comment=row.comment if row.comment_changed else ""))
        if _is_proposal(row) and not accept_all:
            untouched.append(row)
        elif reason := resolver.why_silent_on_target(row, in_backward_file=backwards):
            remarks.append(as_remark(row, reason))
        else:
            try:
                resolved = resolver.resolve(row)
            except InputError as error:
                errors.append(error)
                continue
            (accepted_in_bulk if _is_proposal(row) else stated).extend(resolved)
            replaced += _replaced_proposals(row, resolved, model)
    if errors and not skip_unknown:
        more = f" ({len(errors) - 1:,} more rows name unknown tags)" if errors[1:] else ""
        advice = ". Correct it, or leave such rows out with `decide --skip-unknown`"
        raise InputError(f"{errors[0]}{more}{advice}", [name for error in errors for name in error.offenders])
    notes = (*headers, *_notes(untouched, stated, [each for each in remarks if not is_withdrawal(each)]))
    stated = retyped(stated)
    if complaints := [*filter(None, map(resolver.contradiction, rows)), *conflicts(stated)]:
        raise InputError("; ".join(_first_few(complaints)), complaints)
    standing = {(row.subject, row.proposed_object) for row in untouched}
    rejections = [by_hand(row) for row in replaced if (row.subject, row.object) not in standing]
    decisions = (
        replace(row, reviewed=True, items=None)
        for row in overruled(overruled(rejections, accepted_in_bulk), stated)
    )
    return Review(
        tuple(dict.fromkeys(decisions)),
        tuple(resolver.unlisted.values()),
        tuple(untouched),
        tuple(map(str, errors)),
        notes,
        tuple(remarks),
        found.metadata,
    )


def apply_review(model: Model, review: Review) -> Model:
    """Add the review's decisions to the bridge's, over any earlier ones on the same pairs."""
    return with_ledger(model, ledger_of(model).adding(review.decided), review.unlisted)


def decide(
    model: Model, source: DecisionSource, *, accept_all: bool = False, skip_unknown: bool = False
) -> Model:
    """The bridge with the decisions of anything that `read_alignment` takes in force."""
    return apply_review(model, read_review(model, source, accept_all=accept_all, skip_unknown=skip_unknown))


def _with_marks(source: Iterable[Row], model: Model, resolver: RowResolver) -> list[Row]:
    rows = list(source)
    if not any(row.mark_lost for row in rows):
        return rows
    from genrebridge.alignment.aligning import align  # slow to import, and seldom needed here

    # The sheet may be older than the bridge's decisions.
    models = [model, with_only_decisions(model, ())] if stored_decisions(model) else [model]
    proposals = (row for each in models for row in align(each, all_pairs=True) if not row.reviewed)
    marks = LostMarks(proposals, resolver)
    return [marks.restore(row) if row.mark_lost else row for row in rows]


def _is_proposal(row: Row) -> bool:
    """Handing over RDF vouches for its mappings, but not for our failures to find one."""
    ours = row.proposed_object is not None or (row.stated_unreviewed and isinstance(row, NoMatch))
    return ours and not row.reviewed


def _notes(untouched: list[Row], stated: list[Row], remarks: list[Remark]) -> Iterator[str]:
    if any(row.mark_lost for row in untouched):
        yield "the `other` column is gone or empty, so rows that agree with the bridge's proposals count as unedited"
    yield from _first_few(
        [
            f"{row.place}: only its comment was edited, which decides nothing"
            for row in untouched
            if row.comment_changed and not row.mark_lost
        ]
    )
    unsure = (row for row in stated if row.mark_lost and not (isinstance(row, Pair) and row.negated))
    yield from _first_few([f"{row.place}: taken as a decision" for row in unsure])
    yield from _first_few([f"{row.place}: kept, but it decides nothing, as {row.reason}" for row in remarks])
    denials = [f"{row.place}: it denies only {row.denies.curie}" for row in stated if row.denies]
    yield from _first_few(denials)
    if denials:
        yield "a denial changes no score; to rule out every relation, use the predicate skos:mappingRelation"
    if count := sum(row.stated_unreviewed and not row.reviewed for row in stated):
        yield (
            f"accepted {count:,} mappings that the file marks as unreviewed, since it is taken whole; "
            "to pass on decisions alone, export with --reviewed-only"
        )


def _first_few(lines: list[str]) -> list[str]:
    more = len(lines) - _ROWS_NAMED
    return [*lines[:_ROWS_NAMED], f"and {more:,} more like these"] if more > 0 else lines


def _replaced_proposals(row: Row, resolved: list[Row], model: Model) -> Iterator[Pair]:
    """Pointing our row at another tag rejects the one that we proposed."""
    if row.proposed_object in model.derivation.target_index:
        for each in resolved:
            if isinstance(each, Pair) and is_accepted(each) and each.object != row.proposed_object:
                yield Pair(each.subject, each.relation, row.proposed_object, negated=True)
