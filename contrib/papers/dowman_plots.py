"""Plots like Figs. 2 to 4 of Dowman et al. (2008)."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from segkit import Ints

_BLUE, _GREY = "#2a6fb0", "#e8e8e8"
_SHOWN_TOPICS = 4


def _axes(height: float) -> tuple[Figure, Axes]:
    figure = Figure((8, height), dpi=90, layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def segmentations(rows: Mapping[str, Sequence[int]], edges: Ints, path: Path) -> None:
    """Fig. 2: each row's boundaries, over the meetings between `edges`. The first is the truth."""
    figure, axes = _axes(3.2)
    for start, end in zip(edges[1::2], edges[2::2], strict=False):
        axes.axvspan(start, end, color=_GREY, linewidth=0)
    colours = ["black", *[_BLUE] * (len(rows) - 1)]
    axes.eventplot(list(rows.values()), colors=colours, linelengths=0.7, linewidths=1)
    axes.set_yticks(range(len(rows)), rows)
    axes.set(xlim=(0, edges[-1] or None), ylim=(len(rows) - 0.5, -0.5))
    axes.set_xlabel("utterance (every other meeting is shaded)")
    figure.savefig(path)


def close_up(counts: Ints, path: Path) -> None:
    """Fig. 3: each topic's fraction of the words around a boundary.

    `counts` has the shape (utterances, topics).
    """
    figure, axes = _axes(2.8)
    fractions = counts / counts.sum(1, keepdims=True).clip(1)
    order = np.argsort(-counts.sum(0), kind="stable")
    layers = {f"topic {topic + 1}": fractions[:, topic] for topic in order[:_SHOWN_TOPICS]}
    layers["the others"] = fractions[:, order[_SHOWN_TOPICS:]].sum(1)
    places, floor = np.arange(len(counts)) - len(counts) // 2, np.zeros(len(counts))
    colours = (_BLUE, "#e8a033", "#3f9b7a", "#b569a3", _GREY)
    for (label, layer), colour in zip(layers.items(), colours, strict=True):
        if layer.any():
            axes.bar(places, layer, 0.92, floor, align="edge", label=label, color=colour)
        floor = floor + layer
    axes.axvline(0, color="black", linewidth=2)
    axes.set(
        xlabel="utterances from the inferred boundary", ylabel="fraction of words", ylim=(0, 1)
    )
    axes.margins(x=0)
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(path)


def ablation(pk: Mapping[str, float], baseline: float, path: Path) -> None:
    """Fig. 4: Pk by what was removed; the first entry keeps every feature."""
    figure, axes = _axes(3.2)
    colours = ["dimgrey", *[_BLUE] * (len(pk) - 1)]
    axes.bar_label(axes.barh(list(pk), list(pk.values()), color=colours), fmt="%.3f", padding=3)
    axes.axvline(baseline, color="black", linestyle="--", linewidth=1)
    axes.set(xlabel="Pk (lower is better; dashed: no boundaries)", ylabel="removed")
    axes.invert_yaxis()
    figure.savefig(path)
