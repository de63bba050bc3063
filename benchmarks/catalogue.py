"""Whole catalogues, from TSV to the top 5 in TSV, beside a plain pandas and scikit-learn script.

The bridge is the default one from lastfm and spotify to allmusic, fitted on `artists`. An item has the
source tags of a random artist of that task and one more random tag, so that few items are alike and
scoring equal items once gains little. Run with a number to change the smaller size from a million.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks import catalogue_peer
from benchmarks.harness import DATA, GENREBRIDGE, apart, print_table, run_process
from genrebridge import Bridge
from genrebridge.tables.items import read_annotations
from genrebridge.tables.writing import write_batches

ARTISTS = DATA / "artists"
SOURCES, TARGET = ["lastfm", "spotify"], "allmusic"


def catalogue(annotations: pl.DataFrame, size: int) -> Iterator[pl.DataFrame]:
    rng = np.random.default_rng(0)
    tagged = annotations.filter(
        (pl.col("system") == TARGET).any().over("item"), pl.col("system").is_in(SOURCES)
    )
    artists = tagged.group_by("item", maintain_order=True).agg("system", "tag").drop("item")
    tags = tagged.select("system", "tag").unique(maintain_order=True)
    for start in range(0, size, 100_000):
        count = min(100_000, size - start)
        item = pl.format("track-{}", pl.int_range(start, start + count).cast(pl.String).str.zfill(8))
        drawn = artists[rng.integers(artists.height, size=count)].with_columns(item=item)
        extra = tags[rng.integers(tags.height, size=count)].with_columns(item=item)
        yield (
            pl.concat([drawn.explode("system", "tag"), extra])
            .sort("item", maintain_order=True)
            .select("item", "system", "tag")
        )


def prepare(folder: Path, sizes: list[int]) -> float:
    """Write the bridge, the peer's model and the catalogues. Returns the mean number of tags an item."""
    annotations = read_annotations(ARTISTS / "annotations.tsv").filter(
        pl.col("system").is_in([*SOURCES, TARGET])
    )
    bridge = Bridge.build([ARTISTS / f"{name}.txt" for name in SOURCES], ARTISTS / f"{TARGET}.txt")
    bridge.fit(annotations).save(folder / "artists.bridge")
    targets = [(tag.name, tag.label, None, tag.iri) for tag in bridge.target_tags]
    catalogue_peer.train(annotations.to_pandas(), TARGET, targets, folder / "peer.joblib")
    for size in sizes:
        write_batches(catalogue(annotations, size), folder / f"{size}.tsv")
    return next(catalogue(annotations, 100_000)).height / 100_000


def main() -> None:
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tags = apart(prepare, folder, [100, size, 10 * size])

        def ours(items: int, repeats: int = 1):
            inputs = ("--bridge", folder / "artists.bridge", "--items", folder / f"{items}.tsv")
            return run_process(
                GENREBRIDGE, "translate", *inputs, "--top", 5, "-o", folder / "top.tsv", repeats=repeats
            )

        ours(100)  # compiles the kernels
        small = ours(size, repeats=3)
        peer = run_process(
            sys.executable,
            catalogue_peer.__file__,
            folder / "peer.joblib",
            folder / f"{size}.tsv",
            folder / "peer.tsv",
        )
        large = ours(10 * size)
    runs = [
        ("genrebridge", size, small),
        ("pandas, scikit-learn", size, peer),
        ("genrebridge", 10 * size, large),
    ]
    print_table(
        f"Catalogues: TSV to the top 5 in TSV, {tags:.1f} tags an item, whole process",
        ["Tool", "Items", "Seconds", "Peak GB", "Time against the first row"],
        [
            (
                tool,
                f"{items:,}",
                f"{run.seconds:.1f}",
                f"{run.gigabytes:.2f}",
                f"{run.seconds / small.seconds:.1f}",
            )
            for tool, items, run in runs
        ],
    )


if __name__ == "__main__":
    main()
