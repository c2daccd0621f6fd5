"""Hands each input to the reader that recognises it."""
