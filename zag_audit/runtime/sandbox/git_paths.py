"""Finds the git folders, settings and index entries that a sandbox must show, protect or imitate.

An agent can write in the workspace, so nothing that a file there says is trusted without a check.
"""

import os
import re
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from zag_audit.core.files import stamp_of
from zag_audit.core.git import SANDBOX_PLANNING, GitRunner, split_fields
from zag_audit.core.git_files import claimed_git_folder
from zag_audit.runtime.git.inspection import GitQueryError, repository_at
from zag_audit.runtime.hosts import files
from zag_audit.runtime.hosts.watcher import TreeWatcher
from zag_audit.runtime.sandbox.environment import real_path, trusted_program
from zag_audit.runtime.sandbox.history import DeniedHistory
from zag_audit.runtime.sandbox.restrictions import nested_git_folders

_CARRIED_OVER = ("user.name", "user.email", "init.defaultbranch", "core.autocrlf", "safe.directory")
_REDIRECTS = ("commondir", "config.worktree")
_CREDENTIAL = re.compile(
    r"(?im)(?<=://)[^\s/\"]*:[^\s/\"]*@|(?:(?<=https://)|(?<=http://))[^\s/\"]+@|\bextraheader\s*=.*"
)
_SPECIAL = re.compile(r"[][*?\\ ]")
_INDEX_ENTRY = re.compile(rb"([^\0]+)\0.*\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+).*\n")


class IndexedStat(NamedTuple):
    """The size and modification time in git's index, which git compares to see if a file changed."""

    size: int
    nanoseconds: int


class _Setting(NamedTuple):
    scope: str
    origin: str
    key: str
    value: str


class SandboxGitPaths:
    """The sandbox planner's queries about the workspace's repository.

    The parameter `folders` of each method is the result of `git_folders`.
    """

    def __init__(self, watcher: TreeWatcher, home: Path, env: Mapping[str, str]) -> None:
        self._watcher = watcher
        self._root = root = watcher.root
        self._home = home
        self._env = env
        self._git = trusted_program("git", env, root)
        self._histories: dict[Path, DeniedHistory] = {}
        self._nested: list[Path] | None = None
        self._answers: dict[str, tuple[object, bytes]] = {}

    def git_folders(self) -> list[Path]:
        """Return the work tree's own git folder, and then the common one if that is another."""
        root, entry = self._root, self._root / ".git"
        own = real_path(claimed_git_folder(root, _text))
        if own == root or not os.access(f"{own}/", os.F_OK):
            return []
        if own.is_relative_to(root):
            return [own]
        # A folder outside counts only if it points back: that of a linked work tree, or of a submodule.
        if own.parent.name == "worktrees" and real_path(own / _text(own / "gitdir").strip()) == entry:
            return [own, own.parent.parent]
        return (
            [own] if root in (real_path(own / tree) for tree in _values(own / "config", "worktree")) else []
        )

    def control_files(self, folders: Sequence[Path]) -> Iterator[Path]:
        """Yield the files by which git could be made to run a program later, outside the sandbox."""
        if (self._root / ".git").is_file():
            yield self._root / ".git"
        trees = [self._root / path for path in _values(self._root / ".gitmodules", "path")]
        for folder in _with_inner_folders(folders):
            yield from (folder / name for name in ("config", "hooks", "gitdir", *_REDIRECTS))
            trees += (folder / path for path in _values(folder / "config", "worktree"))
        for entry in (tree / ".git" for tree in trees):
            yield from (entry / "config", entry / "hooks") if os.access(f"{entry}/", os.F_OK) else (entry,)
        for origin in {setting.origin for setting in self._settings(folders)}:
            if origin.startswith("file:"):
                yield self._root / origin.removeprefix("file:")

    def histories(self, folders: Sequence[Path], *, with_nested: bool) -> list[DeniedHistory]:
        """Return a `DeniedHistory` for each git object store that a command could see."""
        root = self._root
        if with_nested and self._nested is None:
            self._nested = nested_git_folders(self._watcher)
        trees = {folder: folder.parent for folder in self._nested or ()} | dict.fromkeys(folders[-1:], root)
        for top in tuple(trees):
            for folder in _with_inner_folders([top]):
                for place in _values(folder / "config", "worktree"):  # a submodule
                    trees.setdefault(folder, real_path(folder / place))
        for folder, tree in trees.items():
            if folder not in self._histories:
                index = (folders[0] if folder in folders else folder) / "index"
                if not tree.is_relative_to(root):  # it is checked out in the main work tree
                    main = folders[-1].parent if folders else root
                    tree = root / tree.relative_to(main) if tree.is_relative_to(main) else root
                self._histories[folder] = DeniedHistory(self._git or os.devnull, folder, root, tree, index)
        return [each for each in self._histories.values() if each.store.objects.is_dir()]

    def hook_folders(self, folders: Sequence[Path]) -> list[Path]:
        """Return the default hooks folder, and each folder that `core.hooksPath` names."""
        if not folders:
            return []
        named = [each.value for each in self._settings(folders) if each.key == "core.hookspath"]
        named += _values(folders[-1] / "config", "hookspath")  # git passes over a damaged repository
        return [
            path for path in (folders[-1] / "hooks", *map(self._config_path, named)) if path != self._root
        ]

    def absent_redirects(self, folders: Sequence[Path]) -> list[Path]:
        """Return the paths, not yet existing, at which a new file would make git read other settings."""
        paths = (folder / name for folder in _with_inner_folders(folders) for name in _REDIRECTS)
        return [path for path in paths if not os.path.lexists(path)]

    def home_files(
        self, folders: Sequence[Path], hidden: Sequence[Path], *, with_stand_ins: bool, with_fixed_packs: bool
    ) -> dict[str, bytes]:
        """Return the git config and ignore file for a command's home folder, by name.

        They hold the harmless part of the user's global settings, and what the sandbox itself needs.
        """
        own = [each for each in self._settings(folders) if each.scope == "global"]
        # Where an agent could have written the setting, it could name a hidden file.
        trusted = [
            each for each in own if not Path(each.origin.removeprefix("file:")).is_relative_to(self._root)
        ]
        pairs = [(each.key, each.value) for each in own if each.key in _CARRIED_OVER]
        if with_stand_ins:  # a stand-in can match the index only in size and modification time
            pairs += [("core.checkstat", "minimal"), ("core.trustctime", "false")]
        if with_fixed_packs:  # new objects must stay loose
            pairs += [("gc.auto", "0"), ("maintenance.auto", "false"), ("fetch.unpacklimit", str(2**30))]
        usual = Path(self._env.get("XDG_CONFIG_HOME") or self._home / ".config", "git/ignore")
        ignored = [
            usual,
            *(self._config_path(each.value) for each in trusted if each.key == "core.excludesfile"),
        ][-1]
        patterns = _text(ignored if ignored.is_relative_to(self._root) else real_path(ignored))
        for path in hidden:  # or `git add -A` would fail at a hidden file that is untracked
            inner = takewhile(self._root.__ne__, path.parents)
            tree = next((each for each in inner if os.access(each / ".git", os.F_OK)), self._root)
            patterns += "\n" + anchored(str(path.relative_to(tree)))
        texts = {".gitconfig": "".join(_as_config(*pair) for pair in pairs), ".config/git/ignore": patterns}
        return {name: os.fsencode(text) for name, text in texts.items() if text}

    def indexed(self, folders: Sequence[Path], paths: Sequence[Path]) -> dict[Path, IndexedStat]:
        """Return the indexed size and time of each tracked file at or below the paths."""
        if not (folders and paths):
            return {}
        listing = self._cached_output(
            folders[0] / "index", "ls-files", "-z", "--debug", "--", *map(str, paths)
        )
        return {
            self._root / os.fsdecode(name): IndexedStat(int(size), int(seconds) * 10**9 + int(rest))
            for name, seconds, rest, size in _INDEX_ENTRY.findall(listing)
        }

    def settle_index(self, folders: Sequence[Path], indexed: Mapping[Path, IndexedStat]) -> None:
        """Rewrite git's index, after a wait, if a file that the sandbox hides is as new as the index.

        Git would read such a file again, and fail on the unreadable dummy that the sandbox shows in its
        place.
        """
        newest = max((each.nanoseconds // 10**9 for each in indexed.values()), default=0)
        with suppress(OSError, GitQueryError):
            if newest and int((folders[0] / "index").stat().st_mtime) <= newest <= time.time():
                time.sleep(max(0, newest + 1.02 - time.time()))
                if repository := repository_at(self._root):
                    repository.renew_index()

    def refresh(self, folders: Sequence[Path], paths: Sequence[Path]) -> None:
        """Rewrite git's index if it lacks the modification time of a file that the sandbox hides.

        Git notes no size or time for a file that it did not write. The dummy that the sandbox shows in the
        file's place needs both, to look unchanged.
        """
        if lacks_times(self.indexed(folders, paths)) and (repository := repository_at(self._root)):
            with suppress(GitQueryError):
                repository.renew_index()

    def _settings(self, folders: Sequence[Path]) -> list[_Setting]:
        config = (folders[-1] if folders else self._root / ".git") / "config"
        return _parsed_settings(self._cached_output(config, "config", "-lz", "--show-scope", "--show-origin"))

    def _config_path(self, value: str) -> Path:
        return self._home / value[2:] if value.startswith("~/") else self._root / value

    def _cached_output(self, source: Path, command: str, *arguments: str) -> bytes:
        """Return a git command's output, cached until the file `source` changes."""
        state = arguments, stamp_of(source)
        if command not in self._answers or self._answers[command][0] != state:
            self._answers[command] = state, self._run(command, *arguments)
        return self._answers[command][1]

    def _run(self, *arguments: str) -> bytes:
        if not self._git:
            return b""
        try:
            return GitRunner(SANDBOX_PLANNING, self._root, self._git, self._env).run(*arguments).stdout
        except (OSError, subprocess.TimeoutExpired):
            return b""


def without_credentials(controls: Sequence[Path]) -> dict[Path, bytes]:
    """Return the text of each git config file that has a login in an address or a header, less that login."""
    configs = set(map(real_path, filter(os.path.isfile, controls)))
    found = {path: _CREDENTIAL.subn("", _text(path)) for path in configs}
    return {path: os.fsencode(text) for path, (text, count) in found.items() if count}


def lacks_times(indexed: Mapping[Path, IndexedStat]) -> bool:
    """Return whether any of the index entries has no modification time."""
    return not all(each.nanoseconds for each in indexed.values())


def escaped(path: str) -> str:
    """Return the pattern by which git matches only this path."""
    return _SPECIAL.sub(r"\\\g<0>", path).replace("\n", "?")


def anchored(path: str) -> str:
    """Return the git pattern that matches this path only from the top of the work tree."""
    return f"/{escaped(path)}"


def is_sparse(common: Path, own: Path) -> bool:
    """Return whether the user has made a work tree a sparse checkout."""
    values = _values(common / "config", "sparsecheckout") + _values(own / "config.worktree", "sparsecheckout")
    return bool(values) and values[-1].lower() in ("true", "yes", "on", "1")


@lru_cache(maxsize=8)
def _parsed_settings(listing: bytes) -> list[_Setting]:
    words = split_fields(listing)
    rows = zip(words[::3], words[1::3], words[2::3], strict=False)
    return [_Setting(scope, origin, *pair.partition("\n")[::2]) for scope, origin, pair in rows]


def _with_inner_folders(folders: Sequence[Path]) -> Iterator[Path]:
    """Yield the common git folder, and those of linked work trees and submodules inside it."""
    for top in folders[-1:]:
        for folder, inner, names in os.walk(top):
            if Path(folder) == top or "config" in names or "gitdir" in names:
                yield Path(folder)
                inner[:] = {"modules", "worktrees"}.intersection(inner)


def _text(file: Path) -> str:
    """Return a file's text, or "" if it cannot be read or its path has a link."""
    if not os.path.lexists(file):  # most are not there, and a careful read takes many calls to learn that
        return ""
    try:
        return os.fsdecode(files.read("/", str(file).lstrip("/"), 2**20)).replace("\0", "")
    except OSError:
        return ""


def _values(file: Path, key: str) -> list[str]:
    """Return each value of `key` in a git config file, whatever its section, without running git."""
    return re.findall(rf'^[ \t]*{key} *= *"?(.+?)"?$', _text(file), re.MULTILINE | re.IGNORECASE)


def _as_config(key: str, value: str) -> str:
    section, name = key.split(".")
    quoted = value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'[{section}]\n{name} = "{quoted}"\n'
