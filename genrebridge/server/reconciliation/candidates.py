"""The target tags that a cell may mean, and whether one of them is safe to accept unseen."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from genrebridge.errors import InputError
from genrebridge.limits import MAX_TAG_LENGTH
from genrebridge.model.confidence import SURE
from genrebridge.model.decisions import NO_MATCH, REJECTED, STRENGTHS
from genrebridge.model.model import Model
from genrebridge.ontology.tags import Tag
from genrebridge.server.snapshot import Snapshot
from genrebridge.text.labels import squeezed
from genrebridge.translation.translator import Translation

_BEST_UNSURE = 0.99
_RUNNER_UP_SHARE = 0.5  # of the weakest answer's score: the most that a tag which is no answer gets
_LOOK_ALIKE = 0.5  # as a ranking's score, for a spelling that is merely close


class Candidate(NamedTuple):
    """The score of an `answer`, a tag that `assign` writes, is its confidence."""

    tag: Tag
    score: float
    is_match: bool
    answer: Translation | None


def candidates(
    snapshot: Snapshot, texts: Sequence[str], limits: Sequence[int], least: float | None
) -> list[list[Candidate]]:
    """For each text, best first. With a `least` confidence, only the answers that reach it.

    A cell that is too long to be a tag has none, and does not fail the rest.
    """
    texts = [text.strip() if len(text) <= MAX_TAG_LENGTH else "" for text in texts]
    snapshot.bridge.unmatched(texts)  # anchors all the new tags together
    return [
        _ranked(snapshot, text, most, least) if text else [] for text, most in zip(texts, limits, strict=True)
    ]


def _ranked(snapshot: Snapshot, text: str, most: int, least: float | None) -> list[Candidate]:
    model = snapshot.bridge.model
    targets, index = model.derivation.targets, model.derivation.target_index
    sources = [tag for tag, _ in model.resolver.resolve(text)]
    answers = {each.iri: each for each in snapshot.bridge.assign([text], min_confidence=least)}
    scores = {iri: min(each.confidence or 0, _BEST_UNSURE) for iri, each in answers.items()}
    if least is None:
        share = _RUNNER_UP_SHARE * min(scores.values(), default=1)
        others = _runners_up(snapshot, text, sources, most)
        scores |= {iri: share * min(score, 1) for iri, score in others.items() if iri not in answers}
    match = _safe_match(model, text, sources, answers)
    if match in answers:
        scores[match] = 1.0
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:most]
    return [Candidate(targets[index[iri]], scores[iri], scores[iri] == 1, answers.get(iri)) for iri in best]


def _runners_up(snapshot: Snapshot, text: str, sources: Sequence[Tag], most: int) -> dict[str, float]:
    """The ranking, and the target tags that the text may be a misspelling of."""
    scores = {result.iri: result.score for result in snapshot.bridge.translate([text], most)}
    for tag in snapshot.base.saved.targets.look_alikes(text):
        if REJECTED not in _verdicts(snapshot.bridge.model, sources, tag.iri):
            scores[tag.iri] = max(_LOOK_ALIKE, scores.get(tag.iri, 0))
    return scores


def _safe_match(
    model: Model, text: str, sources: Sequence[Tag], answers: Mapping[str, Translation]
) -> str | None:
    """The one target tag that a person accepted as exact, or else a sure answer that has the text as its name.

    Confidence is not enough: `deep house` surely goes to `House`, and is not the same.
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
    spellings = map(squeezed, (named.name, named.iri, *(label.text for label in named.labels)))
    if (
        namesakes
        or squeezed(text) not in spellings
        or any(v is not None for v in _verdicts(model, sources, named.iri))
    ):
        return None
    return (
        named.iri if list(answers) == [named.iri] and (answers[named.iri].confidence or 0) >= SURE else None
    )


def _verdicts(model: Model, sources: Sequence[Tag], target: str) -> list[float | None]:
    """For each source tag, the score that a person fixed for the target tag."""
    decided = (model.decisions.get(tag.iri, {}) for tag in sources)
    return [each.get(target, each.get(NO_MATCH)) for each in decided]
