"""The reader of SubStation Alpha subtitles (.ass and .ssa), which pysubs2 parses."""

import re
import warnings
from collections.abc import Iterable

import attrs

import segkit
from segkit_plugins.readers import precedence
from segkit_plugins.readers.documents.line import Line, left_out
from segkit_plugins.readers.subtitles.cues import Cue
from segkit_plugins.readers.subtitles.reader import transcript_of, voiced

# Braces also hold remarks, which no player shows, while styling begins with a backslash.
_REMARK = re.compile(r"\{([^\\{}][^{}]*+)\}")


@attrs.frozen
class Ass(segkit.CorpusReader):
    """Reads SubStation Alpha subtitles. The Name field is the speaker."""

    def recognises(self, source: segkit.Source) -> float:
        return precedence.SIGNATURE * bool(re.search(r"(?m)^\[Script Info\]", source.text[:2000]))

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        import pysubs2

        lines = enumerate(map(str.strip, source.lines()), 1)
        events = [(n, line) for n, line in lines if line.startswith(("Dialogue:", "Comment:"))]
        cues, remarks = [], []
        for number, line in events:
            if line.count(",") < 9:
                raise source.error("the event ends before its text; is it cut off?", number)
            try:
                with warnings.catch_warnings(action="ignore"):
                    [event] = pysubs2.SSAFile.from_string(line, format_="ass")
                is_speech = event.is_text
            except ValueError as error:
                raise source.error(f"the event is broken: {error}", number) from None
            hidden = [event.plaintext] if event.is_comment else _REMARK.findall(event.text)
            remarks += [Line(number, text) for text in hidden]
            if is_speech and event.plaintext.strip():
                text = voiced(event.name, event.plaintext) if event.name else event.plaintext
                cues.append(Cue(number, "", event.start / 1000, event.end / 1000, text.split("\n")))
        return [transcript_of(source, cues, left_out("of comments", remarks))]
