"""A difference between two bridges, and the differences between two versions of a vocabulary."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from genrebridge.ontology.editions import Edition
from genrebridge.ontology.tags import Tag
from genrebridge.versions.succession import Succession

# In the order in which they are listed.
KINDS = (
    "recheck",
    "lost",
    "decided",
    "added",
    "removed",
    "renamed",
    "moved",
    "deprecated",
    "pivot",
    "proposal",
)


class Change(NamedTuple):
    """`change` is one of `KINDS`. For `recheck` and `lost`, `before` is the decision and `after` the reason."""

    change: str
    vocabulary: str
    tag: str
    before: str
    after: str
    iri: str

    @classmethod
    def of(cls, change: str, tag: Tag, before: str = "", after: str = "") -> "Change":
        return cls(change, tag.system, tag.name, before, after, tag.iri)


def in_order(changes: Iterable[Change]) -> list[Change]:
    return sorted(set(changes), key=lambda change: (KINDS.index(change.change), change))


def term_changes(vocabulary: Succession) -> Iterator[Change]:
    old, new = vocabulary.old, vocabulary.new
    for iri, was in old.concepts.items():
        now, heirs = new.concepts.get(vocabulary.now(iri)), new.successors.get(vocabulary.now(iri))
        if heirs is not None and heirs != old.successors.get(iri):
            yield Change.of("deprecated", now or was, after=_labels(heirs, new))
        elif now is None:
            yield Change.of("removed", was)
        else:
            if heirs is None and iri in old.successors:
                yield Change.of("added", now, "deprecated")
            if labels := _changed_labels(was, now):
                yield Change.of("renamed", now, *labels)
            if vocabulary.has_moved(iri):
                yield Change.of("moved", now, _labels(was.parents, old), _labels(now.parents, new))
    for iri in new.concepts.keys() - vocabulary.same.values() - new.successors.keys():
        yield Change.of("added", new.concepts[iri])


def _labels(iris: Iterable[str], edition: Edition) -> str:
    return "; ".join(sorted(edition.concepts[iri].label for iri in iris))


def _changed_labels(was: Tag, now: Tag) -> tuple[str, str] | None:
    """The main labels if they differ, or else the preferred ones of a language that both versions have."""
    before, after = ({code: text for text, code, preferred in tag.labels if preferred} for tag in (was, now))
    pairs = [(was.label, now.label), *((before[code], after[code]) for code in before if code in after)]
    return next((pair for pair in pairs if pair[0] != pair[1]), None)
