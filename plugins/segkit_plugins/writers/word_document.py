"""A Word document with the styles, links and bookmarks that minutes need."""

import io
from functools import cache
from itertools import count
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph

_GREY = RGBColor(0x59, 0x59, 0x59)
_LONGEST_PROPERTY = 255


class WordDocument:
    """Paragraphs in named styles, so that a user can restyle them all at once."""

    def __init__(self, title: str, language: str):
        self._document = docx.Document()
        self._forget_template()
        self._document.core_properties.title = title[:_LONGEST_PROPERTY]
        self._add_styles(language)
        self._bookmarks = count()
        # python-docx searches the styles for each name, and the body for its end, on every call.
        self._style_id = cache(lambda name: self._document.styles[name].style_id)
        self._end = self._document.add_paragraph()

    def add(self, style: str, text: str = "") -> Paragraph:
        """Append a paragraph."""
        paragraph = self._end.insert_paragraph_before(text)
        paragraph._p.style = self._style_id(style)
        return paragraph

    def add_target(self, style: str, text: str, bookmark: str) -> None:
        """Append a paragraph that links can lead to."""
        paragraph, number = self.add(style), str(next(self._bookmarks))
        paragraph._p.append(_element("bookmarkStart", id=number, name=bookmark))
        paragraph.add_run(text)
        paragraph._p.append(_element("bookmarkEnd", id=number))

    def add_link(self, style: str, text: str, bookmark: str) -> None:
        """Append a paragraph that leads to a bookmark."""
        paragraph, link = self.add(style), _element("hyperlink", anchor=bookmark)
        link.append(paragraph.add_run(text)._r)
        paragraph._p.append(link)

    def add_speech(self, time: str, speaker: str, text: str) -> None:
        """Append what one person said. An empty time or speaker is left out."""
        paragraph = self._end.insert_paragraph_before()._p
        for style, piece in (("Time", time), ("Strong", speaker), (None, text)):
            if piece:
                run = paragraph.add_r()
                if style:
                    run.style = self._style_id(style)
                run.add_t(piece)

    def saved(self) -> bytes:
        """The finished file. Nothing can be added afterwards."""
        self._document.element.body.remove(self._end._p)
        stream = io.BytesIO()
        self._document.save(stream)
        return stream.getvalue()

    def _forget_template(self) -> None:
        """Remove the author, dates and preview that belong to python-docx's template."""
        self._document.core_properties._element.clear()
        relations = self._document.part.package.rels
        for key in [k for k, r in relations.items() if r.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
            del relations[key]

    def _add_styles(self, language: str) -> None:
        styles, page = self._document.styles, self._document.sections[0]
        page.left_margin = page.right_margin = Inches(1)

        def new(name: str) -> Any:
            style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, builtin=name != "Details")
            style.base_style = styles["Normal"]
            return style

        styles["Normal"].font.name = "Calibri"
        styles["Normal"].paragraph_format.space_after = Pt(6)
        for style in (new("Details"), styles.add_style("Time", WD_STYLE_TYPE.CHARACTER)):
            style.font.color.rgb, style.font.size = _GREY, Pt(9.5)
        for level in (1, 2):
            layout = new(f"toc {level}").paragraph_format
            layout.left_indent, layout.space_after = Inches(0.25 * (level - 1)), Pt(2)
            layout.tab_stops.add_tab_stop(Inches(6.5), WD_TAB_ALIGNMENT.RIGHT, WD_TAB_LEADER.DOTS)
        if len(language) == 2:  # Else Word would check the spelling as English.
            for setting in styles.element.xpath("w:docDefaults//w:lang"):
                setting.set(qn("w:val"), language)


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{key}"): value for key, value in attributes.items()})
