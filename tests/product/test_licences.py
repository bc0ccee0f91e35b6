"""docs/licences.md agrees with pyproject.toml, and with what the installed packages say of themselves."""

import re
import tomllib
from importlib.metadata import distribution

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.repos import CHECKOUT

PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
ALWAYS = PROJECT["dependencies"]
EXTRAS = [
    each
    for name, extra in PROJECT["optional-dependencies"].items()
    if name not in ("dev", "all")
    for each in extra
]


def listed(heading):
    """Return the licence of each package under a heading of docs/licences.md."""
    page = (CHECKOUT / "docs/licences.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (.*?) \| (`.*?) \|", page.partition(f"## {heading}")[2].partition("##")[0], re.M)
    return {canonicalize_name(name.strip("`")): terms for terms, names in rows for name in names.split(", ")}


def names(requirements):
    return {canonicalize_name(Requirement(each).name) for each in requirements}


def declared(name):
    package = distribution(name)
    said = [package.metadata.get(key, "")[:100] for key in ("License-Expression", "License")]
    said += [each for each in package.metadata.get_all("Classifier", []) if each.startswith("License")]
    files = (file.read_text()[:100] for file in package.files if file.name == "LICENSE")
    if "UNKNOWN" in said:  # a classifier alone may be wrong
        said += (text.replace("Mozilla Public License", "MPL") for text in files)
    return " ".join(said).strip() or next(files, "")


def brought_along(requirements):
    """Return the packages that the requirements need, directly or through others."""
    seen, waiting = set(), list(requirements)
    while waiting:
        if (text := waiting.pop()) not in seen:
            seen.add(text)
            wanted = Requirement(text)
            for each in distribution(wanted.name).requires or ():
                marker = Requirement(each).marker
                if not marker or any(marker.evaluate({"extra": extra}) for extra in ("", *wanted.extras)):
                    waiting.append(each)
    return names(seen) - names(requirements)


def test_the_page_names_just_our_dependencies():
    assert listed("Always installed").keys() == names(ALWAYS)
    assert listed("Extras").keys() == names(EXTRAS)


@pytest.mark.slow
def test_the_page_names_each_further_package_that_is_not_plainly_permissive():
    def is_permissive(terms):
        return re.search("MIT|BSD|Apache|ISC|PSF|Python Software", terms) and not re.search("GPL|MPL", terms)

    others = {name for name in brought_along(ALWAYS + EXTRAS) if not is_permissive(declared(name))}
    assert listed("Indirect dependencies").keys() == others


def test_each_licence_is_the_one_that_its_package_declares():
    def families(terms):
        return set(re.findall("MIT|BSD|Apache|CNRI|MPL|L?GPL", terms))

    for heading in ("Always installed", "Extras", "Indirect dependencies"):
        for name, terms in listed(heading).items():
            assert families(terms) == families(declared(name)), name
