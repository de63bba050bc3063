"""Tags as sentence embeddings: one more view, for tags that the pivot lacks and for other languages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.derivation import Derivation
from genrebridge.numeric.arrays import Dense, Sparse

if TYPE_CHECKING:
    from genrebridge.mapper.encoder import Encoder

_SAMPLED_NAMES = 512


class Embeddings:
    """The vectors of known texts. The encoder is loaded only for other texts."""

    def __init__(
        self, encoder_name: str, texts: Sequence[str] = (), vectors: NDArray[np.float16] | None = None
    ):
        self.encoder_name = encoder_name
        self._known = dict(zip(texts, () if vectors is None else vectors, strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        return Embeddings, (self.encoder_name, *self.table())

    @cached_property
    def _encoder(self) -> "Encoder":
        from genrebridge.mapper.encoder import Encoder

        return Encoder(self.encoder_name)

    def covering(self, derivation: Derivation) -> "Embeddings":
        """Embeddings that know every tag and pivot concept of a bridge."""
        labels = (*derivation.pivot.labels, *(tag.label for tag in derivation.tags.values()))
        texts = sorted({_text(derivation, label) for label in labels})
        vectors = self.of(texts)
        return Embeddings(
            self._encoder.name if "_encoder" in vars(self) else self.encoder_name, texts, vectors
        )

    def of(self, texts: Sequence[str]) -> NDArray[np.float16]:
        new = sorted(set(texts) - self._known.keys())
        encoded = dict(zip(new, self._encoder.encode(new).astype(np.float16), strict=True)) if new else {}
        return np.array([encoded[text] if text in encoded else self._known[text] for text in texts])

    def table(self) -> tuple[list[str], NDArray[np.float16]]:
        return list(self._known), np.array(list(self._known.values()))


class MeaningView:
    """What a tag's embedding shares with those of the target's tags and the pivot's names."""

    def __init__(self, derivation: Derivation, embeddings: Embeddings) -> None:
        self._derivation = derivation
        self._embeddings = embeddings
        self._parameters = parameters = derivation.parameters.numbers("encoder")
        self._targets = self._vectors([tag.label for tag in derivation.targets]).T
        self._concepts = self._vectors(derivation.pivot.labels).T
        names = (*derivation.pivot.labels, *(tag.label for tag in derivation.targets))
        distinct = sorted({_text(derivation, name) for name in names})
        self._baseline, self._evidence = _calibrated(embeddings.of(distinct).astype(np.float64), parameters)

    def read(self, tags: Sequence[AnchoredTag]) -> "Meanings":
        p = self._parameters
        vectors = self._vectors([anchored.tag.label for anchored in tags])
        unnamed = np.array([not anchored.named for anchored in tags])
        to_concepts, to_targets = vectors[unnamed] @ self._concepts, vectors @ self._targets
        nearest = np.argsort(-to_concepts, axis=1, kind="stable")[:, : int(p["nearest"])]
        likeness = self._above_baseline(np.take_along_axis(to_concepts, nearest, axis=1))
        weights = likeness * (likeness >= p["least-seed"]) * (p["seed"] / p["nearest"])
        cells = np.repeat(np.flatnonzero(unnamed), nearest.shape[1]), nearest.ravel()
        closest = to_targets.max(axis=1)
        closest[unnamed] = np.maximum(closest[unnamed], to_concepts.max(axis=1))
        says_something = [each.reading.may_be_genre for each in tags]
        share = np.where(unnamed, p["share-if-unnamed"], p["share-if-named"])
        seeded = np.bincount(cells[0], weights.ravel(), len(tags)) > 0
        share[~(seeded | [bool(each.anchors) for each in tags])] = p["share-if-alone"]
        return Meanings(
            Sparse((weights.ravel(), cells), shape=(len(tags), self._concepts.shape[1])),
            self._above_baseline(to_targets),
            share.astype(np.float32)[:, None],
            (closest >= self._evidence) & says_something,
        )

    def _vectors(self, labels: Sequence[str]) -> NDArray[np.float64]:
        # Products of half-precision values are summed in double, so that a batch's shape cannot show.
        return self._embeddings.of([_text(self._derivation, label) for label in labels]).astype(np.float64)

    def _above_baseline(self, cosines: NDArray[np.float64]) -> Dense:
        baseline = self._baseline
        return np.square(np.clip((cosines - baseline) / (1 - baseline), 0, 1)).astype(np.float32)


@dataclass(frozen=True)
class Meanings:
    """The view of some tags: their seeds in the pivot, their likeness to each target tag, and its share."""

    seeds: Sparse
    likeness: Dense
    share: Dense
    understood: NDArray[np.bool_]


def _calibrated(names: NDArray[np.float64], p: Mapping[str, float]) -> tuple[float, float]:
    """The baseline, and the least cosine that is evidence of a genre, from the vectors of distinct names."""
    if len(names) < 2:
        return 0.0, 1.0
    sample = np.arange(0, len(names), -(-len(names) // _SAMPLED_NAMES))
    others = sample[:, None] != np.arange(len(names))
    cosines = (names[sample] @ names.T)[others].reshape(len(sample), -1)
    baseline = min(float(np.quantile(cosines, p["baseline-quantile"])), 0.999)
    nearest = float(np.quantile(cosines.max(axis=1), p["evidence-quantile"]))
    return baseline, max(nearest, baseline + p["least-evidence"] * (1 - baseline))


def _text(derivation: Derivation, label: str) -> str:
    """A label as the encoder gets it: as written, unless it runs words together."""
    words = derivation.knowledge.splitter.split(label.lower())
    return " ".join(words) if label.isalnum() and len(words) > 1 else label.replace("_", " ").lower()
