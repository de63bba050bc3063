"""The chance that a person would accept an answer: a logistic model of a few named features."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from math import exp, log, log1p
from operator import mul

from genrebridge.mapper.anchored import Meaning, Rule
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.paths import Path
from genrebridge.mapper.pivot_graph import FILING
from genrebridge.mapper.placing import Placer
from genrebridge.mapper.reading.terms import Change, Role
from genrebridge.mapper.routes import SAME, Placement, Route, Way
from genrebridge.text.words import basic_words

SURE = 0.9

# What each feature says. Their coefficients are the parameters `confidence-…`.
FEATURES = {
    "bias": "Always 1.",
    "same-genre": "The target tag has the tag's name, link or genre.",
    "same-name": "It has its name or link.",
    "shares-word": "It is broader, and its label has one of the tag's words: Metal, for doom metal.",
    "distance": "Minus the logarithm of the path's strength.",
    "sideways": "The path leaves the genre's ancestors, or there is none.",
    "by-descent": "The path takes a genre's origin or relative, although that genre has neighbours.",
    "roundabout": "The path goes sideways twice, or both that and through a second parent.",
    "rival": "The runner-up's share of the best strength, squared, unless it is merely broader, or beside a neighbour.",
    "company": "The share of the related genres along the path that go to other target tags.",
    "kin": "The share of the genre's own origins and related genres that go to this target tag.",
    "often-elsewhere": "The logarithm of 1 + the number of other target tags that it is often filed under.",
    "sometimes-elsewhere": "The same, for those that it is sometimes filed under.",
    "finer-tags": "It is broader, and the target has tags for some of its kinds, one of which may be meant.",
    "names-other": "It is broader, and another target tag's label has one of the tag's words.",
    "has-home": "The graph knows which place the genre comes from.",
    "modified": "It is broader, and other words narrow the head in a way that the graph does not know.",
    "translated": "Words were translated, and make no one name.",
    "inflected": "A word was known by its stem.",
    "guessed": "A word was corrected, sounded out, known by its ending, or taken in a rarer sense.",
    "unknown-word": "How many words are unknown, up to three.",
    "ambiguous": "The head's senses go to different target tags, and nothing settled which is meant.",
    "weak-head": "It is no place, and has no head, or one that is also a descriptor.",
}
_BY_A_PATH = frozenset({Way.BROADER, Way.PARENT, Way.PLACE})
_UPWARD = SAME | _BY_A_PATH | {Way.CARRIED}
_RIVALLED = _UPWARD | {Way.NARROWER}
_NEIGHBOURS = ("neighbour", "distant-neighbour")
_KIN = ("origin", "related")
_DOUBTS_OF_READING = ("guessed", "weak-head")
_NEARLY_AS_NEAR = 0.999
_SHELVES_OF_A_FAMILY = 4  # as in Rock, Alternative, Metal and Punk
_MOST_UNKNOWN = 3
_MOST_LOGIT = 30
_REMEMBERED = 1 << 13


class Confidence:
    def __init__(self, derivation: Derivation, placer: Placer) -> None:
        self._derivation, self._placer, self._paths = derivation, placer, derivation.paths
        self._coefficients: Mapping[str, float] = derivation.parameters.numbers("confidence")
        self._least_upward = derivation.parameters.number("upward-least-confidence")
        self._homes: dict[tuple[str, tuple[str, ...]], list[int]] = {}
        self._of_path = lru_cache(_REMEMBERED)(self._features_of_path)
        self._has_kinds = lru_cache(_REMEMBERED)(lambda genre: bool(placer.narrower(genre)))

    def of(self, placement: Placement) -> float:
        """The confidence of the placement's first route."""
        features = self.features(placement)
        logit = sum(map(mul, features.values(), map(self._coefficients.__getitem__, features)))
        chance = 1 / (1 + exp(-max(min(logit, _MOST_LOGIT), -_MOST_LOGIT)))
        if chance < self._least_upward and placement.routes[0].way is Way.BROADER:
            return chance if any(map(features.get, _DOUBTS_OF_READING)) else self._least_upward
        return chance

    def of_weight(self, weight: float) -> float:
        """The confidence of a target tag that has only a weight or a cold score to show."""
        return self.of(Placement(None, None, [Route(0, weight, Way.ALIKE)]))

    def features(self, placement: Placement) -> dict[str, float]:
        """The features of the placement's first route. Those that are left out are zero."""
        meaning, sense, routes = placement
        best = routes[0]
        found = {"bias": 1.0}
        if best.way in SAME:
            found["same-genre"], found["same-name"] = 1, best.way in (Way.SAME_NAME, Way.SAME_LINK)
        else:
            found["distance"], found["sideways"] = -log(min(best.strength, 1)), best.way not in _UPWARD
        if best.path and best.way in _BY_A_PATH:
            found |= self._of_path(best.path, best.target)
        if best.way is Way.NEIGHBOUR and best.path:
            found["by-descent"] = self._is_by_descent(best.path)
            found["roundabout"] = len(best.path.sideways()) + best.path.takes_a_second_parent > 1
        if best.way is Way.BROADER and best.path:
            found["finer-tags"] = self._has_kinds(best.path.end)
            found["has-home"] = sense in self._derivation.knowledge.places.of_genre
        if len(routes) > 1 and best.way in _RIVALLED and (rival := self._rival(routes)):
            found["rival"] = min(rival.strength / best.strength, 1) ** 2
        if not meaning:
            return found
        found |= self._of_reading(meaning, best)
        if found.get("ambiguous") and sense != meaning.senses[0] and best.path and best.path.steps:
            found["guessed"] = True
        return found

    def _is_by_descent(self, path: Path) -> bool:
        """Jazz came from spirituals, and is not filed there. For a genre with no neighbours, origins are a guide."""
        left = (stop.before.end for stop in path.stops() if stop.before and stop.kind in _KIN)
        return any(kind in _NEIGHBOURS for genre in left for _, kind, _ in self._paths.steps(genre))

    def _features_of_path(self, path: Path, target: int) -> dict[str, float]:
        """What the genres on the way up say of the target tag. The lowest that is filed elsewhere speaks for all."""
        if not (passed := [stop.end for stop in path.stops()[:-1]]):
            return {}
        company = [home for genre in passed for home in self._homes_beside(genre, ("related",))]
        kin = self._homes_beside(passed[0], _KIN)
        against = self._against(target, company)
        found = {
            "company": against / (company.count(target) + against + 1),
            "kin": kin.count(target) / (kin.count(target) + self._against(target, kin) + 1),
        }
        filed = (genre for genre in passed if any(kind in FILING for _, kind, _ in self._paths.steps(genre)))
        if genre := next(filed, None):
            for name, kind in zip(("often-elsewhere", "sometimes-elsewhere"), FILING, strict=True):
                found[name] = log1p(self._against(target, set(self._homes_beside(genre, (kind,)))))
        return found

    def _against(self, target: int, homes: Iterable[int]) -> float:
        """How many of these tags speak against the target tag. Those of a finely parted family count less."""
        families, sizes = self._families
        family = families[target]
        share = min(1, _SHELVES_OF_A_FAMILY / sizes[family]) if family else 1
        return sum(share if families[home] == family else 1 for home in homes if home != target)

    @cached_property
    def _families(self) -> tuple[list[str | None], Counter[str | None]]:
        """The topmost genre over each target tag, and how many tags each of those has."""
        genres = (target.first_genre for target in self._derivation.anchored_targets)
        families = [genre and self._paths.family(genre) for genre in genres]
        return families, Counter(families)

    def _of_reading(self, meaning: Meaning, best: Route) -> dict[str, float]:
        term, head = meaning.term, meaning.term.head
        found: dict[str, float] = {
            "translated": bool(term.changes & Change.TRANSLATED) and not meaning.named,
            "modified": bool(meaning.conditions) and best.way not in SAME,
            "inflected": bool(term.changes & Change.INFLECTED),
            "guessed": bool(term.changes & Change.GUESSED & ~Change.INFLECTED) or best.way is Way.SAME_SOUND,
        }
        if best.way not in (Way.SAME_NAME, Way.SAME_LINK, Way.SAME_SOUND, Way.WORD):
            found["unknown-word"] = min(len(term.unknown), _MOST_UNKNOWN)
            if len(meaning.senses) > 1 and (best.path or best.way is not Way.CARRIED):
                found["ambiguous"] = len(set(map(self._placer.home, meaning.senses))) > 1
            is_weak = not head or bool(head.roles & (Role.SETTING if meaning.named else Role.DESCRIPTOR))
            found["weak-head"] = is_weak and meaning.rule not in (Rule.LINK, Rule.BROAD_LINK, Rule.PLACE)
        if best.way is Way.BROADER:
            words = (*basic_words(term.text), *(head.text.split() if head and meaning.named else ()))
            holders = [self._holders[word] for word in words if word in self._holders]
            found["shares-word"] = any(best.target in each for each in holders)
            found["names-other"] = any(best.target not in each for each in holders)
        return found

    def _rival(self, routes: Sequence[Route]) -> Route | None:
        """The best other route that does not merely lead on upward, or to another name of the same genre."""
        best, second = routes[:2]
        if best.way is Way.CARRIED:
            return None
        if best.way in SAME:
            return (
                second if second.way in SAME and second.strength >= best.strength * _NEARLY_AS_NEAR else None
            )
        above = (
            self._paths.above(best.path.end).keys() - {best.path.end}
            if best.path and not (best.by_stand_in or best.way is Way.NARROWER)
            else set()
        )
        others = (
            route
            for route in routes[1:]
            if not (route.path and route.path.end in above) and not self._are_one(route.target, best.target)
        )
        return next((route for route in others if route.way is not Way.PLACE or best.way is Way.PLACE), None)

    def _are_one(self, target: int, other: int) -> bool:
        """Whether two target tags name one genre, with no brackets to part them: `Dance` and `Club`."""
        one, two = (self._derivation.anchored_targets[each].meaning for each in (target, other))
        if not (one and two and one.named and two.named):
            return False
        return one.senses[0] == two.senses[0] and not (one.term.asides or two.term.asides)

    def _homes_beside(self, genre: str, kinds: tuple[str, ...]) -> list[int]:
        """Where the genres go that edges of these kinds lead to."""
        if (known := self._homes.get((genre, kinds))) is None:
            beside = (self._placer.home(end) for end, kind, _ in self._paths.steps(genre) if kind in kinds)
            known = self._homes[genre, kinds] = [home for home in beside if home is not None]
        return known

    @cached_property
    def _holders(self) -> dict[str, set[int]]:
        """The target tags whose label has each word."""
        holders, bare = defaultdict(set), self._derivation.knowledge.lexicon.bare
        for position, target in enumerate(self._derivation.targets):
            for word in bare(basic_words(target.label)):
                holders[word].add(position)
        return dict(holders)
