"""How tags were read, and what each adds to a score."""

import random
from collections.abc import Callable, Sequence
from functools import cache
from itertools import permutations
from typing import Annotated

from msgspec import Meta, Struct
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from genrebridge.bridge import Bridge
from genrebridge.server.api.operations import Asked, Operation
from genrebridge.server.api.translating import System, TargetTag
from genrebridge.server.service import Service
from genrebridge.server.snapshot import Snapshot
from genrebridge.translation.explanation import ExplainedTerm, Explanation

_MOST_SUGGESTIONS = 3
_MOST_TAGS_IN_EVERY_ORDER, _SAMPLED_ORDERS = 6, 8

FewTags = Annotated[list[str], Meta(max_length=200, description="A tag of the item. Repeat it for more")]


class Question(Asked):
    tag: str
    target: Annotated[str | None, Meta(description="By default, the best target tags")] = None
    system: System = None
    top: Annotated[int, Meta(ge=1, le=100)] = 3


class ToRead(Asked):
    tag: FewTags
    system: System = None
    lang: str | None = None


class ReadTag(Struct):
    """`answers` are what the tag gives by itself. One that gives none has `suggestions` that do."""

    text: str
    terms: list[ExplainedTerm]
    answers: list[TargetTag]
    suggestions: list[str]


class ReadTags(Struct):
    tags: list[ReadTag]


class ToShare(Asked):
    tag: FewTags
    target: Annotated[str | None, Meta(description="By default, the item's best target tag")] = None
    system: System = None


class Share(Struct):
    """`alone` is the score that the tag gives by itself. It `is_used` if it supports any target tag."""

    text: str
    share: float
    alone: float
    is_used: bool


class Shares(Struct):
    """The shares add up to the `score`, and come largest first. With no support at all, there is no `target`."""

    target: str | None
    score: float
    tags: list[Share]


async def explain(service: Service, request: Request, asked: Question) -> Explanation:
    """Show a tag's anchors, and its paths through the pivot"""
    bridge = (await service.current()).bridge
    return await run_in_threadpool(
        bridge.explain, asked.tag, asked.target, system=asked.system, top=asked.top
    )


async def read_tags(service: Service, request: Request, asked: ToRead) -> ReadTags:
    """Show how each tag is read, and what it gives by itself"""
    snapshot = await service.current()
    return await run_in_threadpool(lambda: ReadTags([_read(snapshot, text, asked) for text in asked.tag]))


async def share_score(service: Service, request: Request, asked: ToShare) -> Shares:
    """Split an item's score for a target tag among its tags

    A share is the Shapley value: what the tag adds to those before it, averaged over their orders. With more
    than six tags, the orders are a fixed sample.
    """
    return await run_in_threadpool(_shares, (await service.current()).bridge, asked)


def _read(snapshot: Snapshot, text: str, asked: ToRead) -> ReadTag:
    bridge, base, system = snapshot.bridge, snapshot.base, asked.system
    readings = bridge.explain(text, system=system, top=1).readings
    terms = list(dict.fromkeys(term for reading in readings for term in reading.terms))
    answers = [TargetTag.of(each) for each in bridge.assign([text], lang=asked.lang, system=system)]
    finders = () if answers else (base.sources, base.saved.genres, base.saved.targets)
    alike = {
        tag.name.casefold(): tag.name for each in finders for tag in each.resembling(text, _MOST_SUGGESTIONS)
    }
    suggestions = [name for name in alike.values() if not bridge.unmatched([name], system=system)]
    return ReadTag(text, terms, answers, suggestions[:_MOST_SUGGESTIONS])


def _shares(bridge: Bridge, asked: ToShare) -> Shares:
    texts, system = list(dict.fromkeys(asked.tag)), asked.system
    if asked.target is None:
        names = [result.tag for result in bridge.translate(texts, 1, system=system)]
    else:
        names = [tag.name for tag in bridge.model.resolver.targets(asked.target)]

    @cache
    def scores(some: frozenset[str]) -> list[float]:
        by_name = {result.tag: result.score for result in bridge.translate([*some], None, system=system)}
        return [by_name[name] for name in names] or [0.0]

    used = [text for text in texts if bridge.translate([text], 1, system=system)]
    whole = scores(frozenset(texts))
    best = whole.index(max(whole))  # of the target tags that have the name
    shares = _shapley(used, lambda some: scores(some)[best])
    found = [
        Share(text, shares.get(text, 0), scores(frozenset([text]))[best], text in shares) for text in texts
    ]
    found.sort(key=lambda each: (not each.is_used, -each.share))
    return Shares(names[best] if names else None, whole[best], found)


def _shapley(texts: Sequence[str], score: Callable[[frozenset[str]], float]) -> dict[str, float]:
    orders: list[Sequence[str]]
    if len(texts) <= _MOST_TAGS_IN_EVERY_ORDER:
        orders = list(permutations(texts))
    else:
        sampled = [random.Random(seed).sample(sorted(texts), len(texts)) for seed in range(_SAMPLED_ORDERS)]
        orders = [*sampled, *(order[::-1] for order in sampled)]
    shares = dict.fromkeys(texts, 0.0)
    for order in orders:
        before = 0.0
        for end, text in enumerate(order, 1):
            after = score(frozenset(order[:end]))
            shares[text] += (after - before) / len(orders)
            before = after
    return shares


OPERATIONS = (
    Operation("GET", "/api/explain", explain),
    Operation("GET", "/api/read", read_tags),
    Operation("GET", "/api/shares", share_score),
)
