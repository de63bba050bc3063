"""Carrying out a plan, and undoing it."""

import errno
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from genrebridge.errors import InputError
from genrebridge.files import PathLike
from genrebridge.tagging.audio_files import StoredGenres, same_genres, write_genres
from genrebridge.tagging.journal import Journal
from genrebridge.tagging.planning import Change, Plan
from genrebridge.tagging.scanning import Progress, Skipped, list_folder
from genrebridge.tagging.workers import results_of, worker_count

_Act = Callable[[Path, Change], bool]  # says whether it changed the file
_BATCH_FILES = 10  # few, since Ctrl-C waits for them


@dataclass(frozen=True)
class Outcome:
    """The changes that were made or undone, and the files that were left as they were."""

    done: tuple[Change, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    journals: tuple[Path, ...] = ()  # where old genres are still on record


def apply_plan(plan: Plan, progress: Progress | None = None, *, in_parallel: bool = False) -> Outcome:
    """Record the old genres, then change the files. `undo` works from wherever this stops.

    With `in_parallel`, other processes share the files of a large folder.
    """
    _remove(plan.folder, plan.leftovers)
    if not plan.changes:
        return Outcome()
    journal = Journal.start(plan.folder, plan.changes)
    done, skipped, _ = _for_each(plan.folder, plan.changes, _write, progress, in_parallel)
    if not done:
        journal.remove()
        return Outcome((), tuple(skipped))
    return Outcome(tuple(done), tuple(skipped), (journal.mark("finished"),))


def undo(folder: PathLike, progress: Progress | None = None, *, in_parallel: bool = False) -> Outcome:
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
        done, skipped, may_pass = _for_each(root, journal.changes(), _restore, progress, in_parallel)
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
    write_genres(path, StoredGenres(change.new), expected=change.old)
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
    root: Path, changes: Sequence[Change], act: _Act, progress: Progress | None, in_parallel: bool
) -> tuple[list[Change], list[Skipped], bool]:
    """The changes acted on, the files skipped, and whether a fault may pass, such as a permission."""
    done, skipped, may_pass = [], [], False
    count = worker_count(len(changes))
    workers = count if in_parallel and count > 1 else 0
    bare = [replace(change, answers=()) for change in changes]  # so that no worker imports the translator
    with results_of(partial(_attempt, act, root), bare, workers, at_a_time=_BATCH_FILES) as results:
        for number, change in enumerate(changes):
            if progress:
                progress(number, len(changes))
            result = next(results)
            if isinstance(result, OSError) and result.errno in (errno.ENOSPC, errno.EDQUOT):
                raise InputError(
                    f"the disk is full: stopped at {change.path}, file {number + 1:,} of {len(changes):,}. "
                    "No file is damaged. Free some space, then run again or --undo",
                    [change.path],
                ) from result
            if isinstance(result, Exception):
                may_pass |= isinstance(result, OSError)
                skipped.append(Skipped.because_of(change.path, result))
            elif result:
                done.append(change)
    return done, skipped, may_pass


def _attempt(act: _Act, root: Path, change: Change) -> bool | Exception:
    try:
        path = (root / change.path).resolve()
        return act(path, change) if path.is_relative_to(root) else InputError("it is outside the folder")
    except (InputError, OSError) as error:
        return error
