"""The structure of the config file, zag-audit.yaml, and its reader."""

from datetime import date
from pathlib import Path
from typing import Literal

from msgspec import Struct

from zag_audit.core.files import refuse_misnamed
from zag_audit.core.findings import Level
from zag_audit.core.folders import CONFIG_FILE
from zag_audit.core.location import Location, Name, Text
from zag_audit.readers.prose.style import Style
from zag_audit.readers.themes.settings import ThemeSource


class About(Struct, frozen=True):
    """The config's `project` section: the facts about the product that reports open with."""

    name: str | None = None
    contact: str | None = None
    version: str | None = None
    description: str | None = None
    provider: str | None = None


class OwnRule(Struct, frozen=True):
    """A team's own prose rule. Its full id is custom/ID."""

    id: Name
    message: str
    phrases: tuple[str, ...] = ()
    pattern: Text | None = None
    use: str | None = None
    fix: bool = False
    """Whether `lint --fix` may replace each match of a team's own prose rule with the text in its `use`."""
    level: Level = "warning"
    scope: tuple[Text, ...] = ()
    """The parts of a document that a team's own prose rule searches, such as "heading". Empty means all."""
    exceptions: tuple[Text, ...] = ()
    """Patterns that excuse a match of a team's own prose rule, if one is found in it as whole words."""


class Prose(Style, frozen=True, rename="kebab"):
    """The config's `prose` section: the default style, the files to read and the team's own rules."""

    paths: tuple[Text, ...] | None = None
    rules: tuple[OwnRule, ...] = ()
    vale: Text | None = None
    """The path of a `.vale.ini`, whose styles then run as the family "vale"."""


class Override(Struct, frozen=True):
    """An item of the config's `overrides`: a prose style and rule levels for some paths."""

    paths: tuple[Text, ...]
    prose: Style = Style()
    rules: dict[Name, Level] = {}


class Waiver(Struct, frozen=True, kw_only=True):
    """A waiver, which accepts a rule's findings or an unmet requirement up to and including its last day."""

    NEVER_EMPTY = ("paths",)

    rule: Name | None = None
    requirement: Text | None = None
    owner: str
    reason: str
    expires: date
    paths: tuple[Text, ...] | None = None

    @property
    def target(self) -> Text:
        """The id of what this waiver covers: a rule, a family of rules, or a requirement of a standard."""
        return self.rule or self.requirement or Text.at("", Location(CONFIG_FILE))


class Signer(Struct, frozen=True):
    """An item of the config's `signers`: a name and the public key whose signatures count as theirs."""

    name: Text
    key: Text
    """The public key that verifies this signer's evidence, or the path of a file that holds the key."""


class Sources(Struct, frozen=True, rename="kebab"):
    """The evidence that the config demands for one requirement, beyond what the standard's file demands."""

    NEVER_EMPTY = ("person", "signed", "signed_by")

    checks: tuple[Name, ...] = ()
    runs: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    person: str | None = None
    applicable: Text | None = None
    """Why the requirement applies, for a Statement of Applicability."""
    not_applicable: Text | None = None
    signed: bool = False
    signed_by: tuple[Text, ...] = ()


class Metadata(Struct, frozen=True):
    """The config's `metadata` section: the field registry and the interface files to compare with it."""

    registry: Text | None = None
    interfaces: tuple[Text, ...] = ()


class StatementFacts(Struct, frozen=True):
    """The config's `accessibility.statement`: what an EU accessibility statement says beside the results."""

    organisation: str | None = None
    legislation: str | None = None
    kind: Literal["website", "app"] = "website"
    scope: str | None = None
    released: date | None = None
    prepared: date | None = None
    reviewed: date | None = None
    assessor: str | None = None
    """The word "self", or the name of the third party that assessed the product."""
    burden: tuple[str, ...] = ()
    """The content for which the public body claims a disproportionate burden."""
    excluded: tuple[str, ...] = ()
    """The content that the law does not cover."""
    alternatives: tuple[str, ...] = ()
    feedback: str | None = None
    contact: str | None = None
    enforcement: str | None = None
    authority: str | None = None
    """The enforcement body, and how to reach it."""


class Accessibility(Struct, frozen=True, rename="kebab"):
    """The config's `accessibility` section: the pages to scan, the tree files and the known problems."""

    pages: tuple[Text, ...] = ()
    """The files, folders, globs and addresses that `scan` tests. Criteria then need a current scan."""
    allow_missing: tuple[str, ...] = ()
    """The patterns of style sheets and scripts that may fail to load in a scan, such as analytics."""
    trees: tuple[Text, ...] | None = None
    known_problems: tuple[str, ...] = ()
    methods: str | None = None
    """What the evidence does not say of how the team tested, such as the screen readers that it used."""
    statement: StatementFacts = StatementFacts()


class Agents(Struct, frozen=True):
    """The config's `agents` section, which names other agents' logs to audit."""

    logs: tuple[Text, ...] = ()
    """The path patterns of other agents' logs."""


class Config(Struct, frozen=True, rename="kebab"):
    """The contents of zag-audit.yaml."""

    project: About = About()
    profile: Name | None = None
    standards: tuple[Text, ...] = ()
    track: tuple[Text, ...] = ()
    """Standards to follow with no claim. Reports show their statuses, and no release demands them."""
    exclude: tuple[Text, ...] = ()
    prose: Prose = Prose()
    rules: dict[Name, Level] = {}
    overrides: tuple[Override, ...] = ()
    vocabulary: tuple[Text, ...] | None = None
    metadata: Metadata = Metadata()
    themes: tuple[ThemeSource, ...] = ()
    accessibility: Accessibility = Accessibility()
    agents: Agents = Agents()
    risk_register: tuple[Text, ...] = ()
    """Risk registers beside those in .workspace, as YAML, CSV or Excel."""
    waivers: tuple[Waiver, ...] = ()
    requirements: dict[Text, Sources] = {}
    levels: dict[Text, Text] = {}
    roles: dict[Text, tuple[Text, ...]] = {}
    """The team's roles under each standard, such as "provider"."""
    risk_classes: dict[Text, tuple[Text, ...]] = {}
    """The product's risk classes under each standard, such as "high-risk"."""
    scopes: dict[Text, tuple[Text, ...]] = {}
    """The default input globs of attestations, by the id of a standard or of a requirement."""
    signers: tuple[Signer, ...] = ()
    plugins: tuple[Text, ...] = ()
    """The installed distributions whose extensions to load."""


def read_config(root: Path) -> Config:
    """Return the repository's config, or the default config if it has no such file."""
    file = root / CONFIG_FILE
    if not (file.exists() or file.is_symlink()):
        refuse_misnamed(root, CONFIG_FILE)
        return Config()
    from zag_audit.core.datafiles.conversion import read_yaml

    return read_yaml(file, CONFIG_FILE, Config)
