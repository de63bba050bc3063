"""The target tags that are a given tag itself, and which of them to prefer."""

from collections import defaultdict
from functools import cached_property

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.counterparts import (
    SAME_ALIAS_AND_CONCEPT,
    SAME_CONCEPT,
    SAME_FORM,
    SAME_LINK,
    Counterparts,
)
from genrebridge.mapper.coverage import Coverage
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.reading.guesses import COMMON_LOAN
from genrebridge.mapper.reading.terms import Change, Role
from genrebridge.mapper.routes import Route, Way
from genrebridge.text.english import is_english
from genrebridge.text.sounds import Loanwords
from genrebridge.text.spelling import NearWords, likeness, romanised
from genrebridge.text.words import basic_words

_LETTERS_FOR_A_SLIP = 6
_FULLER_NAME_LEAD = 0.5  # for a tag of several words, of a name of several over a short one
_SAME_FORM_LEAD = 0.2  # of a translation's own name, over the likeness of spelling


class SameTags:
    def __init__(self, derivation: Derivation, coverage: Coverage, headings: set[int]) -> None:
        self._derivation, self._coverage, self._headings = derivation, coverage, headings
        self._counterparts, self._paths = Counterparts(derivation), derivation.paths

    def of(self, tag: AnchoredTag) -> list[Route]:
        """The target tags that have the tag's name or link. With any, those that are its genre too."""
        found = self._counterparts.of(tag)
        routes = {
            target: Route(
                target, level, Way.SAME_LINK if level == SAME_LINK else Way.SAME_NAME, by_alias=by_alias
            )
            for target, (level, by_alias) in found.items()
            if target not in self._headings
        }
        meaning = tag.meaning
        routes = routes or self._spelled_alike(tag)
        if not routes and not (meaning and meaning.named and len(meaning.senses) == 1):
            return []
        for cover in self._coverage.covers.get(meaning.senses[0], ()) if meaning and meaning.named else ():
            if cover.is_exact and (cover.target not in routes or routes[cover.target].by_alias):
                level = SAME_ALIAS_AND_CONCEPT if cover.target in routes else SAME_CONCEPT
                routes[cover.target] = Route(cover.target, level, Way.SAME_GENRE)
        if len(routes) < 2:
            return [route for route in routes.values() if route.way is not Way.SAME_GENRE]
        return sorted(routes.values(), key=lambda route: self._preference(tag, route), reverse=True)

    def _spelled_alike(self, tag: AnchoredTag) -> dict[int, Route]:
        """For a tag with a word that is neither known nor English, the target tag that it misspells, in any script."""
        terms = tag.reading.terms
        strange = [part.text for term in terms for part in term.unknown]
        if not (strange or any(term.changes & Change.SOUNDED for term in terms)) or not tag.is_music:
            return {}
        spelled = romanised("".join(basic_words(tag.tag.label)))
        slips = min(len(spelled) // _LETTERS_FOR_A_SLIP, 2)
        near = [spelled] if spelled in self._spellings else self._near.within(spelled, slips) if slips else []
        if not (near or tag.tag.label.isascii() or tag.anchors):
            near = list(
                filter(None, [self._loanwords.best("".join(basic_words(tag.tag.label)), *COMMON_LOAN)])
            )
        if len(near) != 1 or any(map(is_english, strange)):
            return {}
        return {target: Route(target, SAME_CONCEPT, Way.SAME_SOUND) for target in self._spellings[near[0]]}

    @cached_property
    def _spellings(self) -> dict[str, list[int]]:
        spellings = defaultdict(list)
        for position, target in enumerate(self._derivation.anchored_targets):
            if target.is_music and position not in self._headings:
                spellings[romanised("".join(basic_words(target.tag.label)))].append(position)
        return dict(spellings)

    @cached_property
    def _near(self) -> NearWords:
        return NearWords(self._spellings)

    @cached_property
    def _loanwords(self) -> Loanwords:
        return self._derivation.knowledge.dictionary.loanwords(self._spellings)

    def _preference(self, tag: AnchoredTag, route: Route) -> tuple[float, bool, int, int, float]:
        """Among counterparts: the likest, then one in the same branch, in its own family, and spelled alike."""
        target, meaning = self._derivation.anchored_targets[route.target], tag.meaning
        level = route.strength
        if level == SAME_FORM and meaning and meaning.term.changes & Change.TRANSLATED:
            level = SAME_CONCEPT  # a translation gives the genre, and not one of its names
        ours, theirs = ({each.reading.form for each in side.parents} for side in (tag, target))
        above = self._paths.above(target.anchors[0].concept) if target.anchors else {}
        misfiled = sum(bool(each.anchors) and each.anchors[0].concept not in above for each in target.parents)
        spelling = likeness(tag.tag.label, target.tag.label) if level < SAME_FORM else 0
        spelling += _SAME_FORM_LEAD * (route.strength > level)
        spelling -= _is_catch_all(target) != _is_catch_all(tag)
        if level < SAME_FORM and self._word_count(tag) > 1 == self._word_count(target):
            spelling -= _FULLER_NAME_LEAD
        return level, not route.by_alias, len(ours & theirs), -misfiled, spelling - len(target.lineage) / 100

    def _word_count(self, tag: AnchoredTag) -> int:
        """A word for music makes a name no fuller: `música house` is House, and not Club-House."""
        fillers = self._derivation.knowledge.lexicon.fillers
        has_filler = any(
            term.roles & Role.FILLER or (term.head and not fillers.isdisjoint(term.head.text.split()))
            for term in tag.reading.terms
        )
        return max(len(basic_words(tag.tag.label)) - has_filler, 1)


def _is_catch_all(tag: AnchoredTag) -> bool:
    return any(term.roles & Role.CATCH_ALL for term in tag.reading.terms)
