"""How much each utterance looks like the opening of a topic: a small network plus cue words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import count
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

import segkit
from segkit import Floats, Ints
from segkit_plugins.features.cue_words import WordPairs
from segkit_plugins.segmenters.crf.columns import FeatureColumns, feature_of

Float32s = NDArray[np.float32]

# No column counts for more than this many standard deviations.
_LIMIT = 6
# Scoring this many utterances at a time keeps a long transcript's matrix small.
_BLOCK_ROWS = 4096


@attrs.frozen(eq=False)
class CueTable:
    """`weights[terms[term]]` has one weight for each zone; the last row, all 0, is for the rest."""

    zones: list[str]
    terms: dict[str, int]
    weights: Floats

    def rows(self, bags: segkit.Bags) -> Ints:
        """Each token's row."""
        vocabulary, unknown = bags.vocabulary, len(self.terms)
        if isinstance(vocabulary, WordPairs):
            numbers, rows = self._pair_rows
            words = np.array([numbers.get(word, -1) for word in vocabulary.words], np.int64)
            return np.asarray(rows[words[vocabulary.firsts], words[vocabulary.seconds]][bags.ids])
        return np.array([self.terms.get(term, unknown) for term in vocabulary], np.int64)[bags.ids]

    @cached_property
    def _pair_rows(self) -> tuple[dict[str, int], Ints]:
        """The words of the pairs, numbered, and each pair's row. The last number is any other."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        pairs = [[numbers[word] for word in term.partition(" ")[::2]] for term in self.terms]
        rows = np.full((len(numbers) + 1,) * 2, len(self.terms))
        rows[tuple(np.array(pairs, np.int64).reshape(-1, 2).T)] = np.arange(len(pairs))
        return dict(numbers), rows

    def scores(self, bags: segkit.Bags, size: int) -> Floats:
        """Shape (utterances,)."""
        rows, scores = self.rows(bags), np.zeros(size)
        totals = np.zeros(len(rows) + 1)
        for zone, weights in zip(self.zones, self.weights.T, strict=True):
            if zone in bags.zones:
                first, last = bags.zones[zone]
                np.cumsum(weights[rows], out=totals[1:])
                scores += totals[last] - totals[first]
        return scores


@attrs.frozen(eq=False)
class Network:
    """score = x . linear + relu(x @ hidden + bias) . output + the cue tables' weights.

    x holds the named columns, minus `centres` and divided by `scales`. A column whose input the
    document lacks, such as one about speakers, is 0.
    """

    columns: list[str]
    centres: Floats
    scales: Floats
    linear: Floats
    hidden: Floats
    bias: Floats
    output: Floats
    cues: dict[str, CueTable]

    @property
    def features(self) -> set[str]:
        """The names of the features that it has weights for."""
        return set(map(feature_of, [*self.columns, *self.cues]))

    def check(self, inputs: FeatureColumns, language: str) -> None:
        """Refuse a feature whose columns were renamed, since their weights would go unused.

        A column may be absent, as it is when it belongs to another language.
        """
        own, unknown = f"/{language} ", inputs.dense.keys() - set(self.columns)
        unknown = {name for name in unknown if own not in name}
        missing = set(self.columns) - inputs.dense.keys()
        for name in sorted(missing) if unknown else ():
            if new := sorted(other for other in unknown if feature_of(other) == feature_of(name)):
                raise segkit.InputError(
                    f"the model has weights for the column {name!r}, but the feature now gives "
                    f"{new[0]!r}; train the model again, or install the feature as it was"
                )

    def matrix(self, inputs: FeatureColumns, rows: Ints | slice = slice(None)) -> Float32s:
        """x, of shape (rows, columns)."""
        # A column that is missing stands at its centre.
        size, dense = len(np.arange(inputs.size)[rows]), inputs.dense
        columns = [
            dense[name][rows] if name in dense else np.full(size, centre)
            for name, centre in zip(self.columns, self.centres.tolist(), strict=True)
        ]
        matrix = np.array(columns, np.float64).reshape(len(columns), size)
        matrix -= self.centres[:, None]
        matrix /= self.scales[:, None]
        return matrix.astype(np.float32).clip(-_LIMIT, _LIMIT).T

    def forward(self, matrix: Float32s) -> Floats:
        """The score of each row of x, without cue words."""
        units = np.maximum(
            matrix @ self.hidden.astype(np.float32) + self.bias.astype(np.float32), 0
        )
        return np.asarray(
            matrix @ self.linear.astype(np.float32) + units @ self.output.astype(np.float32),
            np.float64,
        )

    def cue_scores(self, inputs: FeatureColumns) -> dict[str, Floats]:
        """The score from each bag that has a table."""
        return {
            name: table.scores(inputs.bags[name], inputs.size)
            for name, table in self.cues.items()
            if name in inputs.bags
        }

    def scores(self, inputs: FeatureColumns, cues: Mapping[str, Floats]) -> Floats:
        """Shape (utterances,), given the `cue_scores`. Only differences mean anything."""
        blocks = (slice(first, first + _BLOCK_ROWS) for first in range(0, inputs.size, _BLOCK_ROWS))
        dense = np.concatenate([self.forward(self.matrix(inputs, rows)) for rows in blocks])
        return sum(cues.values(), dense)

    def contributions(
        self, inputs: FeatureColumns, cues: Mapping[str, Floats], rows: Ints
    ) -> dict[str, Floats]:
        """By feature, how far the scores of some utterances would fall if it were unremarkable."""
        matrix, found = self.matrix(inputs, rows), {}
        owners = np.array(
            [None if name.endswith("present") else feature_of(name) for name in self.columns]
        )
        whole = self.forward(matrix)
        for feature in dict.fromkeys(map(feature_of, inputs.dense)):
            found[feature] = whole - self.forward(matrix * (owners != feature))
        for name, scores in cues.items():
            found[feature_of(name)] += scores[rows] - scores.mean()
        return found

    def to_state(self) -> dict[str, Any]:
        """Plain data, rounded to what matters."""
        arrays = {name: getattr(self, name).round(4).tolist() for name in _WEIGHTS}
        cues = {
            name: {
                "zones": t.zones,
                "terms": dict(zip(t.terms, t.weights.round(3).tolist(), strict=False)),
            }
            for name, t in self.cues.items()
        }
        spread = {"centres": self.centres.tolist(), "scales": self.scales.tolist()}
        return {"columns": self.columns, **spread, **arrays, "cues": cues}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Network:
        """The inverse of `to_state`. Raises `ValueError` on arrays that do not fit together."""
        count, units = len(state["columns"]), len(state["bias"])
        shapes = ((count,), (count,), (count,), (count, units), (units,), (units,))
        names = ("centres", "scales", *_WEIGHTS)
        arrays = [
            np.array(state[name], np.float64).reshape(shape)
            for name, shape in zip(names, shapes, strict=True)
        ]
        cues = {
            name: CueTable(
                table["zones"],
                {term: row for row, term in enumerate(table["terms"])},
                np.asfortranarray(
                    [*table["terms"].values(), [0] * len(table["zones"])], np.float64
                ),
            )
            for name, table in state["cues"].items()
        }
        centres, scales, linear, hidden, bias, output = arrays
        return cls(state["columns"], centres, scales, linear, hidden, bias, output, cues)


_WEIGHTS = ("linear", "hidden", "bias", "output")
