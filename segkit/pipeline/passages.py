"""Finds the passages of a transcript that are in another language than the rest."""

from collections.abc import Sequence

import numpy as np

from segkit.data.arrays import Floats
from segkit.data.document import Document
from segkit.interfaces import Language
from segkit.pipeline.choose_language import best_language

# Stop words are counted in windows of about this many characters on each side, a few sentences.
_REACH = 80
_SAMPLE_CHARACTERS = 2000
# Another language must fit a passage this well, and this many times better than the main one.
_LEAST_FIT = 0.3
_LEAST_RATIO = 1.6
_MOST_MISSES = 2
# A change of language between two utterances costs as much as this many characters of misfit.
_SWITCH_COST = 6.0


def passage_languages(document: Document) -> Sequence[Language]:
    """Each utterance's language, or nothing if they all have the document's."""
    languages, misses = [document.language], 0
    for sample in _doubtful_stretches(document):
        known = max(language.recognises(sample) for language in languages)
        if known >= _LEAST_FIT:
            continue
        fit, language = best_language(sample)
        if fit >= max(_LEAST_FIT, _LEAST_RATIO * known):
            languages.append(language)
        elif (misses := misses + 1) == _MOST_MISSES:
            break
    if len(languages) == 1:
        return ()
    fits = [[one.recognises(text) * len(text) for one in languages] for text in document.speech]
    return [languages[index] for index in _best_path(np.array(fits))]


def _doubtful_stretches(document: Document) -> list[str]:
    """The stretches with under half the usual rate of the language's stop words, longest first."""
    speech, words = document.speech, document.words
    characters = np.cumsum([0, *map(len, speech)])
    stop_words = np.append(0, np.cumsum(~document.is_content[words.ids]))[words.offsets]
    middles = (characters[1:] + characters[:-1]) / 2
    first, last = (np.searchsorted(middles, middles + side * _REACH) for side in (-1, 1))
    rates = (stop_words[last] - stop_words[first]) / (characters[last] - characters[first] + 1)
    is_low = rates < np.sort(rates)[len(rates) * 3 // 4] / 2
    starts, ends = np.flatnonzero(np.diff(is_low, prepend=False, append=False)).reshape(-1, 2).T
    sizes = characters[ends] - characters[starts]
    longest = [index for index in np.argsort(-sizes).tolist() if sizes[index] >= 1.5 * _REACH]
    return [" ".join(speech[starts[n] : ends[n]])[:_SAMPLE_CHARACTERS] for n in longest]


def _best_path(fits: Floats) -> list[int]:
    """The Viterbi path through `fits`, of shape (utterances, languages)."""
    totals = np.array(fits)
    for index in range(1, len(fits)):
        totals[index] += np.maximum(totals[index - 1], totals[index - 1].max() - _SWITCH_COST)
    path = [int(totals[-1].argmax())]
    for row in totals[-2::-1]:
        path.append(path[-1] if row[path[-1]] >= row.max() - _SWITCH_COST else int(row.argmax()))
    return path[::-1]
