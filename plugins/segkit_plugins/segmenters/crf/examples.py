"""The training examples: each marked meeting and its variants, with weights."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

import attrs
import numpy as np

import segkit
from segkit_plugins.segmenters.crf.inputs import Inputs
from segkit_plugins.segmenters.crf.variants import Marked, Unfamiliar, one_topic, variants

_ONE_TOPIC_WEIGHT = 1.0


@attrs.frozen(eq=False)
class Example:
    """One form of one meeting.

    Attributes:
        corpus: The folder or zip that the meeting came from.
        meeting: Its number, which its variants share.
        original: Whether this is the meeting as it was given.
    """

    document: segkit.Document
    reference: segkit.Segmentation
    inputs: Inputs
    corpus: str
    meeting: int
    original: bool
    weight: float


def examples_of(
    documents: Sequence[segkit.Document],
    references: Sequence[segkit.Segmentation],
    features: Sequence[segkit.Feature],
    recut: bool,
    rng: np.random.Generator,
) -> list[Example]:
    """All forms of a meeting together weigh about as much as one meeting."""
    corpora = [str(PurePath(document.name).parent) for document in documents]
    topics: Counter[str] = Counter()
    for corpus, reference in zip(corpora, references, strict=True):
        topics[corpus] += len(reference.segments)
    examples = []
    for number, (document, reference, corpus) in enumerate(
        zip(documents, references, corpora, strict=True)
    ):
        given = Marked(document, reference)
        forms = [given, *(variants(given, rng) if recut else ())]
        # Halfway between counting topics alike and counting corpora alike.
        weight = (topics.total() / len(topics) / topics[corpus]) ** 0.5 / len(forms)
        weights = [weight] * len(forms)
        if recut:
            forms += one_topic(forms[rng.integers(len(forms))], rng)
            weights.append(weight * _ONE_TOPIC_WEIGHT)
        for form, its_weight in zip(forms, weights, strict=False):
            inputs = Inputs.of(features, form.document)
            if isinstance(form.document.language, Unfamiliar):
                _forget_cue_words(inputs)
            examples.append(
                Example(
                    form.document, form.reference, inputs, corpus, number, form is given, its_weight
                )
            )
    return examples


def _forget_cue_words(inputs: Inputs) -> None:
    for name in list(inputs.bags):
        del inputs.bags[name], inputs.dense[f"{name} present"]
