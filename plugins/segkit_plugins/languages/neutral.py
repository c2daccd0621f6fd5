"""Words in any script, for languages that no plugin knows."""

import re
from itertools import pairwise

import attrs

import segkit
from segkit_plugins.languages.spaced import spaced_words

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
KANA = "\u3041-\u30fa\u30fc"
# Thai, Lao, Burmese and Khmer, without their punctuation.
_SOUTHEAST = "\u0e01-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"
_UNSPACED = re.compile(f"[{HAN}{KANA}{_SOUTHEAST}]")
_RUNS = re.compile(f"([{HAN}]+|[{_SOUTHEAST}]+)|([\u3041-\u309f]+|[\u30a1-\u30fa\u30fc]+)")
# A letter with its leading vowel and its marks.
_CLUSTER = re.compile(
    "[\u0e40-\u0e44\u0ec0-\u0ec4]?\\w(?:\u17d2\\w|[\\W\u0e30-\u0e33\u0eb0-\u0eb3])*+"
)
# Another language is chosen only if its stop words make up more than this fraction of the text.
_FLOOR = 0.17


@attrs.frozen
class Neutral(segkit.Language):
    """Words in any script, without stems or stop words.

    In a script that has no spaces, each pair of neighbouring characters counts as a word.
    """

    def tokenize(self, text: str) -> list[str]:
        if not _UNSPACED.search(text):
            return spaced_words(text)
        pieces, tokens = _RUNS.split(text), []
        for spaced, run, kana in zip(
            pieces[::3], [*pieces[1::3], ""], [*pieces[2::3], ""], strict=True
        ):
            clusters = _CLUSTER.findall(run or "")
            tokens += spaced_words(spaced) + [kana] * bool(kana)
            tokens += [a + b for a, b in pairwise(clusters)] or clusters
        return tokens

    def recognises(self, sample: str) -> float:
        # In a script without spaces, a few foreign words must not decide the language.
        return max(_FLOOR, 0.9 * len(_UNSPACED.findall(sample)) / max(1, len(sample)))
