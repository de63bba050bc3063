"""Finding the tags that the rows of a file speak of."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import cached_property

from genrebridge.alignment.formats.pairs import NoMatch, Pair, Relation, Row
from genrebridge.alignment.naming import scheme_iris
from genrebridge.errors import InputError
from genrebridge.model.model import Model
from genrebridge.ontology.identity import FormerIris, is_path_iri, read_moves
from genrebridge.ontology.namespaces import (
    UNLISTED,
    VOCABULARY,
    local_name,
    path_in,
    slug,
    tag_iri,
    vocabulary_iri,
)
from genrebridge.ontology.tags import Tag, unlisted_path, unlisted_tag

_SOURCE_OF_LAST_RESORT = "tags"


class RowResolver:
    """Gives rows the bridge's own IRIs, from source to target. `unlisted` collects new source tags."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._settings = model.derivation.settings
        self._sources = {tag.iri: tag for tag in model.derivation.sources}
        self._targets = {tag.iri: tag for tag in model.derivation.targets}
        schemes, target = scheme_iris(model), self._settings.target
        self._systems = {iri: name for name, iri in schemes.items() if name != target}
        self._systems |= {vocabulary_iri(name): name for name in self._settings.sources}
        self._target_schemes = {schemes[target], vocabulary_iri(target), target} - self._systems.keys()
        self._with_own_iris = {
            tag.system for tag in self._sources.values() if not tag.iri.startswith(VOCABULARY)
        }
        self._spellings: dict[str, Tag] = {}  # the first of those that differ only in case
        self._former = FormerIris([*self._sources.values(), *self._targets.values()])
        self.unlisted: dict[str, Tag] = {}

    def resolve(self, row: Row) -> list[Row]:
        """The row for each tag that its subject names. There is at least one."""
        try:
            if self._is_about_target(row):
                return [self._meaning(row)]
            if isinstance(row, NoMatch):
                return [replace(row, subject=iri) for iri in self._subjects(row)]
            pair = row.inverted() if self.runs_backwards(row) else row
            targets = self._objects(pair)
            return [self._paired(pair, iri, target) for iri in self._subjects(pair) for target in targets]
        except InputError as error:
            raise InputError(f"{row.place}: {error}" if row.place else str(error), error.offenders) from None

    def knows_either(self, tag: str, target: str) -> bool:
        """Whether two cells name a tag of the bridge, as a header does not."""
        if target.casefold() == self._settings.target.casefold() and not self._named_targets(target):
            return False
        listed = any(not each.is_unlisted for each, _ in self._model.resolver.resolve(tag))
        return listed or bool(self._named_targets(tag) or self._listed_targets(target))

    def why_silent_on_target(self, row: Row, *, in_backward_file: bool) -> str:
        """The reason, if a row about a target tag says nothing of what it means."""
        if row.of_target or not self._is_about_target(row):
            return ""
        if isinstance(row, NoMatch) and (in_backward_file or row.object_source in self._systems):
            return "it says only that no source tag matches a target tag"
        return f"it denies only {row.denies.curie} of a target tag" if row.denies else ""

    def is_relabelled(self, row: Row) -> bool:
        """Whether a person typed another tag's name over the object's label, and left our id beside it."""
        if not isinstance(row, Pair) or row.object != row.proposed_object or not row.object_label:
            return False
        target = self._targets.get(self.own_iri(row.object))
        if target is None or not row.label_changed:
            return False
        try:
            return target not in self._model.resolver.targets(row.object_label)
        except InputError:  # a typing error, unless a spreadsheet garbled accents or made a date
            written = target.name
            return written.isascii() and written[0].isalpha() and row.object_label[0].isalpha()

    def contradiction(self, row: Row) -> str | None:
        """The complaint, if a person edited the object's id and its label to different tags."""
        if isinstance(row, Pair) and row.label_changed and row.object != row.proposed_object:
            target = self._targets.get(self.own_iri(row.object))
            with suppress(InputError):  # a label that names no tag contradicts nothing
                if target and target not in self._model.resolver.targets(row.object_label):
                    return (
                        f"{row.place}: object_id is '{target.name}', but object_label is '{row.object_label}'"
                    )
        return None

    def runs_backwards(self, row: Row) -> bool:
        if isinstance(row, NoMatch) or row.of_target:
            return False
        subject, target = self.own_iri(row.subject), self.own_iri(row.object)
        forwards = subject in self._sources and target in self._targets
        return not forwards and subject in self._targets and target in self._sources

    @cached_property
    def _moves(self) -> dict[str, str]:
        return read_moves(self._model.graph)

    def own_iri(self, iri: str) -> str:
        """The IRI as the bridge has it, where it was exported under another base or by an earlier version."""
        if iri and iri not in self._sources and iri not in self._targets:
            rebased = ((*iri.partition(f"{slug(name)}/"), name) for name in self._settings.systems)
            for each in (
                iri,
                *(f"{vocabulary_iri(name)}/{path}" for _, found, path, name in rebased if found),
            ):
                if each in self._sources or each in self._targets:
                    return each
                if each in self._moves:
                    return self._moves[each]
                if tag := self._former.find(each):
                    return tag.iri
        return iri

    def _is_about_target(self, row: Row) -> bool:
        """Whether the subject is a target tag, and the object is a genre of the pivot or nothing."""
        if row.of_target:
            return True
        subject = self.own_iri(row.subject)
        by_label = not subject and row.subject_source in self._target_schemes
        if not (subject in self._targets or by_label) or self.runs_backwards(row):
            return False
        if isinstance(row, NoMatch) or not row.object:
            return subject not in self._sources
        forwards = subject in self._sources and self.own_iri(row.object) in self._targets
        return not forwards and row.object in self._model.derivation.pivot.index

    def _meaning(self, row: Row) -> Row:
        row = replace(row, subject=self._target(row.subject, row.subject_label).iri, of_target=True)
        if isinstance(row, NoMatch):
            return row
        pivot, name = self._model.derivation.pivot, row.object_label.casefold()
        named = (iri for iri, label in zip(pivot.iris, pivot.labels, strict=True) if label.casefold() == name)
        genres = [row.object] if row.object else list(named)
        if len(genres) != 1 or genres[0] not in pivot.index:
            written = row.object or row.object_label
            raise InputError(f"'{written}' is not one genre of the pivot: give the genre's IRI", [written])
        label = row.object_label or pivot.labels[pivot.index[genres[0]]]
        relation = Relation.CLOSE if row.untyped else row.relation
        return replace(row, object=genres[0], object_label=label, relation=relation, exhaustive=False)

    def _paired(self, pair: Pair, subject: str, target: Tag) -> Pair:
        """A pair that came with no relation is exact between namesakes, and otherwise broad."""
        relation = pair.relation
        if pair.untyped:
            tag = self._sources.get(subject) or self.unlisted[subject]
            relation = Relation.EXACT if self._named_targets(tag.label) == [target] else Relation.BROAD
        label = pair.object_label if pair.object and pair.proposed_object is None else ""
        return replace(
            pair, subject=subject, relation=relation, object=target.iri, object_label=label or target.name
        )

    def _objects(self, pair: Pair) -> list[Tag]:
        """A cell of a user's table may list several."""
        labels = self._listed_targets(pair.object_label) if pair.as_typed and not pair.object else []
        return [self._target(pair.object, label) for label in labels or [pair.object_label]]

    def _listed_targets(self, text: str) -> list[str]:
        """The names in a list of target tags. It is empty unless they all are."""
        if self._named_targets(text):
            return [text]
        labels = list(dict.fromkeys(tag.label for tag, _ in self._model.resolver.resolve(text)))
        return labels if all(map(self._named_targets, labels)) else []

    def _named_targets(self, text: str) -> list[Tag]:
        try:
            return self._model.resolver.targets(text)
        except InputError:
            return []

    def _target(self, iri: str, label: str) -> Tag:
        if target := self._targets.get(self.own_iri(iri)):
            return target
        if iri:
            raise InputError(f"the target '{self._settings.target}' has no tag <{iri}>", [iri])
        found = self._model.resolver.targets(label)
        if len(found) > 1:
            names = [tag.name for tag in found]
            raise InputError(f"'{label}' names several target tags: {', '.join(names)}", names)
        return found[0]

    def _subjects(self, row: Row) -> list[str]:
        if (iri := self.own_iri(row.subject)) in self._sources:
            return [iri]
        system, path = self._systems.get(row.subject_source), list[str]()
        if is_path_iri(iri):  # it has left its list, or the list was renamed
            name, *path = path_in(iri)
            system = name if name in self._settings.sources else system
        elif iri and not iri.startswith(UNLISTED):
            raise InputError(f"no source vocabulary has the tag <{iri}>", [iri])
        text = row.subject_label or local_name(iri)
        matches = self._model.resolver.resolve(text, system)
        if len(path) > 1 and path[-1] == text and all(tag.is_unlisted for tag, _ in matches):
            matches = ((unlisted_tag(system or "", path), 1.0),)  # it is added where it stood
        tags = [tag for tag, _ in matches]
        if round(sum(weight for _, weight in matches), 6) != 1:
            if not row.as_typed and not iri:
                raise InputError(f"'{text}' is not one tag: give each tag a row of its own", [text])
            tags = [unlisted_tag(system or "", [text])]  # a listed tag is never split
        if not row.as_typed and max(Counter(tag.system for tag in tags).values()) > 1:
            names = [tag.name for tag in tags]
            raise InputError(f"'{text}' names several source tags: {', '.join(names)}", names)
        return [
            self._listed(tag, anywhere=bool(iri) or row.as_typed) if tag.is_unlisted else tag.iri
            for tag in tags
        ]

    def _listed(self, tag: Tag, *, anywhere: bool) -> str:
        """Unless it may go `anywhere`, a tag is added only to a source whose IRIs we mint."""
        systems = [tag.system] if tag.system else self._settings.sources or [_SOURCE_OF_LAST_RESORT]
        minting = (name for name in systems if name not in self._with_own_iris)
        system = next(minting, systems[0] if anywhere else None)
        if system is None:
            known = {
                label.text.casefold(): each.name
                for each in self._sources.values()
                if each.system in systems
                for label in each.labels
            }
            near = get_close_matches(tag.name.casefold(), known, n=1)
            hint = f" (did you mean '{known[near[0]]}'?)" if near else ""
            raise InputError(f"there is no tag '{tag.name}' in {' or '.join(systems)}{hint}", [tag.name])
        new = unlisted_tag(system, unlisted_path(tag))
        new = self._spellings.setdefault(new.iri, new)
        iri = tag_iri(system, unlisted_path(new))
        self.unlisted[iri] = new
        return iri
