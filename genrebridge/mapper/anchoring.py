"""The default mapping's anchors: from each tag's reading to concepts of the pivot."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from genrebridge.mapper.anchored import Anchor, AnchoredTag, Meaning, Rule
from genrebridge.mapper.meanings import TermMeanings
from genrebridge.mapper.names import Linked, linked_concepts
from genrebridge.mapper.paths import Paths
from genrebridge.mapper.reading.reader import Reader
from genrebridge.mapper.reading.terms import Reading, Role
from genrebridge.ontology.parameters import Parameters
from genrebridge.ontology.tags import IS_NOT, Tag

Genres = tuple[str, ...]
Siblings = Callable[[Tag], Sequence[Tag]]

_BY_WORDS = (Rule.LABEL, Rule.PARTS, Rule.PLACE, Rule.HINT)  # the rules that need no link and no parent
_REMEMBERED = 1 << 14


@dataclass(slots=True)
class _Pending:
    """A tag, with what its rules may use."""

    tag: Tag
    reading: Reading
    own: tuple[Meaning, ...]  # what its terms mean by their words alone
    parents: tuple[AnchoredTag, ...]
    linked: Linked

    @property
    def context(self) -> list[Meaning]:
        """What its parents mean."""
        return [meaning for parent in self.parents for meaning in parent.meanings if meaning.senses]


class Anchorer:
    """A tag takes the meanings of the first rule that finds any."""

    def __init__(
        self, reader: Reader, terms: TermMeanings, paths: Paths, parameters: Parameters, rules: Sequence[Rule]
    ) -> None:
        self._reader, self._terms, self._paths = reader, terms, paths
        self._other_sense = parameters.number("anchor-other-sense")
        self._second = parameters.number("anchor-second-genre")
        self._majority = parameters.number("anchor-sibling-majority")
        known: dict[Rule, Callable[[_Pending], tuple[Meaning, ...]]] = {
            Rule.LINK: self._by_link,
            Rule.PARENT: self._by_parent,
            Rule.LABEL: self._by_label,
            Rule.BROAD_LINK: self._by_broad_link,
            Rule.PARTS: self._by_parts,
            Rule.RELATIVES: self._by_relatives,
            Rule.PLACE: lambda pending: self._by_term_rule(pending, Rule.PLACE),
            Rule.HINT: lambda pending: self._by_term_rule(pending, Rule.HINT),
        }
        self._rules = [known[rule] for rule in rules if rule in known]
        self._rules_by_words = [known[rule] for rule in rules if rule in _BY_WORDS]
        self._senses_of_listed: dict[str, Genres] = {}
        self._weighed = lru_cache(_REMEMBERED)(self._weigh)
        self._voted = lru_cache(_REMEMBERED)(self._vote)

    def anchor(
        self, tags: Sequence[Tag], anchored: dict[str, AnchoredTag], linked: Linked, siblings: Siblings
    ) -> None:
        """Add `tags` to `anchored`. A tag's parents are there already, or come before it."""
        readings = [self._reader.read(tag.label, tag.language) for tag in tags]
        self._terms.prepare(term for reading in readings for term in (*reading.terms, reading.whole) if term)
        for tag, reading in zip(tags, readings, strict=True):
            parents = tuple(anchored[iri] for iri in tag.parents if iri in anchored) if tag.parents else ()
            if parents and any(map(_is_off_topic, parents)) and not tag.is_redefined:
                anchored[tag.iri] = AnchoredTag(tag, reading, (), (), None, parents, is_music=False)
                continue
            pending = _Pending(tag, reading, tuple(map(self._terms.of, reading.terms)), parents, linked)
            meanings = self._meanings(pending)
            if any(len(meaning.senses) > 1 for meaning in meanings):
                meanings = tuple(self._settled(meaning, meanings, pending, siblings) for meaning in meanings)
            is_list = len(meanings) > 1 and not tag.is_redefined
            whole = self._terms.of(reading.whole) if reading.whole and is_list else None
            anchored[tag.iri] = AnchoredTag(
                tag,
                reading,
                self._anchors((whole, *meanings) if whole else meanings),
                meanings,
                whole,
                parents,
            )

    def _meanings(self, pending: _Pending) -> tuple[Meaning, ...]:
        rules = self._rules if pending.parents or pending.linked else self._rules_by_words
        for rule in (self._by_link, self._by_broad_link) if pending.tag.is_redefined else rules:
            if (meanings := rule(pending)) and (meanings := _allowed(meanings, pending.tag)):
                return meanings
        return tuple(Meaning(each.term, conditions=each.conditions) for each in pending.own)

    def _by_link(self, pending: _Pending) -> tuple[Meaning, ...]:
        own = linked_concepts(pending.tag, pending.linked, ("self", "exact", "close"))
        term = pending.reading.whole or pending.reading.terms[0]
        return tuple(Meaning(term, Rule.LINK, (concept,), named=True) for concept in own)

    def _by_broad_link(self, pending: _Pending) -> tuple[Meaning, ...]:
        if not (concepts := linked_concepts(pending.tag, pending.linked, ("broad",))):
            return ()
        first, narrower = pending.own[0], frozenset(pending.reading.form.replace(",", "").split())
        return tuple(
            Meaning(first.term, Rule.BROAD_LINK, (concept,), conditions=narrower) for concept in concepts
        )

    def _by_parent(self, pending: _Pending) -> tuple[Meaning, ...]:
        """`stoner` under `rock`, unless the tag is a kind of its parent already."""
        if not pending.parents or len(pending.own) > 1:
            return ()
        (own,), context = pending.own, [each for each in pending.context if each.named]
        above = {concept for sense in own.senses for concept in self._paths.above(sense)}
        if any(each.senses[0] in above for each in context):
            return ()
        is_genre = own.term.head is not None and not own.term.head.roles & (Role.MANNER | Role.DESCRIPTOR)
        for parent in (
            context if len(context) == 1 or not is_genre else ()
        ):  # under Rock/Pop, emo is not emo pop
            both = self._terms.joined(own.term, parent.term)
            if both and both.named and both.senses != parent.senses:
                return (
                    both._replace(
                        term=own.term, rule=Rule.PARENT, listed=own.senses[:1] * (is_genre and own.named)
                    ),
                )
        return ()

    def _by_label(self, pending: _Pending) -> tuple[Meaning, ...]:
        """Its label names a genre, or lists some. Failing that, most of its other labels name one."""
        if all(meaning.named for meaning in pending.own):
            return pending.own
        if len(pending.tag.labels) < 2:
            return ()
        has_head = any(meaning.term.head for meaning in pending.own)
        votes: Counter[tuple[str, ...]] = Counter()
        first: dict[tuple[str, ...], Meaning] = {}
        # An alternative label is often a narrower term, so it counts only where the label has no head.
        for text, language, preferred in pending.tag.labels:
            terms = self._reader.read(text, language).terms
            if (preferred or not has_head) and len(terms) == 1 and terms[0].head:
                self._terms.prepare(terms)
                if (meaning := self._terms.of(terms[0])).named:
                    votes[meaning.senses] += 1 + preferred * len(pending.tag.labels)
                    first.setdefault(meaning.senses, meaning)
        return tuple(first[senses] for senses, _ in votes.most_common(1))

    def _by_parts(self, pending: _Pending) -> tuple[Meaning, ...]:
        return pending.own if any(meaning.term.head and meaning.senses for meaning in pending.own) else ()

    def _by_term_rule(self, pending: _Pending, rule: Rule) -> tuple[Meaning, ...]:
        return pending.own if any(meaning.rule is rule for meaning in pending.own) else ()

    def _by_relatives(self, pending: _Pending) -> tuple[Meaning, ...]:
        """A tag with no genre of its own is a kind of its parent. A place stays the place that it is."""
        own = pending.own[0]
        if own.rule is Rule.PLACE and all(
            self._terms.holds_place(each.senses[0], own) for each in pending.context
        ):
            return ()
        conditions = frozenset().union(*(meaning.conditions for meaning in pending.own))
        return tuple(
            own._replace(rule=Rule.RELATIVES, senses=parent.senses[:1], named=False, conditions=conditions)
            for parent in pending.context
        )

    def _settled(
        self, meaning: Meaning, terms: Sequence[Meaning], pending: _Pending, siblings: Siblings
    ) -> Meaning:
        """The sense that fits the term's other words, the parents, the other terms, or most of the siblings."""
        if len(meaning.senses) < 2:
            return meaning
        others = [each.senses[0] for each in terms if len(each.senses) == 1]
        for context in (meaning.seconds, [each.senses[0] for each in pending.context], others):
            if (place := self._paths.fittest(meaning.senses, context)) is not None:
                return meaning._replace(senses=(meaning.senses[place],))
        place = self._voted(meaning.senses, tuple(self._heads(siblings(pending.tag))))
        return meaning if place is None else meaning._replace(senses=(meaning.senses[place],))

    def _vote(self, senses: Genres, genres: Genres) -> int | None:
        """The position of the sense that most of these genres are nearest to."""
        votes: Counter[int | None] = Counter()
        for genre, count in Counter(genres).items():
            votes[self._paths.fittest(senses, [genre])] += count
        place, count = votes.most_common(1)[0] if votes else (None, 0)
        return place if count > 1 and count >= self._majority * votes.total() else None

    def _heads(self, tags: Sequence[Tag]) -> Iterator[str]:
        """The genres of those whose heads have one sense."""
        known = self._senses_of_listed
        new = {
            tag.iri: self._reader.read(tag.label, tag.language).terms[0]
            for tag in tags
            if tag.iri not in known
        }
        self._terms.prepare(new.values())
        known.update((iri, self._terms.of(term).senses if term.head else ()) for iri, term in new.items())
        return (senses[0] for tag in tags if len(senses := known[tag.iri]) == 1)

    def _anchors(self, meanings: Sequence[Meaning]) -> tuple[Anchor, ...]:
        return self._weighed(
            tuple([(each.rule, each.senses, each.seconds + each.listed) for each in meanings])
        )

    def _weigh(self, meanings: Iterable[tuple[Rule | None, Genres, Genres]]) -> tuple[Anchor, ...]:
        """Anchors from each meaning's rule, senses and other genres. Many tags have the same."""
        shares: dict[str, tuple[float, Rule]] = {}
        for rule, senses, seconds in meanings:
            if rule and senses:
                first, *others = senses
                lesser = [(each, self._other_sense) for each in others]
                lesser += [(each, self._second) for each in seconds]
                for concept, share in ((first, 1.0), *lesser):
                    if share > shares.get(concept, (0,))[0]:
                        shares[concept] = share, rule
        total = sum(share for share, _ in shares.values())
        anchors = (Anchor(concept, share / total, rule) for concept, (share, rule) in shares.items())
        return tuple(sorted(anchors, key=lambda anchor: -anchor.weight))


def _allowed(meanings: tuple[Meaning, ...], tag: Tag) -> tuple[Meaning, ...]:
    """Without the senses that a person has ruled out."""
    if not (denied := tag.links and {genre for kind, genre in tag.links if kind == IS_NOT}):
        return meanings
    kept = (each._replace(senses=tuple(s for s in each.senses if s not in denied)) for each in meanings)
    return tuple(each for each in kept if each.senses)


def _is_off_topic(anchored: AnchoredTag) -> bool:
    """Whether a branch is about something other than music."""
    about_subject = any(term.roles & Role.SUBJECT for term in anchored.reading.terms)
    return not anchored.is_music or (about_subject and not anchored.anchors)
