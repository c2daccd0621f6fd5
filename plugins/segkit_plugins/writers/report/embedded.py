"""The data inside a report. Its scripts read it, and so does the index of a folder."""

import json
import re
from typing import Any

import numpy as np

import segkit
from segkit_plugins.writers import outline
from segkit_plugins.writers.report.lanes import COLOURS, Axis

# A place with a lower probability of a boundary is never offered.
_LEAST_CHANCE = 1e-4
_DATA = re.compile(rb'<script type="[^"]*" id="(meeting|utterances)">([^<]*)</script>')


def meeting(result: segkit.Result, axis: Axis) -> dict[str, Any]:
    """The topic marks, each utterance's place on the axis, and the likeliest boundaries first."""
    chances = np.zeros(0) if result.probabilities is None else result.probabilities
    order = np.argsort(-chances, kind="stable")
    return {
        "name": outline.one_line(result.transcript.id),
        "facts": outline.summary(result),
        "unit": axis.unit,
        "edges": axis.edges.tolist(),
        "colours": COLOURS,
        "likeliest": order[chances[order] >= _LEAST_CHANCE].tolist(),
        "marks": [
            {
                "index": topic.start_index,
                "depth": number.count("."),
                "title": topic.title,
                "summary": topic.summary,
            }
            for number, topic in outline.numbered_topics(result.segments)
        ],
    }


def utterances(transcript: segkit.Transcript) -> str:
    """JSON Lines without topic marks, and without a character that could end a script element."""
    return segkit.to_jsonl(transcript).replace("<", "\\u003c")


def read(page: bytes) -> tuple[dict[str, Any], list[str]]:
    """A report's `meeting`, and the text of each utterance.

    Raises:
        KeyError: If the page holds no such data.
        ValueError: If the data is damaged.
    """
    found = dict(_DATA.findall(page, page.rfind(b"</footer>")))
    rows = json.loads(b"[" + b",".join(found[b"utterances"].splitlines()) + b"]")
    return json.loads(found[b"meeting"]), [row["text"] for row in rows]
