"""From a text, as a person typed it, to the tags that it stands for."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from genrebridge.errors import InputError
from genrebridge.limits import MAX_TAG_LENGTH
from genrebridge.mapper.derivation import Derivation
from genrebridge.ontology.id3 import id3_names
from genrebridge.ontology.tags import Tag, unlisted_tag
from genrebridge.text.labels import SPELLINGS, Key, LabelIndex, as_typed, folded, punctuation
from genrebridge.text.lists import (
    LIST_MARKS,
    SLASHES,
    Item,
    Marks,
    has_marks,
    is_plain,
    split_once,
    split_path,
)
from genrebridge.text.words import basic_words, form_of, unescaped

Match = tuple[Tag, float]
Indexes = Sequence[LabelIndex[Tag]]

_ID3_CODES = re.compile(r"(?:\((?:\d{1,3}|RX|CR)\)\s*)+")
_WHOLE_LABELS = SPELLINGS.index(folded) + 1  # the tiers that keep a label's punctuation
_ID = 3  # the rank of an id, after names, preferred labels and other labels


class Piece(NamedTuple):
    """One item of a list, or a whole text. It has several tags where they share a label."""

    text: str
    tags: Sequence[Tag]


class Resolver:
    """Looks a whole text up in the sources, the target and the pivot, and splits it only if all three miss.

    A text that no source lists comes back as an unlisted tag, to be anchored on the fly.
    """

    def __init__(self, derivation: Derivation) -> None:
        self._derivation = derivation
        keys = (*SPELLINGS, self._reordered)
        self._sources = {
            system: LabelIndex([tag for tag in derivation.sources if tag.system == system], _texts, keys)
            for system in derivation.settings.sources
        }
        self._target = LabelIndex(derivation.targets, _texts, keys)

    def pieces(self, text: str, system: str | None = None) -> list[Piece]:
        """The items of `text` in order. `system` narrows the search to one source vocabulary."""
        check_length(text)
        sources = self._sources
        names = (
            [system]
            if system in sources
            else [n for n in sources if system is None or folded(n) == folded(system)]
        )
        return list(self._pieces(text.strip(), [sources[name] for name in names], system or "", LIST_MARKS))

    def resolve(self, text: str, system: str | None = None) -> tuple[Match, ...]:
        """The tags in `text`, with weights. A label that several tags have is shared among them."""
        return matches(self.pieces(text, system))

    def targets(self, text: str) -> list[Tag]:
        """The target tags that `text` names, by label, path, id or IRI. There is at least one."""
        if found := self._target.find(text.strip()):
            return found
        raise InputError(
            f"the target vocabulary '{self._derivation.settings.target}' has no tag '{text}'", [text]
        )

    def spelled_as_target(self, text: str) -> Tag | None:
        """The target tag that has just this text, letter for letter, as its name or preferred label."""
        found = next(self._target.matches(text, tiers=1), None)
        return found.things[0] if found and found.rank <= 1 and len(found.things) == 1 else None

    def _pieces(self, text: str, indexes: Indexes, system: str, ladder: Sequence[Marks]) -> Iterator[Piece]:
        if not text:
            return
        if listed := [tag for index in indexes for tag in index.find(text)]:
            yield Piece(text, listed)
        elif is_plain(text):
            yield Piece(text, [unlisted_tag(system, [text])])
        elif (plain := unescaped(text)) != text:
            yield from self._pieces(plain.strip(), indexes, system, ladder)
        elif label := self._label_of_iri(text):
            yield from self._pieces(label, indexes, system, ())
        elif not self._is_one_tag(text) and (items := self._items(text, indexes, ladder)):
            for item, finer in items:
                yield from self._pieces(item, indexes, system, finer)
        else:
            yield Piece(text, [unlisted_tag(system, split_path(text))])

    def _label_of_iri(self, text: str) -> str | None:
        derivation = self._derivation
        if ":" not in text:
            return None
        if text in derivation.target_index:
            return derivation.tags[text].name
        return derivation.pivot.label(text) if text in derivation.pivot.index else None

    def _is_one_tag(self, text: str) -> bool:
        if any(found.rank < _ID for found in self._target.matches(text, len(SPELLINGS))):
            return True
        return (
            not _ID3_CODES.match(text)
            and ">" not in punctuation(text)
            and self._derivation.reader.names_genre(text)
        )

    def _items(self, text: str, indexes: Indexes, ladder: Sequence[Marks]) -> list[Item]:
        if codes := _ID3_CODES.match(text):
            numbers = [int(number) for number in re.findall(r"\d+", codes[0])]
            if all(number in id3_names() for number in numbers):
                names = [self._known_name(id3_names()[number]) for number in numbers]
                return [*(Item(name, ()) for name in names), Item(text[codes.end() :], ladder)]

        def is_name(item: str) -> bool:
            return any(index.find(item, _WHOLE_LABELS) for index in (*indexes, self._target))

        items = split_once(text, ladder, is_name)
        if not items and has_marks(text, SLASHES) and len(split_path(text)) == 1:
            items = [Item(item, ()) for item in self._derivation.reader.slashed(text, "")]
        return [] if [item.text for item in items] == [text] else items

    def _known_name(self, names: Sequence[str]) -> str:
        return next((name for name in names if self._is_one_tag(name)), names[0])

    def _reordered(self, text: str) -> str:
        """Blind to the order of words too, and to short forms: `Rock, alt.`"""
        written_out = self._derivation.knowledge.lexicon.written_out
        form = form_of(word for typed in basic_words(text) for word in written_out(typed))
        return form and form + punctuation(text)


def check_length(text: str) -> None:
    if len(text) > MAX_TAG_LENGTH:
        raise InputError(
            f"the tag '{text[:40]}…' has {len(text):,} characters; the limit is {MAX_TAG_LENGTH:,}", [text]
        )


def matches(pieces: Sequence[Piece]) -> tuple[Match, ...]:
    """Each tag of some pieces once, at its highest weight."""
    found: dict[str, Match] = {}
    for _, tags in pieces:
        for tag in tags:
            if tag.iri not in found or 1 / len(tags) > found[tag.iri][1]:
                found[tag.iri] = tag, 1 / len(tags)
    return tuple(found.values())


def _texts(tag: Tag, key: Key) -> Iterator[tuple[str, int]]:
    """A key finds the tags that it names uniquely, or else by a preferred label, another label, or an id."""
    if key in (as_typed, folded):
        curie = f"{tag.system}:{tag.iri.replace('#', '/').rpartition('/')[2]}"
        yield from ((name, 0) for name in (tag.name, tag.iri, curie))
    yield from ((text, 1 if preferred else 2) for text, _, preferred in tag.labels)
    yield from ((text, 2) for text in tag.former if key is as_typed or not text.isdecimal())
    if key is as_typed:
        yield from ((code, _ID) for code in tag.ids)
