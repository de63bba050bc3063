"""Which part of each file is the vocabulary: its branches, and the column that holds its tags."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from pyoxigraph import Literal, NamedNode

from genrebridge.errors import InputError
from genrebridge.ontology.branches import Branches
from genrebridge.ontology.history import triples_in
from genrebridge.ontology.namespaces import SETTINGS_GRAPH, vocabulary_iri
from genrebridge.ontology.store import Graph, Statement
from genrebridge.ontology.terms import gb
from genrebridge.ontology.vocabulary import VocabularySource, read_vocabulary
from genrebridge.tables.names import listed

# One `[NAME=]VALUE`, several, or values by the name of their vocabulary.
ByVocabulary: TypeAlias = str | Iterable[str] | Mapping[str, str | Iterable[str]] | None
Choices = tuple[tuple[str | None, str], ...]


@dataclass(frozen=True)
class Selection:
    """Each choice comes after the name of its vocabulary, or None where the user gave none."""

    branches: Choices = ()
    tag_columns: Choices = ()

    @classmethod
    def parse(cls, names: Collection[str], branches: ByVocabulary, tag_columns: ByVocabulary) -> "Selection":
        return cls(_choices(branches, names), _choices(tag_columns, names))

    def over(self, graph: Graph, names: Mapping[str, str]) -> "Selection":
        """With what a bridge records, where this is silent. `names` has each vocabulary to read, and its name there."""
        recorded = triples_in(graph, SETTINGS_GRAPH)

        def merged(choices: Choices, predicate: NamedNode) -> Iterator[tuple[str, str]]:
            given = [(name or (next(iter(names)) if len(names) == 1 else ""), text) for name, text in choices]
            for name, text in given:
                if not name:
                    raise InputError(
                        f"{text!r} must come after NAME=, for a vocabulary that is read again", [text]
                    )
                if name not in names:
                    raise InputError(
                        f"to choose another part of '{name}', give its file again, with --from or --to",
                        [name],
                    )
            yield from ((name, text) for name, text in given if text)  # an empty one only lifts the record
            for name in names.keys() - dict(given).keys():
                about = NamedNode(vocabulary_iri(names[name])), predicate
                yield from ((name, value.value) for *start, value in recorded if tuple(start) == about)

        return Selection(
            tuple(merged(self.branches, gb.branch)), tuple(merged(self.tag_columns, gb.tagColumn))
        )

    def tag_column(self, vocabulary: str) -> str | None:
        columns = dict(self.tag_columns)
        return columns.get(vocabulary, columns.get(None))


def read_selected(
    vocabularies: Mapping[str, VocabularySource], selection: Selection
) -> tuple[dict[str, list[Statement]], list[Statement]]:
    """The statements of each vocabulary, and those that record the selection in the settings."""
    read = {
        name: read_vocabulary(name, source, selection.tag_column(name))
        for name, source in vocabularies.items()
    }
    settings: list[Statement] = [
        (NamedNode(vocabulary_iri(name)), gb.tagColumn, Literal(column))
        for name in read
        if (column := selection.tag_column(name))
    ]
    asked = {name for name, _ in selection.branches}
    branches = {name: Branches(name, read[name]) for name in read if asked & {name, None}}
    roots = defaultdict(list)
    for given, text in selection.branches:
        name, root = _find(text, {given: branches[given]} if given else branches)
        roots[name].append(root)
        settings.append((NamedNode(vocabulary_iri(name)), gb.branch, root))
    return read | {name: branches[name].limited_to(each) for name, each in roots.items()}, settings


def _find(text: str, branches: Mapping[str, Branches]) -> tuple[str, NamedNode]:
    found = {name: roots for name, each in branches.items() if (roots := each.named(text))}
    if not found:
        raise InputError(
            f"the branch {text!r} is no tag, scheme or collection of {listed(list(branches))}", [text]
        )
    name, *others = found
    if others:
        raise InputError(
            f"the branch {text!r} is in {listed(list(found))}: say which to limit, as in '{name}={text}'",
            [text],
        )
    root, *namesakes = found[name]
    if namesakes:
        iris = [root.value for root in found[name]]
        raise InputError(f"'{name}' has several branches named {text!r}: give one of {', '.join(iris)}", iris)
    if branches[name].is_empty(root):
        raise InputError(f"the branch {text!r} of '{name}' holds no tags", [text])
    return name, root


def _choices(given: ByVocabulary, names: Collection[str]) -> Choices:
    if not isinstance(given, Mapping):
        split = ((text, *text.partition("=")) for text in _several(given or ()))
        return tuple(
            (name, value) if equals and name in names else (None, text) for text, name, equals, value in split
        )
    if unknown := [name for name in given if name not in names]:
        raise InputError(f"there is no vocabulary {unknown[0]!r} among {listed(list(names))}", unknown)
    return tuple((name, value) for name, values in given.items() for value in _several(values))


def _several(values: str | Iterable[str]) -> Iterator[str]:
    return map(str, [values] if isinstance(values, str) else values)
