"""Transcripts in JSON and JSON Lines."""
