"""The IRIs and prefixes by which a bridge's vocabularies are known outside it."""

from collections import Counter, defaultdict

from genrebridge.alignment.formats.curies import namespace_of
from genrebridge.alignment.formats.pairs import SetMetadata
from genrebridge.model.model import Model
from genrebridge.ontology.namespaces import BASE, GENRE, slug, vocabulary_iri

ALIGNMENTS = BASE + "alignment/"


def scheme_iris(model: Model) -> dict[str, str]:
    """By name, each vocabulary's own concept scheme where it has just one, and otherwise ours."""
    declared: dict[str, list[str]] = defaultdict(list)
    for name, scheme in model.graph.rows("alignment/schemes"):
        declared[name.value].append(scheme.value)
    return {
        name: declared[name][0] if len(declared[name]) == 1 else vocabulary_iri(name)
        for name in model.derivation.settings.systems
    }


def vocabulary_prefixes(model: Model) -> dict[str, str]:
    """By name, the namespace that most of each vocabulary's tags are in."""
    derivation = model.derivation
    namespaces: dict[str, Counter[str]] = defaultdict(Counter)
    own = {name: vocabulary_iri(name) + "/" for name in derivation.settings.systems}
    for tag in (*derivation.targets, *derivation.sources):
        minted = own[tag.system]
        namespaces[tag.system][minted if tag.iri.startswith(minted) else namespace_of(tag.iri)] += 1
    commonest = {name: counts.most_common(1)[0][0] for name, counts in namespaces.items()}
    return {name: namespace for name, namespace in commonest.items() if namespace != GENRE}


def set_metadata(model: Model) -> SetMetadata:
    """What the bridge's alignment says about itself until it is published with more."""
    settings, schemes = model.derivation.settings, scheme_iris(model)
    sources = settings.sources or ("tags",)
    return SetMetadata(
        id=f"{ALIGNMENTS}{'+'.join(map(slug, sources))}-to-{slug(settings.target)}",
        subject_source=schemes[sources[0]] if len(settings.sources) == 1 else "",
        object_source=schemes[settings.target],
        prefixes=tuple(vocabulary_prefixes(model).items()),
    )
