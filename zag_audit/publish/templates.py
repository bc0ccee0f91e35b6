"""Renders the built-in Jinja2 templates, or a team's overrides from .workspace/templates."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from traceback import extract_tb
from typing import TYPE_CHECKING

from jinja2 import FunctionLoader, StrictUndefined, TemplateSyntaxError, select_autoescape
from jinja2.loaders import split_template_path
from jinja2.runtime import Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment

from zag_audit.core.errors import ZagError, nearest_name
from zag_audit.core.folders import DATA
from zag_audit.core.location import Location
from zag_audit.core.text import printable
from zag_audit.publish.compiled_templates import CompiledTemplates
from zag_audit.publish.filters import FILTERS, as_text, in_colour

if TYPE_CHECKING:
    from zag_audit.project.project import Project

OWN_TEMPLATES = ".workspace/templates"

_BUILT_IN = "built-in/"  # lets a team's template extend the one that it overrides

Values = Mapping[str, object]


class Templates:
    """Renders the reports' Jinja2 templates, in Jinja2's sandbox.

    `overridden` names each template that it has loaded from the team's own folder, in place of ours.
    """

    def __init__(self, project: "Project | None" = None) -> None:
        self._project = project
        self.overridden: set[str] = set()

    def plain(self, name: str, values: Values) -> str:
        """Render the template `NAME.j2`. Values are escaped only if its name ends in "html"."""
        return self._render(self._plain, f"{name}.j2", values)

    def terminal(self, name: str, values: Values, colour: bool = False) -> str:
        """Render a template for the terminal, with no control characters but the optional colours."""
        text = "\n".join(map(printable, self.plain(f"terminal/{name}.txt", values).split("\n")))
        return in_colour(text, colour)

    def markdown(self, name: str, values: Values) -> str:
        """Render a Markdown template. Every value is escaped, unless it is a `Markdown` string."""
        return self._render(self._markdown, f"markdown/{name}.md.j2", {"pack": None, **values})

    def html(self, name: str, values: Values) -> str:
        """Render an HTML template, with every value escaped."""
        return self._render(self._html, f"html/{name}.html.j2", {"pack": None, **values})

    def unused_overrides(self) -> Iterator[str]:
        """Yield a warning for each team template that overrides no built-in one and that was never loaded."""
        built_in = [file.relative_to(DATA / "templates").as_posix() for file in DATA.glob("templates/**/*.*")]
        folder = self._project.root / OWN_TEMPLATES if self._project else None
        for file in sorted(folder.rglob("[!.]*")) if folder else ():
            name = file.relative_to(folder or "").as_posix()
            if file.is_file() and name not in built_in and name not in self.overridden:
                guess = nearest_name(name, built_in)
                yield f"{OWN_TEMPLATES}/{name} overrides nothing." + (
                    f' Did you mean "{guess}"?' if guess else ""
                )

    @cached_property
    def _plain(self) -> ImmutableSandboxedEnvironment:
        return self._environment("plain", None)

    @cached_property
    def _markdown(self) -> ImmutableSandboxedEnvironment:
        return self._with_sentences(self._environment("markdown", as_text))

    @cached_property
    def _html(self) -> ImmutableSandboxedEnvironment:
        return self._with_sentences(self._environment("html", _without_controls))

    def _with_sentences(self, environment: ImmutableSandboxedEnvironment) -> ImmutableSandboxedEnvironment:
        """Give a Jinja2 environment's templates the macros and tables of sentences.j2, under the name `say`.

        `sentences(NAME)` gives those of NAME.j2. The macros return plain text, so an HTML page still escapes
        what they return.
        """
        environment.globals |= {"say": self._sentences("sentences"), "sentences": self._sentences}
        return environment

    def _sentences(self, stem: str) -> dict[str, object]:
        module = self._with_located_errors(lambda: self._plain.get_template(f"{stem}.j2").module)
        # Called straight from an HTML page, a macro would mark its unescaped text as safe.
        return {
            name: partial(value) if isinstance(value, Macro) else value
            for name, value in vars(module).items()
        }

    def _environment(
        self, kind: str, finalize: Callable[..., object] | None
    ) -> ImmutableSandboxedEnvironment:
        environment = ImmutableSandboxedEnvironment(
            loader=FunctionLoader(self._source),
            undefined=StrictUndefined,
            autoescape=select_autoescape(["html.j2"]),
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            finalize=finalize,
            bytecode_cache=CompiledTemplates(self._project.cache, kind) if self._project else None,
        )
        environment.filters |= FILTERS
        return environment

    def _source(self, name: str) -> tuple[str, str, None] | None:
        inner = "/".join(split_template_path(name.removeprefix(_BUILT_IN)))
        own, project = f"{OWN_TEMPLATES}/{inner}", self._project
        if project and not name.startswith(_BUILT_IN) and (project.root / own).is_file():
            if not (project.root / own).resolve().is_relative_to(project.root / OWN_TEMPLATES):
                raise ZagError(
                    "A template may not link out of its folder.", "Copy the file in.", Location(own)
                )
            self.overridden.add(inner)
            try:
                return _as_template(inner, project.text(own)), own, None
            except ZagError as error:
                raise ZagError(error.message, "Save the template as UTF-8 text.", error.location) from error
        file = DATA / "templates" / inner
        return (
            (_as_template(inner, file.read_text(encoding="utf-8")), str(file), None)
            if file.is_file()
            else None
        )

    def _render(self, environment: ImmutableSandboxedEnvironment, name: str, values: Values) -> str:
        return str(self._with_located_errors(lambda: environment.get_template(name).render(values)))

    def _with_located_errors(self, work: Callable[[], object]) -> object:
        """Run `work`, which loads or renders a template, and return its result.

        If it fails while one of the team's own templates is in use, raise an error that points to that file.
        """
        try:
            return work()
        except ZagError:
            raise
        except Exception as error:
            if not self.overridden:
                raise
            frames = [(frame.filename, frame.lineno) for frame in extract_tb(error.__traceback__)]
            frames += [(error.filename or "", error.lineno)] if isinstance(error, TemplateSyntaxError) else []
            own = [Location.point(file, line or 1) for file, line in frames if file.startswith(OWN_TEMPLATES)]
            place = own[-1] if own else Location(f"{OWN_TEMPLATES}/{min(self.overridden)}")
            message = f"The template failed: {type(error).__name__}: {error}"
            raise ZagError(message, "Fix it, or remove it to get the built-in one.", place) from error


def _as_template(name: str, text: str) -> str:
    """Return a template's source, wrapping CSS and JavaScript in a raw block so that Jinja skips braces."""
    return f"{{% raw %}}{text}{{% endraw %}}" if name.endswith((".css", ".js")) else text


def _without_controls(value: object) -> object:
    """Replace the control characters in a string that a template is about to print.

    HTML escaping would leave in those that reverse the direction of text. Our own markup is returned
    unchanged, and so keeps its line ends.
    """
    return printable(value) if isinstance(value, str) and not hasattr(value, "__html__") else value
