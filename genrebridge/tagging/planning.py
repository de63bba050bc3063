"""Working out what a run would change. Nothing here writes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from genrebridge.files import PathLike
from genrebridge.tagging.audio_files import HARD_LINKED, StoredGenres, Track
from genrebridge.tagging.doubts import Sureness, sureness
from genrebridge.tagging.formats.tag import LIST_SEPARATOR, Genres
from genrebridge.tagging.rewriting import Conventions, Rewrite, Rewriter
from genrebridge.tagging.scanning import Progress, Scan, Skipped, scan_folder

if TYPE_CHECKING:
    from genrebridge.bridge import Bridge
    from genrebridge.translation.assignment import AssignOptions
    from genrebridge.translation.translator import Translation

Counted = tuple[tuple[str, int], ...]  # genres and their numbers of files, the commonest first

_DISC_FOLDER = re.compile(r"(?:cd|dis[ck])[ _-]*\d+\b.*", re.IGNORECASE)


@dataclass(frozen=True)
class Change:
    path: Path  # from the folder
    old: StoredGenres
    new: Genres
    answers: "tuple[Translation, ...]" = field(default=(), compare=False)


@dataclass(frozen=True)
class Plan:
    """The changes, and how many files stay as they are, for each reason."""

    folder: Path
    changes: tuple[Change, ...]
    already_right: int = 0
    no_genre: int = 0
    no_match: int = 0
    unmatched: Counted = ()  # the genres that give no tag
    dropped: Counted = ()  # those of them that the changes remove
    skipped: tuple[Skipped, ...] = ()
    dissenting: tuple[Skipped, ...] = ()  # further tags in a file, which keep genres of their own
    leftovers: tuple[Path, ...] = ()  # the unfinished copies of a run that was killed
    sureness: Sureness = field(default_factory=Sureness)


def plan_retag(
    folder: PathLike,
    bridge: "Bridge",
    options: "AssignOptions | None" = None,
    *,
    lang: str | None = None,
    system: str | None = None,
    paths: bool = False,
    add: bool = False,
    drop_unmatched: bool = False,
    separator: str | None = None,
    per_album: bool = False,
    progress: Progress | None = None,
) -> Plan:
    """What `bridge` would make of the genres below `folder`. `Conventions` describes the choices."""
    from genrebridge.translation.assignment import AssignOptions

    conventions = Conventions(lang, system, paths, add, drop_unmatched, separator)
    rewriter = Rewriter(bridge, options or AssignOptions(), conventions)
    with scan_folder(folder, with_albums=per_album) as scan:
        return plan_scan(scan, rewriter, progress)


def plan_scan(scan: Scan, rewriter: Rewriter, progress: Progress | None = None) -> Plan:
    """Tracks whose album was read get their album's genres."""
    tracks, skipped = _read(scan, progress)
    rewriter.prepare(track.genres.values for track in tracks.values())
    of_album = dict(_album_rewrites(tracks, rewriter))
    changes, dissenting = [], []
    kept: Counter[str] = Counter()
    unmatched: Counter[str] = Counter()
    dropped: Counter[str] = Counter()
    for name, (old, _, is_hard_linked) in tracks.items():
        alone = rewriter.track(old.values)
        rewrite = of_album.get(name, alone)
        unmatched.update(alone.unmatched)
        dissenting += [
            Skipped(Path(name), f"its {tag.name} tag has another genre, {LIST_SEPARATOR.join(tag.genres)!r}")
            for tag in old.dissenting
        ]
        if not rewrite.genres:
            kept["no match" if "".join(old.values).strip() else "no genre"] += 1
        elif not rewrite.changes(old.values):
            kept["right"] += 1
        elif is_hard_linked:
            skipped.append(Skipped(Path(name), HARD_LINKED))
        else:
            changes.append(Change(Path(name), old, rewrite.genres, rewrite.answers))
            dropped.update(genre for genre in alone.unmatched if genre in rewrite.dropped)
    return Plan(
        scan.listing.root,
        tuple(changes),
        kept["right"],
        kept["no genre"],
        kept["no match"],
        _commonest_first(unmatched),
        _commonest_first(dropped),
        tuple(sorted(skipped, key=lambda one: one.path)),
        tuple(dissenting),
        tuple(scan.listing.leftovers),
        sureness(changes, rewriter),
    )


def _read(scan: Scan, progress: Progress | None) -> tuple[dict[str, Track], list[Skipped]]:
    tracks, skipped, names = {}, list(scan.listing.skipped), scan.listing.audio
    for done, (name, track) in enumerate(zip(names, scan.tracks, strict=True)):
        if progress:
            progress(done, len(names))
        if isinstance(track, str):
            skipped.append(Skipped(Path(name), track))
        else:
            tracks[name] = track
    return tracks, skipped


def _album_rewrites(tracks: Mapping[str, Track], rewriter: Rewriter) -> Iterator[tuple[str, Rewrite]]:
    """An album is a title and an album artist or, where there is none, a title and a folder."""
    albums: dict[tuple[str, str | Path], list[str]] = defaultdict(list)
    for name, track in tracks.items():
        if track.album:
            title, artist = (text.strip().casefold() for text in track.album)
            folder = Path(name).parent
            albums[
                title, artist or (folder.parent if _DISC_FOLDER.fullmatch(folder.name) else folder)
            ].append(name)
    for names in albums.values():
        rewrite = rewriter.album([tracks[name].genres.values for name in names])
        yield from ((name, rewrite) for name in names)


def _commonest_first(counts: Counter[str]) -> Counted:
    return tuple(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))
