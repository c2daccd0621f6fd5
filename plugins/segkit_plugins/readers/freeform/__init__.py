"""The reader of typed transcripts and prose, in plain text, Markdown or Word files."""
