"""The pairs of each source tag: the answers that a translation gives, and then the other routes worth a row."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from genrebridge.alignment.formats.pairs import Justification, Pair, Relation
from genrebridge.alignment.naming import scheme_iris
from genrebridge.alignment.relations.typing import Typer
from genrebridge.alignment.relations.usage import Usage
from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.counterparts import SAME_CONCEPT, SAME_TEXT
from genrebridge.mapper.placing import Placer
from genrebridge.mapper.routes import Placement, Placements, Route, Way
from genrebridge.model.answers import Answer, Answers
from genrebridge.model.decisions import IMPLIED, NO_MATCH, STRENGTHS
from genrebridge.model.model import Model
from genrebridge.model.resolver import Piece
from genrebridge.ontology.namespaces import VOCABULARY
from genrebridge.text.spelling import likeness
from genrebridge.translation.assignment import least_confidence
from genrebridge.translation.tag_book import kept_as_target

_EQUIVALENT = (Relation.EXACT, Relation.CLOSE)
_STATED = {strength: Relation(name) for name, strength in STRENGTHS.items()}
_JUSTIFICATIONS = {
    Way.SAME_NAME: Justification.LEXICAL,
    Way.WORD: Justification.LEXICAL,
    Way.SAME_SOUND: Justification.LEXICAL_SIMILARITY,
    Way.ALIKE: Justification.SEMANTIC_SIMILARITY,
    Way.LEARNED: Justification.UNSPECIFIED,
    Way.DECIDED: Justification.UNSPECIFIED,
}


class Proposals(NamedTuple):
    """One tag's pairs. A pair that a person or a vocabulary states stands as an answer."""

    answers: tuple[Pair, ...]
    further: tuple[Pair, ...] = ()
    exact: Route | None = None  # the route to its exact match


# A placer outlasts decisions and fitting. Each tag's proposals are kept with all else that they follow from.
_KNOWN: WeakKeyDictionary[Placer, dict[str, tuple[object, Proposals]]] = WeakKeyDictionary()


def propose(model: Model, sources: Sequence[AnchoredTag]) -> list[Proposals]:
    """For the tags of one vocabulary. Only those whose routes have changed are answered and typed again."""
    known, proposer = _KNOWN.setdefault(model.placer, {}), _Proposer(model)
    found, changed = {}, []
    for source, placements in zip(sources, model.answerer.placements(sources), strict=True):
        grounds = placements, model.decisions.get(source.tag.iri), model.learned, model.cooccurrence
        if (kept := known.get(source.tag.iri)) and kept[0] == grounds:
            found[source] = kept[1]
        else:
            changed.append((source, placements, grounds))
    answered = model.answers([source for source, _, _ in changed])
    for (source, placements, grounds), (answers, _) in zip(changed, answered, strict=True):
        found[source] = proposer.of(source, placements, answers)
        known[source.tag.iri] = grounds, found[source]
    # Two concepts of a vocabulary never share an exact match. The tags of a plain list may: they are spellings.
    if any(each.tag.parents or each.tag.ids or not each.tag.iri.startswith(VOCABULARY) for each in sources):
        for source in _outdone(found, model.derivation.anchored_targets):
            first, *others = found[source].answers
            found[source] = Proposals((replace(first, relation=Relation.CLOSE), *others))
    return [found[source] for source in sources]


def _outdone(found: dict[AnchoredTag, Proposals], targets: Sequence[AnchoredTag]) -> list[AnchoredTag]:
    """The tags whose exact match another tag fits as well: by its way, and then by its spelling."""
    rivals: dict[int, list[tuple[AnchoredTag, Route]]] = defaultdict(list)
    for source, (_, _, route) in found.items():
        if route:
            rivals[route.target].append((source, route))

    def fit(source: AnchoredTag, route: Route) -> tuple[float, bool, float]:
        level = SAME_CONCEPT if route.way is Way.SAME_GENRE else route.strength
        label = targets[route.target].tag.label
        spelling = max(
            (likeness(text, label) for text, _, preferred in source.tag.labels if preferred), default=0
        )
        return level, not route.by_alias, spelling

    outdone: list[AnchoredTag] = []
    for group in (group for group in rivals.values() if len(group) > 1):
        fits = [fit(*each) for each in group]
        second_best = sorted(fits)[-2]
        outdone += (
            source
            for (source, route), own in zip(group, fits, strict=True)
            if own <= second_best and route.way is not Way.DECIDED
        )
    return outdone


class _Proposer:
    def __init__(self, model: Model) -> None:
        self._model, self._targets = model, model.derivation.anchored_targets
        self._typer, self._usage = Typer(model.derivation), Usage(model)
        self._least = least_confidence(model, None)
        self._schemes = scheme_iris(model)

    def of(self, source: AnchoredTag, placements: Placements, answers: Answers) -> Proposals:
        index, decided = self._model.derivation.target_index, self._model.decisions.get(source.tag.iri, {})
        scores = {index[iri]: score for iri, score in decided.items() if iri in index}
        stated = [
            self._pair(source, _STATED[score], Answer(target, 1, "a vocabulary states it", Way.DECIDED))
            for target, score in sorted(scores.items(), key=lambda each: (-each[1], each[0]))
            if score in _STATED
        ]
        if NO_MATCH in decided or max(scores.values(), default=0) >= IMPLIED:
            is_exact = bool(stated) and stated[0].relation is Relation.EXACT
            return Proposals(tuple(stated), (), placements[0][0].routes[0] if is_exact else None)

        terms = [next((each for each in term if each.routes), term[0]) for term in placements]
        kept = kept_as_target(self._model, Piece(source.tag.name, [source.tag]), answers)
        written = [kept] if kept else [term[0] for term in answers if term[0].confidence >= self._least]
        pairs, exact = dict[int, Pair](), None
        for answer in sorted(written, key=lambda answer: -answer.confidence):
            if answer.target not in pairs:
                relation, route = self._typed(
                    source, terms, answer, is_alone=len({each.target for each in written}) == 1
                )
                pairs[answer.target] = self._pair(source, relation, answer)
                exact = route if relation is Relation.EXACT else None
        found = [pairs.pop(answer.target) for answer in written if answer.target in pairs]

        further: dict[int, Pair] = {}
        if any(map(_is_stood_in_for, terms)) or not any(pair.relation in _EQUIVALENT for pair in found):
            most, taken = (
                max((each.confidence for each in written), default=1),
                {each.target for each in written},
            )
            for relation, answer in self._further(source, terms, has_answer=bool(found)):
                if not (answer.target in taken or answer.target in scores or answer.target in further):
                    answer = answer._replace(confidence=min(answer.confidence, most))
                    further[answer.target] = self._pair(source, relation, answer)
        return Proposals((*found, *stated), tuple(further.values()), exact)

    def _typed(
        self, source: AnchoredTag, terms: Sequence[Placement], answer: Answer, *, is_alone: bool
    ) -> tuple[Relation, Route | None]:
        if answer.way is Way.LEARNED:
            target = self._targets[answer.target]
            return self._usage.relation(source, answer.target) or self._typer.by_genres(source, target), None
        leading = (each for each in terms if each.routes and each.routes[0].target == answer.target)
        term = next((each for each in leading if each.sense == answer.sense), None)
        if term is None:  # it keeps itself as a target tag, wherever its reading leads
            term = Placement(source.meaning, None, [Route(answer.target, SAME_TEXT, Way.SAME_NAME)])
        relation = self._typer.of(source, terms, term, term.routes[0])
        if relation in _EQUIVALENT and self._usage.refutes(source, answer.target):
            relation = Relation.RELATED  # one name, which the two systems use for different music
        return Relation.CLOSE if relation is Relation.EXACT and not is_alone else relation, term.routes[0]

    def _further(
        self, source: AnchoredTag, terms: Sequence[Placement], *, has_answer: bool
    ) -> Iterator[tuple[Relation, Answer]]:
        """A narrower tag is a pair even where it is too unsure to be written."""
        for term in terms:
            below = self._model.placer.narrower(term.sense) if term.sense and _is_stood_in_for(term) else ()
            for route in (*_other_routes(term), *below):
                if (has_answer or route.way is Way.NARROWER) and not self._usage.refutes(
                    source, route.target
                ):
                    rest = (each for each in term.routes if each is not route)
                    answer = self._model.answerer.answer(source, term._replace(routes=[route, *rest]))
                    yield self._typer.of(source, terms, term, route), answer
        yield from self._usage.observed(source) if has_answer else ()

    def _pair(self, source: AnchoredTag, relation: Relation, answer: Answer) -> Pair:
        tag, target = source.tag, self._targets[answer.target].tag
        counts = self._usage.reason(source, answer.target)
        return Pair(
            tag.iri,
            relation,
            target.iri,
            subject_label=tag.name,
            object_label=target.name,
            subject_source=self._schemes[tag.system],
            object_source=self._schemes[target.system],
            items=tag.count,
            confidence=round(answer.confidence, 2),
            justification=_JUSTIFICATIONS.get(answer.way, Justification.CHAINING),
            comment=f"{answer.how}; {counts}" if counts else answer.how,
        )


def _is_stood_in_for(term: Placement) -> bool:
    """Whether its very genre goes to a tag that names another: `metal`, to `Heavy Metal`."""
    route = term.routes[0] if term.routes and term.meaning and term.meaning.named else None
    return bool(route and route.by_stand_in and route.path and not route.path.steps)


def _other_routes(term: Placement) -> Iterator[Route]:
    """To each narrower tag, and to the nearest tag at or above each second genre."""
    starts = {route.path.stops()[0].end for route in term.routes[:1] if route.path}
    for route in term.routes:
        if route.way is Way.NARROWER:
            yield route
        elif route.way is Way.SECOND and route.path and (start := route.path.stops()[0].end) not in starts:
            starts.add(start)
            yield route
