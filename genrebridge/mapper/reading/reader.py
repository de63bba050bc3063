"""The one reader of tags."""

import re
from collections.abc import Sequence, Set
from functools import cache, lru_cache
from itertools import groupby, takewhile

from genrebridge.mapper.reading.dictionary import Dictionary
from genrebridge.mapper.reading.lexicon import CONJUNCTION, Lexicon
from genrebridge.mapper.reading.phrases import Parsed, Phrases
from genrebridge.mapper.reading.terms import Change, Part, Reading, Role, Term
from genrebridge.text.labels import punctuation
from genrebridge.text.lists import (
    COMMAS,
    DOTS,
    LIST_MARKS,
    SLASHES,
    has_marks,
    is_plain,
    split,
    without_brackets,
)
from genrebridge.text.words import basic_words, joined_words, unescaped

_WEB_ADDRESS = re.compile(r"https?://|\bwww\.|\w\.(?:com|net|org|info|ru)\b", re.IGNORECASE)
_DOT_IN_A_LIST = re.compile(
    "(?<![ァ-ー ])・|・(?![ァ-ー ])"
)  # between katakana, it parts the words of a name
_LIST_MARKS = tuple(mark for marks in LIST_MARKS for mark in marks)
_MOST_WORDS = 40
_REMEMBERED = 1 << 13


class Reader:
    """A text's reading depends on the lexicon and the pivot's names alone, never on other tags."""

    def __init__(self, lexicon: Lexicon, dictionary: Dictionary, head_first: Set[str]) -> None:
        self.lexicon = lexicon
        self.phrases = Phrases(lexicon, dictionary)
        self._head_first = head_first
        self._read = lru_cache(_REMEMBERED)(self._reading)
        self._term = lru_cache(_REMEMBERED)(self._term_of)
        self._conjoined = lru_cache(_REMEMBERED)(self._terms_in)
        self.slashed = lru_cache(_REMEMBERED)(self._between_slashes)

    def read(self, text: str, language: str = "") -> Reading:
        """The text's terms. `language` is a label's, where it has one."""
        code = language.partition("-")[0]
        return self._read(text, "" if code == "en" else code)

    def form(self, text: str) -> str:
        """A loose key: what two texts share that read alike."""
        form = self.read(text).form
        return form and form + punctuation(text).strip(",")

    def names_genre(self, text: str) -> bool:
        """Whether the whole text is one name in the pivot, in any language."""
        reading = self.read(text)
        term = reading.whole or reading.terms[0]
        return bool(term.head and not term.others and (reading.whole or len(reading.terms) == 1))

    def _between_slashes(self, text: str, language: str) -> list[str]:
        """The items between slashes, each with the words that it shares: `Deep/Soulful House`."""
        first, *rest = split(text, SLASHES) or [text]
        items = [first]
        for item in rest:  # a slash may only part the words of a name: Singer/Songwriter
            if self._is_one_name([items[-1].split()[-1], item.split()[0]], language):
                items[-1] += f"/{item}"
            else:
                items.append(item)
        if len(items) < 2 or all(len(item) == 1 for item in items):  # N/A is no list
            return [text]
        return self._sharing(items, language, closely=" /" not in text and "/ " not in text)

    def _reading(self, text: str, language: str) -> Reading:
        plain = unescaped(text)
        # Such texts are many and hardly come again, so they stay out of the cache of lists' items.
        if is_plain(plain) and len(terms := self._terms_in(plain, language)) == 1:
            return Reading(text, (terms[0],))
        if _WEB_ADDRESS.search(plain):
            return Reading(text, (Term(text, unknown=(Part(text.lower()),)),))
        items = split(plain := _DOT_IN_A_LIST.sub(" ・ ", plain), _LIST_MARKS)
        if len(items) > 1 and len(split(plain, COMMAS + DOTS)) == len(items):
            is_one = self._is_one_name(items, language, inverts=True, dashed=not has_marks(plain, COMMAS))
            items = [plain] if is_one else items
        listed = [
            term
            for item in items or [plain]
            for between_slashes in self.slashed(item, language)
            for term in self._conjoined(between_slashes, language)
        ]
        whole = None
        if (
            len(items) == 1
            and len(listed) > 1
            and len(basic_words(split(plain, SLASHES)[-1])) <= 2 - ("/" in plain)
        ):
            whole = self._term(" ".join(basic_words(plain)), language)._replace(text=plain)
        return Reading(text, tuple(listed), whole if whole and whole.head and not whole.others else None)

    def _is_one_name(
        self, items: Sequence[str], language: str, *, inverts: bool = False, dashed: bool = False
    ) -> bool:
        """Whether some items make a name together, and not each alone: `Rock, Symphonic`."""
        if " " in items[-1]:
            return False
        terms = [self._term(item, language) for item in items]
        if dashed and (last := terms[-1].head) and last.roles & Role.MANNER:  # Metal - Symphonic
            may_be = len(items) == 2
        else:
            are_manners = all(term.head is None and term.roles & Role.MANNER for term in terms)
            # `Folk/Viking` is two styles, though `Viking folk` is one.
            is_inverted = terms[-1].roles & Role.MANNER and not inverts
            may_be = not (are_manners or is_inverted or all(term.head for term in terms))
        whole = self._term(" ".join(items), language) if may_be else None
        return bool(whole and whole.head and not whole.others and not whole.changes & Change.CORRECTED)

    def _terms_in(self, text: str, language: str) -> list[Term]:
        """`Jazz & Blues` is two terms; `drum & bass` and `liquid drum & bass` are one."""
        parsed, asides = self._parsed(text, language)
        items = (
            [
                " ".join(part.text for part in parts)
                for is_joint, parts in groupby(parsed.parts, CONJUNCTION.__eq__)
                if not is_joint
            ]
            if CONJUNCTION in parsed.parts
            else []
        )
        if len(items) < 2 or any(part.roles == Role.ADJUNCT for part in parsed.parts):
            return [_term(text, parsed, asides)]
        terms = (self._term(item, "") for item in self._sharing(items, "", closely=False))
        return [term._replace(asides=asides, changes=parsed.changes) for term in terms]

    def _sharing(self, items: Sequence[str], language: str, *, closely: bool) -> list[str]:
        """Each item with the head that a later one lends it, or the modifier that an earlier one does."""
        shared, lender = list(items), ""
        for place in reversed(range(len(items))):
            own = without_brackets(items[place])[0].strip()
            # After a name of its own, a genre is one too: `Hard Dance / Hardcore / Neo Rave`.
            is_listed = not closely and place > 0 and " " in items[place - 1] and self.names_genre(own)
            if (
                lender
                and not is_listed
                and (completed := self._with_head(own, lender, language, closely=closely))
            ):
                shared[place] = completed + items[place].removeprefix(own)
            elif self._endings(own, language):
                lender = own
        first = without_brackets(items[0])[0].split()
        if closely and len(items) == 2 < len(first) and self._is_pair(first[-1], items[1], language):
            return [shared[0], " ".join([*first[:-1], items[1]])]  # Early British Pop/Rock
        modifier = self._term(items[0], language).places or self._endings(" ".join(first), language)
        is_modified = len(first) == len(items) == 2 and bool(self._term(items[0], language).others)
        for place in range(1, len(items)) if modifier and len(first) > 1 else ():
            own_term, both = (
                self._term(each, language) for each in (items[place], f"{first[0]} {items[place]}")
            )
            if shared[place] == items[place] and own_term.head and not own_term.others and both.head:
                is_placed = len(both.others) == len(both.places) == 1 or (closely and is_modified)
                is_name = not both.others and both.head != own_term.head and " " not in items[place]
                if (is_placed or is_name) and both.form != self._term(items[0], language).form:
                    shared[place] = f"{first[0]} {items[place]}"
        return shared

    def _is_pair(self, one: str, other: str, language: str) -> bool:
        """Whether two words are genres that make a name together, and so take the same modifiers."""
        both = self._term(f"{one} {other}", language)
        is_name = bool(both.head) and not both.others and " " not in other
        return is_name and {one.lower(), other.lower()} <= self.lexicon.productive

    def _endings(self, text: str, language: str) -> list[str]:
        """The text's last words, the most first, wherever they name a genre or end in one that is named."""
        words = list(
            takewhile(
                lambda word: self.lexicon.roles(word.lower()) != Role.ADJUNCT, text.replace("-", " ").split()
            )
        )
        endings = [" ".join(words[start:]) for start in range(1, len(words))]
        while endings and not self.names_genre(endings[-1]):
            endings.pop()
        return endings if endings and self._term(text, language).head else []

    def _with_head(self, item: str, lender: str, language: str, *, closely: bool) -> str:
        """The item with the lender's head. A genre of its own takes one only if they make a name."""
        own, endings = self._term(item, language), self._endings(lender, language)
        is_genre = own.head is not None and not own.head.roles & Role.MANNER
        if basic_words(item)[-1:] == basic_words(lender)[-1:] or (is_genre and not closely):
            return ""
        for ending in endings:
            both = self._term(f"{item} {ending}", language)
            is_narrower = both.head_form not in ("", self._term(ending, language).head_form)
            if is_narrower and len(both.others) <= len(own.others) and not both.changes & Change.CORRECTED:
                return f"{item} {ending}"
        is_modifier = own.head is None or all(
            self.lexicon.roles(word) & Role.MANNER for word in basic_words(item)
        )
        return f"{item} {endings[-1]}" if is_modifier and not own.roles & Role.SUBJECT else ""

    def _term_of(self, text: str, language: str) -> Term:
        return _term(text, *self._parsed(text, language))

    def _parsed(self, text: str, language: str) -> tuple[Parsed, tuple[Part, ...]]:
        """What stands outside brackets, and the parts inside them."""
        outside, brackets = without_brackets(text)
        parsed = self._parse(outside, language)
        if language in self._head_first:
            parsed = parsed._replace(head_first=True)
        if not brackets:
            return parsed, ()
        inside = (item for each in brackets for item in split(each, SLASHES + _LIST_MARKS))
        asides = tuple(part for item in inside for part in self._parse(item, language).parts)
        return (parsed, asides) if parsed.parts else (Parsed(asides), ())

    def _parse(self, text: str, language: str) -> Parsed:
        words = joined_words(text)[:_MOST_WORDS]
        return self.phrases.parse(words, text, is_foreign=bool(language)) if words else Parsed(())


def _term(text: str, parsed: Parsed, asides: tuple[Part, ...]) -> Term:
    parts = parsed.parts
    if len(parts) == 1 and parts[0].genre:
        return Term(text, parts[0], asides=asides, changes=parsed.changes)
    kept, flavours, negated = _without_flavours(parts)
    head = _head(kept, parsed.head_first)
    modifiers, places, qualifiers, unknown, roles = [], [], list(negated), [], 0
    for part in map(kept.__getitem__, _outward(len(kept), head)):
        roles |= part.roles
        if not part.roles:
            unknown.append(part)
        elif part.roles & Role.PLACE and not part.roles & Role.MANNER:
            places.append(part)
        elif part.roles & ~Role.WITHOUT_SAY:
            modifiers.append(part)
        elif not part.roles & Role.SILENT:
            qualifiers.append(part)
    return Term(
        text,
        None if head is None else kept[head],
        tuple(modifiers),
        tuple(places),
        tuple(qualifiers),
        tuple(unknown),
        flavours + asides,
        roles,
        parsed.changes,
    )


@cache
def _outward(count: int, head: int | None) -> list[int]:
    """The places of a term's other parts, the nearest to its head or its end first."""
    others = (at for at in range(count) if at != head)
    return sorted(others, key=lambda at: abs(at - (count if head is None else head)))


def _without_flavours(parts: Sequence[Part]) -> tuple[list[Part], tuple[Part, ...], list[Part]]:
    """The parts that have a say; those that are only a flavour; and those that are denied."""
    kept: list[Part] = []
    flavours: list[Part] = []
    negated: list[Part] = []
    after_adjunct = denied = False
    for place, part in enumerate(parts):
        if denied and not part.roles & Role.FILLER:
            negated.append(Part(f"not {part.text}", Role.NEGATION))
            denied = False
        elif part.roles == Role.NEGATION and place + 1 < len(parts):
            denied = True
        elif after_adjunct:
            flavours.append(part)
        elif part.roles == Role.ADJUNCT and any(each.genre for each in kept):
            after_adjunct = True
        elif part.roles & Role.INFLUENCE and kept and any(each.genre for each in parts[place + 1 :]):
            flavours.append(kept.pop())
        else:
            kept.append(part)
    return kept, tuple(flavours), negated


def _head(parts: Sequence[Part], head_first: bool) -> int | None:
    """The last genre, or the first. One that is also a manner, a descriptor or a place yields to one that is not."""
    genres = [at for at, part in enumerate(parts) if part.genre]
    if not genres:
        return None

    def standing(at: int) -> tuple[bool, bool, bool, int]:
        roles = parts[at].roles
        return (
            not roles & Role.PLACE,
            not roles & Role.DESCRIPTOR,
            not roles & Role.MANNER,
            -at if head_first else at,
        )

    head = max(genres, key=standing) if len(genres) > 1 else genres[0]
    # `rock climbing` and `alternative medicine` are not about music.
    about = parts[-1].roles & Role.SUBJECT and not parts[-1].genre and not head_first
    # Beside other words, `duo` and `piano` say how the music is played, and not which it is.
    is_setting = parts[head].roles & (Role.SETTING | Role.HINT) == Role.SETTING
    return None if about or (is_setting and sum(not part.roles & Role.FILLER for part in parts) > 1) else head
