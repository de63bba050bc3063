"""What the genre graph and the lexicon say of the labels: what each one is, and its other names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from pyoxigraph import NamedNode

from genrebridge.discovery.search.links import Links, Weights, strongest
from genrebridge.errors import InputError
from genrebridge.mapper.anchored import AnchoredTag, Meaning, Rule
from genrebridge.mapper.reading.terms import Part, Role
from genrebridge.model.model import Model
from genrebridge.ontology.parameters import Parameters
from genrebridge.ontology.store import Graph
from genrebridge.ontology.tags import Tag, unlisted_tag
from genrebridge.ontology.tags import is_english as is_english_code
from genrebridge.ontology.terms import gb, rdf, skos
from genrebridge.text.english import is_english
from genrebridge.text.lists import without_brackets
from genrebridge.text.words import basic_words, fold, joined_words, singular


def label_tags(model: Model, labels: Sequence[str]) -> list[Tag]:
    """The target tag that each label names, or an unlisted tag where the target has none or several."""

    def tag_of(label: str) -> Tag:
        with suppress(InputError):
            if len(found := model.resolver.targets(label)) == 1:
                return found[0]
        return unlisted_tag("", [label])

    return [tag_of(label) for label in labels]


class _Label(NamedTuple):
    """One label, by nodes."""

    named: list[str]  # what it is another name for
    within: Weights
    mentions: Weights


class LabelLinker:
    """The labels' tags, as a bridge reads them."""

    def __init__(self, labels: Sequence[str], model: Model) -> None:
        self._labels, self.tags = labels, label_tags(model, labels)
        self._derivation, self.knowledge = model.derivation, model.derivation.knowledge
        self._shares = model.derivation.parameters.numbers("search")

    def spellings(self) -> list[set[str]]:
        """Each tag's own names, with those of the genre or the word that it is."""
        names: dict[str, set[str]] = defaultdict(set)
        for word, (usual, _) in self.knowledge.lexicon.words.items():
            names[usual].add(word)
        genres = {node for read in self._read for node in read.named if node in self.knowledge.pivot.index}
        asked = [(NamedNode(genre), rdf.type, gb.Asked) for genre in genres]
        for genre, label in self._graph("pivot").answers("search/genre-names", asked):
            name = without_brackets(label.value)[0].strip()
            # In an English text, a foreign name that is an English word is no mention.
            if is_english_code(label.language or "") or not is_english(fold(name)):
                names[genre.value].add(name)
        return [
            {label, *(own.text for own in tag.labels)}.union(*(names[node] for node in read.named))
            for label, tag, read in zip(self._labels, self.tags, self._read, strict=True)
        ]

    @cached_property
    def links(self) -> Links:
        within: dict[str, Weights] = defaultdict(dict)
        mentions: dict[str, Weights] = defaultdict(dict)
        for label, read in zip(self._labels, self._read, strict=True):
            for table, weights in ((within, read.within), (mentions, read.mentions)):
                for node, weight in weights.items():
                    table[node][label] = round(weight, 4)
        names: dict[str, Weights] = {}
        for label, tag, read in zip(self._labels, self.tags, self._read, strict=True):
            alike = [{label: self._shares["synonym"]}, *(within[node] for node in read.named)]
            for name in (label, *(own.text for own in tag.labels)):
                names[name] = strongest([names.get(name, {}), *alike, {label: float(name == label)}])
        rows = self._graph("lexicon").rows("search/words")
        requests, likenesses = (
            sorted({word.value for _, link, word in rows if link == kind})
            for kind in (gb.Request, gb.Likeness)
        )
        parameters = self._derivation.parameters
        used = Parameters(
            {name: parameters[name] for name in parameters if name.startswith(("search-", "step-"))}
        )
        return Links(names, dict(within), dict(mentions), self._related(rows), requests, likenesses, used)

    def _related(self, rows: Sequence[tuple[Any, ...]]) -> dict[str, Weights]:
        def node(term: Any) -> str:
            return term.value if isinstance(term, NamedNode) else " ".join(basic_words(term.value))

        pairs = {(node(a), node(b)) for a, link, b in rows if link in (skos.related, gb.evokes, gb.suggests)}
        related: dict[str, Weights] = defaultdict(dict)
        for start, end in sorted(pairs):
            related[start][end] = self._shares["mutual" if (end, start) in pairs else "related"]
            # A genre does not lead back to each instrument that suggests it.
            if end not in self.knowledge.pivot.index:
                related[end].setdefault(start, self._shares["related-back"])
        return dict(related)

    @cached_property
    def _read(self) -> list[_Label]:
        return [self._label(anchored) for anchored in self._derivation.anchored(self.tags)]

    def _label(self, anchored: AnchoredTag) -> _Label:
        shares, text = self._shares, anchored.tag.label
        parts = (
            self.knowledge.reader.phrases.parse(joined_words(text), text).parts if basic_words(text) else ()
        )
        said = [part for part in parts if not part.roles & Role.FILLER]
        if len(said) > 1 and said[0].roles & Role.NEGATION and not anchored.named:
            return _Label([], {}, {})  # `no vocals` holds none
        word = said[0].word if len(said) == 1 else ""
        named, within = [word] * bool(word), [{word: shares["synonym"]}] * bool(word)
        is_flavour = any(part.roles & Role.INFLUENCE for part in said)  # folk influences
        for node, weight in () if is_flavour else self._anchors(anchored, parts):
            named += [node] * (weight == shares["synonym"])
            # `romantic` may be the mood, so it is not taken for a kind of classical music.
            is_word = bool(word and said[0].roles & (Role.MANNER | Role.DESCRIPTOR))
            above = [] if is_word else self._derivation.paths.above(node).values()
            within.append({node: weight} | {path.end: weight * path.strength for path in above})
        is_genre = anchored.named and bool(anchored.anchors) and not is_flavour
        held = [
            *(singular(each) for part in said for each in part.text.split()),
            *(part.word for part in said),
        ]
        mentions = dict.fromkeys(filter(None, held), shares["word-of-genre" if is_genre else "mention"])
        genres = (anchor.concept for anchor in anchored.anchors if anchor.rule is not Rule.HINT)
        mentions |= dict.fromkeys(genres, shares["mention"])
        mentions |= {place: shares["mention"] for each in anchored.meanings for place in each.places}
        return _Label(named, strongest(within), mentions)

    def _anchors(self, anchored: AnchoredTag, parts: Sequence[Part]) -> Iterator[tuple[str, float]]:
        """The genres and places that a label is, or is a kind of."""
        synonym, kind = self._shares["synonym"], self._shares["kind"]
        if anchored.named and not anchored.meanings:
            yield anchored.anchors[0].concept, synonym
        for meaning in (*anchored.meanings, *filter(None, [anchored.whole])):
            is_all = anchored.meaning is not None and meaning.senses == anchored.meaning.senses
            if meaning.named:
                yield meaning.senses[0], synonym if is_all else kind
            elif meaning.senses and _is_kind(meaning, parts):
                yield meaning.senses[0], kind
            if meaning.places and not meaning.term.unknown:
                is_place = is_all and not meaning.term.head and not meaning.conditions
                yield meaning.places[0], synonym if is_place else kind

    def _graph(self, source: str) -> Graph:
        return Graph(self.knowledge.nquads("graph", sources=(source,)))


def _is_kind(meaning: Meaning, parts: Sequence[Part]) -> bool:
    """Whether a label names a kind of its genre (`detroit rap`), or only speaks of it (`a reggae feel`)."""
    if meaning.rule is not Rule.PARTS:
        return meaning.rule in (Rule.BROAD_LINK, Rule.RELATIVES)
    term = meaning.term
    is_phrase = bool(parts) and not parts[0].roles & Role.FILLER
    return is_phrase and (parts[-1] == term.head or bool(term.changes or (not term.unknown and term.places)))
