"""The .bridge file."""

import json
from dataclasses import asdict
from typing import Any

from genrebridge.archive import Archive, ArchiveFormat, Member
from genrebridge.files import PathLike
from genrebridge.mapper.anchoring import Anchor, Rule
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.diffusion import DiffusionParameters
from genrebridge.mapper.meaning_view import Embeddings, MeaningParameters
from genrebridge.mapper.normaliser import Normaliser
from genrebridge.mapper.pivot_graph import PivotGraph
from genrebridge.model.cooccurrence import Cooccurrence
from genrebridge.model.learned import read_learned
from genrebridge.model.model import Model
from genrebridge.ontology.repairs import repaired_nquads
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.store import Graph
from genrebridge.ontology.tags import Tag

BRIDGE = ArchiveFormat("bridge", 1)
_QUADS = "graph.nq"


def save_model(model: Model, path: PathLike) -> None:
    derivation = model.derivation
    concepts = derivation.pivot.index
    documents: dict[str, Any] = {
        "tags": {
            side: [tag.to_json() for tag in getattr(derivation, side)] for side in ("sources", "targets")
        },
        "anchors": {
            iri: [(concepts[anchor.concept], anchor.weight, anchor.rule.value) for anchor in anchors]
            for iri, anchors in derivation.anchors.items()
        },
        "lexicon": derivation.normaliser.to_json(),
        "pivot/concepts": {"iris": derivation.pivot.iris, "labels": derivation.pivot.labels},
        "decisions": model.decisions,
        "own-weights": model.own_weights,
    }
    members: dict[str, Member] = {
        _QUADS: model.graph.nquads(),
        "pivot/edges": derivation.pivot.edges,
        "pivot/alias-counts": derivation.pivot.alias_counts,
    }
    if model.embeddings:
        documents["embeddings/texts"], members["embeddings/vectors"] = model.embeddings.table()
    for name, document in documents.items():
        members[f"{name}.json"] = json.dumps(document, sort_keys=True, separators=(",", ":")).encode()
    for part in (model.learned, model.cooccurrence):
        members.update(part.members() if part else {})
    manifest = {
        "settings": asdict(derivation.settings),
        "diffusion": asdict(model.diffusion),
        "meaning": asdict(model.meaning),
        "encoder": model.embeddings and model.embeddings.encoder_name,
        "learner": model.learned and model.learned.learner,
        "counts": model.cooccurrence is not None,
    }
    BRIDGE.write(path, manifest, members)


def load_model(path: PathLike) -> Model:
    """Open a bridge. Its quads are parsed only when something asks for the graph."""
    with BRIDGE.read(path) as archive:
        manifest = archive.manifest
        embeddings = None
        if manifest["encoder"]:
            texts = _document(archive, "embeddings/texts")
            embeddings = Embeddings(manifest["encoder"], texts, archive.arrays("embeddings/")["vectors"])
        return Model(
            Graph(repaired_nquads(archive.member(_QUADS))),
            _derivation(archive, manifest["settings"]),
            _document(archive, "decisions"),
            _document(archive, "own-weights"),
            embeddings,
            read_learned(archive, manifest["learner"]) if manifest["learner"] else None,
            Cooccurrence.from_archive(archive) if manifest["counts"] else None,
            DiffusionParameters(**manifest["diffusion"]),
            MeaningParameters(**manifest["meaning"]),
        )


def _derivation(archive: Archive, settings: dict[str, Any]) -> Derivation:
    tags, concepts = _document(archive, "tags"), _document(archive, "pivot/concepts")
    iris, rules = tuple(concepts["iris"]), {rule.value: rule for rule in Rule}
    arrays = archive.arrays("pivot/")
    return Derivation(
        Settings(**{**settings, "sources": tuple(settings["sources"])}),
        tuple(map(Tag.from_json, tags["sources"])),
        tuple(map(Tag.from_json, tags["targets"])),
        {
            iri: tuple(Anchor(iris[concept], weight, rules[rule]) for concept, weight, rule in anchors)
            for iri, anchors in _document(archive, "anchors").items()
        },
        Normaliser.from_json(_document(archive, "lexicon")),
        PivotGraph(iris, tuple(concepts["labels"]), arrays["edges"], arrays["alias-counts"]),
    )


def _document(archive: Archive, name: str) -> Any:
    return json.loads(archive.member(f"{name}.json"))
