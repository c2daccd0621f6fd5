"""The languages that Snowball can stem, apart from English. Each has a class with its English name.

This module is imported when the built-ins register, so its libraries load only on first use.
"""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import attrs

import segkit
from segkit_plugins.languages.spaced import sample_words, spaced_words
from segkit_plugins.languages.stop_lists import stop_list
from segkit_plugins.languages.title_words import title_words


@attrs.frozen
class Snowball(segkit.Language):
    """A language with Snowball stems and stopwords-iso stop words.

    Subclass one of the languages below to add cue phrases.
    """

    code: ClassVar[str]

    def tokenize(self, text: str) -> list[str]:
        return spaced_words(text)

    def stem(self, words: Sequence[str]) -> list[str]:
        import Stemmer

        return list(Stemmer.Stemmer(NAMES[self.code].lower(), 0).stemWords(words))

    @property
    def stop_words(self) -> frozenset[str]:
        return stop_list(self.code)

    @property
    def title_words(self) -> Mapping[str, tuple[str, ...]]:
        return title_words(self.code)

    def recognises(self, sample: str) -> float:
        # Single characters do not count. Some stop lists hold every letter and digit, and would
        # match any text that is full of those.
        counts = sample_words(sample)
        found = self.stop_words.intersection(counts)
        return sum(counts[word] for word in found if len(word) > 1) / max(1, counts.total())


class Arabic(Snowball):
    code = "ar"


class Catalan(Snowball):
    code = "ca"


class Czech(Snowball):
    code = "cs"


class Danish(Snowball):
    code = "da"


class German(Snowball):
    code = "de"


class Greek(Snowball):
    code = "el"


class Esperanto(Snowball):
    code = "eo"


class Spanish(Snowball):
    code = "es"


class Estonian(Snowball):
    code = "et"


class Basque(Snowball):
    code = "eu"


class Persian(Snowball):
    code = "fa"


class Finnish(Snowball):
    code = "fi"


class French(Snowball):
    code = "fr"


class Irish(Snowball):
    code = "ga"


class Hindi(Snowball):
    code = "hi"


class Hungarian(Snowball):
    code = "hu"


class Armenian(Snowball):
    code = "hy"


class Indonesian(Snowball):
    code = "id"


class Italian(Snowball):
    code = "it"


class Lithuanian(Snowball):
    code = "lt"


class Nepali(Snowball):
    code = "ne"


class Dutch(Snowball):
    code = "nl"


class Norwegian(Snowball):
    code = "no"


class Polish(Snowball):
    code = "pl"


class Portuguese(Snowball):
    code = "pt"


class Romanian(Snowball):
    code = "ro"


class Russian(Snowball):
    code = "ru"


class Serbian(Snowball):
    code = "sr"


class Sesotho(Snowball):
    code = "st"


class Swedish(Snowball):
    code = "sv"


class Tamil(Snowball):
    code = "ta"


class Turkish(Snowball):
    code = "tr"


class Yiddish(Snowball):
    code = "yi"


# The name of each language above, by its ISO 639-1 code.
NAMES = {language.code: language.__name__ for language in Snowball.__subclasses__()}

__all__ = ["Snowball"]
__all__ += NAMES.values()
