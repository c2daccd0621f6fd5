"""The HTML report, and the timeline that it shares with the PNG and SVG writers."""
