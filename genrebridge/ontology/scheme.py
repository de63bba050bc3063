"""The concepts in a set of triples, whether they are written as SKOS, as DBpedia does, or as OWL classes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from pyoxigraph import Literal, NamedNode, Quad, Store, Triple

from genrebridge.errors import InputError
from genrebridge.limits import MAX_CONCEPTS, MAX_TAG_LENGTH
from genrebridge.ontology.namespaces import BASE, local_name
from genrebridge.ontology.store import Statement, select
from genrebridge.ontology.terms import dbo, rdf, skos
from genrebridge.tables.outlines.parents import Key, shortest_paths

Labels = dict[NamedNode, set[Literal]]
Edge = tuple[NamedNode, NamedNode, NamedNode]


@dataclass
class Scheme:
    """Concepts, with redirects resolved. `preferred` has a key for each concept, and no empty value."""

    preferred: Labels
    alternative: Labels
    hidden: Labels
    edges: set[Edge]
    aliases: dict[NamedNode, NamedNode]
    identities: set[tuple[NamedNode, NamedNode]] = field(default_factory=set)
    facts: set[tuple[NamedNode, NamedNode, NamedNode | Literal]] = field(default_factory=set)  # in gb: terms

    @classmethod
    def read(cls, triples: Iterable[Triple], origin: str) -> "Scheme":
        """Find the concepts among `triples`, which came from `origin`."""
        store = Store()
        store.bulk_extend([Quad(subject, predicate, value) for subject, predicate, value in triples])
        preferred, alternative, hidden = _labels(store, origin)
        concepts, edges = _concepts(store, labelled=preferred.keys() | alternative.keys())
        aliases = _resolve_redirects(select(store, "read/redirects"), concepts)
        if not concepts:
            raise InputError(
                f"{origin} holds no concepts: no SKOS concept, music genre, class or label", [origin]
            )
        if len(concepts) > MAX_CONCEPTS:
            raise InputError(
                f"{origin} holds {len(concepts):,} concepts; the limit is {MAX_CONCEPTS:,}", [origin]
            )
        _check_depth(edges, origin)
        scheme = cls(
            {
                resource: preferred.get(resource) or {Literal(local_name(resource.value))}
                for resource in concepts | aliases.keys() | set(aliases.values())
            },
            alternative,
            hidden,
            edges,
            {},
            {(resource, other) for resource, other in select(store, "read/identities")},
            {(resource, name, value) for resource, name, value in select(store, "read/facts")},
        )
        return scheme.merged(aliases, redirects=True)

    def merged(self, into: Mapping[NamedNode, NamedNode], *, redirects: bool = False) -> "Scheme":
        """The scheme with each key of `into` turned into an alias of its value.

        The titles of `redirects` become hidden labels, for they are often no true synonyms.
        """
        preferred = {concept: labels for concept, labels in self.preferred.items() if concept not in into}
        alternative: Labels = {concept: set() for concept in preferred}
        hidden: Labels = {concept: set() for concept in preferred}
        for resource, labels in self.preferred.items():
            concept = into.get(resource, resource)
            names = hidden if redirects and resource in into else alternative
            names[concept].update(labels, self.alternative.get(resource, ()))
            hidden[concept].update(self.hidden.get(resource, ()))
        edges = {
            (into.get(first, first), relation, into.get(last, last)) for first, relation, last in self.edges
        }
        identities = {(into.get(resource, resource), other) for resource, other in self.identities}
        return Scheme(
            preferred,
            {concept: labels - preferred[concept] for concept, labels in alternative.items()},
            {
                concept: labels - preferred[concept] - alternative[concept]
                for concept, labels in hidden.items()
            },
            {edge for edge in edges if edge[0] != edge[2]},
            {alias: into.get(concept, concept) for alias, concept in self.aliases.items()} | dict(into),
            {(concept, other) for concept, other in identities if concept in preferred and concept != other},
            {
                (into.get(resource, resource), name, into.get(value, value))  # type: ignore[arg-type]
                for resource, name, value in self.facts
                if resource in self.preferred
            },
        )

    def statements(self) -> Iterator[Statement]:
        """The scheme as SKOS, with DBpedia's properties for what SKOS lacks."""
        for concept, labels in self.preferred.items():
            yield concept, rdf.type, skos.Concept
            for label in labels:
                yield concept, skos.prefLabel, label
            for label in self.alternative[concept]:
                yield concept, skos.altLabel, label
            for label in self.hidden[concept]:
                yield concept, skos.hiddenLabel, label
        yield from self.edges
        for alias, concept in self.aliases.items():
            yield alias, dbo.wikiPageRedirects, concept


def _labels(store: Store, origin: str) -> tuple[Labels, Labels, Labels]:
    by_role: dict[str, Labels] = defaultdict(lambda: defaultdict(set))
    for resource, label, role in select(store, "read/labels"):
        text = label.value
        if len(text) > MAX_TAG_LENGTH:
            raise InputError(
                f"{origin}: a label of {resource} has {len(text):,} characters; the limit is {MAX_TAG_LENGTH:,}",
                [resource.value],
            )
        if text.strip():
            by_role[role.value][resource].add(label)
    preferred, alternative = by_role["preferred"], by_role["alternative"]
    for resource, labels in by_role["plain"].items():
        (alternative if resource in preferred else preferred)[resource] |= labels
    return preferred, alternative, by_role["hidden"]


def _concepts(store: Store, labelled: set[NamedNode]) -> tuple[set[NamedNode], set[Edge]]:
    """The concepts of the lowest tier that has any, and the edges among them."""
    excluded = {resource for (resource,) in select(store, "read/non-concepts")}
    tiers: dict[str, set[NamedNode]] = defaultdict(set)
    for concept, tier in select(store, "read/concepts"):
        tiers[tier.value].add(concept)
    edges = set()
    for first, relation, last, tier in select(store, "read/relations"):
        edges.add((first, relation, last))
        # An end that a labelled SKOS concept merely points at lies outside the vocabulary.
        if relation not in (skos.broader, skos.related) or (first in labelled) == (last in labelled):
            tiers[tier.value].update((first, last))
        else:
            tiers[tier.value].add(first if first in labelled else last)
    for _, candidates in sorted(tiers.items()):
        concepts = {
            concept
            for concept in candidates - excluded
            if concept in labelled or not concept.value.startswith(BASE + ".well-known/")
        }
        if concepts:
            return concepts, {edge for edge in edges if edge[0] in concepts and edge[2] in concepts}
    return set(), set()


def _check_depth(edges: set[Edge], origin: str) -> None:
    parents: dict[Key, set[Key]] = {}
    for first, relation, last in edges:
        if relation == skos.broader and first != last:
            parents.setdefault((first.value, ""), set()).add((last.value, ""))
            parents.setdefault((last.value, ""), set())
    try:
        shortest_paths(parents)
    except InputError as error:
        raise InputError(f"cannot read {origin}: {error}", [origin]) from None


def _resolve_redirects(
    redirects: Iterable[Statement], concepts: set[NamedNode]
) -> dict[NamedNode, NamedNode]:
    """Where each chain of redirects ends. A loop ends at one of its members, a concept if it has one."""
    step: dict[NamedNode, NamedNode] = {}
    for alias, target in redirects:
        if alias not in step or target.value < step[alias].value:
            step[alias] = target
    ends: dict[NamedNode, NamedNode] = {}
    for resource in step:
        chain: dict[NamedNode, int] = {}
        while resource in step and resource not in ends and resource not in chain:
            chain[resource] = len(chain)
            resource = step[resource]
        if resource in chain:
            resource = min(
                list(chain)[chain[resource] :], key=lambda member: (member not in concepts, member.value)
            )
        ends.update(dict.fromkeys(chain, ends.get(resource, resource)))
    reached = concepts | {end for alias, end in ends.items() if alias in concepts}
    return {alias: end for alias, end in ends.items() if alias != end and end in reached}
