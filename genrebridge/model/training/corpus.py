"""Annotations as matrices over a model's tags."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from genrebridge.errors import InputError
from genrebridge.learners.examples import Rows
from genrebridge.model.model import Model
from genrebridge.model.resolver import Resolver
from genrebridge.model.training.report import CorpusReport
from genrebridge.model.training.uses import Matches, SystemTag, Uses
from genrebridge.ontology.settings import Settings
from genrebridge.ontology.tags import Tag
from genrebridge.tables.names import listed


@dataclass(frozen=True, eq=False)
class Corpus:
    """The items that have a source tag and a target tag, in order of name.

    `items` has a column for each of `sources`, the source tags in use, and `labels` one for each
    target tag of `model`. `keys` has each row's `item`, and its `group` and `fold` if the table does.
    """

    model: Model  # cold, with the source tags that it lacked
    sources: tuple[Tag, ...]
    items: Rows
    labels: Rows
    keys: pl.DataFrame
    unlabelled: Rows  # the items that have source tags alone
    unlabelled_keys: pl.DataFrame
    report: CorpusReport
    texts: tuple[SystemTag, ...]  # the source tags as they were written
    typed: Rows  # items by those, each row in the order typed


def make_corpus(model: Model, annotations: pl.DataFrame) -> Corpus:
    """Resolve the tags of a `read_annotations` table. With no sources, every other system is one."""
    settings = model.derivation.settings
    uses = Uses.of(annotations)
    systems = sorted({system for system, _ in uses.texts})
    source_names = settings.sources or tuple(name for name in systems if name != settings.target)
    require_systems(systems, source_names, settings.target)

    source_texts = [text for text in uses.texts if text[0] in source_names]
    model, sources, added = _resolve_sources(model.with_learning(None, None), source_texts)
    targets, unknown = _resolve_targets(model, uses.texts)
    used = dict(sorted({tag.iri: tag for matches in sources.values() for tag, _ in matches}.items()))
    items = uses.tagged(sources, {iri: column for column, iri in enumerate(used)})
    labels, keys = heavy_enough(uses.tagged(targets, model.derivation.target_index), model), uses.keys

    has_source, has_target = np.diff(items.indptr) > 0, np.diff(labels.indptr) > 0
    kept, spare = has_source & has_target, has_source & ~has_target
    if not kept.any():
        raise _nothing_to_learn(settings.target, bool(has_target.any()), unknown)
    report = CorpusReport(
        items=int(kept.sum()),
        without_target=int(spare.sum()),
        without_source=int((has_target & ~has_source).sum()),
        added=added,
        unknown_targets=unknown,
        ignored_systems=tuple(name for name in systems if name not in (*source_names, settings.target)),
        absent_sources=tuple(name for name in source_names if name not in systems),
    )
    return Corpus(
        model,
        tuple(used.values()),
        items[kept],
        labels[kept],
        keys.filter(kept),
        items[spare],
        keys.filter(spare),
        report,
        tuple(source_texts),
        uses.of_systems(source_names)[kept],
    )


def heavy_enough(tagged: Rows, model: Model) -> Rows:
    """Ones for the tags that weigh enough in their items to be written."""
    return (tagged >= model.derivation.parameters.number("write-least-weight")).astype(np.float32)


def require_systems(found: Sequence[str], sources: Sequence[str], target: str) -> None:
    """Refuse annotations that lack the target, or every source."""
    advice = (
        f"Their systems are {listed(found)}; name a table's system with NAME=TABLE"
        if found
        else "They are empty"
    )
    if target not in found:
        raise InputError(f"the annotations have no tag of the target '{target}'. {advice}", [target])
    if not set(sources) & set(found):
        named = f" ({listed(sources)})" if sources else ""
        raise InputError(f"the annotations have no tag of a source{named}. {advice}", sources)


def _resolve_sources(model: Model, texts: Sequence[SystemTag]) -> tuple[Model, Matches, tuple[Tag, ...]]:
    """The model with the tags that it lacked, each text's tags in that model, and the added tags."""

    def resolve(resolver: Resolver) -> Matches:
        return {(system, text): resolver.resolve(text, system) for system, text in texts}

    found = resolve(model.resolver)
    added: dict[str, Tag] = {}
    for matches in found.values():
        added.update({tag.iri: tag for tag, _ in matches if tag.is_unlisted and tag.iri not in added})
    if added:
        model = model.with_source_tags(added.values())
        found = resolve(model.resolver)
    return model, found, tuple(added.values())


def _resolve_targets(model: Model, uses: Mapping[SystemTag, int]) -> tuple[Matches, dict[str, int]]:
    """Each text's target tags, and the uses of those that the vocabulary lacks."""
    name = model.derivation.settings.target
    # With the target as its source, a resolver reads lists and paths in a cell as `translate` does.
    resolver = Resolver(
        replace(model.derivation, settings=Settings((name,), f"not {name}"), sources=model.derivation.targets)
    )
    found, unknown = {}, Counter[str]()
    for (system, text), count in uses.items():
        if system == name:
            tags = [tag for tag, _ in resolver.resolve(text, name)]
            found[name, text] = [(tag, 1.0) for tag in tags if not tag.is_unlisted]
            unknown.update({tag.name: count for tag in tags if tag.is_unlisted})
    return found, dict(unknown.most_common())


def _nothing_to_learn(target: str, any_target: bool, unknown: Mapping[str, int]) -> InputError:
    if any_target:
        return InputError("no item has both a source tag and a target tag: do the tables name items alike?")
    return InputError(
        f"the vocabulary '{target}' has none of the annotations' target tags: {listed(list(unknown))}",
        unknown,
    )
