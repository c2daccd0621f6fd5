"""Gives the lines of a text, Markdown or Word file, for the readers that work line by line."""
