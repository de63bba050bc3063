"""A fitted bridge's answers: the graph's, revised by the annotations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.routes import SAME, Way
from genrebridge.model.answers import Answer, Answers
from genrebridge.model.cooccurrence import Cooccurrence
from genrebridge.model.scorer import Scorer, TagTable
from genrebridge.ontology.parameters import Parameters

FIXED = SAME | {Way.DECIDED, Way.CARRIED}  # answers that no data overrule
LEARNED = "learned from your annotations"
_EVEN = 0.5


class Revised(NamedTuple):
    answers: Answers
    near: frozenset[int] = frozenset()  # the target tags that can stand for the tag in an item's result


def revised(
    tags: Sequence[AnchoredTag],
    answers: Sequence[Answers],
    scorer: Scorer,
    counts: Cooccurrence | None,
    parameters: Parameters,
    table: TagTable | None,
) -> list[Revised]:
    """An answer's confidence moves toward how often it went with the tag, beside the tag's usual partner.

    Where that leaves it more likely wrong than right, a likelier target tag takes its place.
    Given the tags' `table`, each gets its near targets. Without, only those in doubt are scored.
    """
    worth, represented = parameters.number("write-graph-worth"), parameters.number("write-represented")
    found, doubtful = [], {}
    for at, (tag, terms) in enumerate(zip(tags, answers, strict=True)):
        items, shares = counts.shares(tag.tag.iri) if counts else (0, {})

        def moved(answer: Answer, items: int = items, shares: dict[str, float] = shares) -> Answer:
            share = shares.get(scorer.target_iris[answer.target], 0)
            chance = (answer.confidence * worth + items * share) / (worth + items)
            return answer._replace(
                confidence=max(chance, answer.confidence) if answer.way in FIXED else chance
            )

        terms = tuple(tuple(map(moved, term)) for term in terms)
        best = max((term[0].confidence for term in terms), default=0)
        if items and best < _EVEN and not any(term[0].way in FIXED for term in terms):
            doubtful[at] = best
        found.append(Revised(terms))
    if not (scored := range(len(tags)) if table else list(doubtful)):
        return found
    table = table or scorer.table([tags[at] for at in scored])
    alone = scorer.scores(scorer.values_alone(table))
    for at, chances, row in zip(scored, alone, table.rows, strict=True):
        terms, likeliest = found[at].answers, int(chances.argmax())
        if at in doubtful and doubtful[at] < chances[likeliest]:
            terms = ((Answer(likeliest, float(chances[likeliest]), LEARNED, Way.LEARNED),),)
        weights = row[: len(chances)] / max(row[len(chances)], 1e-9)
        near = np.flatnonzero((weights >= represented) | (chances >= _EVEN))
        found[at] = Revised(terms, frozenset(near.tolist()))
    return found
