"""Sizes past which input is refused at once. All lie far above a 100-hour transcript."""

MAX_FILE_BYTES = 512 * 2**20
MAX_UNZIPPED_BYTES = 4 * 2**30
MAX_ZIP_MEMBERS = 200_000
MAX_LINES = 2_000_000
MAX_CHARACTERS = 100_000_000  # In a format that is read line by line.
MAX_UTTERANCES = 2_000_000
MAX_SECONDS = 10**10  # Admits Unix timestamps.
MAX_SYSTEMS = 2_000  # In one sweep.
MAX_AGENDA_ITEMS = 200  # With their sub-items.
