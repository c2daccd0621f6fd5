"""The lines of a document, and what `lines` needs to get them from Word and Markdown."""
