"""The readers of NIST's CTM and STM files. An RTTM file can name the speakers of a CTM."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, islice

import attrs

import segkit
from segkit_plugins.readers import precedence, timing
from segkit_plugins.readers.json.node import shown
from segkit_plugins.readers.json.records import is_json
from segkit_plugins.readers.names import finished_transcript
from segkit_plugins.readers.regroup import regroup
from segkit_plugins.readers.word_times import regroup_turns, turns_of

_NUMBER = r"-?(?:\d++(?:[.,]\d*+)?|\.\d++)(?:[eE][-+]?\d++)?"
_TIME = re.compile(_NUMBER)
_WORD = re.compile(r"(?i)(?<![\w.])(?!nan?\b|inf\b)[^\W\d]")
_ROWS = {
    "rttm": re.compile(
        rf"(?:SPEAKER|SPKR-INFO|NON-SPEECH|NOSCORE|SEGMENT)(?:\s++\S++){{2}}\s++(?:{_NUMBER}|<NA>)"
        r"(?:\s++\S++){4,6}"
    ),
    "ctm": re.compile(
        rf"\S++\s++\S++\s++(?:{_NUMBER}\s++{_NUMBER}|\*\s++\*)\s++\S++"
        rf"(?:\s++(?:{_NUMBER}|<?NA>?)(?:\s++[a-z-]++(?:\s++\S++)?)?)?"
    ),
    "stm": re.compile(rf"(?:\S++\s++){{3}}{_NUMBER}\s++{_NUMBER}(?:\s.*)?"),
}
_OPENING_ROWS = 20
_OPENING_CHARACTERS = 50_000
_LABEL = re.compile(r"^<[^<>\s]*+>(?:\s|$)")
_ALTERNATIVES = re.compile(r"\{([^{}/]*+)/[^{}]*+\}")
_DEEPEST_ALTERNATIVES = 4
_NO_WORD = frozenset({"@", "ignore_time_segment_in_scoring"})
_ABSENT = frozenset({"NA", "<NA>"})
# A channel stands in for the speaker while words are regrouped. No name holds a space.
_CHANNEL = " "

_Row = tuple[int, list[str]]
# The utterances of one recording, and the notes on its times.
_Speech = tuple[list[segkit.Utterance], list[str]]


def _format(source: segkit.Source) -> str | None:
    """The format that most of the first rows fit. The suffix only settles a doubt."""
    if is_json(source):
        return None
    lines = map(str.strip, source.text[:_OPENING_CHARACTERS].split("\n"))
    rows = list(islice((line for line in lines if line and line[:2] != ";;"), _OPENING_ROWS))
    fits = {name: sum(bool(_ROWS[name].fullmatch(row)) for row in rows) for name in _ROWS}
    named = source.suffix[1:]
    best = max(fits, key=lambda name: (fits[name], name == named))
    if 2 * fits[best] > len(rows):
        # "Room 4 seats 20 30" is no row: real ones share a recording or have fractions.
        shared = 2 * len({row.split()[0] for row in rows}) <= len(rows)
        timed = any("." in "".join(row.split()[2:5]) for row in rows)
        worded = 2 * sum(bool(_WORD.search(row)) for row in rows) > len(rows)
        if best == named or (worded and (shared or timed)):
            return best
    return named if named in _ROWS and source.text.strip() else None


def _recordings(source: segkit.Source, column: int = 0) -> dict[str, list[_Row]]:
    recordings = defaultdict(list)
    for number, line in enumerate(source.lines(), 1):
        fields = line.split()
        if fields and not fields[0].startswith(";;"):
            if len(fields) < 5:
                cause = f"the row has {len(fields)} field(s) and needs at least 5; is it cut off?"
                raise source.error(cause, number)
            recordings[fields[column]].append((number, fields))
    return recordings


def _seconds(field: str, what: str) -> float:
    if not _TIME.fullmatch(field):
        raise segkit.InputError(f"the {what} is not a number: {shown(field)}")
    return float(field.replace(",", "."))


def _span(start: str, duration: str) -> tuple[float, float]:
    begins = _seconds(start, "start")
    return begins, round(begins + _seconds(duration, "duration"), 6)


def _transcripts(
    source: segkit.Source, speech: Callable[[str, list[_Row]], _Speech]
) -> Iterator[segkit.Transcript]:
    if _format(source) == "rttm":
        raise source.error(
            "is an RTTM, which says who spoke when but has no words; "
            "give a CTM, with --reader ctm:speakers=FILE.rttm"
        )
    recordings = {name: speech(name, rows) for name, rows in _recordings(source).items()}
    silent = [name for name, (utterances, _) in recordings.items() if not utterances]
    if len(silent) == len(recordings):
        raise source.error("holds no speech")
    notes = tuple(f"left out the recording {shown(name)}, which has no words" for name in silent)
    for name, (utterances, own_notes) in recordings.items():
        if utterances:
            name = name if len(recordings) > 1 else source.stem
            yield finished_transcript(source, utterances, (*notes, *own_notes), name=name)
            notes = ()


@attrs.frozen
class Ctm(segkit.CorpusReader):
    """Reads timed words. Each recording is a transcript, and channels are not speakers."""

    speakers: str | None = segkit.parameter(None, "An RTTM file that says who spoke when.")

    def recognises(self, source: segkit.Source) -> float:
        return precedence.NIST_ROWS * (_format(source) in ("ctm", "rttm"))

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        rttm = segkit.Source.from_path(self.speakers) if self.speakers else None
        turns = _recordings(rttm, 1) if rttm else {}

        def speech(name: str, rows: list[_Row]) -> _Speech:
            channels, notes = _channels(source, rows)
            if rttm:
                if name not in turns:
                    raise rttm.error(f"has no speakers for the recording {shown(name)}")
                diary = _Diary(rttm, turns[name])
                channels = [list(map(diary.named, words)) for words in channels]
            return [
                attrs.evolve(u, speaker=None) if (u.speaker or "").startswith(_CHANNEL) else u
                for u in regroup_turns(turns_of(channels))
            ], notes

        return _transcripts(source, speech)


def _channels(
    source: segkit.Source, rows: list[_Row]
) -> tuple[list[list[segkit.Utterance]], list[str]]:
    """Each channel's words in order of time, with the first of any alternatives, and the notes."""
    words, lanes = [], []
    later_choice: list[bool] = []
    for number, fields in rows:
        word = fields[4]
        try:
            if word == "<ALT_BEGIN>":
                later_choice.append(bool(later_choice) and later_choice[-1])
            elif word in ("<ALT>", "<ALT_END>"):
                if not later_choice:
                    raise segkit.InputError(f"{word} has no <ALT_BEGIN>")
                later_choice[-1:] = [True] if word == "<ALT>" else []
            elif word != "@" and not (later_choice and later_choice[-1]):
                if len(fields) > 5 and fields[5] not in _ABSENT:
                    _seconds(fields[5], "confidence after the word")
                named = len(fields) > 7 and fields[7] not in _ABSENT
                speaker = fields[7] if named else _CHANNEL + fields[1]
                words.append(timing.Row(word, *_span(*fields[2:4]), speaker, number))
                lanes.append(fields[1])
        except segkit.InputError as error:
            raise source.error(str(error), number) from None
    if later_choice:
        raise source.error("<ALT_BEGIN> has no <ALT_END>; is the file cut off?", rows[-1][0])
    pieces, notes = _timed(source, words, lanes)
    channels = defaultdict(list)
    for lane, piece in zip(lanes, pieces, strict=True):
        channels[lane].append(piece)
    return [sorted(lane, key=lambda word: word.start or 0) for lane in channels.values()], notes


def _timed(source: segkit.Source, rows: list[timing.Row], channels: list[str]) -> _Speech:
    """Read each channel's times by themselves, since the formats list one channel after another."""
    lanes, timed = defaultdict(list), {}
    for channel, row in zip(channels, rows, strict=True):
        lanes[channel].append(row)
    for channel, lane in lanes.items():
        timed[channel] = timing.read_times(lane, source, usual_unit="s")
    pieces = {channel: iter(lane.pieces) for channel, lane in timed.items()}
    notes = [note for lane in timed.values() for note in lane.notes]
    return [next(pieces[channel]) for channel in channels], notes[:1]


class _Diary:
    """The turns of one recording in an RTTM."""

    def __init__(self, source: segkit.Source, rows: list[_Row]):
        self._turns = []
        for number, fields in rows:
            if fields[0] == "SPEAKER":
                try:
                    if len(fields) < 8:
                        raise segkit.InputError("the row ends before its speaker")
                    self._turns.append((*_span(*fields[3:5]), fields[7]))
                except segkit.InputError as error:
                    raise source.error(str(error), number) from None
        self._turns.sort()
        self._starts = [start for start, _, _ in self._turns]
        self._reached = list(accumulate((end for _, end, _ in self._turns), max))

    def named(self, word: segkit.Utterance) -> segkit.Utterance:
        """The word, with the speaker whose turn overlaps it most, if any does."""
        start, end = word.start or 0, word.end or 0
        most, speaker = 0.0, word.speaker
        index = bisect_right(self._starts, end) - 1
        while index >= 0 and self._reached[index] >= start:
            low, high, name = self._turns[index]
            if (overlap := min(end, high) - max(start, low)) >= most:
                most, speaker = overlap, name
            index -= 1
        return attrs.evolve(word, speaker=speaker)


@attrs.frozen
class Stm(segkit.CorpusReader):
    """Reads timed turns. Each recording is a transcript."""

    def recognises(self, source: segkit.Source) -> float:
        return precedence.NIST_ROWS * (_format(source) == "stm")

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        def speech(_: str, rows: list[_Row]) -> _Speech:
            turns = [_turn(source, *row) for row in rows]
            pieces, notes = _timed(source, turns, [fields[1] for _, fields in rows])
            return regroup(pieces).utterances, notes

        return _transcripts(source, speech)


def _turn(source: segkit.Source, number: int, fields: list[str]) -> timing.Row:
    text = _LABEL.sub("", " ".join(fields[5:]))
    for _ in range(_DEEPEST_ALTERNATIVES if "{" in text else 0):
        text = _ALTERNATIVES.sub(r" \1 ", text)
    text = " ".join(word for word in text.split() if word.lower() not in _NO_WORD)
    try:
        start, end = _seconds(fields[3], "start"), _seconds(fields[4], "end")
        return timing.Row(text, start, end, fields[2], number)
    except segkit.InputError as error:
        raise source.error(str(error), number) from None
