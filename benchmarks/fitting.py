"""`genrebridge fit` as a whole process, from a long TSV: on `artists`, and on the large corpus."""

import tempfile
from pathlib import Path

import polars as pl

from benchmarks import matrices
from benchmarks.harness import DATA, GENREBRIDGE, apart, print_table, run_process

ARTISTS = DATA / "artists"


def write_large_corpus(path: Path, size: int = 800_000) -> None:
    """Items drawn as `matrices.large` draws them, with their tags' names."""
    table = pl.read_csv(ARTISTS / "annotations.tsv", separator="\t", infer_schema=False)
    table = table.filter(pl.col("system").is_in(matrices.SYSTEMS)).with_columns(
        target=pl.col("system") == "allmusic"
    )
    table = table.filter(pl.col("target").n_unique().over("item") == 2)
    counts = table.group_by("target", "system", "tag").len().sort("len", "system", "tag", descending=True)
    frequent = pl.concat([counts.filter(target=False).head(620), counts.filter(target=True).head(315)])
    drawn = (
        table["item"].unique().sort().sample(size, with_replacement=True, seed=0).to_frame().with_row_index()
    )
    rows = drawn.join(table.join(frequent, ["system", "tag"], "semi"), "item")
    kept = pl.col("target") | (pl.struct("index", "system", "tag").hash(0) % 10 < 7)
    rows.filter(kept).select(item="index", system="system", tag="tag").write_csv(path, separator="\t")


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        apart(write_large_corpus, folder / "large.tsv")
        sources = [f"--from={ARTISTS / system}.txt" for system in ("lastfm", "spotify")]
        run_process(
            GENREBRIDGE, "build", *sources, "--to", ARTISTS / "allmusic.txt", "-o", folder / "cold.bridge"
        )
        for corpus, table, repeats in (
            ("artists", ARTISTS / "annotations.tsv", 3),
            ("800,000 items", folder / "large.tsv", 1),
        ):
            for learner in ("hierarchical", "map"):
                command = (
                    "fit",
                    folder / "cold.bridge",
                    table,
                    "--learner",
                    learner,
                    "-o",
                    folder / "fitted.bridge",
                )
                run = run_process(GENREBRIDGE, *command, repeats=repeats)
                rows.append((corpus, f"`{learner}`", f"{run.seconds:.1f}", f"{run.gigabytes:.2f}"))
    print_table("`fit`, whole process", ("Corpus", "Learner", "Seconds", "Peak GB"), rows)


if __name__ == "__main__":
    main()
