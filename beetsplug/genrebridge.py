"""The beets plug-in: `beet genrebridge [QUERY]`, and a stage of the importer.

`beetsplug` is a namespace package that beets shares with its plug-ins, so it has no `__init__.py`.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from optparse import Values
from pathlib import Path
from typing import TYPE_CHECKING, Any

import confuse
from beets import plugins, ui
from beets.library import Album, Item, Library
from beets.ui import UserError  # type: ignore[attr-defined]  # where all versions of beets have it

from genrebridge.errors import GenrebridgeError

if TYPE_CHECKING:
    from genrebridge.bridge import Bridge
    from genrebridge.tagging import Rewriter

Genres = tuple[str, ...]
Change = tuple[Item | Album, Genres]

_FIELD = "genres" if "genres" in Item._fields else "genre"  # older versions of beets keep one text
_LAST_CHANGE = "genrebridge_undo"  # a flexible field, with the genres before and after as JSON

# Each setting, and its type. They are those of `genrebridge retag`.
_ASSIGNING = {
    "min_confidence": float,
    "threshold": float,
    "max_tags": int,
    "depth": int,
    "ancestors": bool,
    "fallback": str,
}
_CONVENTIONS = {
    "lang": str,
    "system": str,
    "paths": bool,
    "add": bool,
    "drop_unmatched": bool,
    "separator": str,
}


class GenrebridgePlugin(plugins.BeetsPlugin):
    def __init__(self) -> None:
        super().__init__()
        self.config.add({"auto": False, "per_album": False, "sources": [], "decisions": []})
        self.config.add(dict.fromkeys(["target", "bridge", *_ASSIGNING, *_CONVENTIONS]))
        if self.config["auto"].get(bool):
            self.register_listener("pluginload", self._join_importer)
            self.register_listener("import_begin", self._check_settings)

    def commands(self) -> list[ui.Subcommand]:
        command = ui.Subcommand("genrebridge", help="translate genres into your own list")
        command.parser.add_album_option()
        command.parser.add_option("-p", "--pretend", action="store_true", help="only show the changes")
        command.parser.add_option("--undo", action="store_true", help="take back each track's last change")
        command.func = self._run
        return [command]

    def _join_importer(self) -> None:
        """Stages run in the order of the `plugins` setting. Queued behind lastgenre's own, this follows it."""
        lastgenre = (plugin for plugin in plugins.find_plugins() if plugin.name == "lastgenre")
        next(lastgenre, self).import_stages.append(self._imported)

    def _check_settings(self, **_: object) -> None:
        """A mistake stops the import before anything is added."""
        with _as_user_errors():
            self._rewriter.prepare([])

    def _imported(self, _: object, task: Any) -> None:
        items = list(task.album.items()) if task.is_album else [task.item]
        with _as_user_errors():
            for model, genres in list(self._translations(items)):
                _set_genres(model, genres, undoable=True)
                _store(model, write=False)  # the importer writes the files

    def _run(self, library: Library, options: Values, query: list[str]) -> None:
        if options.album:
            items = [item for album in library.albums(query) for item in album.items()]
        else:
            items = list(library.items(query))
        with _as_user_errors():
            changes = list(self._reversals(items) if options.undo else self._translations(items))
        for model, genres in changes:
            ui.print_(f"{model}: {'; '.join(_genres(model))} -> {'; '.join(genres)}")
            if not options.pretend:
                _set_genres(model, genres, undoable=not options.undo)
                _store(model, write=ui.should_write())
        tracks = sum(isinstance(model, Item) for model, _ in changes)
        self._log.info(
            "{} {} of {} tracks", "would change" if options.pretend else "changed", tracks, len(items)
        )

    def _translations(self, items: Sequence[Item]) -> Iterator[Change]:
        rewriter, per_album = self._rewriter, self.config["per_album"].get(bool)
        rewriter.prepare(map(_genres, items))
        for group in _groups(items, whole_albums=per_album):
            if per_album and isinstance(group[-1], Album):
                tracks = [_genres(model) for model in group[:-1]]
                rewrites = [rewriter.album([*tracks, _genres(group[-1])])] * len(group)
            else:
                rewrites = [rewriter.track(_genres(model)) for model in group]
            for model, rewrite in zip(group, rewrites, strict=True):
                if rewrite.changes(_genres(model)):
                    yield model, rewrite.genres
        unmatched = Counter(genre for item in items for genre in rewriter.track(_genres(item)).unmatched)
        if unmatched:
            self._log.info("no match for {}", ", ".join(f"{g!r} ({n})" for g, n in unmatched.most_common(10)))

    def _reversals(self, items: Sequence[Item]) -> Iterator[Change]:
        for group in _groups(items, whole_albums=self.config["per_album"].get(bool)):
            for model in group:
                if record := _own(model, _LAST_CHANGE):
                    old, new = json.loads(record)
                    if "; ".join(new) == "; ".join(_genres(model)):
                        yield model, tuple(old)
                    else:
                        self._log.warning("skipped {}: its genre has been edited since", model)

    @cached_property
    def _rewriter(self) -> "Rewriter":
        from genrebridge.tagging import Conventions, Rewriter
        from genrebridge.translation.assignment import AssignOptions

        options, conventions = self._settings(_ASSIGNING), self._settings(_CONVENTIONS)
        return Rewriter(self._bridge(), AssignOptions(**options), Conventions(**conventions))

    def _settings(self, types: dict[str, type]) -> dict[str, Any]:
        return {
            key: self.config[key].get(kind)
            for key, kind in types.items()
            if self.config[key].get() is not None
        }

    def _bridge(self) -> "Bridge":
        from genrebridge.bridge import Bridge

        saved, target, sources = (self._files(key) for key in ("bridge", "target", "sources"))
        if len(saved) + len(target) != 1 or (saved and sources):
            raise UserError("genrebridge: set one `target` or one saved `bridge` in beets' configuration")
        bridge = Bridge.load(saved[0]) if saved else Bridge.build(sources or None, target[0])
        for file in self._files("decisions"):
            bridge = bridge.with_decisions(file)
        return bridge

    def _files(self, key: str) -> list[str]:
        """One path or several, from beets' folder. A bare name that is no file there, such as `id3v1`, stays."""
        view = self.config[key]
        views = list(view.sequence()) if isinstance(view.get(), list) else [view] if view.get() else []
        paths = ((each.as_str(), each.get(confuse.Filename())) for each in views)
        return [name if name.isalnum() and not Path(path).is_file() else path for name, path in paths]


def _groups(items: Sequence[Item], *, whole_albums: bool) -> Iterator[list[Item | Album]]:
    """The tracks of each album, and after them the album itself if they are all there."""
    by_album: dict[int, list[Item]] = {}
    for item in items:
        if item.album_id:
            by_album.setdefault(item.album_id, []).append(item)
        else:
            yield [item]
    for chosen in by_album.values():
        album = chosen[0].get_album()
        tracks = list(album.items()) if album else []
        yield [*tracks, album] if album and (whole_albums or len(tracks) == len(chosen)) else [*chosen]


def _own(model: Item | Album, field: str) -> Any:
    """A track's field, and never its album's."""
    return model.get(field, with_album=False) if isinstance(model, Item) else model.get(field)


def _genres(model: Item | Album) -> Genres:
    value = _own(model, _FIELD) or ()
    return (value,) if isinstance(value, str) else tuple(value)


def _set_genres(model: Item | Album, genres: Genres, *, undoable: bool) -> None:
    if undoable:
        model[_LAST_CHANGE] = json.dumps([_genres(model), genres], ensure_ascii=False)
    else:
        del model[_LAST_CHANGE]
    model[_FIELD] = list(genres) if _FIELD == "genres" else "; ".join(genres)


def _store(model: Item | Album, *, write: bool) -> None:
    if isinstance(model, Album):
        model.store(inherit=False)  # its tracks have genres of their own
    else:
        model.try_sync(write=write, move=False)


@contextmanager
def _as_user_errors() -> Iterator[None]:
    try:
        yield
    except (GenrebridgeError, OSError) as error:
        raise UserError(f"genrebridge: {error}") from error
