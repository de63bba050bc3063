"""Target tags as the protocol's entities: their descriptions, previews and properties."""

from collections.abc import Callable, Sequence

from genrebridge.errors import InputError
from genrebridge.ontology.namespaces import SKOS
from genrebridge.ontology.tags import Tag, ancestors
from genrebridge.server.base import Base

CONCEPT = {"id": SKOS + "Concept", "name": "Genre"}

Value = dict[str, str]


def entity(tag: Tag, base: Base, how: str | None = None) -> dict[str, object]:
    """Its id is its IRI, and its name the target's own spelling. `how` says how a cell led to it."""
    parents = ", ".join(base.model.derivation.tags[iri].label for iri in tag.parents)
    facts = [
        how and how[0].upper() + how[1:],
        f"Under {parents}" if parents else "",
        *base.saved.notes.get(tag.iri, ())[:1],
    ]
    return {"id": tag.iri, "name": tag.name, "description": ". ".join(filter(None, facts))}


def target_tag(iri: str, base: Base) -> Tag | None:
    position = base.model.derivation.target_index.get(iri)
    return None if position is None else base.model.derivation.targets[position]


def properties(base: Base) -> dict[str, tuple[str, Callable[[Tag], Sequence[str | Tag]]]]:
    """What a reconciled column can be extended with. By id: the name, and how to get a tag's values."""
    tags, shared = {tag.iri: tag for tag in base.model.derivation.targets}, base.model.scorer.hierarchy.shared

    def top_level(tag: Tag) -> list[Tag]:
        line = (tags[iri] for iri in (tag.iri, *ancestors(tag.iri, tags)) if iri not in shared)
        return [each for each in line if shared.issuperset(each.parents)]

    def label_in(language: str) -> Callable[[Tag], list[str]]:
        return lambda tag: [tag.label_in(language)]

    return {
        "id": ("Id", lambda tag: tag.ids),
        "label": ("Label", lambda tag: [tag.label]),
        "broader": ("Broader genre", lambda tag: [tags[iri] for iri in tag.parents]),
        "top": ("Top-level genre", top_level),
        **{f"label@{code}": (f"Label ({code})", label_in(code)) for code in base.saved.languages},
    }


def extension(iris: Sequence[str], wanted: Sequence[str], base: Base) -> dict[str, object]:
    known = properties(base)
    if unknown := [name for name in wanted if name not in known]:
        raise InputError(f"there is no property '{unknown[0]}': choose from {', '.join(known)}", unknown)

    def values(iri: str, name: str) -> list[Value]:
        tag = target_tag(iri, base)
        found = known[name][1](tag) if tag else ()
        return [
            {"str": each} if isinstance(each, str) else {"id": each.iri, "name": each.name} for each in found
        ]

    return {
        "meta": [{"id": name, "name": known[name][0]} for name in dict.fromkeys(wanted)],
        "rows": {iri: {name: values(iri, name) for name in wanted} for iri in iris},
    }
