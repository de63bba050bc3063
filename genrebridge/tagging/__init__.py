"""Translating the genres in a folder of audio files, and undoing it. Needs the `audio` extra."""

from genrebridge.extras import needs_extra

with needs_extra("audio", "retag"):
    from genrebridge.tagging.applying import Outcome, apply_plan, undo
    from genrebridge.tagging.planning import Change, Plan, plan_retag, plan_scan
    from genrebridge.tagging.rewriting import Conventions, Rewriter
    from genrebridge.tagging.scanning import Skipped, scan_folder

__all__ = [
    "Change",
    "Conventions",
    "Outcome",
    "Plan",
    "Rewriter",
    "Skipped",
    "apply_plan",
    "plan_retag",
    "plan_scan",
    "scan_folder",
    "undo",
]
