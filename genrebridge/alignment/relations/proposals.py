"""A pair that one kind of evidence puts forward."""

from collections.abc import Callable
from typing import NamedTuple

from genrebridge.alignment.formats.pairs import Justification, Relation
from genrebridge.alignment.relations.senses import Sense

Weight = Callable[[Sense, Sense], float]  # the prior's, from a source tag to a target tag


class Proposal(NamedTuple):
    source: Sense
    relation: Relation
    target: Sense
    confidence: float
    justification: Justification
    reason: str

    @property
    def ends(self) -> tuple[str, str]:
        return self.source.tag.iri, self.target.tag.iri
