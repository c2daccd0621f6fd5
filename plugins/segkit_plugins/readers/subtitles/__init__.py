"""Readers of subtitles and captions."""
