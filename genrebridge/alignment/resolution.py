"""Finding the tags that the rows of a file speak of."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches

from genrebridge.alignment.formats.pairs import NoMatch, Pair, Row
from genrebridge.alignment.naming import scheme_iris
from genrebridge.errors import InputError
from genrebridge.model.model import Model
from genrebridge.model.resolver import UNLISTED, is_unlisted, unlisted_path, unlisted_tag
from genrebridge.ontology.namespaces import VOCABULARY, local_name, slug, tag_iri, vocabulary_iri
from genrebridge.ontology.tags import Tag

_SOURCE_OF_LAST_RESORT = "tags"


class RowResolver:
    """Gives rows the bridge's own IRIs, from source to target. `unlisted` collects new source tags."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._settings = model.derivation.settings
        self._sources = {tag.iri: tag for tag in model.derivation.sources}
        self._targets = {tag.iri: tag for tag in model.derivation.targets}
        self._systems = {
            iri: name for name, iri in scheme_iris(model).items() if name != self._settings.target
        }
        self._systems |= {vocabulary_iri(name): name for name in self._settings.sources}
        self._with_own_iris = {
            tag.system for tag in self._sources.values() if not tag.iri.startswith(VOCABULARY)
        }
        self.unlisted: dict[str, Tag] = {}

    def resolve(self, row: Row) -> list[Row]:
        """The row for each source tag that its subject names. There is at least one."""
        try:
            if isinstance(row, NoMatch):
                return [replace(row, subject=iri) for iri in self._subjects(row)]
            if self._runs_backwards(row):
                row = row.inverted()
            target = self._object(row)
            return [
                replace(row, subject=iri, object=target.iri, object_label=target.name)
                for iri in self._subjects(row)
            ]
        except InputError as error:
            raise InputError(f"{row.place}: {error}" if row.place else str(error), error.offenders) from None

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

    def _runs_backwards(self, pair: Pair) -> bool:
        subject, target = self.own_iri(pair.subject), self.own_iri(pair.object)
        forwards = subject in self._sources and target in self._targets
        return not forwards and subject in self._targets and target in self._sources

    def own_iri(self, iri: str) -> str:
        """The IRI as we mint it, where it was exported under another base."""
        if iri not in self._sources and iri not in self._targets:
            for name in self._settings.systems:
                _, found, path = iri.partition(f"{slug(name)}/")
                minted = f"{vocabulary_iri(name)}/{path}"
                if found and (minted in self._sources or minted in self._targets):
                    return minted
        return iri

    def _object(self, pair: Pair) -> Tag:
        if target := self._targets.get(self.own_iri(pair.object)):
            return target
        if pair.object:
            raise InputError(
                f"the target '{self._settings.target}' has no tag <{pair.object}>", [pair.object]
            )
        found = self._model.resolver.targets(pair.object_label)
        if len(found) > 1:
            names = [tag.name for tag in found]
            raise InputError(f"'{pair.object_label}' names several target tags: {', '.join(names)}", names)
        return found[0]

    def _subjects(self, row: Row) -> list[str]:
        if (iri := self.own_iri(row.subject)) in self._sources:
            return [iri]
        system = self._systems.get(row.subject_source)
        if iri.startswith(VOCABULARY):  # a tag that has left its list, or whose list has another name now
            name = local_name(iri.removeprefix(VOCABULARY).partition("/")[0])
            system = name if name in self._settings.sources else system
        elif iri and not iri.startswith(UNLISTED):
            raise InputError(f"no source vocabulary has the tag <{iri}>", [iri])
        text = row.subject_label or local_name(iri)
        matches = self._model.resolver.resolve(text, system)
        if round(sum(weight for _, weight in matches), 6) != 1:
            raise InputError(f"'{text}' is not one tag: give each tag a row of its own", [text])
        tags = [tag for tag, _ in matches]
        if max(Counter(tag.system for tag in tags).values()) > 1:
            names = [tag.name for tag in tags]
            raise InputError(f"'{text}' names several source tags: {', '.join(names)}", names)
        return [self._listed(tag, had_iri=bool(iri)) if is_unlisted(tag) else tag.iri for tag in tags]

    def _listed(self, tag: Tag, *, had_iri: bool) -> str:
        """A mere label adds a tag only to a source whose IRIs we mint."""
        systems = [tag.system] if tag.system else self._settings.sources or [_SOURCE_OF_LAST_RESORT]
        system = next((name for name in systems if had_iri or name not in self._with_own_iris), None)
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
        iri = tag_iri(system, unlisted_path(tag))
        self.unlisted[iri] = unlisted_tag(system, unlisted_path(tag))
        return iri
