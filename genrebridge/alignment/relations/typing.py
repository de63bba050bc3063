"""A SKOS relation for each answer that a translation gives."""

from collections import Counter
from collections.abc import Iterator, Sequence

from genrebridge.alignment.formats.pairs import Justification, Relation
from genrebridge.alignment.relations.proposals import Proposal
from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.placing import SAME, Way
from genrebridge.model.answers import Answer
from genrebridge.model.model import Model

_RELATIONS = {
    **dict.fromkeys(SAME, Relation.EXACT),
    **dict.fromkeys((Way.BROADER, Way.PARENT, Way.PLACE, Way.WORD, Way.CARRIED), Relation.BROAD),
    Way.NARROWER: Relation.NARROW,
}


def propose(model: Model, sources: Sequence[AnchoredTag], least: float) -> list[Proposal]:
    """The answers of one vocabulary's tags. Tags of a hierarchy that share an exact match are only close to it."""
    proposals = [
        proposal
        for source, (answers, _) in zip(sources, model.answers(sources), strict=True)
        for proposal in _typed(model, source, [term[0] for term in answers if term[0].confidence >= least])
    ]
    exact = Counter(
        each.target for each in proposals if each.relation is Relation.EXACT and each.source.parents
    )
    return [
        each._replace(relation=Relation.CLOSE)
        if each.relation is Relation.EXACT and exact[each.target] > 1
        else each
        for each in proposals
    ]


def _typed(model: Model, source: AnchoredTag, answers: Sequence[Answer]) -> Iterator[Proposal]:
    for answer in {answer.target: answer for answer in answers if answer.way is not Way.DECIDED}.values():
        relation = _RELATIONS.get(answer.way, Relation.RELATED)
        if len({each.target for each in answers}) > 1:
            relation = Relation.NARROW if relation is Relation.EXACT else Relation.RELATED
        justification = Justification.LEXICAL if answer.way is Way.SAME_NAME else Justification.CHAINING
        target = model.derivation.anchored_targets[answer.target]
        yield Proposal(source, relation, target, answer.confidence, justification, answer.how)
