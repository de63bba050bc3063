"""Working out what a run would change. Nothing here writes."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.limits import MAX_TAG_LENGTH
from genrebridge.tagging.audio_files import SUFFIXES, StoredGenres, read_genres, same_genres
from genrebridge.translation.assignment import AssignOptions

if TYPE_CHECKING:
    from genrebridge.bridge import Bridge

Lookup = Callable[[Sequence[str]], Sequence[str]]
Progress = Callable[[int, int], None]  # files done, and files in all


@dataclass(frozen=True)
class Change:
    path: Path  # from the folder
    old: StoredGenres
    new: tuple[str, ...]


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str

    @classmethod
    def because_of(cls, path: Path, error: Exception) -> "Skipped":
        return cls(path, getattr(error, "strerror", None) or str(error))


@dataclass(frozen=True)
class Plan:
    """The changes, and how many files stay as they are, for each reason."""

    folder: Path
    changes: tuple[Change, ...]
    already_right: int
    no_genre: int
    no_match: int
    unmatched: tuple[tuple[str, int], ...]  # each genre that gives no tag, and its files; commonest first
    skipped: tuple[Skipped, ...]


def plan_retag(
    folder: PathLike,
    bridge: "Bridge",
    options: AssignOptions | None = None,
    *,
    lang: str | None = None,
    system: str | None = None,
    paths: bool = False,
    progress: Progress | None = None,
) -> Plan:
    """What `bridge` would make of the genres below `folder`.

    The target's labels are written, or with `paths` its unique spellings, such as `rock---hardcore`.
    """
    choices = asdict(options or AssignOptions())

    def assign(genres: Sequence[str]) -> list[str]:
        found = bridge.assign(genres, **choices, lang=lang, system=system)
        return list(dict.fromkeys(one.tag if paths else one.label for one in found))

    assign([])  # a wrong option is refused before the folder is read
    return plan_folder(folder, assign, partial(bridge.unmatched, system=system), progress)


def plan_folder(
    folder: PathLike, assign: Lookup, unmatched: Lookup = lambda _: (), progress: Progress | None = None
) -> Plan:
    """`assign` turns a file's genres into the tags to write, if any. `unmatched` picks the rest."""
    root = existing_folder(folder)
    stored, skipped = _read_folder(root, progress)
    genres = {path: tuple(filter(None, map(str.strip, old.values))) for path, old in stored.items()}
    files = Counter(filter(None, genres.values()))
    unmatched(sorted({genre for listed in files for genre in listed}))  # a bridge anchors many at once faster
    assigned = {listed: tuple(assign(listed)) for listed in files}
    missing: Counter[str] = Counter()
    for listed, count in files.items():
        missing.update(dict.fromkeys(unmatched(listed), count))
    changes = []
    kept: Counter[str] = Counter()
    for path, old in stored.items():
        if not (new := assigned.get(genres[path])):
            kept["no match" if genres[path] else "no genre"] += 1
        elif same_genres(old.values, new):
            kept["right"] += 1
        else:
            changes.append(Change(path, old, new))
    return Plan(
        root,
        tuple(changes),
        kept["right"],
        kept["no genre"],
        kept["no match"],
        tuple(sorted(missing.items(), key=lambda pair: (-pair[1], pair[0]))),
        tuple(sorted(skipped, key=lambda one: one.path)),
    )


def existing_folder(folder: PathLike) -> Path:
    root = Path(folder)
    if not root.is_dir():
        raise InputError(f"{root} {'is not a folder' if root.exists() else 'does not exist'}", [root])
    return root.resolve()


def _read_folder(root: Path, progress: Progress | None) -> tuple[dict[Path, StoredGenres], list[Skipped]]:
    paths, skipped = _audio_files(root)
    stored = {}
    for done, path in enumerate(paths):
        if progress:
            progress(done, len(paths))
        try:
            genres = read_genres(root / path)
            if any(len(value) > MAX_TAG_LENGTH for value in genres.values):
                raise InputError(f"its genre is longer than {MAX_TAG_LENGTH:,} characters")
            stored[path] = genres
        except (InputError, OSError) as error:
            skipped.append(Skipped.because_of(path, error))
    return stored, skipped


def _audio_files(root: Path) -> tuple[list[Path], list[Skipped]]:
    """Links are not followed, so nothing outside the folder can change."""
    found: list[Path] = []
    skipped: list[Skipped] = []

    def unreadable(error: OSError) -> None:
        skipped.append(Skipped.because_of(Path(error.filename).relative_to(root), error))

    for parent, folders, files in os.walk(root, onerror=unreadable):
        above = Path(parent).relative_to(root)
        # macOS leaves a `._` file beside each real one on foreign drives.
        audio = [name for name in files if name.lower().endswith(SUFFIXES) and not name.startswith("._")]
        for name in (*folders, *audio):
            if Path(parent, name).is_symlink():
                skipped.append(Skipped(above / name, "it is a symbolic link"))
            elif Path(parent, name).is_file():
                found.append(above / name)
    return sorted(found), skipped
