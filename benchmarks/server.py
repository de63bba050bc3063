"""`genrebridge serve` under load on loopback, beside a FastAPI application around the same bridge.

Each request translates one artist's Last.fm and Spotify tags to AllMusic's. One client process sends them
over 16 connections. At a fixed rate, latency counts from when a request was due, not from when it was sent.
"""

import argparse
import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, cycle, islice
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import polars as pl
import requests
import uvloop

from benchmarks.harness import DATA, GENREBRIDGE, print_table, seconds
from genrebridge import Bridge

ARTISTS = DATA / "artists"
SOURCES = ("lastfm", "spotify")
CONNECTIONS = 16
RATE = 2_000
DECISIONS = 5_000
ENDLESS = "ASK { ?a ?b ?c FILTER EXISTS { ?d ?e ?f FILTER (SHA512(CONCAT(STR(?c), STR(?f))) < '0') } }"


def artists_bridge() -> Bridge:
    return Bridge.build([ARTISTS / f"{name}.txt" for name in SOURCES], ARTISTS / "allmusic.txt")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5, help="the length of each load")
    duration = parser.parse_args().seconds
    bridge = artists_bridge()
    table = pl.read_csv(ARTISTS / "annotations.tsv", separator="\t", infer_schema=False)
    items = table.filter(pl.col("system").is_in(SOURCES)).group_by("item", maintain_order=True).agg("tag")
    paths = [f"/api/translate?{urlencode({'tag': tags}, doseq=True)}" for tags in items["tag"].to_list()]
    rows = []

    def measure(name: str, url: str, rate: int | None) -> None:
        rows.append((name, *uvloop.run(_load(url, paths, duration, rate))))

    with tempfile.TemporaryDirectory() as folder:
        bridge.save(file := Path(folder) / "artists.bridge")
        with running(GENREBRIDGE, "serve", file, "--port", 0, "--query-timeout", duration + 1) as url:
            measure(f"{RATE:,} a second, from the first request", url, RATE)
            measure(f"{RATE:,} a second", url, RATE)
            measure("flat out", url, None)
            requests.get(url + "sparql", {"query": "ASK {}"}, timeout=120).raise_for_status()
            with ThreadPoolExecutor() as pool:
                runaway = pool.submit(requests.get, url + "sparql", {"query": ENDLESS}, timeout=120)
                measure(f"{RATE:,} a second, beside a runaway query", url, RATE)
                assert runaway.result().status_code == 504
            review = _review(url, bridge)
        with running(sys.executable, "-m", "benchmarks.server_peer", file) as url:
            uvloop.run(_load(url, paths, duration, None))
            measure("FastAPI, flat out", url, None)
    print_table("Single translations", ("load", "a second", "median ms", "99th percentile ms"), rows)
    print_table(f"Review, with {DECISIONS:,} decisions in the file", ("step", "median ms"), review)


@contextmanager
def running(*command: object) -> Iterator[str]:
    """A server that prints its address."""
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            requests.get(url + "openapi.json", timeout=60).raise_for_status()
            yield url
        finally:
            process.terminate()


async def _load(url: str, paths: Sequence[str], duration: float, rate: int | None) -> tuple[str, ...]:
    """Requests a second, and the median and 99th percentile of their latency."""
    address = urlsplit(url)
    messages = cycle([f"GET {path} HTTP/1.1\r\nHost: {address.netloc}\r\n\r\n".encode() for path in paths])
    numbers, latencies, start = count(), [], time.perf_counter()

    async def connection() -> None:
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        while (due := start + next(numbers) / rate if rate else time.perf_counter()) < start + duration:
            if (early := due - time.perf_counter()) > 0:
                await asyncio.sleep(early)
            began = min(due, time.perf_counter())
            writer.write(next(messages))
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(head.partition(b"content-length: ")[2].partition(b"\r")[0]))
            assert head.startswith(b"HTTP/1.1 200"), body
            latencies.append(time.perf_counter() - began)
        writer.close()

    await asyncio.gather(*(connection() for _ in range(CONNECTIONS)))
    achieved, percentiles = (
        len(latencies) / (time.perf_counter() - start),
        statistics.quantiles(latencies, n=100),
    )
    return f"{achieved:,.0f}", f"{percentiles[49] * 1000:.1f}", f"{percentiles[98] * 1000:.1f}"


def _review(url: str, bridge: Bridge) -> list[tuple[str, str]]:
    pairs = zip(cycle(bridge.source_tags), cycle(bridge.target_tags))

    def reject(number: int) -> None:
        rows = [{"source": s.iri, "target": t.iri, "verdict": "reject"} for s, t in islice(pairs, number)]
        requests.post(url + "api/decisions", json={"decisions": rows}, timeout=120).raise_for_status()

    def load() -> None:
        requests.get(url + "api/review", timeout=120).raise_for_status()

    reject(DECISIONS)
    steps = {
        "save one decision": seconds(lambda: reject(1), 21),
        "load the table the first time": seconds(load),
    }
    steps["load it again, after a decision"] = seconds(lambda: (reject(1), load()), 3)
    return [(name, f"{taken * 1000:,.0f}") for name, taken in steps.items()]


if __name__ == "__main__":
    main()
