"""Tells what each column of a table holds, by its name or else by its cells."""

import re
from collections.abc import Sequence
from itertools import pairwise

from segkit_plugins.readers.clock import parse_time
from segkit_plugins.readers.documents.line import count_words, ends_sentence
from segkit_plugins.readers.names import is_clause, looks_like_name

# Where a table has several names of one role, the earliest here is used.
_NAMES = {
    "text": """text, transcript, transcription, utterance, sentence, speech, dialogue, dialog,
        content, caption, subtitle, spoken text, utterance text, transcript text, word, words, body,
        message, текст, texte, texto, testo, tekst, inhalt, transkript, äußerung, 文本, 内容,
        テキスト, 発言内容""",
    "start": """start, start time, begin, begin time, start timestamp, timestamp, time stamp, time,
        timecode, onset, from, tmin, offset, beginn, anfang, startzeit, von, zeit, début, debut,
        inicio, início, inizio, 开始, 开始时间, 时间, 開始, 開始時間, время, начало,
        datetime, ts, timecode in""",
    "end": """end, end time, stop, stop time, end timestamp, finish, to, tmax, ende, endzeit, bis,
        fin, fim, fine, einde, eind, 结束, 结束时间, 終了, 終了時間, конец, timecode out""",
    "duration": "duration, dur, dauer, durée, duración",
    "speaker": """speaker, speaker name, speaker label, speaker id, spk, participant, name, who,
        person, sprecher, sprecherin, locuteur, intervenant, hablante, orador, parlante, spreker,
        说话人, 发言人, 話者, 発言者, спикер, character, author, user, sender""",
    "topic": "topic, topic title, chapter, agenda item, thema, sujet, tema, 主题",
    "subtopic": "subtopic, unterthema",
}
_UNITS = {
    "ms": "ms msec millis millisecond milliseconds",
    "s": "s sec secs second seconds sek sekunden",
    "min": "min mins minute minutes minuten",
}
_UNIT_OF = {word: unit for unit, words in _UNITS.items() for word in words.split()}
_ROLE_OF = {
    "".join(name.split()): (role, rank)
    for role, listed in _NAMES.items()
    for rank, name in enumerate(listed.split(","))
}
_WORD = re.compile(r"[^\W_]+")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ASIDE = re.compile(r"\(.*|\[.*")
_DATE = re.compile(r"\d{1,4}[-./]\d\d?[-./]\d{1,4}")
_LONGEST_NAME = 60


def role_of(name: str) -> tuple[str, int] | None:
    """What a column holds, and how good its name is for that; the lowest is best."""
    if len(name) > _LONGEST_NAME or name.endswith((".", "?", "!")):
        return None
    words = _words(_ASIDE.sub("", name))
    if len(words) > 1 and words[-1] in _UNIT_OF:
        words = [word for word in words[:-1] if word != "in"]
    return _ROLE_OF.get("".join(words))


def unit_of(name: str) -> str | None:
    """The unit that a name such as `start_ms` or `Start (s)` states."""
    return None if ":" in name or not name else _UNIT_OF.get(_words(name)[-1])


def _words(name: str) -> list[str]:
    return _WORD.findall(_CAMEL.sub(" ", name).lower())


def roles_by_cells(rows: Sequence[Sequence[str]]) -> dict[str, int]:
    """The column for each role, if the rows hold times, speech, perhaps names, and nothing else.

    The result is empty for any other table, so that data is not mistaken for speech.
    """
    roles: dict[str, int] = {}
    for index, cells in enumerate(zip(*rows, strict=True)):
        if not any(cells) or _are_row_numbers(cells) or all(map(_DATE.fullmatch, cells)):
            continue
        if _are_rising_times(cells):
            role = "end" if "start" in roles else "start"
        elif "speaker" not in roles and _are_names(cells):
            role = "speaker"
        elif _are_speech(cells):
            role = "text"
        else:
            return {}
        if roles.setdefault(role, index) != index:
            return {}
    if not roles.keys() >= {"start", "text"}:
        return {}
    # Rising numbers may be amounts, unless each has an end that lies after it.
    if "end" in roles:
        spans = ((row[roles["start"]], row[roles["end"]]) for row in rows)
        return roles if all(parse_time(a).amount <= parse_time(b).amount for a, b in spans) else {}
    return {} if parse_time(rows[0][roles["start"]]).kind == "number" else roles


def _are_row_numbers(cells: Sequence[str]) -> bool:
    return any(all(cell == str(n) for n, cell in enumerate(cells, first)) for first in (0, 1))


def _are_rising_times(cells: Sequence[str]) -> bool:
    try:
        times = [parse_time(cell).amount for cell in cells]
    except ValueError:
        return False
    falls = sum(later < earlier for earlier, later in pairwise(times))
    return len(set(times)) > 1 and 4 * falls < len(times)


def _are_names(cells: Sequence[str]) -> bool:
    names = set(filter(None, cells))
    if any(is_clause(name) or ends_sentence(name) for name in names):
        return False
    return all(map(looks_like_name, names)) or 2 * len(names) <= len(cells)


def _are_speech(cells: Sequence[str]) -> bool:
    sentences = sum(ends_sentence(cell) or count_words(cell) > 3 for cell in cells)
    return 2 * sentences > len(cells) and 2 * len(set(cells)) > len(cells)
