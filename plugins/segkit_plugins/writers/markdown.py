"""Writes a result as a Markdown document."""

import re
import unicodedata
from collections import Counter

import attrs

import segkit
from segkit_plugins.writers.agenda import agenda_table
from segkit_plugins.writers.outline import (
    length_of,
    numbered_topics,
    one_line,
    paragraphs,
    summary,
    title_of,
)

# CommonMark's inline syntax, and the tables, maths, emoji and bare links of its dialects.
_INLINE = re.compile(r"[\\`*_\[\]<>&|~#${}^]|:(?=//|[a-z_+]+:)|(?<=[wW]{3})\.|=(?==)")
_BEFORE_BLOCK_MARK = re.compile(r"^(?:(?=[-+=:])|\d+(?=[.)](?: |$)))")


def escaped(text: str) -> str:
    """The text on one line, escaped so that Markdown shows it literally."""
    return _BEFORE_BLOCK_MARK.sub(r"\g<0>\\", _INLINE.sub(r"\\\g<0>", one_line(text)))


@attrs.frozen
class Markdown(segkit.Writer):
    """A table of contents with links, followed by what was said under each topic's heading."""

    suffix = ".md"

    transcript: bool = segkit.parameter(
        True, "Whether to add the transcript after the table of contents."
    )

    def write(self, result: segkit.Result) -> str:
        contents, body = [], []
        anchors = Counter([_anchor(one_line(result.transcript.id))])
        for number, topic in numbered_topics(result.segments):
            depth = number.count(".")
            label, title = number if depth else f"{number}.", title_of(number, topic)
            entry, gist = escaped(f"{label} {title}"), escaped(topic.summary)
            if self.transcript:
                anchor = _anchor(f"{label} {title}")
                entry = f"[{entry}](#{anchor}{f'-{anchors[anchor]}' if anchors[anchor] else ''})"
                anchors[anchor] += 1
                body.append(f"{'#' * (depth + 2)} {label} {escaped(title)}")
                body += [f"> {gist}"] if gist else []
                body += [] if topic.subsegments else _speech(topic)
            place = length_of(result, topic) if topic.start is None else segkit.clock(topic.start)
            after = f": {gist}" if gist and not self.transcript else ""
            contents.append(f"{'  ' * depth}- {entry} ({place}){after}")
        top = [f"# {escaped(result.transcript.id)}", ", ".join(summary(result))]
        top += [*_agenda(result), "## Contents"]
        return "\n\n".join([*top, "\n".join(contents), *body]) + "\n"


def _agenda(result: segkit.Result) -> list[str]:
    if not (table := agenda_table(result)):
        return []
    header, *rows = ([escaped(cell) for cell in row] for row in table)
    lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
    return ["## Agenda", "\n".join(lines)]


def _speech(topic: segkit.Topic) -> list[str]:
    blocks = (
        [p.time and f"[{p.time}]", p.speaker and f"**{escaped(p.speaker)}:**", escaped(p.text)]
        for p in paragraphs(topic)
    )
    return [" ".join(filter(None, parts)) for parts in blocks if any(parts)]


def _anchor(heading: str) -> str:
    """The id that GitHub, and the editors that follow it, give a heading."""
    kept = (c for c in heading.lower() if c in " -_" or unicodedata.category(c)[0] in "LMN")
    return "".join(kept).replace(" ", "-")
