"""Builds the files of a pack, and writes them to a folder without harming other files."""

import os
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from zag_audit.claims.evaluator import ClaimEvaluator
from zag_audit.claims.excerpt import ExcerptEvaluator
from zag_audit.claims.renewal import renewal_command
from zag_audit.core.english import brief_list, counted, listed
from zag_audit.core.errors import ZagError
from zag_audit.core.text import to_json
from zag_audit.ledger.entries import Signature
from zag_audit.ledger.store import SUFFIX
from zag_audit.project.files import FORMAT, MANIFEST, is_pack
from zag_audit.project.forks import meanwhile
from zag_audit.project.project import Project
from zag_audit.publish.documents.catalog import DOCUMENTS
from zag_audit.publish.documents.formats import FORMATS, INSTALL
from zag_audit.publish.dossier.cards import Card
from zag_audit.publish.dossier.dossier import Dossier
from zag_audit.publish.dossier.entry_details import entry_details
from zag_audit.publish.exports import EXPORTERS, MODEL_CARD, ExportContext
from zag_audit.publish.model_cards.team_cards import export_card
from zag_audit.publish.pack.ledger_copy import copy_ledger
from zag_audit.publish.pack.manifest import (
    BASIS,
    LEDGER,
    REPORT,
    SIGNATURE,
    VERSION,
    Manifest,
    PackStamp,
    basis_of,
    digest_of_file,
    files_in,
)
from zag_audit.publish.pack.pages import numbered, page_facts, pages_of
from zag_audit.publish.pack.subjects import covers_accessibility, covers_ai
from zag_audit.publish.templates import Templates

if TYPE_CHECKING:
    from zag_audit.ledger.keys import SigningKey
    from zag_audit.publish.documents.model import Document, Rendered

_ATTRIBUTES = (
    b"# The manifest holds a digest of each file, so git must not change their line ends.\n* -text\n"
)


class PackBuilder:
    """A builder of all files of one pack. `warnings` collects what the user should be told about them."""

    def __init__(self, dossier: Dossier, evaluator: ClaimEvaluator, key: "SigningKey | None") -> None:
        self._dossier = dossier
        self._evaluator = evaluator
        self._key = key
        self._templates = Templates(evaluator.project)
        self._exporters = [
            each for each in EXPORTERS.all(evaluator.project.plugins) if _has_content(each.name, dossier)
        ]
        self.warnings = list(_unrecorded_warnings(dossier))

    def files(self, notebooks: Mapping[str, tuple[str, bytes]]) -> dict[str, bytes | Path]:
        """Return each file of the pack by path, as its bytes or as the path of a recording to copy.

        `notebooks` maps each notebook's name to its title and its HTML page.
        """
        dossier = self._dossier
        made = {".gitattributes": _ATTRIBUTES}
        made |= {f"notebooks/{name}.html": page for name, (_, page) in notebooks.items()}
        documents, titles = self._documents(), {name: title for name, (title, _) in notebooks.items()}
        with ExitStack() as workers:
            # The formats that need a library take as long as all else, so each gets a worker.
            jobs: dict[str, Callable[[], list[tuple[str, Rendered]]]]
            jobs = {form: partial(_rendered, form, each) for form, each in documents.items()}
            jobs |= {
                f: workers.enter_context(meanwhile(job)) for f, job in jobs.items() if FORMATS[f].library
            }
            texts = [*self._data(), *self._pages(titles, set(chain(*documents.values())))]
            made |= {path: text.encode(errors="replace") for path, text in texts}
            for path, rendered in chain.from_iterable(job() for job in jobs.values()):
                made[path] = rendered.data
                self.warnings += (each for each in rendered.warnings if each not in self.warnings)
        made |= self._attachments()
        files = made | {f"{LEDGER}/{name}": file for name, file in self._recordings().items()}
        self.warnings += self._templates.unused_overrides()
        manifest = Manifest(
            format=FORMAT,
            version=VERSION,
            tool=dossier.tool,
            generated=dossier.generated,
            project=dossier.context.project,
            own_templates=sorted(self._templates.overridden),
            files={path: sha256(contents(file)).hexdigest() for path, file in sorted(files.items())},
        )
        files[MANIFEST] = encoded = to_json(manifest).encode()
        if key := self._key:
            signature = Signature(key=key.public, signature=key.sign(encoded))
            files[SIGNATURE] = msgspec.json.encode(signature) + b"\n"
        return files

    def _recordings(self) -> dict[str, bytes | Path]:
        """Return the pack's ledger. Raise an error if to cut it would drop a signature that a claim needs."""
        evaluator = self._evaluator
        shown = evaluator.names if isinstance(evaluator, ExcerptEvaluator) else None
        files, signing = dict(copy_ledger(evaluator.ledger, shown)), [*evaluator.flags, "--sign", "KEY"]
        specs = (each for spec in evaluator.demands.values() for each in (spec, *spec.needs))
        for spec in (spec for spec in specs if spec.signers is not None):
            for item in (item for source in evaluator.claim(spec).sources for item in source.items):
                recording = item.record.recording
                is_copy = recording.header.version == 1 and isinstance(files[recording.id + SUFFIX], bytes)
                if is_copy and recording.signers and item.state == "current":
                    raise ZagError(
                        f"{spec.id} needs a signature, which its evidence from release 0.1.0 would lose.",
                        f'Leave out "--only", or run: {renewal_command(item.record.entry, signing)}',
                    )
        return files

    def _attachments(self) -> Iterator[tuple[str, bytes]]:
        shown = {
            each.link: each for entry in self._dossier.entries for each in entry.attachments if each.link
        }
        for link, attachment in shown.items():
            if (data := self._evaluator.ledger.attachment(attachment.sha256)) is None:
                message = f"The ledger's copy of {attachment.name} does not match its digest."
                raise ZagError(message, "Attest again, and attach the file.")
            yield link, data
        for file in (
            each for part in self._dossier.annex_iv for each in part.enclosures if not each.is_attached
        ):
            if file.link:
                if (
                    sha256(data := (self._evaluator.project.root / file.name).read_bytes()).hexdigest()
                    != file.sha256
                ):
                    raise ZagError(f"{file.name} changed while the pack was made.", "Write the pack again.")
                yield file.link, data

    def _data(self) -> Iterator[tuple[str, str]]:
        dossier = self._dossier
        yield REPORT, to_json(dossier.stored)
        yield BASIS, to_json(basis_of(self._evaluator, dossier.context.as_of))
        for card, file in self._card_files():
            # Its warnings are for whoever publishes the card, and `export` gives them.
            yield f"exports/{file}", export_card(self._evaluator.project, dossier, card, self._templates).text
        for exporter in (each for each in self._exporters if each.name != MODEL_CARD):
            exported = exporter.write(ExportContext(dossier, self._templates, self._key))
            self.warnings += exported.warnings
            yield f"exports/{exporter.file}", exported.text

    def _card_files(self) -> list[tuple[Card, str]]:
        """Return each model's card with the name of its export's file."""
        files = [each.file for each in self._exporters if each.name == MODEL_CARD]
        cards = enumerate(self._dossier.model_cards, 1)
        return [(card, file.replace(".", f"{numbered(number)}.")) for number, card in cards for file in files]

    def _documents(self) -> dict[str, dict[str, "Document"]]:
        """Return each document of the pack by the path of its file, under each format that can be written."""
        kinds = {name: kind for name, kind in DOCUMENTS.items() if kind.belongs_in_pack(self._dossier)}
        if kinds and (absent := [each.title for each in FORMATS.values() if not each.is_installed]):
            lacks = f'The pack has no {listed(absent, "or")} files, which need the "documents" extra.'
            self.warnings.append(f"{lacks} Run: {INSTALL}")
        by_format: dict[str, dict[str, Document]] = defaultdict(dict)
        for name, kind in kinds.items():
            document = kind.write(self._dossier, **({"pack": ".."} if kind.subject == "ai" else {}))
            for form in (each for each in kind.formats if FORMATS[each].is_installed):
                by_format[form][_document_path(name, FORMATS[form].suffix)] = document
        return by_format

    def _pages(self, notebooks: dict[str, str], documents: Container[str]) -> Iterator[tuple[str, str]]:
        exports = {each.name: each.file for each in self._exporters}
        if len(cards := self._card_files()) > 1:
            del exports[MODEL_CARD]
            exports |= {f"Model card for {card.name} (Hugging Face)": file for card, file in cards}
        pages = pages_of(self._dossier)
        pack = {"pages": pages, "notebooks": notebooks, "exports": exports, "signed": self._key is not None}
        pack["documents"] = _document_links(documents)
        pack["subjects"] = {kind.title: kind.subject for kind in DOCUMENTS.values()}
        pack["details"] = entry_details(self._dossier, self._evaluator)
        for page in pages:
            facts = page_facts(self._dossier, page) | {"pack": pack | {"page": page.name}}
            yield f"{page.name}.html", self._templates.html(page.template, facts)
            if page.has_markdown:
                yield f"markdown/{page.name}.md", self._templates.markdown(page.template, facts)


def _rendered(form: str, documents: Mapping[str, "Document"]) -> list[tuple[str, "Rendered"]]:
    return [(path, FORMATS[form].render(document)) for path, document in documents.items()]


def _document_path(name: str, suffix: str) -> str:
    return f"documents/{name}.{suffix}"


def _document_links(written: Container[str]) -> dict[str, dict[str, str]]:
    """Return the path of each written document, by its title and then by the title of its format."""
    links: dict[str, dict[str, str]] = {}
    for name, kind in DOCUMENTS.items():
        for form in FORMATS.values():
            if (path := _document_path(name, form.suffix)) in written:
                links.setdefault(kind.title, {})[form.title] = path
    return links


def _has_content(export: str, dossier: Dossier) -> bool:
    """Return whether an export has anything to say in this pack."""
    if export == "openacr":
        return covers_accessibility(dossier)
    return export not in ("cyclonedx", MODEL_CARD) or covers_ai(dossier)


def _unrecorded_warnings(dossier: Dossier) -> Iterator[str]:
    """Yield a warning if a pack shows claims as unmet while the ledger has no current result of their rules.

    This can surprise a user whose gate passes: `zag-audit check` runs the rules, but records the results only
    with --record.
    """
    claims = {
        claim.id
        for claim in dossier.statement.requirements
        if claim.claimed and not claim.is_met
        for source in claim.sources
        if source.kind == "check"
        and not source.name.startswith("agent/")  # only a machine with the log can record these
        and not any(entry.state == "current" for entry in source.evidence)
    }
    if claims:
        yield (
            f"For {counted(len(claims), 'claim')}, the ledger has no current result of a rule. "
            'Run "zag-audit check --record", and write the pack again.'
        )


_OTHER_FOLDER_HINT = "Name a new or empty folder with --out."


def require_pack_folder(project: Project, out: Path) -> None:
    """Raise an error unless a pack can be written to `out` with no harm to other files."""
    if project.ledger.resolve().is_relative_to(out.resolve()) or project.root.is_relative_to(out.resolve()):
        raise ZagError(f'"{out}" holds the repository or its ledger.', "Name a new folder with --out.")
    if out.resolve().is_relative_to(project.ledger.resolve()):
        raise ZagError(f'"{out}" lies inside the ledger.', "Name a new folder with --out.")
    earlier_pack_files(out)


def earlier_pack_files(out: Path) -> dict[str, str | None]:
    """Return the files of an earlier pack in `out`, each with its digest in the manifest, if it has one.

    Raise an error if the folder holds anything else.
    """
    if not os.path.lexists(out):
        return {}
    if not out.is_dir():
        raise ZagError(f'"{out}" is not a folder.', _OTHER_FOLDER_HINT)
    if not is_pack(out):
        if any(out.iterdir()):
            raise ZagError(f'"{out}" is not empty, and is not a pack.', _OTHER_FOLDER_HINT)
        return {}
    try:
        manifest = (out / MANIFEST).read_bytes()
        msgspec.json.decode(manifest, type=PackStamp).refuse_newer(
            out, f"Upgrade zag-audit. Or: {_OTHER_FOLDER_HINT}"
        )
        digests = msgspec.json.decode(manifest, type=Manifest).files
    except ValueError as error:
        raise ZagError(f'The manifest of the pack in "{out}" is damaged.', _OTHER_FOLDER_HINT) from error
    found = list(files_in(out))
    if foreign := sorted(path for path in found if path not in digests and path not in (MANIFEST, SIGNATURE)):
        raise ZagError(
            f'The pack in "{out}" holds {brief_list(foreign)}, which we did not write.',
            f"Move that out. Or: {_OTHER_FOLDER_HINT}",
        )
    return {path: digests.get(path) for path in found}


def write_pack(out: Path, files: Mapping[str, bytes | Path], names: Iterable[str]) -> list[str]:
    """Write a pack to `out` in place of an earlier one, and return warnings about what was overwritten.

    `names` must yield the keys of `files`. It is separate so that the caller can show progress.
    """
    old = earlier_pack_files(out)
    edited = [path for path, digest in old.items() if digest and digest_of_file(out / path) != digest]
    warnings = [f"Someone had edited {brief_list(sorted(edited))}. Those edits are gone."] if edited else []
    if SIGNATURE in old and SIGNATURE not in files:
        warnings.append("The pack that was there had a signature.")
    for path in old:
        (out / path).unlink()
    for folder in sorted({parent for path in old for parent in Path(path).parents[:-1]}, reverse=True):
        with suppress(OSError):
            (out / folder).rmdir()
    for folder in {Path(path).parent for path in files}:
        (out / folder).mkdir(parents=True, exist_ok=True)
    # The manifest goes first. A pack that is cut short then fails to verify, and can be written again.
    (out / MANIFEST).write_bytes(contents(files[MANIFEST]))
    for path in names:
        (out / path).write_bytes(contents(files[path]))
    return warnings


def contents(file: bytes | Path) -> bytes:
    """Return the bytes of a pack's file, reading them from disk if it is given as a path."""
    return file if isinstance(file, bytes) else file.read_bytes()
