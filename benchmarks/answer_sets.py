"""People's own answers to where a tag belongs, and the one tag that we write for each."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import genrebridge as gb
from benchmarks.harness import DATA

SETS = ("discogs", "allmusic", "itunes", "fma", "spotify", "metal", "languages")
PARTS = ("tune", "test")


@dataclass(frozen=True)
class Outcome:
    text: str
    right: frozenset[str]
    written: gb.Translation | None

    @property
    def is_right(self) -> bool:
        return self.written is not None and self.written.tag in self.right


def target_of(name: str) -> Path:
    return DATA / "answers" / f"{name}.txt"


@cache
def bridge_of(name: str) -> gb.Bridge:
    return gb.Bridge.build(target=target_of(name))


def references(name: str, part: str) -> dict[str, frozenset[str]]:
    """Each text's right target tags. Any of them counts."""
    right = defaultdict(set)
    with (DATA / "answers" / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["part"] == part:
                right[row["text"]].add(row["target"])
    return {text: frozenset(targets) for text, targets in right.items()}


def outcomes(name: str, part: str, bridge: gb.Bridge | None = None, **options: float) -> list[Outcome]:
    """Each text is one item, with no source vocabulary, and gets at most one tag."""
    bridge, right = bridge or bridge_of(name), references(name, part)
    bridge.unmatched(list(right))  # reads them all together
    return [
        Outcome(text, targets, next(iter(bridge.assign(text, max_tags=1, **options)), None))
        for text, targets in right.items()
    ]
