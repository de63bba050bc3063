"""The order of review that pays: by the errors that each decision is expected to remove."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.routes import SAME
from genrebridge.model.answers import Answer, Answers
from genrebridge.model.carrying import Reaches, built_on, first_senses
from genrebridge.model.decisions import NO_MATCH, accepted_targets
from genrebridge.model.model import Model
from genrebridge.ontology.tags import Tag, unlisted_tag
from genrebridge.text.labels import folded
from genrebridge.text.words import basic_words

_LEAST_COMPOUNDS = 2  # for a head to be offered


class Moved(NamedTuple):
    """The other tags that a decision on a tag would move, the most frequent first, and the items on them."""

    tags: tuple[Tag, ...]
    items: int


class ReviewRow(NamedTuple):
    """A tag to review, with its present answer. A head that no source lists has `tag.is_unlisted`."""

    tag: Tag
    target: Tag | None
    confidence: float | None
    how: str | None
    items: int
    moves: Moved
    gain: float  # the errors, in items, that its decision should remove after the rows before it


class _Entry(NamedTuple):
    anchored: AnchoredTag
    answer: Answer | None
    items: int


class ReviewOrder:
    """For a model's source tags, or for other `tags`. `answers` spares the work of finding theirs again.

    `counts` gives items by a tag's IRI. Without it, a tag has the count that its source gives it, or else 1.
    """

    def __init__(
        self,
        model: Model,
        counts: Mapping[str, int] | None = None,
        *,
        tags: Sequence[AnchoredTag] | None = None,
        answers: Sequence[Answers] | None = None,
    ) -> None:
        self._model, self._chances = model, model.derivation.parameters.numbers("review")
        tags = model.anchored(model.derivation.sources) if tags is None else tags
        self._entries = [
            _Entry(tag, _first(found), _items(tag.tag, counts))
            for tag, found in zip(tags, answers or self._answers(tags), strict=True)
        ]
        self._counted = len(self._entries)
        heads = model.anchored(self._heads(tags))
        self._entries += map(_Entry, heads, map(_first, self._answers(heads)), [0] * len(heads))
        self._positions = {entry.anchored.tag.iri: at for at, entry in enumerate(self._entries)}
        self._decided = {self._positions[iri] for iri in model.decisions if self._is_settled(iri)}
        self._followers = self._following([entry.anchored for entry in self._entries])

    @cached_property
    def rows(self) -> list[ReviewRow]:
        """Every tag whose answer no person has given, and each head that has compounds."""
        errors = [self._doubt(entry) for entry in self._entries]
        held = [0.0] * len(errors)  # how closely each tag follows a row before
        open_rows = (
            at
            for at in range(len(errors))
            if at not in self._decided
            and (at < self._counted or len(self._moved(self._followers[at]).tags) >= _LEAST_COMPOUNDS)
        )
        queue = [(-self._gain(at, errors, held), at) for at in open_rows]
        heapify(queue)
        rows = []
        while queue:  # a gain never grows, so a row that still leads after its update is the best
            at = heappop(queue)[1]
            gain = self._gain(at, errors, held)
            if queue and (-gain, at) > queue[0]:
                heappush(queue, (-gain, at))
                continue
            for follower, removed in list(self._removed(at, errors, held)):
                errors[follower] -= removed
                held[follower] = self._followers[at][follower]
            errors[at] = 0
            rows.append(self._row(at, gain))
        return rows

    def moved_by(self, tag: Tag) -> Moved:
        """What a decision on any tag would move, or has moved."""
        if (at := self._positions.get(tag.iri)) is not None:
            return self._moved(self._followers[at])
        deciding = [*(entry.anchored for entry in self._entries), *self._model.anchored([tag])]
        return self._moved(self._following(deciding)[len(deciding) - 1])

    def moved_by_text(self, text: str, system: str | None = None) -> Moved:
        """The same for a tag as typed, which may name several."""
        moves = (self.moved_by(tag) for tag, _ in self._model.resolver.resolve(text, system))
        return self._moved(dict.fromkeys(self._positions[tag.iri] for each in moves for tag in each.tags))

    def _answers(self, tags: Sequence[AnchoredTag]) -> list[Answers]:
        return [each.answers for each in self._model.answers(tags)]

    def _heads(self, tags: Sequence[AnchoredTag]) -> list[Tag]:
        """The words that several tags are built on, and that are no tag themselves."""
        systems: dict[str, list[str]] = defaultdict(list)
        listed = set()
        for tag in tags:
            for meaning in tag.meanings:
                words = built_on(meaning.term)[:1]
                if len(meaning.term.others) > (meaning.term.head is None):
                    for word in words:
                        systems[word].append(tag.tag.system)
                elif len(tag.meanings) == 1:
                    listed.update(words)
        heads = (
            unlisted_tag(Counter(names).most_common(1)[0][0], [word])
            for word, names in systems.items()
            if len(names) >= _LEAST_COMPOUNDS and word not in listed
        )
        resolve = self._model.resolver.resolve
        return [
            head
            for head in heads
            if all(tag.is_unlisted for tag, _ in resolve(head.label, head.system or None))
        ]

    def _is_settled(self, iri: str) -> bool:
        scores, index = self._model.decisions[iri], self._model.derivation.target_index
        return iri in self._positions and bool(NO_MATCH in scores or accepted_targets(scores, index))

    def _following(self, deciding: Sequence[AnchoredTag]) -> list[dict[int, float]]:
        """For each of these tags, the entries that its decision reaches, and the chance that each belongs with it."""
        model, reaches = self._model, Reaches(self._model.derivation)
        followers: list[dict[int, float]] = [{} for _ in deciding]
        if not model.prior.whole_item:
            return followers
        for at, tag in enumerate(deciding):
            reaches.add(at, tag)
        others = (tag for tag in model.derivation.sources if tag.iri not in self._positions)
        earlier = model.anchored(tag for tag in others if tag.iri in model.decisions)
        for at, tag in enumerate(earlier, len(deciding)):
            reaches.add(at, tag)
        for at, tag in enumerate(deciding[: len(self._entries)]):
            for placement in () if at in self._decided else first_senses(model.placer.place(tag)):
                for source, strength, _ in reaches.of(tag, placement):
                    if source >= len(deciding):
                        break
                    followers[source].setdefault(at, self._chances["follows"] * min(strength, 1))
                    if source in self._decided:
                        break
        return followers

    def _doubt(self, entry: _Entry) -> float:
        """The chance that a tag's answer, or its lack of one, is wrong."""
        if entry.answer:
            return 1 - entry.answer.confidence
        may_be_genre = entry.anchored.is_music and entry.anchored.reading.may_be_genre
        return self._chances["unanswered" if may_be_genre else "no-genre"]

    def _removed(
        self, at: int, errors: Sequence[float], held: Sequence[float]
    ) -> Iterator[tuple[int, float]]:
        """By how much a decision lowers each follower's chance of being wrong.

        A tag with a namesake changes none. Nor does a translated or corrected one: the doubt is about its words.
        """
        anchored, own, _ = self._entries[at]
        if (own and own.way in SAME) or any(meaning.term.changes for meaning in anchored.meanings):
            return
        shared = 0 if own and self._names_its_target(anchored, own) else errors[at]
        for follower, chance in self._followers[at].items():
            if chance <= held[follower]:  # the nearest decision wins
                continue
            answer = self._entries[follower].answer
            if (answer and answer.target) == (own and own.target):
                yield follower, chance * min(errors[follower], shared)
            else:  # it moves even if the tag's answer stands, and may have been right
                yield follower, max(0, errors[follower] - (1 - chance))

    def _names_its_target(self, tag: AnchoredTag, answer: Answer) -> bool:
        """Such a family is hardly ever misfiled as a whole: `post-punk` in Punk, or `prog` in Rock."""
        derivation = self._model.derivation
        senses = tag.meaning.senses if tag.meaning else ()
        names = folded(f"{tag.tag.label} {derivation.knowledge.label(senses[0]) if len(senses) == 1 else ''}")
        return any(word in names for word in basic_words(derivation.targets[answer.target].label) if word[2:])

    def _gain(self, at: int, errors: Sequence[float], held: Sequence[float]) -> float:
        gain = self._entries[at].items * errors[at]
        if self._followers[at]:
            gain += sum(
                self._entries[each].items * removed for each, removed in self._removed(at, errors, held)
            )
        return gain

    def _moved(self, followers: Iterable[int]) -> Moved:
        entries = sorted(
            (self._entries[at] for at in followers if at < self._counted), key=lambda entry: -entry.items
        )
        return Moved(tuple(entry.anchored.tag for entry in entries), sum(entry.items for entry in entries))

    def _row(self, at: int, gain: float) -> ReviewRow:
        (anchored, answer, items), moves = self._entries[at], self._moved(self._followers[at])
        if answer is None:
            return ReviewRow(anchored.tag, None, None, None, items, moves, gain)
        target = self._model.derivation.targets[answer.target]
        return ReviewRow(anchored.tag, target, answer.confidence, answer.how, items, moves, gain)


def _first(answers: Answers) -> Answer | None:
    return answers[0][0] if answers else None


def _items(tag: Tag, counts: Mapping[str, int] | None) -> int:
    if counts is not None:
        return counts.get(tag.iri, 0)
    return 1 if tag.count is None else tag.count
