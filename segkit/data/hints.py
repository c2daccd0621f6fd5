"""What the user has said about the speech, for a reader that has to recognise it."""

import attrs


@attrs.frozen
class Hints:
    """The options of a run that can help a speech recogniser.

    Attributes:
        language: The two-letter code that `--language` gave, if it gave one.
        terms: The names that `--term` gave, in the user's spelling.
    """

    language: str | None = None
    terms: tuple[str, ...] = ()
