"""Transcripts that people type, and plain prose: the reader of last resort."""

from collections.abc import Iterable

import attrs

import segkit
from segkit_plugins.readers.lines import is_word

_OPENING_CHARACTERS = 20_000


@attrs.frozen
class Text(segkit.CorpusReader):
    """`Name: text` or prose, in text, Markdown or .docx. Headings become the reference `top`."""

    speakers: bool = segkit.parameter(True, "Take names before a colon as speakers.")
    strict: bool = segkit.parameter(True, "Refuse text that looks like data, code or a log.")

    def recognises(self, source: segkit.Source) -> float:
        if source.is_container:
            return 0.05 if is_word(source) else 0.0
        has_words = any(map(str.isalpha, source.text[:_OPENING_CHARACTERS]))
        return 0.05 if has_words and source.structure is None else 0.0

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        # Its many patterns are compiled only for a file that needs them.
        from segkit_plugins.readers.freeform.body import read_typed

        if self.strict and source.structure and not is_word(source):
            raise source.error(
                f"looks like {source.structure}, not speech; text:strict=false reads it anyway"
            )
        return [read_typed(source, self.speakers)]
