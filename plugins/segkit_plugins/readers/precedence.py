"""How sure each built-in reader is of a file that it recognises. The surest reader gets the file.

Several readers can recognise one file, so the more particular sign must score higher.
"""

SIGNATURE = 1.0  # The file states its format, or has a structure that no other format has.
CONSOLE = 0.95  # Bracketed spans among a program's messages, which also pass for cues.
TABLE = 0.92  # A header row above matching rows, which may look like turns or NIST rows.
EXPORT = 0.9  # The layout of one product, such as Teams, Meet or Zoom.
TURN_ROWS = 0.85  # A name, a time and speech on each line, as Rev AI writes them.
NIST_ROWS = 0.82  # Rows of CTM or STM fields.
TURN_HEADERS = 0.8  # A name and a time above each turn, as Otter and many others write them.
BARE_CUES = 0.7  # Timing lines without a header, which a console or Teams also writes.
HEADLESS_TABLE = 0.62  # Rows of times, or a .csv ending, with no header row.
TOPIC_RULES = 0.6  # Lines of equals signs between topics, as in Choi's format.
JSON_LINES = 0.5  # Records with ordinary field names, which other JSON formats also have.
PROSE = 0.05  # Any running text.
