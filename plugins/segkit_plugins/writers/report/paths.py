"""The timeline's lanes as SVG paths, which are `RESOLUTION` units wide."""

import numpy as np

import segkit
from segkit_plugins.writers.report.lanes import RESOLUTION, Axis


def _columns(axis: Axis, positions: segkit.Floats) -> segkit.Ints:
    columns: segkit.Ints = np.rint(axis.fraction(positions) * RESOLUTION).astype(np.int64)
    return columns


def spikes(axis: Axis, peaks: segkit.Floats) -> str:
    """A vertical line for each peak. The highest is 100 units high."""
    heights = 100 * peaks[:, 1] / peaks[:, 1].max(initial=0)
    pairs = zip(_columns(axis, peaks[:, 0]).tolist(), heights.tolist(), strict=True)
    return "".join(f"M{column} 100v-{height:.0f}" for column, height in pairs)


def bars(axis: Axis, spans: segkit.Floats) -> str:
    """A horizontal line at y = 1 for each span of speech."""
    return "".join(f"M{a} 1h{max(1, b - a)}" for a, b in _columns(axis, spans).tolist())
