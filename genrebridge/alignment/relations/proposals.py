"""A typed pair that the matcher or the data put forward."""

from typing import NamedTuple

from genrebridge.alignment.formats.pairs import Justification, Relation
from genrebridge.mapper.anchored import AnchoredTag


class Proposal(NamedTuple):
    source: AnchoredTag
    relation: Relation
    target: AnchoredTag
    confidence: float
    justification: Justification
    reason: str

    @property
    def ends(self) -> tuple[str, str]:
        return self.source.tag.iri, self.target.tag.iri
