"""The features' columns on one document, checked and named `feature/column`."""

from __future__ import annotations

from collections.abc import Sequence

import attrs
import numpy as np

import segkit
from segkit import Floats
from segkit_plugins.inference.evidence import checked


@attrs.frozen(eq=False)
class FeatureColumns:
    """Dense columns and bags. Each feature or bag that is there adds a column of ones."""

    size: int
    dense: dict[str, Floats]
    bags: dict[str, segkit.Bags]

    @classmethod
    def of(cls, features: Sequence[segkit.Feature], document: segkit.Document) -> FeatureColumns:
        """The columns of the features whose input the document has."""
        inputs, ones = cls(len(document), {}, {}), np.ones(len(document))
        for feature in features:
            if not feature.needs <= document.provides:
                continue
            owner = segkit.name_of(feature)
            with segkit.blame(feature):
                for column, values in document.computed(feature.columns).items():
                    name = f"{owner}/{column}"
                    if isinstance(values, segkit.Bags):
                        inputs.bags[name] = _checked_bags(values, len(document))
                        inputs.dense[f"{name} present"] = ones
                    else:
                        inputs.dense[name] = checked(
                            np.asarray(values, np.float64), len(document), "columns"
                        )
                        inputs.dense[f"{owner}/present"] = ones
        return inputs


def feature_of(column: str) -> str:
    """The name of the feature that a column or bag came from."""
    return column.partition("/")[0]


def _checked_bags(bags: segkit.Bags, size: int) -> segkit.Bags:
    if len(bags.ids) and not 0 <= bags.ids.min() <= bags.ids.max() < len(bags.vocabulary):
        raise ValueError("each id must be an index into the vocabulary")
    for first, last in bags.zones.values():
        ordered = len(first) == len(last) == size and (first <= last).all()
        if not (ordered and first.min() >= 0 and last.max() <= len(bags.ids)):
            raise ValueError("each zone needs a range of its tokens for every utterance")
    return bags
