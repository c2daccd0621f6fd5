"""Files, bytes and the terminal. Nothing here knows about components."""
