"""The timeline as a picture. These writers need the `plot` extra."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

import segkit
from segkit_plugins.writers.report.lanes import Lanes, reference_parameter

if TYPE_CHECKING:
    from segkit_plugins.writers.report.drawing import Picture


@attrs.frozen
class Plot(segkit.Writer):
    """A plot of the topics, any reference, the boundary probability and who spoke when."""

    reference: str = reference_parameter()
    width: float = segkit.parameter(
        11.0, "The width of the picture, in inches.", least=3, below=200
    )

    def figure(self, result: segkit.Result) -> Picture:
        """The plot as a new matplotlib figure."""
        try:
            import matplotlib  # noqa: F401
        except ImportError:
            raise segkit.OptionError(
                'plots need matplotlib: pip install matplotlib, or install segkit as ".[plot]"'
            ) from None
        from segkit_plugins.writers.report.drawing import draw

        return draw(result, Lanes.of(result, self.reference), self.width)


@attrs.frozen
class Png(Plot):
    """The timeline as a PNG image."""

    suffix = ".png"

    def write(self, result: segkit.Result) -> bytes:
        return self.figure(result).png()


@attrs.frozen
class Svg(Plot):
    """The timeline as an SVG drawing, whose text can be selected and edited."""

    suffix = ".svg"

    def write(self, result: segkit.Result) -> str:
        return self.figure(result).svg()
