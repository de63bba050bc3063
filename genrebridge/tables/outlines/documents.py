"""YAML and JSON as plain lists, dicts and text. No scalar is given a type: `no` and `2.0` are tags."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from genrebridge.errors import InputError
from genrebridge.limits import MAX_CONCEPTS, MAX_DEPTH
from genrebridge.tables.outlines.collecting import too_deep
from genrebridge.tables.text import check_json_escapes

_NOT_BLANK = re.compile(r"\S")
MAX_NESTING = 2 * MAX_DEPTH + 2  # a level of tags takes a list and a mapping


def parse_json(text: str) -> object:
    """One document, or a list of those that follow each other, as in JSON Lines."""
    check_json_escapes(text)
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_merged)
    documents, end = [], 0
    try:
        while start := _NOT_BLANK.search(text, end):
            document, end = decoder.raw_decode(text, start.start())
            documents.append(document)
            if not isinstance(document, dict) and _NOT_BLANK.search(text, end):
                raise json.JSONDecodeError("Extra data", text, end)
    except RecursionError:
        raise too_deep() from None
    except json.JSONDecodeError as error:
        raise InputError(f"it is not valid JSON: {error.msg} on line {error.lineno}") from error
    return documents[0] if len(documents) == 1 else documents


@dataclass(slots=True)
class _Open:
    """A list or mapping that is being read. `size` counts its values with aliases expanded."""

    is_mapping: bool
    anchor: str | None
    values: list[object] = field(default_factory=list)
    size: int = 1


def parse_yaml(text: str) -> object:
    """Built from the parser's events, so that depth and aliases are refused before they cost anything."""
    import yaml

    stack = [_Open(False, None)]
    anchors: dict[str | None, tuple[object, int]] = {}
    expanded = 0
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            value: object
            if isinstance(event, yaml.CollectionStartEvent):
                stack.append(_Open(isinstance(event, yaml.MappingStartEvent), event.anchor))
                if len(stack) > MAX_NESTING:
                    raise too_deep()
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                done = stack.pop()
                pairs = zip(done.values[::2], done.values[1::2], strict=True)
                value, size = anchors[done.anchor] = (
                    _merged(pairs) if done.is_mapping else done.values,
                    done.size,
                )
            elif isinstance(event, yaml.ScalarEvent):
                after_key = stack[-1].is_mapping and len(stack[-1].values) % 2
                childless = after_key and not event.style and event.value in ("~", "null")  # `rock: null`
                value, size = anchors[event.anchor] = None if childless else event.value, 1
            elif isinstance(event, yaml.AliasEvent):
                if event.anchor not in anchors:
                    raise InputError(f"the YAML alias *{event.anchor} is undefined or contains itself")
                value, size = anchors[event.anchor]
                expanded += size
                if expanded > MAX_CONCEPTS:
                    raise InputError(f"its YAML aliases expand to more than {MAX_CONCEPTS:,} values")
            else:
                continue
            stack[-1].values.append(value)
            stack[-1].size += size
    except yaml.YAMLError as error:
        raise InputError(f"it is not valid YAML: {' '.join(str(error).split())}") from error
    documents = stack[0].values
    return documents[0] if len(documents) == 1 else documents


def _merged(pairs: Iterable[tuple[object, object]]) -> dict[str, object]:
    """A mapping in which a repeated key keeps all of its values."""
    values: dict[str, list[object]] = {}
    for key, value in pairs:
        if not isinstance(key, str):
            raise InputError("it has a list or mapping where the name of a tag should be")
        values.setdefault(key, []).append(value)
    return {key: found[0] if len(found) == 1 else found for key, found in values.items()}
