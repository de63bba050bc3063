"""How well a bridge's alignment agrees with a reference, beside the simplest matcher."""

from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass

from genrebridge.alignment.aligning import align
from genrebridge.alignment.decisions import DecisionSource, read_review
from genrebridge.alignment.formats.pairs import Alignment, Pair, Relation
from genrebridge.errors import InputError
from genrebridge.model.model import Model
from genrebridge.ontology.tags import Tag
from genrebridge.text.words import basic_words, form_of


@dataclass(frozen=True, slots=True)
class Agreement:
    """Of the pairs that `method` `found`, `correct` are among those that the reference `expected`."""

    method: str
    relation: str  # one relation; `typed` for all, each with its type; `any` for all, whatever their types
    correct: int
    found: int
    expected: int

    @property
    def precision(self) -> float:
        return self.correct / self.found if self.found else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.expected if self.expected else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.found + self.expected) if self.correct else 0.0


@dataclass(frozen=True)
class Comparison:
    """`skipped` says why each row of the reference that names an unknown tag was left out."""

    exact: Agreement
    baseline: Agreement  # tags that share a label, after folding case and accents and sorting words
    others: tuple[Agreement, ...]  # where the reference has more than exact matches
    skipped: tuple[str, ...] = ()


def compare(model: Model, reference: DecisionSource) -> Comparison:
    """Score the alignment of those source vocabularies that the reference speaks of."""
    review = read_review(model, reference, accept_all=True, skip_unknown=True)
    expected, derivation = Alignment(review.decisions).pairs, model.derivation
    mentioned = {row.subject for row in review.decisions}
    systems = {tag.system for tag in derivation.sources if tag.iri in mentioned}
    if not expected or not systems:
        cause = f" {review.skipped[0]}" if review.skipped else ""
        raise InputError(f"the reference has no pair between this bridge's sources and its target.{cause}")
    sources = {tag.iri: tag for tag in derivation.sources if tag.system in systems}
    found = [pair for pair in align(model, all_pairs=True).pairs if pair.subject in sources]

    def by_relation(relation: Relation) -> Agreement:
        return _agreement("genrebridge", relation, _ends(found, relation), _ends(expected, relation))

    relations = [each for each in Relation if each is not Relation.EXACT and _ends(expected, each)]
    others = [by_relation(relation) for relation in relations]
    if relations:
        triples = ({pair.triple for pair in pairs} for pairs in (found, expected))
        others.append(_agreement("genrebridge", "typed", *triples))
        others.append(_agreement("genrebridge", "any", _ends(found), _ends(expected)))
    same_labels = _sharing_a_label(sources.values(), derivation.targets)
    baseline = _agreement(
        "exact-label baseline", Relation.EXACT, same_labels, _ends(expected, Relation.EXACT)
    )
    return Comparison(by_relation(Relation.EXACT), baseline, tuple(others), review.skipped)


def _ends(pairs: Iterable[Pair], relation: Relation | None = None) -> set[tuple[str, str]]:
    return {(pair.subject, pair.object) for pair in pairs if relation in (None, pair.relation)}


def _agreement(method: str, relation: str, found: Set[object], expected: Set[object]) -> Agreement:
    return Agreement(method, str(relation), len(found & expected), len(found), len(expected))


def _sharing_a_label(sources: Iterable[Tag], targets: Iterable[Tag]) -> set[tuple[str, str]]:
    def forms(tag: Tag) -> set[str]:
        return {form_of(basic_words(label.text)) for label in tag.labels} - {""}

    by_form: dict[str, list[str]] = defaultdict(list)
    for target in targets:
        for form in forms(target):
            by_form[form].append(target.iri)
    return {
        (source.iri, iri) for source in sources for form in forms(source) for iri in by_form.get(form, ())
    }
