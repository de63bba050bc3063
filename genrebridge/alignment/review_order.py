"""The review order of a bridge's source tags, of texts with counts, and of an alignment's rows."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from genrebridge.alignment.formats.pairs import Entry
from genrebridge.model.model import Model
from genrebridge.model.review_order import Moved, ReviewOrder, ReviewRow
from genrebridge.ontology.tags import Tag

__all__ = ["Moved", "ReviewOrder", "ReviewRow", "in_review_order", "review_order"]


def review_order(model: Model, counts: Mapping[str, int] | None = None) -> ReviewOrder:
    """For the model's source tags, or else for texts as typed, with the items on each."""
    if counts is None:
        return ReviewOrder(model)
    tags, by_iri = dict[str, Tag](), Counter[str]()
    for text, count in counts.items():
        for tag, _ in model.resolver.resolve(text):
            tags.setdefault(tag.iri, tag)
            by_iri[tag.iri] += count
    return ReviewOrder(model, by_iri, tags=model.anchored(tags.values()))


def in_review_order(entries: Iterable[Entry], order: Sequence[ReviewRow], model: Model) -> list[Entry]:
    """Each tag's rows stay together. Those that need no review come last. `model` may list the heads."""
    places = {(row.tag.system, row.tag.name): place for place, row in enumerate(order)}
    by_iri = {tag.iri: places.get((tag.system, tag.name), len(order)) for tag in model.derivation.sources}
    return sorted(entries, key=lambda entry: by_iri.get(entry.subject, len(order)))
