"""The tags of a bridge's vocabularies, as plain values."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

from genrebridge.ontology.languages import language_tag
from genrebridge.ontology.namespaces import UNLISTED, slug, tag_iri
from genrebridge.reach import reachable
from genrebridge.text.lists import PATH_JOINT, split_path

# The kinds of link that a person's decision gives a target tag. The first three replace all that it says itself.
MEANS, KIND_OF, NO_GENRE, IS_NOT = "means", "kind of", "no genre", "is not"


class Label(NamedTuple):
    text: str
    language: str  # empty where the label has none
    preferred: bool


@dataclass(frozen=True, slots=True)
class Tag:
    """A concept of one vocabulary.

    `name` is unique in the vocabulary: the label, or the path where the label repeats or the
    vocabulary writes paths. `parents` holds IRIs.
    """

    system: str
    iri: str
    name: str
    label: str
    labels: tuple[Label, ...]
    ids: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    count: int | None = None
    links: tuple[tuple[str, str], ...] = ()  # `exact`, `close`, `broad` or a decided kind, and an IRI
    former: tuple[str, ...] = ()  # the labels, ids and IRIs of the deprecated concepts that it replaces

    @property
    def is_unlisted(self) -> bool:
        return self.iri.startswith(UNLISTED)

    @property
    def is_redefined(self) -> bool:
        """Whether a person has said what it means, or that it is no genre."""
        return bool(self.links) and any(kind in (MEANS, KIND_OF, NO_GENRE) for kind, _ in self.links)

    @property
    def language(self) -> str:
        """That of its main label. English, or none, if the label has several."""
        if len(self.labels) == 1:
            return self.labels[0].language
        languages = [label.language for label in self.labels if label.text.strip() == self.label]
        return "" if any(map(is_english, languages)) else min(languages, default="")

    def label_in(self, language: str | None) -> str:
        """The preferred label in a language (`pt` finds `pt-br`, and the reverse), or else the main one."""
        if language:
            code = language_tag(language)
            near = [
                label
                for label in self.labels
                if label.preferred and label.language.split("-")[0] == code.split("-")[0]
            ]
            if near:
                return min(near, key=lambda label: (label.language != code, label)).text
        return self.label

    def __reduce__(self) -> tuple[Any, ...]:
        return Tag, _FIELDS(self)  # several times as fast as a dataclass's own way

    def to_json(self) -> list[Any]:
        return list(_FIELDS(self))

    @classmethod
    def from_json(cls, row: list[Any]) -> "Tag":
        system, iri, name, label, labels, ids, parents, count, links, former = row
        return cls(
            system,
            iri,
            name,
            label,
            tuple(map(Label._make, labels)),
            tuple(ids),
            tuple(parents),
            count,
            tuple(map(tuple, links)),
            tuple(former),
        )


_FIELDS = attrgetter(*Tag.__slots__)


def unlisted_tag(system: str, path: Sequence[str]) -> Tag:
    """A tag that no source vocabulary lists. Spellings that differ only in case and spaces have one IRI."""
    iri = UNLISTED + slug(system)
    for label in path:
        iri += "/" + slug(" ".join(label.lower().split()))
    parents = (iri.rpartition("/")[0],) if len(path) > 1 else ()
    return Tag(system, iri, PATH_JOINT.join(path), path[-1], (Label(path[-1], "", True),), (), parents)


def unlisted_path(tag: Tag) -> list[str]:
    """The labels from an unlisted tag's root down to its own."""
    return list(split_path(tag.name, (PATH_JOINT,))) if tag.parents else [tag.label]


def listed_iri(tag: Tag) -> str:
    """The IRI that an unlisted tag gets when its system lists it."""
    return tag_iri(tag.system, unlisted_path(tag))


def unlisted_lineage(tag: Tag) -> list[Tag]:
    """An unlisted tag's ancestors from the root down, and then the tag."""
    if not tag.parents:
        return [tag]
    path = unlisted_path(tag)
    return [*(unlisted_tag(tag.system, path[:end]) for end in range(1, len(path))), tag]


def is_english(language: str) -> bool:
    """Whether a label with this language tag is read as English, as one with none is."""
    return language.partition("-")[0] in ("", "en")


def main_label(labels: Sequence[Label], usual_language: str = "") -> str:
    """The label to show: a preferred one, in English, with no language, or in the vocabulary's usual one."""

    if len(labels) == 1:
        return labels[0].text

    def rank(label: Label) -> tuple[object, ...]:
        language = label.language
        return (
            not label.preferred,
            language.split("-")[0] != "en",
            language != "",
            language != usual_language,
            language,
            label.text,
        )

    return min(labels, key=rank).text


def ancestors(iri: str, tags: Mapping[str, Tag]) -> Iterator[str]:
    """The IRIs above a tag, nearest first, each once even in a cycle."""
    return reachable(iri, lambda each: tags[each].parents)


def parents_first(tags: Iterable[Tag], vocabulary: Mapping[str, Tag]) -> list[Tag]:
    """The tags and their ancestors, each after its parents unless they form a cycle."""
    ordered, seen = [], set()
    stack = [(tag, False) for tag in tags]
    while stack:
        tag, is_ready = stack.pop()
        if is_ready:
            ordered.append(tag)
        elif tag.iri not in seen:
            seen.add(tag.iri)
            stack += [(tag, True), *((vocabulary[parent], False) for parent in tag.parents)]
    return ordered


def label_path(tag: Tag, tags: Mapping[str, Tag]) -> tuple[str, ...]:
    """The labels from a root down to the tag, through each first parent."""
    return tuple(tags[iri].label for iri in first_parents(tag.iri, lambda iri: tags[iri].parents))


def first_parents(iri: str, parents: Callable[[str], Sequence[str]]) -> list[str]:
    """The IRIs from a root down to this one, through each first parent."""
    line = [iri]
    while above := [parent for parent in parents(line[-1]) if parent not in line]:
        line.append(above[0])
    return line[::-1]
