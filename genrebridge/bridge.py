"""The Bridge: sources, a target, the pivot between them, and what was decided and learned."""

import logging
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from genrebridge.files import PathLike
from genrebridge.model.building import build_model, given_sources, named_sources
from genrebridge.model.model import Model
from genrebridge.model.storage import load_model, save_model
from genrebridge.model.weight_table import with_weights
from genrebridge.ontology.pivot import PivotSource
from genrebridge.ontology.selection import ByVocabulary
from genrebridge.ontology.tags import Tag
from genrebridge.ontology.vocabulary import VocabularySource, default_name, given_target
from genrebridge.progress import Progress, no_progress
from genrebridge.tables.layout import GUESS, ItemColumns
from genrebridge.translation.assignment import AssignOptions
from genrebridge.translation.catalogue.options import CatalogueOptions
from genrebridge.translation.explanation import Explainer, Explanation
from genrebridge.translation.item_tags import ItemTags
from genrebridge.translation.translator import Translation, Translator

if TYPE_CHECKING:
    import pyoxigraph
    import rdflib

    from genrebridge.alignment.comparison import Comparison
    from genrebridge.alignment.decisions import DecisionSource
    from genrebridge.alignment.formats.pairs import Alignment
    from genrebridge.model.review_order import Moved, ReviewRow
    from genrebridge.model.training.fitting import Precision
    from genrebridge.model.training.report import CorpusReport
    from genrebridge.tables.items import Annotations
    from genrebridge.tables.reading import TableSource
    from genrebridge.tables.writing import Destination
    from genrebridge.translation.catalogue.summary import Summary
    from genrebridge.versions.changes import Change
    from genrebridge.versions.rebuilding import RebuildReport


class Bridge:
    """Translates items from source vocabularies to a target. It is immutable: each change returns a new one.

    >>> bridge = Bridge.build(sources={"mine": ["deep house", "seen live"]}, target=["House", "Jazz"])
    >>> bridge.translate(["deep house"], top=1)[0].tag
    'House'
    >>> bridge.translate(["seen live"]), bridge.unmatched(["seen live"])
    ([], ['seen live'])
    """

    def __init__(
        self,
        model: Model,
        fit_report: "CorpusReport | None" = None,
        rebuild_report: "RebuildReport | None" = None,
    ) -> None:
        self.model = model
        self.fit_report = fit_report  # on the bridge that `fit` returns: what it made of the annotations
        self.rebuild_report = rebuild_report  # likewise, after `rebuild`

    def __reduce__(self) -> tuple[Any, ...]:
        return Bridge, (self.model,)

    def __repr__(self) -> str:
        settings = self.model.derivation.settings
        method = " + ".join(filter(None, (settings.mapping, self.learner)))
        return f"<Bridge {', '.join(settings.sources) or 'any tags'} -> {settings.target} ({method})>"

    @classmethod
    def build(
        cls,
        sources: "Mapping[str, VocabularySource] | VocabularySource | None" = None,
        target: VocabularySource = "core",
        *,
        target_name: str | None = None,
        pivot: "PivotSource | Iterable[PivotSource] | None" = None,
        mapping: str = "diffusion",
        encoder: str | None = None,
        branches: ByVocabulary = None,
        tag_columns: ByVocabulary = None,
    ) -> "Bridge":
        """Map vocabularies through a pivot.

        A vocabulary is a file, a built-in name, an rdflib graph, a list or tree of tags, or a data
        frame. `sources` maps names to vocabularies, and `target` may be `{name: file}`; files alone are named
        by their stems. `pivot` is any number of RDF files or graphs, with `"core"` for the default.
        `branches` limits vocabularies to subtrees, schemes or collections, and `tag_columns` says where a
        table holds its tags. Each is `"[NAME=]VALUE"`, a list of those, or a dict by vocabulary.
        """
        name, target = given_target(target, target_name)
        named_target = name or default_name(target, "target"), target
        return cls(
            build_model(named_sources(sources), named_target, pivot, mapping, encoder, branches, tag_columns)
        )

    @classmethod
    def from_graph(cls, dataset: "rdflib.Dataset") -> "Bridge":
        """A cold bridge from a snapshot (`Bridge.graph`), with any changes made to it."""
        from genrebridge.sparql.dataset import model_of

        return cls(model_of(dataset))

    @classmethod
    def load(cls, path: PathLike) -> "Bridge":
        return cls(load_model(path))

    def save(self, path: PathLike) -> None:
        """Write the bridge whole or not at all. The same inputs give the same bytes."""
        save_model(self.model, path)

    @property
    def source_tags(self) -> tuple[Tag, ...]:
        return self.model.derivation.sources

    @property
    def target_tags(self) -> tuple[Tag, ...]:
        return self.model.derivation.targets

    @property
    def learner(self) -> str | None:
        """The learner that fitted the bridge, if one did."""
        return self.model.learned.learner if self.model.learned else None

    def translate(
        self, tags: ItemTags, top: int | None = 10, *, lang: str | None = None, system: str | None = None
    ) -> list[Translation]:
        """One item's target tags, best first. Those with no support are left out, unless `top` is None.

        `tags` is a list, or a list for each source vocabulary. `lang` chooses the labels' language.
        """
        return self._translator.translate(tags, top, lang, system)

    def assign(
        self,
        tags: ItemTags,
        *,
        threshold: float | None = None,
        max_tags: int | None = None,
        depth: int | None = None,
        ancestors: bool = False,
        fallback: str | None = None,
        min_confidence: float | None = None,
        lang: str | None = None,
        system: str | None = None,
    ) -> list[Translation]:
        """The set of target tags to write for one item. `AssignOptions` describes the choices."""
        return self._translator.assign(
            tags, AssignOptions(threshold, max_tags, depth, ancestors, fallback, min_confidence), lang, system
        )

    def unmatched(
        self, tags: ItemTags, *, system: str | None = None, min_confidence: float | None = None
    ) -> list[str]:
        """The tags that give nothing to write."""
        return self._translator.unmatched(tags, system, min_confidence)

    def explain(
        self, source: str, target: str | None = None, *, system: str | None = None, top: int = 3
    ) -> Explanation:
        """A tag's normal form, its anchors and their rule, and its path to `target` or to its `top` target tags."""
        return self._explainer.explain(source, target, system, top)

    def translate_items(
        self,
        items: "TableSource",
        top: int | Literal["auto"] | None = "auto",
        *,
        assign: AssignOptions | bool = False,
        lang: str | None = None,
        system: str | None = None,
        columns: ItemColumns = GUESS,
        add_column: str | None = None,
        details: bool = False,
        progress: Progress | None = None,
        report: "Callable[[Summary], object] | None" = None,
    ) -> Any:
        """A table's translation: a pandas or Dask frame for one of those, and otherwise a Polars frame.

        With `add_column`, the table comes back with the translation in that column. By default that
        holds the assigned tags, and a long result the top 10. `report` is called with the run's summary.
        """
        from genrebridge.translation.catalogue.translation import translate_items

        options = CatalogueOptions(
            _selection(top, assign, add_column), lang, system, columns, add_column, details
        )
        return translate_items(self.model, items, options, progress=progress, report=report)

    def write_items(
        self,
        items: "TableSource",
        destination: "Destination",
        top: int | Literal["auto"] | None = "auto",
        *,
        assign: AssignOptions | bool = False,
        lang: str | None = None,
        system: str | None = None,
        columns: ItemColumns = GUESS,
        add_column: str | None = None,
        details: bool = False,
        format: str | None = None,
        progress: Progress | None = None,
    ) -> "Summary":
        """`translate_items` into a file as it goes, so that the result is never all in memory."""
        from genrebridge.translation.catalogue.translation import write_translation

        options = CatalogueOptions(
            _selection(top, assign, add_column), lang, system, columns, add_column, details
        )
        return write_translation(self.model, items, destination, options, format=format, progress=progress)

    def fit(
        self,
        annotations: "Annotations",
        learner: str = "hierarchical",
        *,
        precision: "Precision | None" = None,
        columns: ItemColumns = GUESS,
        progress: Progress | None = None,
    ) -> "Bridge":
        """Learn from items that are tagged in a source and the target, in place of any earlier learning."""
        from genrebridge.model.training.fitting import fit_model

        fitted = fit_model(
            self.model,
            annotations,
            learner,
            precision=precision,
            columns=columns,
            progress=progress or no_progress,
        )
        for warning in fitted.report.warnings():
            logging.getLogger("genrebridge").warning(warning)
        return Bridge(fitted.model, fitted.report)

    def with_decisions(
        self, decisions: "DecisionSource", *, accept_all: bool = False, skip_unknown: bool = False
    ) -> "Bridge":
        """Add the accepted, rejected and retyped pairs of a file, a dict, a data frame, an rdflib graph or rows.

        In a sheet that `export` wrote, an unedited proposal is no decision unless `accept_all` is set.
        """
        from genrebridge.alignment.decisions import decide

        return Bridge(decide(self.model, decisions, accept_all=accept_all, skip_unknown=skip_unknown))

    def alignment(self, *, all_pairs: bool = False, similarity: bool = False) -> "Alignment":
        """Typed pairs from the source tags to the target's, with a `NoMatch` for a tag that has none.

        With `similarity`, each pair has the prior's weight, as in an export.
        """
        from genrebridge.alignment.aligning import align
        from genrebridge.alignment.measures import BridgeMeasures

        return align(
            self.model, all_pairs=all_pairs, measures=BridgeMeasures(self.model) if similarity else None
        )

    def review_order(self, counts: Mapping[str, int] | None = None) -> "list[ReviewRow]":
        """The undecided source tags and their heads, by the errors that a decision on each should remove.

        `counts` gives the items on each tag, listed in a source or not, in place of the sources' own tags.
        """
        from genrebridge.alignment.review_order import review_order

        return review_order(self.model, counts).rows

    def moved_by(
        self, tag: str, counts: Mapping[str, int] | None = None, *, system: str | None = None
    ) -> "Moved":
        """The other tags that a decision on this one would move, and the items on them."""
        from genrebridge.alignment.review_order import review_order

        return review_order(self.model, counts).moved_by_text(tag, system)

    def export(
        self, path: PathLike, format: str | None = None, *, syntax: str | None = None, **options: Any
    ) -> "Alignment":
        """Write skos, owl, sssom, alignment, jskos or graph. The suffix picks what is not given.

        `options` are the fields of `ExportOptions`, such as `license` and `min_confidence`.
        """
        from genrebridge.export.exporting import ExportOptions, export_file

        return export_file(self.model, path, format, syntax, ExportOptions(**options))

    def export_text(self, format: str = "skos", *, syntax: str | None = None, **options: Any) -> str:
        """What `export` would write."""
        from genrebridge.export.exporting import ExportOptions, export

        return export(self.model, format, syntax, ExportOptions(**options)).content.decode()

    def export_graph(self, format: str = "skos", **options: Any) -> "rdflib.Graph":
        """The same as an rdflib graph, for skos, owl, alignment or graph."""
        from genrebridge.export.exporting import ExportOptions, export_graph

        return export_graph(self.model, format, ExportOptions(**options))

    def compare(self, reference: "DecisionSource") -> "Comparison":
        """Precision, recall and F1 against a reference alignment, beside the exact-label baseline."""
        from genrebridge.alignment.comparison import compare

        return compare(self.model, reference)

    def query(self, query: PathLike, /, **values: str) -> "rdflib.query.Result":
        """Run SPARQL, a `.rq` file or a named query. `values` are bound to its variables, never pasted in."""
        from genrebridge.sparql.querying import query as run

        return run(self.model, query, values, self._query_store).to_rdflib()

    @property
    def graph(self) -> "rdflib.Dataset":
        """A new snapshot of every named graph. Its default graph is their union."""
        from genrebridge.sparql.dataset import snapshot

        return snapshot(self.model)

    def update(self, sparql: str) -> "Bridge":
        """Apply a SPARQL update, and derive the anchors and the prior again. Learned weights are kept."""
        from genrebridge.sparql.updating import updated

        return Bridge(updated(self.model, sparql))

    def rebuild(
        self,
        sources: "Mapping[str, VocabularySource] | VocabularySource | None" = None,
        target: "VocabularySource | None" = None,
        *,
        target_name: str | None = None,
        pivot: "PivotSource | Iterable[PivotSource] | None" = None,
        branches: ByVocabulary = None,
        tag_columns: ByVocabulary = None,
    ) -> "Bridge":
        """Take new versions of vocabularies or of the pivot. Decisions, learned weights and edits are kept.

        What is not given stays. The result's `rebuild_report` says what could not be carried.
        """
        from genrebridge.versions.rebuilding import rebuild

        named_target = None if target is None else given_target(target, target_name)
        model, report = rebuild(
            self.model, given_sources(sources), named_target, pivot, branches, tag_columns
        )
        for warning in report.warnings():
            logging.getLogger("genrebridge").warning(warning)
        return Bridge(model, rebuild_report=report)

    def diff(self, new: "Bridge") -> "list[Change]":
        """What differs in a later bridge. The decisions that need another look come first."""
        from genrebridge.versions.differences import Differences

        return Differences(self.model, new.model).all()

    def with_weights(self, table: "TableSource") -> "Bridge":
        """Use a table with the columns source, target and weight as the prior, in place of the mapping."""
        return Bridge(with_weights(self.model, table))

    @cached_property
    def _translator(self) -> Translator:
        return Translator(self.model)

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self.model)

    @cached_property
    def _query_store(self) -> "pyoxigraph.Store":
        from genrebridge.sparql.dataset import whole_store

        return whole_store(self.model)


def _selection(
    top: int | Literal["auto"] | None, assign: AssignOptions | bool, add_column: str | None
) -> int | AssignOptions | None:
    if isinstance(assign, AssignOptions):
        return assign
    if assign or (add_column and top == "auto"):
        return AssignOptions()
    return 10 if top == "auto" else top


def translate(
    tags: ItemTags,
    to: VocabularySource,
    *,
    sources: "Mapping[str, VocabularySource] | VocabularySource | None" = None,
    pivot: "PivotSource | Iterable[PivotSource] | None" = None,
    top: int | None = 10,
    lang: str | None = None,
) -> list[Translation]:
    """Translate one item with no build step. For more than a few items, build a `Bridge` once.

    >>> [result.tag for result in translate(["drum'n'bass"], to="id3v1", top=1)]
    ['Drum & Bass']
    """
    return Bridge.build(sources, to, pivot=pivot).translate(tags, top, lang=lang)
