"""Tells data, code and recordings from running text, so that none is mistaken for speech."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

_CHARACTERS = 20_000
_LINES = 200

# Patterns stay strings: most inputs are settled before the later ones need compiling.
_OPENINGS = (
    ("subtitles", r"WEBVTT|\[Script Info\]"),
    ("a table of topics that segkit wrote", r".*: [\d,]+ topics?(?:, .*)?\n(?:.+\n)*\n#  +\w"),
    (
        "the text chat of a Zoom meeting, not its speech",
        r"(?:[\d-]{10} )?\d\d:\d\d:\d\d(?:\t[^\t\n]+:\t|\s+From\s.+ :\s"
        r"|\s+(?:From|Von|Van|Fra|Från|De|Da|Od|От)\s.+\s(?i:to|an|aan|till?|à|a|para|do|кому):?\s.+:"
        r"|\s+(?:从|发件人|開始|발신자).+[:：])",
    ),
    ("RTF", r"\{\\rtf"),
    (
        "JSON",
        r"""\{\s*+(?:["'}]|\w+\s*:|\Z)|\[\s*+(?:[{"]|\[\s*+[\d"{\[]|\]?\s*\Z|-?\d*\.?\d+,\s)""",
    ),
    ("HTML", r"(?i)<(?:!doctype html|html|head|body)\b|\{%"),
    ("an ELAN file", r"(?:<\?xml[^>]*>\s*)?<ANNOTATION_DOCUMENT"),
    ("XML", r"<\?xml|<!DOCTYPE"),
    ("a Praat TextGrid", r"File type = \"ooTextFile"),
    ("a CHAT file", r"@(?:UTF8|Begin)\n"),
    ("YAML", r"%YAML|(?:#.*\n+|---\n)*+(?:- )?[a-z_-]+:.*\n+ +(?:- )?[a-z_-]+:"),
    ("YAML", r"(?:#.*\n+|---\n)*+- [a-z]+_[a-z_]+:(?:\n| \[)"),
    ("settings", r"(?:[#;].*\n+)*+\[[\w .:-]+\]\n+[\w.-]+ ?="),
    (
        "source code",
        r"#!/|<\?php|\\documentclass|\"\"\"|/\*|diff --git |;FFMETADATA|package [\w:.]+;",
    ),
)
_CODE = (
    r"(?:import [\w.]+(?:$|;| as |, [\w.]+$)|import [{\"'(*]|from [\w.]+ import |#include\b"
    r"|(?:async )?(?:def|function|func|fn) \w+ ?\(|class \w+[(:]|(?:const|let|var) \w+ ?[=:]"
    r"|(?:SELECT|INSERT INTO|CREATE TABLE) |//|@\w+[(.{]|\\\w+[{\[]|\"[^\"]+\": ?[\"\d\[{tfn]"
    r"|(?:export )?[\w.\[\]\"'-]+ ?(?:[-+:=]?=|<-) ?\S|[\w.]+\(.*\)[;,]?$|[\])}]+[;,]?$"
    r"|(?:if|elif|for|while|with) .*[=(\[_.].*:$|(?:else|try):$|.*(?:[{(\[]|\);|=>)$"
    r"|(?:return\b.*|\S+(?: \S+)?(?<![a-z]{2})|[a-z-]+: ?\S+);$)"
)
# Three lines like these settle it, however many comments lie between them.
_DECLARATION = (
    r"(?m)^(?:# ?(?:include [<\"]|(?:define|ifdef|ifndef) \w*[A-Z_]{2}|endif)|from [\w.]+ import "
    r"|import [\w.]+;?$|(?:use|my|our) [\w$@%].*;$|sub \w+ \{| *def \w+\()"
)
# A file is of this kind if at least this fraction of its lines match.
_ROWS = (
    ("subtitles", 0.15, r"[\d:.,]+[.,]\d+ ?--> ?\d+:\d"),
    ("RTTM, which holds no words", 0.5, r"(?:SPEAKER|SPKR-INFO)\s+\S+\s+\S+\s+(?:[\d.]+\s|<NA>)"),
    (
        "a log",
        0.5,
        # After a date, a transcript goes on with a name or a sentence, or on the next line.
        r"(?:[\w-]+ )?\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:[\d:.,Z+-]*+(?: [AP]M| UTC)?+\]?+"
        r"(?!:? *$|: |[\s|-]*+(?:(?:[^\W\da-z_][\w.,'-]*+ ?|\d+){1,4}+(?:: |：|\t|:?$)"
        r"|[^\d=/_\[]{25,}[.?!]$))"
        r"|[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d |\[ *\d+\.\d{6}\]"
        r"|\S+ \S+ \S+ \[\d\d/\w+/\d{4}:|.{0,50}\b(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b"
        r"|.{0,50}(?:\[(?:debug|info|warn|error)\]|level=\w)|Traceback \(|File \".*\", line \d",
    ),
    ("a table", 0.8, r"(?:\S+\s+){0,3}\d+\.\d+\s+\d+\.\d+(?:\s|$)"),
    ("source code or settings", 0.3, _CODE),
)
_SENTENCE_END = tuple(".?!…。？！")


def text_structure(text: str) -> str | None:
    """What a text is, judged by its opening, if it is not running text or Markdown."""
    head = text[:_CHARACTERS].lstrip()
    # Markdown may hold front matter and fenced code.
    body = re.sub(r"(?s)\A---\n.*?\n---\n\s*+(?=\S)", "", head)
    for name, pattern in _OPENINGS:
        if re.match(pattern, body):
            return name
    body = "".join(re.split(r"(?m)^```.*", body)[::2])
    indented = [line.rstrip() for line in body.split("\n") if line.strip()]
    indented = [line for line in indented if not re.match(r"\s*(?:#+ |#$|\||;;)", line)][:_LINES]
    lines = [line.lstrip() for line in indented]
    if len(re.findall(_DECLARATION, body)) > 2:
        return "source code"
    if not lines:
        return None
    tagged = sum(line[0] == "<" and not line.startswith("<br") for line in lines)
    closed = re.search(r"</[\w:.-]+>\s*\Z", text[-200:])
    if lines[0][0] == "<" and ("</" in body or "/>" in body):
        opens_markdown = re.match(r"<(?:b|strong|u|i|em|a|img|br)\b", lines[0])
        if not opens_markdown and (closed or 2 * tagged > len(lines)):
            return "XML or HTML"
    for name, fraction, pattern in _ROWS:
        matches = re.compile(pattern).match
        if sum(1 for line in lines if matches(line[:300])) >= fraction * len(lines):
            return name
    if _is_yaml(indented):
        return "YAML or settings"
    if any(_is_table(lines, separator) for separator in ",;\t|"):
        return "a table"
    return "data" if _is_data(lines) else None


def _is_yaml(lines: Sequence[str]) -> bool:
    pairs = [re.match(r"(\s*(?:- )?)([A-Za-z_][\w.-]*):(?: +(.*)|$)", line) for line in lines]
    keyed = [pair for pair in pairs if pair]
    others = sum(not p and line[0] not in " -" for p, line in zip(pairs, lines, strict=True))
    if len(keyed) < 2 or 5 * others > len(lines):
        return False
    keys = Counter(pair[2] for pair in keyed)
    values = [pair[3] or "" for pair in keyed]
    lower = 2 * sum(pair[2][0].islower() for pair in keyed) > len(keyed)
    nested = len({pair[1] for pair in keyed}) > 1 or not all(values)
    if "text" in keys or (lower and nested):
        return True
    # Speakers come back and say sentences; settings do neither.
    spoken = sum(value.endswith(_SENTENCE_END) or value.count(" ") > 3 for value in values)
    literal = any(re.fullmatch(r"\S*[\d/_]\S*|true|false|null|\[.*\]", value) for value in values)
    terse = lower and len(keys) > 2 and not any(" " in value for value in values)
    return (nested or len(keys) == len(keyed)) and 3 * spoken <= len(values) and (literal or terse)


def _is_table(lines: Sequence[str], separator: str) -> bool:
    if sum(separator in line for line in lines) < 2:
        return False
    # These tabs and commas separate no cells: they follow a label, or lie in a number or a date.
    typed = (
        r"[:：]\t+|^[\[(]?(?:[\d./-]{8,10}[T ])?\d+:\d\d[\d:.,]*[\])]?\t+"
        r"|(?<=:\d\d),(?=\d{3}\b)"
    )
    typed += r"|^\d+\.?\t(?=[^\t]+:\s)|(?<=[./]\d\d),(?= \d\d?:)|(?<=[./]\d{4}),(?= \d\d?:)"
    if separator == "," and _has_sentences(lines):
        typed += r"|(?<=[^\W\d] \d),(?=\d)|(?<=[^\W\d] \d\d),(?=\d)|(?<=[^\W\d] \d{3}),(?=\d)"
    # Looking at one character first spares most places all those patterns.
    blank_out = re.compile(rf"(?=[\d:：,./\[(-])(?:{typed})").sub
    try:
        rows = list(csv.reader((blank_out(" ", line) for line in lines), delimiter=separator))
    except csv.Error:
        return False
    width, count = Counter(map(len, rows)).most_common(1)[0]
    if width < 2 or count < max(2, 0.7 * len(rows)):
        return False
    full = [row for row in rows if len(row) == width]
    tight = sum(any(cell and cell[0] != " " for cell in row[1:]) for row in full)
    numbered = sum(any(re.fullmatch(r" ?[\d.:-]+", cell) for cell in row) for row in full)
    # Chinese is typed without a space after a comma.
    latin = sum(row[0][-1:] < "\u2e80" for row in full)
    return min(tight, latin) > 0.8 * count or numbered >= max(2, count - 1)


def _has_sentences(lines: Sequence[str]) -> bool:
    return 3 * sum(line.endswith(_SENTENCE_END) for line in lines) > len(lines)


def _is_data(lines: Sequence[str]) -> bool:
    text = re.sub(r"\d+:\d\d[\d:.,]*|\]\([^()\s]*\)|[-=_*]{3,}|[\[\]*]", " ", " ".join(lines))
    tokens = text.split()
    size = sum(map(len, tokens))
    unbroken = sum(len(token) for token in tokens if len(token) > 30 and token.isascii())
    symbols = len(re.findall(r"[!-@\[-`{-~]", text))
    is_code = re.compile(r"[={}$]|\w[_(]\w|::|->").search
    coded = sum(1 for token in tokens if not token.isalpha() and is_code(token[:80]))
    if len(tokens) > 20 and 4 * coded > len(tokens) and not _has_sentences(lines):
        return True
    return 2 * unbroken > size or (size > 40 and symbols > 0.6 * size)
