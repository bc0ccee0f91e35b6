"""Runs notebooks in parallel, in one kernel for each processor, since a kernel takes seconds to start."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from threading import Event
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import CellExecutionError
from nbconvert.preprocessors import ExecutePreprocessor

from zag_audit.core.cores import core_count
from zag_audit.core.errors import ZagError
from zag_audit.project.project import Project
from zag_audit.publish.notebooks.kernel import KERNEL, environment, temporary_folder_outside, write_kernel

Cells = list[dict[str, Any]]

_CELL_SECONDS = 1800
_START_SECONDS = 180
_LONGEST_SOCKET_PATH = 90


def execute(project: Project, files: Mapping[str, Path], standards: Sequence[str] | None) -> dict[str, Cells]:
    """Run the notebooks in a temporary folder, and return each one's cells with their outputs, by name."""
    folder = temporary_folder_outside(project)
    try:
        runner = _Runner(project, folder, standards)
        kernels = min(len(files), core_count())
        shares = (dict(list(files.items())[first::kernels]) for first in range(kernels))
        with ThreadPoolExecutor() as pool:
            try:
                done = dict(chain.from_iterable(pool.map(runner.run, shares)))
                return {name: done[name] for name in files}
            finally:
                runner.cancelled.set()  # after a failure or Ctrl-C, the others stop at their next cell
    finally:
        shutil.rmtree(folder, ignore_errors=True)


class _Runner:
    def __init__(self, project: Project, folder: Path, standards: Sequence[str] | None) -> None:
        self.cancelled = Event()
        self._folder = folder
        self._kernels = write_kernel(project, folder)
        self._environment = environment(project, standards)

    def run(self, files: Mapping[str, Path]) -> list[tuple[str, Cells]]:
        """Run notebooks one after another in a new kernel, each with no variables to start from."""
        notebooks = {
            name: nbformat.reads(file.read_text(encoding="utf-8"), 4) for name, file in files.items()
        }
        name = next(iter(files))
        work = self._folder / name
        work.mkdir()
        # Its own `preprocess` cannot set the kernel's environment, so we take the same steps here.
        client = ExecutePreprocessor(timeout=_CELL_SECONDS, startup_timeout=_START_SECONDS)
        client.nb, client.km = notebooks[name], self._manager(work)
        client.reset_execution_trackers()
        # A folder of its own keeps out the user's start-up files for IPython.
        env = self._environment | {"IPYTHONDIR": str(work)}
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        place = "as its kernel started"
        try:
            with client.setup_kernel(cwd=str(work), env=env, cleanup_kc=True, **silent):
                assert client.kc
                for name in notebooks:
                    client.nb = notebooks[name]
                    for index, cell in enumerate(client.nb.cells):
                        if self.cancelled.is_set():
                            return []
                        place = f"in cell {index + 1}"
                        client.preprocess_cell(cell, {}, index)
                    client.wait_for_reply(client.kc.execute("%reset -f", silent=True))
        except (CellExecutionError, RuntimeError, OSError) as error:
            hint = f'To look into it, run "zag-audit notebook {name} --open".'
            raise ZagError(f'The notebook "{name}" failed {place}. {_cause(error)}', hint) from error
        return [(name, notebook.cells) for name, notebook in notebooks.items()]

    def _manager(self, work: Path) -> AsyncKernelManager:
        specs = KernelSpecManager(kernel_dirs=[str(self._kernels)])
        manager = AsyncKernelManager(
            kernel_name=KERNEL, kernel_spec_manager=specs, connection_file=str(work / "kernel.json")
        )
        # Other users can reach a port, but not a socket in our folder.
        if os.name == "posix" and len(os.fsencode(work)) < _LONGEST_SOCKET_PATH:
            manager.transport, manager.ip = "ipc", str(work / "socket")
        return manager


def _cause(error: Exception) -> str:
    text = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else str(error)
    return re.sub(r"\s+", " ", text).strip()[:500]
