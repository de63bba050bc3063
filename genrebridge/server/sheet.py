"""The alignment of one snapshot, as rows for a person to work through."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import cached_property
from typing import Literal

from msgspec import Struct

from genrebridge.alignment.aligning import align_under
from genrebridge.alignment.formats.pairs import NoMatch, Pair, Relation, Row
from genrebridge.alignment.review_order import ReviewOrder
from genrebridge.ontology.tags import Tag, listed_iri
from genrebridge.server.decision_file import Key, key_of
from genrebridge.server.snapshot import Snapshot

Status = Literal["proposed", "unmatched", "accepted", "rejected", "no-match"]


class ReviewRow(Struct, frozen=True):
    """`source` and `target` are IRIs. `comment` is the reason for a proposal, or a person's note.

    A decision that is `in_bridge` is not in the file. One with a `clash` is in force, but SKOS does not allow
    it beside the others, so exports leave it out. `another_look` says why a rebuild put it in doubt.
    """

    source: str
    target: str | None
    relation: Relation | None
    status: Status
    confidence: float | None
    comment: str
    in_bridge: bool = False
    clash: str | None = None
    another_look: str | None = None


class Sheet:
    """`rows` are by source tag. `changed` has the revision in which each tag's rows last changed, came or went."""

    def __init__(self, snapshot: Snapshot, earlier: "Sheet | None" = None) -> None:
        self.snapshot = snapshot
        tags = snapshot.base.model.derivation.tags
        self.heads = {iri: head for iri, head in snapshot.base.saved.heads.items() if iri not in tags}
        self.rows: dict[str, list[ReviewRow]] = defaultdict(list)
        for row in (*_aligned_rows(snapshot), *self._head_rows()):
            self.rows[row.source].append(row)
        self.rows = dict(self.rows)
        self.changed: dict[str, int] = {}
        if earlier:
            self.changed = earlier.changed | dict.fromkeys(self.differences(earlier), snapshot.revision)

    def differences(self, other: "Sheet") -> list[str]:
        """The source tags whose rows are not the same there."""
        return [iri for iri in self.rows | other.rows if self.rows.get(iri) != other.rows.get(iri)]

    def source(self, iri: str) -> Tag:
        return self.heads[iri].tag if iri in self.heads else self.snapshot.base.model.derivation.tags[iri]

    @cached_property
    def order(self) -> list[str]:
        """Tags with a decision to look at again, then the open ones by what a decision gains, then the settled."""
        saved, model = self.snapshot.base.saved, self.snapshot.bridge.model
        is_as_saved = not self.snapshot.filed.entries
        by_gain = (row.tag for row in (saved.order if is_as_saved else ReviewOrder(model, saved.counts)).rows)
        doubted = (iri for iri, rows in self.rows.items() if any(row.another_look for row in rows))
        iris = (*doubted, *(listed_iri(tag) if tag.is_unlisted else tag.iri for tag in by_gain), *self.rows)
        return [iri for iri in dict.fromkeys(iris) if iri in self.rows]

    def _head_rows(self) -> Iterator[ReviewRow]:
        model = self.snapshot.bridge.model
        targets = model.derivation.targets
        for iri, (answers, _) in zip(self.heads, model.answers([*self.heads.values()]), strict=True):
            if answers:
                target, confidence, how, *_ = answers[0][0]
                yield ReviewRow(
                    iri, targets[target].iri, Relation.BROAD, "proposed", round(confidence, 2), how
                )
            else:
                yield ReviewRow(iri, None, None, "unmatched", None, "")


def _aligned_rows(snapshot: Snapshot) -> Iterator[ReviewRow]:
    alignment = align_under(snapshot.bridge.model, snapshot.verdicts)
    filed = {key_of(row) for row in snapshot.filed if not row.denies}
    dropped = [clash for clash in alignment.dropped if clash.pair.reviewed]
    clashes = {key_of(clash.pair): clash.reason for clash in dropped}
    for row in (*alignment, *(clash.pair for clash in dropped)):
        if row.reviewed:
            yield _decided(row, filed, clashes)
        elif isinstance(row, Pair):
            yield ReviewRow(row.subject, row.object, row.relation, "proposed", row.confidence, row.comment)
        elif not any(subject == row.subject for subject, _ in clashes):
            yield ReviewRow(row.subject, None, None, "unmatched", None, row.comment)


def _decided(row: Row, filed: Container[Key], clashes: Mapping[Key, str]) -> ReviewRow:
    key = key_of(row)
    marks = key not in filed, clashes.get(key), row.recheck or None
    if isinstance(row, NoMatch):
        return ReviewRow(row.subject, None, None, "no-match", None, row.comment, *marks)
    status: Status = "rejected" if row.negated else "accepted"
    return ReviewRow(row.subject, row.object, row.relation, status, None, row.comment, *marks)
