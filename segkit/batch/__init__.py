"""Segments many inputs in one run, and keeps track of the results that are already there."""
