"""Extracts the text of a Word document, with its tracked changes accepted."""

import re
import unicodedata
from collections.abc import Iterator

import segkit
from segkit_plugins.readers.documents.line import Line, tidy
from segkit_plugins.readers.xml import Element, parse_xml

_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
# These hold deleted text and the second copy that Word keeps of a text box.
_UNSEEN = ("{*}del", "{*}moveFrom", "{*}Fallback")


def docx_lines(source: segkit.Source) -> list[Line]:
    """The lines of the document's body, including its tables, links, fields and text boxes."""
    from lxml import etree

    parts = [name for name in source.members if re.fullmatch(r"word/document\d*\.xml", name)]
    body = parse_xml(source.members[parts[0]]).find("{*}body") if parts else None
    if body is None:
        raise source.error("is a damaged Word document: it has no body")
    if body.find(".//{*}altChunk") is not None:
        raise source.error("embeds its text in another format; open it in Word and save it again")
    etree.strip_elements(body, *_UNSEEN)
    styles = source.members.get("word/styles.xml")
    return list(_Body(body, None if styles is None else parse_xml(styles)).lines(body))


class _Body:
    def __init__(self, body: Element, styles: Element | None):
        self._w = body.tag.removesuffix("body")
        self._characters = {self._w + tag: text for tag, text in _CHARACTERS.items()}
        # A style's id is in the user's language, but its name is not.
        self._style_names = {
            style.get(f"{self._w}styleId"): (self._value(style, "name") or "").lower()
            for style in ([] if styles is None else styles.iter(f"{self._w}style"))
        }

    def _value(self, parent: Element | None, tag: str) -> str | None:
        child = None if parent is None else next(parent.iterchildren(self._w + tag), None)
        return None if child is None else str(child.get(f"{self._w}val", ""))

    def lines(self, parent: Element) -> Iterator[Line]:
        for child in parent:
            if child.tag == f"{self._w}p":
                yield from self._paragraph(child)
            elif child.tag == f"{self._w}tr":
                yield from self._row(child)
            else:
                yield from self.lines(child)

    def _row(self, row: Element) -> Iterator[Line]:
        cells = [lines for cell in row if (lines := list(self.lines(cell)))]
        if len(cells) == 1:
            yield from cells[0]
        elif cells:
            texts = tuple(" ".join(line.text for line in cell) for cell in cells)
            yield Line(0, " | ".join(texts), cells=texts)

    def _paragraph(self, paragraph: Element) -> Iterator[Line]:
        w = self._w
        boxes = list(paragraph.iter(f"{w}txbxContent"))
        for box in boxes:
            box.getparent().remove(box)
        texts: list[str] = []
        bold = None
        for run in paragraph.iter(f"{w}r"):
            for part in run:
                tag = part.tag
                text = part.text if tag == f"{w}t" else self._characters.get(tag)
                if text:
                    texts.append(text)
                    if bold is None and text.strip():
                        bold = self._is_bold(run)
        properties = next(paragraph.iterchildren(f"{w}pPr"), None)
        level, item = self._role(properties)
        whole = unicodedata.normalize("NFC", "".join(texts))
        indent = (
            self._indent(properties) + len(whole.expandtabs(4)) - len(whole.expandtabs(4).lstrip())
        )
        for index, text in enumerate(filter(None, map(tidy, whole.split("\n")))):
            first = not index
            yield Line(0, text, first, level, first and bool(bold), first and item, (), indent)
        for box in boxes:
            yield from self.lines(box)

    def _is_bold(self, run: Element) -> bool:
        properties = next(run.iterchildren(f"{self._w}rPr"), None)
        if self._value(properties, "b") not in (None, "0", "false", "off"):
            return True
        return self._style_names.get(self._value(properties, "rStyle")) == "strong"

    def _indent(self, properties: Element | None) -> int:
        """Four spaces for each level of a list, or else for each half inch of margin."""
        if properties is None:
            return 0
        level = self._value(properties.find(f"{self._w}numPr"), "ilvl") or ""
        style = self._style_names.get(self._value(properties, "pStyle"), "")
        if level.isdecimal():
            return 4 * int(level[:2])
        if listed := re.fullmatch(r"list\D*(\d)", style):
            return 4 * (int(listed[1]) - 1)
        margin = properties.find(f"{self._w}ind")
        twips = "" if margin is None else margin.get(f"{self._w}left", "")
        return int(twips[:6]) // 180 if twips.isdecimal() else 0

    def _role(self, properties: Element | None) -> tuple[int, bool]:
        """A paragraph's heading level, and whether it is a list item."""
        if properties is None:
            return 0, False
        style = self._style_names.get(self._value(properties, "pStyle"), "")
        if heading := re.fullmatch(r"title|heading (\d)", style):
            return int(heading[1] or 0) + 1, False
        return 0, style.startswith("list") or self._value(properties, "numPr") is not None
