"""Translating items."""

from typing import Annotated, Any

from msgspec import Meta, Struct
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request

from genrebridge.bridge import Bridge
from genrebridge.errors import InputError
from genrebridge.server.api.operations import Asked, Operation
from genrebridge.server.service import Service
from genrebridge.server.settings import MAX_BATCH, MAX_RESULTS, MAX_TAGS
from genrebridge.translation.item_tags import item_texts
from genrebridge.translation.tag_book import Text
from genrebridge.translation.translator import Translation

_TAGS_AT_ONCE = 1000
_RANKED = 10

_Short = Meta(max_length=MAX_TAGS)
TagList = Annotated[list[str], _Short]
WeighedList = Annotated[list[str | tuple[str, float] | dict[str, Any]], _Short]
Tags = Annotated[
    str
    | WeighedList
    | Annotated[dict[str, float | WeighedList | Annotated[dict[str, float], _Short]], _Short],
    Meta(
        description="One tag; a list of tags, of tag and weight pairs, or of records with a name and a count; "
        "a weight for each tag; or a list or weights for each source vocabulary"
    ),
]
Count = Annotated[int, Meta(ge=1)]
System = Annotated[str | None, Meta(description="Look tags up in this source vocabulary alone")]


class Options(Asked, kw_only=True):
    top: Annotated[
        Count | None, Meta(description="The most target tags: by default 10, or all with assign")
    ] = None
    lang: Annotated[str | None, Meta(description="The language of the labels")] = None
    system: System = None
    assign: Annotated[bool, Meta(description="Give the set of tags to write, not a ranking")] = False
    threshold: Annotated[float | None, Meta(description="With assign: the least score")] = None
    depth: Annotated[Count | None, Meta(description="With assign: lift tags to this level")] = None
    ancestors: Annotated[bool, Meta(description="With assign: add each tag's ancestors")] = False
    fallback: Annotated[str | None, Meta(description="With assign: the tag for items with none")] = None
    min_confidence: Annotated[float | None, Meta(description="With assign: weaker answers are unmatched")] = (
        None
    )

    def __post_init__(self) -> None:
        given = {self.threshold, self.depth, self.fallback, self.min_confidence}
        if not self.assign and (self.ancestors or given != {None}):
            raise ValueError("threshold, depth, ancestors, fallback and min_confidence need assign")


class TagsInUrl(Options):
    tag: Annotated[TagList, Meta(description="A tag of the item. Repeat it for more")]
    weight: Annotated[list[float], Meta(description="A weight or count for each tag, in order")] = []  # noqa: RUF012


class OneItem(Options):
    tags: Tags


class Item(Asked):
    tags: Tags
    id: Annotated[str | int | None, Meta(description="Yours, given back")] = None


class Batch(Options):
    items: Annotated[list[Item], Meta(max_length=MAX_BATCH)]


class TargetTag(Struct, omit_defaults=True):
    """`tag` is the target's own spelling, and unique in it.

    An assigned tag has a `confidence`, the chance that a person would accept it, and `how` it was reached.
    """

    tag: str
    score: float
    label: str
    id: str | None
    iri: str
    confidence: float | None = None
    how: str | None = None

    @classmethod
    def of(cls, result: Translation) -> "TargetTag":
        tag, score, label, code, iri = result
        confidence = result.confidence and round(result.confidence, 6)
        return cls(tag, round(score, 6), label, code, iri, confidence, result.how)


class Translated(Struct, omit_defaults=True):
    """`results` are best first. `unmatched` holds the item's tags that give nothing to write."""

    results: list[TargetTag]
    unmatched: list[str]
    id: str | int | None = None


class TranslatedBatch(Struct):
    items: list[Translated]


async def translate_tags(service: Service, request: Request, asked: TagsInUrl) -> Translated:
    """Translate one item, given in the URL"""
    if not asked.weight:
        return await _translated(service, [*asked.tag], asked)
    if len(asked.weight) != len(asked.tag):
        raise InputError(f"give a weight for each of the {len(asked.tag)} tags, not {len(asked.weight)}")
    return await _translated(service, [*zip(asked.tag, asked.weight, strict=True)], asked)


async def translate_item(service: Service, request: Request, asked: OneItem) -> Translated:
    """Translate one item"""
    return await _translated(service, asked.tags, asked)


async def translate_batch(service: Service, request: Request, asked: Batch) -> TranslatedBatch:
    """Translate many items

    They come back in the same order, all under the same decisions.
    """
    bridge = (await service.current()).bridge
    if len(asked.items) * min(_most_results(asked), len(bridge.target_tags)) > MAX_RESULTS:
        raise HTTPException(413, f"items times top is over {MAX_RESULTS:,}: send the batch in parts")
    return await run_in_threadpool(_translate_batch, bridge, asked)


async def _translated(service: Service, tags: Tags, options: Options) -> Translated:
    """Tags that the bridge has met take microseconds. New ones may need anchoring, so they get a thread."""
    snapshot = await service.current()
    texts = _texts(snapshot.bridge, tags, options.system)
    if not options.assign and (options.top or _RANKED) <= 100 and snapshot.met.issuperset(texts):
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
            min_confidence=options.min_confidence,
            lang=options.lang,
            system=options.system,
        )
    else:
        results = bridge.translate(tags, options.top or _RANKED, lang=options.lang, system=options.system)
    return Translated(
        [*map(TargetTag.of, results)],
        bridge.unmatched(tags, system=options.system, min_confidence=options.min_confidence),
        id,
    )


def _translate_batch(bridge: Bridge, batch: Batch) -> TranslatedBatch:
    by_system: dict[str | None, dict[str, None]] = {}
    for item in batch.items:
        for text, system in _texts(bridge, item.tags, batch.system):
            by_system.setdefault(system, {})[text] = None
    if sum(map(len, by_system.values())) > 2 * MAX_BATCH:
        raise InputError(f"the batch has over {2 * MAX_BATCH:,} different tags: send it in parts")
    for system, texts in by_system.items():
        names = list(texts)
        for start in range(0, len(names), _TAGS_AT_ONCE):  # new tags are scored together
            bridge.translate(names[start : start + _TAGS_AT_ONCE], system=system)
    return TranslatedBatch([_translate(bridge, item.tags, batch, item.id) for item in batch.items])


def _most_results(options: Options) -> int:
    """For one item. A low threshold assigns every target tag."""
    return options.top or (_RANKED if options.threshold is None else MAX_RESULTS)


def _texts(bridge: Bridge, tags: Tags, system: str | None) -> list[Text]:
    return item_texts(tags, system, bridge.model.derivation.settings.sources)[0]


OPERATIONS = (
    Operation("GET", "/api/translate", translate_tags),
    Operation("POST", "/api/translate", translate_item),
    Operation("POST", "/api/translate/batch", translate_batch),
)
