"""People's decisions: from a file or from rows, into the bridge's graph."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from genrebridge.alignment.formats.formats import read_alignment
from genrebridge.alignment.formats.pairs import Alignment, Justification, NoMatch, Pair, Row
from genrebridge.alignment.formats.statements import reified, reified_rows
from genrebridge.alignment.formats.terms import NO_TERM
from genrebridge.alignment.lost_marks import LostMarks
from genrebridge.alignment.resolution import RowResolver
from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.model.model import Model
from genrebridge.ontology.namespaces import DECISIONS_GRAPH
from genrebridge.ontology.tags import Tag

DecisionSource = PathLike | Iterable[Row]

_ROWS_NAMED = 10


@dataclass(frozen=True)
class Review:
    """What a file decides, in the bridge's own IRIs."""

    decisions: tuple[Row, ...]
    unlisted: tuple[Tag, ...] = ()  # source tags that it names and the bridge lacks; they will be added
    untouched: int = 0  # our own proposals, in a review sheet, that nobody edited
    skipped: tuple[str, ...] = ()  # why each row that names an unknown tag was left out
    notes: tuple[str, ...] = ()  # how rows were taken, where a person might expect otherwise

    def __str__(self) -> str:
        rows = Alignment(self.decisions)
        parts = [f"{len(rows.pairs):,} accepted", f"{len(rows.rejected):,} rejected"]
        for count, what in (
            (len(rows.unmatched), "confirmed as unmatched"),
            (self.untouched, "unedited proposals left undecided"),
            (len(self.skipped), "skipped"),
        ):
            parts += [f"{count:,} {what}"] if count else []
        added = (f"added '{tag.name}' to the source '{tag.system}'" for tag in self.unlisted)
        return "\n".join(
            [
                *(f"skipped {row}" for row in self.skipped),
                *added,
                *self.notes,
                "decisions: " + ", ".join(parts),
            ]
        )


def read_review(
    model: Model, source: DecisionSource, *, accept_all: bool = False, skip_unknown: bool = False
) -> Review:
    """Every row is a decision, except an unedited proposal in a sheet that we exported.

    `accept_all` takes those too. A row that names an unknown tag is an error, unless `skip_unknown` is set.
    Rows that contradict each other are always one.
    """
    resolver = RowResolver(model)
    rows = _with_marks(
        read_alignment(source) if isinstance(source, str | os.PathLike) else source, model, resolver
    )
    stated: list[Row] = []
    swept: list[Row] = []  # proposals that only `accept_all` makes decisions, so they give way to the rest
    untouched: list[Row] = []
    replaced: list[Pair] = []
    errors: list[InputError] = []
    for row in rows:
        if isinstance(row, Pair) and resolver.is_relabelled(row):
            row = replace(row, object="", reviewed=True, comment=row.comment if row.comment_changed else "")
        if _is_proposal(row) and not accept_all:
            untouched.append(row)
            continue
        try:
            resolved = resolver.resolve(row)
        except InputError as error:
            errors.append(error)
            continue
        (swept if _is_proposal(row) else stated).extend(resolved)
        replaced += _replaced_proposals(row, resolved, model)
    if errors and not skip_unknown:
        more = f" ({len(errors) - 1:,} more rows name unknown tags)" if errors[1:] else ""
        advice = ". Correct it, or leave such rows out with `decide --skip-unknown`"
        raise InputError(f"{errors[0]}{more}{advice}", [name for error in errors for name in error.offenders])
    if conflicts := [*filter(None, map(resolver.contradiction, rows)), *_conflicts(stated)]:
        raise InputError("; ".join(_first_few(conflicts)), conflicts)
    standing = {(row.subject, row.proposed_object) for row in untouched}
    rejections = [row for row in replaced if (row.subject, row.object) not in standing]
    decisions = tuple(map(_as_decision, _one_for_each_pair([*rejections, *swept], stated)))
    notes = tuple(_notes(untouched, stated))
    return Review(
        decisions, tuple(resolver.unlisted.values()), len(untouched), tuple(map(str, errors)), notes
    )


def apply_review(model: Model, review: Review) -> Model:
    """Add the review's decisions to the bridge's, over any earlier ones on the same pairs."""
    decisions = overruled(stored_decisions(model), review.decisions)
    return with_only_decisions(model.with_source_tags(review.unlisted), decisions)


def decide(
    model: Model, source: DecisionSource, *, accept_all: bool = False, skip_unknown: bool = False
) -> Model:
    """The bridge with the decisions of an SSSOM, SKOS, OWL or Alignment file, or of rows, in force."""
    return apply_review(model, read_review(model, source, accept_all=accept_all, skip_unknown=skip_unknown))


def stored_decisions(model: Model) -> list[Row]:
    """The decisions in the bridge's graph."""
    return sorted(reified_rows(model.graph.quads(DECISIONS_GRAPH)), key=_key)


def with_only_decisions(model: Model, decisions: Iterable[Row]) -> Model:
    """The bridge with just these decisions, which have its own IRIs."""
    return model.with_decisions(reified(decisions, "Decision"))


def overruled(earlier: Iterable[Row], later: Iterable[Row]) -> list[Row]:
    """One decision for each pair. A later "no match" undoes a tag's accepted pairs, and the reverse."""
    by_tag: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in (*earlier, *later):
        rows = by_tag[row.subject]
        if isinstance(row, NoMatch):
            for accepted in Alignment(tuple(rows.values())).pairs:
                del rows[accepted.object]
        elif not row.negated:
            rows.pop(NO_TERM, None)
        rows[_key(row)[1]] = row
    return [row for rows in by_tag.values() for row in rows.values()]


def _with_marks(source: Iterable[Row], model: Model, resolver: RowResolver) -> list[Row]:
    rows = list(source)
    if not any(row.mark_lost for row in rows):
        return rows
    from genrebridge.alignment.aligning import align  # it imports this module

    # The sheet may be older than the bridge's decisions.
    models = [model, with_only_decisions(model, ())] if stored_decisions(model) else [model]
    proposals = (row for each in models for row in align(each, all_pairs=True) if not row.reviewed)
    marks = LostMarks(proposals, resolver)
    return [marks.restore(row) if row.mark_lost else row for row in rows]


def _is_proposal(row: Row) -> bool:
    """Handing over RDF vouches for its mappings, but not for our failures to find one."""
    ours = row.proposed_object is not None or (row.stated_unreviewed and isinstance(row, NoMatch))
    return ours and not row.reviewed


def _conflicts(rows: list[Row]) -> Iterator[str]:
    accepted = Alignment(tuple(rows)).pairs
    by_triple, by_subject = (
        {pair.triple: pair for pair in accepted},
        {pair.subject: pair for pair in accepted},
    )
    for row in rows:
        if isinstance(row, NoMatch):
            rival, denial = by_subject.get(row.subject), "says that nothing matches"
        else:
            rival, denial = by_triple.get(row.triple) if row.negated else None, "rejects it"
        if rival:
            first = rival.place or f"a row for <{rival.subject}>"
            yield f"{first} accepts '{rival.object_label}', but {row.place or 'another'} {denial}"


def _notes(untouched: list[Row], stated: list[Row]) -> Iterator[str]:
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
    if count := sum(row.stated_unreviewed and not row.reviewed for row in stated):
        yield (
            f"accepted {count:,} mappings that the file marks as unreviewed, since RDF is taken whole; "
            "to pass on decisions alone, export with --reviewed-only"
        )


def _first_few(lines: list[str]) -> list[str]:
    more = len(lines) - _ROWS_NAMED
    return [*lines[:_ROWS_NAMED], f"and {more:,} more like these"] if more > 0 else lines


def _one_for_each_pair(implied: list[Row], stated: list[Row]) -> list[Row]:
    """The decisions of one file. Rejecting a pair as one relation and accepting it as another retypes it."""
    accepted = {_key(pair): pair.relation for pair in Alignment(tuple(stated)).pairs}
    retyping = [
        row
        for row in stated
        if isinstance(row, NoMatch)
        or not row.negated
        or accepted.get(_key(row), row.relation) is row.relation
    ]
    return overruled(implied, retyping)


def _key(row: Row) -> tuple[str, str]:
    return row.subject, row.object if isinstance(row, Pair) else NO_TERM


def _replaced_proposals(row: Row, resolved: list[Row], model: Model) -> Iterator[Pair]:
    """Pointing our row at another tag rejects the one that we proposed."""
    if row.proposed_object in model.derivation.target_index:
        for each in resolved:
            if isinstance(each, Pair) and each.object != row.proposed_object and not each.negated:
                yield Pair(each.subject, each.relation, row.proposed_object, negated=True)


def _as_decision(row: Row) -> Row:
    row = replace(row, reviewed=True, justification=Justification.MANUAL, items=None)
    return replace(row, confidence=1.0, similarity=None) if isinstance(row, Pair) else row
