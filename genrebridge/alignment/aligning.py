"""A bridge's alignment: the matcher's proposals and people's decisions, consistent and in order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from genrebridge.alignment.formats.clashes import repair
from genrebridge.alignment.formats.pairs import (
    RELATION_RANK,
    Alignment,
    NoMatch,
    Pair,
    Row,
    is_accepted,
)
from genrebridge.alignment.measures import BridgeMeasures
from genrebridge.alignment.naming import scheme_iris, set_metadata
from genrebridge.alignment.overruling import within_denials
from genrebridge.alignment.relations.anchors import anchor_pairs
from genrebridge.alignment.relations.links import Links
from genrebridge.alignment.relations.proposals import propose
from genrebridge.alignment.stored import stored_decisions
from genrebridge.model.model import Model
from genrebridge.ontology.namespaces import DBR, PIVOT_GRAPH
from genrebridge.ontology.tags import Tag

# A model never changes. The keys say whether all pairs are in, and whether they are weighed.
_ALIGNED: WeakKeyDictionary[Model, dict[tuple[bool, bool], Alignment]] = WeakKeyDictionary()


def align(model: Model, *, all_pairs: bool = False, measures: BridgeMeasures | None = None) -> Alignment:
    """At least one row for each source tag: its decisions, its answers and its further pairs, or else a `NoMatch`.

    A source that came from an item table is listed by frequency, and has further pairs only with `all_pairs`.
    With `measures`, each pair has the prior's weight as its similarity.
    """
    known, key = _ALIGNED.setdefault(model, {}), (all_pairs, measures is not None)
    if key not in known:
        known[key] = (
            _weighed(align(model, all_pairs=all_pairs), model, measures)
            if measures
            else align_under(model, stored_decisions(model), all_pairs=all_pairs)
        )
    return known[key]


def align_under(model: Model, stored: Sequence[Row], *, all_pairs: bool = False) -> Alignment:
    """The same for a model that scores by these decisions, whether or not its graph holds them."""
    derivation = model.derivation
    decisions = sorted(_named(stored, model), key=_order)
    decided = {(row.subject, row.object) for row in decisions if isinstance(row, Pair)}
    answers: list[Pair] = []
    further: list[Pair] = []
    answers_only: set[str] = set()  # the tags that show no further pairs
    for tags in _vocabularies(derivation.sources):
        for each in propose(model, model.anchored(tags)):
            answers += (pair for pair in each.answers if (pair.subject, pair.object) not in decided)
            further += each.further
        answers_only.update(tag.iri for tag in (tags if not all_pairs and _is_counted_list(tags) else ()))
    written = {(pair.subject, pair.object) for pair in answers}
    kept, dropped = repair(
        [*Alignment(tuple(decisions)).pairs, *within_denials([*answers, *further], stored)],
        Links(model.graph).background((*derivation.sources, *derivation.targets), decisions),
        needed=lambda pair: (pair.subject, pair.object) in written,
    )
    found: dict[str, list[Row]] = defaultdict(list)
    for pair in kept:
        if (
            pair.reviewed
            or pair.subject not in answers_only
            or pair.subject not in found
            or (pair.subject, pair.object) in written
        ):
            found[pair.subject].append(pair)
    for row in (row for row in decisions if not is_accepted(row)):
        found[row.subject].append(row)
    metadata = set_metadata(model)
    return Alignment(tuple(_listed(model, found, metadata.object_source)), metadata, tuple(dropped))


def _named(decisions: Iterable[Row], model: Model) -> Iterator[Row]:
    """The decisions that fix a score between the bridge's present tags, with their names."""
    derivation = model.derivation
    sources = {tag.iri: tag for tag in derivation.sources}
    for row in decisions:
        if row.subject in sources and not row.denies:
            said: dict[str, Any] = {"reviewed": True, "subject_label": sources[row.subject].name}
            if isinstance(row, Pair):
                if row.object not in derivation.target_index:
                    continue
                said["object_label"] = derivation.targets[derivation.target_index[row.object]].name
            yield row if all(getattr(row, name) == said[name] for name in said) else replace(row, **said)


def _weighed(alignment: Alignment, model: Model, measures: BridgeMeasures) -> Alignment:
    rows, places = list(alignment.rows), defaultdict(list)
    for place, row in enumerate(rows):
        if isinstance(row, Pair):
            places[row.subject].append((place, row.object))
    for tag in model.derivation.sources:  # the order in which weights are computed
        for place, target in places[tag.iri]:
            weight = min(max(measures.prior(tag, target), 0.0), 1.0)
            rows[place] = replace(rows[place], similarity=round(weight, 3))
    return replace(alignment, rows=tuple(rows))


def align_anchors(model: Model) -> Alignment:
    """The source tags' anchors, as pairs with DBpedia; or with the pivot, if that has no link to DBpedia."""
    derivation = model.derivation
    resources: dict[str, list[str]] = defaultdict(list)
    for concept, resource in derivation.knowledge.graph.rows("alignment/dbpedia"):
        resources[concept.value].append(resource.value)
    published = {iri: [iri] if iri in each else sorted(each) for iri, each in resources.items()}
    name, scheme = ("dbpedia", DBR) if published else ("pivot", PIVOT_GRAPH)
    published = published or {iri: [iri] for iri in derivation.pivot.iris}
    pairs = [
        pair
        for source in model.anchored(derivation.sources)
        for pair in anchor_pairs(source, derivation, published)
    ]
    kept, dropped = repair(dict.fromkeys(pairs), Links(model.graph).background(derivation.sources, ()))
    found: dict[str, list[Row]] = defaultdict(list)
    for pair in sorted(kept, key=_order):
        found[pair.subject].append(pair)
    metadata = set_metadata(model)
    metadata = replace(metadata, id=f"{metadata.id.rpartition('-to-')[0]}-to-{name}", object_source=scheme)
    return Alignment(tuple(_listed(model, found, scheme)), metadata, tuple(dropped))


def _vocabularies(tags: Iterable[Tag]) -> list[list[Tag]]:
    by_system: dict[str, list[Tag]] = defaultdict(list)
    for tag in tags:
        by_system[tag.system].append(tag)
    return list(by_system.values())


def _is_counted_list(tags: Sequence[Tag]) -> bool:
    """Whether a vocabulary is the distinct tags of an item table."""
    return any(tag.count is not None for tag in tags) and not any(tag.parents for tag in tags)


def _order(row: Row) -> tuple[object, ...]:
    if isinstance(row, NoMatch):
        return (False,)
    return (
        row.negated,
        RELATION_RANK[row.relation],
        -(row.confidence or 0),
        -(row.similarity or 0),
        row.object,
    )


def _listed(model: Model, found: Mapping[str, list[Row]], object_source: str) -> Iterator[Row]:
    """The rows in the order of their tags, with what each row says about its tag."""
    schemes, sources = scheme_iris(model), {tag.iri: tag for tag in model.derivation.sources}
    for tags in _vocabularies(sources.values()):
        for tag in sorted(tags, key=lambda tag: -(tag.count or 0)) if _is_counted_list(tags) else tags:
            rows = found.get(tag.iri, [])
            if all(isinstance(row, Pair) and row.negated for row in rows):
                rows = [NoMatch(tag.iri, subject_label=tag.name), *rows]
            scheme = schemes[tag.system]
            for row in rows:
                is_said = (row.subject_source, row.object_source, row.items) == (
                    scheme,
                    object_source,
                    tag.count,
                )
                yield (
                    row
                    if is_said
                    else replace(row, subject_source=scheme, object_source=object_source, items=tag.count)
                )
