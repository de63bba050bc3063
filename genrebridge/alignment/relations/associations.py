"""Related pairs, for tags that have no equivalent."""

from collections.abc import Iterator, Mapping

from genrebridge.alignment.formats.pairs import Justification, Relation
from genrebridge.alignment.relations.genres import Genres
from genrebridge.alignment.relations.proposals import Proposal
from genrebridge.alignment.relations.senses import Sense
from genrebridge.alignment.relations.sides import Side
from genrebridge.mapper.normaliser import Normaliser

_IN_THE_LABEL, _IN_THE_PIVOT = 0.6, 0.5
_MOST_MEANINGS = 2
_LEAST_SIMILARITY = 0.6


def in_label(source: Sense, targets: Side, genres: Genres, normaliser: Normaliser) -> Iterator[Proposal]:
    """The target tags for the other genres that the tag's label holds: `jazz` in `jazz trap`."""
    if source.members or len(source.concepts) > 1:
        return
    if source.concepts:  # the pivot must agree, since garage rock has nothing to do with garage
        concept = source.concepts[0]
        held = [other for other in genres.neighbours(concept) if genres.holds(concept, other)]
    else:
        parts = source.main.parts(normaliser)
        # An alias that qualifies the head is mostly a place: `scottish`, which alone means Scottish folk.
        named = (genres.named(words) for words, is_head in parts if is_head or genres.is_own_name(words))
        held = [concept for concepts in named if len(concepts) <= _MOST_MEANINGS for concept in concepts]
    for concept in held:
        reason = f"its label holds {genres.label[concept]}"
        for target, step in targets.entries.get(concept, {}).items():
            yield Proposal(
                source, Relation.RELATED, target, _IN_THE_LABEL * step, Justification.LEXICAL, reason
            )


def nearby(source: Sense, targets: Side, genres: Genres) -> Iterator[Proposal]:
    """The target tags for the tag's origins and relatives in the pivot."""
    for neighbour in genres.neighbours(source.concepts[0]) if len(source.concepts) == 1 else ():
        reason = f"the pivot links {genres.label[source.concepts[0]]} to {genres.label[neighbour]}"
        for target, step in targets.entries.get(neighbour, {}).items():
            yield Proposal(
                source, Relation.RELATED, target, _IN_THE_PIVOT * step, Justification.CHAINING, reason
            )


def similar(source: Sense, weights: Mapping[Sense, float]) -> Iterator[Proposal]:
    """The target tags to which the prior gives a high weight. That never shows more than relatedness."""
    for target, weight in weights.items():
        if weight >= _LEAST_SIMILARITY and source.main.words and target.main.words:
            confidence, justification = _IN_THE_PIVOT * min(weight, 1.0), Justification.SEMANTIC_SIMILARITY
            yield Proposal(source, Relation.RELATED, target, confidence, justification, "a high prior weight")
