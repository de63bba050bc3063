"""A model from vocabularies and pivot files."""

from collections.abc import Iterable, Mapping, Sequence

from genrebridge.collector import collector_paused
from genrebridge.files import is_path
from genrebridge.mapper.core import core_knowledge, core_lexicon, knowledge_of
from genrebridge.mapper.knowledge import Knowledge
from genrebridge.model.model import Model
from genrebridge.model.table_sources import with_cells_split
from genrebridge.ontology.assembly import assemble
from genrebridge.ontology.pivot import PivotSource, read_pivot
from genrebridge.ontology.rdf_files import is_rdflib_graph
from genrebridge.ontology.selection import ByVocabulary, Selection
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.vocabulary import VocabularySource, default_name

Named = tuple[str, VocabularySource]
MaybeNamed = tuple[str | None, VocabularySource]


@collector_paused()
def build_model(
    sources: Sequence[Named],
    target: Named,
    pivot: "PivotSource | Iterable[PivotSource] | None" = None,
    mapping: str = "diffusion",
    encoder: str | None = None,
    branches: ByVocabulary = None,
    tag_columns: ByVocabulary = None,
) -> Model:
    settings = Settings(tuple(sorted(name for name, _ in sources)), target[0], mapping, encoder)
    knowledge = pivot_knowledge(pivot, mapping)
    graph = assemble(
        settings, dict([*sources, target]), Selection.parse(settings.systems, branches, tag_columns)
    )
    return with_cells_split(Model.from_graph(graph, knowledge))


def pivot_knowledge(pivot: "PivotSource | Iterable[PivotSource] | None", mapping: str) -> Knowledge:
    files = [] if pivot is None else [pivot] if _is_one_source(pivot) else list(pivot)  # type: ignore[arg-type]
    if files in ([], ["core"]):
        return core_knowledge(mapping)
    return knowledge_of(read_pivot(files, core_lexicon().words.name_key), mapping)  # type: ignore[arg-type]


def named_sources(sources: "VocabularySource | Mapping[str, VocabularySource] | None") -> list[Named]:
    return [
        (default_name(source, "source") if name is None else name, source)
        for name, source in given_sources(sources)
    ]


def given_sources(sources: "VocabularySource | Mapping[str, VocabularySource] | None") -> list[MaybeNamed]:
    """Sources as users give them: names with vocabularies, several files, or one file."""
    if sources is None:
        return []
    if isinstance(sources, Mapping):
        return list(sources.items())
    several = [sources] if _is_one_source(sources) or hasattr(sources, "columns") else sources
    return [each if isinstance(each, tuple) and len(each) == 2 else (None, each) for each in several]


def _is_one_source(source: object) -> bool:
    return is_path(source) or is_rdflib_graph(source)
