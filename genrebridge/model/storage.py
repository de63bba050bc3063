"""The .bridge file."""

import json
from dataclasses import asdict, replace
from typing import Any

from genrebridge.archive import Archive, ArchiveFormat, Member
from genrebridge.collector import collector_paused
from genrebridge.files import PathLike
from genrebridge.mapper.derivation import Derivation
from genrebridge.mapper.knowledge import shared_knowledge
from genrebridge.mapper.meaning_view import Embeddings
from genrebridge.model.cooccurrence import Cooccurrence
from genrebridge.model.learned import read_learned
from genrebridge.model.model import Model
from genrebridge.ontology.parameters import Parameters
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.store import Graph
from genrebridge.ontology.tags import Tag

BRIDGE = ArchiveFormat("bridge", 2)
_QUADS = "graph.nq"
_KNOWLEDGE = "knowledge/"


@collector_paused()
def save_model(model: Model, path: PathLike) -> None:
    derivation = model.derivation
    documents: dict[str, Any] = {
        "tags": {
            side: [tag.to_json() for tag in getattr(derivation, side)] for side in ("sources", "targets")
        },
        "parameters": derivation.parameters,
        "decisions": model.decisions,
        "own-weights": model.own_weights,
    }
    members: dict[str, Member] = {
        _KNOWLEDGE + name: each for name, each in derivation.knowledge.members.items()
    }
    members[_QUADS] = model.graph.nquads()
    if model.embeddings:
        documents["embeddings/texts"], members["embeddings/vectors"] = model.embeddings.table()
    for name, document in documents.items():
        members[f"{name}.json"] = json.dumps(document, sort_keys=True, separators=(",", ":")).encode()
    for part in (model.learned, model.cooccurrence):
        members.update(part.members() if part else {})
    manifest = {
        "settings": asdict(derivation.settings),
        "encoder": model.embeddings and model.embeddings.encoder_name,
        "learner": model.learned and model.learned.learner,
        "counts": model.cooccurrence is not None,
    }
    BRIDGE.write(path, manifest, members)


@collector_paused()
def load_model(path: PathLike) -> Model:
    """Open a bridge. Its quads are parsed only when something asks for the graph."""
    with BRIDGE.read(path) as archive:
        manifest = archive.manifest
        embeddings = None
        if manifest["encoder"]:
            texts = _document(archive, "embeddings/texts")
            embeddings = Embeddings(manifest["encoder"], texts, archive.arrays("embeddings/")["vectors"])
        if manifest["version"] == 1:
            from genrebridge.model.migration import from_version_1

            cold = from_version_1(archive.member(_QUADS), manifest, embeddings)
        else:
            decisions, own_weights = _document(archive, "decisions"), _document(archive, "own-weights")
            cold = Model(
                Graph(archive.member(_QUADS)), _derivation(archive), decisions, own_weights, embeddings
            )
        learned = read_learned(archive, manifest["learner"]) if manifest["learner"] else None
        return replace(
            cold,
            learned=learned and learned.for_targets(list(cold.derivation.target_index)),
            cooccurrence=Cooccurrence.from_archive(archive) if manifest["counts"] else None,
        )


def _derivation(archive: Archive) -> Derivation:
    tags, settings = _document(archive, "tags"), archive.manifest["settings"]
    return Derivation(
        Settings(**{**settings, "sources": tuple(settings["sources"])}),
        Parameters(_document(archive, "parameters")).completed(),
        shared_knowledge(archive.members(_KNOWLEDGE)),
        tuple(map(Tag.from_json, tags["sources"])),
        tuple(map(Tag.from_json, tags["targets"])),
    )


def _document(archive: Archive, name: str) -> Any:
    return json.loads(archive.member(f"{name}.json"))
