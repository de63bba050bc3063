"""What a term means by its own words."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

from genrebridge.mapper.anchored import Meaning, Rule
from genrebridge.mapper.knowledge import Knowledge
from genrebridge.mapper.names import Names
from genrebridge.mapper.paths import Paths
from genrebridge.mapper.reading.terms import Change, Part, Role, Term
from genrebridge.text.english import is_everyday

_BESIDE_A_PLACE = Role.PLACE | Role.NATIONALITY | Role.WITHOUT_SAY | Role.MANNER | Role.GENRE | Role.HINT


class TermMeanings:
    """The head decides. A modifier or a place picks among its subgenres, and never outweighs it."""

    def __init__(
        self, knowledge: Knowledge, names: Names, paths: Paths, world: str | None, traditional: Sequence[str]
    ) -> None:
        self._traditional = traditional  # the genres that, with a place, are the music of that place
        self._world = (world,) if world else ()  # the genre of any place
        self._knowledge, self._names, self._paths = knowledge, names, paths

    def prepare(self, terms: Iterable[Term]) -> None:
        """Match all the parts of these terms at once. `of` needs this done first."""
        forms, modified = set(), set()
        for term in terms:
            forms.add(term.head_form)
            if parts := term.others + term.asides:
                modified.add(term.head_form)
                for part in parts:
                    forms.update((part.genre, part.place, part.word if part.roles & Role.HINT else ""))
        self._names.ask_forms(forms)
        self._names.ask_subgenres(genre for form in modified for genre in self._names.of_form[form].genres)

    def of(self, term: Term) -> Meaning:
        named, others = self._names.of_form, term.others
        senses = named[term.head_form].genres
        if senses and not others and not term.asides:
            return Meaning(term, Rule.LABEL, senses, not term.roles & Role.CATCH_ALL)
        # The word of a place, or of a qualifier, may complete a name too: `UK drill`, `early jazz`.
        for part in [each for each in others if not each.roles & Role.HOLDER] if senses else ():
            if narrower := self._narrower(senses, part) or self._in_one_line(senses, part):
                self._names.ask_subgenres(narrower)
                senses, others = narrower, tuple(each for each in others if each is not part)
        listed = (
            tuple(genre for part in term.asides for genre in self._narrower(senses, part)) if senses else ()
        )
        places = tuple(place for part in others for place in named[part.place].places)
        conditions = frozenset(
            word for part in others if not part.place or part.word for word in part.key.split()
        )
        flavours = (part for part in (*others, *term.asides) if not part.place)
        if not term.changes & Change.COINED:  # an ending is no word of its own
            flavours = (part for part in flavours if not part.roles & Role.ENDING)
        seconds = tuple(dict.fromkeys(genre for part in flavours for genre in self._suggested(part)))
        if senses and places and senses[0] in self._traditional:
            music = self._music_of(places, Role.FILLER)
            senses, seconds = (music, (senses[0], *seconds)) if music else (senses, seconds)
        if senses:
            is_named = not others and not term.roles & Role.CATCH_ALL
            return Meaning(
                term,
                Rule.LABEL if is_named else Rule.PARTS,
                senses,
                is_named,
                conditions,
                places,
                seconds,
                listed,
            )
        seconds = seconds or (self._genre_of_word(others[0]) if len(others) == 1 else ())
        # A hint of tradition says less than a place does, and an instrument more: `Andean traditions`, `Japanese koto`.
        is_regional = (
            places
            and not any(part.roles & (Role.DESCRIPTOR | Role.MANNER) == Role.DESCRIPTOR for part in others)
            and self._music_of(places, Role.FILLER)
            and all(each in self._traditional or self._is_regional(each) for each in seconds)
        )
        # `Movies` is a subject, but `music from the movies` is not.
        is_subject = term.roles & Role.SUBJECT and not (term.roles & Role.FILLER and len(others) == 1)
        if seconds and not is_regional and not is_subject:
            return Meaning(term, Rule.HINT, seconds[:1], False, conditions, places)
        if places and (seconds or not term.unknown) and _leaves_the_say_to_a_place(term):
            return Meaning(term, Rule.PLACE, self._music_of(places, term.roles), False, conditions, places)
        return Meaning(term, conditions=conditions, places=places)

    def joined(self, term: Term, head: Term) -> Meaning | None:
        """What a term means when it stands before another, if together they are one term."""
        words = (part.text for each in (term, head) for part in (*reversed(each.others), each.head) if part)
        both, *more = self._knowledge.reader.read(" ".join(words)).terms
        self.prepare([both])
        return None if more else self.of(both)

    def holds_place(self, genre: str, place: Meaning) -> bool:
        """Whether a place under this genre is just that place's music: `World > Africa`, but not `Rock > Africa`."""
        return self._is_regional(genre) or (genre in self._world and place.senses not in ((), self._world))

    def _is_regional(self, genre: str) -> bool:
        return not self._knowledge.places.music_of.keys().isdisjoint(self._paths.above(genre))

    def _narrower(self, senses: Sequence[str], part: Part) -> tuple[str, ...]:
        """The subgenres of any of the senses that the part names with it."""
        subgenres, above = self._names.subgenres, self._paths.above
        is_genre = part.roles & ~Role.PLACE == Role.GENRE
        keys = (part.key, *(self._names.of_form[part.genre].genres[:1] if is_genre else ()))
        found = (
            each
            for sense in senses
            for key in keys
            for each in sorted(subgenres[sense].get(key, ()))
            if sense in above(each)
        )
        return tuple(each for each in dict.fromkeys(found) if each not in senses)

    def _in_one_line(self, senses: Sequence[str], part: Part) -> tuple[str, ...]:
        """Where the part names a genre under or above the head, the lower of the two: `Classical: Orchestral`."""
        if not part.genre or part.place:
            return ()
        above, genres = self._paths.above, self._names.of_form[part.genre].genres
        lower = (genre for genre in genres if genre not in senses and senses[0] in above(genre))
        if not part.roles & Role.MANNER or len(genres) == 1:
            return tuple(lower)[:1] or tuple(
                sense for sense in senses if genres and genres[0] in above(sense)
            )
        return ()

    def _suggested(self, part: Part) -> tuple[str, ...]:
        named = self._names.of_form
        if part.roles & Role.HINT:
            return named[part.word].suggested or named[part.genre].genres[:1]
        # As a manner, `garage` or `progressive` does not bring the genre that it names alone.
        return () if part.roles & (Role.MANNER | Role.DESCRIPTOR) else named[part.genre].genres[:1]

    def _genre_of_word(self, part: Part) -> tuple[str, ...]:
        """For a rare word alone: the genre that most genres with that word are, or are kinds of."""
        iris, above = self._knowledge.pivot.iris, self._paths.above
        holders = (
            [iris[at] for at in self._knowledge.holders.get(part.text, ())]
            if not part.roles & ~Role.MANNER
            else []
        )
        counts = {genre: sum(genre in above(other) for other in holders) for genre in holders}
        best = max(counts, key=counts.__getitem__, default=None)
        return (best,) if best and 2 * counts[best] > len(holders) and not is_everyday(part.text) else ()

    def _music_of(self, places: Sequence[str], roles: int) -> tuple[str, ...]:
        """The genre that is the music of the place, or of the nearest around it. A bare nationality has none."""
        known = self._knowledge.places
        if roles & Role.NATIONALITY and not roles & (Role.FILLER | Role.HINT):
            return ()
        for place in self._paths.above(places[0]):
            if place in known.home_markets:
                return ()
            if place in known.genres:
                return (known.genres[place][0],)
        return self._world


def _leaves_the_say_to_a_place(term: Term) -> bool:
    """Whether no word is a mere descriptor or a subject. `popular` is a rating, but also a manner."""
    roles = reduce(or_, (part.roles for part in term.others if not part.roles & Role.MANNER), 0)
    return not roles & ~_BESIDE_A_PLACE
