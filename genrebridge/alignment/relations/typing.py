"""The SKOS relation that a route stands for."""

from collections.abc import Iterator, Sequence

from genrebridge.alignment.formats.pairs import Relation
from genrebridge.mapper.anchored import AnchoredTag, Meaning, Rule
from genrebridge.mapper.counterparts import SAME_FORM, identities
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.paths import Path
from genrebridge.mapper.reading.terms import Change, Role
from genrebridge.mapper.routes import SAME, Placement, Route, Way
from genrebridge.text.words import basic_words, form_of, singular

_UPWARD = (Way.BROADER, Way.PARENT, Way.PLACE, Way.WORD, Way.CARRIED)
_NOT_BELOW = SAME.union(_UPWARD)


class Typer:
    def __init__(self, derivation: Derivation) -> None:
        self._derivation, self._above = derivation, derivation.paths.above

    def of(self, source: AnchoredTag, terms: Sequence[Placement], term: Placement, route: Route) -> Relation:
        """For a route of one of the tag's terms. A list is broader than its members, and under what they all are."""
        relation = self._of_term(source, term.meaning, route)
        if _is_inverted(source) and (len(terms) > 1 or route.way not in SAME):
            return Relation.BROAD if route.way in _NOT_BELOW else Relation.RELATED
        if len(terms) == 1 or not _is_list(source) or route.way is Way.CARRIED:
            return relation
        if all(
            any(each.target == route.target and each.way in _NOT_BELOW for each in other.routes)
            for other in terms
        ):
            return Relation.RELATED if relation is Relation.RELATED else Relation.BROAD
        return Relation.RELATED if relation in (Relation.BROAD, Relation.RELATED) else Relation.NARROW

    def by_genres(self, source: AnchoredTag, target: AnchoredTag) -> Relation:
        """For tags that no route joins, by where their anchors lie in the pivot."""
        ours, theirs = _genres(source), _genres(target)
        is_ours, is_theirs = (each.named and not _is_list(each) for each in (source, target))
        if ours == theirs and is_ours and is_theirs:
            return Relation.CLOSE
        if (target.named or _is_list(target)) and self._all_under(ours, theirs):
            return Relation.BROAD
        is_above = (source.named or _is_list(source)) and self._all_under(theirs, ours)
        return Relation.NARROW if is_above else Relation.RELATED

    def _of_term(self, source: AnchoredTag, meaning: Meaning | None, route: Route) -> Relation:
        target = self._derivation.anchored_targets[route.target]
        if route.way is Way.SAME_LINK:
            is_exact = not identities(source.tag, "exact").isdisjoint(identities(target.tag, "exact"))
            return Relation.EXACT if is_exact else Relation.CLOSE
        if route.way in SAME:
            return self._of_counterpart(source, meaning, target, route)
        if route.way is Way.ALIKE:
            return self.by_genres(source, target)
        if route.way not in _UPWARD:
            return Relation.NARROW if route.way is Way.NARROWER else Relation.RELATED
        if route.way is not Way.BROADER or not (meaning and route.path):
            return Relation.BROAD
        if (
            meaning.rule is Rule.HINT
            or self._departs(route.path)
            or (meaning.term.roles & Role.DEPARTURE and not meaning.named)
        ):
            return Relation.RELATED
        # A catch-all, another sense of a name, or a narrower name that shops use for the whole shelf.
        senses = target.meaning.senses if target.meaning and meaning.named and not route.path.steps else ()
        return (
            Relation.CLOSE
            if any(route.path.end in self._above(sense) for sense in senses)
            else Relation.BROAD
        )

    def _of_counterpart(
        self, source: AnchoredTag, meaning: Meaning | None, target: AnchoredTag, route: Route
    ) -> Relation:
        if route.by_alias:
            return self._by_alias(source, target)
        if route.way is Way.SAME_SOUND:  # cognates across languages, but perhaps two things within one
            return Relation.CLOSE if source.tag.language == target.tag.language else Relation.EXACT
        if _is_catch_all(source) != _is_catch_all(target):
            return Relation.CLOSE
        if route.way is Way.SAME_NAME:
            if (
                route.strength == SAME_FORM
                and _is_list(source) != _is_list(target)
                and (source.reading.whole or target.reading.whole)
            ):
                return Relation.BROAD if _is_list(target) else Relation.NARROW  # `pop rock` and `Pop/Rock`
            is_guess = route.strength == SAME_FORM and not (source.named and target.named)
            return (
                Relation.CLOSE if is_guess and not self._share_sure_name(source, target) else Relation.EXACT
            )
        if meaning and _is_qualified(meaning):
            return Relation.BROAD
        if _rests_on_alias(source) or _rests_on_alias(target):
            return Relation.CLOSE
        both = [each for each in (meaning, target.meaning) if each]
        forms = {each.term.head_form for each in both}
        is_redirect = (
            len(forms) > 1
            and any(self._derivation.names.of_form[form].is_redirect for form in forms)
            and not self._share_sure_name(source, target)
        )
        return Relation.CLOSE if is_redirect or any(len(each.senses) > 1 for each in both) else Relation.EXACT

    def _share_sure_name(self, source: AnchoredTag, target: AnchoredTag) -> bool:
        """Whether two preferred labels agree with no word guessed. `vocalise` only looks like `vocal`."""
        return not set(self._sure_names(source)).isdisjoint(self._sure_names(target))

    def _sure_names(self, tag: AnchoredTag) -> Iterator[str]:
        reader = self._derivation.reader
        for text, language, _ in (label for label in tag.tag.labels if label.preferred):
            words = basic_words(text.partition("(")[0])
            stems = [singular(word) for word in words if not reader.lexicon.roles(word) & Role.FILLER]
            yield form_of(stems or words)
            reading = reader.read(text, language)
            if not any(term.changes & Change.GUESSED for term in reading.terms):
                yield form_of(map(singular, reading.form.split()))

    def _by_alias(self, source: AnchoredTag, target: AnchoredTag) -> Relation:
        """Thesauri file narrower terms among their alternative labels. The pivot may tell the two apart."""
        are_known = all(each.named and not _is_inverted(each) for each in (source, target))
        if are_known and (relation := self.by_genres(source, target)) is not Relation.CLOSE:
            return Relation.CLOSE if relation is Relation.RELATED else relation
        return (
            Relation.EXACT if _translates(source, target) or _translates(target, source) else Relation.CLOSE
        )

    def _all_under(self, genres: Sequence[str], others: Sequence[str]) -> bool:
        paths = ([self._above(genre).get(other) for other in others] for genre in genres)
        return bool(genres) and all(any(path and not self._departs(path) for path in each) for each in paths)

    def _departs(self, path: Path) -> bool:
        """Whether a step rests on a name alone, and that name leaves its head behind: `post-punk`."""
        pivot, lexicon = self._derivation.pivot, self._derivation.reader.lexicon
        names = (pivot.label(stop.before.end) for stop in path.stops() if stop.kind == "head" and stop.before)
        return any(lexicon.roles(basic_words(name)[0]) & Role.DEPARTURE for name in names)


def _genres(tag: AnchoredTag) -> list[str]:
    """The genre of each term. The paper's mapping has only anchors."""
    if tag.meanings:
        return sorted({meaning.senses[0] for meaning in tag.meanings if meaning.senses})
    return [anchor.concept for anchor in tag.anchors if anchor.weight == tag.anchors[0].weight]


def _is_list(tag: AnchoredTag) -> bool:
    if not tag.meanings:
        return len({term.form for term in tag.reading.terms}) > 1
    return len(
        {(each.senses, each.conditions, each.places) for each in tag.meanings}
    ) > 1 and not _is_inverted(tag)


def _is_catch_all(tag: AnchoredTag) -> bool:
    """Whether it is what remains of a genre: `Other Latin`."""
    return any(term.roles & Role.CATCH_ALL for term in tag.reading.terms)


def _is_inverted(tag: AnchoredTag) -> bool:
    """Whether it is a heading with its manner after a comma, and only looks like a list: `Quartets, Vocal`."""
    terms = tag.reading.terms
    if len(terms) != 2 or "," not in tag.tag.label:
        return False
    head = terms[1].head
    return bool((head.roles & Role.MANNER if head else 0) or terms[1].roles & Role.NEGATION)


def _is_qualified(meaning: Meaning) -> bool:
    """Whether its asides make it narrower, as in `Sonatas (Piano)`, and do not just say what it is: `tango (danse)`."""
    term = meaning.term
    glosses = (
        part.roles & Role.SILENT or (part.genre and not part.roles & Role.SETTING) for part in term.asides
    )
    return bool(term.asides) and (bool(meaning.listed) or "(" not in term.text or not all(glosses))


def _rests_on_alias(tag: AnchoredTag) -> bool:
    """Whether its genre is that of an alternative label, in a language in which it prefers another."""
    named = {label.language for label in tag.tag.labels if label.preferred}
    read = [label for label in tag.tag.labels if tag.meaning and label.text == tag.meaning.term.text]
    return bool(read) and all(not label.preferred and label.language in named for label in read)


def _stems(text: str) -> str:
    return "".join(map(singular, basic_words(text)))


def _translates(tag: AnchoredTag, other: AnchoredTag) -> bool:
    """Whether it has the other's name as an alternative label, in a language in which it has no preferred one."""
    named = {label.language for label in tag.tag.labels if label.preferred}
    aliases = {(_stems(text), code) for text, code, _ in tag.tag.labels if code not in named}
    names = [(_stems(text), code) for text, code, preferred in other.tag.labels if preferred]
    return any(name == alias and code in ("", own) for name, code in names for alias, own in aliases)
