"""The readers of WebVTT and SRT, and the way from any format's cues to a transcript."""

import html
import json
import re
from collections.abc import Iterable, Sequence
from itertools import chain, islice, repeat

import attrs

import segkit
from segkit_plugins.readers import names, precedence, timing
from segkit_plugins.readers.documents.line import tidy, without_entities
from segkit_plugins.readers.regroup import regroup
from segkit_plugins.readers.sentences import MARKS
from segkit_plugins.readers.subtitles.cues import HEADER, WEBEX_ID, Cue, is_timing, read_cues
from segkit_plugins.readers.subtitles.rolling import drop_highlights, unroll

# A title or the like may stand above the header or the first cue, but no more than this.
_OPENING_LINES = 30
_OPENING_CHARACTERS = 20_000

_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?(?:\s([^<>]*+))?>")
# Only known tags: "<inaudible>" and "a < b" are text.
_MARKUP = re.compile(
    r"<rt>[^<>]*+|</?(?:[bciusv]|em|strong|ruby|rt)(?:\.[^\s<>]*+)?>"
    r"|</?(?:font|lang|span)\b[^<>]*+>|<\d+:[\d:.]++>|\{\\[^{}]*+\}",
    re.IGNORECASE,
)
# A bare tag that stands as a word, as in "wrap it in a <span>, then style it".
_LONE_TAG = re.compile(r"(?:(?<=[\s>])|^(?=<\w\w))<(/?)(\w+)>(?=[,.;:?!]|[ \n]+\S|$)")
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
# Marks a voice in text that has lost its markup; `_clean` removes any that the file holds.
_MARK = "\0"
# `_clean` changes nothing in a file that has none of these.
_SIGNS_OF_MARKUP = "<{&\xa0\x1b" + _MARK


@attrs.frozen
class WebVtt(segkit.CorpusReader):
    """Reads WebVTT, as Zoom, Teams, Webex, YouTube and Whisper write it."""

    of_day: bool | None = timing.of_day_parameter()

    def recognises(self, source: segkit.Source) -> float:
        scores = {"vtt": precedence.SIGNATURE, "cues": precedence.BARE_CUES}
        return scores.get(_format(source) or "", 0.0)

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        return [read_subtitles(source, self.of_day)]


@attrs.frozen
class Srt(WebVtt):
    """Reads SubRip subtitles."""

    def recognises(self, source: segkit.Source) -> float:
        return precedence.SIGNATURE * (_format(source) == "srt")


def _format(source: segkit.Source) -> str | None:
    lines = filter(None, map(str.strip, source.text[:_OPENING_CHARACTERS].split("\n")))
    for line in islice(lines, _OPENING_LINES):
        if HEADER.match(line):
            return "vtt"
        if is_timing(line):
            return "srt" if "," in line.partition(">")[0] else "cues"
    return None


def read_subtitles(source: segkit.Source, of_day: bool | None = None) -> segkit.Transcript:
    """The transcript in a WebVTT or SRT file."""
    cues, notes = read_cues(source)
    if "<u>" in source.text:
        drop_highlights(cues)
    if any(sign in source.text for sign in _SIGNS_OF_MARKUP):
        for cue in cues:
            cue.lines = _clean(source, cue)
    unroll(cues)
    return transcript_of(source, cues, notes, of_day)


def transcript_of(
    source: segkit.Source, cues: Sequence[Cue], notes: Sequence[str], of_day: bool | None = None
) -> segkit.Transcript:
    """Time and regroup cues that have no markup left, apart from what `voiced` adds."""
    turns = _turns(cues)
    rows = []
    for cue, said in zip(cues, turns, strict=True):
        speaker, text = said[0] if said else (None, "")
        if len(said) > 1:
            text = " ".join(text for _, text in said)
        rows.append(timing.Row(text, cue.start, cue.end, speaker, cue.line))
    timed = timing.read_times(rows, source, kind="clock", of_day=of_day)
    pieces = []
    for whole, said in zip(timed.pieces, turns, strict=True):
        if len(said) < 2:
            pieces.append(whole)
            continue
        # `regroup` estimates the times at which the speaker changes inside a cue.
        (_, opening), *middle, (last, closing) = said
        pieces.append(attrs.evolve(whole, text=opening, end=None))
        pieces += [segkit.Utterance(text, speaker=speaker) for speaker, text in middle]
        pieces.append(attrs.evolve(whole, text=closing, start=None, speaker=last))
    return names.finished_transcript(source, regroup(pieces).utterances, [*notes, *timed.notes])


def voiced(name: str | None, text: str) -> str:
    """Mark the text of a cue as spoken by `name`, or by nobody in particular."""
    return _voice(name or "") + text.replace(_MARK, "")


def _clean(source: segkit.Source, cue: Cue) -> list[str]:
    """A cue's lines without markup or entities, and with each voice between two marks."""
    text = "\n".join(cue.lines).replace(_MARK, "")
    if "\x1b" in text:
        text = tidy(text)
    if text.startswith("{") and ('"spokenText"' in text or '"startDateTime"' in text):
        return [_teams_metadata(source, cue, text)]
    if "<" in text or "{" in text:
        text = _LONE_TAG.sub(_escaped_if_spoken, text)
        text = _VOICE.sub(lambda voice: _voice(voice[1] or ""), text)
        text = _MARKUP.sub("", _LINE_BREAK.sub("\n", text))
    text = without_entities(text).replace("\xa0", " ")
    return [line for line in map(str.strip, text.split("\n")) if line]


def _escaped_if_spoken(tag: re.Match[str]) -> str:
    """Protect a tag that is speech. Markup has a partner in its cue, or closes the cue."""
    partner = f"<{tag[2]}" if tag[1] else f"</{tag[2]}>"
    closes = tag[1] and tag.end() == len(tag.string)
    is_markup = closes or tag[2].lower() == "br" or partner in tag.string
    return tag[0] if is_markup else html.escape(tag[0])


def _voice(name: str) -> str:
    return f"{_MARK}{' '.join(name.replace(_MARK, '').split())}{_MARK}"


def _teams_metadata(source: segkit.Source, cue: Cue, text: str) -> str:
    try:
        fields = json.loads(text, strict=False)
        name, speech = fields.get("speakerName") or "", fields["spokenText"]
        return _voice(name) + str.replace(speech, _MARK, "")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        cause = "the cue is not whole JSON with a speakerName and a spokenText"
        raise source.error(cause, cue.line + 1) from None


def _turns(cues: Sequence[Cue]) -> list[list[tuple[str | None, str]]]:
    """For each cue, the speaker and the text of each turn in it that holds speech."""
    has_voices = _MARK in "".join([line for cue in cues for line in cue.lines])
    if has_voices or any(_webex_name(cue) for cue in cues if '"' in cue.id):
        parts = list(map(_by_voice, cues))
        labelled, sizes = list(chain.from_iterable(parts)), map(len, parts)
    else:
        texts = [_by_prefix(cue.lines) for cue in cues]
        labelled, sizes = names.split_speakers(list(chain.from_iterable(texts))), map(len, texts)
    speakers = names.carried_forward([speaker for speaker, _ in labelled])
    owners = chain.from_iterable(map(repeat, range(len(cues)), sizes))
    turns: list[list[tuple[str | None, str]]] = [[] for _ in cues]
    for index, speaker, (_, text) in zip(owners, speakers, labelled, strict=True):
        if text.strip():
            turns[index].append((speaker, text))
    return turns


def _webex_name(cue: Cue) -> str | None:
    match = WEBEX_ID.fullmatch(cue.id)
    return " ".join(html.unescape(match[1]).split()) if match else None


def _by_voice(cue: Cue) -> list[names.Labelled]:
    fields = " ".join(cue.lines).split(_MARK)
    parts: list[names.Labelled] = []
    for name, text in zip([_webex_name(cue), *fields[1::2]], fields[::2], strict=True):
        # Some files give the name in the text as well.
        speech = text.lstrip().removeprefix(f"{name}: ") if name else text
        # A dialogue dash before a voice is no speech.
        is_dash = len(fields) > 1 and not parts and speech.strip() == "-"
        parts.append(names.Labelled(name, "" if is_dash else speech))
    return parts


def _by_prefix(lines: Sequence[str]) -> list[str]:
    """A cue's text, split where a later line may open another speaker's turn."""
    if len(lines) == 1 and (line := lines[0].strip()):
        return [line]
    turns: list[list[str]] = []
    for line in filter(None, map(str.strip, lines)):
        if not turns:
            turns.append([line])
            continue
        name = names.prefix_of(line).speaker
        after_sentence = turns[-1][-1].endswith(MARKS) or line.startswith(("-", ">>"))
        if name and after_sentence and names.looks_like_name(name):
            turns.append([])
        turns[-1].append(line)
    return [" ".join(turn) for turn in turns]
