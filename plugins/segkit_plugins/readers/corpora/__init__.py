"""Research corpora, which come with their own units and topic marks."""
