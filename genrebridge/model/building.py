"""A model from vocabularies and pivot files."""

from collections.abc import Iterable, Mapping, Sequence

from genrebridge.files import is_path
from genrebridge.mapper.core import core_knowledge, core_lexicon, knowledge_of
from genrebridge.model.model import Model
from genrebridge.model.table_sources import with_cells_split
from genrebridge.ontology.assembly import assemble
from genrebridge.ontology.pivot import PivotSource, read_pivot
from genrebridge.ontology.rdf_files import is_rdflib_graph
from genrebridge.ontology.selection import ByVocabulary, Selection
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.vocabulary import VocabularySource, default_name

Named = tuple[str, VocabularySource]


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
    files = [] if pivot is None else [pivot] if _is_one_source(pivot) else list(pivot)  # type: ignore[arg-type]
    if files in ([], ["core"]):
        knowledge = core_knowledge(mapping)
    else:
        knowledge = knowledge_of(read_pivot(files, core_lexicon().words.name_key), mapping)  # type: ignore[arg-type]
    graph = assemble(
        settings, dict([*sources, target]), Selection.parse(settings.systems, branches, tag_columns)
    )
    return with_cells_split(Model.from_graph(graph, knowledge))


def named_sources(sources: "VocabularySource | Mapping[str, VocabularySource] | None") -> list[Named]:
    """Sources as users give them: names with vocabularies, several files, or one file."""
    if sources is None:
        return []
    if isinstance(sources, Mapping):
        return list(sources.items())
    several = [sources] if _is_one_source(sources) or hasattr(sources, "columns") else sources
    return [
        each if isinstance(each, tuple) and len(each) == 2 else (default_name(each, "source"), each)
        for each in several
    ]


def _is_one_source(source: object) -> bool:
    return is_path(source) or is_rdflib_graph(source)
