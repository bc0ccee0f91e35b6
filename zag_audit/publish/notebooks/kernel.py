"""Sets up a Jupyter kernel that uses this Python and imports nothing from the audited repository."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from tempfile import gettempdir, mkdtemp

import zag_audit
from zag_audit.core.cache import FOLDER_VARIABLE
from zag_audit.core.errors import ZagError
from zag_audit.project.project import Project

KERNEL = "python3"

# jsonschema would spend seconds on a grammar for addresses, which no chart holds.
# At its usual pace, the garbage collector would scan the same long lists over and over.
_START = """import gc, os, sys
gc.set_threshold(200_000)
sys.path[:] = sys.argv.pop(1).split(os.pathsep)
sys.modules["rfc3987_syntax"] = None
from ipykernel.kernelapp import launch_new_instance
launch_new_instance()
"""


def temporary_folder_outside(project: Project) -> Path:
    """Create a temporary folder outside the repository, where a new file cannot make evidence stale."""
    if Path(gettempdir()).resolve().is_relative_to(project.root):
        raise ZagError("The folder for temporary files lies in the repository.", "Set TMPDIR to one outside.")
    return Path(mkdtemp(prefix="zag-audit-"))


def write_kernel(project: Project, folder: Path) -> Path:
    """Write a Jupyter kernel spec for this Python below `folder`, and return the "kernels" folder with it.

    Jupyter finds the spec if `folder` is in JUPYTER_PATH.
    """
    path = os.pathsep.join(_import_path(project.root))
    spec = {
        "argv": [sys.executable, "-P", "-c", _START, path, "-f", "{connection_file}"],
        "display_name": "Python 3 (zag-audit)",
        "language": "python",
    }
    own = folder / "kernels" / KERNEL
    own.mkdir(parents=True)
    (own / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    return own.parent


def environment(project: Project, standards: Sequence[str] | None = None) -> dict[str, str]:
    """Return the environment for a notebook: it names the project to open, and omits the signing key."""
    ours = ("ZAG_AUDIT_SIGNING_", "ZAG_AUDIT_LEDGER", "ZAG_AUDIT_AS_OF", "ZAG_AUDIT_STANDARDS")
    hidden = (*ours, "PYTHONPATH", "PYTHONSTARTUP")
    own = {"ZAG_AUDIT_ROOT": str(project.root)}
    if standards is not None:
        own["ZAG_AUDIT_STANDARDS"] = " ".join(standards) or " "  # Windows drops an empty variable
    # Jupyter may run for days, and what expires meanwhile must not stay current.
    if project.today != date.today():
        own["ZAG_AUDIT_AS_OF"] = project.today.isoformat()
    if not project.uses_cache:
        own[FOLDER_VARIABLE] = os.devnull  # which can hold no cache
    if project.ledger != project.own_ledger:
        own["ZAG_AUDIT_LEDGER"] = str(project.ledger.absolute())
    return {name: value for name, value in os.environ.items() if not name.startswith(hidden)} | own


def _import_path(root: Path) -> Iterator[str]:
    """Yield the folders of `sys.path` from which a notebook's Jupyter kernel may import.

    One inside the audited repository is dropped, unless it holds this Python, its packages or zag-audit.
    """
    home, python = Path(zag_audit.__file__).resolve().parents[1], Path(sys.base_prefix).resolve()
    for entry in (Path(entry).resolve() for entry in sys.path):
        is_installed = entry.name == "site-packages" or entry.is_relative_to(python)
        if entry == home or is_installed or not entry.is_relative_to(root):
            yield str(entry)
