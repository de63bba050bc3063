"""The chance that a person would accept an answer: a logistic model of a few named features."""

from collections.abc import Mapping, Sequence
from math import exp, log

from genrebridge.mapper.anchored import Meaning, Rule
from genrebridge.mapper.placing import SAME, Route, Way
from genrebridge.mapper.reading.terms import Change, Role

SURE = 0.9

# What each feature says. Their coefficients are the parameters `confidence-…`.
FEATURES = {
    "bias": "always 1",
    "same-name": "the target tag has the tag's name, link or genre",
    "distance": "minus the logarithm of the path's strength",
    "direct": "the target tag covers the head itself, with no step",
    "sideways": "the path leaves the genre's ancestors, or there is none",
    "rival": "the runner-up's share of the best strength, squared, unless it is a broader tag",
    "two-parents": "the path passes a genre that has several parents",
    "translated": "words were translated",
    "guessed": "a word was corrected, sounded out, or known by its stem or ending",
    "unknown-word": "a word is unknown",
    "ambiguous": "the head has several senses, and nothing settled which",
    "weak-head": "there is no head, or it is also a manner, a descriptor or a place",
    "second-genre": "another of its words names or suggests a genre",
    "tradition": "the genre is, or lies under, the music of a place",
}
GUESSES = Change.CORRECTED | Change.SOUNDED | Change.INFLECTED | Change.COINED
_UPWARD = SAME | {Way.BROADER, Way.CARRIED, Way.PARENT, Way.PLACE}


def features(
    meaning: Meaning | None,
    routes: Sequence[Route],
    rival: Route | None,
    *,
    two_parents: bool,
    tradition: bool,
) -> dict[str, float]:
    """Those features of the first route that are not zero."""
    best = routes[0]
    found = {"bias": 1.0}
    if best.way in SAME:
        found["same-name"] = 1
    else:
        found["distance"] = -log(min(best.strength, 1))
        found["direct"] = best.way in _UPWARD and not (best.path and best.path.steps)
        found["sideways"] = best.way not in _UPWARD
        found["two-parents"], found["tradition"] = two_parents, tradition
    if rival:
        found["rival"] = min(rival.strength / best.strength, 1) ** 2
    if meaning:
        term = meaning.term
        found["translated"] = bool(term.changes & Change.TRANSLATED)
        found["guessed"] = bool(term.changes & GUESSES) or best.way is Way.SAME_SOUND
        if best.way not in (Way.SAME_NAME, Way.SAME_LINK):
            found["unknown-word"] = bool(term.unknown)
            found["ambiguous"] = len(meaning.senses) > 1
            weak = not term.head or bool(term.others and term.head.roles & (Role.DESCRIPTOR | Role.PLACE))
            found["weak-head"] = weak and meaning.rule not in (Rule.LINK, Rule.BROAD_LINK)
            found["second-genre"] = bool(meaning.seconds)
    return found


def confidence(found: Mapping[str, float], coefficients: Mapping[str, float]) -> float:
    logit = sum(value * coefficients[name] for name, value in found.items() if value)
    return 1 / (1 + exp(-max(min(logit, 30), -30)))
