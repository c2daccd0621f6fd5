"""The experiments of Sherman and Liu (2008). Each gives scores by test meeting and metric."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs
import numpy as np
from cells import cells_in

import segkit
from segkit import Floats
from segkit_plugins.segmenters.baselines import Random
from segkit_plugins.segmenters.hmm.segmenter import Hmm

METRICS = ("epk", "ewd", "f1", "boundaries")
RANDOM_DRAWS = 100

Marked = tuple[segkit.Document, segkit.Segmentation]


class Runs:
    """Runs experiments on ICSI's dialogue acts, and keeps each result in `folder`."""

    def __init__(self, corpus: Path, folder: Path, seeds: int):
        self._corpus, self._cells, self._seeds = corpus, cells_in(folder), seeds
        self._metrics = [segkit.build(segkit.Metric, name) for name in METRICS]
        with corpus.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        self._common = {"corpus": digest, "version": segkit.__version__}

    def random(self, boundaries: int | None) -> Floats:
        """The mean scores of random boundaries. None places as many as the reference has."""

        def draw(seed: int) -> Floats:
            def segment(document: segkit.Document, count: int) -> segkit.Segmentation:
                topics = count if boundaries is None else boundaries + 1
                return Random().segment(document, segkit.Options(topics=topics, seed=seed))

            return self._scores(segment)

        return self._mean({"random": boundaries}, lambda: map(draw, range(RANDOM_DRAWS)))

    def tuned(self, hmm: Hmm) -> Hmm:
        """The segmenter with its penalty and weight cross-validated on all training meetings."""

        def tune() -> dict[str, float]:
            state = _fit(hmm, self._training, seed=0)
            return {name: state[name] for name in ("penalty", "weight")}

        settings = self._common | {"tune": segkit.describe(hmm)}
        return attrs.evolve(hmm, **self._cells(settings, tune))

    def hmm(self, hmm: Hmm, meetings: int) -> Floats:
        """The mean over seeds, each of which draws the training meetings and the clusters."""

        def run(seed: int) -> Floats:
            drawn = np.random.default_rng(seed).permutation(len(self._training))[:meetings]
            try:
                state = _fit(hmm, [self._training[index] for index in sorted(drawn)], seed)
            except segkit.OptionError:
                # So many words were removed that one state is left, and it can place no boundary.
                return self.random(0)
            options = segkit.Options(model=hmm.load(state))
            return self._scores(lambda document, _: hmm.segment(document, options))

        settings = {"hmm": segkit.describe(hmm), "meetings": meetings, "seeds": self._seeds}
        return self._mean(settings, lambda: map(run, range(self._seeds)))

    def evaluated(self, spec: str, topics: str | None = None) -> Floats:
        """What `segkit evaluate` gives; an `hmm` in `spec` has the default training."""

        def run() -> list[Floats]:
            (scores,) = segkit.evaluate(
                self._transcripts(test=True),
                segmenter=spec,
                model=self._default_model if "hmm" in spec else None,
                topics=topics,
                metrics=METRICS,
            ).segmenters
            return [np.column_stack([scores.values(name) for name in METRICS])]

        return self._mean({"evaluate": spec, "topics": topics}, run)

    def _mean(self, settings: dict[str, Any], runs: Callable[[], Iterable[Floats]]) -> Floats:
        return np.array(
            self._cells(self._common | settings, lambda: np.mean(list(runs()), 0).tolist())
        )

    def _scores(self, segment: Callable[[segkit.Document, int], segkit.Segmentation]) -> Floats:
        rows = []
        for document, reference in self._test:
            found = segment(document, len(reference.segments))
            rows.append([metric.score(reference, found, document) for metric in self._metrics])
        return np.array(rows)

    @cached_property
    def _everything(self) -> Sequence[segkit.Transcript]:
        return segkit.read_corpus(self._corpus, reader="icsi:units=dialogue-acts")

    def _transcripts(self, *, test: bool) -> list[segkit.Transcript]:
        marked = (meeting for meeting in self._everything if "top" in meeting.references)
        chosen = [meeting for meeting in marked if ("galley" in meeting.references) == test]
        if not chosen:
            raise segkit.InputError(
                f"{self._corpus}: needs both the AMI project's and Galley's marks"
            )
        return chosen

    @cached_property
    def _training(self) -> list[Marked]:
        return _marked(self._transcripts(test=False))

    @cached_property
    def _test(self) -> list[Marked]:
        return _marked(self._transcripts(test=True))

    @cached_property
    def _default_model(self) -> segkit.Model:
        return segkit.train(self._transcripts(test=False), segmenter="hmm")


def _marked(transcripts: Iterable[segkit.Transcript]) -> list[Marked]:
    english = segkit.build(segkit.Language, "en")
    return [(segkit.Document(t, english), t.references["top"]) for t in transcripts]


def _fit(hmm: Hmm, meetings: Sequence[Marked], seed: int) -> Any:
    documents, references = zip(*meetings, strict=True)
    return hmm.fit(documents, references, segkit.Options(seed=seed))
