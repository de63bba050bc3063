"""The distinct tags of a table, each resolved and anchored once."""

from collections.abc import Sequence

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.model.model import Model
from genrebridge.numeric.arrays import weight_matrix
from genrebridge.ontology.tags import Tag
from genrebridge.tables.names import find_column
from genrebridge.translation.catalogue.coding import Text


class TagBook:
    """`matches` holds the weights of texts by `tags`, which are in the order of their IRIs.

    A text in the target's own system matches nothing: it is what a translation would be checked against.
    One in a system that the bridge lacks is looked up in all sources.
    """

    def __init__(self, model: Model, system: str | None) -> None:
        self.texts: list[Text] = []
        self.tags: list[AnchoredTag] = []
        self.matches = weight_matrix([], {})
        self.left_out: set[str] = set()
        self.unknown_systems: set[str] = set()
        self._model = model
        self._sources: dict[str | None, str | None] = {None: system}
        self._weights: list[dict[str, float]] = []

    def extend(self, texts: Sequence[Text]) -> None:
        """Take in the texts at the end of `texts` that are new."""
        if not (new_texts := texts[len(self.texts) :]):
            return
        known = {anchored.tag.iri for anchored in self.tags}
        new: dict[str, Tag] = {}
        for system, text in new_texts:
            source = self._source(system)
            found = () if system in self.left_out else self._model.resolver.resolve(text, source)
            self._weights.append({tag.iri: weight for tag, weight in found})
            for tag, _ in found:
                if tag.iri not in known:
                    new.setdefault(tag.iri, tag)
        self.texts += new_texts
        self.tags = sorted([*self.tags, *self._model.anchored(list(new.values()))], key=lambda a: a.tag.iri)
        self.matches = weight_matrix(self._weights, {a.tag.iri: place for place, a in enumerate(self.tags)})

    def _source(self, system: str | None) -> str | None:
        if system is not None and system not in self._sources:
            settings = self._model.derivation.settings
            self._sources[system] = source = find_column(settings.sources, system)
            if source is None and find_column([settings.target], system):
                self.left_out.add(system)
            elif source is None and settings.sources:
                self.unknown_systems.add(system)
        return self._sources[system]
