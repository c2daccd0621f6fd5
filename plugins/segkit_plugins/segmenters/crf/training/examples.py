"""The training examples: each marked meeting and its variants, with weights."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import attrs
import numpy as np

import segkit
from segkit_plugins.segmenters.crf.columns import FeatureColumns
from segkit_plugins.segmenters.crf.training.augmentation import augmented
from segkit_plugins.segmenters.crf.training.transforms import Marked, Unfamiliar

# People seldom ask for the topics of a meeting that has only one.
_ONE_TOPIC_WEIGHT = 0.5
_FORMS_PER_CORPUS = 500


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
    inputs: FeatureColumns
    corpus: str
    meeting: int
    original: bool
    weight: float


def examples_of(
    documents: Sequence[segkit.Document],
    references: Sequence[segkit.Segmentation],
    features: Sequence[segkit.Feature],
    recut: bool,
    adapting: bool,
    rng: np.random.Generator,
) -> list[Example]:
    """All forms of a meeting together weigh about as much as one meeting.

    In adapting, the given form has most of that: the user's next meeting will be like it.
    """
    corpora = [document.corpus for document in documents]
    topics: Counter[str] = Counter()
    for corpus, reference in zip(corpora, references, strict=True):
        topics[corpus] += len(reference.segments)
    examples = []
    for number, (document, reference, corpus) in enumerate(
        zip(documents, references, corpora, strict=True)
    ):
        given = Marked(document, reference)
        # A large corpus shows every form often enough with a few of them for each meeting.
        wanted = max(2, round(_FORMS_PER_CORPUS / corpora.count(corpus)))
        others = augmented(given, rng) if recut else []
        forms = [given, *(others[index] for index in rng.permutation(len(others))[:wanted])]
        # Halfway between counting topics alike and counting corpora alike.
        weight = (topics.total() / len(topics) / topics[corpus]) ** 0.5
        shares = np.array(
            [1.0 if form.reference.boundaries else _ONE_TOPIC_WEIGHT for form in forms]
        )
        shares[0] = 2 * len(forms) if adapting else 1
        for form, share in zip(forms, (weight * shares / shares.sum()).tolist(), strict=True):
            inputs = FeatureColumns.of(features, form.document)
            if isinstance(form.document.language, Unfamiliar):
                _forget_cue_words(inputs)
            examples.append(
                Example(form.document, form.reference, inputs, corpus, number, form is given, share)
            )
    return examples


def _forget_cue_words(inputs: FeatureColumns) -> None:
    for name in list(inputs.bags):
        del inputs.bags[name], inputs.dense[f"{name} present"]
