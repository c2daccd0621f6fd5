"""Reads agendas and show notes as people write them."""
