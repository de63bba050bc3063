"""What changed between two bridges."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from genrebridge.alignment.aligning import align
from genrebridge.alignment.formats.pairs import NoMatch, Pair, Row, is_accepted
from genrebridge.alignment.overruling import in_force, object_of, statement_of
from genrebridge.alignment.stored import ledger_of
from genrebridge.model.model import Model
from genrebridge.ontology.namespaces import local_name
from genrebridge.ontology.tags import Tag
from genrebridge.versions.carrying import Carried, carried_decisions
from genrebridge.versions.changes import Change, in_order, term_changes
from genrebridge.versions.rechecks import Rechecks
from genrebridge.versions.succession import Successions, moved_genres

_NO_MATCH = "no match"


class Differences:
    """An old bridge beside a new one, which may have been rebuilt from it or built afresh."""

    def __init__(self, old: Model, new: Model) -> None:
        self._old, self._new = old, new
        self._successions = Successions.between(old.graph, new.graph)
        self._old_tags = {iri: tag for each in self._successions for iri, tag in each.old.concepts.items()}
        self._new_tags = {iri: tag for each in self._successions for iri, tag in each.new.concepts.items()}
        self._sources = {model: {tag.iri for tag in model.derivation.sources} for model in (old, new)}
        self._decided = {statement_of(row): row for row in in_force(ledger_of(new).rows)}

    def all(self) -> list[Change]:
        return in_order([*self.of_decisions(), *self.of_terms(), *self._of_pivot(), *self._of_proposals()])

    def of_terms(self) -> list[Change]:
        return in_order(change for each in self._successions for change in term_changes(each))

    def of_decisions(self) -> list[Change]:
        """Those that need another look, those that are no longer in force, and those that people changed."""
        changes = [change for decision in self._carried for change in self._fate(decision)]
        earlier = {statement_of(each.new) for each in self._carried}
        for key, row in self._decided.items():
            if self._absent(row, self._new):
                continue
            if key not in earlier:
                changes.append(_change("decided", row, self._new_tags, "", _said(row, self._new_tags)))
            if reason := self.recheck(row):
                changes.append(_change("recheck", row, self._new_tags, _said(row, self._new_tags), reason))
        return in_order(changes)

    def recheck(self, row: Row) -> str:
        """Why a decision of the new bridge needs another look, since the old bridge or from before it."""
        return self._rechecks.get(statement_of(row)) or row.recheck

    @cached_property
    def _rechecks(self) -> dict[object, str]:
        rechecks = Rechecks(self._old, self._new, self._successions, self._carried)
        standing = (each for each in self._carried if statement_of(each.new) in self._decided)
        return {statement_of(each.new): reason for each in standing if (reason := rechecks.about(each))}

    @cached_property
    def _carried(self) -> list[Carried]:
        rows = in_force(ledger_of(self._old).rows)
        genres = moved_genres(self._old.derivation.knowledge, self._new.derivation.knowledge)
        return list(carried_decisions(rows, self._successions, genres))

    def _fate(self, decision: Carried) -> Iterator[Change]:
        old, new, is_inherited = decision
        now, said = self._decided.get(statement_of(new)), _said(old, self._old_tags)
        absent = self._absent(new, self._new)
        if self._absent(old, self._old):  # it was not in force, and is again if its tags have returned
            if now and not absent:
                yield _change("decided", now, self._new_tags, "", _said(now, self._new_tags))
        elif absent:
            iri = old.subject if absent == new.subject else object_of(old)
            name = self._old_tags[iri].name if iri in self._old_tags else iri
            why = f"'{name}' is {'deprecated' if absent in self._new_tags else 'gone'}"
            yield _change("lost", old, self._old_tags, said, why)
        elif now is None or (is_inherited and _verdict(now) != _verdict(new)):
            why = "its successor is decided otherwise" if is_inherited else "the new bridge does not have it"
            yield _change("lost", old, self._old_tags, said, why)
        elif _verdict(now) != _verdict(new):
            yield _change("decided", now, self._new_tags, said, _said(now, self._new_tags))

    def _absent(self, row: Row, model: Model) -> str | None:
        """An end of the decision that this bridge lacks."""
        derivation = model.derivation
        if row.subject not in (derivation.target_index if row.of_target else self._sources[model]):
            return row.subject
        objects = derivation.pivot.index if row.of_target else derivation.target_index
        return row.object if isinstance(row, Pair) and row.object not in objects else None

    def _of_proposals(self) -> Iterator[Change]:
        before, after = _proposed(self._old), _proposed(self._new)
        settled = {
            row.subject
            for model in (self._old, self._new)
            for row in ledger_of(model).rows
            if isinstance(row, NoMatch) or is_accepted(row)
        }
        for vocabulary in self._successions.sources.values():
            for old, new in vocabulary.same.items():
                was = {(pair.relation, self._successions.target.now(pair.object)) for pair in before[old]}
                now = {(pair.relation, pair.object) for pair in after[new]}
                if was != now and new in self._sources[self._new] and settled.isdisjoint((old, new)):
                    said = (
                        "; ".join(_said(pair, {}) for pair in each) or _NO_MATCH
                        for each in (before[old], after[new])
                    )
                    yield Change.of("proposal", vocabulary.new.concepts[new], *said)

    def _of_pivot(self) -> Iterator[Change]:
        old, new = (model.derivation.knowledge for model in (self._old, self._new))
        if old.nquads("graph") != new.nquads("graph"):
            yield Change(
                "pivot", "", "", f"{len(old.pivot.iris):,} genres", f"{len(new.pivot.iris):,} genres", ""
            )


def _proposed(model: Model) -> dict[str, list[Pair]]:
    by_tag = defaultdict(list)
    for pair in align(model).pairs:
        if not pair.reviewed:
            by_tag[pair.subject].append(pair)
    return by_tag


def _change(kind: str, row: Row, tags: Mapping[str, Tag], before: str, after: str) -> Change:
    if row.subject in tags:
        return Change.of(kind, tags[row.subject], before, after)
    return Change(kind, "", row.subject_label or local_name(row.subject), before, after, row.subject)


def _verdict(row: Row) -> object:
    return isinstance(row, Pair) and (row.relation, row.negated)


def _said(row: Row, tags: Mapping[str, Tag]) -> str:
    if isinstance(row, NoMatch):
        return f"no {row.denies} match" if row.denies else _NO_MATCH
    name = tags[row.object].name if row.object in tags else row.object_label or row.object
    return f"{'not ' if row.negated else ''}{row.relation}: {name}"
