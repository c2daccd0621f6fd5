"""Titles from flan-t5-base with an adapter. Only `network` imports PyTorch."""
