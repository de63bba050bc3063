"""Gathers what a reader finds into sorted entries, and holds it to the limits."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from genrebridge.errors import InputError
from genrebridge.limits import MAX_CONCEPTS, MAX_DEPTH, MAX_TAG_LENGTH
from genrebridge.tables.entry import Entry, Fact, LabelPath
from genrebridge.tables.names import fold_name

Place = tuple[LabelPath, str]  # a path, and the IRI that tells namesakes apart, if there is one


@dataclass(frozen=True, slots=True)
class Row:
    """What one line, row or record says about a tag. `text` is a label or a written path."""

    text: str
    id: str = ""
    aliases: tuple[str, ...] = ()
    count: int | None = None
    iri: str = ""
    facts: tuple[Fact, ...] = ()


@dataclass(slots=True)
class _Said:
    rows: list[Row] = field(default_factory=list)
    parents: set[Place] = field(default_factory=set)
    spellings: set[str] = field(default_factory=set)


def too_deep() -> InputError:
    return InputError(f"it is nested more than {MAX_DEPTH} levels deep")


def too_large() -> InputError:
    return InputError(f"it holds more than {MAX_CONCEPTS:,} tags")


def shared_by_two(kind: str, value: str, *labels: str) -> InputError:
    first, second = sorted(labels)
    return InputError(f"the {kind} {value!r} belongs to both {first!r} and {second!r}", [value])


class Collector:
    """Merges all that is said about one tag, so the order in which it was said is lost."""

    def __init__(self) -> None:
        self._said: dict[Place, _Said] = {}

    def add(
        self, path: LabelPath, row: Row, parents: Iterable[Place] = (), spelling: str | None = None
    ) -> None:
        """Record a tag, and any of its ancestors that are new. With no `parents`, its path names its parent."""
        for text in (row.id, row.iri, *row.aliases, *(fact.value for fact in row.facts)):
            _checked(text)
        said = self._at((path, row.iri))
        said.rows.append(row)
        said.parents.update(parents)
        if spelling is not None:
            said.spellings.add(spelling)

    def entries(self, separator: str | None = None) -> list[Entry]:
        """The entries, sorted by path. `separator` spells the ancestors that the file left out."""
        home = self._homes()
        places: dict[Place, list[Place]] = defaultdict(list)
        for place in self._said:
            places[home[place]].append(place)
        entries = []
        for (path, iri), members in sorted(places.items()):
            rows = [row for member in members for row in self._said[member].rows]
            above = {home[parent] for member in members for parent in self._parents(member, (path, iri))}
            above.discard((path, iri))
            counts = [row.count for row in rows if row.count is not None]
            spellings = self._said[path, iri].spellings
            entries.append(
                Entry(
                    path,
                    tuple(parent_iri or parent_path for parent_path, parent_iri in sorted(above)),
                    None if separator is None else min(spellings, default=separator.join(path)),
                    tuple(sorted({row.id for row in rows} - {""}, key=lambda id: (len(id), id))),
                    tuple(sorted({alias for row in rows for alias in row.aliases} - {path[-1]})),
                    sum(counts) if counts else None,
                    iri,
                    tuple(sorted({fact for row in rows for fact in row.facts})),
                )
            )
        return entries

    def _at(self, place: Place) -> _Said:
        if place not in self._said:
            path = place[0]
            if len(path) > MAX_DEPTH:
                raise too_deep()
            _checked(path[-1])
            self._said[place] = _Said()
            if len(self._said) > 2 * MAX_CONCEPTS:  # a tag with an IRI may stand as an ancestor too
                raise too_large()
            if path[:-1]:
                self._at((path[:-1], ""))
        return self._said[place]

    def _parents(self, place: Place, home: Place) -> set[Place]:
        said, above = self._said[place], place[0][:-1]
        is_only_an_ancestor = not said.rows and place != home
        return said.parents or ({(above, "")} if above and not is_only_an_ancestor else set())

    def _homes(self) -> dict[Place, Place]:
        """For each place, the one that stands for its tag: a tag is one wherever its IRI, or id and label, recur."""
        home: dict[Place, Place] = {}
        first: dict[object, Place] = {}
        at_path: dict[LabelPath, Place] = {}
        for place in sorted(self._said, key=lambda place: (len(place[0]), not place[1], place)):
            path, iri = place
            if iri:
                home[place] = first.setdefault(iri, place)
                if (other := home[place][0][-1]) != path[-1]:
                    raise shared_by_two("IRI", iri, other, path[-1])
                at_path.setdefault(path, home[place])
            elif path in at_path:
                home[place] = at_path[path]
            else:
                id = min((row.id for row in self._said[place].rows if row.id), default="")
                is_slug = not id or fold_name(id) in (
                    "",
                    fold_name(path[-1]),
                )  # it says no more than the label
                home[place] = place if is_slug else first.setdefault((id, path[-1]), place)
        if len(set(home.values())) > MAX_CONCEPTS:
            raise too_large()
        return home


def _checked(text: str) -> None:
    if len(text) > MAX_TAG_LENGTH:
        raise InputError(f"the tag {text[:30]!r}... is longer than {MAX_TAG_LENGTH:,} characters", [text])
