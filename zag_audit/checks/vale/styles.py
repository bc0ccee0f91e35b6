"""The Vale styles of one project, with each of their rules as a check."""

from collections.abc import Iterator
from functools import cached_property, lru_cache, partial

from msgspec.structs import replace

from zag_audit.checks.check import ONLY_VALE, Check, CheckOutput, Skipped, skip_with_gap
from zag_audit.checks.prose.subject import NO_WORDS, PAGES, ProseSubject
from zag_audit.checks.vale.documents import scoped_document
from zag_audit.checks.vale.faults import alert_fault
from zag_audit.core.errors import ZagError
from zag_audit.core.findings import SEVERITIES, Fault, Level
from zag_audit.core.time_limit import RunawayPatternError
from zag_audit.project.project import Project
from zag_audit.readers.prose.document import Document
from zag_audit.readers.prose.vale.built_in import built_in_rules
from zag_audit.readers.prose.vale.dictionaries import MissingDictionaryError, word_digest, word_files
from zag_audit.readers.prose.vale.kinds import build_matcher, is_left_to_vale
from zag_audit.readers.prose.vale.matcher import Context, Matcher, UnsupportedRuleError, format_message
from zag_audit.readers.prose.vale.rules import Rule, parse_rule
from zag_audit.readers.prose.vale.search import find_alerts
from zag_audit.readers.prose.vale.segments import ScopedDocument
from zag_audit.readers.prose.vale.settings import LEVELS, FileSettings, ValeSettings


class Styles:
    """What the rules of one `.vale.ini` share: its settings, and the segments of the document in hand."""

    def __init__(self, settings: ValeSettings) -> None:
        self.settings = settings
        folder = settings.root / settings.styles_path
        self.context = Context(settings.accepted, folder, settings.word_template or "", settings.root)
        self._latest: tuple[Document, ScopedDocument | ZagError] | None = None
        self._prepared_for: FileSettings | None = None
        self._rules = [_StyleRule(self, name, path) for name, path in settings.rule_files.items()]
        self._rules += (_StyleRule(self, rule.name, settings.path, rule) for rule in built_in_rules(settings))
        self.checks = [rule.check() for rule in self._rules]

    @cached_property
    def sources(self) -> list[str]:
        return self.settings.sources()

    def scoped(self, document: Document) -> ScopedDocument:
        """Return a document's segments. The gate runs all rules on one document before it reads the next."""
        if self._latest is None or self._latest[0] is not document:
            if (own := self.settings.for_file(document.path)) != self._prepared_for:
                self._prepared_for = own
                for rule in self._rules:
                    rule.add_literals(document.path)
            try:
                self._latest = document, scoped_document(document, self.settings)
            except ZagError as error:  # kept, so that a pattern which runs away does so only once
                self._latest = document, error
        if isinstance(scoped := self._latest[1], ZagError):
            raise scoped
        return scoped


@lru_cache(maxsize=2)
def styles_of(project: Project) -> Styles:
    """Return the styles that the project's config names. Raise `ZagError` if one is missing."""
    return Styles(ValeSettings(project.root, str(project.config.prose.vale)))


class _StyleRule:
    """One rule of a style. One whose file is broken, or that only Vale can run, is reported as not tested."""

    def __init__(self, styles: Styles, name: str, path: str, built_in: Rule | None = None) -> None:
        self._styles, self._settings, self._name, self._path = styles, styles.settings, name, path
        self._rule: Rule | None = None
        self._problem = ""
        try:
            self._rule = built_in or parse_rule(name, self._settings.text(path), path)
        except ZagError as error:
            self._give_up(error)
        self._level = LEVELS[self._rule.level] if self._rule else "error"

    def check(self) -> Check[ProseSubject]:
        def run(page: ProseSubject) -> Iterator[CheckOutput]:
            return self._run(page)

        rule = self._rule
        about = [self._problem]
        if rule:
            about = [format_message(rule.message, *["..."] * 9), rule.description, rule.link]
            if is_left_to_vale(rule):
                about.append(f"It is not tested here: {ONLY_VALE} ({rule.extends}).")
        run.__doc__ = "\n\n".join(filter(None, [*about, f"This rule comes from {self._path}."]))
        return Check(
            f"vale/{self._name}",
            PAGES,
            run,
            self._level,
            by_profile={},
            example=None,
            also_reads=lambda _: [*self._styles.sources, self._path, *self._word_files()],
            level_at=self._level_at,
            link=str(rule.link) if rule else "",
            outside_digest=partial(word_digest, rule, self._styles.context) if rule else None,
            guesses=self._guesses if rule and rule.extends == "spelling" else None,
        )

    def add_literals(self, path: str) -> None:
        """Give the prefilter this rule's words before any rule runs on a file, so that one pass finds all."""
        is_filtered = self._rule and self._rule.extends in ("existence", "substitution")
        if is_filtered and self._settings.for_file(path).uses(self._name) and self._level_at(path) != "off":
            _ = self._matcher

    def _word_files(self) -> list[str]:
        return word_files(self._rule, self._styles.context) if self._rule else []

    def _guesses(self, text: str) -> list[str]:
        from zag_audit.readers.prose.vale.kinds.spelling import Spelling

        return matcher.guesses(text) if isinstance(matcher := self._matcher, Spelling) else []

    def _level_at(self, path: str) -> Level:
        level = self._settings.for_file(path).levels.get(self._name, self._level)
        return level if SEVERITIES.index(level) <= SEVERITIES.index(self._settings.min_level) else "off"

    @cached_property
    def _matcher(self) -> Matcher | None:
        try:
            return build_matcher(self._rule, self._styles.context) if self._rule else None
        except ZagError as error:
            self._give_up(error)
            return None

    def _give_up(self, error: ZagError) -> None:
        why = error.message.removesuffix(".")
        if isinstance(error, UnsupportedRuleError):
            self._problem = f"{ONLY_VALE} ({self._rule.extends if self._rule else why})"
        elif isinstance(error, MissingDictionaryError):
            self._problem = why[0].lower() + why[1:]
        else:
            place = f"{error.location.path}:{error.location.line or 1}" if error.location else self._path
            self._problem = f"{self._name} is broken at {place}: {why}"

    def _run(self, page: ProseSubject) -> Iterator[CheckOutput]:
        document, ini = page.document, self._settings.path
        own = self._settings.for_file(document.path)
        if own.switches.get(self._name) is False:
            yield from skip_with_gap(f"switched off in {ini}")
        elif not own.uses(self._name):
            yield Skipped(f"no section of {ini} asks for it there")
        elif (matcher := self._matcher) is None:
            yield from skip_with_gap(self._problem)
        elif not document.source.strip():
            yield Skipped(NO_WORDS)
        else:
            scoped = self._styles.scoped(document)
            try:
                yield from self._faults(page, scoped, matcher)
            except RunawayPatternError:
                raise
            except ZagError as error:  # a pattern compiles only when some text needs it
                self._give_up(error)
                yield from skip_with_gap(self._problem)

    def _faults(self, page: ProseSubject, scoped: ScopedDocument, matcher: Matcher) -> list[Fault]:
        if not (found := find_alerts(scoped, matcher)):
            return []
        alerts = [
            (segment, alert)
            for segment, alert in found
            if not scoped.is_off(self._name, segment, alert.start, alert.end)
        ]
        page = replace(page, document=scoped.document)
        return [alert_fault(page, scoped, matcher, *each) for each in alerts[: matcher.rule.limit or None]]
