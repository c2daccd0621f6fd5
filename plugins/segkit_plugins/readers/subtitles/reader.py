"""WebVTT and SRT, with the speakers that meeting products and recognisers put in them."""

import html
import json
import re
from collections.abc import Iterable, Iterator, Sequence

import attrs

import segkit
from segkit_plugins.readers import names
from segkit_plugins.readers.regroup import regroup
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
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,30};")
# Marks a voice in text that has lost its markup; `_clean` removes any that the file holds.
_MARK = "\0"


@attrs.frozen
class WebVtt(segkit.CorpusReader):
    """WebVTT, as Zoom, Teams, Webex, YouTube and Whisper write it."""

    def recognises(self, source: segkit.Source) -> float:
        # Without the header, such timing lines may be a console's or a Teams document's.
        return {"vtt": 1.0, "cues": 0.7}.get(_format(source) or "", 0.0)

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        return [read_subtitles(source)]


@attrs.frozen
class Srt(segkit.CorpusReader):
    """SubRip subtitles."""

    def recognises(self, source: segkit.Source) -> float:
        return _format(source) == "srt"

    def read(self, source: segkit.Source) -> Iterable[segkit.Transcript]:
        return [read_subtitles(source)]


def _format(source: segkit.Source) -> str | None:
    lines = filter(None, map(str.strip, source.text[:_OPENING_CHARACTERS].split("\n")))
    for _, line in zip(range(_OPENING_LINES), lines, strict=False):
        if HEADER.match(line):
            return "vtt"
        if is_timing(line):
            return "srt" if "," in line.partition(">")[0] else "cues"
    return None


def read_subtitles(source: segkit.Source) -> segkit.Transcript:
    """The transcript in a WebVTT or SRT file."""
    cues, notes = read_cues(source)
    if "<u>" in source.text:
        drop_highlights(cues)
    for cue in cues:
        cue.lines = _clean(source, cue)
    unroll(cues)
    utterances = regroup(_pieces([cue for cue in cues if cue.lines])).utterances
    return names.with_full_names(
        segkit.Transcript(utterances, source.stem, source.name, notes=tuple(notes))
    )


def _clean(source: segkit.Source, cue: Cue) -> list[str]:
    """A cue's lines without markup or entities, and with each voice between two marks."""
    text = "\n".join(cue.lines).replace(_MARK, "")
    if text.startswith("{") and ('"spokenText"' in text or '"startDateTime"' in text):
        return [_teams_metadata(source, cue, text)]
    if "<" in text or "{" in text:
        text = _VOICE.sub(lambda voice: _voiced(voice[1] or ""), text)
        text = _MARKUP.sub("", _LINE_BREAK.sub("\n", text))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = text.replace("\xa0", " ")
    return [line for line in map(str.strip, text.split("\n")) if line]


def _voiced(name: str) -> str:
    return f"{_MARK}{' '.join(name.split())}{_MARK}"


def _teams_metadata(source: segkit.Source, cue: Cue, text: str) -> str:
    try:
        fields = json.loads(text, strict=False)
        name, speech = fields.get("speakerName") or "", fields["spokenText"]
        return _voiced(name.replace(_MARK, "")) + str.replace(speech, _MARK, "")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        cause = "the cue is not whole JSON with a speakerName and a spokenText"
        raise source.error(cause, cue.line + 1) from None


def _pieces(cues: Sequence[Cue]) -> Iterator[segkit.Utterance]:
    """One piece for each speaker in each cue. `regroup` estimates the times inside a cue."""
    if any(_MARK in line for cue in cues for line in cue.lines) or any(map(_webex_name, cues)):
        parts = [_by_voice(cue) for cue in cues]
        labelled = [part for group in parts for part in group]
        sizes = list(map(len, parts))
    else:
        turns = [_by_prefix(cue.lines) for cue in cues]
        labelled = names.split_speakers([text for group in turns for text in group])
        sizes = list(map(len, turns))
    speakers = names.carried_forward(speaker for speaker, _ in labelled)
    done = 0
    for cue, size in zip(cues, sizes, strict=True):
        spoken = [index for index in range(done, done + size) if labelled[index].text.strip()]
        for index in spoken:
            start = cue.start if index == spoken[0] else None
            end = cue.end if index == spoken[-1] else None
            yield segkit.Utterance(labelled[index].text, start, end, speakers[index])
        done += size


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
    """A cue's text, parted where a later line may open another speaker's turn."""
    turns = [[lines[0]]]
    for line in lines[1:]:
        name = names.prefix_of(line).speaker
        after_sentence = turns[-1][-1][-1] in ".?!…。？！" or line.startswith(("-", ">>"))
        if name and after_sentence and names.looks_like_name(name):
            turns.append([])
        turns[-1].append(line)
    return [" ".join(turn) for turn in turns]
