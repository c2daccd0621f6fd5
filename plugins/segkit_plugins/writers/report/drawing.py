"""Draws lanes with matplotlib, without pyplot's global state."""

import io
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from rich.cells import cell_len, set_cell_size

import segkit
from segkit_plugins.writers.outline import one_line, summary
from segkit_plugins.writers.report.lanes import RESOLUTION, Axis, Block, Lanes, Voice

_INK = "#566174"
_POINTS = 8
_CELLS_PER_INCH = 13.5
_LABEL_INCHES = 1.6
_LABEL_CELLS = 20
# matplotlib's own font has no Chinese, Japanese or Korean.
_FALLBACK_FONTS = ("Noto Sans CJK JP", "Noto Sans CJK SC", "Microsoft YaHei", "Arial Unicode MS")


class Picture(Figure):
    """A figure that gives the same bytes each time, and that a notebook shows without pyplot."""

    def png(self) -> bytes:
        """The figure as a PNG image."""
        stream = io.BytesIO()
        self.savefig(stream, format="png", dpi=150)
        return stream.getvalue()

    def svg(self) -> str:
        """The figure as SVG, with text left for the viewer's fonts."""
        stream = io.StringIO()
        with (
            matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "segkit"}),
            warnings.catch_warnings(),
        ):
            warnings.filterwarnings("ignore", "Glyph .* missing")
            self.savefig(stream, format="svg", metadata={"Date": None})
        return stream.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png()


def draw(result: segkit.Result, lanes: Lanes, width: float) -> Picture:
    """Draw a panel for each row of topics, one for the probability and one for the speakers."""
    heights = [0.62] * len(lanes.rows)
    heights += [] if lanes.peaks is None else [0.9]
    heights += [0.22 * len(lanes.voices)] if lanes.voices else []
    installed = get_font_names()
    style: Any = {
        "font.size": _POINTS,
        "font.family": ["sans-serif", *(font for font in _FALLBACK_FONTS if font in installed)],
        # Titles and names must not be typeset as formulas.
        "text.parse_math": False,
        "text.usetex": False,
    }
    with matplotlib.rc_context(style):
        figure = Picture((width, sum(heights) + 0.1 * len(heights) + 0.8), layout="constrained")
        panels = list(
            figure.subplots(len(heights), sharex=True, height_ratios=heights, squeeze=False)[:, 0]
        )
        name = _cut(one_line(result.transcript.id), int(6 * width))
        panels[0].set_title(f"{name}: {', '.join(summary(result))}", loc="left", size=10)
        for panel, (label, blocks) in zip(panels, lanes.rows.items(), strict=False):
            _blocks(panel, label, blocks, lanes.axis, width - _LABEL_INCHES)
        if lanes.peaks is not None:
            _probability(panels[len(lanes.rows)], lanes.peaks)
        if lanes.voices:
            _voices(panels[-1], lanes.voices, lanes.axis)
        edges = lanes.axis.edges
        for panel in panels:
            panel.spines[:].set_visible(False)
            panel.tick_params(length=0)
        for panel in panels[len(lanes.rows) :]:
            starts = edges[[block.index for block in lanes.topics[1:]]]
            across = panel.get_xaxis_transform()
            panel.vlines(starts, 0, 1, "#d5d9e0", linewidth=0.6, transform=across, zorder=0)
        ticks = dict(lanes.axis.ticks(int(width)))
        panels[-1].set_xticks(list(ticks), list(ticks.values()))
        panels[-1].set_xlim(edges[0], edges[-1])
        panels[-1].set_xlabel("time" if lanes.axis.unit == "seconds" else lanes.axis.unit)
        panels[-1].tick_params("x", length=3)
    return figure


def _cut(text: str, cells: int) -> str:
    return text if cell_len(text) <= cells else set_cell_size(text, cells - 1).rstrip() + "…"


def _blocks(panel: Axes, label: str, blocks: Sequence[Block], axis: Axis, inches: float) -> None:
    spans = [(axis.edges[b.index], axis.edges[b.end_index] - axis.edges[b.index]) for b in blocks]
    colours = [(block.colour, 0.45) for block in blocks]
    panel.broken_barh(spans, (0, 1), facecolors=colours, edgecolor="white", linewidth=1)
    panel.set_yticks([0.5], [label])
    panel.set_ylim(0, 1)
    for block, (start, length) in zip(blocks, spans, strict=True):
        cells = int(length / axis.length * inches * _CELLS_PER_INCH)
        if cells < len(block.number):
            continue
        lines = [block.number]
        if cells >= 7:
            text = _cut(f"{block.number} {block.title}", 3 * cells)
            characters = max(1, cells * len(text) // cell_len(text))
            wrapped = textwrap.wrap(text, characters, break_long_words=not text.isascii())
            lines = [_cut(line, cells) for line in wrapped[:3]]
        panel.text(start + length / 2, 0.5, "\n".join(lines), ha="center", va="center")


def _probability(panel: Axes, peaks: segkit.Floats) -> None:
    panel.vlines(peaks[:, 0], 0, peaks[:, 1], _INK, linewidth=1.2)
    panel.axhline(0, color=_INK, linewidth=0.8)
    panel.set_yticks([0, 1], ["0%", "100%"])
    panel.set_ylim(0, 1)
    panel.set_ylabel("Boundary\nprobability", rotation=0, ha="right", va="center", labelpad=-20)


def _voices(panel: Axes, voices: Sequence[Voice], axis: Axis) -> None:
    for row, voice in enumerate(voices):
        starts, ends = voice.spans.T
        ends = np.maximum(ends, starts + axis.length / RESOLUTION)
        panel.hlines(np.full(len(starts), row), starts, ends, _INK, linewidth=8, snap=False)
    panel.set_yticks(range(len(voices)), [_cut(voice.name, _LABEL_CELLS) for voice in voices])
    panel.set_ylim(len(voices) - 0.5, -0.5)
