"""The reader of what Whisper, whisper.cpp and faster-whisper print while they work."""

import re
from collections.abc import Iterable

import attrs

import segkit
from segkit_plugins.readers import names, precedence
from segkit_plugins.readers.clock import CLOCK
from segkit_plugins.readers.documents.line import left_out
from segkit_plugins.readers.lines import opening, read_lines
from segkit_plugins.readers.script import Script

# whisper.cpp reports on its model at length before any speech.
_OPENING_LINES = 200

_TIME = rf"{CLOCK}|\d{{1,6}}(?:\.\d+)?s"
_CAPTION = rf"\[\s*({_TIME})\s*--?>\s*({_TIME})\s*\]\s*(.*)"
_BROKEN = r"\[\d[\d:.,]*+(?:$|s? ?-)|\[[^\]]{0,30}-->"
_LOG = r"(?:[a-z]+_\w+|main|real|user|sys)(?::|\t)|\s*\d+%\|"
_NOT_SPEECH = r"\[SPEAKER_TURN\]|\[BLANK_AUDIO\]"


@attrs.frozen
class Console(segkit.CorpusReader):
    """Reads lines like `[00:00:01.000 --> 00:00:04.000]  speech`, among a program's messages."""

    def recognises(self, source: segkit.Source) -> float:
        lines = opening(source, _OPENING_LINES)
        timed = [i for i, line in enumerate(lines) if line.text[0] == "[" and "->" in line.text]
        timed = [index for index in timed if re.match(_CAPTION, lines[index].text)]
        if not timed:
            return 0.0
        rest = sum(not re.match(_LOG, line.text) for line in lines[timed[0] :])
        return precedence.CONSOLE if 3 * len(timed) >= rest else 0.0

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        is_caption, not_speech = re.compile(_CAPTION).fullmatch, re.compile(_NOT_SPEECH)
        spoken: list[tuple[int, re.Match[str] | None]] = []
        texts, messages = [], []
        lines = read_lines(source)
        logging = True
        for index, line in enumerate(lines):
            match = is_caption(line.text)
            if not match and re.match(_BROKEN, line.text):
                raise source.error(f"broken or truncated times in {line.text[:60]!r}", line.number)
            # Any other line that follows a caption is the rest of it, wrapped.
            logging = not match and (logging or bool(re.match(_LOG, line.text)))
            if logging:
                messages.append(line)
            else:
                spoken.append((index, match))
                texts.append(not_speech.sub("", match[3] if match else line.text).strip())
        if not spoken:
            raise source.error("holds no line like '[00:00:01.000 --> 00:00:04.000]  speech'")
        script = Script(source, left_out("of messages", messages))
        new_turn = False
        for (index, match), (name, text) in zip(spoken, names.split_speakers(texts), strict=True):
            if name is not None and (match or name):
                script.speaker = name or None
            if match:
                script.at(lines[index], match[1], match[2])
            script.say(text, apart=new_turn)
            new_turn = lines[index].text.endswith("[SPEAKER_TURN]")
        return [script.transcript(overlap=True)]
