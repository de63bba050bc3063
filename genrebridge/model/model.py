"""A bridge's parts: its graph, what follows from it, and what was learned."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.core import split_knowledge
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.derived_graphs import derived_nquads
from genrebridge.mapper.diffusion import DiffusionPrior
from genrebridge.mapper.knowledge import Knowledge
from genrebridge.mapper.meaning_view import Embeddings, MeaningView
from genrebridge.mapper.paper import PaperPrior
from genrebridge.mapper.placing import Placer
from genrebridge.mapper.prior import Prior, RememberedPrior, TablePrior
from genrebridge.model.answers import Answerer
from genrebridge.model.cooccurrence import Cooccurrence
from genrebridge.model.decisions import Decisions, read_decisions
from genrebridge.model.hierarchy import TargetHierarchy
from genrebridge.model.learned import Learned
from genrebridge.model.resolver import Resolver
from genrebridge.model.revising import Revised, revised
from genrebridge.model.scorer import Scorer, TagTable
from genrebridge.ontology.editing import with_tags
from genrebridge.ontology.namespaces import DECISIONS_GRAPH
from genrebridge.ontology.own_weights import OwnWeights, read_own_weights
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.store import Graph, Statement
from genrebridge.ontology.tags import Tag, listed_iri, unlisted_path

_CELLS_AT_ONCE = 1 << 21


@dataclass(frozen=True, eq=False)
class Model:
    """Immutable. What follows from its fields is made on first use.

    `graph` holds the settings, the parameters, the vocabularies, the decisions and any own weights. The pivot
    and the lexicon are large and shared among bridges, so `derivation.knowledge` holds those.
    """

    graph: Graph
    derivation: Derivation
    decisions: Decisions
    own_weights: OwnWeights
    embeddings: Embeddings | None = None
    learned: Learned | None = None
    cooccurrence: Cooccurrence | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, tuple(getattr(self, each.name) for each in fields(self))

    @classmethod
    def from_graph(
        cls, graph: Graph, knowledge: Knowledge | None = None, embeddings: Embeddings | None = None
    ) -> "Model":
        """Derive a model from editable graphs. A pivot or a lexicon among them replaces that of `knowledge`.

        `embeddings` spares the encoder the texts that it knows.
        """
        graph, knowledge = split_knowledge(graph, knowledge)
        derivation = Derivation.read(graph, knowledge)
        encoder = derivation.settings.encoder
        embeddings = (embeddings or Embeddings(encoder)).covering(derivation) if encoder else None
        return cls(graph, derivation, read_decisions(graph), read_own_weights(graph), embeddings)

    @cached_property
    def hierarchy(self) -> TargetHierarchy:
        return TargetHierarchy(self.derivation)

    @cached_property
    def placer(self) -> Placer:
        return Placer(self.derivation, self.hierarchy.headings.tolist())

    @cached_property
    def prior(self) -> Prior:
        if self.own_weights:
            return TablePrior(self.own_weights, self.derivation.target_index)
        if self.derivation.settings.mapping == "paper":
            return PaperPrior(self.derivation)
        meanings = MeaningView(self.derivation, self.embeddings) if self.embeddings else None
        return DiffusionPrior(self.derivation, self.placer, meanings)

    @cached_property
    def answerer(self) -> Answerer:
        return Answerer(
            self.derivation, self.placer, self.prior, self.decisions, self.hierarchy.headings.tolist()
        )

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(
            self.derivation, self.hierarchy, self.prior, self.answerer, self.learned, self.decisions
        )

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.derivation)

    def anchored(self, tags: Iterable[Tag]) -> list[AnchoredTag]:
        return self.derivation.anchored(tags)

    def table(self, tags: Sequence[Tag]) -> TagTable:
        """What the scorer needs of these tags."""
        return self.scorer.table(self.anchored(tags))

    def answers(self, tags: Sequence[AnchoredTag]) -> list[Revised]:
        """What each tag gives by itself. Translation writes these, and the alignment types them."""
        known = self._listed_answers  # the alignment and its review order ask for the same
        new = [tag for tag in tags if tag not in known]
        answers = (each for block, _ in self.answers_in_blocks(new, with_rows=False) for each in block)
        found = dict(zip(new, answers, strict=True))
        known.update((tag, each) for tag, each in found.items() if not tag.tag.is_unlisted)
        return [found.get(tag) or known[tag] for tag in tags]

    @cached_property
    def _listed_answers(self) -> dict[AnchoredTag, Revised]:
        return {}

    def answers_in_blocks(
        self, tags: Sequence[AnchoredTag], *, with_rows: bool
    ) -> Iterator[tuple[list[Revised], TagTable | None]]:
        """`with_rows`, a fitted bridge gives each block's table too, and the near targets that follow from it."""
        step = max(1, min(_CELLS_AT_ONCE // len(self.derivation.targets), 1 << 10))
        for start in range(0, len(tags), step):
            block = tags[start : start + step]
            answers = self.answerer.of(block)
            if self.learned is None:
                yield list(map(Revised, answers)), None
            else:
                table = self.scorer.table(block) if with_rows else None
                yield (
                    revised(
                        block, answers, self.scorer, self.cooccurrence, self.derivation.parameters, table
                    ),
                    table,
                )

    def editable_nquads(self) -> bytes:
        """Every graph that people may edit."""
        return self.graph.nquads() + self.derivation.knowledge.nquads("graph")

    def nquads(self) -> bytes:
        """Those, with the forms and the anchors."""
        return self.editable_nquads() + self.forms_and_anchors()

    def forms_and_anchors(self) -> bytes:
        return self.derivation.knowledge.nquads("index", "forms") + self._derived_nquads

    @cached_property
    def _derived_nquads(self) -> bytes:
        return derived_nquads(self.derivation)

    def with_graph(self, graph: Graph) -> "Model":
        """Derive everything again from new editable graphs, and keep what was learned."""
        same_encoder = Settings.read(graph).encoder == self.derivation.settings.encoder
        model = Model.from_graph(graph, self.derivation.knowledge, self.embeddings if same_encoder else None)
        learned = self.learned and self.learned.for_targets(list(model.derivation.target_index))
        return replace(model, learned=learned, cooccurrence=self.cooccurrence)

    def with_source_tags(self, tags: Iterable[Tag]) -> "Model":
        """List these unlisted tags in the source vocabulary that each names. A new name makes a new source."""
        tags, settings = list(tags), self.derivation.settings
        paths: dict[str, list[list[str]]] = defaultdict(list)
        for tag in tags:
            paths[tag.system].append(unlisted_path(tag))
        if not paths:
            return self
        graph, listed = with_tags(self.graph, paths), {replace(tag, iri=listed_iri(tag)) for tag in tags}
        are_plain = not any(
            tag.parents or tag.system not in settings.sources or tag.iri in self.derivation.tags
            for tag in listed
        )
        if not are_plain or settings.encoder or settings.mapping == "paper":
            return self.with_graph(graph)
        model = self.with_same_prior(graph=graph, derivation=self.derivation.with_top_level(listed))
        for name in ("resolver", "_derived_nquads"):
            vars(model).pop(name, None)
        return model

    def with_decisions(self, statements: Iterable[Statement]) -> "Model":
        """Replace the decisions graph. Nothing is anchored or fitted again."""
        graph = self.graph.replacing(DECISIONS_GRAPH, statements)
        return self.with_same_prior(graph=graph, decisions=read_decisions(graph))

    def with_learning(self, learned: Learned | None, cooccurrence: Cooccurrence | None) -> "Model":
        return self.with_same_prior(learned=learned, cooccurrence=cooccurrence)

    def remembering_rows(self) -> "Model":
        """A copy that computes each source tag's weights once, at the cost of a table of all pairs."""
        model = self.with_same_prior()
        if not self.own_weights:
            vars(model)["prior"] = RememberedPrior(self.prior)
        return model

    def with_same_prior(self, **changes: Any) -> "Model":
        """A copy with changed fields, none of which the prior depends on."""
        model = replace(self, **changes)
        kept = ("hierarchy", "placer", "prior", "resolver", "_derived_nquads")
        vars(model).update({name: vars(self)[name] for name in kept if name in vars(self)})
        return model
