"""The files whose text or names a git command will print, also from the history. Git itself says which.

Git is given only the options that select commits and files, so the query writes nothing and starts no
program. If the selection cannot be worked out, every file in the history counts.
"""

# ruff: noqa: PTH112, PTH118 - paths are text here
import os
import re
from pathlib import Path
from typing import NamedTuple

from zag_audit.core.errors import ZagError
from zag_audit.core.patterns import LazyPattern
from zag_audit.workspace.policy.shell.lines import UNKNOWN, Words

_SELECT_BY_VALUE = (
    *("-n", "-S", "-G", "--max-count", "--skip", "--since", "--after", "--until", "--before", "--author"),
    *("--committer", "--grep", "--diff-filter", "--diff-merges", "--glob", "--exclude"),
)
_OTHERS_WITH_A_VALUE = ("-o", "--output", "--output-directory", "--prefix", "--date", "-L", "-I", "-x", "-X")
_SELECTS = LazyPattern(
    r"-\d+|-[cgimEFP]|-[nSG].+|--(?:branches|tags|remotes|no-walk)(?:=.*)?"
    r"|--(?:all|reflog|walk-reflogs|not|cc|first-parent|(?:no-)?merges|follow|full-diff|full-history|root"
    r"|cached|staged|merge-base|all-match|invert-grep|regexp-ignore-case|pickaxe-(?:all|regex)|topo-order)"
    rf"|(?:{'|'.join(_SELECT_BY_VALUE[3:])})=.*"
)
_SELECTS_NAMES = LazyPattern(r"-[cdimouz]+|--(?:cached|deleted|modified|others|ignored|exclude-standard)")
_PATCH = LazyPattern(r"-[a-z]*[pu][a-z]*|-c|-[UL].*|--(?:patch|unified|cc|binary|\w+-diff|diff-merges).*")
_NO_PATCH = LazyPattern(r"-s|--(?:(?:short|num|dir)?stat|name-|quiet|no-patch|raw|summary|compact-).*")
_NAMES = ("--name-only", "-z", "--no-renames", "--no-relative", "--no-ext-diff", "--no-textconv")
_LOG = ("log", "--format=", "--no-show-signature", *_NAMES)
_LOGS = ("log", "whatchanged", "reflog")
_DIFFS = ("diff", "diff-index", "diff-files")
_SECONDS = 20


class _GitCall(NamedTuple):
    """A git command, split into its parts. An option and its value are one word."""

    folder: str
    action: str
    options: list[str]
    operands: list[str]
    paths: list[str]
    """The words after `--`."""

    def has(self, pattern: re.Pattern[str]) -> bool:
        """Return whether one of the options matches."""
        return any(map(pattern.fullmatch, self.options))


def _parse(words: Words, folder: str) -> _GitCall:
    rest = iter(words[1:])
    action = ""
    for word in rest:
        if word in ("-C", "-c", "--git-dir", "--work-tree", "--namespace"):
            value = next(rest, "")
            folder = os.path.join(folder, value) if word == "-C" and UNKNOWN not in value else folder
        elif word[:1] != "-":
            action = word
            break
    call = _GitCall(folder, action, [], [], [])
    for word in rest:
        if word == "--":
            call.paths.extend(rest)
        elif word in (*_SELECT_BY_VALUE, *_OTHERS_WITH_A_VALUE) and action not in ("ls-files", "grep"):
            call.options.append(f"{word}{'=' * (len(word) > 2)}{next(rest, '')}")
        elif (action, word) == ("archive", "--format"):
            next(rest, "")
        else:
            (call.options if word[:1] == "-" else call.operands).append(word)
    return call


def lists_names(words: Words) -> bool:
    """Return whether a git command prints the names of files, which another command could then read."""
    call = _parse(words, "")
    return call.action in ("ls-files", "ls-tree") or "--name-only" in call.options


def listed_files(words: Words, folder: str, root: Path) -> list[str]:
    """Return the absolute paths of the files whose names a git command prints."""
    query = _Query(call := _parse(words, folder), root)
    if call.action == "ls-files":
        return query.indexed(*filter(_SELECTS_NAMES.fullmatch, call.options), paths=call.operands)
    return (
        query.in_trees(call.operands[:1], call.operands[1:]) if call.action == "ls-tree" else query.changed()
    )


def shown_files(words: Words, folder: str, root: Path, *, after_add: bool) -> list[str]:
    """Return the absolute paths of the files whose text a git command prints or packs.

    `after_add` says that the same line runs `git add`, so that the files which git would stage count too.
    """
    query = _Query(call := _parse(words, folder), root)
    action, first = call.action, "".join(call.operands[:1])
    if action == "archive":
        return query.in_trees(call.operands[:1], call.operands[1:])
    if action == "grep":
        return query.in_trees(call.operands, [], may_be_words=True)
    if action in ("fast-export", "range-diff") or (action, first) == ("bundle", "create"):
        return query.in_history()
    if action == "cat-file" and any(each.partition("=")[0] == "--batch" for each in call.options):
        return query.in_history()
    if action == "cat-file":
        return [] if {"-t", "-s", "-e"} & set(call.options) else query.blobs()[0]
    by_default = action in ("show", "diff", "format-patch") and not call.has(_NO_PATCH)
    on_request = action in (*_LOGS, *_DIFFS, "show", "diff-tree") or (action, first) == ("stash", "show")
    is_verbose = action == "status" and bool({"-v", "-vv", "--verbose"} & set(call.options))
    found, others = query.blobs() if action == "show" else ([], call.operands)
    if (by_default or is_verbose or (on_request and call.has(_PATCH))) and (others or not call.operands):
        found += _Query(call._replace(operands=others), root).changed()
        found += query.indexed("--others", "--modified", "--exclude-standard") if after_add else []
    return found


class _Query:
    """The questions to git about one command. Each answer is a list of absolute paths."""

    def __init__(self, call: _GitCall, root: Path) -> None:
        self._call, self._root = call, root

    def changed(self) -> list[str]:
        """Return the files in the diffs or the commits that the command selects."""
        call = self._call
        action, operands = call.action, call.operands
        options = list(filter(_SELECTS.fullmatch, call.options))
        paths = [*call.paths, *(each.rpartition(":")[2] for each in call.options if each[:2] == "-L")]
        if action in (*_DIFFS, "status") or (action == "diff-tree" and operands[1:]):
            if "--no-index" in call.options:
                return [os.path.join(call.folder, path) for path in (*operands, *paths)]
            command = ["diff", *_NAMES, "--ignore-submodules=dirty", *["HEAD"] * (action == "status")]
        elif action == "stash":
            named = "".join(operands[1:2]) or "0"
            command, operands = [*_LOG, "-m", "-1"], [f"stash@{{{named}}}" if named.isdecimal() else named]
        elif action == "reflog":
            command, operands = [*_LOG, "-g"], [each for each in operands if each != "show"]
        else:
            command = ["show", *_LOG[1:]] if action in ("show", "diff-tree") else [*_LOG]
            if action == "format-patch" and not options and len(operands) == 1 and ".." not in operands[0]:
                operands = [f"{operands[0]}.."]
        arguments = [*options, *operands, *(["--", *paths] if paths else [])]
        is_known = UNKNOWN not in "".join(arguments) and "--stdin" not in call.options
        names = self._git(*command, *arguments, reads_files=command[0] == "diff") if is_known else None
        return self.in_history() if names is None else self._from_top(names)

    def in_history(self, *options: str) -> list[str]:
        """Return each file that any commit holds, within the command's paths."""
        paths = [] if UNKNOWN in "".join(self._call.paths) else self._call.paths
        return self._from_top(self._git(*_LOG, "--all", "--reflog", "-m", *options, "--", *paths))

    def in_trees(self, revisions: list[str], paths: list[str], *, may_be_words: bool = False) -> list[str]:
        """Return the files of some commits. With `may_be_words`, a word that names no commit is skipped."""
        paths, found = [*paths, *self._call.paths], []
        if UNKNOWN in "".join([*revisions[may_be_words:], *paths]):
            return self.in_history()
        for revision in revisions:
            commit, _, inner = revision.partition(":")
            if not self._git("rev-parse", "-q", "--verify", f"{commit}^{{tree}}"):
                found += [] if may_be_words else self.in_history()
                continue
            empty = (self._git("hash-object", "-t", "tree", "--stdin") or b"").decode().strip()
            within = [f":/{inner}"] if inner else paths or ["."]
            found += self._from_top(self._git("diff", *_NAMES, empty, commit, "--", *within))
        return found

    def indexed(self, *options: str, paths: list[str] | None = None) -> list[str]:
        """Return what `git ls-files` lists with these options."""
        given = [":/" if UNKNOWN in each else each for each in (*(paths or ()), *self._call.paths)]
        return self._from_top(
            self._git("ls-files", "-z", "--full-name", *options, "--", *given, reads_files=True)
        )

    def blobs(self) -> tuple[list[str], list[str]]:
        """Return the files that operands name as `REV:PATH` or by a blob's id, and the other operands."""
        found, others = [], []
        for word in self._call.operands:
            path = word.rpartition(":")[2] if ":" in word and word[:2] != ":/" else ""
            if path.startswith(("./", "../")):
                found.append(os.path.normpath(os.path.join(self._call.folder, path)))
            elif path and UNKNOWN not in path:
                found += self._from_top(os.fsencode(f"{path}\0"))
            elif UNKNOWN in word and self._call.action == "cat-file":
                found += self.in_history()
            elif len(word) > 3 and word.isalnum() and self._git("cat-file", "-t", word) == b"blob\n":
                found += self.in_history(f"--find-object={word}")
            else:
                others.append(word)
        return found, others

    def _from_top(self, names: bytes | None) -> list[str]:
        """Return the paths that git printed from the top of the work tree, each once."""
        top = os.fsdecode((names and self._git("rev-parse", "--show-toplevel")) or b"").removesuffix("\n")
        each_once = dict.fromkeys(name.lstrip("\n") for name in os.fsdecode(names or b"").split("\0"))
        return [os.path.join(top or self._root, name) for name in each_once if name]

    def _git(self, *arguments: str, reads_files: bool = False) -> bytes | None:
        """Return what git prints, or None if it fails. Where it reads files, no content filter runs."""
        import subprocess

        from zag_audit.core.git import USER_QUERY, GitRunner, split_fields, without_filters

        keys = split_fields(self._git("config", "-z", "--name-only", "--list")) if reads_files else []
        filters = {key[len("filter.") :].rpartition(".")[0] for key in keys if key.startswith("filter.")}
        # A folder that the line has yet to make may become a clone or a work tree of this repository.
        folder = Path(self._call.folder) if os.path.isdir(self._call.folder) else self._root
        runner = GitRunner(USER_QUERY._replace(seconds=_SECONDS), self._root)
        try:
            done = runner.run(*arguments, folder=folder, settings=without_filters(filters))
        except OSError:
            return None
        except subprocess.TimeoutExpired:
            raise ZagError(
                "Git took too long to say which files this command shows.", "Name fewer commits, or a path."
            ) from None
        return None if done.returncode else done.stdout
