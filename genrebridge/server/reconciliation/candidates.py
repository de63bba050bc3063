"""The target tags that a cell may mean, and whether one of them is safe to accept unseen."""

from collections.abc import Sequence
from typing import NamedTuple

from genrebridge.errors import InputError
from genrebridge.limits import MAX_TAG_LENGTH
from genrebridge.mapper.counterparts import SAME_CONCEPT
from genrebridge.model.decisions import NO_MATCH, REJECTED, STRENGTHS
from genrebridge.model.model import Model
from genrebridge.ontology.tags import Tag
from genrebridge.server.snapshot import Snapshot
from genrebridge.text.words import basic_words

_BEST_UNSURE = 0.99
_LOOK_ALIKE_SHARE = 0.5  # a spelling that is merely close scores below what the graph knows well


class Candidate(NamedTuple):
    tag: Tag
    score: float
    is_match: bool


def candidates(snapshot: Snapshot, texts: Sequence[str], limits: Sequence[int]) -> list[list[Candidate]]:
    """For each text, best first. A cell that is too long to be a tag has none, and does not fail the rest."""
    texts = [text.strip() if len(text) <= MAX_TAG_LENGTH else "" for text in texts]
    snapshot.bridge.unmatched(texts)  # anchors all the new tags together
    return [_ranked(snapshot, text, most) if text else [] for text, most in zip(texts, limits, strict=True)]


def _ranked(snapshot: Snapshot, text: str, most: int) -> list[Candidate]:
    model = snapshot.bridge.model
    targets, index = model.derivation.targets, model.derivation.target_index
    sources = [tag for tag, _ in model.resolver.resolve(text)]
    scores = {
        tag.iri: likeness * _LOOK_ALIKE_SHARE
        for tag, likeness in snapshot.base.targets.look_alikes(text).items()
        if REJECTED not in _verdicts(model, sources, tag.iri)
    }
    for result in snapshot.bridge.translate([text], most):
        scores[result.iri] = max(min(result.score, _BEST_UNSURE), scores.get(result.iri, 0))
    if match := _safe_match(model, text, sources):
        scores[match] = 1.0
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:most]
    return [Candidate(targets[index[iri]], scores[iri], iri == match) for iri in best]


def _safe_match(model: Model, text: str, sources: Sequence[Tag]) -> str | None:
    """The one target tag that a person accepted as exact, or else the one that has the text as its name.

    A high score is not enough: `deep house` scores well for `House`, and is not the same.
    """
    exact = STRENGTHS["exact"]
    accepted = {
        iri for tag in sources for iri, each in model.decisions.get(tag.iri, {}).items() if each == exact
    }
    if accepted:
        iri = accepted.pop()
        is_agreed = not accepted and set(_verdicts(model, sources, iri)) == {exact}
        return iri if is_agreed and iri in model.derivation.target_index else None
    try:
        named, *namesakes = model.resolver.targets(text)
    except InputError:
        return None
    spellings = map(_spelling, (named.name, named.iri, *(label.text for label in named.labels)))
    if (
        namesakes
        or _spelling(text) not in spellings
        or any(v is not None for v in _verdicts(model, sources, named.iri))
    ):
        return None
    # `hardcore` under `rock` in a source is not the target's `hardcore` under `electronic`.
    placed = [tag for tag in sources if tag.parents and tag.iri in model.derivation.tags]
    if placed and named.parents:
        weights = model.prior.rows(model.anchored(placed))[:, model.derivation.target_index[named.iri]]
        return named.iri if weights.min() >= SAME_CONCEPT else None
    return named.iri


def _verdicts(model: Model, sources: Sequence[Tag], target: str) -> list[float | None]:
    """For each source tag, the score that a person fixed for the target tag."""
    decided = (model.decisions.get(tag.iri, {}) for tag in sources)
    return [each.get(target, each.get(NO_MATCH)) for each in decided]


def _spelling(text: str) -> tuple[str, bool]:
    """Blind to case, accents and punctuation, but `Jazz/Funk` is a list and `Jazz-Funk` a genre."""
    return "".join(basic_words(text)), "/" in text
