"""Each kind of input, turned into its sources."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from genrebridge.discovery.inputs.catalogue import Catalogue
from genrebridge.discovery.inputs.frames import FrameSource, read_audio, read_frames
from genrebridge.discovery.inputs.tables import (
    read_documents,
    read_features,
    read_listens,
    read_scores,
    read_tags,
)
from genrebridge.discovery.linking import LabelLinker
from genrebridge.discovery.preprocessing import Scale
from genrebridge.discovery.sources.base import GivenScores, Source
from genrebridge.discovery.sources.documents import mention_rates, split_words, word_counts
from genrebridge.discovery.sources.listeners import SimilarArtists
from genrebridge.discovery.sources.mixtures import TagMixtures
from genrebridge.discovery.sources.ridge import KernelRidge
from genrebridge.discovery.sources.translation import OtherTags
from genrebridge.model.model import Model
from genrebridge.progress import Progress
from genrebridge.tables.numbers import counts
from genrebridge.tables.reading import TableSource


class Gatherer:
    """Each method gives the sources of one input, and none where that input is absent."""

    def __init__(
        self, catalogue: Catalogue, tags: Sequence[str], skip: Collection[str], report: Progress
    ) -> None:
        self._catalogue, self._tags, self._skip, self._report = catalogue, tags, skip, report
        self.notes: list[str] = []

    def from_scores(self, tables: Mapping[str, TableSource]) -> Iterator[Source]:
        for name, table in tables.items():
            units, scores = read_scores(table, self._catalogue, self._tags)
            yield GivenScores(
                name, Scale.SIGNED if scores.min() < 0 else Scale.STRENGTH, units.of_item, scores
            )

    def from_popularity(self) -> Iterator[Source]:
        if "popularity" not in self._skip and (column := self._catalogue.column("popularity")) is not None:
            values = counts(column, self._catalogue.name).astype(np.float32)
            distinct, units = np.unique(values, return_inverse=True)
            yield GivenScores(
                "popularity", Scale.COUNT, np.where(np.isnan(values), -1, units), distinct[:, None]
            )

    def from_listens(self, table: TableSource | None) -> Iterator[Source]:
        if table is not None:
            yield SimilarArtists(self._catalogue.groups, read_listens(table, self._catalogue))

    def from_tags(self, table: TableSource | None, model: Model) -> Iterator[Source]:
        if table is None:
            return
        self._report("Translating tags", 0, 1)
        units, rows = read_tags(table, self._catalogue, model.derivation.settings.sources)
        held = OtherTags(model, units, rows)
        if "translation" not in self._skip:
            yield GivenScores("translation", Scale.STRENGTH, units.of_item, held.translated(self._tags))
            if model.learned:
                self.notes.append(
                    "The bridge is fitted: if it saw these items' labels, they leak into its scores"
                )
        yield KernelRidge.of_counts("tags", units.of_item, held.presence())

    def from_documents(self, table: TableSource | None, linker: LabelLinker) -> Iterator[Source]:
        if table is None:
            return
        self._report("Reading documents", 0, 1)
        units, texts = read_documents(table, self._catalogue)
        words = split_words(texts)
        rates = (units.rows @ mention_rates(words, linker.spellings())).toarray()
        yield GivenScores("WD", Scale.STRENGTH, units.of_item, rates)
        if "words" not in self._skip and (counted := word_counts(words)).nnz:
            yield KernelRidge.of_counts("words", units.of_item, units.rows @ counted)

    def from_audio(self, frames: FrameSource | None, features: TableSource | None) -> Iterator[Source]:
        """Frames made elsewhere cannot be compared with ours, so ready frames replace the audio files."""
        files = self._catalogue.column("audio")
        bags = None
        if frames is not None:
            bags = read_frames(frames, self._catalogue)
            if files is not None:
                self.notes.append("The ready frames are used in place of the audio column")
        elif files is not None and "CB" not in self._skip:
            bags = read_audio(self._catalogue, files, partial(self._report, "Reading audio"))
            self.notes += (f"Audio not used: {failure}" for failure in bags.failures)
        if bags is not None:
            yield TagMixtures("CB", bags.of_item, bags.frames)
        if features is not None:
            units, vectors = read_features(features, self._catalogue)
            yield KernelRidge.of_vectors(
                "CB" if frames is None and files is None else "features", units.of_item, vectors
            )
