"""A bridge's parts: its graph, what follows from it, and what was learned."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.derivation import Derivation, anchor_unlisted, derive
from genrebridge.mapper.diffusion import DiffusionParameters, DiffusionPrior
from genrebridge.mapper.meaning_view import Embeddings, MeaningParameters, MeaningView
from genrebridge.mapper.paper import PaperPrior
from genrebridge.mapper.prior import Prior, TablePrior
from genrebridge.model.cooccurrence import Cooccurrence
from genrebridge.model.decisions import Decisions, read_decisions
from genrebridge.model.learned import Learned
from genrebridge.model.resolver import Resolver, is_unlisted, unlisted_path, unlisted_tag
from genrebridge.model.scorer import Scorer, TagTable
from genrebridge.ontology.editing import with_tags
from genrebridge.ontology.namespaces import DECISIONS_GRAPH
from genrebridge.ontology.own_weights import OwnWeights, read_own_weights
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.store import Graph, Statement
from genrebridge.ontology.tags import Tag


@dataclass(frozen=True, eq=False)
class Model:
    """Immutable. The prior, the scorer and the resolver are made on first use."""

    graph: Graph
    derivation: Derivation
    decisions: Decisions
    own_weights: OwnWeights
    embeddings: Embeddings | None = None
    learned: Learned | None = None
    cooccurrence: Cooccurrence | None = None
    diffusion: DiffusionParameters = field(default_factory=DiffusionParameters)
    meaning: MeaningParameters = field(default_factory=MeaningParameters)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, tuple(getattr(self, each.name) for each in fields(self))

    @classmethod
    def from_graph(cls, graph: Graph, embeddings: Embeddings | None = None) -> "Model":
        """Derive a model from the editable graphs. `embeddings` spares the encoder the texts that it knows."""
        derivation = derive(graph)
        encoder = derivation.settings.encoder
        embeddings = (embeddings or Embeddings(encoder)).covering(derivation) if encoder else None
        return cls(graph, derivation, read_decisions(graph), read_own_weights(graph), embeddings)

    @cached_property
    def prior(self) -> Prior:
        if self.own_weights:
            return TablePrior(self.own_weights, self.derivation.target_index)
        if self.derivation.settings.mapping == "paper":
            return PaperPrior(self.derivation)
        meanings = MeaningView(self.derivation, self.embeddings, self.meaning) if self.embeddings else None
        return DiffusionPrior(self.derivation, self.diffusion, meanings)

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.derivation, self.prior, self.learned, self.decisions)

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.derivation)

    def anchored(self, tags: Sequence[Tag]) -> list[AnchoredTag]:
        """Tags with their anchors. Unlisted ones are anchored together, which parses the graph."""
        lineages = {
            ancestor.iri: ancestor
            for tag in filter(is_unlisted, tags)
            for path in [unlisted_path(tag)]
            for ancestor in (*(unlisted_tag(tag.system, path[:end]) for end in range(1, len(path))), tag)
        }
        found = anchor_unlisted(self.graph, self.derivation, list(lineages.values())) if lineages else []
        unlisted = {anchored.tag.iri: anchored for anchored in found}
        return [unlisted.get(tag.iri) or self.derivation.anchored([tag])[0] for tag in tags]

    def table(self, tags: Sequence[Tag]) -> TagTable:
        """What the scorer needs of these tags."""
        return self.scorer.table(self.anchored(tags))

    def with_graph(self, graph: Graph) -> "Model":
        """Derive everything again from new editable graphs, and keep what was learned."""
        same_encoder = Settings.read(graph).encoder == self.derivation.settings.encoder
        model = Model.from_graph(graph, self.embeddings if same_encoder else None)
        learned = self.learned and self.learned.for_targets(list(model.derivation.target_index))
        return replace(
            model,
            learned=learned,
            cooccurrence=self.cooccurrence,
            diffusion=self.diffusion,
            meaning=self.meaning,
        )

    def with_source_tags(self, tags: Iterable[Tag]) -> "Model":
        """List these unlisted tags in the source vocabulary that each names. A new name makes a new source."""
        paths: dict[str, list[list[str]]] = defaultdict(list)
        for tag in tags:
            paths[tag.system].append(unlisted_path(tag))
        return self.with_graph(with_tags(self.graph, paths)) if paths else self

    def with_decisions(self, statements: Iterable[Statement]) -> "Model":
        """Replace the decisions graph. Nothing is anchored or fitted again."""
        graph = self.graph.replacing(DECISIONS_GRAPH, statements)
        return self.with_same_prior(graph=graph, decisions=read_decisions(graph))

    def with_learning(self, learned: Learned | None, cooccurrence: Cooccurrence | None) -> "Model":
        return self.with_same_prior(learned=learned, cooccurrence=cooccurrence)

    def with_same_prior(self, **changes: Any) -> "Model":
        """A copy with changed fields, none of which the prior depends on."""
        model = replace(self, **changes)
        vars(model).update({name: vars(self)[name] for name in ("prior", "resolver") if name in vars(self)})
        return model
