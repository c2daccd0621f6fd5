"""Finds an agenda's items among the lines of a document, and how they nest."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs

import segkit
from segkit_plugins.readers.agenda.item import is_header, item_of, item_of_row
from segkit_plugins.readers.documents.line import Line, ends_sentence, tidy
from segkit_plugins.readers.lines import document_lines, is_docx

_MOST_LINES = 20_000
_MARKERS = {
    "bullet": r"[-*+–—o]\s|[•◦▪‣·●○■□☐☑☒✓✔➢►\uf0b7\uf0a7]|\[[ xX]?\]",
    "subnumber": r"\d{1,2}(?:(?:\.\d{1,2})+[.)]?|[a-z][.)])\s",
    "number": r"(?:(?:[Ii]tem|TOP|No\.) ?\d{1,3}[.:)]?|\(?\d{1,3}(?:[.):]| [-–]))\s"
    r"|\d{1,3}(?:\t|[.)、](?=[^\W\d]))",
    "capital": r"\(?(?:[IVX]{1,5}|[A-Z])[.)]\s(?=\w)",
    "letter": r"\(?(?:[ivx]{1,5}|[a-z])[.)]\s",
}
_MARKER = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _MARKERS.items()))
_BOX = re.compile(r"\s*(?:\[[ xX]?\]|[☐☑☒])?\s*")
_AGENDA = (
    r"agenda|show notes|topics|chapters|timestamps|tagesordnung|ordre du jour|orden del día|议程"
)
_OPENS_AGENDA = re.compile(
    rf"(?i)(?!.*\b(?:of|the|next|approve|adopt|review)\b.*agenda)(?:.{{0,60}}\s)?(?:{_AGENDA})"
    r"(?: items)?(?::|(?: for |,| [-–—(\d]).{0,60})?"
)
_INLINE_LIST = re.compile(rf"(?i)(?:{_AGENDA}):\s(.+[,;].+)")
_PARTICULARS = re.compile(
    r"(?i)(?:date|time|when|where|location|venue|place|duration|chair|facilitator|moderator|host|"
    r"note[- ]?taker|attendees|attending|participants|present|invitees|absent|zoom|link|dial-in|"
    r"meeting (?:id|link|date|time)\S*|passcode)(?::\s.*|(:?))"
)
_NOT_A_LIST = re.compile(r'\s*(?:WEBVTT|\d+\n[\d:,.]+ -->|\{|\[\s*["{]|<[?!](?!--)|<html)')
_NOT_A_HEADING = 9


class _Entry(NamedTuple):
    """A line that may be an item. `style` is its kind of marker, or empty if it has none."""

    line: Line
    text: str
    style: str
    indent: int

    @property
    def rank(self) -> int:
        return self.line.level or _NOT_A_HEADING

    @property
    def is_plain(self) -> bool:
        return not (self.style or self.line.level)


def read_agenda(source: segkit.Source) -> list[segkit.AgendaItem]:
    """The items of a text, Markdown or Word file. Anything nested deeper is a sub-item too."""
    if not is_docx(source) and (source.is_container or not source.text) and source.head.strip():
        kind = source.structure or "a zip"
        raise source.error(f"is {kind}, but an agenda must be a text, Markdown or Word file")
    if _NOT_A_LIST.match(source.text):
        raise source.error("holds subtitles or data, but an agenda must be a list of items")
    if source.text.count("\n") > _MOST_LINES:
        raise source.error(f"has over {_MOST_LINES:,} lines, which is too many for an agenda")
    entries = _without_particulars(_section(list(_entries(source))))
    groups = _groups(entries)
    # One line with everything else under it is the agenda's heading.
    while len(groups) == 1 and len(groups[0]) > 1 and _may_be_heading(groups[0][0]):
        groups = _groups(groups[0][1:])
    header = next((e.line.cells for e in entries if is_header(e.line.cells)), ())

    def parsed(entry: _Entry) -> segkit.AgendaItem | None:
        if cells := entry.line.cells:
            return None if cells == header else item_of_row(cells, header)
        return item_of(entry.text)

    items: list[segkit.AgendaItem] = []
    for first, *rest in groups:
        listed = [entry for entry in rest if not (entry.is_plain and ends_sentence(entry.text))]
        subitems = tuple(filter(None, map(parsed, listed)))
        items += [attrs.evolve(item, subitems=subitems)] if (item := parsed(first)) else subitems
    return items


def _may_be_heading(entry: _Entry) -> bool:
    return not entry.style or bool(_OPENS_AGENDA.fullmatch(entry.text))


def _entries(source: segkit.Source) -> Iterator[_Entry]:
    typed = source.lines()
    for line in document_lines(source)[0]:
        raw = typed[line.number - 1].replace("\xa0", " ").expandtabs(4) if line.number else ""
        indent = len(raw) - len(raw.lstrip(" >")) if raw else line.indent
        # The Markdown reader has removed some markers, and Word draws its own.
        own, written = _MARKER.match(line.text), _MARKER.match(tidy(raw))
        marker = written or own
        style = str(marker.lastgroup) if marker else "bullet" * line.item
        text = line.text[own.end() :] if own else line.text
        box = _BOX.match(text)
        text = text[box.end() :] if box else text
        if inline := not style and _INLINE_LIST.fullmatch(text):
            parts = re.split(";" if ";" in inline[1] else ",", inline[1])
            yield from (_Entry(line._replace(level=0), part, "bullet", indent) for part in parts)
        elif line.cells:
            yield _Entry(line, text, "row", 0)
        elif text:
            yield _Entry(line, text, style, indent)


def _section(entries: Sequence[_Entry]) -> Sequence[_Entry]:
    """What stands under the last heading such as "Agenda", or everything if there is none."""
    first_listed = next((n for n, entry in enumerate(entries) if entry.style), len(entries))
    for index, entry in reversed(list(enumerate(entries[:-1]))):
        is_label = index <= first_listed and (
            not index or entry.text.endswith(":") or " " not in entry.text
        )
        is_label = is_label or entry.line.level > 0 or entry.text.lower().rstrip(":") == "agenda"
        if not entry.style and is_label and _OPENS_AGENDA.fullmatch(entry.text):
            rest = entries[index + 1 :]
            # Headings of its own level end it, unless they are its items.
            ends = (n for n, one in enumerate(rest) if 0 < one.line.level <= entry.line.level)
            return rest[: next(ends, None) or None]
    return entries


def _without_particulars(entries: Sequence[_Entry]) -> list[_Entry]:
    """Without the date, the place and who attends, which come before the first item."""
    kept: list[_Entry] = []
    names_follow = has_items = False
    for entry in entries:
        if names_follow and entry.style == "bullet":
            continue
        text = ": ".join(entry.line.cells) or entry.text
        found = None if has_items else _PARTICULARS.fullmatch(text)
        is_particular = found is not None and not is_header(entry.line.cells)
        if found and found[1] == "" and not entry.line.level:
            is_particular = False  # A bare "Venue" may well be an item.
        if is_particular and entry.style in ("", "row"):
            names_follow = found is not None and found[1] is not None
        else:
            kept.append(entry)
            names_follow, has_items = False, has_items or bool(entry.style)
    return kept


def _groups(entries: Sequence[_Entry]) -> list[list[_Entry]]:
    """Each top-level entry, followed by those under it."""
    entries = _without_preamble(entries)
    groups: list[list[_Entry]] = []
    for entry in entries:
        top = groups[-1][0] if groups else None
        if top is None or not _is_under(entry, top):
            if top is None or top.is_plain or not entry.is_plain:
                groups.append([entry])
        else:
            groups[-1].append(entry)
    return groups


def _is_under(entry: _Entry, top: _Entry) -> bool:
    if top.line.level or entry.line.level:
        return entry.rank > top.rank
    if abs(entry.indent - top.indent) > 1 and entry.style + top.style != "numbernumber":
        return entry.indent > top.indent
    if entry.style == top.style:
        return entry.indent > top.indent + 1
    return bool(entry.style) and top.style != "bullet"


def _without_preamble(entries: Sequence[_Entry]) -> Sequence[_Entry]:
    """Without the plain lines above a list or above the first heading."""
    marked = next((n for n, entry in enumerate(entries) if not entry.is_plain), None)
    if marked is None:
        # A first line is a heading if it is set apart from the lines below it.
        opens = [entry.line.opens or not entry.line.number for entry in entries[1:]]
        is_apart = len(opens) > 1 and opens[0] and not any(opens[1:])
        is_bold = len(opens) > 1 and [e for e in entries if e.line.bold] == [entries[0]]
        return entries[1:] if is_apart or is_bold else entries
    first = entries[marked]
    heads_more = any(
        entry.is_plain and entry.indent <= entries[0].indent and not ends_sentence(entry.text)
        for entry in entries[marked:]
    )
    # Plain lines are items themselves if lists hang from them.
    hangs = first.style in ("bullet", "letter") and not first.line.level
    is_indented = marked > 1 and first.indent > entries[0].indent + 1 and not first.line.opens
    return entries if hangs and (heads_more or is_indented) else entries[marked:]
