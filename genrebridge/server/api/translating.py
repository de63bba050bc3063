"""Translating items, and explaining a translation."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request

from genrebridge.bridge import Bridge
from genrebridge.errors import InputError
from genrebridge.server.api.operations import Asked, Operation
from genrebridge.server.service import Service
from genrebridge.server.settings import MAX_BATCH, MAX_RESULTS, MAX_TAGS
from genrebridge.translation.explanation import Explanation

TagList = Annotated[list[str], Meta(max_length=MAX_TAGS)]
Tags = Annotated[
    str | TagList | Annotated[dict[str, TagList], Meta(max_length=100)],
    Meta(description="One tag, a list, or a list for each source vocabulary"),
]
Count = Annotated[int, Meta(ge=1)]
System = Annotated[str | None, Meta(description="Look tags up in this source vocabulary alone")]


class Options(Asked, kw_only=True):
    top: Annotated[Count, Meta(description="The most target tags to give")] = 10
    lang: Annotated[str | None, Meta(description="The language of the labels")] = None
    system: System = None
    assign: Annotated[bool, Meta(description="Give the set of tags to write, not a ranking")] = False
    threshold: Annotated[float | None, Meta(description="With assign: the least score")] = None
    depth: Annotated[Count | None, Meta(description="With assign: lift tags to this level")] = None
    ancestors: Annotated[bool, Meta(description="With assign: add each tag's ancestors")] = False
    fallback: Annotated[str | None, Meta(description="With assign: the tag for items with none")] = None

    def __post_init__(self) -> None:
        if not self.assign and (self.ancestors or {self.threshold, self.depth, self.fallback} != {None}):
            raise ValueError("threshold, depth, ancestors and fallback need assign")


class TagsInUrl(Options):
    tag: Annotated[TagList, Meta(description="A tag of the item. Repeat it for more")]


class OneItem(Options):
    tags: Tags


class Item(Asked):
    tags: Tags
    id: Annotated[str | int | None, Meta(description="Yours, given back")] = None


class Batch(Options):
    items: Annotated[list[Item], Meta(max_length=MAX_BATCH)]


class TargetTag(Struct):
    """`tag` is the target's own spelling, and unique in it."""

    tag: str
    score: float
    label: str
    id: str | None
    iri: str


class Translated(Struct, omit_defaults=True):
    """`results` are best first. `unmatched` holds the item's tags that support no target tag."""

    results: list[TargetTag]
    unmatched: list[str]
    id: str | int | None = None


class TranslatedBatch(Struct):
    items: list[Translated]


class Question(Asked):
    tag: str
    target: Annotated[str | None, Meta(description="By default, the best target tags")] = None
    system: System = None
    top: Annotated[int, Meta(ge=1, le=100)] = 3


async def translate_tags(service: Service, request: Request, asked: TagsInUrl) -> Translated:
    """Translate one item, given in the URL"""
    return await _translated(service, asked.tag, asked)


async def translate_item(service: Service, request: Request, asked: OneItem) -> Translated:
    """Translate one item"""
    return await _translated(service, asked.tags, asked)


async def translate_batch(service: Service, request: Request, asked: Batch) -> TranslatedBatch:
    """Translate many items

    They come back in the same order, all under the same decisions.
    """
    bridge = (await service.current()).bridge
    if len(asked.items) * min(asked.top, len(bridge.target_tags)) > MAX_RESULTS:
        raise HTTPException(413, f"items times top is over {MAX_RESULTS:,}: send the batch in parts")
    return await run_in_threadpool(_translate_batch, bridge, asked)


async def explain(service: Service, request: Request, asked: Question) -> Explanation:
    """Show a tag's anchors, and its paths through the pivot"""
    bridge = (await service.current()).bridge
    return await run_in_threadpool(
        bridge.explain, asked.tag, asked.target, system=asked.system, top=asked.top
    )


async def _translated(service: Service, tags: Tags, options: Options) -> Translated:
    """Tags that the bridge has met take microseconds. New ones may need anchoring, so they get a thread."""
    snapshot, texts = await service.current(), list(_texts(tags, options.system))
    if not options.assign and options.top <= 100 and snapshot.met.issuperset(texts):
        return _translate(snapshot.bridge, tags, options)
    translated = await run_in_threadpool(_translate, snapshot.bridge, tags, options)
    snapshot.meet(texts)
    return translated


def _translate(bridge: Bridge, tags: Tags, options: Options, id: str | int | None = None) -> Translated:
    if options.assign:
        results = bridge.assign(
            tags,
            threshold=options.threshold,
            max_tags=options.top,
            depth=options.depth,
            ancestors=options.ancestors,
            fallback=options.fallback,
            lang=options.lang,
            system=options.system,
        )
    else:
        results = bridge.translate(tags, options.top, lang=options.lang, system=options.system)
    return Translated(
        [TargetTag(tag, round(score, 6), label, code, iri) for tag, score, label, code, iri in results],
        bridge.unmatched(tags, system=options.system),
        id,
    )


def _translate_batch(bridge: Bridge, batch: Batch) -> TranslatedBatch:
    by_system: dict[str | None, dict[str, None]] = {}
    for item in batch.items:
        for text, system in _texts(item.tags, batch.system):
            by_system.setdefault(system, {})[text] = None
    if sum(map(len, by_system.values())) > 2 * MAX_BATCH:
        raise InputError(f"the batch has over {2 * MAX_BATCH:,} different tags: send it in parts")
    for system, texts in by_system.items():
        bridge.unmatched(list(texts), system=system)  # anchors all the new tags together
    return TranslatedBatch([_translate(bridge, item.tags, batch, item.id) for item in batch.items])


def _texts(tags: Tags, system: str | None) -> Iterator[tuple[str, str | None]]:
    by_system = (
        tags.items() if isinstance(tags, dict) else [(system, [tags] if isinstance(tags, str) else tags)]
    )
    return ((text, name) for name, texts in by_system for text in texts)


OPERATIONS = (
    Operation("GET", "/api/translate", translate_tags),
    Operation("POST", "/api/translate", translate_item),
    Operation("POST", "/api/translate/batch", translate_batch),
    Operation("GET", "/api/explain", explain),
)
