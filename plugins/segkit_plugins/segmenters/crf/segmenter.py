"""The `crf` segmenter."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.compiled import begin_job
from segkit_plugins.inference import (
    DEFAULT_SPAN,
    NEAR_WORDS,
    PRIOR_METHODS,
    Evidence,
    Lattice,
    Loss,
    Posterior,
    allowed_starts,
    first_odds,
    least_error,
    solve,
    with_confidence,
    with_evidence,
)
from segkit_plugins.segmenters.crf import potentials
from segkit_plugins.segmenters.crf.columns import FeatureColumns
from segkit_plugins.segmenters.crf.confidence import calibrated, calibration_inputs
from segkit_plugins.segmenters.crf.state import LOSS, EngineWeights, State

Inference = Callable[[Lattice], Posterior]
Decoded = tuple[segkit.Segmentation, Posterior]

# Log odds that no evidence outweighs.
_CERTAIN = 100.0
# Up to about two hours of speech, Python finishes before numba would have loaded.
_SMALL_WORDS, _SMALL_COUNT = 25_000, 8

_last_loaded: dict[int, tuple[Mapping[str, Any], State]] = {}


@attrs.frozen
class Crf(segkit.TrainableSegmenter):
    """A conditional random field (CRF) over whole segmentations, on the exact engine.

    It chooses the boundaries with the least expected error, and ships with a model. A feature that
    the model has no weights for adds its own log odds.
    """

    honours = frozenset(
        {"topics", "min_length", "max_length", "depth", "priors", "features", "agenda"}
    )
    prior_methods = PRIOR_METHODS
    default_priors = ("gamma",)
    default_features = (
        "cue-words",
        "transitions",
        "lexical-change",
        "speaker-roles",
        "pace",
        "shape",
        "questions",
        "word-links",
    )
    training_parameters = frozenset({"adapt", "recut"})
    shipped_model = Path(__file__).with_name("default-model.json")

    threshold: float = segkit.parameter(
        0.45, "What a boundary costs in decoding; lower gives more topics.", least=0, below=1
    )
    one_topic: float = segkit.parameter(
        0.12, "Leave a transcript whole if its chance of having one topic is above this.", least=0
    )
    spacing: int = segkit.parameter(
        40, "Keep candidates that score best within this many words; 0 keeps all.", least=0
    )
    span: int = segkit.parameter(
        DEFAULT_SPAN, "The longest topic in words, unless an option needs more.", least=1
    )
    adapt: bool = segkit.parameter(True, "In training, start from --model or the shipped model.")
    recut: bool = segkit.parameter(
        True, "In training, also learn from each meeting as captions, turns and more."
    )

    @property
    def adapts(self) -> bool:
        return self.adapt

    def _loss(self, state: State | None) -> Loss:
        base = state.loss if state else LOSS
        return attrs.evolve(base, threshold=self.threshold, one_topic=self.one_topic)

    def fit(
        self,
        documents: Sequence[segkit.Document],
        references: Sequence[segkit.Segmentation],
        options: segkit.Options,
    ) -> Mapping[str, Any]:
        # SciPy's optimisers take longer to import than a meeting takes to segment.
        from segkit_plugins.segmenters.crf.training.examples import examples_of
        from segkit_plugins.segmenters.crf.training.fit import fit

        if not any(reference.boundaries for reference in references):
            raise segkit.OptionError("training needs a meeting with at least two topics marked")
        names = [segkit.name_of(feature) for feature in options.features]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise segkit.OptionError(
                f"a model holds one set of weights for {repeated[0]!r}; name it once"
            )
        rng = np.random.default_rng(options.seed)
        examples = examples_of(
            documents, references, options.features, self.recut, options.model is not None, rng
        )
        for example in examples if options.model else ():
            if example.original:
                language = segkit.name_of(example.document.language)
                options.model.network.check(example.inputs, language)
        return fit(
            examples, options.model, options, self._loss(options.model), self.spacing
        ).to_plain()

    def load(self, state: Mapping[str, Any]) -> State:
        # Every call of `segkit.segment` loads its model, which is nearly always the last one.
        last = _last_loaded.get(id(state))
        if last is None:
            _last_loaded.clear()
            last = _last_loaded[id(state)] = (state, State.from_plain(state))
        return last[1]

    def segment(self, document: segkit.Document, options: segkit.Options) -> segkit.Segmentation:
        if options.agenda:
            from segkit_plugins.segmenters.crf.agenda.following import follow

            return follow(document, options, self.decoders, self.threshold)
        topics, divided = self.decoders(document, options)
        found, _ = topics()
        return found if options.depth == 1 else divided(found)[0]

    def decoders(
        self, document: segkit.Document, options: segkit.Options
    ) -> tuple[Callable[..., Decoded], Callable[..., Decoded]]:
        """A function that finds the topics, and one that takes those and adds their sub-topics.

        Both may be given another way to infer a lattice's posterior, and changes to the loss.
        """
        state: State = options.model
        if options.depth > len(state.levels):
            raise segkit.OptionError("--depth 2 needs a model that was trained on sub-topics")
        # Counting topics multiplies the work, by the count or else by the number of candidates.
        counted = any("log_count" in prior.defined_methods for prior in options.priors)
        work = document.size.words * max(1, (options.topics or 0) / _SMALL_COUNT)
        begin_job(document, is_small=work <= _SMALL_WORDS and self.spacing >= 20 and not counted)
        known = state.network.features
        inputs = FeatureColumns.of(
            [f for f in options.features if segkit.name_of(f) in known], document
        )
        state.network.check(inputs, segkit.name_of(document.language))
        untrained = Evidence.of(
            [f for f in options.features if segkit.name_of(f) not in known], document
        )
        cues = state.network.cue_scores(inputs)
        scores = state.network.scores(inputs, cues)
        guesses = first_odds(untrained, document, options)
        places = potentials.peaks(document, sum(guesses, scores), self.spacing)

        def inferred(
            level: EngineWeights, limits: segkit.Options, fixed: Ints, infer: Inference
        ) -> tuple[Posterior, list[Floats]]:
            def solver(lattice: Lattice) -> tuple[Posterior, list[Floats]]:
                own = potentials.add_all(lattice, document, scores, level.weights)
                own[fixed] += _CERTAIN
                lattice, odds = with_evidence(lattice, own, untrained, guesses)
                return infer(lattice), odds

            return solve(
                document,
                limits,
                solver,
                np.array(sorted({*places.tolist(), *fixed.tolist()}), np.int64),
                self.span,
            )

        def decoded(
            level: EngineWeights,
            limits: segkit.Options,
            fixed: Ints,
            infer: Inference = Lattice.posterior,
            **changes: Any,
        ) -> Decoded:
            posterior, odds = inferred(level, limits, fixed, infer)
            loss = attrs.evolve(self._loss(state), **changes)
            anywhere = tuple(p for p in limits.priors if "log_position" not in p.defined_methods)
            is_restricted = limits.min_length or len(anywhere) < len(limits.priors)
            if is_restricted and posterior.whole > loss.one_topic:
                # Forbidding some topics makes a single one look likelier than it is.
                unrestricted = attrs.evolve(limits, min_length=None, priors=anywhere)
                free, _ = inferred(level, unrestricted, fixed, infer)
                loss = loss if free.whole > loss.one_topic else attrs.evolve(loss, one_topic=1)
            found = least_error(posterior, document, limits, loss, self.span)
            evidence = state.network.contributions(inputs, cues, found)
            evidence |= {item.name: o[found] for item, o in zip(untrained, odds, strict=True)}
            segmentation = with_confidence(found, posterior, document, evidence)
            odds_nearby = calibration_inputs(posterior, document, found)
            return calibrated(segmentation, odds_nearby, level.calibration), posterior

        def divided(topics: segkit.Segmentation, *how: Inference, **changes: Any) -> Decoded:
            # The user's count and priors speak of topics, not of their parts.
            priors = tuple(segkit.build(segkit.BoundaryPrior, spec) for spec in self.default_priors)
            limits = segkit.Options(priors=priors, min_length=options.min_length)
            fixed = np.array(topics.boundaries, np.int64)
            finer, posterior = decoded(state.levels[1], limits, fixed, *how, **changes)
            segments = tuple(_nested(topics, finer, document, limits))
            return attrs.evolve(topics, segments=segments), posterior

        return partial(decoded, state.levels[0], options, np.zeros(0, np.int64)), divided


def _nested(
    topics: segkit.Segmentation,
    finer: segkit.Segmentation,
    document: segkit.Document,
    limits: segkit.Options,
) -> Iterator[segkit.Segment]:
    """The topics, each split at the finer boundaries that lie well inside it."""
    offsets, (_, latest) = document.words.offsets, allowed_starts(document, limits)
    starts = [segment.start_index for segment in finer.segments]

    def is_long_enough(start: int, end: int) -> bool:
        return bool(start <= latest[end] and offsets[end] - offsets[start] >= NEAR_WORDS // 2)

    for topic in topics.segments:
        first, last = topic.start_index, topic.end_index
        inside = finer.segments[bisect_right(starts, first) : bisect_left(starts, last)]
        kept = (
            s
            for s in inside
            if is_long_enough(first, s.start_index) and is_long_enough(s.start_index, last)
        )
        parts = [segkit.Segment(first, last), *kept]
        ends = [*(part.start_index for part in parts[1:]), last]
        children = tuple(
            attrs.evolve(part, end_index=end) for part, end in zip(parts, ends, strict=True)
        )
        yield attrs.evolve(topic, subsegments=children if len(children) > 1 else ())
