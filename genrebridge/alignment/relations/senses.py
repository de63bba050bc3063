"""What each tag means: by its labels, its place in its vocabulary, and the pivot concepts that it names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from rapidfuzz.fuzz import ratio

from genrebridge.alignment.relations import lists
from genrebridge.alignment.relations.genres import Genres
from genrebridge.alignment.relations.names import Name
from genrebridge.mapper.anchoring import Anchor, Rule
from genrebridge.mapper.normaliser import Normaliser
from genrebridge.ontology.tags import Label, Tag, ancestors
from genrebridge.text.words import Words, basic_words

_MISSPELLING = 88  # the least similarity, in percent, of a name and its misspelling
_REMAINDER = frozenset({"other", "others", "misc", "miscellaneous", "autres", "otros", "sonstige"})


@dataclass(eq=False, slots=True)
class Sense:
    """One tag of one vocabulary. The two sides of a bridge may share IRIs, so senses compare by identity."""

    tag: Tag
    names: list[Name]
    depth: int  # how many tags lie above it
    parents: list["Sense"] = field(default_factory=list)
    concepts: tuple[str, ...] = ()  # the pivot concept that the tag is; several where it is ambiguous
    firm: bool = False  # it has that concept's own name or says that it is it, where an alias would be loose
    by_context: bool = False  # its parent or a link chose the concept, and its label alone might not
    members: tuple[Words, ...] = ()  # the genres that it lists: Funk / Soul
    under: tuple[str, ...] = ()  # the pivot concepts that its vocabulary gives as broader

    @property
    def main(self) -> Name:
        return self.names[0]

    @property
    def repeats_parent(self) -> bool:
        """Reggae under Reggae is the plain style, and its parent is the family."""
        return any(parent.main.words == self.main.words for parent in self.parents)

    @property
    def is_catch_all(self) -> bool:
        """`other latin` holds what its siblings leave over, and is not all of Latin music."""
        words = basic_words(self.tag.label)
        return bool(self.main.words) and not _REMAINDER.isdisjoint((*words[:1], *words[-1:]))

    def is_list(self, name: Name) -> bool:
        return bool(self.members) and name.has_separator


@dataclass(frozen=True)
class SenseReader:
    """`stated` holds the tags with an exact match of their own, and `tag_keys` all `reduced` labels."""

    genres: Genres
    normaliser: Normaliser
    anchors: Mapping[str, Sequence[Anchor]]
    stated: frozenset[str]
    tag_keys: frozenset[str]

    def read(self, tags: Sequence[Tag]) -> list[Sense]:
        """The senses of the tags of one vocabulary, in their order."""
        by_iri = {tag.iri: tag for tag in tags}
        senses = {tag.iri: self._sense(tag, by_iri) for tag in tags}
        for sense in senses.values():
            sense.parents = [senses[parent] for parent in sense.tag.parents]
        for sense in senses.values():
            self._place(sense)
        return list(senses.values())

    def _sense(self, tag: Tag, vocabulary: Mapping[str, Tag]) -> Sense:
        return Sense(tag, self._names(tag, vocabulary), sum(1 for _ in ancestors(tag.iri, vocabulary)))

    def _names(self, tag: Tag, vocabulary: Mapping[str, Tag]) -> list[Name]:
        context = {
            word for iri in ancestors(tag.iri, vocabulary) for word in basic_words(vocabulary[iri].label)
        }
        labels = sorted(tag.labels, key=lambda label: (label.text.strip() != tag.label, not label.preferred))
        names = [Name.read(label, self.normaliser, context) for label in labels]
        if self.genres.is_modifier(names[0].words) and tag.parents:
            # `modern` under `jazz` is modern jazz, and has nothing to do with `modern` under `classical`.
            above = (Name.read(Label(vocabulary[p].label, "", True), self.normaliser) for p in tag.parents)
            texts = [f"{tag.label} {name.label.text}" for name in above if len(name.words) == 1]
            compounds = [Name.read(Label(text, "", True), self.normaliser) for text in texts]
            if compounds:
                alone = Name.read(labels[0]._replace(preferred=False), self.normaliser)
                return [*compounds, alone, *names[1:]]
        return names

    def _place(self, sense: Sense) -> None:
        anchors = self.anchors.get(sense.tag.iri, ())
        rule, concepts = (anchors[0].rule if anchors else None), tuple(anchor.concept for anchor in anchors)
        if rule is Rule.BROAD_LINK:
            sense.under = concepts
        if rule is not Rule.LINK and self._read_list(sense):
            return
        if rule is None or rule is Rule.LIST or not rule.names_concept:  # the paper's rules miss some names
            named = self.genres.named(sense.main.words) or self.genres.named(("".join(sense.main.words),))
            concepts = () if sense.under else tuple(named)  # Be-Bop is bebop
            rule = Rule.BARE_LABEL
        if not concepts or not sense.main.words:
            return
        sense.concepts = concepts
        sense.by_context = rule in (Rule.PARENT, Rule.LINK) or (
            bool(sense.parents) and len(self.genres.named(sense.main.words)) > 1
        )
        stated = rule is Rule.LINK and (sense.tag.iri in self.stated or sense.tag.iri in concepts)
        sense.firm = len(concepts) == 1 and (stated or self._bears_name(sense, concepts[0], rule))
        own = self.genres.named(sense.main.words)
        if rule is Rule.PARENT and len(own) == 1 and self._needs_no_context(sense, own[0]):
            sense.concepts, sense.by_context = (own[0],), False
            sense.firm = self._bears_name(sense, own[0], rule)
        heads = sense.main.heads(self.normaliser)
        if (
            rule is not Rule.LINK
            and not sense.firm
            and any(self.genres.named(h) == [*concepts] for h in heads)
        ):
            # A redirect from a narrower genre: `classic rock` to rock.
            sense.concepts, sense.under, sense.by_context = (), concepts, False

    def _needs_no_context(self, sense: Sense, own: str) -> bool:
        """Whether a tag is the genre that its label alone names, whatever it makes with its parent's.

        `soul` under `R&B` is soul, though `R&B soul` is an alias of something else.
        """
        if own in sense.concepts:
            return len(sense.concepts) > 1
        return (not sense.firm or len(sense.main.words) > 1) and self._bears_name(sense, own, Rule.LABEL)

    def _read_list(self, sense: Sense) -> bool:
        members = lists.members(sense.main, self.genres, self.normaliser, self.tag_keys)
        meanings = {tuple(self.genres.named(words)) for words in members}
        if len(meanings) == 1 and len(concepts := meanings.pop()) == 1:  # two names of one genre: Hip-Hop/Rap
            sense.concepts, sense.firm = concepts, True
        elif widest := self._widest(members):  # Alternative/Indie Rock
            sense.concepts = (widest,)
        elif members:
            sense.members = tuple(members)
        return bool(members)

    def _widest(self, members: list[Words]) -> str | None:
        """The listed genre that lies above all the others."""
        named = [self.genres.named(words) for words in members]
        concepts = {each[0] for each in named} if all(len(each) == 1 for each in named) else set()
        covering = (c for c in sorted(concepts) if all(c in self.genres.lineage(other) for other in concepts))
        return next(covering, None)

    def _bears_name(self, sense: Sense, concept: str, rule: Rule) -> bool:
        ours = [name for name in sense.names if name.label.preferred]
        if rule is Rule.PARENT:
            texts = (f"{sense.tag.label} {parent.tag.label}" for parent in sense.parents)
            ours += (Name.read(Label(text, "", True), self.normaliser) for text in texts)
        return any(_spell_alike(name, theirs) for name in ours for theirs in self.genres.names(concept))


def _spell_alike(name: Name, other: Name) -> bool:
    if name.likeness(other) or name.abbreviates(other) or other.abbreviates(name):
        return True
    return len(name.words) == len(other.words) and all(
        ratio(word, theirs) >= _MISSPELLING for word, theirs in zip(name.words, other.words, strict=True)
    )
