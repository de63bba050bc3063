"""A catalogue, its labels, and the sources that its evidence gives."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from genrebridge.bridge import Bridge
from genrebridge.discovery.arrays import Rows
from genrebridge.discovery.gathering import Gatherer
from genrebridge.discovery.inputs.catalogue import Catalogue
from genrebridge.discovery.inputs.frames import FrameSource
from genrebridge.discovery.inputs.labels import Labels
from genrebridge.discovery.linking import LabelLinker
from genrebridge.discovery.sources.base import Source, Training
from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.ontology.pivot import PivotSource
from genrebridge.progress import Progress, no_progress
from genrebridge.tables.names import listed
from genrebridge.tables.reading import TableSource

SOURCES = ("WD", "CF", "CB", "features", "popularity", "translation", "tags", "words")


@dataclass(frozen=True, eq=False, repr=False)
class Evidence:
    """What `build_index` and `evaluate_discovery` work from. `notes` names the gaps in the input."""

    catalogue: Catalogue
    labels: Labels
    sources: tuple[Source, ...]
    linker: LabelLinker
    notes: tuple[str, ...]

    @classmethod
    def read(
        cls,
        items: TableSource,
        labels: TableSource,
        *,
        documents: TableSource | None = None,
        listens: TableSource | None = None,
        features: TableSource | None = None,
        frames: FrameSource | None = None,
        tags: TableSource | None = None,
        bridge: Bridge | PathLike | None = None,
        scores: Mapping[str, TableSource] | None = None,
        pivot: Sequence[PivotSource] | None = None,
        skip: Collection[str] = (),
        min_items: int = 1,
        progress: Progress | None = None,
    ) -> "Evidence":
        """Read paths or data frames. `skip` names sources to leave out; `min_items` drops rarer tags.

        `bridge` translates `tags`; by default it is a cold one to the labels, through `pivot`.
        `pivot` gives the labels' aliases and neighbours; by default it is the bridge's, or the core graph.
        """
        scores = scores or {}
        _check_names(scores, skip)
        catalogue = Catalogue.read(items)
        known = Labels.read(labels, catalogue, min_items)
        given = bridge if isinstance(bridge, Bridge | None) else Bridge.load(bridge)
        widening = (
            given
            if given and not pivot
            else Bridge.build(None, list(known.tags), target_name="labels", pivot=pivot or None)
        )
        linker = LabelLinker(known.tags, widening.model)
        gatherer = Gatherer(catalogue, known.tags, skip, progress or no_progress)
        found = [
            *gatherer.from_scores(scores),
            *gatherer.from_popularity(),
            *gatherer.from_listens(listens),
            *gatherer.from_tags(tags, (given or widening).model),
            *gatherer.from_documents(documents, linker),
            *gatherer.from_audio(frames, features),
        ]
        order = [*SOURCES, *scores]
        sources = sorted(
            (s for s in found if s.name not in skip), key=lambda source: order.index(source.name)
        )
        if not sources:
            raise InputError(
                "there is no evidence to learn from: give --documents, --listens, --features, --frames, "
                "--tags or --scores, or an audio or popularity column among the items"
            )
        notes = (*gatherer.notes, *_gaps(catalogue, known, sources))
        return cls(catalogue, known, tuple(sources), linker, notes)

    @property
    def coverage(self) -> dict[str, int]:
        """How many items each source has evidence for."""
        return {source.name: int((source.unit_of_item >= 0).sum()) for source in self.sources}

    def training(self, items: Rows) -> Training:
        return Training(items, self.labels.truth[items].astype(np.float32))


def _check_names(scores: Collection[str], skip: Collection[str]) -> None:
    if taken := [name for name in scores if name in (*SOURCES, "All", "Random", "")]:
        raise InputError(
            f"your scores need another name than {listed(taken)}, as in --scores mine=TABLE", taken
        )
    if unknown := [name for name in skip if name not in (*SOURCES, *scores)]:
        raise InputError(
            f"cannot skip {listed(unknown)}: the sources are {listed([*SOURCES, *scores])}", unknown
        )


def _gaps(catalogue: Catalogue, labels: Labels, sources: Sequence[Source]) -> Iterator[str]:
    if labels.unknown_items:
        yield f"Labels of items that {catalogue.name} lacks are not used: {listed(labels.unknown_items, 3)}"
    is_covered = np.array([source.unit_of_item >= 0 for source in sources])
    for source, covered in zip(sources, is_covered, strict=True):
        if not covered[labels.labelled].any():
            yield f"{source.name} covers no labelled item, so its weight cannot be learned"
    if bare := int((~is_covered.any(axis=0)).sum()):
        yield f"{bare:,} of {len(catalogue):,} items have no evidence: their estimates are all alike"
