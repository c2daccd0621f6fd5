"""The languages that Snowball stems. Each has a class here under its English name."""

from collections.abc import Sequence
from typing import ClassVar

import attrs
import Stemmer

import segkit
from segkit_plugins.languages import SNOWBALL
from segkit_plugins.languages.neutral import sample_words, spaced_words
from segkit_plugins.languages.stop_lists import stop_list


@attrs.frozen
class Snowball(segkit.Language):
    """Snowball stems and the stopwords-iso list. Subclass it to add cue phrases."""

    code: ClassVar[str]

    def tokenize(self, text: str) -> list[str]:
        return spaced_words(text)

    def stem(self, words: Sequence[str]) -> list[str]:
        return list(Stemmer.Stemmer(SNOWBALL[self.code].lower(), 0).stemWords(words))

    @property
    def stop_words(self) -> frozenset[str]:
        return stop_list(self.code)

    def recognises(self, sample: str) -> float:
        # Some lists hold every letter and digit, which would claim any text full of those.
        words = sample_words(sample)
        found = [word for word in filter(self.stop_words.__contains__, words) if len(word) > 1]
        return len(found) / max(1, len(words))


for _code, _name in SNOWBALL.items():
    _namespace = {"code": _code, "__doc__": f"{_name}, with stems.", "__module__": __name__}
    globals()[_name] = type(_name, (Snowball,), _namespace)
