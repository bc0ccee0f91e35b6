"""`OpenFile`, a file in the editor, with its diagnostics, quick fixes and hover text."""

from collections.abc import Iterator

from lsprotocol import types

from zag_audit.checks.prose.term_uses import term_uses
from zag_audit.core.errors import ZagError
from zag_audit.core.findings import Finding
from zag_audit.core.location import Location
from zag_audit.readers.prose.document import Document
from zag_audit.servers.lsp.buffer import Buffer
from zag_audit.servers.lsp.ignore_comments import place_for
from zag_audit.servers.lsp.repository import FileReport, Repository, use_text

SOURCE = "zag-audit"
FIX_ALL = "source.fixAll.zag-audit"
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}
# The protocol cannot ask for text. A comment with no reason has no effect until the writer types one.
_REASONS = {
    "it is a quotation": "a quotation",
    "it is a name or a required term": "a name or a required term",
    "type your own reason": "",
}
_MOST_RULES_TO_IGNORE = 5  # each costs a reading of the document, and an editor asks at every selection
_MOST_WORDS_TO_GUESS = 3  # each costs a search of the dictionaries


class OpenFile:
    """A file that the editor has open, and the result of its latest check."""

    def __init__(self, uri: str, repository: Repository, name: str, buffer: Buffer, version: int) -> None:
        self.uri, self.repository, self.name = uri, repository, name
        self.buffer, self.version = buffer, version
        self.report: FileReport | None = None
        """The result for the current text and settings, or None if a check is due."""

    def check(self) -> list[types.Diagnostic]:
        """Check the text, and return its findings and errors as diagnostics."""
        report = self.report = self.repository.check(self.name, self.buffer.data)
        return [*map(self._error, report.errors), *map(self._diagnostic, report.findings)]

    def is_here(self, error: ZagError) -> bool:
        """Return whether an error lies in this file."""
        return error.location is not None and error.location.path == self.name

    def quick_fixes(self, selection: types.Range) -> Iterator[types.CodeAction]:
        """Yield a selection's safe fixes, then guesses at its misspelt words, then ignore comments."""
        findings = self._findings_in(self.buffer.place(selection.start), self.buffer.place(selection.end))
        for finding in findings:
            if (fix := finding.fault.fix) is not None:
                title = f'Write "{" ".join(fix.split())}"' if fix.strip() else "Leave it out"
                yield self._action(title, finding, self.buffer.edit(finding.location, fix), preferred=True)
        if not (findings and self.report and (project := self.report.project) and (page := self._document())):
            return
        guessed = [(each, ask) for each in findings if (ask := self.report.rules[each.rule].guesses)]
        for finding, guesses in guessed[:_MOST_WORDS_TO_GUESS]:
            at = finding.location
            word = page.source[page.lines.offset(*at.start) : page.lines.offset(*at.end)]
            for guess in guesses(word):
                yield self._action(f'Change "{word}" to "{guess}"', finding, self.buffer.edit(at, guess))
        one_for_each_rule = {finding.rule: finding for finding in findings}
        for finding in list(one_for_each_rule.values())[:_MOST_RULES_TO_IGNORE]:
            is_prose = self.report.rules[finding.rule].over.is_prose
            if (
                is_prose
                and finding.rule != "prose/unused-suppression"
                and (place := place_for(project, page, finding))
            ):
                location = page.lines.locate(place.offset, place.offset)
                for label, reason in _REASONS.items():
                    edit = self.buffer.edit(location, place.comment(finding.rule, reason))
                    yield self._action(f"Ignore {finding.rule} here: {label}", finding, edit)

    def fix_all(self) -> Iterator[types.CodeAction]:
        """Yield the action that makes the changes of `lint --fix`, if there are any."""
        project = self.report and self._document() and self.report.project
        fixed = self.repository.with_all_fixes(project, self.name, self.buffer.data) if project else None
        if fixed is not None:
            edit = types.WorkspaceEdit({self.uri: [self.buffer.rewrite(fixed)]})
            yield types.CodeAction("Make all safe fixes", FIX_ALL, edit=edit)

    def hover(self, position: types.Position) -> types.Hover | None:
        """Return the help of each rule with a finding at a position, and the definition of a term there."""
        place, rules = self.buffer.place(position), self.report.rules if self.report else {}
        parts = {f"{each.rule}\n{rules[each.rule].help}": each.location for each in self._findings_in(place)}
        parts |= self._definitions(place)
        if not parts:
            return None
        # Plain text, so that a style or a vocabulary cannot make the editor load an image.
        contents = types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(parts))
        return types.Hover(contents, self.buffer.range(max(parts.values(), key=lambda each: each.start)))

    def _definitions(self, place: tuple[int, int]) -> dict[str, Location]:
        if not (self.report and self.report.project and (page := self._document())):
            return {}
        vocabulary = self.report.project.vocabulary.for_language(page.flat.language)
        return {
            f"{concept.label}\n{concept.definition or 'The vocabulary gives no definition.'}": location
            for use, mention in (term_uses(page, vocabulary.mentions) if vocabulary.concepts else ())
            if (location := page.locate(use.start, use.end)).start <= place < location.end
            for concept in mention.concepts
        }

    def _document(self) -> Document | None:
        """Return the prose of this file, or None if it has none or cannot be read."""
        if not (self.report and (project := self.report.project)):
            return None
        try:
            use_text(project, self.name, self.buffer.data)
            return project.document(self.name)
        except ZagError:
            return None  # a diagnostic shows it

    def _findings_in(self, start: tuple[int, int], end: tuple[int, int] | None = None) -> list[Finding]:
        """Return the findings that touch a selection, or with no `end`, that lie under one character."""
        return [
            finding
            for finding in (self.report.findings if self.report else ())
            if (at := finding.location).start <= (end or start)
            and (start < at.end or (start == at.end and (end or at.start == at.end)))
        ]

    def _action(
        self, title: str, finding: Finding, edit: types.TextEdit, *, preferred: bool = False
    ) -> types.CodeAction:
        kind, change = types.CodeActionKind.QuickFix, types.WorkspaceEdit({self.uri: [edit]})
        return types.CodeAction(title, kind, [self._diagnostic(finding)], is_preferred=preferred, edit=change)

    def _diagnostic(self, finding: Finding) -> types.Diagnostic:
        fault = finding.fault
        return types.Diagnostic(
            self.buffer.range(fault.location),
            f"{fault.message} {fault.hint}".strip(),
            _SEVERITIES[finding.severity],
            finding.rule,
            source=SOURCE,
        )

    def _error(self, error: ZagError) -> types.Diagnostic:
        """Return the diagnostic for an error. One from another file goes at the top, so none looks clean."""
        if error.location and self.is_here(error):
            location, message = error.location, f"{error.message} {error.hint}".strip()
        else:
            location, message = Location(self.name), f"This file was not checked in full. {error.in_full}"
        return types.Diagnostic(self.buffer.range(location), message, _SEVERITIES["error"], source=SOURCE)
