"""The form of the speech around an utterance, apart from its words."""

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.features.word_windows import standardised, window_means

_QUESTION_MARKS = ("?", "？", "؟")
_SENTENCE_ENDS = (".", "!", "。", "！", "।", "…", '"', "”", *_QUESTION_MARKS)


@attrs.frozen
class Shape(segkit.Feature):
    """Utterance lengths, questions, the fraction of content words, and the place in the meeting."""

    default_likelihood = "ranks"
    reason = "the length and form of the remarks"

    def values(self, document: segkit.Document) -> Floats:
        return np.log1p(document.word_counts, dtype=np.float64)

    def columns(self, document: segkit.Document) -> segkit.Columns:
        lengths = self.values(document)
        columns = {"unit": np.full(len(document), lengths.mean())}
        columns["size"] = np.full(len(document), np.log(np.clip(document.size.words, 1000, 15_000)))
        endings = [utterance.text.rstrip()[-1:] for utterance in document.utterances]
        asks = np.array([ending in _QUESTION_MARKS for ending in endings], np.float64)
        ends = np.array([ending in _SENTENCE_ENDS for ending in endings], np.float64)
        for name, values, shifts in (
            ("length", lengths, (-2, -1, 0, 1)),
            ("question", asks, (-1, 0)),
            ("sentence end", ends, (-1,)),
        ):
            columns |= {
                f"{name} {shift}": np.roll(values - values.mean(), -shift) for shift in shifts
            }
        content = document.is_content[document.words.ids].astype(np.float64)
        fractions = window_means(
            document, "content", content, (-60, -15), (-15, 0), (0, 10), (10, 50)
        )
        columns |= {name: standardised(values) for name, values in fractions.items()}
        # The rate of short replies shows what kind of talk this is, which tells a model how far to
        # trust the other evidence.
        replies = np.count_nonzero(document.word_counts <= 2) / (document.size.words + 100)
        columns["replies"] = np.full(len(document), np.log(replies + 0.001))
        places = document.words.offsets[:-1]
        for scale in (15, 80, 400):
            columns[f"start {scale}"] = np.exp(-places / scale)
            columns[f"end {scale}"] = np.exp((places - document.size.words) / scale)
        return columns
