"""The runner that starts every git process of ours, its hardening profiles, and parsers of git's output.

A repository's config can name programs for git to start, so each caller picks a profile by how far it
trusts the repository. This module imports `subprocess`: `core.git_files` answers without a process.
"""

import os
import re
import subprocess
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import IO, NamedTuple

from zag_audit.core.files import resolves_through

NO_PROGRAMS = {"core.fsmonitor": "", "core.hooksPath": os.devnull}
"""The git settings that turn off the file system monitor and all hooks."""

_NO_FILTER = {"clean": "", "smudge": "", "process": "", "required": "false"}
_NO_FETCH = {"GIT_ALLOW_PROTOCOL": ""}  # or a partial clone could start a program to fetch what it lacks
_PLUMBING = _NO_FETCH | {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_NO_LAZY_FETCH": "1",
}
_LOCATES_CONFIG = {"HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"}
# With one of these, git would act on other files than those that we looked at.
_REDIRECTS = {"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"} | {
    f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")
}
_SIGNING = "ZAG_AUDIT_SIGNING_"
_INDEX_ROW = rb"(?:(\S) )?(\d+) (\w+) (\d)\t([^\0]+)\0"


class GitProfile(NamedTuple):
    """The protections with which git runs at one level of trust."""

    inherits: Callable[[str], bool]
    """A test of whether git inherits the caller's environment variable of a given name."""
    options: tuple[str, ...] = ()
    """The command-line options that come before git's subcommand."""
    variables: Mapping[str, str] = {}
    settings: Mapping[str, str] = {}
    """Git config values that override every config file."""
    restricts_path: bool = False
    """Whether git's `PATH` leaves out relative folders and those in the root, where an agent can write."""
    seconds: float | None = None
    """The time limit of `GitRunner.run`."""


AUDIT = GitProfile(
    inherits=lambda name: not name.startswith(_SIGNING),
    options=("-c", "core.fsmonitor=false", "-c", f"core.excludesFile={os.devnull}", "--no-optional-locks"),
)
"""The environment and options with which `zag-audit` runs git in the audited repository.

A filter gets no signing key, and a user's own ignore file cannot change what is read.
"""

AUDIT_ELSEWHERE = AUDIT._replace(inherits=lambda name: not name.startswith((_SIGNING, "GIT_")))
"""The settings with which `zag-audit` runs git in another repository, such as a submodule.

They drop the GIT_ variables, by which a hook may have pointed git at the audited repository.
"""

INSPECTION = GitProfile(_LOCATES_CONFIG.__contains__, variables=_PLUMBING, restricts_path=True, seconds=10)
"""The protections with which git runs queries on a work tree that an agent can write.

They override no git setting, so that git can list its config as it is. Any other query must also turn off
hooks with `NO_PROGRAMS`, and content filters with `without_filters`.
"""

OBJECT_STORE = GitProfile(
    inherits=lambda name: False,
    variables=_PLUMBING,
    # The work tree that plumbing is given is not the true one, so what lies there must not clear a bit.
    settings=NO_PROGRAMS | {"sparse.expectFilesOutsideOfPatterns": "true"},
    seconds=600,
)
"""The git profile for plumbing on objects, refs and indexes, with none of the user's variables."""

SANDBOX_PLANNING = GitProfile(
    inherits=lambda name: True,
    options=("--literal-pathspecs", "-c", "core.fsmonitor="),
    variables=_NO_FETCH,
    seconds=10,
)
"""The git profile for planning a sandbox. It lists the config and the index as the user's git sees them."""

USER_COMMAND = GitProfile(inherits=lambda name: name not in _REDIRECTS)
"""The git profile for a fetch, merge, commit or push, with the user's settings, credentials and hooks."""

USER_QUERY = USER_COMMAND._replace(
    variables={"GIT_NO_LAZY_FETCH": "1"}, settings=NO_PROGRAMS, restricts_path=True
)
"""The git profile for a query that reads no file of the work tree. It has the user's settings but no hook."""

HOOKS_QUERY = USER_QUERY._replace(settings={"core.fsmonitor": ""})
"""The settings for asking git where its hooks are. Those for other queries override the hooks' path."""

SELF_TEST = GitProfile(inherits={"PATH", "HOME"}.__contains__, seconds=10)
"""The git profile with which `zag doctor` tries git in an empty temporary folder."""


class GitRunner:
    """A runner that starts git processes under one `GitProfile`.

    The caller chooses `program`: where an agent can write in `root`, it must be a git from outside it.
    `env` is the environment to inherit from, by default that of this process.
    """

    def __init__(
        self, profile: GitProfile, root: Path, program: str = "git", env: Mapping[str, str] | None = None
    ) -> None:
        self._profile, self._root = profile, root
        self._command = [program, *profile.options]
        offered = os.environ if env is None else env
        self._env = {name: offered[name] for name in offered if profile.inherits(name)}
        self._env.update(profile.variables)
        if profile.restricts_path:
            self._env["PATH"] = path_outside(root)

    def run(
        self,
        *arguments: str,
        stdin: bytes = b"",
        folder: Path | None = None,
        variables: Mapping[str, str] = {},
        settings: Mapping[str, str] = {},
        check: bool = False,
    ) -> subprocess.CompletedProcess[bytes]:
        """Run git to its end, in the root or in `folder`, and capture its output.

        Raises OSError, `subprocess.TimeoutExpired`, and with `check` `subprocess.CalledProcessError`.
        """
        return subprocess.run(
            [*self._command, *arguments],
            cwd=folder or self._root,
            env=self._environment(variables, settings),
            input=stdin,
            capture_output=True,
            timeout=self._profile.seconds,
            check=check,
        )

    def start(
        self, *arguments: str, stdin: IO[bytes], output: IO[bytes], new_session: bool
    ) -> subprocess.Popen[bytes]:
        """Start git with both of its output streams on `output`. The caller waits for it, or ends it."""
        return subprocess.Popen(
            [*self._command, *arguments],
            cwd=self._root,
            env=self._environment({}, {}),
            stdin=stdin,
            stdout=output,
            stderr=output,
            start_new_session=new_session,
        )

    def open(self, *arguments: str, output: IO[bytes]) -> subprocess.Popen[bytes]:
        """Start git with no input and without its messages. The caller waits for it."""
        return subprocess.Popen(
            [*self._command, *arguments],
            cwd=self._root,
            env=self._environment({}, {}),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.DEVNULL,
        )

    def _environment(self, variables: Mapping[str, str], settings: Mapping[str, str]) -> dict[str, str]:
        env, settings = {**self._env, **variables}, {**self._profile.settings, **settings}
        return with_settings(env, settings) if settings else env


def path_outside(*roots: Path) -> str:
    """Return this process's `PATH` without relative folders, or any that resolve through one of `roots`.

    Whoever can write in those folders, such as an agent, then cannot plant a program on the path.
    """
    folders = filter(Path.is_absolute, map(Path, os.get_exec_path()))
    return os.pathsep.join(
        str(folder) for folder in folders if not any(resolves_through(folder, root) for root in roots)
    )


def with_settings(env: Mapping[str, str], settings: Mapping[str, str]) -> dict[str, str]:
    """Return `env` with variables that override git's config. Unlike with "-c", a key may hold "="."""
    first = int(count) if (count := env.get("GIT_CONFIG_COUNT", "")).isdecimal() else 0
    added = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for number, (key, value) in enumerate(settings.items(), first):
        added |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return {**env, **added}


def without_filters(names: Iterable[str]) -> dict[str, str]:
    """Return the git config settings that turn off the named content filters, such as "lfs".

    Git has no single switch for all filters.
    """
    return {f"filter.{name}.{key}": value for name in names for key, value in _NO_FILTER.items()}


def split_fields(output: bytes | None) -> list[str]:
    """Return the NUL-separated fields that git printed under "-z", or [] if there was no output."""
    return os.fsdecode(output or b"").split("\0")[:-1]


def index_rows(listing: bytes | None) -> list[tuple[bytes, bytes, bytes, bytes, bytes]]:
    """Parse "git ls-files -z --stage" into tag, mode, object, stage and path. Only "-t" gives a tag."""
    return re.findall(_INDEX_ROW, listing or b"")


def submodules_in(listing: bytes | None) -> list[str]:
    """Return the path of each submodule in the output of "git ls-files -z --stage", once."""
    paths = (os.fsdecode(path) for _, mode, _, _, path in index_rows(listing) if mode == b"160000")
    return list(dict.fromkeys(paths))
