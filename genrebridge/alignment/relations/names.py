"""What a label says by its own words, in any language and with no help from the pivot."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

from genrebridge.mapper.normaliser import Normaliser, form_of
from genrebridge.ontology.tags import Label
from genrebridge.text.words import GENERIC, Words, bare, basic_words

_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]\s*$")
_SEPARATOR = re.compile(r",? (?:&|and|et|und|y|e) |[/,;&+]", re.IGNORECASE)
_ELISION = re.compile(r"(?<=\s)[dl]['’]|^l['’]", re.IGNORECASE)
_LINKING_WORDS = frozenset({"a", "al", "au", "aux", "da", "das", "do", "dos", "e", "el", "en", "las", "los"})
_LINKING_WORDS |= {"der", "die", "for", "fur", "het", "in", "para", "per", "pour", "van", "voor"}
# In brackets these say what kind of thing is meant, as in `Tango (danse)`, and do not narrow it.
_KINDS = frozenset({"dance", "danse", "danza", "baile", "tanz", "form", "forme", "forma", "musical"})
_KINDS |= {"musicale", "genero", "genere", "gattung", "song", "chant", "chanson", "canto", "rhythm", "rythme"}
_HEAD_FIRST_LANGUAGES = frozenset({"fr", "it", "es", "pt", "ca", "gl", "ro", "la", "oc"})
_OF = frozenset(
    {"de", "du", "des", "di", "del", "della", "da", "do", "of", "en", "for", "pour", "per", "para"}
)
_DISTANCING = frozenset({"anti", "no", "non", "not", "post", "pre", "proto", "pseudo"})
_SOUNDS = (("ph", "f"), ("th", "t"), ("ck", "c"), ("qu", "c"), ("k", "c"), ("y", "i"), ("ou", "u"))
_NO_PIECE = GENERIC - {"music"}
_DOUBLED = re.compile(r"(.)\1")
_SHORTEST_COGNATE = 5


class Likeness(float, Enum):
    """How nearly two labels agree. The value is the strength of the evidence."""

    SAME = 1.0  # but for case, accents, spaces and punctuation
    REORDERED = 0.96
    PLURAL = 0.92
    REDUCED = 0.86  # but for stop words and a qualifier that names a kind
    COGNATE = 0.74  # sonata, sonate

    __hash__ = float.__hash__  # Enum's own is slow, and these are keys


@dataclass(frozen=True, slots=True)
class Name:
    """A label, with the keys by which it is compared."""

    label: Label
    words: Words  # the words that matter, in order
    keys: tuple[tuple[Likeness, str], ...]
    stem: str  # the label without a qualifier that narrows it, or empty: `House (Deep)`

    @classmethod
    def read(cls, label: Label, normaliser: Normaliser, context: Set[str] = frozenset()) -> "Name":
        """`context` holds the words of the labels above this one, which a qualifier may merely repeat.

        >>> normaliser = Normaliser.seed([])
        >>> marches = Name.read(Label("Marches", "fr", True), normaliser)
        >>> marches.likeness(Name.read(Label("marche (danse)", "fr", True), normaliser))
        <Likeness.REDUCED: 0.86>
        """
        text, stem = label.text, ""
        if (brackets := _BRACKETS.search(text)) and brackets.start():
            if all(word in _KINDS or word in context for word in bare(basic_words(brackets[1]))):
                text = text[: brackets.start()]
            else:
                stem = text[: brackets.start()]
        text = _ELISION.sub(" ", text)
        whole = basic_words(label.text)
        whole_split = _split(whole, label.language, normaliser)
        written = whole if text == label.text else basic_words(text)
        split = whole_split if written is whole else _split(written, label.language, normaliser)
        if not (words := _content(split)):
            return cls(label, (), (), "")
        keys = [
            (Likeness.SAME, "".join(whole)),
            (Likeness.REORDERED, form_of(whole_split)),
            (Likeness.PLURAL, "".join(map(singular, whole))),
            (Likeness.REDUCED, reduced(words)),
        ]
        spelled = words if split == written else _content(written)
        if spelled != words or len(words) > 1:
            keys += (
                (Likeness.REDUCED, reduced(spelled)),
                (Likeness.REDUCED, "".join(map(singular, spelled))),
            )
        if len(cognate := form_of(map(_cognate, written))) >= _SHORTEST_COGNATE:
            keys.append((Likeness.COGNATE, cognate))
        return cls(label, words, tuple(keys), stem)

    def likeness(self, other: "Name") -> Likeness | None:
        return next((key[0] for key in self.keys if key in other.keys), None)

    def abbreviates(self, other: "Name") -> bool:
        """Whether this is the other's initials (`R&B`, `IDM`) or clips its words (`prog rock`)."""
        ours, theirs = self.words, other.words
        if len(ours) == 1 and len(theirs) > 1:
            initials = [word[0] for word in basic_words(other.label.text)]
            return ours[0] in ("".join(initials), "n".join(initials))
        return len(ours) == len(theirs) and all(
            full == word or (len(word) > 2 and len(full) > len(word) + 1 and full.startswith(word))
            for word, full in zip(ours, theirs, strict=True)
        )

    @property
    def has_separator(self) -> bool:
        return bool(_SEPARATOR.search(self.label.text))

    def pieces(self, normaliser: Normaliser) -> list[Words]:
        """The words of each part of a label that may be a list: `Chansons et mélodies`."""
        texts = _SEPARATOR.split(self.label.text) if not self.stem else []
        return [content_words(text, self.label.language, normaliser) for text in texts]

    def parts(self, normaliser: Normaliser) -> Iterator[tuple[Words, bool]]:
        """The pivot's names that the label holds as whole words, and whether each is the last."""
        for form, is_head in normaliser.parts(self.label.text).items():
            if set(words := tuple(form.split())).issubset(self.words):
                yield words, is_head

    def heads(self, normaliser: Normaliser) -> Iterator[Words]:
        """The shorter names of which this one names a kind, the longest first.

        English puts the head last (`funeral doom metal`). The Romance languages put it first, as do labels
        with `of` and inverted ones (`valse musette`, `chant, christian`).
        """
        words = self.words
        if self.stem:
            words = content_words(self.stem, self.label.language, normaliser)
            yield words
        if self._head_comes_first:
            yield from (words[:end] for end in range(len(words) - 1, 0, -1))
            return
        for start in range(1, len(words)):
            if words[start - 1] in _DISTANCING:
                return
            yield words[start:]

    @property
    def _head_comes_first(self) -> bool:
        text = self.stem or self.label.text
        return (
            self.label.language.partition("-")[0] in _HEAD_FIRST_LANGUAGES
            or text.count(",") == 1
            or not _OF.isdisjoint(basic_words(text)[1:-1])
        )

    @property
    def keeps_distance(self) -> bool:
        """Whether the label says that it is not what its other words name: `post-punk`, `anti-folk`."""
        return not _DISTANCING.isdisjoint(self.words[:-1])


def reduced(words: Words) -> str:
    """The key that words have at `Likeness.REDUCED`."""
    return form_of(map(singular, words))


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    """A stem that a word shares with its regular plural in English, French, Spanish and Portuguese.

    >>> [singular(word) for word in ("waltzes", "melodies", "melody", "rondeaux", "blues", "bass")]
    ['waltz', 'melodie', 'melodie', 'rondeau', 'blues', 'bass']
    """
    if len(word) < 4 or word.endswith(("ss", "us", "blues")):
        return word
    if word.endswith(("sses", "tzes", "ones")) and len(word) > 5:
        return word[:-2]
    if word.endswith(("s", "aux", "eux")):
        return word[:-1]
    return word[:-1] + "ie" if word[-1] == "y" and word[-2] not in "aeiou" else word


def content_words(text: str, language: str, normaliser: Normaliser) -> Words:
    """The words of a text that matter, in order."""
    return _content(_split(basic_words(text), language, normaliser))


def _split(words: Words, language: str, normaliser: Normaliser) -> Words:
    """Run-together English words apart, unless a piece would be lost: `freestyle` is not `free`."""
    if (language and not language.startswith("en")) or normaliser.splitter.words.issuperset(words):
        return words
    splits = ((word, normaliser.words(word)) for word in words)
    return tuple(
        piece for word, pieces in splits for piece in (pieces if _NO_PIECE.isdisjoint(pieces) else (word,))
    )


def _content(words: Words) -> Words:
    if _LINKING_WORDS.isdisjoint(words):
        return bare(words)
    last = len(words) - 1
    return bare(word for at, word in enumerate(words) if not (0 < at < last and word in _LINKING_WORDS))


@lru_cache(maxsize=1 << 16)
def _cognate(word: str) -> str:
    """A word without its ending, and without the spellings in which neighbouring languages differ."""
    word = singular(word)
    for spelling, sound in _SOUNDS:
        word = word.replace(spelling, sound)
    word = _DOUBLED.sub(r"\1", word)
    return word.rstrip("aeiou") if len(word) > 4 else word
