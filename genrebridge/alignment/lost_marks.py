"""Telling proposals from edits in a sheet of ours whose `other` column was deleted."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from genrebridge.alignment.formats.pairs import Pair, Relation, Row, by_hand
from genrebridge.alignment.formats.terms import NO_TERM, comment_check
from genrebridge.alignment.resolution import RowResolver


class LostMarks:
    """Compares each row with what the bridge itself proposes for its subject."""

    def __init__(self, proposals: Iterable[Row], resolver: RowResolver) -> None:
        self._own_iri = resolver.own_iri
        self._proposals: dict[str, list[Pair]] = defaultdict(list)
        for row in proposals:
            self._proposals[row.subject].append(_as_pair(row))

    def restore(self, row: Row) -> Row:
        """The row as it would have been read with its mark. One that we never proposed has none."""
        ours = self._proposals.get(self._own_iri(row.subject), [])
        read = _as_pair(row)
        target, comment = self._own_iri(read.object), comment_check(row.comment)
        origins = (
            *(each for each in ours if (each.relation, each.object) == (read.relation, target)),
            *(each for each in ours if each.object == target),
            *(each for each in ours if read.object_label and each.object_label == read.object_label),
            *(each for each in ours if row.comment and comment_check(each.comment) == comment),
        )
        if not origins:
            return row
        origin = origins[0]
        edited = (origin.relation, origin.object) != (read.relation, target)
        same_comment = comment_check(origin.comment) == comment
        return replace(
            by_hand(row) if edited else row,
            proposed_object=read.object if origin.object == target else origin.object,
            label_changed=read.object_label != origin.object_label,
            comment="" if edited and same_comment else row.comment,
            comment_changed=not same_comment,
        )


def _as_pair(row: Row) -> Pair:
    return row if isinstance(row, Pair) else Pair(row.subject, Relation.EXACT, NO_TERM, comment=row.comment)
