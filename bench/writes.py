"""Benchmarks commands that change files, in a large repository against one of a tenth of its size."""

import os
import subprocess
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from bench.agent import scripted_model
from bench.measure import Figure, compare, processor_ratio
from bench.workspace import ZAG
from zag_audit.core.layout import LOG, POLICY_FILE

COMMANDS = 10
_FILES_IN_FOLDER = 12
_numbers = count()


def run(scratch: Path) -> Iterator[Figure]:
    """Yield how the time of ten write commands grows with the repository, under the first policy's rules."""
    variables = {"XDG_CONFIG_HOME": str(scratch / "config")}
    roots = [repository(scratch / str(size), size, variables) for size in (50_000, 5_000)]
    with scripted_model().Scripted(reply) as server:
        ask = [ZAG, "ask", "--model", "scripted", "--api-base", server.url, "Write."]
        large, small = compare(*([*ask, "--cwd", root] for root in roots), runs=3, env=variables)
    for root in roots:
        if (root / LOG).read_text().count('"type":"file.changed"') != 4 * COMMANDS:
            raise RuntimeError("The log lacks a command's change, so the figure means nothing.")
    yield processor_ratio("Ten write commands in 50,000 files, over 5,000", large, small, at_most=2)


def reply(request: dict[str, Any]) -> object:
    """Answer as a model that, in turns, adds to a tracked file and makes a new one."""
    scripted = scripted_model()
    done = sum(each["role"] == "tool" for each in request["messages"])
    if done == COMMANDS:
        return scripted.say("Done.")
    number = next(_numbers)  # no file is written twice, which would be cheaper
    file = f"src/0/{number // _FILES_IN_FOLDER}/{'new' if done % 2 else 'module'}_{number}.py"
    return scripted.call("bash", command=f"echo '# more' >> {file}")


def repository(root: Path, size: int, variables: dict[str, str]) -> Path:
    """Make a repository of `size` files and a secret, whose first policy allows what it would ask about."""
    for number in range(size):
        folder = root / "src/{}/{}".format(*divmod(number // _FILES_IN_FOLDER, 50))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"module_{number}.py").write_text(f"def f{number % 100}(): ...\n")
        os.utime(folder / f"module_{number}.py", (1e9, 1e9))  # or git reads each again, as too new to trust
    (root / ".gitignore").write_text(".env\n")
    (root / ".env").write_text("MODE=test\n")

    def do(*command: str) -> None:
        subprocess.run(command, cwd=root, env=os.environ | variables, check=True, capture_output=True)

    git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Start"], ["repack", "-adq"]):
        do(*git, *step)
    do(ZAG, "policy", "--init")
    (root / POLICY_FILE).write_text((root / POLICY_FILE).read_text().replace("\nask = ", "\nallow = "))
    do(ZAG, "policy", "--trust")
    return root
