"""Keeps git's status current by asking git only about the files that have changed."""

import os
from collections.abc import Container
from pathlib import Path

from zag_audit.core.files import stamp_of
from zag_audit.runtime.git.inspection import GitStatus, ReadOnlyGit, UnsavedFile
from zag_audit.runtime.git.paths import OWN_FOLDER, is_work_path, lies_in
from zag_audit.runtime.hosts.watcher import TreeWatcher

_MOST_PATHS = 50
_NOT_FOR_STATUS = ("objects", "lfs", "logs", "modules", "worktrees", OWN_FOLDER)


class StatusCache:
    """A cache of git's status. It asks about the whole work tree whenever the watcher leaves any doubt.

    `is_sealed` says that commands can make no hard link outside the workspace, where no watch would see it.
    """

    def __init__(self, repository: ReadOnlyGit, watcher: TreeWatcher, *, is_sealed: bool) -> None:
        self._repository, self._watcher, self._is_sealed = repository, watcher, is_sealed
        self._status: GitStatus | None = None
        self._settings: object = None
        self.is_fresh = False
        """Whether git looked at the whole work tree for the last status."""
        self.has_outside_links = False
        """Whether a file is known to have a hard link outside the workspace. Then nothing is cached."""
        root, (_, own, shared) = repository.root, repository.place
        self._inside = f"{root}/"
        self._git = tuple(f"{folder}/" for folder in (own, shared) if root in folder.parents)
        for folder in {own, shared}:
            if not folder.is_relative_to(root):
                watcher.include(folder, without=_NOT_FOR_STATUS)
            elif folder != root:
                watcher.mute(folder / OWN_FOLDER)

    def now(self, *, after_command: bool, digested: Container[str] = ()) -> GitStatus:
        """Return git's status as it is now. Raise GitQueryError if git fails.

        A file that was written may be listed as unsaved although it equals the committed one, and its entry
        may be out of date. But after a command, no such file is added unless the caller has `digested` it.
        """
        old, self._status = self._status, None
        changed, settings = self._watcher.take_changes(), self._current_settings()
        paths = None
        if old and changed is not None and settings == self._settings and not self.has_outside_links:
            paths = self._to_ask(old, changed, after_command)
        if old is None or paths is None:
            status = self._repository.status()
        else:
            status = self._amended(old, paths, [p for p in paths if p in digested or not after_command])
        self._status, self._settings, self.is_fresh = status, settings, paths is None
        return status

    def _amended(self, status: GitStatus, paths: set[str], digested: list[str]) -> GitStatus:
        """Return a status with the news of `paths`. Git need not compare the `digested` ones."""
        if digested:
            listed = dict.fromkeys(self._repository.unignored(digested), UnsavedFile())
            status, paths = status._replace(unsaved=status.unsaved | listed), paths - listed.keys()
        if not paths:
            return status
        new = self._repository.status(sorted(paths))
        return GitStatus(new.head, status.unsaved | new.unsaved, status.unseen - paths | new.unseen)

    def _to_ask(self, old: GitStatus, changed: set[str], after_command: bool) -> set[str] | None:
        """Return the paths whose status may differ from `old`, or None if any may."""
        unwatched = self._watcher.unwatched
        # 1. Git's own files, and rules above the root, bear on every path.
        places = changed | unwatched
        if self._repository.prefix or not all(map(self._is_in_work_tree, places)):
            return None
        # 2. Only an ignored folder may lack a watch. Even there, a command can write through a hard link.
        if not all(lies_in(folder.removeprefix(self._inside), old.unseen) for folder in unwatched):
            return None
        if after_command and (unwatched or not self._is_sealed):
            return None
        # 3. Files such as .gitignore bear on others. Git does not look inside what it ignores.
        paths = {path.removeprefix(self._inside) for path in changed}
        if any(step.lower().startswith(".git") and step != ".github" for p in paths for step in p.split("/")):
            return None
        paths -= old.unsaved.keys()
        paths = {p for p in paths if is_work_path(p) and not lies_in(p.rpartition("/")[0], old.unseen)}
        ignores_case = dict(self._repository.config()).get("core.ignorecase", "false") != "false"
        return None if len(paths) > _MOST_PATHS or (paths and ignores_case) else paths

    def _is_in_work_tree(self, path: str) -> bool:
        return path.startswith(self._inside) and not f"{path}/".startswith(self._git)

    def _current_settings(self) -> object:
        """Return git's settings, with the state of the user's own files of ignore rules and attributes."""
        config = self._repository.config()
        usual = os.path.join(os.environ.get("XDG_CONFIG_HOME") or "~/.config", "git")  # noqa: PTH118
        files = [f"{usual}/ignore", f"{usual}/attributes"]
        files += (value for key, value in config if key in ("core.excludesfile", "core.attributesfile"))
        paths = (Path(self._inside, os.path.expanduser(file)) for file in files)  # noqa: PTH111
        return config, [stamp_of(path) for path in paths]
