"""Plans that need no bridge, for testing what happens to the files."""

from genrebridge.tagging import plan_scan, scan_folder
from genrebridge.tagging.rewriting import Rewrite


class _Lookup:
    def __init__(self, assign):
        self._assign = assign

    def prepare(self, tracks):
        pass

    def track(self, values):
        return Rewrite(tuple(self._assign(values)))


def plan_folder(folder, assign):
    with scan_folder(folder) as scan:
        return plan_scan(scan, _Lookup(assign))
