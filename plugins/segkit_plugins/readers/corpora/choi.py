"""The format of Choi (2000): one sentence on each line, and `==========` between topics."""

from collections.abc import Iterable

import attrs

import segkit
from segkit_plugins.readers import names, precedence
from segkit_plugins.readers.documents.line import TOPIC_RULE, Line, left_out
from segkit_plugins.readers.lines import opening, read_lines
from segkit_plugins.readers.script import Script


@attrs.frozen
class Choi(segkit.CorpusReader):
    """Reads text whose topic marks become the reference `top`. Each line opens an utterance."""

    split: bool = segkit.parameter(
        True, "Cut a line that is long or holds several sentences. Published scores do not."
    )

    def recognises(self, source: segkit.Source) -> float:
        lines = opening(source)
        marks = [index for index, line in enumerate(lines) if line.text == TOPIC_RULE]
        if not marks:
            return 0.0
        # One such line near the top may underline a title; `text` reads that, and named turns.
        is_plain = not any(line.text[0] == "#" or ": " in line.text[:40] for line in lines)
        splits_lines = any(not lines[index - 1].opens for index in marks)
        return precedence.TOPIC_RULES if marks[0] == 0 or (is_plain and splits_lines) else 0.0

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        lines = read_lines(source)
        marks = [index for index, line in enumerate(lines) if line.text == TOPIC_RULE]
        if not marks:
            raise source.error(f"holds no line of {TOPIC_RULE}")
        if not lines[-1].text.strip("=") and len(lines[-1].text) < len(TOPIC_RULE):
            raise source.error("the file is truncated: it ends in half a mark", lines[-1].number)
        # Where marks enclose the text, a lone line above the first is a title.
        titled = marks[0] == 1 and marks[-1] == len(lines) - 1 and _is_title(lines[0])
        script = Script(source, left_out("above the first mark", lines[:titled]))
        speech = [line.text for line in lines[titled:] if line.text.strip("=")]
        labels = iter(names.split_speakers(speech))
        for line in lines[titled:]:
            if not line.text.strip("="):
                script.heading(1, "")
                continue
            name, text = next(labels)
            if name is not None:
                script.speaker = name or None
            script.say(text, apart=True)
        return [script.transcript(one_topic=True, as_cut=not self.split)]


def _is_title(line: Line) -> bool:
    return line.text[0].isupper() and line.text[-1].isalnum() and line.text.count(" ") < 8
