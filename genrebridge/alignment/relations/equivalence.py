"""Exact and close pairs. Labels and the pivot put candidates forward, and the candidates compete."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from rapidfuzz.fuzz import ratio

from genrebridge.alignment.formats.pairs import Justification, Relation
from genrebridge.alignment.relations.genres import Genres
from genrebridge.alignment.relations.names import Likeness, Name, reduced
from genrebridge.alignment.relations.proposals import Proposal, Weight
from genrebridge.alignment.relations.senses import Sense
from genrebridge.ontology.identity import is_id_iri
from genrebridge.ontology.namespaces import tag_iri
from genrebridge.text.words import name_key

_PREFERRED, _ONLY_IN_ITS_LANGUAGE, _ALTERNATIVE, _ONE_OF_MANY = 1.0, 0.88, 0.78, 0.64
_MOST_SYNONYMS = 4  # alternative labels in one language
_SAME_GENRE, _SHARED_ALIAS = 0.84, 0.6
_LEAST_FOR_EXACT, _LEAST_FOR_CLOSE = 0.66, 0.55
_NUDGE = 0.01  # what a small agreement adds: enough to settle a tie, and no more
_TIE = 1e-6
_COUNTERPART, _STRANGER = 0.9, 0.3  # weights in the prior
_REASONS = {
    Likeness.SAME: "same label",
    Likeness.REORDERED: "same words",
    Likeness.PLURAL: "same label but for a plural",
    Likeness.REDUCED: "same label but for stop words or a qualifier",
    Likeness.COGNATE: "cognate labels",
}


@dataclass(eq=False, slots=True)
class _Candidate:
    source: Sense
    target: Sense
    strength: float
    justification: Justification
    reason: str
    may_be_exact: bool
    by_own_names: bool = False  # the main labels, or preferred ones in one language, are spelled alike
    agreeing_labels: int = 0

    @property
    def is_look_alike(self) -> bool:
        return self.justification is Justification.LEXICAL_SIMILARITY and not self.may_be_exact


class Equivalences:
    """Finds the equivalents, in one target, of the tags of any source."""

    def __init__(self, targets: Sequence[Sense], genres: Genres, weight: Weight) -> None:
        self._genres = genres
        self._weight = weight
        self._by_key: dict[tuple[Likeness, str], list[tuple[Sense, Name]]] = defaultdict(list)
        self._by_concept: dict[str, list[Sense]] = defaultdict(list)
        for target in targets:
            for name in target.names:
                for key in name.keys:
                    self._by_key[key].append((target, name))
            for concept in target.concepts:
                self._by_concept[concept].append(target)

    def propose(
        self, sources: Sequence[Sense], barred: Set[tuple[str, str]], taken: Set[Sense]
    ) -> Iterator[Proposal]:
        """A pair is exact when each of its tags is the other's one best candidate.

        `barred` pairs do not compete, and `taken` targets have their exact match in this source already.
        """
        found = {source: self._candidates(source, barred) for source in sources}
        rivals: dict[Sense, list[_Candidate]] = defaultdict(list)
        for candidates in found.values():
            for candidate in candidates:
                rivals[candidate.target].append(candidate)
        branches = {parent for source in sources for parent in source.parents}
        for source, candidates in found.items():
            best = _leaders(candidates)
            for candidate in best:
                unopposed = candidate.target not in taken and _leaders(rivals[candidate.target]) == [
                    candidate
                ]
                # The tags of a plain list are spellings, several of which may stand for one genre.
                spelling = not source.parents and source not in branches and _is_minted(source)
                exact = len(best) == 1 and candidate.may_be_exact and (unopposed or spelling)
                yield _proposal(candidate, exact=exact, contested=len(best) > 1 or not unopposed)
            for candidate in candidates:
                if (
                    candidate not in best
                    and candidate.may_be_exact
                    and _are_namesakes(candidate.target, best[0].target)
                ):
                    yield _proposal(candidate, exact=False, contested=True)

    def _candidates(self, source: Sense, barred: Set[tuple[str, str]]) -> list[_Candidate]:
        found = self._by_labels(source)
        for concept in source.concepts:
            for target in self._by_concept.get(concept, ()):
                candidate, rival = self._by_genre(source, target, concept), found.get(target)
                if rival is None or candidate.strength > rival.strength:
                    found[target] = candidate
        return [
            candidate
            for target, candidate in found.items()
            if (source.tag.iri, target.tag.iri) not in barred and _weigh_in_context(candidate, self._weight)
        ]

    def _by_labels(self, source: Sense) -> dict[Sense, _Candidate]:
        found: dict[Sense, _Candidate] = {}
        agreeing: Counter[Sense] = Counter()
        for name in source.names:
            matched = set()
            for key in name.keys:
                for target, other in self._by_key.get(key, ()):
                    if source.is_list(name) != target.is_list(other):
                        continue  # Pop/Rock is not pop rock: it is broader
                    candidate = _by_label(source, name, target, other, key[0])
                    matched.add(target)
                    if target not in found or candidate.strength > found[target].strength:
                        found[target] = candidate
            agreeing.update(matched)
        for target, candidate in found.items():
            candidate.agreeing_labels = agreeing[target]
        return found

    def _by_genre(self, source: Sense, target: Sense, concept: str) -> _Candidate:
        genre = self._genres.label[concept]
        if source.firm and target.firm:
            return _Candidate(source, target, _SAME_GENRE, Justification.CHAINING, f"both name {genre}", True)
        reason = f"both can stand for {genre}"
        return _Candidate(source, target, _SHARED_ALIAS, Justification.CHAINING, reason, False)


def _by_label(source: Sense, name: Name, target: Sense, other: Name, likeness: Likeness) -> _Candidate:
    strength = likeness.value * _standing(source, name) * _standing(target, other)
    languages = [each.label.language.partition("-")[0] or "en" for each in (name, other)]
    # Within one language, an ending can tell two genres apart.
    may_be_exact = strength >= _LEAST_FOR_EXACT and (
        likeness is not Likeness.COGNATE or len(set(languages)) > 1
    )
    reason = _REASONS[likeness]
    if (name, other) != (source.main, target.main):
        reason += f": '{name.label.text}' and '{other.label.text}'"
    justification = (
        Justification.LEXICAL_SIMILARITY if likeness is Likeness.COGNATE else Justification.LEXICAL
    )
    strength += _NUDGE * (name.label.language == other.label.language) / 2
    strength += _NUDGE * ratio(name.label.text.casefold(), other.label.text.casefold()) / 100
    by_own_names = name.label.preferred and other.label.preferred and likeness is Likeness.SAME
    by_own_names &= len(set(languages)) == 1 or (name, other) == (source.main, target.main)
    return _Candidate(source, target, strength, justification, reason, may_be_exact, by_own_names)


def _standing(sense: Sense, name: Name) -> float:
    """How surely a label names its whole concept.

    Thesauri file narrower terms as alternative labels, so each of many counts for less than one of a few.
    """
    if name.label.preferred:
        return _PREFERRED
    peers = [other for other in sense.names if other.label.language == name.label.language]
    if len({reduced(other.words) for other in peers if not other.label.preferred}) > _MOST_SYNONYMS:
        return _ONE_OF_MANY
    named = not name.label.language or any(other.label.preferred for other in peers)
    return _ALTERNATIVE if named else _ONLY_IN_ITS_LANGUAGE


def _weigh_in_context(candidate: _Candidate, weight: Weight) -> bool:
    """Adjust the candidate to what else is known of its tags, and say whether it still stands."""
    source, target = candidate.source, candidate.target
    if candidate.strength < _LEAST_FOR_CLOSE:
        return False
    shared = set(source.concepts) & set(target.concepts)
    if candidate.is_look_alike and not shared and (source.concepts or target.concepts):
        return False  # american is not Americana
    same_label = name_key(source.tag.label) == name_key(target.tag.label)
    family = _same_family(source, target)
    if source.concepts and target.concepts and not shared:
        if not _survives_the_pivot(candidate, weight(source, target)):
            return False
    elif shared and len(source.concepts) != len(target.concepts) and len(source.main.words) == 1:
        candidate.may_be_exact = False  # one is ambiguous, and the other is not
    elif same_label and family:
        candidate.may_be_exact, candidate.strength = True, max(candidate.strength, _SAME_GENRE)
    agreements = 2 * bool(shared) + 3 * family + same_label + min(candidate.agreeing_labels, 3) / 2
    agreements += (bool(source.parents) == bool(target.parents)) - (source.depth + target.depth) / 4
    agreements -= 3 * (source.repeats_parent != target.repeats_parent)
    if shared and source.firm and target.firm:  # of namesakes that are one genre, the one most in use
        agreements += math.log1p((source.tag.count or 0) * (target.tag.count or 0)) / 200
    if source.is_catch_all != target.is_catch_all:
        candidate.may_be_exact, candidate.strength = False, _LEAST_FOR_CLOSE
    candidate.strength += _NUDGE * agreements
    return True


def _survives_the_pivot(candidate: _Candidate, weight: float) -> bool:
    """Whether tags with a label in common are still a pair, though they are different pivot concepts."""
    source, target = candidate.source, candidate.target
    by_context = source.by_context or target.by_context
    if (source.by_context and target.by_context) or (by_context and weight < _STRANGER):
        return False  # garage under rock, and under dance
    namesakes = weight >= _COUNTERPART and source.main.words == target.main.words  # Folk music, Folk
    if not by_context and (namesakes or candidate.by_own_names):
        return True
    candidate.may_be_exact, candidate.strength = False, _LEAST_FOR_CLOSE
    return namesakes or not (source.firm and target.firm)  # or else the hierarchy has the answer


def _same_family(source: Sense, target: Sense) -> bool:
    return any(
        ours.main.likeness(theirs.main) or set(ours.concepts) & set(theirs.concepts)
        for ours in source.parents
        for theirs in target.parents
    )


def _are_namesakes(sense: Sense, other: Sense) -> bool:
    """Whether a vocabulary files one genre in two branches."""
    alike = sense.main.words == other.main.words and sense.concepts == other.concepts
    return alike and sense not in other.parents and other not in sense.parents


def _leaders(candidates: list[_Candidate]) -> list[_Candidate]:
    best = max((candidate.strength for candidate in candidates), default=0.0)
    return [candidate for candidate in candidates if candidate.strength > best - _TIE]


def _proposal(candidate: _Candidate, *, exact: bool, contested: bool) -> Proposal:
    confidence, reason = min(candidate.strength, 1.04) * 0.95, candidate.reason
    if not exact:
        confidence = min(confidence, 0.75)
        if contested and candidate.may_be_exact:
            reason += "; another tag fits as well or better"
    relation = Relation.EXACT if exact else Relation.CLOSE
    return Proposal(candidate.source, relation, candidate.target, confidence, candidate.justification, reason)


def _is_minted(sense: Sense) -> bool:
    return sense.tag.iri == tag_iri(sense.tag.system, [sense.tag.label]) or is_id_iri(sense.tag.iri)
