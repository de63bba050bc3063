"""From a text, as a person typed it, to the tags that it stands for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from genrebridge.errors import InputError
from genrebridge.limits import MAX_TAG_LENGTH
from genrebridge.mapper.derivation import Derivation
from genrebridge.ontology.id3 import id3_names
from genrebridge.ontology.namespaces import BASE, slug
from genrebridge.ontology.tags import Label, Tag
from genrebridge.text.words import fold, unescaped

Match = tuple[Tag, float]

UNLISTED = BASE + "unlisted/"
_PATH_JOINT = " > "
_PATH = re.compile(r"\s*(?:---|>|→|›|»)\s*")
_ID3_CODES = re.compile(r"(?:\((?:\d{1,3}|RX|CR)\)\s*)+")
_LIST_MARK = re.compile(r"[;|,\\\n\r\t\0、，；]")
_SEPARATORS = (";\n\r\t\0；", "|\\", ",、，", "/／")  # the loosest first
_MOST_PIECES_IN_A_TAG = 4


class Resolver:
    """Looks a whole text up in the sources, the target and the pivot, and splits it only if all three miss.

    A text that no source lists comes back as an unlisted tag, to be anchored on the fly.
    """

    def __init__(self, derivation: Derivation) -> None:
        self._derivation = derivation
        self._normaliser = normaliser = derivation.normaliser
        keys = (_as_typed, _folded, lambda text: _marked(text, "".join(normaliser.words(text))), self._form)
        self._sources = {
            system: _Index([tag for tag in derivation.sources if tag.system == system], keys)
            for system in derivation.settings.sources
        }
        self._target = _Index(derivation.targets, keys)

    def resolve(self, text: str, system: str | None = None) -> tuple[Match, ...]:
        """The tags in `text`, with weights. A label that several tags have is shared among them.

        `system` narrows the search to one source vocabulary.
        """
        if len(text) > MAX_TAG_LENGTH:
            raise InputError(
                f"the tag '{text[:40]}…' has {len(text):,} characters; the limit is {MAX_TAG_LENGTH:,}",
                [text],
            )
        indexes = list(self._sources.values()) if system is None else [self._index_of(system)]
        weights: dict[str, Match] = {}
        for tag, weight in self._matches(text.strip(), indexes, system or "", _SEPARATORS):
            if tag.iri not in weights or weight > weights[tag.iri][1]:
                weights[tag.iri] = tag, weight
        return tuple(weights.values())

    def targets(self, text: str) -> list[Tag]:
        """The target tags that `text` names, by label, path, id or IRI. There is at least one."""
        if found := self._target.find(text.strip()) or self._target.by_id.get(text.strip()):
            return found
        raise InputError(
            f"the target vocabulary '{self._derivation.settings.target}' has no tag '{text}'", [text]
        )

    def _index_of(self, system: str) -> "_Index":
        alike = (index for name, index in self._sources.items() if _folded(name) == _folded(system))
        return self._sources.get(system) or next(alike, _Index((), ()))

    def _matches(
        self, text: str, indexes: Sequence["_Index"], system: str, separators: Sequence[str]
    ) -> Iterator[Match]:
        if not text:
            return
        listed = [tag for index in indexes for tag in index.find(text)]
        if listed := listed or [tag for index in indexes for tag in index.by_id.get(text, ())]:
            yield from ((tag, 1 / len(listed)) for tag in listed)
        elif (plain := unescaped(text)) != text:
            yield from self._matches(plain.strip(), indexes, system, separators)
        elif concept_label := self._label_of_iri(text):
            yield from self._matches(concept_label, indexes, system, ())
        elif not self._is_one_tag(text) and (pieces := self._pieces(text, indexes, separators)):
            for piece, finer in pieces:
                yield from self._matches(piece, indexes, system, finer)
        else:
            yield unlisted_tag(system, [label for label in _PATH.split(text) if label] or [text]), 1.0

    def _label_of_iri(self, text: str) -> str | None:
        derivation = self._derivation
        if ":" not in text:
            return None
        if text in derivation.target_index:
            return derivation.tags[text].name
        return (
            derivation.pivot.labels[derivation.pivot.index[text]] if text in derivation.pivot.index else None
        )

    def _is_one_tag(self, text: str) -> bool:
        if self._target.find(text):
            return True
        return not _LIST_MARK.search(text) and self._normaliser.names_genre(text)

    def _pieces(
        self, text: str, indexes: Sequence["_Index"], separators: Sequence[str]
    ) -> list[tuple[str, Sequence[str]]]:
        """The items of a list, each with the separators that it may still be split at."""
        if codes := _ID3_CODES.match(text):
            numbers = [int(number) for number in re.findall(r"\d+", codes[0])]
            if all(number in id3_names() for number in numbers):
                names = [self._known_name(id3_names()[number]) for number in numbers]
                return [*((name, ()) for name in names), (text[codes.end() :], separators)]
        for depth, marks in enumerate(separators):
            spans = _spans(text, marks)
            if len(spans) > 1 and any(end - start > 1 for start, end in spans):  # N/A is no list
                return [(piece, separators[depth + 1 :]) for piece in self._rejoined(text, spans, indexes)]
        return []

    def _known_name(self, names: Sequence[str]) -> str:
        return next((name for name in names if self._is_one_tag(name)), names[0])

    def _rejoined(
        self, text: str, spans: list[tuple[int, int]], indexes: Sequence["_Index"]
    ) -> Iterator[str]:
        """The pieces, but for runs of them that are one tag: `Folk, World, & Country, Rock` has two."""
        first = 0
        while first < len(spans):
            for last in reversed(range(first, min(first + _MOST_PIECES_IN_A_TAG, len(spans)))):
                piece = text[spans[first][0] : spans[last][1]].strip()
                if last == first or any(index.has_label(piece) for index in (*indexes, self._target)):
                    yield piece
                    first = last + 1
                    break

    def _form(self, text: str) -> str:
        return _marked(text, self._normaliser.form(text))


def unlisted_tag(system: str, path: Sequence[str]) -> Tag:
    """A tag that no source vocabulary lists. Spellings that differ only in case and spaces have one IRI."""

    def iri(labels: Sequence[str]) -> str:
        return UNLISTED + "/".join(
            [slug(system), *(slug(" ".join(label.lower().split())) for label in labels)]
        )

    parents = (iri(path[:-1]),) if len(path) > 1 else ()
    return Tag(system, iri(path), _PATH_JOINT.join(path), path[-1], (Label(path[-1], "", True),), (), parents)


def is_unlisted(tag: Tag) -> bool:
    return tag.iri.startswith(UNLISTED)


def unlisted_path(tag: Tag) -> list[str]:
    """The labels from an unlisted tag's root down to its own."""
    return tag.name.split(_PATH_JOINT)


class _Index:
    """One vocabulary's tags, under ever looser keys. Each table is built when a lookup first gets to it."""

    def __init__(self, tags: Sequence[Tag], keys: Sequence[Callable[[str], str]]) -> None:
        self._tags = tags
        self._keys = keys
        self._tables: dict[int, dict[str, list[Tag]]] = {}

    def find(self, text: str) -> list[Tag]:
        for tier, key in enumerate(self._keys):
            if found := self._table(tier).get(key(text)):
                return found
        return []

    def has_label(self, text: str) -> bool:
        return bool(self._keys) and _folded(text) in self._table(self._keys.index(_folded))

    @cached_property
    def by_id(self) -> dict[str, list[Tag]]:
        table: dict[str, list[Tag]] = defaultdict(list)
        for tag in self._tags:
            for code in tag.ids:
                table[code].append(tag)
        return dict(table)

    def _table(self, tier: int) -> dict[str, list[Tag]]:
        """A key finds the tags that it names uniquely, or else by a preferred label, or else by an alias."""
        if tier not in self._tables:
            key = self._keys[tier]
            ranks: list[dict[str, dict[str, Tag]]] = [defaultdict(dict) for _ in range(3)]
            for tag in self._tags:
                if key in (_as_typed, _folded):
                    curie = f"{tag.system}:{tag.iri.replace('#', '/').rpartition('/')[2]}"
                    for name in (tag.name, tag.iri, curie):
                        ranks[0][key(name)][tag.iri] = tag
                for text, _, preferred in tag.labels:
                    ranks[1 if preferred else 2][key(text)][tag.iri] = tag
            table = {text: list(tags.values()) for rank in reversed(ranks) for text, tags in rank.items()}
            table.pop("", None)
            self._tables[tier] = table
        return self._tables[tier]


def _as_typed(text: str) -> str:
    return text


def _folded(text: str) -> str:
    return _PATH.sub(">", " ".join(fold(text).split()))


def _marked(text: str, key: str) -> str:
    """A loose key that keeps a list (`Jazz, Funk`) or a path apart from the genre with the same words."""
    return key and key + ("," if _LIST_MARK.search(text) else "") + (">" if _PATH.search(text) else "")


def _spans(text: str, marks: str) -> list[tuple[int, int]]:
    """The stretches between those `marks` that stand outside brackets."""
    if not any(mark in text for mark in marks):
        return [(0, len(text))]
    bracketed = [match.span() for match in re.finditer(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}", text)]
    cuts = [
        position
        for position, char in enumerate(text)
        if char in marks and not any(start < position < end for start, end in bracketed)
    ]
    return list(zip([0, *(cut + 1 for cut in cuts)], [*cuts, len(text)], strict=True))
