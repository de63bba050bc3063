"""Decisions that a new version puts in doubt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from genrebridge.alignment.formats.pairs import Pair, Relation
from genrebridge.alignment.overruling import object_of
from genrebridge.alignment.relations.proposals import propose
from genrebridge.alignment.stored import with_only_decisions
from genrebridge.model.model import Model
from genrebridge.ontology.namespaces import local_name
from genrebridge.text.labels import folded
from genrebridge.versions.carrying import Carried
from genrebridge.versions.succession import Succession, Successions


class Rechecks:
    def __init__(self, old: Model, new: Model, successions: Successions, carried: Sequence[Carried]) -> None:
        self._models, self._successions = (old, new), successions
        self._judged = {(each.new.subject, object_of(each.new)) for each in carried}
        self._subjects = [{each.old.subject for each in carried}, {each.new.subject for each in carried}]

    def about(self, decision: Carried) -> str:
        """Why a person should look at it again. It is empty if nothing that it rests on has changed."""
        old, new, _ = decision
        target = self._successions.target
        reasons = [*_changes(self._successions.of_subject(old), old.subject, new.subject)]
        if not old.of_target:
            reasons += _changes(target, object_of(old), object_of(new))
            reasons += self._better_candidates(decision)
        return "; ".join(reasons)

    def _better_candidates(self, decision: Carried) -> Iterator[str]:
        """Namesakes that were not proposed when a person settled for no match, or for a looser one."""
        old, new, _ = decision
        if new.denies or (isinstance(new, Pair) and (new.negated or new.relation is Relation.EXACT)):
            return
        before, after = self._equivalents
        known = {heir for pair in before[old.subject] for heir in self._successions.target.heirs(pair.object)}
        for pair in after[new.subject]:
            if pair.object not in known and (new.subject, pair.object) not in self._judged:
                yield f"new {pair.relation} candidate '{pair.object_label}'"

    @cached_property
    def _equivalents(self) -> list[dict[str, list[Pair]]]:
        """For each bridge, the exact and close pairs that the decided tags would have with no decision."""
        found: list[dict[str, list[Pair]]] = []
        for model, subjects in zip(self._models, self._subjects, strict=True):
            found.append(defaultdict(list))
            undecided = with_only_decisions(model, ())
            tags = undecided.anchored(tag for tag in model.derivation.sources if tag.iri in subjects)
            proposed = (each for tag in tags for each in propose(undecided, [tag]))
            for pair in (pair for each in proposed for pair in (*each.answers, *each.further)):
                if pair.relation in (Relation.EXACT, Relation.CLOSE):
                    found[-1][pair.subject].append(pair)
        return found


def _changes(vocabulary: Succession, before: str, after: str) -> Iterator[str]:
    was, now = vocabulary.old.concepts.get(before), vocabulary.new.concepts.get(after)
    if now and after != vocabulary.now(before):
        yield f"'{was.name if was else local_name(before)}' is replaced by '{now.name}'"
    elif was and now:
        if folded(was.label) != folded(now.label):
            yield f"'{was.label}' is now called '{now.label}'"
        if vocabulary.has_moved(before):
            yield f"'{now.label}' has moved"
        if after in vocabulary.new.successors and before not in vocabulary.old.successors:
            yield f"'{now.label}' is deprecated"
