"""Trains segmenters on marked meetings, and scores them against the marks."""
