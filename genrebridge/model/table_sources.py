"""Sources that came from an item table, whose cells may each hold several tags."""

from collections import Counter
from dataclasses import replace

from genrebridge.model.model import Model
from genrebridge.model.resolver import Resolver
from genrebridge.ontology.namespaces import vocabulary_iri
from genrebridge.ontology.tags import Tag
from genrebridge.ontology.vocabulary import outline_statements
from genrebridge.tables.entry import Entry
from genrebridge.text.lists import list_items


def with_cells_split(model: Model) -> Model:
    """The model with each list or ID3 number in such a source replaced by the tags that it stands for."""
    graph = None
    for system in model.derivation.settings.sources:
        tags = [tag for tag in model.derivation.sources if tag.system == system]
        if all(map(_is_cell, tags)) and any(_may_be_list(tag.label) for tag in tags):
            resolver = Resolver(replace(model.derivation, sources=()))
            counts: Counter[str] = Counter()
            for tag in tags:
                pieces = resolver.resolve(tag.label) if _may_be_list(tag.label) else ()
                counts.update(
                    dict.fromkeys([piece.name for piece, _ in pieces] or [tag.label], tag.count or 0)
                )
            entries = (Entry((label,), count=count) for label, count in counts.items())
            graph = (graph or model.graph).replacing(
                vocabulary_iri(system), outline_statements(system, entries)
            )
    return model if graph is None else model.with_graph(graph)


def _may_be_list(cell: str) -> bool:
    return cell.startswith("(") or list_items(cell) != [cell]


def _is_cell(tag: Tag) -> bool:
    return tag.count is not None and not tag.parents and not tag.ids
