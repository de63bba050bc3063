"""Bags of audio frames: ready-made in a NumPy archive, or computed from the items' audio files."""

import os
import zipfile
import zlib
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from genrebridge.discovery.arrays import Rows, Scores
from genrebridge.discovery.inputs.catalogue import Catalogue
from genrebridge.discovery.inputs.keys import Keys
from genrebridge.discovery.inputs.mfcc import file_frames
from genrebridge.errors import InputError
from genrebridge.files import PathLike, note_input
from genrebridge.limits import expansion_allowance
from genrebridge.tables.cells import as_text
from genrebridge.tables.names import GROUP_NAMES, ITEM_NAMES, find_column, listed

FrameSource = PathLike | Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Bags:
    of_item: Rows  # each item's bag, or −1
    frames: list[Scores]  # (frames, values) for each bag
    failures: tuple[str, ...] = ()  # why files could not be used


def read_frames(source: FrameSource, catalogue: Catalogue) -> Bags:
    """From `frames` (rows, frames, values) beside `item` or `group`, or from one array an item.

    Frames that are not finite are padding, and are dropped.
    """
    name, arrays = ("the frames", source) if isinstance(source, Mapping) else (str(source), _load(source))
    if "frames" in arrays:
        key = find_column(arrays, *ITEM_NAMES, *GROUP_NAMES)
        if (
            key is None
            or np.ndim(arrays[key]) != 1
            or np.shape(arrays[key]) != np.shape(arrays["frames"])[:1]
        ):
            raise InputError(
                f"{name} needs an array 'item' or 'group' with a name for each row of 'frames'. "
                f"Its arrays are {listed(list(arrays))}"
            )
        names = np.asarray(arrays[key])
        keys = as_text(
            pl.Series(key, np.char.decode(names, "utf-8", "replace") if names.dtype.kind == "S" else names)
        )
        bags = list(arrays["frames"])
    else:
        keys, bags = (
            pl.Series("item", [str(key) for key in arrays], pl.String),
            list(map(np.asarray, arrays.values())),
        )
    if any(
        bag.ndim != 2 or bag.dtype.kind not in "fiu" or not 0 < bag.shape[1] == bags[0].shape[1]
        for bag in bags
    ):
        raise InputError(f"{name} must hold, for each item, numbers as (frames, values), all of one width")
    bags = [bag[np.isfinite(bag).all(axis=1)].astype(np.float32) for bag in bags]
    filled = [row for row, bag in enumerate(bags) if len(bag)]
    units = Keys.of(keys.gather(filled).to_frame(), catalogue, name).units(inherit=False)
    members = np.split(units.rows.indices, units.rows.indptr[1:-1])
    return Bags(units.of_item, [np.concatenate([bags[filled[row]] for row in rows]) for rows in members])


def _load(path: PathLike) -> dict[str, NDArray[Any]]:
    note_input(path)
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        if size > expansion_allowance(Path(path).stat().st_size):
            raise ValueError(f"it would unpack to {size:,} bytes, past the limit")
        with np.load(path, allow_pickle=False) as arrays:
            return dict(arrays)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", [path]) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, MemoryError) as error:
        raise InputError(f"{path} is not a NumPy .npz archive of plain arrays: {error}", [path]) from error


def read_audio(catalogue: Catalogue, files: pl.Series, progress: Callable[[int, int], None]) -> Bags:
    """MFCC frames of each item's file. An item whose file cannot be used has none, and the cause is kept."""

    def attempt(file: str) -> Scores | str:
        note_input(path := catalogue.folder / file)
        try:
            return file_frames(path)
        except InputError as error:
            return str(error)

    distinct = files.drop_nulls().unique(maintain_order=True).to_list()
    bags: list[Scores] = []
    failures, bag_of = [], {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for done, (file, result) in enumerate(zip(distinct, pool.map(attempt, distinct), strict=True), 1):
            if isinstance(result, str):
                failures.append(result)
            else:
                bag_of[file] = len(bags)
                bags.append(result)
            progress(done, len(distinct))
    if not bags:
        raise InputError(
            f"no file in the audio column of {catalogue.name} can be used ({failures[0]}). "
            "Correct the paths, or leave audio out with --skip CB",
            failures,
        )
    return Bags(np.array([bag_of.get(file, -1) for file in files], np.intp), bags, tuple(failures))
