"""The loader of vocabulary files in every format: zag-audit's own YAML, spreadsheets and SKOS."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from zag_audit.core.errors import ZagError
from zag_audit.core.location import Location, Name, Text
from zag_audit.readers.vocabulary.concepts import Vocabulary, VocabularyConcept, Wording, language_tag
from zag_audit.readers.vocabulary.triples import Triples

if TYPE_CHECKING:
    from zag_audit.core.datafiles.references import ReferenceReader

SYNTAXES = {
    **dict.fromkeys(("yaml", "yml"), "yaml"),
    **dict.fromkeys(("csv", "tsv"), "table"),
    **dict.fromkeys(("ttl", "nt"), "turtle"),
    **dict.fromkeys(("rdf", "xml", "owl", "skos"), "xml"),
    **dict.fromkeys(("jsonld", "json"), "json-ld"),
}
PAGE_ENDINGS = ("md", "markdown", "mdx", "myst", "qmd", "rmd", "rst", "html", "htm")
_FLAGS = ("yes", "no", "y", "n", "true", "false", "x", "0", "1", "✓", "✔")


class ConceptEntry(Struct, frozen=True, rename="kebab"):
    """One concept as a YAML vocabulary file states it."""

    id: Text
    term: Text | None = None
    definition: Text | None = None
    also: tuple[Text, ...] = ()
    deprecated: tuple[Text, ...] = ()
    broader: tuple[Text, ...] = ()
    part_of: tuple[Text, ...] = ()
    related: tuple[Text, ...] = ()
    translations: dict[Name, Wording] = {}


class ConceptFile(Struct, frozen=True):
    """The content of a YAML vocabulary file."""

    concepts: tuple[ConceptEntry, ...] = ()
    language: Name | None = None


def syntax_of(path: str) -> str | None:
    """Return the syntax of a vocabulary data file by its ending, or None if the ending is unknown."""
    return SYNTAXES.get(path.rpartition(".")[2].lower())


def is_page(path: str) -> bool:
    """Return whether a file's ending is one that a glossary page can have."""
    return path.rpartition(".")[2].lower() in PAGE_ENDINGS


def read_vocabulary(
    paths: Iterable[str], files: "ReferenceReader", pages: Vocabulary | None = None
) -> Vocabulary:
    """Read vocabulary data files, and return their concepts together with those of the glossary `pages`.

    The SKOS files make one graph, since one may hold the labels of another's concepts.
    """
    pages = pages or Vocabulary([])
    concepts, problems, left_out = list(pages.concepts.values()), list(pages.problems), list(pages.left_out)
    unread_relations: list[str] = []
    generated_ids: Counter[str] = Counter()
    skos, in_skos = None, []
    for path in paths:
        try:
            match syntax := syntax_of(path):
                case None:
                    endings = ", ".join([*SYNTAXES, *PAGE_ENDINGS])
                    hint = f"Save a workbook as CSV. The known endings are: {endings}."
                    raise ZagError("This is not a vocabulary in a known format.", hint, Location(path))
                case "yaml":
                    found = list(_yaml_concepts(files.text(path), path))
                case "table":
                    from zag_audit.readers.vocabulary.spreadsheet import sheet_concepts

                    found, unread, relations = sheet_concepts(files.text(path), path, generated_ids)
                    left_out += unread
                    unread_relations += relations
                case _:
                    left_out += _add_skos(skos := skos or Triples(), path, syntax, files)
                    in_skos.append(path)
                    continue
            _refuse_flags(found)
            concepts += found
            left_out += [] if found else [f"{path} holds no concept"]
        except ZagError as error:
            problems.append(error)
    if skos:
        from zag_audit.readers.vocabulary.skos import skos_concepts

        skos.add_inherited_types()
        concepts += (found := list(skos_concepts(skos)))
        left_out += [] if found else [f"{path} holds no concept" for path in in_skos]
    return Vocabulary(concepts, problems, skos, left_out, unread_relations)


def _refuse_flags(concepts: list[VocabularyConcept]) -> None:
    """Raise an error if a vocabulary's lists of deprecated terms hold only flags such as "yes".

    The rules would otherwise look for the word "yes" and let the old term pass.
    """
    terms = [term for each in concepts for wording in each.wordings.values() for term in wording.deprecated]
    if terms and all(term.lower() in _FLAGS for term in terms):
        message = f'"deprecated" takes terms, but "{terms[0]}" reads as a yes or a no.'
        hint = 'Put each old term under "deprecated" in the concept that replaces it.'
        raise ZagError(message, hint, terms[0].location)


def _add_skos(skos: Triples, path: str, syntax: str, files: "ReferenceReader") -> list[str]:
    """Add a SKOS file's triples to the graph, and return a reason for each part that was left out."""
    from zag_audit.readers.vocabulary.rdf import read_triples
    from zag_audit.readers.vocabulary.skos import unread_names

    triples = list(read_triples(path, syntax, files))
    if not any(
        word.startswith(("skos:", "xl:")) for each in triples for word in (each.predicate, each.value)
    ):
        hint = "Check that it uses the namespace http://www.w3.org/2004/02/skos/core#."
        raise ZagError("The file says nothing in SKOS.", hint, Location(path))
    left_out = list(unread_names(triples))
    for triple in triples:
        skos.add(triple)
    return left_out


def _yaml_concepts(text: str, path: str) -> Iterator[VocabularyConcept]:
    from zag_audit.core.datafiles.conversion import fit_yaml

    file = fit_yaml(text, path, ConceptFile)
    language = language_tag(file.language, any_tag=True) if file.language else ""
    for entry in file.concepts:
        translations: dict[str, Wording] = {}
        for name, wording in entry.translations.items():
            if (tag := language_tag(name, any_tag=True)) == language:
                raise ZagError(f'"{name}" is the language of this file.', "Move its words up.", name.location)
            if translations.setdefault(tag, wording) is not wording:
                raise ZagError(f'The language "{tag}" appears twice.', "Join the two.", name.location)
        yield VocabularyConcept(
            id=entry.id,
            term=entry.term or entry.id,
            definition=entry.definition,
            also=entry.also,
            deprecated=entry.deprecated,
            language=language,
            translations=translations,
            broader=entry.broader,
            part_of=entry.part_of,
            related=entry.related,
        )
