"""The anchors of Epure, Khlif and Hennequin (2019), section 3.2."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from genrebridge.mapper.anchored import Anchor, AnchoredTag, Rule
from genrebridge.mapper.anchoring import Siblings
from genrebridge.mapper.forms import form_node, paper_form
from genrebridge.mapper.knowledge import Knowledge
from genrebridge.mapper.names import Linked, Names, linked_concepts
from genrebridge.mapper.paths import Paths
from genrebridge.ontology.store import Statement
from genrebridge.ontology.tags import Tag
from genrebridge.ontology.terms import gb, rdf
from genrebridge.text.words import form_of

Found = Mapping[str, Sequence[str]]  # a tag's IRI, and the concepts that share its weight


class PaperAnchorer:
    """Each rule runs once, on all the tags that are still unanchored."""

    def __init__(self, knowledge: Knowledge, names: Names, paths: Paths, rules: Sequence[Rule]) -> None:
        self._knowledge, self._paths, self._order = knowledge, paths, rules
        self._names = names

    def anchor(
        self, tags: Sequence[Tag], anchored: dict[str, AnchoredTag], linked: Linked, siblings: Siblings
    ) -> None:
        """Add `tags` to `anchored`. They are a whole vocabulary, or unlisted tags with their ancestors."""
        by_iri = {tag.iri: tag for tag in tags}
        rules: dict[Rule, Callable[[list[Tag]], Found]] = {
            Rule.LINK: lambda pending: _by_links(pending, linked, ("self", "exact", "close")),
            Rule.LABEL: self._by_label,
            Rule.PARENT: lambda pending: self._by_parent(pending, by_iri),
            Rule.BROAD_LINK: lambda pending: _by_links(pending, linked, ("broad",)),
            Rule.IN_DEGREE: self._by_in_degree,
            Rule.SHARED_WORDS: self._by_shared_words,
        }
        anchors: dict[str, tuple[Anchor, ...]] = {}
        for rule in self._order:
            by_link = rule in (Rule.LINK, Rule.BROAD_LINK)
            pending = [tag for tag in tags if tag.iri not in anchors and (by_link or not tag.is_redefined)]
            if rule is Rule.RELATIVES:
                self._add_by_relatives(tags, anchors)
            elif pending and rule in rules:
                found = rules[rule](pending).items()
                anchors |= {iri: _weighed(Counter(concepts), rule) for iri, concepts in found if concepts}
        for tag in tags:
            parents = tuple(anchored[parent] for parent in tag.parents if parent in anchored)
            own = self._in_context(anchors.get(tag.iri, ()), parents)
            anchored[tag.iri] = AnchoredTag(tag, self._knowledge.reader.read(tag.label), own, parents=parents)

    def form(self, text: str) -> str:
        return paper_form(text, self._knowledge.splitter, self._knowledge.lexicon)

    def _named(self, forms: Mapping[str, Sequence[str]]) -> Found:
        """For each tag, what the first of its forms that names anything names."""
        self._names.ask_forms(form for each in forms.values() for form in each)
        named = self._names.of_form
        return {
            iri: next(filter(None, (named[form].genres for form in each)), ()) for iri, each in forms.items()
        }

    def _by_label(self, tags: list[Tag]) -> Found:
        def texts(tag: Tag) -> list[str]:
            return [
                tag.label,
                *(label.text for label in sorted(tag.labels, key=lambda each: not each.preferred)),
            ]

        return self._named({tag.iri: [self.form(text) for text in texts(tag)] for tag in tags})

    def _by_parent(self, tags: list[Tag], by_iri: Mapping[str, Tag]) -> Found:
        def joined(tag: Tag, parent: str) -> str:
            return form_of(
                self._knowledge.lexicon.bare(self.form(f"{tag.label} {by_iri[parent].label}").split())
            )

        return self._named({tag.iri: [joined(tag, parent) for parent in tag.parents] for tag in tags})

    def _by_in_degree(self, tags: list[Tag]) -> Found:
        forms = {iri: form for iri, form in self._guessable(tags).items() if " " not in form}
        asked = ((form_node(form), rdf.type, gb.Asked) for form in forms.values())
        return self._best("anchor/in-degree", asked, forms)

    def _by_shared_words(self, tags: list[Tag]) -> Found:
        forms = {iri: form for iri, form in self._guessable(tags).items() if " " in form}
        asked = (
            (form_node(form), gb.word, form_node(word)) for form in forms.values() for word in form.split()
        )
        return self._best("anchor/shared-words", asked, forms)

    def _guessable(self, tags: Iterable[Tag]) -> dict[str, str]:
        """The forms of the tags that are not known to be junk."""
        return {tag.iri: self.form(tag.label) for tag in tags if self._may_be_genre(tag)}

    def _may_be_genre(self, tag: Tag) -> bool:
        return self._knowledge.reader.read(tag.label).may_be_genre

    def _best(self, query: str, asked: Iterable[Statement], forms: Mapping[str, str]) -> Found:
        """For each tag, the concepts of most merit. A row may hold many."""
        by_merit: dict[object, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
        for form, concepts, merit in self._knowledge.graph.answers(query, asked) if forms else ():
            by_merit[form][int(merit.value)].update(concepts.value.split(" "))
        found = ((iri, by_merit.get(form_node(form))) for iri, form in forms.items())
        return {iri: sorted(merits[max(merits)]) for iri, merits in found if merits}

    def _add_by_relatives(self, tags: Sequence[Tag], anchors: dict[str, tuple[Anchor, ...]]) -> None:
        """The mean of the anchors of a tag's parents and children. A mere heading does not stand for its children."""
        relatives = {
            tag.iri: list(tag.parents) for tag in tags if not (tag.iri in anchors or tag.is_redefined)
        }
        parents = {
            tag.iri
            for tag in tags
            if tag.iri in relatives and not tag.is_unlisted and self._may_be_genre(tag)
        }
        for tag in tags:
            for parent in parents.intersection(tag.parents):
                relatives[parent].append(tag.iri)
        while True:
            shares: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
            for iri in relatives.keys() - anchors.keys():
                for concept, weight, _ in (
                    each for other in relatives[iri] for each in anchors.get(other, ())
                ):
                    shares[iri][concept] += weight
            if not shares:
                return
            anchors |= {iri: _weighed(each, Rule.RELATIVES) for iri, each in shares.items()}

    def _in_context(self, anchors: tuple[Anchor, ...], parents: Sequence[AnchoredTag]) -> tuple[Anchor, ...]:
        """Of a label's several senses, the one that fits the parents: `hardcore` under `rock`."""
        if len(anchors) < 2 or anchors[0].rule is not Rule.LABEL:
            return anchors
        context = [anchor.concept for parent in parents for anchor in parent.anchors]
        place = self._paths.fittest([anchor.concept for anchor in anchors], context)
        return anchors if place is None else (anchors[place]._replace(weight=1.0),)


def _by_links(tags: Iterable[Tag], linked: Linked, relations: Sequence[str]) -> Found:
    return {tag.iri: linked_concepts(tag, linked, relations) for tag in tags}


def _weighed(shares: Mapping[str, float], rule: Rule) -> tuple[Anchor, ...]:
    total = sum(shares.values())
    anchors = (Anchor(concept, share / total, rule) for concept, share in shares.items())
    return tuple(sorted(anchors, key=lambda anchor: (-anchor.weight, anchor.concept)))
