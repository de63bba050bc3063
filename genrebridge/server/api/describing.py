"""Facts about the bridge and its tags."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from genrebridge.limits import MAX_TAG_LENGTH
from genrebridge.ontology.tags import Tag
from genrebridge.server.api.operations import Asked, Operation
from genrebridge.server.base import Base
from genrebridge.server.guard import read_only_reason
from genrebridge.server.service import Service
from genrebridge.text.labels import squeezed


class Vocabulary(Struct):
    name: str
    tags: int


class BridgeFacts(Struct):
    """`languages` are those of the target's labels. `read_only` says why, if decisions are refused."""

    sources: list[Vocabulary]
    target: Vocabulary
    mapping: str
    learner: str | None
    languages: list[str]
    decisions_file: str
    read_only: str | None
    needs_token: bool


class OtherLabel(Struct):
    text: str
    language: str


class TagFacts(Struct):
    """`system` is empty for a genre of the pivot. `items` counts those with the tag, if known.

    A tag that `is_head` is in no source, but several listed tags are built on it.
    """

    iri: str
    system: str
    tag: str
    label: str
    other_labels: list[OtherLabel]
    ids: list[str]
    parents: list[str]
    notes: list[str]
    items: int | None
    is_head: bool = False

    @classmethod
    def of(cls, tag: Tag, base: Base) -> "TagFacts":
        others = [OtherLabel(text, language) for text, language, _ in tag.labels if text != tag.label]
        parents = [base.model.derivation.tags[iri].label for iri in tag.parents]
        notes = base.saved.notes.get(tag.iri, [])
        return cls(
            tag.iri,
            tag.system,
            tag.name,
            tag.label,
            others,
            [*tag.ids],
            parents,
            notes,
            base.saved.items(tag),
        )


class Typed(Asked):
    text: Annotated[str, Meta(max_length=MAX_TAG_LENGTH)] = ""
    side: Literal["source", "target"] = "source"
    top: Annotated[int, Meta(ge=1, le=100)] = 10


class Completions(Struct):
    tags: list[TagFacts]


async def describe_bridge(service: Service, request: Request, asked: Asked) -> BridgeFacts:
    """Describe the bridge, and say whether decisions are taken"""
    snapshot = await service.current()
    bridge, settings = snapshot.bridge, snapshot.bridge.model.derivation.settings
    return BridgeFacts(
        [
            Vocabulary(name, sum(tag.system == name for tag in bridge.source_tags))
            for name in settings.sources
        ],
        Vocabulary(settings.target, len(bridge.target_tags)),
        settings.mapping,
        bridge.learner,
        snapshot.base.saved.languages,
        service.file.path.name,
        read_only_reason(request, service.access),
        service.access.token is not None,
    )


async def complete_tag(service: Service, request: Request, asked: Typed) -> Completions:
    """Complete a tag's name

    Any genre can be translated, so on the source side the pivot's genres follow the listed tags.
    """
    return await run_in_threadpool(_complete, (await service.current()).base, asked)


def _complete(base: Base, typed: Typed) -> Completions:
    finders = (base.saved.targets,) if typed.side == "target" else (base.sources, base.saved.genres)
    tags = [tag for finder in finders for tag in finder.completions(typed.text, typed.top)]
    tags = tags or [tag for finder in finders for tag in finder.look_alikes(typed.text)]
    listed = {squeezed(tag.label) for tag in tags if tag.system}
    tags = [tag for tag in tags if tag.system or squeezed(tag.label) not in listed]
    return Completions([TagFacts.of(tag, base) for tag in tags[: typed.top]])


OPERATIONS = (Operation("GET", "/api/bridge", describe_bridge), Operation("GET", "/api/tags", complete_tag))
