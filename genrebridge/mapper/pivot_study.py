"""Deriving from a pivot what the reader and the anchoring queries need of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from genrebridge.mapper.forms import form_node, paper_form, word_statements
from genrebridge.mapper.knowledge import Knowledge, Members, packed
from genrebridge.mapper.pivot_graph import EDGE_KINDS
from genrebridge.mapper.reading.dictionary import ForeignLabel, dictionary_tables
from genrebridge.mapper.reading.lexicon import Lexicon
from genrebridge.ontology.namespaces import FORMS_GRAPH
from genrebridge.ontology.store import Graph, Statement, to_nquads
from genrebridge.ontology.tags import Label, is_english, main_label
from genrebridge.ontology.terms import gb, skos
from genrebridge.text.lists import without_brackets
from genrebridge.text.splitter import Splitter
from genrebridge.text.words import AND, basic_words, joined_words

_LINKS = {
    skos.prefLabel: gb.preferredForm,
    skos.altLabel: gb.aliasForm,
    skos.hiddenLabel: gb.aliasForm,
    gb.commonestSenseOf: gb.commonestForm,
}


class _Name(NamedTuple):
    concept: NamedNode
    label: Literal
    kind: NamedNode


def study_pivot(nquads: bytes, lexicon_members: Members, mapping: str) -> Knowledge:
    """The knowledge of a pivot graph, on top of that of a lexicon."""
    graph, words = Graph(nquads), Knowledge(lexicon_members)
    lexicon = words.words
    names = [_Name(*row) for row in graph.rows("graph/pivot-names")]
    labels = _main_labels(names)
    names = [name for name in names if name.concept.value in labels]
    rank = {kind: position for position, kind in enumerate(_LINKS)}
    names.sort(key=lambda name: (rank[name.kind], name.label.value, name.concept.value))
    own, foreign = _by_language(names, labels, lexicon)
    forms = lexicon.add_genres(
        dict.fromkeys(name.label.value for name in own), _needing_fillers(own, labels, lexicon)
    )
    splitter = Splitter.seed((basic_words(name.label.value) for name in own), lexicon.fillers)

    if mapping == "paper":
        formed = [(name, paper_form(name.label.value, splitter, lexicon)) for name in names]
    else:
        formed = [(name, forms.get(name.label.value, "")) for name in own]
    formed = [(name, form) for name, form in formed if form]
    index = [
        *((name.concept, _LINKS[name.kind], form_node(form)) for name, form in formed),
        *((concept, gb.knownAs, other) for concept, other in graph.rows("graph/pivot-identities")),
        *(
            (name.concept, gb.redirectForm, form_node(form))
            for name, form in formed
            if name.kind == skos.hiddenLabel
        ),
        *(_compositions(formed, lexicon) if mapping != "paper" else ()),
    ]
    graph.add(FORMS_GRAPH, _form_statements(formed, labels, lexicon))
    graph.construct("forms/classify", FORMS_GRAPH)

    loanwords = (key for key in {*lexicon.genres, *lexicon.name_words} if key.isascii() and key.isalpha())
    fillers = words.document("lexicon/languages")["fillers"]
    tables = dictionary_tables(foreign, loanwords, fillers, words.head_first)
    documents = {
        "graph.nq": nquads,
        "mapping.json": mapping,
        "index.nq": to_nquads(FORMS_GRAPH, index),
        "forms.nq": graph.nquads_of(FORMS_GRAPH),
        "names.json": {name: getattr(lexicon, name) for name in ("genres", "heads", "joined", "name_words")},
        "splitter.json": [sorted(splitter.words), sorted(splitter.rare), splitter.compounds],
        "words.json": _holders(labels, splitter, lexicon),
        "concepts.json": _concepts(graph, labels, names),
        "places.json": _places(graph, labels),
        **{f"dictionary/{name}.json": table for name, table in tables.items()},
    }
    return Knowledge(
        {**lexicon_members, **packed({f"pivot/{name}": each for name, each in documents.items()})}
    )


def _main_labels(names: Iterable[_Name]) -> dict[str, str]:
    """Each concept's label, in the order of their IRIs."""
    preferred: dict[str, list[Label]] = defaultdict(list)
    for concept, label, kind in names:
        if kind == skos.prefLabel:
            preferred[concept.value].append(Label(label.value, label.language or "", True))
    return {concept: main_label(preferred[concept]) for concept in sorted(preferred)}


def _by_language(
    names: Iterable[_Name], labels: Mapping[str, str], lexicon: Lexicon
) -> tuple[list[_Name], list[ForeignLabel]]:
    """The names that the lexicon learns, and those that the dictionary translates to a main label."""

    def words(text: str) -> set[str]:
        return set(lexicon.bare(basic_words(without_brackets(text)[0])))

    own, foreign = [], []
    for name in names:
        text, language, main = name.label.value, name.label.language or "", labels[name.concept.value]
        # An encyclopaedia redirects a genre that has no page to a broader one: melodic rock to rock.
        if name.kind == skos.hiddenLabel and set() < words(main) < words(text):
            continue
        if is_english(language) or text == main:
            own.append(name)
        else:
            foreign.append(ForeignLabel(text, language, " ".join(joined_words(without_brackets(main)[0]))))
    return own, foreign


def _needing_fillers(names: Iterable[_Name], labels: Mapping[str, str], lexicon: Lexicon) -> set[str]:
    """The names that would be another genre's main label without them: `classical era`."""
    owners = {basic_words(label): concept for concept, label in labels.items()}
    return {
        label.value
        for concept, label, kind in names
        if kind != skos.hiddenLabel
        and owners.get(lexicon.bare(basic_words(label.value)), concept.value) != concept.value
    }


def _ending(name: str, lexicon: Lexicon) -> tuple[str, str]:
    """The form of the longest other name that this one ends in, and the modifier before it."""
    words = lexicon.bare(basic_words(without_brackets(name)[0]))
    for start in range(1, len(words)) if AND not in joined_words(name) else ():
        if head := lexicon.genre(words[start:]):
            modifier = lexicon.part(words[:start])
            return head, modifier.key if modifier else " ".join(words[:start])
    return "", ""


def _compositions(formed: Sequence[tuple[_Name, str]], lexicon: Lexicon) -> Iterator[Statement]:
    """A modifier that names one genre is given by its IRI too, so that `hip hop metal` finds rap metal."""
    named, done = defaultdict(set), set()
    for name, form in formed:
        named[form].add(name.concept.value)
    for name, form in formed:
        head, modifier = _ending(name.label.value, lexicon) if form not in done else ("", "")
        if head and head != form:
            done.add(form)
            yield form_node(form), gb.endsIn, form_node(head)
            genres = named.get(modifier, set())
            for each in (modifier, *(genres if len(genres) == 1 else ())):
                yield form_node(form), gb.modifier, Literal(each)


def _form_statements(
    formed: Sequence[tuple[_Name, str]], labels: Mapping[str, str], lexicon: Lexicon
) -> Iterator[Statement]:
    for (concept, label, _), form in formed:
        yield concept, gb.normalForm, form_node(form)
        yield form_node(form), gb.spelling, label
    yield from word_statements({form for _, form in formed}, lexicon)
    for iri, main in labels.items():
        if head := _ending(main, lexicon)[0]:
            yield NamedNode(iri), gb.headForm, form_node(head)


def _holders(labels: Mapping[str, str], splitter: Splitter, lexicon: Lexicon) -> dict[str, list[int]]:
    """The positions of the concepts whose label holds each word."""
    holders: dict[str, list[int]] = defaultdict(list)
    for position, label in enumerate(labels.values()):
        words = (piece for word in basic_words(label) for piece in splitter.split(word, guess=False))
        for word in set(lexicon.bare(words)):
            holders[word].append(position)
    return holders


def _concepts(graph: Graph, labels: Mapping[str, str], names: Iterable[_Name]) -> list[Any]:
    index = {iri: position for position, iri in enumerate(labels)}
    edges = sorted(
        (index[child.value], index[parent.value], EDGE_KINDS.index(kind.value))
        for child, parent, kind in graph.rows("graph/pivot-edges")
        if child.value in index and parent.value in index
    )
    aliases = Counter(name.concept.value for name in names if _LINKS[name.kind] == gb.aliasForm)
    numbers = [number for edge in edges for number in edge]
    return [list(labels), list(labels.values()), numbers, [aliases[iri] for iri in labels]]


def _places(graph: Graph, labels: Mapping[str, str]) -> dict[str, Any]:
    places: dict[str, dict[str, list[str]]] = {"of_genre": defaultdict(list), "music_of": defaultdict(list)}
    for concept, name, place in sorted(graph.rows("graph/pivot-places"), key=lambda row: row[2].value):
        if concept.value in labels:
            places["of_genre" if name == gb.place else "music_of"][concept.value].append(place.value)
    return places
