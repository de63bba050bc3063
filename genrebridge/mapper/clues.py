"""What Python prepares for an anchoring query: forms that it takes splitting or joining text to get."""

from collections.abc import Iterator, Mapping

from pyoxigraph import BlankNode, Literal, NamedNode

from genrebridge.mapper.forms import form_node
from genrebridge.mapper.normaliser import Normaliser, form_of
from genrebridge.ontology.store import Statement
from genrebridge.ontology.tags import Tag
from genrebridge.ontology.terms import gb
from genrebridge.text.words import bare

_MODIFIER_SHARE = 0.5  # of a part that is not the tag's head: `jazz` in `jazz trap`


def _compound_clues(normaliser: Normaliser, tag: Tag, tags: Mapping[str, Tag]) -> Iterator[Statement]:
    own = bare(normaliser.words(tag.label))
    for parent in tag.parents if own else ():
        label = tags[parent].label
        genres = normaliser.listed(label)
        if genres and normaliser.names_genre(tag.label):
            continue  # under Rock/Pop, `emo` is not emo pop, though `space` is space rock
        for genre in genres or [normaliser.bare_form(label)]:
            if genre and set(own).isdisjoint(genre.split()):
                yield NamedNode(tag.iri), gb.compoundForm, form_node(form_of((*own, *genre.split())))


def _list_clues(normaliser: Normaliser, tag: Tag, _: Mapping[str, Tag]) -> Iterator[Statement]:
    for form in normaliser.listed(tag.label):
        yield NamedNode(tag.iri), gb.listedForm, form_node(form)


def _part_clues(normaliser: Normaliser, tag: Tag, _: Mapping[str, Tag]) -> Iterator[Statement]:
    for form, is_head in normaliser.parts(tag.label).items():
        part = BlankNode()
        yield NamedNode(tag.iri), gb.part, part
        yield part, gb.partForm, form_node(form)
        yield part, gb.weight, Literal(1.0 if is_head else _MODIFIER_SHARE)


def _spelling_clues(normaliser: Normaliser, tag: Tag, _: Mapping[str, Tag]) -> Iterator[Statement]:
    for form in normaliser.corrections(tag.label):
        yield NamedNode(tag.iri), gb.correctedForm, form_node(form)


# By the name of the query that reads them.
CLUES = {
    "parent": _compound_clues,
    "list": _list_clues,
    "parts": _part_clues,
    "near-spelling": _spelling_clues,
}
