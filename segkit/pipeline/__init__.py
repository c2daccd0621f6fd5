"""Turns settings into a pipeline of components, and runs transcripts through it."""
