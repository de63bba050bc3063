"""The tags' forms and anchors as RDF, for those who query a bridge."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from hashlib import blake2b

from pyoxigraph import Literal, NamedNode

from genrebridge.mapper.anchored import AnchoredTag
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.forms import form_node, word_statements
from genrebridge.ontology.namespaces import ANCHORS_GRAPH, BASE, FORMS_GRAPH
from genrebridge.ontology.store import Statement, to_nquads
from genrebridge.ontology.terms import gb, rdf


def derived_nquads(derivation: Derivation) -> bytes:
    tags = derivation.anchored(derivation.tags.values())
    anchors = (statement for tag in tags for statement in _anchors(tag))
    return to_nquads(FORMS_GRAPH, _forms(derivation, tags)) + to_nquads(ANCHORS_GRAPH, anchors)


def _forms(derivation: Derivation, tags: Sequence[AnchoredTag]) -> Iterator[Statement]:
    forms = set()
    for anchored in tags:
        tag = NamedNode(anchored.tag.iri)
        is_in_pivot = anchored.tag.iri in derivation.pivot.index  # whose forms are there already
        for text, language, preferred in () if is_in_pivot else anchored.tag.labels:
            if form := derivation.normal_form(anchored, text, language).replace(",", ""):
                forms.add(form)
                yield form_node(form), gb.spelling, Literal(text, language=language or None)
                yield tag, gb.normalForm, form_node(form)
                yield from [(tag, gb.preferredForm, form_node(form))] * preferred
    yield from word_statements(forms, derivation.knowledge.lexicon)
    yield from ((form_node(form), rdf.type, gb.ComposedGenre) for form in forms if " " in form)


def _anchors(anchored: AnchoredTag) -> Iterator[Statement]:
    """One node for each weight and rule, with every concept that has them."""
    groups: dict[tuple[float, str], list[str]] = defaultdict(list)
    for concept, weight, rule in anchored.anchors:
        groups[weight, rule.iri].append(concept)
    stem = f"{BASE}anchor/{blake2b(anchored.tag.iri.encode(), digest_size=10).hexdigest()}"
    for position, ((weight, rule_iri), concepts) in enumerate(groups.items()):
        anchor = NamedNode(f"{stem}-{position}")
        yield NamedNode(anchored.tag.iri), gb.anchor, anchor
        yield anchor, gb.weight, Literal(float(f"{weight:.6g}"))
        yield anchor, gb.rule, NamedNode(rule_iri)
        yield from ((anchor, gb.pivotConcept, NamedNode(concept)) for concept in concepts)
