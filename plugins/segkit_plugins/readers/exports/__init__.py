"""The readers of the text and Word files that meeting products export."""
