"""Plans what one command may see and change, whichever sandbox level then enforces the plan."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from zag_audit.core.git import with_settings
from zag_audit.core.layout import WORKSPACE_FOLDER
from zag_audit.runtime.git.inspection import GitQueryError, repository_at
from zag_audit.runtime.hosts import files
from zag_audit.runtime.hosts.host import CommandGrants, SandboxError
from zag_audit.runtime.hosts.watcher import TreeWatcher
from zag_audit.runtime.sandbox.agent_settings import AgentSettings
from zag_audit.runtime.sandbox.environment import (
    SYSTEM,
    command_variables,
    existing_real_paths,
    real_path,
    toolchain_paths,
    version_manager_variables,
)
from zag_audit.runtime.sandbox.git_paths import IndexedStat, SandboxGitPaths, lacks_times, without_credentials
from zag_audit.runtime.sandbox.history import DeniedHistory
from zag_audit.runtime.sandbox.restrictions import Restriction, has_network, may_change_git, restriction
from zag_audit.runtime.sandbox.sparse import SparseCheckout, StaleFiles
from zag_audit.workspace.policy.decision import NEVER_READ
from zag_audit.workspace.policy.rules import POLICY_FILE

MOST_PATHS = 1000
"""The most paths that one sandbox protects. Each needs a mount, and each mount slows the next."""

_SERVER = f"{WORKSPACE_FOLDER}/server"
_RERERE, _NO_RERERE = "rr-cache", {"rerere.enabled": "false"}  # it holds the text of files that had conflicts
_SYSTEM_SECRETS = ("shadow", "shadow-", "gshadow", "gshadow-", "ssl/private", "krb5.keytab")
# These matter only where a visible folder holds them, as when the workspace is the home folder.
_HOME_SECRETS = (
    *(".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".password-store", ".mozilla", ".netrc"),
    *(".git-credentials", ".npmrc", ".pypirc", ".pgpass", ".cargo/credentials", ".cargo/credentials.toml"),
    *(".config/gh", ".config/gcloud", ".config/git/credentials", ".local/share/keyrings"),
    *(".bash_history", ".zsh_history"),
)


class SandboxSpec(NamedTuple):
    """The files, variables and network that one command gets.

    All paths are absolute. A path that lies in none of the listed ones is not visible.
    """

    root: Path
    home: Path
    env: Mapping[str, str]
    home_files: Mapping[str, bytes]
    network: bool
    shown: set[Path]
    """The paths outside the workspace that a sandboxed command may read but not write."""
    links: Mapping[Path, Path]
    """The symbolic links to recreate in the sandbox, with their targets, such as /bin for /usr/bin."""
    writable: set[Path]
    read_only: set[Path]
    hidden: set[Path]
    """The paths that a sandboxed command cannot read.

    If a path is listed in several ways, hidden wins over read-only, which wins over writable.
    """
    left_out: set[Path]
    """The paths in zag's `.workspace` folder that the command cannot see, even if made while it runs."""
    indexed: Mapping[Path, IndexedStat]
    """The size and time in git's index of each tracked file that the sandbox hides from the command."""
    unwanted: Sequence[Path]
    """The paths at which a new file would make git read other settings.

    The sandbox cannot stop a command from creating them, so they are removed when it ends.
    """
    swapped: Mapping[Path, Path | None]
    """Each folder that the sandbox replaces, with the folder shown instead, or None for an empty one.

    This is how git's packs come to hold no denied file.
    """
    rewritten: Mapping[Path, bytes]
    """Each git config file that holds a credential, with the text that the command sees in its place."""
    set_aside: Callable[[], None]
    """A function that renames the settings of other agents which the command has created."""
    repair: Callable[[], None]
    """A function that restores denied files' true text where a sandboxed git has left placeholders.

    Call it only when no command runs, since one that began earlier could read a denied file that is new.
    """
    sparse: SparseCheckout


class SandboxPlanner:
    """The planner of each command's `SandboxSpec`, holding the facts that all commands of a host share."""

    def __init__(
        self,
        root: Path,
        env: Mapping[str, str],
        readable: Sequence[str],
        passed: Sequence[str],
        hidden: Sequence[Path],
    ) -> None:
        self.root = root
        self.watcher = TreeWatcher(root)
        self.stale = StaleFiles(root)
        self._agent_settings = AgentSettings(root)
        home = Path(env.get("HOME", ""))
        self._home = home = real_path(home if home.is_absolute() else Path(os.path.expanduser("~")))  # noqa: PTH111
        bases = (Path(each.get("XDG_CONFIG_HOME", "")) for each in (env, os.environ))
        self.config_folders = {
            real_path(base / "zag") for base in (home / ".config", *bases) if base.is_absolute()
        }
        self._env = version_manager_variables(env, home) | command_variables(env, passed)
        self._repository = SandboxGitPaths(self.watcher, home, env)
        further = {real_path(home / path[2:] if path.startswith("~/") else root / path) for path in readable}
        found = {*SYSTEM, *toolchain_paths(env, root, home), *further}
        self._shown = {path for path in found if os.access(path, os.F_OK) and not path.is_relative_to(root)}
        self._links = {path: real_path(path) for path in self._shown if real_path(path) != path}
        self._shown = {real_path(path) for path in self._shown}
        secrets = [Path("/etc", name) for name in _SYSTEM_SECRETS] + [home / name for name in _HOME_SECRETS]
        secrets += (*Path("/etc/ssh").glob("*_key"), *hidden)
        self._secrets = {real_path(path) for path in secrets if os.access(path, os.R_OK)}
        self._secrets -= {root, *root.parents, *further}

    def take_warnings(self) -> list[str]:
        """Return and clear the warnings about what commands have left for a person to fix."""
        return [*self.stale.take_warnings(), *self._agent_settings.take_warnings()]

    def spec(self, grants: CommandGrants, *, with_mounts: bool = True) -> SandboxSpec:
        """Return what one command may see and change, given the workspace as it is now.

        Raise SandboxError if no safe plan exists. Without `with_mounts`, as under Landlock, git's history
        is left as it is.

        Invariants of the plan (only bubblewrap enforces those on paths inside the workspace):
        - The policy, zag's config folders and the daemon's socket are hidden. So are the usual files of
          credentials, unless a trusted setting names one as readable.
        - Git's config and hooks are read-only, since they run later outside the sandbox. The rest of the
          git folder is writable only for a command that may change git.
        - The settings of other agents are read-only too, and git's config shows no credential.
        - With mounts, git's objects show no text that only a denied file holds.
        - Outside the workspace, none of the user's files is writable, except the repository's git folder.
        """
        root, repository = self.root, self._repository

        # 1. Create the folders that need protecting, so that a command cannot be the first to create them.
        if (root / WORKSPACE_FOLDER).is_symlink():
            raise SandboxError(f"No command can run while {WORKSPACE_FOLDER} is a symbolic link.")
        git = repository.git_folders()
        hooks = repository.hook_folders(git)
        self._create_missing([root / WORKSPACE_FOLDER, *self.config_folders, *hooks], [root, *git])

        # 2. Work out what the policy takes from this command.
        reading, writing = restriction(grants, "fs.read"), restriction(grants, "fs.write")
        is_git_open = may_change_git(grants) and not writing.is_total
        network = has_network(grants)

        # 3. List the paths to hide, and the paths to make read-only.
        controls = list(repository.control_files(git))
        is_alike = writing == reading
        reading, hidden = self._with_links(reading)
        read_only = hidden.copy() if is_alike else self._with_links(writing)[1]
        self._add_own_paths(hidden, read_only, [*hooks, *controls, *([] if is_git_open else git)])
        absent_settings = [] if writing.is_total else self._agent_settings.absent()
        inside = sorted(path for path in hidden if root in path.parents)

        # 4. Find the hidden files that git tracks. Their stand-ins must look unchanged to git.
        indexed = repository.indexed(git, inside)
        if mentions_git := any(each.command and "git" in " ".join(each.command) for each in grants.granted):
            repository.settle_index(git, indexed)

        # 5. Keep the text of denied files out of each object store.
        histories = repository.histories(git, with_nested=reading.is_partial) if with_mounts else []
        reading = reading.with_denied(NEVER_READ)
        swapped, hidden_in_git = _hide_denied_history(histories, reading, inside, mentions_git=mentions_git)
        hidden.update(hidden_in_git)
        for history in (each for each in histories if each.store.folder in git and each.cache in swapped):
            swapped |= _stand_in_folders(history, inside, indexed)
        covered = [each for each in histories if each.store.pack_folder in swapped]

        # 6. Plan a sparse checkout wherever git could otherwise try to replace a hidden file.
        usable = [each for each in histories if mentions_git and each.store.objects not in hidden_in_git]
        sparse = SparseCheckout(
            root,
            histories,
            wanted=_needing_sparse(usable, covered, git, indexed, is_git_open=is_git_open),
            hidden=inside,
            reading=reading,
            protected={*hidden, *read_only, root / WORKSPACE_FOLDER},
            refresh=partial(repository.refresh, git, inside),
            stale=self.stale,
        )

        # 7. Give git the settings that steps 4 to 6 need.
        settings = sparse.settings() | (
            _NO_RERERE if any(path.name == _RERERE for path in hidden_in_git) else {}
        )
        git_files = repository.home_files(
            git, inside, with_stand_ins=bool(indexed), with_fixed_packs=bool(covered)
        )

        # 8. Show what the command needs from outside the workspace. resolv.conf is often a link into /run.
        outside = {folder for folder in git[-1:] if not folder.is_relative_to(root)}
        resolver = existing_real_paths([Path("/etc/resolv.conf")] if network else [])
        return SandboxSpec(
            root,
            self._home,
            env=with_settings(self._env, settings) if settings else self._env,
            home_files=git_files | sparse.home_files(),
            network=network,
            shown={*self._shown, *resolver, *outside},
            links=self._links,
            writable={root, *(outside if is_git_open else ())},
            read_only=read_only,
            hidden=hidden,
            left_out={root / path for path in (*NEVER_READ, _SERVER) if path != POLICY_FILE},
            indexed=indexed,
            unwanted=repository.absent_redirects(git) if is_git_open else (),
            swapped=swapped,
            rewritten=without_credentials(controls),
            set_aside=partial(self._agent_settings.set_aside, absent_settings),
            repair=partial(_repair_all, root, covered, reading),
            sparse=sparse,
        )

    def _with_links(self, limits: Restriction) -> tuple[Restriction, set[Path]]:
        """Extend a restriction to the hard links of its files, and return it with all its paths."""
        paths = _within_limit(limits.paths(self.watcher))
        wider = limits.with_links(self.watcher, paths)
        if len(paths) + len(links := wider.denied - limits.denied) > MOST_PATHS:
            raise SandboxError(
                f"The files that the policy protects have {len(links):,} more names through hard links,"
                f' such as "{"/".join(min(links))}". That is too many, so no command can run.'
                " A person can add the folder with those links to the policy's rule."
            )
        return wider, _within_limit(wider.paths(self.watcher)) if links else paths

    def _add_own_paths(self, hidden: set[Path], read_only: set[Path], of_git: Sequence[Path]) -> None:
        """Add the paths that are hidden or read-only whatever the policy says."""
        root = self.root
        hidden.update(
            self._secrets, existing_real_paths([root / POLICY_FILE, *self.config_folders, *self._socket()])
        )
        # Zag goes on to import its own files, outside the sandbox.
        own = [Path(sys.prefix)] if real_path(Path(sys.prefix)) != root else []
        read_only.update(existing_real_paths([*own, *of_git, *self._agent_settings.existing()]))

    def _socket(self) -> Iterator[Path]:
        """Yield the socket that the daemon's lock file names, which may lie outside the daemon's folder."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            yield self.root / json.loads(files.read(str(self.root), f"{_SERVER}/lock", 2**16))["socket"]

    @staticmethod
    def _create_missing(folders: Sequence[Path], writable: Sequence[Path]) -> None:
        """Create each folder that the sandbox must protect, if it is missing and a command could create it.

        The sandbox can protect only a path that exists.
        """
        for folder in folders:
            if not os.path.lexists(folder) and any(map(real_path(folder).is_relative_to, writable)):
                with suppress(OSError):
                    folder.mkdir(parents=True)


def _hide_denied_history(
    histories: Sequence[DeniedHistory], reading: Restriction, hidden: Sequence[Path], *, mentions_git: bool
) -> tuple[dict[Path, Path | None], set[Path]]:
    """Return the git folders that a sandbox must replace or hide, so history shows no policy-denied file.

    The paths to hide include single files. A git object store that cannot be scanned is hidden whole, unless
    the command mentions git: then SandboxError is raised.
    """
    swapped: dict[Path, Path | None] = {}
    hidden_in_git: set[Path] = set()
    for history in histories:
        if reading.is_total:
            hidden_in_git.add(real_path(history.store.folder))
            continue
        try:
            packs, large_files = history.plan_cover(reading, hidden)
            swapped |= packs
            hidden_in_git.update(
                existing_real_paths([*large_files, history.store.folder / _RERERE] if packs else [])
            )
        except (GitQueryError, OSError) as error:
            if mentions_git:
                raise SandboxError(
                    f"Git cannot run, because zag could not keep denied files out of {history.store.objects}."
                    ' A person can check that it is writable, and run "git fsck".'
                ) from error
            hidden_in_git.update(existing_real_paths([history.store.objects, history.store.folder / "lfs"]))
        if history.cache.is_dir() and real_path(history.cache) == history.cache:
            swapped[history.cache] = None
    return swapped, hidden_in_git


def _needing_sparse(
    histories: Sequence[DeniedHistory],
    covered: Sequence[DeniedHistory],
    git: Sequence[Path],
    indexed: Mapping[Path, IndexedStat],
    *,
    is_git_open: bool,
) -> list[DeniedHistory]:
    """Return the repositories that need a git sparse checkout while a sandboxed command runs.

    In those, git may change a file that the policy denies, or would take a file that the sandbox hides for
    changed.
    """

    def is_needing(history: DeniedHistory) -> bool:
        if history.store.folder not in git:
            return history in covered
        has_denied = history in covered or bool(indexed)
        return has_denied and (is_git_open or lacks_times(indexed) or len(history.trees()) > 1)

    return list(filter(is_needing, histories))


def _stand_in_folders(
    history: DeniedHistory, hidden: Sequence[Path], indexed: Mapping[Path, IndexedStat]
) -> dict[Path, Path]:
    """Return a folder of unreadable dummy files for each hidden folder that holds files tracked by git."""
    found = {}
    for folder in filter(Path.is_dir, hidden):
        start = f"{folder}/"
        if tracked := {path: facts for path, facts in indexed.items() if str(path).startswith(start)}:
            with suppress(OSError):  # the folder is then hidden like any other
                found[folder] = history.stand_in_folder(folder, tracked)
    return found


def _repair_all(root: Path, histories: Sequence[DeniedHistory], reading: Restriction) -> None:
    """Restore denied files where a sandboxed git has left placeholders, and rewrite the index if needed."""
    for history in histories:
        with suppress(GitQueryError, OSError):
            if history.repair(reading) and (repository := repository_at(root)):
                repository.renew_index()


def too_many_paths_error() -> SandboxError:
    """Return the error for a policy that needs more than `MOST_PATHS` mounts."""
    return SandboxError(
        f"The sandbox would have to protect more than {MOST_PATHS:,} separate paths, so no command can run."
        " A person can change the policy to name whole folders."
    )


def _within_limit(paths: Iterator[Path]) -> set[Path]:
    """Return the paths that a sandbox must protect, or raise SandboxError if they exceed `MOST_PATHS`."""
    found = set(islice(paths, MOST_PATHS + 1))
    if len(found) > MOST_PATHS:
        raise too_many_paths_error()
    return found
