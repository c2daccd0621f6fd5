"""Uses the times of single words, without letting them change the words or their order."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import TypeAlias

import attrs

import segkit
from segkit_plugins.readers.regroup import LONG_PAUSE, MAX_WORDS, SHORT_PAUSE, regroup
from segkit_plugins.readers.sentences import sentence_starts

# One speaker's pieces in spoken order, whatever their times say.
Turn: TypeAlias = list[segkit.Utterance]
# A word with its start and end. It only times a text, and never changes it.
Hint: TypeAlias = tuple[str, float | None, float | None]

# How many characters of punctuation or unlisted words may lie between two listed words.
_SLACK = 24
_ROUNDING = 0.005
_LONGEST_RUN = 40
_LONGEST_WORD = 100
_UNSPACED = re.compile("[\u0e01-\u0e5b\u3001\u3041-\u30ff\u3400-\u9fff，]")


def split_at_words(whole: segkit.Utterance, words: Sequence[Hint], by_phrase: bool = False) -> Turn:
    """Cut a text where its words begin. Words that it lacks, and stray times, are passed over.

    `by_phrase` says that no sentence here is so long that `regroup` must cut it. It then cuts only
    at a mark or a long pause, so the words between those stay in one piece, which is much faster.
    """
    if not words:
        return [whole]
    tokens = whole.text.split()
    if not tokens or tokens == [word.strip() for word, _, _ in words]:
        parts = list(words)
    else:
        parts = _aligned(" ".join(tokens), words)
    if by_phrase and not _UNSPACED.search(whole.text):
        parts = _phrases(parts)
    low = -math.inf if whole.start is None else whole.start
    high = math.inf if whole.end is None else whole.end
    if whole.start is not None:
        parts[0] = parts[0][0], whole.start, parts[0][2]
    if whole.end is not None:
        parts[-1] = parts[-1][0], parts[-1][1], whole.end
    turn, speaker, data = [], whole.speaker, whole.data
    for text, start, end in parts:
        if start is not None:
            if low <= start <= high:
                low = start
            else:
                start = None
        if end is not None and not low <= end <= high:
            end = None
        turn.append(segkit.Utterance(text, start, end, speaker, False, False, data))
    return turn


def in_short_sentences(texts: Sequence[str]) -> list[bool]:
    """For each of these consecutive texts, whether all the sentences that touch it are short."""
    whole = " ".join(texts)
    offsets = list(accumulate((len(text) + 1 for text in texts), initial=0))
    is_short = [True] * len(texts)
    for low, high in pairwise([0, *sentence_starts(whole), len(whole)]):
        if whole.count(" ", low, high) >= MAX_WORDS:
            for index in range(bisect_right(offsets, low) - 1, bisect_left(offsets, high)):
                is_short[index] = False
    return is_short


def _phrases(words: Sequence[Hint]) -> list[Hint]:
    """Join each word to the one before it, unless a mark or a long pause lies between them."""
    phrases = []
    phrase, opening, reached = words[0]
    for word, start, end in words[1:]:
        if start and reached and start - reached < LONG_PAUSE and phrase[-1:].isalnum():
            phrase = f"{phrase} {word}"
        else:
            phrases.append((phrase, opening, reached))
            phrase, opening = word, start
        reached = end
    return [*phrases, (phrase, opening, reached)]


def _aligned(text: str, words: Sequence[Hint]) -> list[Hint]:
    """Split the whole text before each listed word that follows a space or opens a sentence."""
    folded = text.lower() if len(text.lower()) == len(text) else text
    sentences = set() if text.isascii() else set(sentence_starts(text))
    parts: list[Hint] = []
    opened = done = missed = 0
    start = end = None
    for word, word_start, word_end in words:
        sought = word.strip() if folded is text else word.strip().lower()
        limit = done + len(sought) + min(_SLACK + missed, 20 * _SLACK)
        at = folded.find(sought, done, limit) if sought else -1
        while at > done and _splits_word(text, at):
            at = folded.find(sought, at + 1, limit)
        if at < 0:
            missed += len(word)
            continue
        # An opening quotation mark goes with its word.
        cut = text.rfind(" ", done, at) + 1 or at
        waited = end is not None and word_start is not None and word_start - end >= LONG_PAUSE
        if cut > opened and (
            text[cut - 1] == " " or cut in sentences or (waited and _UNSPACED.match(text, cut))
        ):
            parts.append((text[opened:cut], start, end))
            opened, start = cut, word_start
        elif not done:
            start = word_start
        done, end, missed = at + len(sought), word_end, 0
    return [*parts, (text[opened:], start, end)]


def _splits_word(text: str, at: int) -> bool:
    return text[at - 1].isalnum() and text[at].isalnum() and not _UNSPACED.match(text, at)


def joined_tokens(pieces: Sequence[segkit.Utterance]) -> list[segkit.Utterance]:
    """Join the tokens of words that whisper.cpp has split. A joined token leaves a blank piece."""
    joined = list(pieces)
    texts = [piece.text for piece in pieces]
    if any(" " in text.strip() for text in texts) or " " not in "".join(texts).strip():
        return joined
    word = 0
    for index, (last, text) in enumerate(pairwise(texts), 1):
        if last[-1:].strip() and text[:1].strip() and len(joined[word].text) < _LONGEST_WORD:
            joined[word] = extended(joined[word], joined[index])
            joined[index] = segkit.Utterance("")
        else:
            word = index
    return joined


def joined_unspaced(words: Iterable[segkit.Utterance]) -> list[segkit.Utterance]:
    """Join words of Chinese, Japanese or Thai without a space, unless a pause lies between."""
    joined: list[segkit.Utterance] = []
    for word in words:
        if joined and not word.text.isascii() and _runs_on(joined[-1], word):
            joined[-1] = extended(joined[-1], word)
        else:
            joined.append(word)
    return joined


def _runs_on(last: segkit.Utterance, word: segkit.Utterance) -> bool:
    return (
        0 < len(last.text) < _LONGEST_RUN
        and bool(_UNSPACED.match(last.text[-1]) and _UNSPACED.match(word.text))
        and last.speaker == word.speaker
        and (last.end is None or word.start is None or abs(word.start - last.end) < SHORT_PAUSE)
    )


def extended(piece: segkit.Utterance, rest: segkit.Utterance) -> segkit.Utterance:
    """Two pieces as one, with nothing between them."""
    end = max((time for time in (piece.end, rest.end) if time is not None), default=None)
    if end is not None and piece.start is not None:
        end = max(end, piece.start)
    return attrs.evolve(piece, text=piece.text + rest.text, end=end)


def turns_of(channels: Iterable[Sequence[segkit.Utterance]]) -> list[Turn]:
    """Cut each channel's words where the speaker changes, or another channel begins a word."""
    lanes = list(channels)
    if len(lanes) > 1:
        starts = sorted(word.start for lane in lanes for word in lane if word.start is not None)
        lanes = [run for lane in lanes for run in _uninterrupted(lane, starts)]
    return [list(turn) for lane in lanes for _, turn in groupby(lane, lambda word: word.speaker)]


def _uninterrupted(words: Sequence[segkit.Utterance], starts: list[float]) -> Iterator[Turn]:
    opened = 0
    for index, (last, word) in enumerate(pairwise(words), 1):
        if last.start is None or word.start is None:
            continue
        silent_from = max((last.end or 0) - _ROUNDING, last.start + _ROUNDING)
        if silent_from < word.start - 2 * _ROUNDING:
            following = starts[bisect_left(starts, silent_from)]
            if following < word.start:
                yield list(words[opened:index])
                opened = index
    yield list(words[opened:])


def regroup_turns(turns: Iterable[Turn]) -> list[segkit.Utterance]:
    """Regroup turns that may overlap. Whole sentences are interleaved, and never single words."""
    utterances = []
    latest: dict[str | None, float] = {}
    for block in _blocks(turns):
        for utterance in regroup(block).utterances:
            # An estimated start may have passed the same speaker's next turn.
            if utterance.start is not None:
                floor = max(utterance.start, latest.get(utterance.speaker, -math.inf))
                latest[utterance.speaker] = floor
                if floor > utterance.start:
                    utterance = _delayed(utterance, floor)
            utterances.append(utterance)
    return sorted(utterances, key=lambda u: -math.inf if u.start is None else u.start)


def _blocks(turns: Iterable[Turn]) -> Iterator[Turn]:
    """Gather turns into blocks whose starts never fall, so that sorting changes no block."""
    keyed, opening = [], -math.inf
    for turn in filter(None, turns):
        starts = (piece.start for piece in turn if piece.start is not None)
        opening = next(starts, opening)
        keyed.append((opening, turn))
    keyed.sort(key=lambda pair: pair[0])
    block: Turn = []
    reached = -math.inf
    latest: defaultdict[str | None, float] = defaultdict(lambda: -math.inf)
    for opening, turn in keyed:
        floor = latest[turn[0].speaker]
        if max(opening, floor) < reached:
            yield block
            block = []
        for piece in turn:
            start = piece.start
            if start is not None and start > floor:
                floor = start
            block.append(_delayed(piece, floor) if start is not None and start < floor else piece)
        reached = latest[turn[0].speaker] = floor
    yield block


def _delayed(piece: segkit.Utterance, start: float) -> segkit.Utterance:
    if piece.end is not None and piece.end < start:
        piece = attrs.evolve(piece, end=start, end_estimated=True)
    return attrs.evolve(piece, start=start, start_estimated=True)
