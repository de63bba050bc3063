"""Decisions and weights, taken from the tags of one version to those of the next."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from genrebridge.alignment.formats.pairs import NoMatch, Pair, Relation, Row, is_accepted
from genrebridge.alignment.overruling import overruled
from genrebridge.model.model import Model
from genrebridge.ontology.own_weights import OwnWeights
from genrebridge.versions.succession import Succession, Successions


class Carried(NamedTuple):
    """An old decision, and one that it becomes."""

    old: Row
    new: Row
    is_inherited: bool  # a deprecated concept passed it on


def carried_decisions(
    rows: Iterable[Row], successions: Successions, genres: Mapping[str, str]
) -> Iterator[Carried]:
    """Each decision for each heir of its tags. No part of a concept that was split is an exact match for the whole."""
    for row in rows:
        own = successions.of_subject(row)
        subjects = own.heirs(row.subject)
        for subject in subjects:
            is_inherited = subject != own.now(row.subject)
            if isinstance(row, NoMatch):
                yield Carried(row, replace(row, subject=subject), is_inherited)
            elif row.of_target:
                yield Carried(
                    row,
                    replace(row, subject=subject, object=genres.get(row.object, row.object)),
                    is_inherited,
                )
            else:
                objects = successions.target.heirs(row.object)
                is_split = (
                    len(subjects) * len(objects) > 1 and row.relation is Relation.EXACT and not row.negated
                )
                for target in objects:
                    pair = replace(row, subject=subject, object=target)
                    pair = _retyped(pair, Relation.CLOSE) if is_split else pair
                    yield Carried(row, pair, is_inherited or target != successions.target.now(row.object))


def in_order_of_force(carried: Sequence[Carried]) -> list[Row]:
    """The rows that stand. An inherited one gives way to its heir's own, and an inherited denial to an acceptance."""
    inherited = [each.new for each in carried if each.is_inherited]
    denials = [row for row in inherited if not is_accepted(row)]
    merged = overruled(denials, filter(is_accepted, inherited))
    return overruled(merged, (each.new for each in carried if not each.is_inherited))


def carried_weights(weights: OwnWeights, successions: Successions) -> OwnWeights:
    """Where several pairs become one, it takes the highest weight."""
    carried: dict[str, dict[str, float]] = {}
    for source, row in weights.items():
        for heir in successions.of_source(source).heirs(source):
            known = carried.setdefault(heir, {})
            for target, weight in row.items():
                known.update(
                    {each: max(weight, known.get(each, weight)) for each in successions.target.heirs(target)}
                )
    return carried


def with_learning_of(old: Model, new: Model, successions: Successions) -> Model:
    """The new model, with what the old one learned under the IRIs that its tags have now."""
    learned, counts = old.learned, old.cooccurrence
    if learned:
        sources = _passed_on(learned.sources, successions.of_source, learned.has_seen)
        targets = _passed_on(learned.targets, lambda _: successions.target, lambda _: True)
        learned = replace(learned, sources=sources, targets=targets).for_targets(
            list(new.derivation.target_index)
        )
    if counts:
        sources = _passed_on(counts.sources, successions.of_source, lambda _: True)
        counts = replace(
            counts,
            sources=sources,
            targets=_passed_on(counts.targets, lambda _: successions.target, lambda _: True),
        )
    return new.with_learning(learned, counts)


def _passed_on(
    iris: Sequence[str], vocabulary: Callable[[str], Succession], has_weights: Callable[[str], bool]
) -> tuple[str, ...]:
    """Each IRI as it is now. A sole heir of one concept takes its place, unless it has weights of its own."""
    now = [vocabulary(iri).now(iri) for iri in iris]
    heirs = [vocabulary(iri).heirs(iri) if has_weights(iri) else () for iri in iris]
    claims = Counter(heir for each in heirs for heir in each)
    positions = {iri: at for at, iri in enumerate(now)}
    for at, each in enumerate(heirs):
        if len(each) == 1 and claims[each[0]] == 1:
            if each[0] in positions:  # it was listed, but no item held it
                now[positions[each[0]]] = now[at]
            now[at] = each[0]
    return tuple(now)


def _retyped(pair: Pair, relation: Relation) -> Pair:
    slots = tuple(slot for slot in pair.slots if not slot[0].startswith("predicate_"))
    return replace(pair, relation=relation, slots=slots)
