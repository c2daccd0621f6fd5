"""Finds components by name, and builds them from specs."""
