"""The decisions on one tool call of another agent.

Invariants:

- The call is translated as an importer would translate it, and each request is decided by `decide`.
- The disk adds requests: for the target of a link, the match of a glob, and a file that a search, an
  archive or git's history would show.
- A call whose needs are not known, or that threatens the hook itself, has a problem, and is refused.
"""

# ruff: noqa: PTH111, PTH112, PTH113, PTH114, PTH117, PTH118 - paths are text here
import os
import shlex
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from zag_audit.core.layout import LOG, OBJECTS, RECOVERY
from zag_audit.runtime.hosts.listings import HardLinks
from zag_audit.runtime.integrations.hook.archives import ARCHIVERS, packed_files, without_exclusions
from zag_audit.runtime.integrations.hook.globs import matches
from zag_audit.runtime.integrations.hook.guard import Guard, is_open_shell
from zag_audit.runtime.integrations.hook.protocol import HookCall
from zag_audit.workspace.activity.importers.tools import FolderTracker, call_requests, patch_in, tool_kind
from zag_audit.workspace.eventlog.hook_events import HookDecision
from zag_audit.workspace.policy.alike_paths import AllowedReads
from zag_audit.workspace.policy.capabilities import Capability
from zag_audit.workspace.policy.decision import Decision, decide
from zag_audit.workspace.policy.hooked_agents import HookedAgent
from zag_audit.workspace.policy.requests import Request, relative_to_root
from zag_audit.workspace.policy.rules import Policy
from zag_audit.workspace.policy.shell.lines import UNKNOWN, ShellLine
from zag_audit.workspace.policy.shell.operands import arguments_of, program_of
from zag_audit.workspace.policy.shell.parser import parse_line
from zag_audit.workspace.policy.shell.programs import searches_folders
from zag_audit.workspace.policy.shell.requests import Step, outside_requests, unconfined_steps

if TYPE_CHECKING:
    from zag_audit.runtime.integrations.hook.searches import Search

_ON_FILES: tuple[Capability, ...] = ("fs.read", "fs.write", "fs.delete")
_FOLDER_ARGUMENTS = ("workdir", "working_directory", "dir_path", "directory", "cwd")
_WORK_TREES = ".claude/worktrees/"
_PATH_VARIABLES = ("XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME")
_GIT_EXCLUSION = "`-- . ':!FILE'`"
_SHELLS = ("shell", "terminal")
_LISTERS = ("find", "ls", "echo", "printf")
_NAMES_ONLY = (*_LISTERS, "[", "[[", "test", "stat", "du", "realpath", "readlink", "basename", "dirname")


class _RealFolders(FolderTracker):
    """The folders of a call on this computer, where ".." after a link leads on from the link's target."""

    def path(self, given: str, folder: str = "") -> str:
        if ".." in given.split("/"):
            given = os.path.realpath(os.path.join(self.working, folder, given))
        return super().path(given, folder)


class CallJudge:
    """The decisions on one call. They are in `decisions`, `problem` and `hint` once the judge is made."""

    def __init__(
        self, agent: HookedAgent, call: HookCall, root: Path, policy: Policy, env: Mapping[str, str]
    ) -> None:
        self._agent, self._root, self._policy, self._env = agent, root, policy, env
        self._guard = Guard(root, env)
        self._readable, self._real_folder = AllowedReads(policy, agent.name), cache(os.path.realpath)
        self._links = HardLinks(root)
        self._doubtful = cache(self._doubtful_matches)
        self._home = os.path.realpath(os.path.expanduser("~"))
        self._folder = os.path.realpath(os.path.join(root, call.cwd or ""))
        self.decisions: dict[Request, HookDecision] = {}
        self._kinds: set[object] = set()
        self._has_staged = False
        self.problem: str | None = None
        self.hint = ""
        """What the agent can do about a refusal."""
        self._judge(call.tool, _with_home(call.tool_input))

    def _judge(self, tool: str, arguments: Any) -> None:
        kind, folders = tool_kind(tool), _RealFolders(str(self._root), self._home)
        # What a subagent or one of Codex's scripts does comes to the hook as calls of its own.
        if kind == "subagent" or (self._agent.name, tool) == ("codex", "wait"):
            return
        if kind in _SHELLS and isinstance(arguments, dict):
            named = next((each for each in map(arguments.get, _FOLDER_ARGUMENTS) if each), "")
            self._folder = os.path.realpath(os.path.join(self._folder, named))
            arguments = {key: value for key, value in arguments.items() if key not in _FOLDER_ARGUMENTS}
        folders.working = folders.terminal = self._folder
        # 1. Decide what the importers say that the call needs.
        needs = call_requests(tool, arguments, folders)
        for request in needs.requests:
            self._add(request)
        # 2. Look at the disk for what a command, a search or a glob will reach.
        if tool == "read_many_files" and isinstance(arguments, dict):
            self._read_many(arguments)
        elif not (needs.is_whole or kind == "mcp"):
            self._unknown(tool, is_listed=kind is not None)
        elif kind in _SHELLS:
            script = arguments.get("command") or arguments.get("cmd") or ""
            self._script(script)
        elif kind == "search":
            from zag_audit.runtime.integrations.hook.searches import tool_search

            for request in needs.requests:
                self._search(tool_search(tool, arguments, request.path), str(self._root))

    def _unknown(self, tool: str, *, is_listed: bool) -> None:
        """Refuse a call whose needs are not known, unless a rule names its tool as an outside one."""
        name = self._agent.name
        if is_listed:
            self.problem = "zag cannot tell from its arguments what this call needs."
            self.hint = (
                "Send a patch by itself, and keep a command short." if tool_kind(tool) in _SHELLS else ""
            )
        elif any(name in rule.servers and tool in rule.tools for rule in self._policy.rules):
            self._add(Request("mcp.invoke", server=name, tool=tool))
        else:
            self.problem = "zag does not know what this tool needs."
            self.hint = f'A person can allow mcp.invoke for the server "{name}" and the tool "{tool[:80]}".'

    def _read_many(self, arguments: dict[str, Any]) -> None:
        from zag_audit.runtime.integrations.hook.searches import Search

        self._add(Request("fs.read", relative_to_root(self._folder, str(self._root))))
        for given in (*arguments.get("include", ()), *arguments.get("paths", ())):
            self._search(Search([given, *matches(given, self._folder, with_hidden=True)]), self._folder)

    def _script(self, script: str | list[str]) -> None:
        script = script if isinstance(script, str) else shlex.join(script)
        if patch_in(script) or not script.strip():
            return
        names = (*_PATH_VARIABLES, self._agent.project_variable or "")
        known = [
            f"{name}={shlex.quote(self._env[name])}\n"
            for name in names
            if name in self._env and name in script
        ]
        steps = self._steps(parse_line("".join([*known, script])), self._folder)
        hands_on = any(sign in script for sign in ("xargs", "find", "read", "(", "`", *ARCHIVERS))
        for at, step in enumerate(steps):
            self._files(step)
            self._programs(step)
            for request in step.requests if hands_on else ():
                if request.capability == "process.execute" and _lists_names(request.command):
                    bare = step._replace(command=replace(step.command, argv=request.command))
                    self._listing([*steps[:at], bare, *steps[at + 1 :]], at, script)

    def _listing(self, steps: list[Step], at: int, script: str) -> None:
        """Decide each file that one command names for another to read, change or delete."""
        from zag_audit.runtime.integrations.hook.listings import named_files, uses_of_names

        root, step = str(self._root), steps[at]
        if not (uses := uses_of_names(steps, at, script, root, self._home)):
            return
        files = named_files(step.command.argv, self._folder_of(step), self._root)
        for use in uses:
            if use.capability == "fs.read" and not use.recursive:
                self._reach(((self._real(file), True) for file in files if os.path.isfile(file)), "fs.read")
            else:
                each = [replace(use, path=relative_to_root(file, root)) for file in files]
                self._files(step._replace(requests=each))
        if self._is_denied:
            how = _GIT_EXCLUSION if program_of(step.command.argv) == "git" else '"find ! -path"'
            self.hint = f"This call would reach that file. Leave it out where it is listed, as with {how}."

    @property
    def _is_denied(self) -> bool:
        return any(each.effect == "deny" for each in self.decisions.values())

    def _folder_of(self, step: Step) -> str:
        """Return the folder that a command runs in, or the root if only the shell can work that out."""
        return str(self._root) if UNKNOWN in step.folder else os.path.join(self._root, step.folder)

    def _steps(self, line: ShellLine, folder: str) -> list[Step]:
        """Return the commands of a line, and again each one that will not run where and as its text says."""
        root, found = str(self._root), []
        makes_folders = "mkdir" in line.text or "clone" in line.text
        for step in unconfined_steps(line, root, folder, self._home):
            # In a script, a "cd" is taken to have worked. One to a folder that is not there will fail.
            has_failed = step.depth and not (
                makes_folders or UNKNOWN in step.folder or os.path.isdir(step.folder)
            )
            here, command = folder if has_failed else step.folder, step.command
            argv = tuple(_past_links(word, here) for word in command.argv)
            redirects = tuple(
                replace(each, target=_past_links(each.target, here)) for each in command.redirects
            )
            found.append(step)
            if (real := replace(command, argv=argv, redirects=redirects)) != command or has_failed:
                found += unconfined_steps(ShellLine("", (real,), literal=True), root, here, self._home)
        return found

    def _files(self, step: Step) -> None:
        """Decide each file of one command, with those that a glob matches or a whole folder holds."""
        for request in step.requests:
            if (
                request.capability not in _ON_FILES
                or not request.path
                or UNKNOWN in request.path
                or request.path.startswith("/dev/")
            ):
                continue
            found = self._doubtful if request.capability == "fs.read" and not request.recursive else matches
            for path in (request.path, *found(request.path, str(self._root))):
                if path != request.path and self._is_plain_read(request, path):
                    continue
                whole = os.path.join(self._root, path)
                self._add(replace(request, path=path), is_extra=True)
                if request.recursive and not (request.capability == "fs.delete" and os.path.islink(whole)):
                    from zag_audit.runtime.integrations.hook.searches import Search

                    self._search(Search([whole]), whole, request.capability)

    def _is_plain_read(self, request: Request, path: str) -> bool:
        """Return whether a glob's match is a file that any command may read."""
        whole = os.path.normpath(os.path.join(str(self._root), path))
        if request.capability != "fs.read" or request.recursive or self._real(whole) != whole:
            return False
        asked = (self._for_file("fs.read", each) for each in self._names(path, "fs.read"))
        return all(decide(self._policy, each).effect == "allow" for each in asked)

    def _doubtful_matches(self, pattern: str, folder: str) -> list[str]:
        """Return a glob's matches, but for those inside the root that the agent may read, through no link."""
        files = ((path, os.path.normpath(os.path.join(folder, path))) for path in matches(pattern, folder))
        return [
            p for p, file in files if ".." in p or not (self._is_readable(file) and self._real(file) == file)
        ]

    def _is_readable(self, file: str) -> bool:
        """Return whether a real path is that of a file inside the root that the agent may read."""
        path = file.removeprefix(f"{self._root}/")
        return path != file and all(map(self._readable.__contains__, self._names(path, "fs.read")))

    def _names(self, path: str, capability: Capability) -> tuple[str, ...]:
        """Return a path, its original, and each hard link to it that a rule denies or asks about."""
        links = self._links.same_text(path) if capability in ("fs.read", "fs.write") else ()
        guarded = [e for e in links if decide(self._policy, self._for_file(capability, e)).is_restricted]
        return (*_with_original(path), *guarded)

    def _real(self, file: str) -> str:
        """Return a file's real path. The links above it are followed once for each folder."""
        folder, _, name = file.rpartition("/")
        if not folder or name in ("", ".", "..") or os.path.islink(file):
            return os.path.realpath(file)
        return os.path.join(self._real_folder(folder), name)

    def _programs(self, step: Step) -> None:
        """Guard against the programs of one command, and decide its search."""
        programs = [each.command for each in step.requests if each.capability == "process.execute"]
        has_input = step.command.has_input
        for words in programs:
            self.problem = self.problem or self._guard.command_problem(words, step.folder, step.requests)
            if self._agent.hides_input and not has_input and is_open_shell(words):
                self.problem = f"{self._agent.title} does not show its hook what is typed into an open shell."
                self.hint = "Run each command by itself."
            if program_of(words) == "git":
                self._git(words, step)
            elif program_of(words) in ARCHIVERS:
                self._reach(packed_files(words, self._folder_of(step), self._root), "fs.read")
            if not (arguments_of(words) or program_of(words) in _NAMES_ONLY):
                self._named_files(without_exclusions(words), step)
            if searches_folders(words):
                from zag_audit.runtime.integrations.hook.searches import command_search

                # A search of a folder that only the shell can work out counts as one of the root.
                if search := command_search(words, has_input=has_input):
                    paths = [str(self._root) if UNKNOWN in path else path for path in search.paths]
                    here = str(self._root) if UNKNOWN in step.folder else step.folder
                    self._command_search(program_of(words), search._replace(paths=paths), here)

    def _command_search(self, program: str, search: "Search", folder: str) -> None:
        """Decide a command's search. If that is refused, name all the options that would let it pass."""
        from zag_audit.runtime.integrations.hook.searches import exclusions, files_in

        if self._is_denied:
            return
        self._search(search, folder)
        if self._is_denied and program == "git":
            self.hint = f"Git would search that file. Name other paths, or end with {_GIT_EXCLUSION}."
        elif self._is_denied and program in ("grep", "egrep", "fgrep", "rg"):
            refused = self._not_allowed(files_in(search, folder, self._root), "fs.read")
            paths = (request.path for request, decision in refused if decision.effect == "deny")
            if options := exclusions(program, paths):
                self.hint = f"This search would read that file. Name a narrower folder, or add `{options}`."

    def _git(self, words: tuple[str, ...], step: Step) -> None:
        """Decide each file whose text a git command would show, from the work tree or from the history."""
        from zag_audit.runtime.integrations.hook.git_contents import shown_files

        if self._is_denied:
            return
        files = shown_files(words, self._folder_of(step), self._root, after_add=self._has_staged)
        self._has_staged = self._has_staged or "add" in words
        self._reach(((file, True) for file in files), "fs.read")
        if self._is_denied:
            self.hint = f"Git would show that file. Name other paths, or end with {_GIT_EXCLUSION}."

    def _named_files(self, words: tuple[str, ...], step: Step) -> None:
        """Take it that a program whose arguments we do not know reads each denied file that it names."""
        root, here = str(self._root), os.path.join(self._root, step.folder)
        known = {request.path for request in step.requests}
        for word in (os.path.expanduser(each.rpartition("=")[2]) for each in words[1:]):
            for path in (
                (word, *self._doubtful(word, here.removesuffix("/."))) if len(word.split()) == 1 else ()
            ):
                file = os.path.join(here, path)
                if os.path.isfile(file) and relative_to_root(file, root) not in known:
                    real = relative_to_root(os.path.realpath(file), root)
                    for name in (real, *self._links.same_text(real)):
                        decision = decide(self._policy, request := self._for_file("fs.read", name))
                        if (decision.effect, decision.ground) == ("deny", "rule"):
                            self._add(request)

    def _search(self, search: "Search | None", folder: str, capability: Capability = "fs.read") -> None:
        from zag_audit.runtime.integrations.hook.searches import files_in

        if search:
            self._reach(files_in(search, folder, self._root), capability)

    def _reach(self, reached: Iterable[tuple[str, bool]], capability: Capability) -> None:
        """Add the first of many files that the policy denies, and one for each rule that asks."""
        asking = set()
        if self._is_denied:
            return
        for request, decision in self._not_allowed(reached, capability):
            if decision.effect == "deny":
                self._add(request)
                is_log = _is_read_of_log(request)
                what = '.workspace, as with "--exclude-dir=.workspace"' if is_log else "the file"
                self.hint = f"This call would reach that file. Name a narrower folder, or leave out {what}."
                return
            if decision.rule not in asking:
                self._add(request)
                asking.add(decision.rule)

    def _not_allowed(
        self, reached: Iterable[tuple[str, bool]], capability: Capability
    ) -> Iterator[tuple[Request, Decision]]:
        """Yield the request for each of many files that the policy denies or asks about."""
        root = str(self._root)
        files = (
            (self._for_file(capability, path), is_met)
            for file, is_met in reached
            if not (capability == "fs.read" and self._is_readable(file))
            for path in self._names(relative_to_root(file, root), capability)
        )
        for request, is_met in files:
            decision = decide(self._policy, request)
            # Every search of the root meets the policy, which is committed, and which no rule can free.
            is_unavoidable = is_met and decision.ground == "protected" and not _is_read_of_log(request)
            if decision.effect != "allow" and not is_unavoidable:
                yield request, decision

    def _for_file(self, capability: Capability, path: str) -> Request:
        home = self._home if os.path.isabs(path) else ""
        return Request(capability, path, agent=self._agent.name, home=home)

    def _add(self, request: Request, *, is_extra: bool = False) -> None:
        """Decide a request, also at the end of its links. An extra one is kept only if it adds a reason."""
        linked = self._past_its_links(replace(request, agent=self._agent.name, home=""))
        for each in (each for one in linked for each in outside_requests(one, str(self._root), self._home)):
            if each in self.decisions:
                continue
            decision = decide(self._policy, each)
            if decision.effect != "deny":
                self.problem = self.problem or self._guard.request_problem(each)
            kind = (each.capability, decision.effect, decision.ground, decision.rule)
            if not is_extra or (decision.effect != "allow" and kind not in self._kinds):
                self._kinds.add(kind)
                self.decisions[each] = HookDecision(each, decision.effect, decision.ground, decision.rule)

    def _past_its_links(self, request: Request) -> Iterator[Request]:
        if not request.path or "\0" in request.path:
            yield request
            return
        root = str(self._root)
        above, name = os.path.split(whole := os.path.join(root, request.path))
        # To delete a link leaves its target alone, but "rm -r link/" does not.
        is_link_itself = request.capability == "fs.delete" and not any(
            word.endswith("/") for word in request.command
        )
        real = os.path.join(os.path.realpath(above), name) if is_link_itself else os.path.realpath(whole)
        path = relative_to_root(real, root)
        if not os.path.isabs(request.path) or os.path.isabs(path):  # or it is only another way to the root
            yield request
        yield from (replace(request, path=each) for each in self._names(path, request.capability))


def _is_read_of_log(request: Request) -> bool:
    return request.capability == "fs.read" and request.path.startswith((LOG, OBJECTS, RECOVERY))


def _lists_names(words: tuple[str, ...]) -> bool:
    """Return whether a command prints names of files that zag can work out."""
    if program_of(words) == "git":
        from zag_audit.runtime.integrations.hook.git_contents import lists_names

        return lists_names(words)
    return program_of(words) in _LISTERS or (program_of(words) == "rg" and "--files" in words)


def _with_original(path: str) -> tuple[str, ...]:
    """Return a path, and the project's own if it lies in a work tree that Claude Code made of the project."""
    inner = path.removeprefix(_WORK_TREES).partition("/")[2] if path.startswith(_WORK_TREES) else ""
    return (path, inner) if inner else (path,)


def _past_links(word: str, folder: str) -> str:
    """Return a word that holds ".." as its real path, if a link makes that differ from what it seems."""
    if ".." not in word.split("/"):
        return word
    real = os.path.realpath(whole := os.path.join(folder, word))
    return word if real == os.path.normpath(whole) else real


def _with_home(arguments: Any) -> Any:
    """Return a tool's arguments with the home folder in place of `~` in each path."""
    if not isinstance(arguments, dict):
        return arguments
    return {
        key: os.path.expanduser(value)
        if isinstance(value, str) and (key in _FOLDER_ARGUMENTS or key.lower().endswith("path"))
        else value
        for key, value in arguments.items()
    }
