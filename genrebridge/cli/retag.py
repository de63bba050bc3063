"""`genrebridge retag`."""

from collections.abc import Iterable, Sequence, Sized
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from genrebridge.cli import options
from genrebridge.cli.printing import show_rows, tell
from genrebridge.cli.progress import shown_progress

if TYPE_CHECKING:
    from genrebridge.tagging import Change, Outcome, Plan, Skipped
    from genrebridge.tagging.planning import Counted

_MOST_NAMED = 10


def retag(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Music files, at any depth.")],
    target: options.Target = None,
    bridge: options.BridgeOption = None,
    write: Annotated[
        bool, typer.Option("--write", help="Change the files, and record the old genres.")
    ] = False,
    undo: Annotated[
        bool, typer.Option("--undo", help="Restore the genres from before the last --write.")
    ] = False,
    max_tags: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Genres for each file, at most.")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Climb to this level; 1 is the top.")
    ] = None,
    ancestors: Annotated[bool, typer.Option("--ancestors", help="Add each genre's ancestors.")] = False,
    threshold: Annotated[float | None, typer.Option(min=0, help="The least score to write.")] = None,
    fallback: Annotated[
        str | None, typer.Option(metavar="TAG", help="Replace genres that have no match.")
    ] = None,
    lang: Annotated[str | None, typer.Option(metavar="CODE", help="The language to write.")] = None,
    paths: Annotated[bool, typer.Option("--paths", help="Write the target's paths, not its labels.")] = False,
    add: Annotated[bool, typer.Option("--add", help="Keep the old genres, before the new.")] = False,
    drop_unmatched: Annotated[
        bool, typer.Option("--drop-unmatched", help="Remove genres with no match where others have one.")
    ] = False,
    separator: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Join a file's genres into one text with this.")
    ] = None,
    per_album: Annotated[
        bool, typer.Option("--per-album", help="Give all tracks of an album the same genres.")
    ] = False,
    decisions: options.Decisions = None,
    min_confidence: options.MinConfidence = None,
    sources: options.Sources = None,
    pivots: options.Pivots = None,
    mapping: options.MappingOption = None,
    encoder: options.EncoderOption = None,
    system: options.System = None,
    format: options.FormatOption = None,
) -> None:
    """Translate the genres of audio files. Without --write, only show what would change."""
    from genrebridge import tagging

    if undo:
        if write:
            raise typer.BadParameter("choose one of --write and --undo")
        with shown_progress() as report:
            outcome = tagging.undo(folder, partial(report, "Restoring"), in_parallel=True)
        rows = [(_name(one.path), "; ".join(one.new), "; ".join(one.old.values)) for one in outcome.done]
        _show(("file", "old", "new"), rows, format)
        _conclude(outcome, f"restored {_files(outcome.done)}")
        return

    conventions = tagging.Conventions(lang, system, paths, add, drop_unmatched, separator)
    with tagging.scan_folder(folder, with_albums=per_album, in_background=True) as scan:
        from genrebridge.translation.assignment import AssignOptions

        choices = AssignOptions(threshold, max_tags, depth, ancestors, fallback, min_confidence)
        opened = options.open_bridge(bridge, target, sources, pivots, mapping, encoder)
        for file in decisions or ():
            opened = opened.with_decisions(file)
        with shown_progress() as report:
            rewriter = tagging.Rewriter(opened, choices, conventions)
            plan = tagging.plan_scan(scan, rewriter, partial(report, "Reading"))
    if not write:
        _show_changes(plan.changes, format)
        _summarise(plan, written=False)
        tell(f"would change {_files(plan.changes)}{': add --write to do it' if plan.changes else ''}")
        return
    try:
        with shown_progress() as report:
            outcome = tagging.apply_plan(plan, partial(report, "Writing"), in_parallel=True)
    except KeyboardInterrupt:
        tell("stopped, with no file damaged: run again to finish, or use --undo")
        raise
    _show_changes(outcome.done, format)
    _summarise(plan, written=True)
    _conclude(
        outcome, f"changed {_files(outcome.done)}{': --undo restores the old genres' if outcome.done else ''}"
    )


def _show_changes(changes: Sequence["Change"], format: options.Format | None) -> None:
    """A file's confidence is that of its least sure answer."""
    rows = [
        (
            _name(change.path),
            "; ".join(change.old.values),
            "; ".join(change.new),
            round(min(answer.confidence or 0 for answer in change.answers), 3),
            "; ".join(answer.how or "" for answer in change.answers),
        )
        for change in changes
    ]
    _show(("file", "old", "new", "confidence", "how"), rows, format)


def _show(header: Sequence[str], rows: Sequence[Sequence[object]], format: options.Format | None) -> None:
    if rows or format not in (None, "table"):
        show_rows(header, rows, format)


def _summarise(plan: "Plan", *, written: bool) -> None:
    _list_skipped(plan.skipped)
    for file in plan.dissenting:
        tell(f"in {_name(file.path)}, {file.reason}, which stays")
    remove = "removed" if written else "would remove"
    if plan.leftovers:
        tell(f"{remove} {_files(plan.leftovers)} that a killed run left unfinished")
    answers, sure, doubts = plan.sureness
    if answers:
        tell(f"{sure:,} of {answers:,} answers are sure")
    if doubts:
        first = (f"{d.genre!r} -> {d.target} ({d.confidence:.2f}; {d.files:,})" for d in doubts[:_MOST_NAMED])
        tell(f"check first: {', '.join(first)}")
    if plan.unmatched:
        tell(f"no match for {_commonest(plan.unmatched)}{'' if plan.dropped else ': kept'}")
    if plan.dropped:
        tell(f"{remove} the unmatched {_commonest(plan.dropped)}")
    tell(
        f"left as they are: {plan.already_right:,} already right, {plan.no_match:,} with no match, "
        f"{plan.no_genre:,} with no genre, {len(plan.skipped):,} skipped"
    )


def _commonest(genres: "Counted") -> str:
    named = ", ".join(f"{genre!r} ({files:,})" for genre, files in genres[:_MOST_NAMED])
    return f"{named} and {len(genres) - _MOST_NAMED:,} more" if len(genres) > _MOST_NAMED else named


def _conclude(outcome: "Outcome", summary: str) -> None:
    _list_skipped(outcome.skipped)
    tell(summary)
    if outcome.skipped:
        record = "".join(f"; the old genres are in {_name(journal)}" for journal in outcome.journals)
        tell(f"could not change {_files(outcome.skipped)}{record}")
        raise typer.Exit(1)


def _list_skipped(files: Iterable["Skipped"]) -> None:
    for file in files:
        tell(f"skipped {_name(file.path)}: {file.reason}")


def _files(files: Sized) -> str:
    return "1 file" if len(files) == 1 else f"{len(files):,} files"


def _name(path: Path) -> str:
    """Old collections have file names that are not valid UTF-8."""
    return bytes(path).decode(errors="replace")
