"""The source tags' anchors, as typed pairs with the pivot's concepts or with DBpedia's."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from genrebridge.alignment.formats.pairs import Justification, Pair, Relation
from genrebridge.alignment.relations.genres import Genres
from genrebridge.alignment.relations.senses import Sense
from genrebridge.mapper.anchoring import Anchor, Rule

_CONFIDENCE = {
    Relation.EXACT: 0.95,
    Relation.CLOSE: 0.7,
    Relation.BROAD: 0.8,
    Relation.NARROW: 0.8,
    Relation.RELATED: 0.4,
}
_MOST_GUESSES = 3


def anchor_pairs(
    sense: Sense, anchors: Sequence[Anchor], genres: Genres, published: Mapping[str, Sequence[str]]
) -> list[Pair]:
    """`published` gives the IRIs to write for a concept. One with none gives way to an ancestor."""
    pairs: dict[str, Pair] = {}
    for concept, relation, weight in _typed(sense, anchors, genres):
        pair = Pair(
            sense.tag.iri,
            relation,
            concept,
            confidence=_CONFIDENCE[relation],
            similarity=weight,
            justification=Justification.LEXICAL,
            comment=f"anchored by the {anchors[0].rule.value} rule",
        )
        level, seen = [concept], {concept}
        while level and relation in (Relation.EXACT, Relation.CLOSE, Relation.BROAD):
            if any(each in published for each in level):
                break
            level = sorted({parent for each in level for parent in genres.parents(each)} - seen)
            seen.update(level)
            pair = replace(pair, relation=Relation.BROAD, confidence=_CONFIDENCE[Relation.CLOSE])
        for each in level:
            for iri in published.get(each, ()):
                pairs.setdefault(iri, replace(pair, object=iri, object_label=genres.label[each]))
    return list(pairs.values())


def _typed(
    sense: Sense, anchors: Sequence[Anchor], genres: Genres
) -> Iterator[tuple[str, Relation, float | None]]:
    weights = {anchor.concept: anchor.weight for anchor in anchors}
    members = [concept for words in sense.members for concept in genres.named(words)]
    if not anchors:
        return
    if sense.concepts or members or sense.under:
        for concepts, relation in (
            (sense.concepts, Relation.EXACT if sense.firm else Relation.CLOSE),
            (members, Relation.NARROW),
            (sense.under, Relation.BROAD),
        ):
            yield from ((concept, relation, weights.get(concept)) for concept in concepts)
        return
    for concept, weight, rule in anchors[:_MOST_GUESSES]:
        is_head = rule is Rule.PARTS and weight == anchors[0].weight and not sense.main.keeps_distance
        yield concept, Relation.BROAD if is_head else Relation.RELATED, weight
