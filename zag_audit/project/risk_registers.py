"""Finds and reads a repository's risk registers, in YAML, CSV or Excel."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from zag_audit.core.english import brief_list
from zag_audit.core.errors import ZagError
from zag_audit.core.files import read_bytes
from zag_audit.core.location import Location
from zag_audit.project.repository_files import RepositoryFiles
from zag_audit.readers.governance.risks import RISKS_FILE, RiskEntry, read_risks

_YAML, _TABLES = (".yaml", ".yml"), (".csv", ".tsv", ".xlsx", ".xlsm")
_DEFAULTS = (RISKS_FILE, ".workspace/risks.csv", ".workspace/risks.xlsx")
_LOCK_FILE = r"(?:^|/)~\$[^/]*$"  # Excel keeps one beside an open workbook
_REGISTER_NAME = r"(?i)(?:^|/)(?:[^/]*risks?[-_ ]?(?:register|log|assessment)[^/]*|(?:ai[-_ ])?risks\.\w+)$"


def register_paths(repository: RepositoryFiles) -> list[str]:
    """Return the registers at the default places, and those that the config names."""
    defaults = [path for default in _DEFAULTS for path in repository.default_file(default)]
    named = repository.matching(repository.config.risk_register, (*_YAML, *_TABLES))
    repository.refuse_links_out(named)
    return [path for path in dict.fromkeys((*defaults, *named)) if not re.search(_LOCK_FILE, path)]


def is_named_like_a_register(path: str) -> bool:
    """Return whether a file is a spreadsheet with a name such as "Risk Register.xlsx"."""
    is_table = path.lower().endswith(_TABLES) and not re.search(_LOCK_FILE, path)
    return is_table and re.search(_REGISTER_NAME, path) is not None


def read_registers(repository: RepositoryFiles, paths: Iterable[str]) -> tuple[RiskEntry, ...]:
    """Return the risks of all these files. Raise `ZagError` if two of them use one id."""
    risks: dict[str, RiskEntry] = {}
    paths = list(paths)
    if RISKS_FILE in paths and (twin := RISKS_FILE.replace(".yaml", ".yml")) in paths:
        raise ZagError(f"{RISKS_FILE} exists too.", "Join the two files.", Location(twin))
    for risk in (risk for path in paths for risk in _read(repository, path)):
        if (first := risks.setdefault(risk.id, risk)) is not risk:
            message = f'The risk "{risk.id}" is also in {first.id.location.path}.'
            raise ZagError(message, "Keep each risk in one file, under its own id.", risk.id.location)
    return tuple(risks.values())


def ignored_columns(root: Path, paths: Iterable[str]) -> Iterator[ZagError]:
    """Yield a warning for each spreadsheet among the registers that has columns which are not read."""
    for path in (path for path in paths if not path.lower().endswith(_YAML)):
        from zag_audit.readers.governance.risk_table import unknown_headings

        if headings := [f'"{each}"' for each in unknown_headings(read_bytes(root / path, path), path)]:
            hint = 'If one matters, rename it, as in "Owner", "Status", "Controls" or "Residual likelihood".'
            yield ZagError(f"These columns are ignored: {brief_list(headings, 20)}.", hint, Location(path))


def _read(repository: RepositoryFiles, path: str) -> tuple[RiskEntry, ...]:
    if path.lower().endswith(_YAML):
        return read_risks(repository.text(path), path)
    from zag_audit.readers.governance.risk_table import read_risk_table

    if path in repository.buffers:
        return read_risk_table(repository.buffers[path].encode(), path)
    repository.checkout.require(path)
    return read_risk_table(read_bytes(repository.root / path, path), path)
