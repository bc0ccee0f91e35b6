"""The renderer of a document as a Word file, with real heading styles, lists and header rows."""

from collections.abc import Iterable
from io import BytesIO
from itertools import chain, count
from typing import Any

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from zag_audit.publish.archives import undated
from zag_audit.publish.documents.model import (
    TONES,
    Bullets,
    Cell,
    Document,
    Heading,
    Line,
    Paragraph,
    Rendered,
    Table,
    Verbatim,
    cell,
    line,
)

_PAGE, _MARGIN = (210, 297), 20
_INK, _NAVY, _QUIET, _LINK, _RULE, _HEADER = "1A1F27", "14345C", "535D6B", "0A54B8", "B8BFCA", "E7EAEF"
_NAMESPACE = qn("w:")
_LONGEST_PROPERTY = 255
_LONGEST_UNBROKEN = 900  # in characters; a row or a table that may not break must fit on a page
# The size in points, whether bold, the colour, and the space before and after.
_PARAGRAPH_STYLES = {
    "Normal": (10, False, _INK, 0, 6),
    "Title": (22, True, _NAVY, 0, 4),
    "Subtitle": (11, False, _QUIET, 0, 12),
    "Heading 1": (15, True, _NAVY, 16, 6),
    "Heading 2": (12, True, _NAVY, 12, 4),
    "Heading 3": (10, True, _NAVY, 10, 4),
    "Heading 4": (10, True, _INK, 8, 4),
    "Heading 5": (10, True, _QUIET, 8, 4),
    "Verbatim": (8, False, _INK, 6, 6),
    "List Bullet": (10, False, _INK, 0, 4),
    "Footer": (8, False, _QUIET, 0, 0),
    "Table Text": (9, False, _INK, 2, 2),
    "Table Heading": (9, True, _INK, 2, 2),
    "Draft Notice": (10, False, _INK, 6, 10),
}


def render(document: Document) -> Rendered:
    """Return a document as a Word file."""
    writer = _Writer(document)
    writer.paragraph(line(document.marked_title), "Title")
    writer.paragraph(line(document.subtitle), "Subtitle")
    if document.draft:
        writer.paragraph(document.notice, "Draft Notice")
    for block in document.blocks:
        if isinstance(block, Heading):
            writer.paragraph(block.text, f"Heading {block.level}", block.anchor)
        elif isinstance(block, Verbatim):
            writer.verbatim(block)
        elif isinstance(block, Paragraph):
            writer.paragraph(block.text, "Normal")
        elif isinstance(block, Bullets):
            for item in block.items:
                writer.paragraph(item, "List Bullet")
        else:
            writer.table(block)
    return Rendered(writer.saved())


class _Writer:
    def __init__(self, document: Document) -> None:
        self._file = docx.Document()
        _set_properties(self._file, document)
        _set_page(self._file, document)
        self._styles = _defined_styles(self._file)
        self._follows_table = False
        self._last: WordParagraph | None = None
        self._bookmarks = map(str, count())

    def verbatim(self, block: Verbatim) -> None:
        self._file.add_paragraph("\n".join(block.lines))._p.style = self._styles["Verbatim"]
        self._follows_table, self._last = False, None

    def paragraph(self, text: Line, style: str, anchor: str | None = None) -> None:
        paragraph = self._last = self._file.add_paragraph()
        self._fill(paragraph._p, text, style)
        if anchor:
            id = next(self._bookmarks)
            paragraph._p.extend(
                [_element("bookmarkStart", id=id, name=anchor), _element("bookmarkEnd", id=id)]
            )
        if self._follows_table and style == "Normal":  # a table has no space of its own after it
            paragraph.paragraph_format.space_before = Pt(8)
        self._follows_table = False

    def table(self, table: Table) -> None:
        if self._follows_table:  # Word would join the two
            self._file.add_paragraph()
        elif self._last:  # it introduces the table
            self._last.paragraph_format.keep_with_next = True
        made = self._file.add_table(0, len(table.header), "Table Grid")
        made.autofit = False
        for column, width in zip(made.columns, table.widths, strict=True):
            column.width = Mm((_PAGE[0] - 2 * _MARGIN) * width / 100)
        widths = [str(column.width.twips) for column in made.columns if column.width is not None]
        rows = [self._row(made._tbl, widths, [cell(name) for name in table.header], is_header=True)]
        rows += (self._row(made._tbl, widths, row) for row in table.rows)
        for row in rows[:-1] if _length(chain(*table.rows)) < _LONGEST_UNBROKEN else ():
            _child(row.find(f".//{_NAMESPACE}pPr"), "keepNext")
        self._follows_table = True

    def saved(self) -> bytes:
        self._file.save(archive := BytesIO())
        return undated(archive)

    def _row(self, table: Any, widths: list[str], cells: list[Cell], is_header: bool = False) -> Any:
        """Add a row to a table's element, and return it. Through python-docx this takes thrice as long."""
        row = _child(table, "tr")
        rules = {"cantSplit": _length(cells) < _LONGEST_UNBROKEN, "tblHeader": is_header}
        if any(rules.values()):
            _child(row, "trPr").extend(_element(name) for name in rules if rules[name])
        for width, each in zip(widths, cells, strict=True):
            properties = _child(made := _child(row, "tc"), "tcPr")
            _child(properties, "tcW", type="dxa", w=width)
            if fill := _HEADER if is_header else each.tone and TONES[each.tone]:
                _child(properties, "shd", val="clear", color="auto", fill=fill)
            for text in each.lines or [[]]:
                self._fill(_child(made, "p"), text, "Table Heading" if is_header else "Table Text")
        return row

    def _fill(self, paragraph: Any, text: Line, style: str) -> None:
        """Fill a new paragraph. Its elements are made in their order, which python-docx is slow to find."""
        _child(_child(paragraph, "pPr"), "pStyle", val=self._styles[style])
        for span in text:
            run = _child(paragraph, "r")
            if name := "link" if span.address else span.style != "plain" and span.style:
                _child(_child(run, "rPr"), "rStyle", val=self._styles[name])
            if span.text.isprintable() and span.text == span.text.strip() != "":
                _child(run, "t").text = span.text
            else:  # python-docx knows how to write tabs, line ends and outer spaces
                run.text = span.text
            if span.address:
                anchor = _element("hyperlink")
                if span.address.startswith("#"):
                    anchor.set(qn("w:anchor"), span.address[1:])
                else:
                    id = self._file.part.relate_to(span.address, RELATIONSHIP_TYPE.HYPERLINK, True)
                    anchor.set(qn("r:id"), id)
                run.addprevious(anchor)
                anchor.append(run)


def _length(cells: Iterable[Cell]) -> int:
    return sum(len(span.text) for each in cells for text in each.lines for span in text)


def _child(parent: Any, name: str, /, **attributes: str) -> Any:
    named = {_NAMESPACE + key: value for key, value in attributes.items()}
    parent.append(child := parent.makeelement(_NAMESPACE + name, named))
    return child


def _element(name: str, /, **attributes: str) -> Any:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})


def _set_properties(file: WordFile, document: Document) -> None:
    """Set the title, the language and the dates, and drop what python-docx's blank file says of itself."""
    properties = file.core_properties
    properties.title = document.marked_title[:_LONGEST_PROPERTY]
    properties.author = properties.last_modified_by = document.author[:_LONGEST_PROPERTY]
    properties.created = properties.modified = document.created
    properties.language, properties.comments = document.language, ""
    for language in file.styles.element.xpath("w:docDefaults//w:lang"):
        language.set(qn("w:val"), document.language)
    for mode in file.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")  # Word checks the accessibility of no file in an older mode
    relations = file.part.package.rels
    for id in [id for id, each in relations.items() if each.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
        del relations[id]


def _set_page(file: WordFile, document: Document) -> None:
    section = file.sections[0]
    section.page_width, section.page_height = map(Mm, _PAGE)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(_MARGIN)
    section.footer_distance = Mm(_MARGIN / 2)
    footer = section.footer.paragraphs[0]
    footer.add_run(f"{document.marked_title}, page ")
    number = _element("fldSimple", instr="PAGE")
    footer._p.append(number)
    number.append(footer.add_run("1")._r)


def _defined_styles(file: WordFile) -> dict[str, str]:
    """Define the styles that a document uses, and return the id of each by our name for it."""
    styles: Any = file.styles
    for name in ("Table Text", "Table Heading", "Draft Notice", "Verbatim"):
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
    styles["Draft Notice"].element.get_or_add_pPr().append(
        _element("shd", val="clear", fill=TONES["partial"])
    )
    used = {name: styles[name] for name in _PARAGRAPH_STYLES}
    for name, (size, is_bold, colour, before, after) in _PARAGRAPH_STYLES.items():
        style = used[name]
        for theme in style.element.xpath(
            "w:rPr/w:rFonts | w:rPr/w:spacing | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"
        ):
            theme.getparent().remove(theme)
        font, layout = style.font, style.paragraph_format
        font.name, font.size, font.bold, font.italic = "Arial", Pt(size), is_bold, False
        font.color.rgb = RGBColor.from_string(colour)
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1.05
    used["Verbatim"].font.name = "Courier New"
    used["Table Heading"].paragraph_format.keep_with_next = True
    for border in styles["Table Grid"].element.xpath("w:tblPr/w:tblBorders/*"):
        border.set(qn("w:color"), _RULE)
    used["strong"] = styles["Strong"]
    for key, name, colour in (
        ("link", "Hyperlink", _LINK),
        ("quiet", "Quiet", _QUIET),
        ("missing", "Missing Fact", _INK),
    ):
        used[key] = styles.add_style(name, WD_STYLE_TYPE.CHARACTER, builtin=key == "link")
        used[key].font.color.rgb = RGBColor.from_string(colour)
    used["link"].font.underline = used["missing"].font.bold = True
    used["missing"].element.get_or_add_rPr().append(_element("shd", val="clear", fill="FFE58A"))
    return {name: style.style_id for name, style in used.items()}
