"""How an answer was reached, in a few plain words."""

from genrebridge.mapper.anchored import AnchoredTag, Rule
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.placing import Placement, Way
from genrebridge.mapper.reading.terms import Change

_CHANGES = (
    (Change.CORRECTED, "spelling corrected"),
    (Change.COINED, "guessed from its ending"),
    (Change.SOUNDED, "translated by its sound"),
    (Change.TRANSLATED, "translated"),
)
_PLAIN = {
    Way.SAME_LINK: "same identifier",
    Way.SAME_NAME: "same name",
    Way.SAME_SOUND: "spelled almost alike",
    Way.SAME_GENRE: "same genre",
    Way.WORD: "has its words",
    Way.ALIKE: "closest by weight",
    Way.DECIDED: "your decision",
}


def changes_made(changes: int) -> tuple[str, ...]:
    """What the reader did to a term, the boldest first."""
    return tuple(text for bit, text in _CHANGES if changes & bit) if changes else ()


def how(derivation: Derivation, tag: AnchoredTag, placement: Placement) -> str:
    meaning, _, (route, *_) = placement
    changes = meaning.term.changes if meaning and route.way not in (Way.DECIDED, Way.SAME_SOUND) else 0
    change = next(iter(changes_made(changes)), "")
    if change and route.way in (Way.SAME_NAME, Way.SAME_GENRE):
        target = derivation.anchored_targets[route.target].reading
        return change if tag.reading.text.casefold() != target.text.casefold() else _PLAIN[route.way]
    reason = _PLAIN.get(route.way) or _reason(derivation, placement)
    return f"{change}, {reason}" if change else reason


def _reason(derivation: Derivation, placement: Placement) -> str:
    meaning, _, (route, *_) = placement
    if route.way is Way.CARRIED:
        return f"your decision on {route.decided_on}"
    if route.way is Way.PARENT and not route.path:
        return f"filed under {derivation.targets[route.target].label}"
    assert route.path and meaning
    start, end = (derivation.knowledge.label(each.end) for each in (route.path.stops()[0], route.path))
    if route.way is Way.BROADER and meaning.rule is Rule.HINT:
        return f"suggests {start}"
    if route.way is Way.BROADER and not route.path.steps:
        return f"{'covers' if meaning.named else 'a kind of'} {end}"
    return {
        Way.BROADER: f"subgenre of {end}",
        Way.PARENT: f"filed under {start}",
        Way.SECOND: f"partly {start}",
        Way.PLACE: f"music of {derivation.knowledge.label(meaning.places[0]) if meaning.rule is Rule.PLACE else start}",
        Way.NEIGHBOUR: f"near {derivation.targets[route.target].label}",
        Way.NARROWER: f"the target has only a kind of {end}",
    }[route.way]
