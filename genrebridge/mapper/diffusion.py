"""The default mapping: anchors diffuse over the typed pivot, and broader genres follow from narrower ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.counterparts import SAME_CONCEPT, Counterparts
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.implication import Implication
from genrebridge.mapper.meaning_view import Meanings, MeaningView
from genrebridge.mapper.pivot_graph import EDGE_KINDS
from genrebridge.mapper.word_view import WordView
from genrebridge.numeric.arrays import Dense, Sparse, inverse, scale_rows, weight_matrix

_TAGS_AT_ONCE = 128  # keeps a block of diffused vectors in the processor's cache
_TIE_BREAK = 0.01


@dataclass(frozen=True)
class DiffusionParameters:
    """The mapping's constants. A bridge saves them, so that it scores alike in every release."""

    # Edge weights, and how much survives each of the steps.
    subgenre: float = 1.0
    fusion: float = 0.7
    head: float = 0.7
    origin: float = 0.35
    related: float = 0.8
    retention: float = 0.85
    steps: int = 5
    # What diffuses beside a tag's anchors: its parents' anchors, and the concepts that share its words.
    lineage: float = 0.35
    words_if_named: float = 0.3
    words_if_unnamed: float = 1.0
    # The share of the words' own cosine in the likeness, and the least that makes an unanchored tag a genre.
    word_share: float = 0.1
    word_evidence: float = 0.5
    # A target tag's likeness grows with this power of its degree in the pivot.
    prominence: float = 0.12
    unnamed_prominence: float = (
        0.7  # and by this factor if the pivot lacks it, for it is narrower than its anchors
    )
    downward: float = 0.65  # what is left of it where the target tag is narrower than the tag
    # The support for a genre that the tag lists, and its decay for each step up from there.
    implication: float = 0.7
    decay: float = 0.5
    most_steps_up: int = 8
    # A score this low is no support, and a tag whose best is under the second has no place in the target.
    floor: float = 0.02
    least_support: float = 0.1


class DiffusionPrior:
    """score = 0.88 · (1 − (1 − likeness) · (1 − implication)), and 0.9 or more for a counterpart.

    Likeness is the cosine of two tags' diffused anchors, mixed with that of their words. It is
    damped toward narrower tags. Implication runs upward only, through the pivot and both hierarchies.
    """

    whole_item = True

    def __init__(
        self, derivation: Derivation, parameters: DiffusionParameters, meanings: MeaningView | None = None
    ) -> None:
        self._parameters = p = parameters
        self._meanings = meanings
        self.floor = p.floor
        pivot = derivation.pivot
        self._concepts = pivot.index
        edges = pivot.upward({kind: getattr(p, kind) for kind in EDGE_KINDS})
        edges = edges.maximum(edges.T)
        degree: Dense = edges.sum(axis=1)
        balance = np.sqrt(inverse(degree) * p.retention)
        self._step = scale_rows(scale_rows(edges, balance).T.tocsr(), balance)

        self._targets = targets = derivation.anchored(derivation.targets)
        self._target_index = derivation.target_index
        self._counterparts = Counterparts(derivation, targets)
        self._implication = Implication(derivation, targets, p.decay, p.most_steps_up)
        self._words = WordView(derivation, targets)
        self._target_seeds = sparse.vstack(
            [self._unit_seeds(block) for block in _blocks(targets)], format="csr"
        )

        degrees = [
            [degree[pivot.index[a.concept]] for a in target.anchors if target.named] for target in targets
        ]
        prominence = np.array([max(each, default=0.5) + 1 for each in degrees]) ** p.prominence
        self.prominence: Dense = (prominence / prominence.max()).astype(np.float32)
        self.prominence[[not target.named for target in targets]] *= p.unnamed_prominence

    def rows(self, tags: Sequence[AnchoredTag]) -> Dense:
        rows = np.empty((len(tags), len(self._targets)), np.float32)
        for number, block in enumerate(_blocks(tags)):
            rows[number * _TAGS_AT_ONCE :][: len(block)] = self._rows(block)
        return rows

    def _rows(self, tags: Sequence[AnchoredTag]) -> Dense:
        p = self._parameters
        counterparts = [self._counterparts.of(tag) for tag in tags]
        tags = [self._borrowing(tag, found) for tag, found in zip(tags, counterparts, strict=True)]
        words = self._words.vectors(tags)
        meanings = self._meanings.read(tags) if self._meanings else None
        seeds = self._seeds(tags, words, meanings)
        vectors = self._diffuse(seeds.T.toarray(order="C"))
        vectors *= _inverse_lengths(vectors)
        # Diffusion is symmetric, so spreading these once more spares spreading and keeping the target's.
        likeness = np.ascontiguousarray((self._target_seeds @ self._diffuse(vectors)).T)
        shared_words = self._words.likeness(words)
        likeness += p.word_share * (shared_words - likeness)
        is_genre = (shared_words.max(axis=1) >= p.word_evidence) & self._words.may_be_genres(tags)
        is_genre |= [bool(tag.anchors or found) for tag, found in zip(tags, counterparts, strict=True)]
        if meanings:
            likeness += meanings.share * (meanings.likeness - likeness)
            is_genre |= meanings.understood

        same = weight_matrix(counterparts, self._target_index)
        broader = self._implication.broader(tags, same)
        alike = likeness * self.prominence
        narrower = self._implication.narrower(tags).nonzero()
        alike[narrower] *= np.where(broader[narrower] < 1, p.downward, 1)
        rows: Dense = 1 - (1 - alike) * (1 - p.implication * broader)
        rows *= (SAME_CONCEPT - 2 * _TIE_BREAK) * is_genre[:, None].astype(np.float32)
        sources, targets = same.nonzero()
        rows[sources, targets] = np.minimum(same.data + 2 * _TIE_BREAK * likeness[sources, targets], 1)
        rows[rows.max(axis=1) < p.least_support] = 0
        return rows

    def _borrowing(self, tag: AnchoredTag, counterparts: dict[str, float]) -> AnchoredTag:
        """A tag that the pivot lacks takes the anchors of a counterpart that has better ones."""
        if counterparts:
            target = self._targets[
                self._target_index[max(sorted(counterparts), key=counterparts.__getitem__)]
            ]
            if not tag.anchors or (target.named and not tag.named):
                return replace(tag, anchors=target.anchors)
        return tag

    def _unit_seeds(self, tags: Sequence[AnchoredTag]) -> Sparse:
        """Seeds that diffuse to vectors of length one."""
        seeds = self._seeds(
            tags, self._words.vectors(tags), self._meanings.read(tags) if self._meanings else None
        )
        return scale_rows(seeds, _inverse_lengths(self._diffuse(seeds.T.toarray(order="C"))))

    def _seeds(self, tags: Sequence[AnchoredTag], words: Sparse, meanings: Meanings | None) -> Sparse:
        """Tags by concepts: where diffusion starts."""
        p = self._parameters
        rows = []
        for tag in tags:
            row = {anchor.concept: anchor.weight for anchor in tag.anchors}
            for generation, anchors in enumerate(tag.lineage, 1):
                for concept, weight, _ in anchors:
                    row[concept] = row.get(concept, 0.0) + weight * p.lineage**generation
            rows.append(row)
        shares = np.array([p.words_if_named if tag.named else p.words_if_unnamed for tag in tags])
        seeds: Sparse = weight_matrix(rows, self._concepts) + self._words.concepts(scale_rows(words, shares))
        return seeds + meanings.seeds if meanings else seeds

    def _diffuse(self, columns: Dense) -> Dense:
        """Σ Aᵏ·columns, with A the degree-normalised edges times the retention."""
        spread = columns
        for _ in range(self._parameters.steps):
            spread = self._step @ spread
            spread += columns
        return spread


def _blocks(tags: Sequence[AnchoredTag]) -> Iterator[Sequence[AnchoredTag]]:
    return (tags[start : start + _TAGS_AT_ONCE] for start in range(0, len(tags), _TAGS_AT_ONCE))


def _inverse_lengths(columns: Dense) -> Dense:
    # Summed in double precision, so that a column's length does not depend on how many stand beside it.
    return inverse(np.sqrt(np.einsum("ij,ij->j", columns, columns, dtype=np.float64)))
