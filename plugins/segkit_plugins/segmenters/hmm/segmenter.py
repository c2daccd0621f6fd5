"""The `hmm` segmenter (Sherman and Liu 2008)."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.inference import allowed_starts, least_error, with_confidence
from segkit_plugins.segmenters.hmm import tuning
from segkit_plugins.segmenters.hmm.chain import MAX_PENALTY, Paths, switches, viterbi
from segkit_plugins.segmenters.hmm.emissions import Emissions, Vocabulary, learn
from segkit_plugins.segmenters.hmm.tuning import Setting

MAX_STATES = 1000
MAX_WEIGHT = 1000


class Trained(NamedTuple):
    """A model's state, ready for use."""

    emissions: Emissions
    setting: Setting
    languages: list[str]


@attrs.frozen
class Hmm(segkit.TrainableSegmenter):
    """Uses a hidden Markov model, in which each state is a kind of topic.

    The states are clusters of the training meetings' topics, and each has its own n-gram model. A
    boundary is placed wherever the state changes.
    """

    honours = frozenset({"topics", "min_length", "max_length"})
    training_parameters = frozenset(
        {"states", "order", "background", "min_count", "stop_words", "folds"}
    )

    states: int = segkit.parameter(
        5,
        "The number of hidden states. There are fewer if the training meetings have fewer topics.",
        least=2,
        below=MAX_STATES,
    )
    order: int = segkit.parameter(
        1, "The length of the n-grams, from 1 for unigrams to 3 for trigrams.", least=1, below=4
    )
    background: float = segkit.parameter(
        0.6,
        "The fraction of each state's probability that comes from a model of all topics. The "
        "paper uses 0.",
        least=0,
        below=1,
    )
    min_count: int = segkit.parameter(
        2, "Words that are said fewer times than this count as unknown.", least=1
    )
    stop_words: int = segkit.parameter(
        0, "Ignore this many words, starting with those that occur in the most meetings.", least=0
    )
    folds: int = segkit.parameter(
        10, "The number of cross-validation folds for tuning penalty and weight.", least=2
    )
    penalty: float | None = segkit.parameter(
        None,
        "The cost of a change of state, in nats. By default, training tunes it.",
        above=0,
        below=MAX_PENALTY,
    )
    weight: float | None = segkit.parameter(
        None,
        "The factor on the words' log probability. By default, training tunes it.",
        above=0,
        below=MAX_WEIGHT,
    )
    decode: Literal["forward-backward", "viterbi", "least-error"] = segkit.parameter(
        "forward-backward",
        "Whether to follow each utterance's most probable state, the most probable path, or "
        "the boundaries with the lowest expected error.",
    )

    def fit(
        self,
        documents: Sequence[segkit.Document],
        references: Sequence[segkit.Segmentation],
        options: segkit.Options,
    ) -> Mapping[str, Any]:
        models = self._learn(documents, references, options.seed)
        if len(models["states"]) < 2:
            raise segkit.OptionError(
                "hmm needs at least two topics that differ in their words to learn from; mark "
                "more topics, or lower min_count or stop_words"
            )
        setting, scores = self._setting(tuning.USUAL), None
        marked = float(np.mean([len(reference.boundaries) for reference in references]))
        if None in (self.penalty, self.weight) and len(documents) > 1 and marked:
            held_out = self._held_out(documents, references, options.seed)
            settings = dict.fromkeys(map(self._setting, tuning.grid(len(documents))))
            trials = [tuning.trial(each, held_out, self._boundaries) for each in settings]
            scores = tuning.best(trials, marked)._asdict()
            setting = scores.pop("setting")
        languages = sorted({segkit.name_of(document.language) for document in documents})
        return {**setting._asdict(), "cross_validation": scores, "languages": languages, **models}

    def load(self, state: Mapping[str, Any]) -> Trained:
        setting = Setting(state["penalty"], state["weight"])
        if not (0 < setting.penalty < MAX_PENALTY and 0 < setting.weight < MAX_WEIGHT):
            raise ValueError("its penalty or weight is out of range")
        return Trained(Emissions(state), setting, [str(name) for name in state["languages"]])

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        model: Trained = options.model
        setting, notes = self._setting(model.setting), _vocabulary_notes(model, document)
        emissions = model.emissions.of(document.words, self.background)
        posterior = Paths.of(emissions, *setting)
        boundaries = self._boundaries(emissions, setting, document)
        if not _obey(boundaries, document, options):
            most = len(boundaries) + 1
            boundaries = least_error(posterior, document, options)
            # A minimum length is no reason to place more boundaries than without it.
            if not (options.topics or options.max_length) and len(boundaries) >= most:
                boundaries = least_error(posterior, document, attrs.evolve(options, topics=most))
        return with_confidence(
            boundaries, posterior, document, notes=notes, details=setting._asdict()
        )

    def _setting(self, otherwise: Setting) -> Setting:
        return Setting(self.penalty or otherwise.penalty, self.weight or otherwise.weight)

    def _boundaries(self, emissions: Floats, setting: Setting, document: segkit.Document) -> Ints:
        if self.decode == "viterbi":
            return switches(viterbi(emissions, *setting))
        if self.decode == "least-error":
            return least_error(Paths.of(emissions, *setting), document, segkit.Options())
        return switches(Paths.of(emissions, *setting).states.argmax(1))

    def _learn(
        self,
        documents: Sequence[segkit.Document],
        references: Sequence[segkit.Segmentation],
        seed: int,
    ) -> dict[str, Any]:
        words = [document.words for document in documents]
        vocabulary = Vocabulary.of(words, self.min_count, self.stop_words)
        return learn(words, references, vocabulary, states=self.states, order=self.order, seed=seed)

    def _held_out(
        self,
        documents: Sequence[segkit.Document],
        references: Sequence[segkit.Segmentation],
        seed: int,
    ) -> list[tuning.HeldOut]:
        meetings = []
        with segkit.progress("tuning hmm", len(documents)) as advance:
            for kept, held in tuning.splits(len(documents), self.folds, seed):
                models = Emissions(
                    self._learn([documents[n] for n in kept], [references[n] for n in kept], seed)
                )
                for n in held:
                    emissions = models.of(documents[n].words, self.background)
                    meetings.append(tuning.HeldOut(documents[n], references[n], emissions))
                advance(len(held))
        return meetings


def _vocabulary_notes(model: Trained, document: segkit.Document) -> tuple[str, ...]:
    """Return a note if most words are unknown, or raise an error if the language differs too."""
    unknown = model.emissions.vocabulary.unknown_fraction(document.words)
    if unknown <= 0.5:
        return ()
    fact = f"the hmm model does not know {unknown:.0%} of the words"
    language = segkit.name_of(document.language)
    if language not in model.languages:
        raise segkit.OptionError(
            f"{document.name}: {fact}: it was trained on {', '.join(model.languages)}, "
            f"and this is {language}. Train one on meetings in this language"
        )
    return (f"{fact}; train it on more meetings of this kind",)


def _obey(boundaries: Ints, document: segkit.Document, options: segkit.Options) -> bool:
    earliest, latest = allowed_starts(document, options)
    starts, ends = np.append(0, boundaries), np.append(boundaries, len(document))
    fits = (earliest[ends] <= starts) & (starts <= latest[ends])
    return bool(fits.all()) and options.topics in (None, len(starts))
