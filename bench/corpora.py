"""Downloads real packages and programs, for benchmarks and tests, into a cache that git ignores.

Each kind needs its own client: npm, pip, micromamba or apt-get.
"""

import gzip
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

CACHE = Path(__file__).resolve().parent.parent / ".cache"
FIRST_RELEASE = "beb9f0d"
"""The commit of release 0.1.0."""


def npm_package(name: str, version: str) -> Path:
    """Return the folder of an unpacked npm package."""
    return _unpacked(f"{name.replace('/', '-')}-{version}", ["npm", "pack", "--silent", f"{name}@{version}"])


def pypi_source(name: str, version: str) -> Path:
    """Return the folder of an unpacked source distribution from PyPI."""
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", name]
    return _unpacked(f"{name}-{version}", [*download, f"{name}=={version}"])


def pypi_wheel(name: str, version: str, python: str = "", platform: str = "") -> Path:
    """Return the folder of an unpacked wheel: for this interpreter, or for another Python and platform."""
    other = ["--only-binary=:all:", "--python-version", python, "--platform", platform] if platform else []

    def fetch(scratch: Path) -> Path:
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", *other]
        subprocess.run([*install, "--target", str(scratch / "out"), f"{name}=={version}"], check=True)
        return scratch / "out"

    return _cached(f"{name}-{version}-{platform or 'wheel'}", fetch)


def node_api_docs() -> Path:
    """Return the folder of Node's API docs in Markdown, from whichever nodejs-doc this Debian release has."""
    return _debian_pages("nodejs-doc", "api/*.md.gz", ".md")


def git_manual() -> Path:
    """Return the folder of git's manual in AsciiDoc, from whichever git-doc this Debian release has."""
    return _debian_pages("git-doc", "git-doc/git-*.[ta][xd][to]*", ".adoc")  # .txt became .adoc


def python_manual() -> Path:
    """Return the folder of Python's library reference in reStructuredText, from Debian's python3.11-doc."""
    return _debian_pages("python3.11-doc", "_sources/library/*.rst.txt", ".rst")


def _debian_pages(package: str, pattern: str, suffix: str) -> Path:
    def fetch(scratch: Path) -> Path:
        subprocess.run(
            f"apt-get download {package} && dpkg-deb -x *.deb all", shell=True, cwd=scratch, check=True
        )
        (pages := scratch / "pages").mkdir()
        for file in scratch.glob(f"all/**/{pattern}"):
            data = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
            (pages / Path(file.name.removesuffix(".gz")).with_suffix(suffix)).write_bytes(data)
        return pages

    return _cached(package, fetch)


def conda_program(name: str, version: str, package: str = "") -> Path:
    """Return the path of a program from conda-forge, installing it on first use."""
    prefix = CACHE / f"{name}-{version}"
    if not prefix.exists():
        create = ["micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge"]
        subprocess.run([*create, "--prefix", str(prefix), f"{package or name}={version}"], check=True)
    return prefix / "bin" / name


def npm_program(name: str, version: str, package: str) -> Path:
    """Return the path of a program from an npm package, installing it on first use."""
    prefix = CACHE / f"{name}-{version}"
    program = prefix / "node_modules" / ".bin" / name
    if not program.exists():
        install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", str(prefix)]
        subprocess.run([*install, f"{package}@{version}"], check=True)
    return program


def npm_modules(name: str, *packages: str) -> Path:
    """Return a folder from which a script can import these packages, each given with its version."""

    def fetch(scratch: Path) -> Path:
        install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", str(scratch / "all")]
        subprocess.run([*install, *packages], check=True)
        return scratch / "all"

    return _cached(name, fetch)


def pypi_program(name: str, version: str, package: str = "", *others: str) -> Path:
    """Return the path of a program from PyPI, in a virtual environment that also has the `others`."""
    prefix = CACHE / f"{name}-{version}"
    if not (prefix / "bin" / name).exists():
        subprocess.run([sys.executable, "-m", "venv", prefix], check=True)
        wanted = [f"{package or name}=={version}", *others]
        subprocess.run([prefix / "bin" / "pip", "install", "--quiet", *wanted], check=True)
    return prefix / "bin" / name


def first_release(program: str = "zag-audit") -> Path:
    """Return the path of a program of release 0.1.0, installing it from git's history on first use."""
    prefix = CACHE / "zag-audit-0.1.0"
    if not (prefix / "bin" / program).exists():
        subprocess.run([sys.executable, "-m", "venv", prefix], check=True)
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch, "source.tar.gz")
            archive = ["git", "archive", "--prefix=source/", f"--output={source}", FIRST_RELEASE]
            subprocess.run(archive, cwd=CACHE.parent, check=True)
            subprocess.run([prefix / "bin" / "pip", "install", "--quiet", source], check=True)
    return prefix / "bin" / program


def _unpacked(name: str, download: list[str]) -> Path:
    def fetch(scratch: Path) -> Path:
        subprocess.run(download, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        with tarfile.open(next(scratch.glob("*gz"))) as archive:
            archive.extractall(scratch / "out", filter="data")
        return next((scratch / "out").iterdir())

    return _cached(name, fetch)


def _cached(name: str, fetch: Callable[[Path], Path]) -> Path:
    if not (CACHE / name).exists():
        CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            folder = fetch(Path(scratch))
            with suppress(OSError):  # a parallel test may have put it there first
                folder.rename(CACHE / name)
    return CACHE / name
