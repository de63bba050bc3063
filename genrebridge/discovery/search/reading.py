"""From a query's text to its terms."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from genrebridge.discovery.search.examples import Examples
from genrebridge.discovery.search.grammar import Kind, Mark, Phrase, condition_of
from genrebridge.discovery.search.links import Links, scaled
from genrebridge.discovery.search.phrasing import OR, QueryPhrases
from genrebridge.discovery.search.query import Condition, Joint, Query, Term, joined
from genrebridge.discovery.search.widening import NOTHING, Fit, Sense, Widener
from genrebridge.errors import InputError
from genrebridge.limits import MAX_TAG_LENGTH
from genrebridge.mapper.knowledge import Knowledge
from genrebridge.mapper.reading.lexicon import LONGEST_PHRASE
from genrebridge.mapper.reading.terms import Part, Role
from genrebridge.text.lists import COMMAS, SEMICOLONS, split_once
from genrebridge.text.words import AND, basic_words, fold

Token = Phrase | Mark
_Read = tuple[Part, Sense]

_KINDS = {
    Role.SETTING: Kind.SETTING,
    Role.DESCRIPTOR: Kind.WORD,
    Role.GENRE: Kind.GENRE,
    Role.PLACE: Kind.PLACE,
}


class QueryReader:
    def __init__(self, links: Links, knowledge: Knowledge, examples: Examples) -> None:
        self._widener, self._phrases = Widener(links, knowledge), QueryPhrases(links, knowledge)
        self._examples, self._second_reading = examples, links.parameters.number("search-second-reading")
        self._likenesses = {" ".join(basic_words(word)) for word in links.likenesses}
        self._likeness_words = [tuple(each.split()) for each in self._likenesses]
        self._idle = {" ".join(basic_words(word)) for word in links.requests} | self._likenesses

    def read(self, text: str) -> Query:
        if not (text := text.strip()):
            raise InputError("the query is empty")
        if len(text) > MAX_TAG_LENGTH:
            raise InputError(f"the query has more than {MAX_TAG_LENGTH:,} characters")
        unknown: list[str] = []
        condition = condition_of(self._tokens(text, unknown))
        return Query(condition, tuple(dict.fromkeys(unknown)) if condition or unknown else (text,))

    def _tokens(self, text: str, unknown: list[str]) -> Iterator[Token]:
        """Examples are found first, as typed, for a name may hold commas, genres, `or` and `not`."""
        words, start, at, last_example = text.split(), 0, 0, -1
        while at < len(words) and not (at == 0 and self._is_label(text)):
            size = self._likeness_at(words, at)
            is_listed = at > 0 and last_example >= at - 1 and self._continues(words, at, last_example)
            is_tag = self._is_tag if size else self._is_word
            if (size or is_listed) and (found := self._examples.at(words[at + size :], is_tag)):
                yield from self._clauses(" ".join(words[start:at]), unknown)
                term, length = found
                yield Phrase(Kind.EXAMPLE, term, term)
                start = at = last_example = at + size + length
                yield from [Mark.COMMA] * words[at - 1].endswith(COMMAS + SEMICOLONS)
            else:
                at += 1
        yield from self._clauses(" ".join(words[start:]) if start else text, unknown)

    def _likeness_at(self, words: Sequence[str], at: int) -> int:
        """How many words from here say `like`."""
        ahead = tuple(map(fold, words[at : at + LONGEST_PHRASE]))
        return max((len(each) for each in self._likeness_words if ahead[: len(each)] == each), default=0)

    def _continues(self, words: Sequence[str], at: int, last_example: int) -> bool:
        """Whether another example may start here with no `like` of its own: after `or`, `and` or a comma."""
        if at == last_example:
            return words[at - 1].endswith(COMMAS)
        return words[at - 1] == "&" or words[at - 1].lower() in (OR, AND)

    def _clauses(self, text: str, unknown: list[str]) -> Iterator[Token]:
        items = [item.text for item in split_once(text, [SEMICOLONS + COMMAS], self._is_label)]
        for place, clause in enumerate([text] if not items or self._is_label(text) else items):
            yield from [Mark.COMMA] * bool(place)
            if (sense := self._widener.by_name(clause)).fit is Fit.EXACT:
                yield self._phrase(self._part(clause), sense, clause)
            else:
                yield from self._clause(clause, unknown)
        yield from [Mark.COMMA] * text.endswith(COMMAS + SEMICOLONS)

    def _clause(self, text: str, unknown: list[str]) -> Iterator[Token]:
        parts = self._phrases.parts(text)
        parts[1:-1] = map(self._as_joint, parts[1:-1])
        read = [item for part in parts for item in self._readings(part)]
        kinds: list[Kind | Mark] = []
        while read:
            first = read.pop(0)
            if isinstance(first, Mark):
                kinds.append(first)
                yield first
                continue
            part, sense = first
            if part.text in self._likenesses and sense.fit is not Fit.EXACT:
                name = [each for each in takewhile(_is_phrase, read) if isinstance(each, tuple)]
                if name and any(each.fit > Fit.KINDS and not word.genre for word, each in name):
                    unknown.append(" ".join(word.text for word, _ in (first, *name)))
                    del read[: len(name)]
                    yield Phrase(Kind.EXAMPLE)
                continue
            while (
                read
                and isinstance(after := read[0], tuple)
                and (both := self._widener.shared(sense, after[1])).tags
            ):
                part, sense = Part(f"{part.text} {after[0].text}"), both
                del read[0]
            is_second_word = kinds[-2:] == [Kind.WORD, Mark.OR]
            if is_second_word and (halves := self._halves(part, sense)):  # sad or dark jazz
                read[:0], kinds = halves, []
                continue
            phrase = self._phrase(part, sense)
            kinds.append(phrase.kind)
            unknown += [part.text] * (phrase.asked is None)
            yield phrase

    def _as_joint(self, part: Part) -> Part:
        """A word that leads to no tag may be another language's `or` or `without`: `rock sin piano`."""
        joints = (
            each for each in self._phrases.glosses(part) if each.text == OR or each.roles & Role.NEGATION
        )
        joint = next(joints, None)
        return joint if joint and not self._widener.of(part).tags else part

    def _readings(self, part: Part) -> Iterator[_Read | Mark]:
        """Nothing for a word that asks for nothing, unless it is a label."""
        if part.text == OR:
            yield Mark.OR
        elif part.roles & Role.NEGATION and " " not in part.text:
            yield Mark.NOT
        elif part.text in self._idle or (part.roles and not part.roles & ~Role.SILENT):
            sense = self._widener.by_name(part.text)
            if part.text in self._likenesses or (sense.fit is Fit.EXACT and not part.roles & Role.FILLER):
                yield part, sense
        else:
            yield part, self._widener.of(part)

    def _phrase(self, part: Part, sense: Sense, text: str = "") -> Phrase:
        kind = next((kind for role, kind in _KINDS.items() if part.roles & role), Kind.WORD)
        return Phrase(kind, *(self._condition(part, sense, text, denied=denied) for denied in (False, True)))

    def _condition(self, part: Part, sense: Sense, text: str = "", *, denied: bool) -> Condition | None:
        """A genre's name may be a label and a genre too: `hypnotic techno`."""
        whole = _term(text or part.text, sense, denied=denied)
        halves = self._halves(part, sense)
        if not halves:
            return whole
        parts = [self._condition(*half, denied=denied) for half in halves]
        both = joined([each for each in parts if each], needs_all=True)
        # The halves say more than a genre above them, or than one of them: `indie alternative rock`.
        if whole is None or sense.fit is Fit.BROADER or any(_is_whole(each, sense) for _, each in halves):
            return both
        weight = self._second_reading if sense.fit is Fit.EXACT else 1
        return Joint((whole, Joint((both,), needs_all=True, weight=weight)), needs_all=False)

    def _halves(self, part: Part, sense: Sense) -> Sequence[_Read]:
        """The label and the genre that a genre's name is made of, if it is."""
        farthest = Fit.EXACT if sense.fit is Fit.EXACT else Fit.NEIGHBOURS
        for halves in self._phrases.halves(part) if part.genre else ():
            first, last = read = [(half, self._widener.of(half)) for half in halves]
            # `punk rock` is the label `punk`, and not that label and rock.
            if any(_is_whole(one[1], sense) and not _adds(other, sense) for one, other in (read, read[::-1])):
                continue
            # The genre comes first only before a word that is none: `techno hypnotic`.
            for (word, label), (head, genre) in [(first, last)] if last[0].genre else [(last, first)]:
                is_label = label.fit <= farthest or (
                    label.fit is Fit.MENTIONS < sense.fit and word.roles & Role.DESCRIPTOR
                )
                if is_label and head.genre and (genre.tags or self._halves(head, NOTHING)):
                    return read
        return ()

    def _is_label(self, text: str) -> bool:
        return self._widener.by_name(text).fit is Fit.EXACT

    def _is_tag(self, text: str) -> bool:
        """Whether a text is more likely meant as a label, or a genre among the labels, than as a title."""
        return self._is_label(text) or self._widener.of(self._part(text)).fit <= Fit.KINDS

    def _part(self, text: str) -> Part:
        return self._phrases.plain(" ".join(basic_words(text)))

    def _is_word(self, text: str) -> bool:
        """Where no `like` stands before a text, any word that the lexicon knows is no title."""
        return self._is_label(text) or bool(self._part(text).roles & ~Role.QUALIFIER)


def _is_phrase(item: _Read | Mark) -> bool:
    return not isinstance(item, Mark)


def _is_whole(half: Sense, whole: Sense) -> bool:
    return whole.fit is Fit.EXACT and half.tags.keys() == whole.tags.keys()


def _adds(half: _Read, whole: Sense) -> bool:
    """Whether a half is a genre among the labels that the whole is no kind of."""
    part, sense = half
    return bool(part.genre) and sense.fit is Fit.EXACT and next(iter(whole.tags)) not in sense.tags


def _term(text: str, sense: Sense, *, denied: bool) -> Term | None:
    """A denial rules out all the kinds of a genre, and the nearest words; a broader genre it only lowers."""
    tags = sense.tags
    if denied and sense.fit <= Fit.KINDS:
        tags = dict.fromkeys(tags, 1.0)
    elif denied and sense.fit < Fit.BROADER:
        tags = scaled(tags, 1 / max(tags.values()))
    return Term(text, tuple(tags.items()), is_exact=sense.fit is Fit.EXACT) if tags else None
