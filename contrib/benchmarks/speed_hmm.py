"""Forward-backward beside hmmlearn's, on the same emissions."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from hmmlearn.base import BaseHMM
from timing import Race, race

import segkit
from samples import HOUR
from segkit import Floats
from segkit_plugins.segmenters.hmm.chain import Paths
from segkit_plugins.segmenters.hmm.segmenter import Hmm

_PENALTY = 6.0


class _Given(BaseHMM):  # type: ignore[misc]
    """Takes log emissions as its observations."""

    def _compute_log_likelihood(self, emissions: Floats) -> Floats:
        return emissions


def _peer(states: int) -> _Given:
    # Scaling is the faster of its two implementations.
    peer = _Given(states, implementation="scaling")
    weights = np.where(np.eye(states), 1, np.exp(-_PENALTY))
    peer.startprob_, peer.transmat_ = np.full(states, 1 / states), weights / weights.sum(1)
    return peer


def races(corpora: Path) -> Iterator[Race]:
    """An hour's meeting, from log emissions to each state's probability."""
    reader = "icsi:units=dialogue-acts"
    training = segkit.read_corpus(corpora / "icsi.zip", reader=reader, meetings="Bro02*")
    meeting = segkit.read(corpora / "icsi.zip", reader=reader, meetings=HOUR)
    words = segkit.Document(meeting, segkit.build(segkit.Language, "en")).words
    for states in (5, 20):
        hmm = Hmm(states, penalty=_PENALTY, weight=0.4)
        model = hmm.load(segkit.train(training, segmenter=hmm).state)
        emissions = model.setting.weight * model.emissions.of(words, hmm.background)
        ours = partial(Paths.of, emissions, _PENALTY)
        theirs = partial(_peer(states).predict_proba, emissions)
        np.testing.assert_allclose(ours().states, theirs(), atol=1e-9)
        job = f"forward-backward, {states} states, an hour's meeting"
        yield race(job, "hmmlearn", ours, theirs, repeats=101)
