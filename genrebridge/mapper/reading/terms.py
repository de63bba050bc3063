"""What the reader makes of a text."""

from typing import NamedTuple

from genrebridge.text.words import form_of


class Role:
    """What a word can do in a tag. These are bits, for one word may do several things."""

    GENRE = 1 << 0
    MANNER = 1 << 1  # melodic
    PLACE = 1 << 2  # a place, a people or a language
    NATIONALITY = 1 << 3  # a country, by its adjective
    QUALIFIER = 1 << 4  # early, 1993
    FILLER = 1 << 5  # music, of
    CATCH_ALL = 1 << 6  # other
    INFLUENCE = 1 << 7  # elements: the genre before it is only a flavour
    ADJUNCT = 1 << 8  # with: the genres after it are
    NEGATION = 1 << 9
    DESCRIPTOR = 1 << 10  # a mood, theme, use, instrument, format, rating or note
    SUBJECT = 1 << 11  # something other than music
    ENDING = 1 << 12  # of coined names: -core
    HINT = 1 << 13  # it suggests a genre: sitar, jazzy
    SETTING = 1 << 14  # a descriptor that says who plays, on what, or in which format: duo, piano, cover
    DEPARTURE = 1 << 15  # post, proto: the genre is named for another, and is no kind of it
    HOLDER = 1 << 16  # albums, section: a shelf is no narrower for it

    SILENT = FILLER | CATCH_ALL | INFLUENCE | ADJUNCT
    WITHOUT_SAY = SILENT | QUALIFIER | NEGATION | HOLDER


class Change:
    """What the reader did to a term's words before it knew them. These are bits too."""

    TRANSLATED = 1 << 0
    INFLECTED = 1 << 1  # known by its stem
    SPLIT = 1 << 2  # run together
    CORRECTED = 1 << 3
    SOUNDED = 1 << 4  # known by a word that sounds like it, in any language
    COINED = 1 << 5  # known by its ending alone

    GUESSED = INFLECTED | CORRECTED | SOUNDED | COINED


class Part(NamedTuple):
    """A run of words that the lexicon knows as one, or else one word with no roles."""

    text: str  # in English
    roles: int = 0
    genre: str = ""  # the form of the genre name that it is
    word: str = ""  # its usual spelling as a word: `progressive` for `prog`
    place: str = ""  # the usual name of the place that it is

    @property
    def key(self) -> str:
        """What its synonyms share, as a modifier."""
        return self.word or self.place or self.genre or self.text


class Term(NamedTuple):
    """One genre that a text names, or one thing that is no genre."""

    text: str
    head: Part | None = None
    modifiers: tuple[Part, ...] = ()  # manners, second genres and descriptors, the nearest to the head first
    places: tuple[Part, ...] = ()
    qualifiers: tuple[Part, ...] = ()
    unknown: tuple[Part, ...] = ()
    asides: tuple[Part, ...] = ()  # in brackets, or after `with`
    roles: int = 0  # of all its parts but the head and the asides
    changes: int = 0

    @property
    def head_form(self) -> str:
        return self.head.genre if self.head else ""

    @property
    def others(self) -> tuple[Part, ...]:
        """All that it says beside its head and its asides."""
        return self.modifiers + self.places + self.qualifiers + self.unknown

    @property
    def form(self) -> str:
        """What two spellings of the term share, in any language and order."""
        head = [self.head.genre] if self.head else []
        others = [part.key for part in self.others + self.asides if not part.roles & Role.SILENT]
        return form_of(" ".join(head + others).split()) if others else "".join(head)


class Reading(NamedTuple):
    """A text's terms, in the order typed. `whole` is a genre that they name together: `Blues/Rock`."""

    text: str
    terms: tuple[Term, ...]
    whole: Term | None = None

    @property
    def form(self) -> str:
        if self.whole:
            return self.whole.form
        if len(self.terms) == 1:
            return self.terms[0].form
        return ", ".join(sorted({term.form for term in self.terms} - {""}))

    @property
    def may_be_genre(self) -> bool:
        """Whether any word could be a genre's, or all are known to be numbers, moods, notes and the like."""
        return any(
            term.head or term.roles & Role.MANNER or any(len(part.text.encode()) > 2 for part in term.unknown)
            for term in self.terms
        )
