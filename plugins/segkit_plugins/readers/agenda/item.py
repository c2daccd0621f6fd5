"""Splits one line of an agenda into its title, its owners and its minutes."""

import re
from collections.abc import Sequence

import segkit

_LONGEST_LINE = 600
_MINUTES = r"min(?:ute[ns]?|ut[oi]s|s)?\b\.?|分钟|分"
_HOURS = r"h(?:ours?|rs?|eures?|oras?)?\b|std\b\.?|小时"
_AMOUNT = r"\d{1,3}(?:[.,]\d)?"
_DURATION = (
    rf"(?:~|about |approx\.? )?(?=\d)(?:(?P<hours>{_AMOUNT}) ?(?:{_HOURS}|h(?=\d)) ?)?"
    rf"(?:(?:\d{{1,3}}[-–])?(?P<minutes>{_AMOUNT}) ?(?:{_MINUTES}|m\b|['’′]))?(?<![~ ])"
)
_SEPARATOR = r"(?:\s[-–—]+\s|[–—]|[,;:|\t]|\.{3,}|…)"
# A duration needs a bracket or a separator, since "Raise 10m" and "The 5 minute rule" are titles.
_DURATIONS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"[(\[（]\s?{_DURATION}\s?[)\]）]",
        rf"(?<=[(\[]){_DURATION}[,;] ?",
        rf"(?:{_SEPARATOR}|，)\s?{_DURATION}(?=\s?(?:$|[)\](]|{_SEPARATOR}))",
        rf"^{_DURATION}\s?(?:{_SEPARATOR}|$)",
        rf"(?<!\bin)(?<!\bto)(?<!\bof) (?P<hours>)(?P<minutes>{_AMOUNT}) ?mins?\.?$",
    )
]
_CLOCK = r"(\d{1,2})(?:[:h]|\.(?=\d\d ?[ap]m))(\d\d)(:\d\d)?(?: ?[ap]\.?m\b\.?)?"
_CLOCKS = rf"[(\[]?{_CLOCK}(?:\s?(?:[-–—]|to)\s?{_CLOCK})?[)\]]?"
_TIMES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (rf"^{_CLOCKS}(?:[\s:|–—-]+|$)", rf"(?:{_SEPARATOR}\s?|\s(?=[(\[])){_CLOCKS}$")
]
_ROLE = r"owners?|leads?|presenters?|speakers?|who|responsible"
_LABELLED = re.compile(
    rf"(?i)(?:{_SEPARATOR}|[(\[]| )\s?(?:(?:{_ROLE}):|(?:led|presented) by)\s([^()\[\]]+)[)\]]?"
)
_HANDLE = re.compile(r"(?:(?:,| and| &|/) ?)?(?<![\w/])@(\w[\w.-]*)")
_TAIL = re.compile(rf"(.+)(?:{_SEPARATOR}(?<!:)|[(\[])\s?([^()\[\]]+?)[)\]]?")
_LAST_DASH = re.compile(r"(.+)(?:\s[-–—]+\s|[–—|\t(\[])\s?([^()\[\]]+?)[)\]]?")
_NAME_JOINS = re.compile(r"\s*(?:[,&/+]|\band\b)\s*")
_ADDRESS = re.compile(r"<?(?:https?://|www\.)[^\s)>]+>?")
_EMPTY = re.compile(r"[(\[][\s,;]*[)\]]")
_EDGES = " \t,;:|-–—"
_COLUMNS = {
    "title": re.compile(r"(?i)(?:agenda )?(?:items?|topics?|subject|title|what)|agenda"),
    "owners": re.compile(rf"(?i){_ROLE}|led by|name"),
    "minutes": re.compile(r"(?i)min(?:ute)?s?|duration|length|time \(min\w*\)"),
}


def item_of(line: str) -> segkit.AgendaItem | None:
    """The item on a line that has lost its bullet or number; None if it has no title."""
    text, minutes = _without_minutes(_ADDRESS.sub("", line[:_LONGEST_LINE]).strip())
    owners = [handle.rstrip(".") for handle in _HANDLE.findall(text)]
    text = _EMPTY.sub("", _HANDLE.sub("", text)).strip(_EDGES)
    if labelled := _LABELLED.search(text):
        owners += _names(labelled[1])
        text = text[: labelled.start()] + text[labelled.end() :]
    elif minutes and not owners and (tail := _LAST_DASH.fullmatch(text) or _TAIL.fullmatch(text)):
        # Without minutes, "Budget - Ann" looks just like "Budget - Marketing".
        names = _names(tail[2])
        text, owners = (tail[1], names) if all(map(_is_name, names)) else (text, [])
    title = " ".join(text.strip(_EDGES).split())
    return segkit.AgendaItem(title, owners, minutes) if any(map(str.isalnum, title)) else None


def is_header(cells: Sequence[str]) -> bool:
    """Whether a table's row names its columns."""
    return any(map(_COLUMNS["title"].fullmatch, cells))


def item_of_row(cells: Sequence[str], header: Sequence[str]) -> segkit.AgendaItem | None:
    """The item in a table's row. Its empty cells are missing, so the header may not line up."""
    named = dict(zip(header, cells, strict=True)) if len(header) == len(cells) else {}
    title, owners, minutes = (
        next((cell for name, cell in named.items() if pattern.fullmatch(name)), "")
        for pattern in _COLUMNS.values()
    )
    split = [_without_minutes(cell[:_LONGEST_LINE]) for cell in cells]
    texts = [text for text, _ in split if any(map(str.isalpha, text))]
    if not title and texts:
        title, owners = texts[0], "".join(texts[1:2])
    if (item := item_of(title)) is None:
        return None
    lengths = [item.minutes, minutes.isdecimal() and float(minutes[:4]), *(m for _, m in split)]
    names = [name for name in _names(owners) if _is_name(name)]
    return segkit.AgendaItem(item.title, names or item.owners, next(filter(None, lengths), None))


def _without_minutes(text: str) -> tuple[str, float | None]:
    """The text without its times of day and its duration, and the minutes that those give."""
    minutes = 0.0
    for pattern in _TIMES:
        if found := pattern.search(text):
            text = text[: found.start()] + text[found.end() :]
            if found[4] and not found[3]:
                hours, rest = int(found[4]) - int(found[1]), int(found[5]) - int(found[2])
                minutes = (60 * hours + rest) % (12 * 60)
    for pattern in _DURATIONS:
        for found in pattern.finditer(text):
            if found["hours"] or found["minutes"]:
                parts = (float((found[n] or "0").replace(",", ".")) for n in ("hours", "minutes"))
                minutes = 60 * next(parts) + next(parts)
                return (text[: found.start()] + text[found.end() :]).strip(), minutes or None
    return text, minutes or None


def _names(text: str) -> list[str]:
    return list(filter(None, _NAME_JOINS.split(text.strip(_EDGES))))


def _is_name(text: str) -> bool:
    words = text.split()
    is_short = 0 < len(words) <= 3 and not any(map(str.isdigit, text))
    return is_short and not (words[0].islower() or words[-1].islower())
