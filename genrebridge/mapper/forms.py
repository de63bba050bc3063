"""Normal forms as nodes of the graph."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from pyoxigraph import NamedNode

from genrebridge.mapper.reading.lexicon import Lexicon
from genrebridge.ontology.namespaces import FORM, slug
from genrebridge.ontology.store import Statement
from genrebridge.ontology.terms import gb
from genrebridge.text.splitter import Splitter
from genrebridge.text.words import basic_words, form_of


@lru_cache(maxsize=1 << 16)
def form_node(form: str) -> NamedNode:
    """The node of a normal form."""
    return NamedNode(FORM + slug(form))


def paper_form(text: str, splitter: Splitter, lexicon: Lexicon) -> str:
    """The paper's normal form: all the words, written out, split and sorted."""
    words = (word for typed in basic_words(text) for word in lexicon.written_out(typed))
    return form_of(piece for word in words for piece in splitter.split(word))


def word_statements(forms: Iterable[str], lexicon: Lexicon) -> Iterator[Statement]:
    """Each form's words and its bare form. A form of one word is its own word."""
    words = set()
    for form in forms:
        node = form_node(form)
        words.update(form.split())
        yield from ((node, gb.word, form_node(word)) for word in form.split())
        if bare := lexicon.bare(form.split()):
            yield node, gb.bareForm, form_node(" ".join(bare))
    yield from ((form_node(word), gb.word, form_node(word)) for word in words)
