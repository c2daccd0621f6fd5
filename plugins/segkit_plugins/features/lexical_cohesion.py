"""LCSeg's cohesion score (Galley et al. 2003), which the `lcseg` segmenter also uses."""

from typing import ClassVar, Literal

import attrs
import numpy as np

import segkit
from segkit import Floats, Ints
from segkit_plugins.features.utterance_windows import (
    cut_short,
    each_side,
    moving_average,
    needs_of,
    typical_where_unknown,
)


def chains(
    document: segkit.Document, hiatus: segkit.Length, horizon: float = np.inf
) -> tuple[Ints, Ints, Floats]:
    """Each lexical chain's first utterance, last utterance and score.

    A chain is two or more uses of a content word's stem. It ends when `hiatus` passes without a
    use. Its score is its number of uses times log(the document's length / the chain's length),
    where the document counts as at most `horizon` utterances long.
    """
    terms, positions = document.content, document.positions(hiatus.unit)
    order = np.argsort(terms.ids, kind="stable")
    where = terms.utterance_of_token[order]
    lacking = positions[where[1:]] - positions[where[:-1] + 1]
    cuts = np.flatnonzero((np.diff(terms.ids[order]) != 0) | (lacking >= hiatus.amount)) + 1
    opens, closes = np.append(0, cuts), np.append(cuts, len(order))
    repeated = closes - opens > 1
    first, last = where[opens[repeated]], where[closes[repeated] - 1]
    compactness = np.log(min(len(document), horizon) / (last - first + 1)).clip(0)
    return first, last, (closes - opens)[repeated] * compactness


@attrs.frozen
class LexicalCohesion(segkit.Feature):
    """How well chains of repeated words connect the windows before and after an utterance.

    The value is the cosine between the scores of the chains that overlap each window.

    To use the paper's settings of 11 and 2 speaker turns, give `hiatus=11u,window=2u`. The defaults
    are in words, so that they suit both short captions and long turns.
    """

    direction: ClassVar[Literal["rises", "falls"]] = "falls"
    default_likelihood = "ranks"
    reason = "a change of vocabulary"

    hiatus: segkit.Length = segkit.parameter(
        segkit.Length.parse("500w"), "A chain ends when its word has not been used for this long."
    )
    window: segkit.Length = segkit.parameter(
        segkit.Length.parse("100w"), "How far the window reaches on each side."
    )
    smoothing: segkit.Length = segkit.parameter(
        segkit.Length.parse("20w"), "How far the moving average reaches on each side."
    )

    @property
    def needs(self) -> frozenset[str]:
        return needs_of(self.hiatus, self.window, self.smoothing)

    def values(self, document: segkit.Document) -> Floats:
        return self.of_chains(*chains(document, self.hiatus), document)

    def of_chains(
        self, first: Ints, last: Ints, scores: Floats, document: segkit.Document
    ) -> Floats:
        """The feature's values, computed from the arrays that `chains` returns."""
        size = len(document)
        # Entry u sums the squared scores of the chains that begin, or that end, before utterance u.
        begun, ended = (np.cumsum(np.bincount(at + 1, scores**2, size + 1)) for at in (first, last))
        since, until = each_side(document, self.window)
        both = begun[:-1] - ended[:-1]
        norms = np.sqrt(((begun[:-1] - ended[since]) * (begun[until] - ended[:-1])).clip(0))
        cosines = np.where(both > 1e-6, both / norms.clip(1e-9), 0.0)
        cosines[cut_short(document, self.window)] = np.nan
        return moving_average(typical_where_unknown(cosines), document, self.smoothing).round(9)
