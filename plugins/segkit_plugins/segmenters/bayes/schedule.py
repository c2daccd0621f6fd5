"""How long chains run, and what they do at each sweep."""

from collections.abc import Sequence

import attrs


@attrs.frozen
class Schedule:
    """The run's parameters, as `Bayes` describes them."""

    chains: int
    threads: int
    sweeps: int
    burn_in: float
    samples: int
    refresh: int
    moves: Sequence[str]
    start_words: int

    @property
    def kept(self) -> range:
        """The sweeps, counted from 1, whose state is kept: evenly spaced, back from the last."""
        after_burn_in = self.sweeps - int(self.sweeps * self.burn_in)
        step = max(1, after_burn_in // self.samples)
        return range(self.sweeps, self.sweeps - after_burn_in, -step)[: self.samples]
