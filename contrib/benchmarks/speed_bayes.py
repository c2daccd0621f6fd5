"""The Bayesian sampler beside tomotopy's LDA, on all of ICSI's words, on one core."""

import tomllib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import tomotopy
from timing import Race, race

import segkit
from segkit_plugins.segmenters.bayes.chain import Chain
from segkit_plugins.segmenters.bayes.segmenter import Bayes

BEST = Path(__file__).parents[1] / "papers" / "dowman-best.toml"
_SWEEPS = 25
_ALLOWANCE = 1500


def races(corpora: Path) -> Iterator[Race]:
    """One sweep, and the whole run of dowman-best.toml."""
    language = segkit.build(segkit.Language, "en")
    meetings = [segkit.Document(t, language) for t in segkit.read_corpus(corpora / "icsi.zip")]
    bayes = Bayes(vocabulary="all")
    options = segkit.Options(
        priors=tuple(segkit.build(segkit.BoundaryPrior, spec) for spec in bayes.default_priors),
        features=tuple(segkit.build(segkit.Feature, spec) for spec in bayes.default_features),
    )
    model = bayes.model(segkit.Document.joined(meetings), options)
    chain = Chain(model, bayes.schedule(options), np.random.default_rng(0))

    lda = tomotopy.LDAModel(k=bayes.latent_topics, alpha=model.alpha, eta=model.beta, seed=0)
    lda.optim_interval = 0
    for meeting in meetings:
        lda.add_doc([word for tokens in meeting.tokens for word in tokens])

    def sweeps() -> None:
        for _ in range(_SWEEPS):
            chain.step()

    # Eight rounds cover the burn-in and the kept states of a default chain.
    job = "bayes, a default sweep on all words: tokens, boundaries, features and samples"
    both = race(job, "tomotopy", sweeps, partial(lda.train, _SWEEPS, workers=1))
    sweep = both._replace(ours=both.ours / _SWEEPS, theirs=both.theirs / _SWEEPS)
    yield sweep

    settings = tomllib.loads(BEST.read_text("utf-8"))
    settings["segmenter"]["threads"] = 1
    whole = race(
        "bayes, dowman-best.toml on one core, from the zip to the scores",
        f"{_ALLOWANCE:,} tomotopy sweeps",
        partial(segkit.evaluate, corpora / "icsi.zip", **settings),
        partial(lda.train, _SWEEPS, workers=1),
        repeats=1,
    )
    yield whole._replace(theirs=whole.theirs * _ALLOWANCE / _SWEEPS)
