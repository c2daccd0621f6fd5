"""Titles and summaries from a chat server. Only `server` uses the network."""
