"""Removes Markdown markup from the lines of a transcript.

A CommonMark parser would damage speech. It takes an indented turn for code, the turns above a rule
for a heading, and `f***`, `2*3*4` and `<inaudible>` for markup.
"""

import re
from collections.abc import Iterator, Sequence

from segkit_plugins.readers.documents.line import (
    TOPIC_RULE,
    Line,
    ends_sentence,
    left_out,
    tidy,
    without_entities,
)

_SIGNS = re.compile(
    r"(?m)^[ >*-]{0,4}(?:#{1,6} |\*\*\w|__\w|```|<br|<b>|<strong>)|\]\((?:#|\w+://)|\w:?\*\*?:? "
)
_HEADING = re.compile(r"(#{1,6})(?:\s++(?!of )|$|(?<=##)(?=[^#])|(?=[A-Z][a-z]+ ))")
_RULE = re.compile(r"([-=*_~])(?: ?\1){2,}")
_TABLE_RULE = re.compile(r"[-:| ]*+")
_LEAD = re.compile(r"(?:>(?!>) ?)*+\s*+((?:(?:[-*+•]|--)\s++)*+)(?:\[[ x]\] )?")
_NUMBER = re.compile(r"\d{1,3}[.)]\s+")
_SPECIAL = re.compile(r"[\\*_`<&~]|\]\(|\{#")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|\\$")
_TARGET = r"\((?:[^()\s]|\([^()\s]{0,200}+\)){0,2000}+(?: \"[^\"]{0,200}+\")?\)"
_IMAGE = re.compile(rf"!\[[^\[\]]*+\](?:{_TARGET}|\[\w+\])|\{{#[^{{}}]*+\}}")
_LINK = re.compile(rf"\[((?:[^\[\]]|\[[^\[\]]*+\])*+)\](?=\([^()]{{0,200}}[/#.:]){_TARGET}")
_DEFINITION = re.compile(r"\[[^\[\]]+\]: <?(?:https?|data):\S+")
_TAGS = "a|b|br|center|details|div|em|font|hr|i|img|p|span|strong|sub|summary|sup|u"
_PAIR = re.compile(rf"(?i)<({_TAGS})(?:\s[^<>]*+)?>(?!\s)(.{{0,2000}}?)</\1>")
# A lone tag is markup only with attributes, or where no word leads to it as in "use <p> here".
_TAG = re.compile(rf"(?i)<(?:{_TAGS})\s+\w+=[^<>]*+>|(?<![\w,] )(?<!`)</?(?:{_TAGS}) ?/?>")
_EMPHASIS = re.compile(
    r"(?<![A-Za-z0-9*])(\*{1,3}+)(?!\s)((?:[^*]|\*[^*]{1,80}+\*){1,2000}?)\1(?!\*)"
    r"|(?<!\w)(_{1,3}+)(?!\s)((?:[^_]|(?<=\w)_(?=[^\W_])){1,2000}+)\3"
    r"|(~~|`)([^~`]++)\5"
)
# An escaped character is kept in this private Unicode plane until the markup is removed.
_HIDDEN = 0x10FF00
_SHOWN = {_HIDDEN + code: code for code in range(128)}


def without_markup(lines: Sequence[Line], text: str) -> tuple[list[Line], list[str]]:
    """The lines of a text without markup, and notes on what was dropped."""
    dropped: list[Line] = []
    body = _visible(lines, dropped)
    marked = bool(_SIGNS.search(text))
    return list(_blocks(body, marked)), left_out("of front matter, comments or code", dropped)


def _is_underline(lines: Sequence[Line], index: int) -> bool:
    """Whether the rule at this index makes a heading of the line above it."""
    if not index or lines[index].opens or lines[index].text[0] not in "=-":
        return False
    above = lines[index - 1]
    is_turn = ": " in above.text and index > 1
    return above.opens and len(above.text) < 80 and not ends_sentence(above.text) and not is_turn


def _visible(lines: Sequence[Line], dropped: list[Line]) -> list[Line]:
    """The lines outside front matter, comments and code. A block that never closes is text."""
    kept: list[Line] = []
    block: list[Line] = []
    closer = ""
    for index, line in enumerate(lines):
        text = line.text
        if closer:
            block.append(line)
            if text.endswith(closer):
                # A transcript that someone pasted between fences is still the transcript.
                is_bulk = closer == "```" and 2 * len(block) > len(lines)
                (kept if is_bulk else dropped).extend(block[1:-1] if is_bulk else block)
                block, closer = [], ""
        elif text.startswith("<!--") and text.endswith("-->") and text.count("-->") == 1:
            dropped.append(line)
        elif text.startswith("```") and text.count("```") == 1:
            block, closer = [line], "```"
        elif text.startswith("<!--") and "-->" not in text:
            block, closer = [line], "-->"
        elif not index and text == "---" and _opens_front_matter(lines):
            block, closer = [line], "---"
        elif _DEFINITION.fullmatch(text):
            dropped.append(line)
        else:
            kept.append(line)
    return kept + block


def _opens_front_matter(lines: Sequence[Line]) -> bool:
    first = lines[1].text if len(lines) > 1 and not lines[1].opens else ""
    return bool(re.match(r"[a-z_-]+:|(?:Title|Date):", first))


def _blocks(lines: Sequence[Line], marked: bool) -> Iterator[Line]:
    in_table = after_rule = False
    for index, line in enumerate(lines):
        text = line.text
        below = lines[index + 1].text if index + 1 < len(lines) else ""
        if after_rule:
            line, after_rule = line._replace(opens=True), False
        in_table = "|" in text and (text[0] == "|" or in_table or _is_table_rule(below))
        if _RULE.fullmatch(text):
            after_rule = True
            if text == TOPIC_RULE and not _is_underline(lines, index):
                yield Line(line.number, "", level=1)
        elif in_table:
            cells = tuple(filter(None, map(_inline, re.split(r"(?<!\\)\|", text))))
            if cells and not _is_table_rule(text):
                yield Line(line.number, " | ".join(cells), cells=cells)
        elif marked and (heading := _HEADING.match(text)):
            title = text[heading.end() :]
            title = title.rstrip("#") if title.rstrip("#").endswith(" ") else title
            yield Line(line.number, _inline(title), level=len(heading[1]))
            after_rule = True
        elif _RULE.fullmatch(below) and _is_underline(lines, index + 1):
            yield Line(line.number, _inline(text), level=1 if below[0] == "=" else 2)
        elif (line := _paragraph_line(line, marked)).text:
            yield line


def _is_table_rule(text: str) -> bool:
    return "|" in text and "-" in text and bool(_TABLE_RULE.fullmatch(text))


def _paragraph_line(line: Line, marked: bool) -> Line:
    text, item = line.text, False
    if text[0] in ">-*+•" and (lead := _LEAD.match(text)):
        text, item = text[lead.end() :], bool(lead[1])
    elif marked and (number := _NUMBER.match(text)):
        text, item = text[number.end() :], True
    if not marked and text is line.text:
        return line
    bold = marked and text.startswith(("**", "__", "<b>", "<strong>"))
    return Line(line.number, _inline(text) if marked else text, line.opens, 0, bold, item)


def _inline(text: str) -> str:
    if not _SPECIAL.search(text):
        return text.strip()
    escaped = "\\" in text
    if escaped:
        text = _ESCAPE.sub(lambda match: chr(_HIDDEN + ord(match[1])) if match[1] else "", text)
    if "]" in text or "{#" in text:
        text = _LINK.sub(r"\1", _IMAGE.sub("", text))
    if "<" in text:
        text = _TAG.sub(" ", _PAIR.sub(r"\2", _PAIR.sub(r"\2", text)))
    for _ in range(2):  # Italics can lie within bold.
        if "*" in text or "_" in text or "`" in text or "~" in text:
            text = _EMPHASIS.sub(lambda match: match[2] or match[4] or match[6], text)
    text = without_entities(text)
    return tidy(text.translate(_SHOWN) if escaped else text)
