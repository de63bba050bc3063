"""The source tags' anchors, as typed pairs with the pivot's concepts or with DBpedia's."""

from collections.abc import Iterator, Mapping, Sequence

from genrebridge.alignment.formats.pairs import Justification, Pair, Relation
from genrebridge.mapper.anchored import AnchoredTag, Rule
from genrebridge.mapper.derivation import Derivation

_MOST_GUESSES = 3  # for a tag that the paper's rules anchor to many concepts


def anchor_pairs(
    source: AnchoredTag, derivation: Derivation, published: Mapping[str, Sequence[str]]
) -> list[Pair]:
    """`published` gives the IRIs to write for a concept. One with none gives way to its nearest ancestor."""
    pairs: dict[str, Pair] = {}
    confidences = derivation.parameters.numbers("export-anchor")
    anchors = {anchor.concept: anchor for anchor in source.anchors}
    for concept, relation in _typed(source):
        climbs = relation in (Relation.EXACT, Relation.CLOSE, Relation.BROAD)
        nearest = next(
            (
                each
                for each in (derivation.paths.above(concept) if climbs else [concept])
                if each in published
            ),
            None,
        )
        for iri in published[nearest] if nearest else ():
            pair = Pair(
                source.tag.iri,
                relation if nearest == concept else Relation.BROAD,
                iri,
                subject_label=source.tag.name,
                object_label=derivation.pivot.label(nearest or concept),
                confidence=confidences[relation if nearest == concept else Relation.CLOSE],
                similarity=anchors[concept].weight,
                justification=Justification.LEXICAL,
                comment=f"anchored by the {anchors[concept].rule.value} rule",
            )
            pairs.setdefault(iri, pair)
    return list(pairs.values())


def _typed(source: AnchoredTag) -> Iterator[tuple[str, Relation]]:
    if not source.meanings:  # the paper's anchors
        named = Relation.EXACT if len(source.anchors) == 1 else Relation.CLOSE
        yield from (
            (each.concept, named if source.named else Relation.RELATED)
            for each in source.anchors[:_MOST_GUESSES]
        )
    is_list = len({meaning.senses for meaning in source.meanings}) > 1
    for meaning in source.meanings:
        relation = Relation.EXACT if len(meaning.senses) == 1 else Relation.CLOSE
        if not meaning.named:
            relation = Relation.RELATED if is_list or meaning.rule is Rule.HINT else Relation.BROAD
        elif is_list:
            relation = Relation.NARROW
        yield from ((sense, relation) for sense in meaning.senses[:1])
