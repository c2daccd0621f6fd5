"""One run under the protocol of Dowman et al. (2008), and its scores on Galley's 25 meetings."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs
import numpy as np
from cells import Cells

import segkit
from segkit import Floats, Ints
from segkit_plugins.segmenters.bayes.segmenter import Bayes, PooledRun

# These are the windows of Galley et al. Their windows for cohesion count speaker turns, which we
# convert to words. The paper's "LCSeg cohesion" is read as the depth score and not as the cosine.
FEATURES: dict[str, dict[str, str]] = {
    "cue-phrases": {"window": "5s"},
    "silence": {"window": "30s"},
    "overlap": {"window": "30s"},
    "speaker-activity": {"window": "5s"},
    "mean-length": {"window": "30s"},
    "median-length": {"window": "30s"},
    "cohesion-depth": {},
}
USEFUL = ("cue-phrases", "silence", "speaker-activity", "cohesion-depth")
CLOSE_UP = 20


@attrs.frozen(kw_only=True)
class Condition:
    """What varies between cells. The defaults are the paper's best system and hyperparameters."""

    sweeps: int
    seed: int
    samples: int = 200
    start_words: int = 1400
    prior: str = "dns"
    features: tuple[str, ...] = USEFUL
    vocabulary: str = "all"
    alpha: float = 0.01
    beta: float = 0.01
    gamma: float = 0.01
    variance: float = 1.0
    a: float = 1.0
    lam: float = 1.0
    mu: float = 0.0
    q: float = 2.0
    r: float = 1.0

    def segmenter(self) -> Bayes:
        """One chain, which keeps its samples from the last two thirds."""
        shared = ("sweeps", "samples", "start_words", "vocabulary", "alpha", "beta")
        fixed = {"latent_topics": 10, "chains": 1, "burn_in": 1 / 3, "directed": False}
        return Bayes(decode="cut", **fixed, **{name: getattr(self, name) for name in shared})

    def options(self, rate: float, utterances: int) -> segkit.Options:
        """The prior and features; pi and omega come from the reference's rate, as in the paper."""
        parameters = {
            "varipi": {"gamma": self.gamma},
            "fixedpi": {"pi": rate},
            "poisson": {"q": self.q, "r": self.r},
            "newpi": {"gamma": self.gamma},
            "dns": {"omega": round(rate * utterances), "delta": 1.1, "xi": 3},
        }
        prior = {k: v for part in self.prior.split("-") for k, v in parameters[part].items()}
        poisson = {"name": "poisson", "q": self.q, "r": self.r}
        normal = {"name": "normal", "standardise": False}
        normal |= {name: getattr(self, name) for name in ("variance", "a", "lam", "mu")}
        features = (
            {"name": f, "likelihood": poisson if f == "cue-phrases" else normal, **FEATURES[f]}
            for f in self.features
        )
        return segkit.Options(
            priors=(segkit.build(segkit.BoundaryPrior, {"name": self.prior, **prior}),),
            features=tuple(segkit.build(segkit.Feature, spec) for spec in features),
            seed=self.seed,
        )


@attrs.frozen
class RunSummary:
    """What is kept of a run.

    Attributes:
        percent: The percentage of all utterances that open a segment, averaged over the samples.
        chances: The mean of the samples, on the scored meetings.
        last: The last sample's boundaries there.
        close_up: That sample's topic counts in the utterances on each side of one boundary.
    """

    percent: float
    chances: Floats = attrs.field(converter=np.array)
    last: list[int]
    close_up: list[list[int]]


class Protocol:
    """Samples all meetings as one sequence, then cuts and scores Galley's meetings as one."""

    def __init__(self, corpus: Path, cells: Cells):
        transcripts = segkit.read_corpus(corpus)
        language = segkit.build(segkit.Language, "en")
        self._meetings = [segkit.Document(transcript, language) for transcript in transcripts]
        self._pool, self._cells = segkit.Document.joined(self._meetings), cells
        marked = {
            meeting: transcript.references["galley"]
            for meeting, transcript in zip(self._meetings, transcripts, strict=True)
            if "galley" in transcript.references
        }
        if not marked:
            raise segkit.InputError(f"{corpus}: no meeting has Galley's topic marks")
        self.scored = segkit.Document.joined(list(marked))
        self.meeting_starts = np.cumsum([0, *map(len, marked)])[:-1]
        self.reference = np.array(
            [
                start + segment.start_index
                for start, marks in zip(self.meeting_starts, marked.values(), strict=True)
                for segment in marks.segments
            ]
        )[1:]
        self.rate = (len(self.reference) + 1) / len(self.scored)
        self._digest = hashlib.sha256(repr(self._pool.utterances).encode()).hexdigest()

    def run(self, condition: Condition) -> RunSummary:
        """The summary of a run under a condition. It is sampled only if it is not in the cache."""
        bayes, options = condition.segmenter(), condition.options(self.rate, len(self._pool))
        settings = {
            "version": segkit.__version__,
            "corpus": self._digest,
            "components": [segkit.describe(c) for c in (bayes, *options.priors, *options.features)],
            "seed": options.seed,
        }

        def sampled() -> Mapping[str, Any]:
            print(f"sampling: {condition.prior}, {len(options.features)} features", file=sys.stderr)
            run = bayes.sample(self._pool, options)
            samples, running = PooledRun(bayes, self._meetings, run).within(self.scored)
            counts = np.bincount(np.concatenate(samples), minlength=len(self.scored))
            centre = self._lone_boundary(samples[-1])
            return {
                "percent": 100 * run.details["diagnostics"]["segments"]["mean"] / len(self._pool),
                "chances": (counts / len(samples)).tolist(),
                "last": samples[-1].tolist(),
                "close_up": np.diff(running, axis=0)[
                    centre - CLOSE_UP : centre + CLOSE_UP
                ].tolist(),
            }

        return RunSummary(**self._cells(settings, sampled))

    def _lone_boundary(self, boundaries: Ints) -> int:
        """The first boundary far from all others and from the meetings' edges; 0 if none is."""
        edges = np.sort(np.concatenate((boundaries, self.meeting_starts, [len(self.scored)])))
        room = np.diff(edges) > 5 * CLOSE_UP
        lone = np.intersect1d(edges[1:-1][room[:-1] & room[1:]], boundaries)
        return int(lone[0]) if len(lone) else 0

    def cut(self, chances: Floats) -> Ints:
        """The boundaries above the threshold that comes closest to the reference's number."""
        levels, ties = np.unique(chances[1:], return_counts=True)
        above = len(chances) - 1 - np.cumsum(ties)
        threshold = levels[np.argmin(np.abs(above - len(self.reference)))]
        return np.flatnonzero(chances[1:] > threshold) + 1

    def scores(self, boundaries: Ints, *metrics: str) -> list[float]:
        """The scores of some boundaries. The default metrics are Pk, WindowDiff and F1."""
        sides = [
            segkit.Segmentation.from_boundaries(side, len(self.scored))
            for side in (self.reference, boundaries)
        ]
        return [
            float(segkit.build(segkit.Metric, spec).score(sides[0], sides[1], self.scored))
            for spec in metrics or ("pk", "windowdiff", "f1")
        ]
