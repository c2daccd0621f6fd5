"""The words around an utterance's start, for a model that learns which of them are cues."""

from collections.abc import Iterator, Sequence
from typing import Any

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.features.word_windows import word_range


def zones(document: segkit.Document) -> dict[str, tuple[Ints, Ints]]:
    """The range of tokens in each named zone around each utterance's start.

    The zone `later` is there because a cue may come late in a long turn.
    """
    since, until = word_range(document, 25, 400)
    return {
        "earlier": word_range(document, -40, -12),
        "before": word_range(document, -12, 0),
        "first": word_range(document, 0, 1),
        "opening": word_range(document, 0, 8),
        "after": word_range(document, 8, 25),
        "later": (since, np.clip(document.words.offsets[1:], since, until)),
    }


@attrs.frozen(eq=False)
class WordPairs(Sequence[str]):
    """A vocabulary of word pairs, each spelt only when it is asked for.

    A meeting has thousands of pairs, and a model knows few of them.
    """

    words: Sequence[str]
    firsts: Ints
    seconds: Ints

    def __len__(self) -> int:
        return len(self.firsts)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(WordPairs(self.words, self.firsts[index], self.seconds[index]))
        return f"{self.words[self.firsts[index]]} {self.words[self.seconds[index]]}"

    def __iter__(self) -> Iterator[str]:
        words, pairs = self.words, zip(self.firsts.tolist(), self.seconds.tolist(), strict=True)
        return (f"{words[first]} {words[second]}" for first, second in pairs)


@attrs.frozen
class CueWords(segkit.Feature):
    """The words and word pairs in each zone around an utterance's start.

    A model learns their weights separately for each language.

    Without a trained model, the value is the number of other utterances that open with the same two
    words.
    """

    default_likelihood = "ranks"
    reason = "wording that is typical of a new topic"

    def values(self, document: segkit.Document) -> Floats:
        openings = [" ".join(tokens[:2]) for tokens in document.tokens]
        _, index, counts = np.unique(openings, return_inverse=True, return_counts=True)
        return np.asarray(counts[index] - 1, np.float64)

    def columns(self, document: segkit.Document) -> segkit.Columns:
        words = document.words.renamed(
            ["#" if w.isdigit() else w for w in document.words.vocabulary]
        )
        names, ranges = words.vocabulary, zones(document)
        keys, pair_ids = np.unique(
            words.ids * len(names) + np.roll(words.ids, -1), return_inverse=True
        )
        pairs = WordPairs(names, *np.divmod(keys, max(1, len(names))))
        language = segkit.name_of(document.language)
        return {
            f"{language} words": segkit.Bags(words.ids, names, ranges),
            f"{language} pairs": segkit.Bags(pair_ids, pairs, ranges),
        }
