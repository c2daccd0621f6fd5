"""Reads typed transcripts and plain prose. It gets the files that no other reader recognises."""

from collections.abc import Iterable

import attrs

import segkit
from segkit_plugins.readers import precedence
from segkit_plugins.readers.lines import is_docx

_OPENING_CHARACTERS = 20_000


@attrs.frozen
class Text(segkit.CorpusReader):
    """Reads typed turns or prose from a text, Markdown or Word file. Headings become topics."""

    speakers: bool = segkit.parameter(True, "Take names before a colon as speakers.")
    strict: bool = segkit.parameter(True, "Refuse text that looks like data, code or a log.")

    def recognises(self, source: segkit.Source) -> float:
        if source.is_container:
            return precedence.PROSE if is_docx(source) else 0.0
        has_words = any(map(str.isalpha, source.text[:_OPENING_CHARACTERS]))
        return precedence.PROSE if has_words and source.structure is None else 0.0

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        # Its many patterns are compiled only for a file that needs them.
        from segkit_plugins.readers.freeform.typed import read_typed

        if self.strict and source.structure and not is_docx(source):
            raise source.error(
                f"looks like {source.structure}; use --reader text:strict=false to read it anyway"
            )
        return [read_typed(source, self.speakers)]

    def read_agenda(self, source: segkit.Source) -> Iterable[segkit.AgendaItem]:
        from segkit_plugins.readers.agenda.outline import read_agenda

        return read_agenda(source)
