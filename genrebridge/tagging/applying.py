"""Carrying out a plan, and undoing it."""

import errno
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.tagging.audio_files import StoredGenres, read_genres, same_genres, write_genres
from genrebridge.tagging.journal import Journal
from genrebridge.tagging.planning import Change, Plan
from genrebridge.tagging.scanning import Progress, Skipped, list_folder


@dataclass(frozen=True)
class Outcome:
    """The changes that were made or undone, and the files that were left as they were."""

    done: tuple[Change, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    journals: tuple[Path, ...] = ()  # where old genres are still on record


def apply_plan(plan: Plan, progress: Progress | None = None) -> Outcome:
    """Record the old genres, then change the files one by one. `undo` works from wherever this stops."""
    _remove(plan.folder, plan.leftovers)
    if not plan.changes:
        return Outcome()
    journal = Journal.start(plan.folder, plan.changes)
    done, skipped, _ = _for_each(plan.folder, plan.changes, _write, progress)
    if not done:
        journal.remove()
        return Outcome((), tuple(skipped))
    return Outcome(tuple(done), tuple(skipped), (journal.mark("finished"),))


def undo(folder: PathLike, progress: Progress | None = None) -> Outcome:
    """Restore the genres from before the last run. Called again, it undoes the run before that."""
    listing = list_folder(folder)
    root = listing.root
    _remove(root, listing.leftovers)
    journals = Journal.of_last_run(root)
    if not journals:
        raise InputError(
            f"there is nothing to undo in {folder}: give the folder that --write was given", [folder]
        )
    restored: list[Change] = []
    left: list[Skipped] = []
    kept = []
    for journal in journals:
        done, skipped, may_pass = _for_each(root, journal.changes(), _restore, progress)
        restored += done
        left += skipped
        if may_pass:  # the next undo starts here again
            kept.append(journal.path)
            break
        if skipped:
            kept.append(journal.mark("undone"))
        else:
            journal.remove()
    return Outcome(tuple(restored), tuple(left), tuple(kept))


def _remove(root: Path, leftovers: Sequence[Path]) -> None:
    for path in leftovers:
        with suppress(OSError):  # the next run tries again
            (root / path).unlink()


def _write(path: Path, change: Change) -> bool:
    if read_genres(path) != change.old:
        raise InputError("its genre was edited after it was read")
    write_genres(path, StoredGenres(change.new))
    return True


def _restore(path: Path, change: Change) -> bool:
    if not path.exists():
        raise InputError("it has been moved or deleted")
    present = change.old.now_in(path)
    is_new = same_genres(present, change.new)
    if present == change.old.values or (same_genres(present, change.old.values) and not is_new):
        return False
    if not is_new:
        raise InputError("its genre has been edited since")
    write_genres(path, change.old)
    return True


def _for_each(
    root: Path, changes: Sequence[Change], act: Callable[[Path, Change], bool], progress: Progress | None
) -> tuple[list[Change], list[Skipped], bool]:
    """The changes acted on, the files skipped, and whether a fault may pass, such as a permission."""
    done, skipped, may_pass = [], [], False
    for number, change in enumerate(changes):
        if progress:
            progress(number, len(changes))
        try:
            path = (root / change.path).resolve()
            if not path.is_relative_to(root):
                raise InputError("it is outside the folder")
            if act(path, change):
                done.append(change)
        except (InputError, OSError) as error:
            if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise InputError(
                    f"the disk is full: stopped at {change.path}, after {len(done):,} of {len(changes):,} "
                    "files. No file is damaged. Free some space, then run again or --undo",
                    [change.path],
                ) from error
            may_pass |= isinstance(error, OSError)
            skipped.append(Skipped.because_of(change.path, error))
    return done, skipped, may_pass
