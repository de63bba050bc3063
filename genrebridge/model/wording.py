"""How an answer was reached, in a few plain words."""

from genrebridge.mapper.anchored import AnchoredTag, Rule
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.reading.terms import Change
from genrebridge.mapper.routes import Placement, Way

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
_NOT_BY_READING = (Way.DECIDED, Way.SAME_SOUND, Way.SAME_LINK)
_FROM_START = {
    Way.BROADER: "suggests",
    Way.PARENT: "filed under",
    Way.SECOND: "partly",
    Way.PLACE: "music of",
}


def changes_made(changes: int) -> tuple[str, ...]:
    """What the reader did to a term, the boldest first."""
    return tuple(text for bit, text in _CHANGES if changes & bit) if changes else ()


def how(derivation: Derivation, tag: AnchoredTag, placement: Placement) -> str:
    meaning, route = placement.meaning, placement.routes[0]
    if route.by_alias:
        return "by an alternative label"
    changes = meaning.term.changes if meaning and route.way not in _NOT_BY_READING else 0
    change = changes_made(changes)[0] if changes & ~(Change.SPLIT | Change.INFLECTED) else ""
    if change and route.way in (Way.SAME_NAME, Way.SAME_GENRE):
        target = derivation.anchored_targets[route.target].reading
        return change if tag.reading.text.casefold() != target.text.casefold() else _PLAIN[route.way]
    reason = _PLAIN.get(route.way) or _reason(derivation, placement)
    return f"{change}, {reason}" if change else reason


def _reason(derivation: Derivation, placement: Placement) -> str:
    meaning, route = placement.meaning, placement.routes[0]
    if route.way is Way.CARRIED:
        return f"your decision on {route.decided_on}"
    if route.way is Way.PARENT and not route.path:
        return f"filed under {derivation.targets[route.target].label}"
    assert route.path
    rule, is_named = (meaning.rule, meaning.named) if meaning else (None, False)  # a list has no one meaning
    label, path, way = derivation.knowledge.label, route.path, route.way
    if way is Way.BROADER and rule is not Rule.HINT:
        relation = "subgenre of" if path.steps else "covers" if is_named else "a kind of"
        return f"{relation} {label(path.end)}"
    if way is Way.NEIGHBOUR:
        return f"near {derivation.targets[route.target].label}"
    if way is Way.NARROWER:
        return f"the target has only a kind of {label(path.end)}"
    start = meaning.places[0] if meaning and rule is Rule.PLACE else path.stops()[0].end
    return f"{_FROM_START[way]} {label(start)}"
