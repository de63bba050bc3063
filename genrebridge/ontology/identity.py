"""Which tag is which. A tag is its own IRI, or else its id, or else its path."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from genrebridge.ontology.editions import read_editions
from genrebridge.ontology.history import History
from genrebridge.ontology.namespaces import VOCABULARY, path_in, slug, tag_iri, vocabulary_iri
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.store import Graph
from genrebridge.ontology.tags import Tag, ancestors
from genrebridge.tables.entry import Entry, EntryKey
from genrebridge.tables.outlines.rows import whole

_ID_MARK = "id."  # `slug` escapes each full stop, so no label is spelt like this


def id_iri(vocabulary: str, id: str) -> str:
    """
    >>> id_iri("shop", "5")
    'https://w3id.org/genrebridge/vocabulary/shop/id.5'
    """
    return f"{vocabulary_iri(vocabulary)}/{_ID_MARK}{slug(whole(id))}"


def is_id_iri(iri: str) -> bool:
    return iri.startswith(VOCABULARY) and iri.removeprefix(VOCABULARY).partition("/")[2].startswith(_ID_MARK)


def is_path_iri(iri: str) -> bool:
    return iri.startswith(VOCABULARY) and not is_id_iri(iri)


def read_moves(graph: Graph) -> dict[str, str]:
    """Where the IRI of a tag leads that a rebuild gave another, or that has one successor."""
    editions = read_editions(graph, Settings.read(graph)).values()
    heirs = {
        iri: each[0] for edition in editions for iri, each in edition.successors.items() if len(each) == 1
    }
    return heirs | {old: heirs.get(new, new) for old, new in History.read(graph).moves.items()}


def entry_iris(vocabulary: str, entries: Sequence[Entry]) -> dict[EntryKey, str]:
    """The IRI of each entry, by its key. An id that several tags share identifies none of them."""
    uses = Counter(whole(id) for entry in entries for id in entry.ids)

    def iri(entry: Entry) -> str:
        own = next((id for id in entry.ids if uses[whole(id)] == 1), None)
        return entry.iri or (id_iri(vocabulary, own) if own else tag_iri(vocabulary, entry.path))

    return {entry.key: iri(entry) for entry in entries}


class FormerIris:
    """Finds a tag by any IRI that we would mint for it: from an id, or from its path, as version 0.1 did."""

    def __init__(self, tags: Iterable[Tag]) -> None:
        self._tags = list(tags)

    def find(self, iri: str) -> Tag | None:
        """The one tag that fits. An id is looked for in every vocabulary, if none has the IRI's name."""
        if not iri.startswith(VOCABULARY):
            return None
        name, *path = path_in(iri)
        if is_id_iri(iri):
            found = self._by_id.get(path[0].removeprefix(_ID_MARK), [])
            found = [tag for tag in found if tag.system == name or name not in self._systems]
        else:
            namesakes = self._by_label.get((name, path[-1]), []) if path else []
            found = [tag for tag in namesakes if _has_path(tag, path, self._systems[name])]
        return found[0] if len(found) == 1 else None

    @cached_property
    def _systems(self) -> dict[str, dict[str, Tag]]:
        systems: dict[str, dict[str, Tag]] = defaultdict(dict)
        for tag in self._tags:
            systems[tag.system][tag.iri] = tag
        return dict(systems)

    @cached_property
    def _by_id(self) -> dict[str, list[Tag]]:
        index = defaultdict(list)
        for tag in self._tags:
            for id in tag.ids:
                index[whole(id)].append(tag)
        return index

    @cached_property
    def _by_label(self) -> dict[tuple[str, str], list[Tag]]:
        index = defaultdict(list)
        for tag in self._tags:
            index[tag.system, tag.label].append(tag)
        return index


def _has_path(tag: Tag, path: Sequence[str], tags: Mapping[str, Tag]) -> bool:
    level = {tag.iri}
    for label in reversed(path[:-1]):
        level = {parent for iri in level for parent in tags[iri].parents if tags[parent].label == label}
    return any(not tags[iri].parents or iri in ancestors(tags[iri].parents[0], tags) for iri in level)
