"""A bridge's alignment: the matcher's proposals and people's decisions, consistent and in order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from genrebridge.alignment.formats.clashes import repair
from genrebridge.alignment.formats.pairs import Alignment, NoMatch, Pair, Relation, Row
from genrebridge.alignment.measures import BridgeMeasures
from genrebridge.alignment.naming import scheme_iris, set_metadata
from genrebridge.alignment.overruling import within_denials
from genrebridge.alignment.relations.anchors import anchor_pairs
from genrebridge.alignment.relations.links import Links
from genrebridge.alignment.relations.proposals import Proposal
from genrebridge.alignment.relations.typing import propose
from genrebridge.alignment.stored import stored_decisions
from genrebridge.model.model import Model
from genrebridge.ontology.namespaces import DBR, PIVOT_GRAPH
from genrebridge.ontology.tags import Tag
from genrebridge.translation.assignment import least_confidence

_RANK = {relation: rank for rank, relation in enumerate(Relation)}
_ALIGNED: WeakKeyDictionary[Model, dict[bool, Alignment]] = WeakKeyDictionary()  # a model never changes


def align(model: Model, *, all_pairs: bool = False, measures: BridgeMeasures | None = None) -> Alignment:
    """At least one row for each source tag: its pairs, the best first, or else a `NoMatch`.

    A source that came from an item table is listed by frequency, with just the best proposal for each tag
    unless `all_pairs` is set.
    """
    known = _ALIGNED.setdefault(model, {})
    if all_pairs not in known:
        known[all_pairs] = _align(model, measures or BridgeMeasures(model), all_pairs)
    return known[all_pairs]


def _align(model: Model, measures: BridgeMeasures, all_pairs: bool) -> Alignment:
    derivation = model.derivation
    tags = {tag.iri: tag for tag in derivation.sources}
    decisions = [
        replace(row, reviewed=True, subject_label=tags[row.subject].name)
        for row in stored_decisions(model)
        if not row.denies
        and row.subject in tags
        and (isinstance(row, NoMatch) or row.object in derivation.target_index)
    ]
    vocabularies = _vocabularies(tags.values())
    proposed = [
        _pair(proposal)
        for each in vocabularies
        for proposal in propose(model, model.anchored(each), least_confidence(model, None))
    ]
    proposed = list(within_denials(proposed, stored_decisions(model)))
    background = Links(model.graph).background((*derivation.sources, *derivation.targets), decisions)
    kept, dropped = repair([*Alignment(tuple(decisions)).pairs, *proposed], background)

    found: dict[str, list[Row]] = defaultdict(list)
    for row in (*kept, *(row for row in decisions if isinstance(row, NoMatch) or row.negated)):
        found[row.subject].append(row)
    for tag in tags.values():
        found[tag.iri] = sorted((_weighed(row, tag, model, measures) for row in found[tag.iri]), key=_order)
    for tag in (tag for each in vocabularies if not all_pairs and _is_counted_list(each) for tag in each):
        found[tag.iri] = _best_only(found[tag.iri])
    metadata = set_metadata(model)
    return Alignment(tuple(_listed(model, found, metadata.object_source)), metadata, tuple(dropped))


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


def _pair(proposal: Proposal) -> Pair:
    source, target = proposal.source.tag, proposal.target.tag
    return Pair(
        source.iri,
        proposal.relation,
        target.iri,
        subject_label=source.name,
        object_label=target.name,
        confidence=round(proposal.confidence, 2),
        justification=proposal.justification,
        comment=proposal.reason,
    )


def _weighed(row: Row, source: Tag, model: Model, measures: BridgeMeasures) -> Row:
    if isinstance(row, NoMatch):
        return row
    target = model.derivation.targets[model.derivation.target_index[row.object]]
    weight = min(max(measures.prior(source, row.object), 0.0), 1.0)
    return replace(row, object_label=target.name, similarity=round(weight, 3))


def _order(row: Row) -> tuple[object, ...]:
    if isinstance(row, NoMatch):
        return (False,)
    return row.negated, _RANK[row.relation], -(row.confidence or 0), -(row.similarity or 0), row.object


def _best_only(rows: list[Row]) -> list[Row]:
    """All decisions, and the best proposal unless one of them already gives the answer."""
    decided = [row for row in rows if row.reviewed]
    answered = any(isinstance(row, NoMatch) or not row.negated for row in decided)
    return decided if answered else [*(row for row in rows if not row.reviewed)][:1] + decided


def _listed(model: Model, found: Mapping[str, list[Row]], object_source: str) -> Iterator[Row]:
    """The rows in the order of their tags, with what each row says about its tag."""
    schemes, sources = scheme_iris(model), {tag.iri: tag for tag in model.derivation.sources}
    for tags in _vocabularies(sources.values()):
        for tag in sorted(tags, key=lambda tag: -(tag.count or 0)) if _is_counted_list(tags) else tags:
            rows = found.get(tag.iri, [])
            if all(isinstance(row, Pair) and row.negated for row in rows):
                rows = [NoMatch(tag.iri, subject_label=tag.name), *rows]
            for row in rows:
                yield replace(
                    row, subject_source=schemes[tag.system], object_source=object_source, items=tag.count
                )
