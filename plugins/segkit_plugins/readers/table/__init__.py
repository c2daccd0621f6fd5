"""The reader of CSV and TSV tables."""
