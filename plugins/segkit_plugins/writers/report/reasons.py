"""Puts a segmenter's weights into the ordinary words of the features that they belong to."""

import inspect
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import isfinite
from numbers import Real

import attrs

import segkit
from segkit_plugins.writers.outline import one_line
from segkit_plugins.writers.report.phrases import Phrase, phrases_of

_MOST_REASONS = 3
_MOST_QUOTES = 3
# A reason needs this many log odds, and this fraction of the heaviest reason's.
_LEAST_WEIGHT = 0.2
_LEAST_FRACTION = 0.2


@attrs.frozen
class Reason:
    """Something that spoke for a boundary, with the words that counted."""

    text: str
    phrases: Sequence[Phrase] = ()

    @property
    def quotes(self) -> list[str]:
        """The longest of its phrases."""
        texts = dict.fromkeys(phrase.text for phrase in self.phrases)
        return sorted(texts, key=len, reverse=True)[:_MOST_QUOTES]


def weights_of(topic: segkit.Topic) -> dict[str, float]:
    """Each feature's log odds for the topic's boundary, with the heaviest first."""
    # Details are free-form: another segmenter may mean something else by this key.
    evidence = topic.details.get("evidence")
    items = evidence.items() if isinstance(evidence, Mapping) else ()
    weights = {one_line(str(k)): float(v) for k, v in items if isinstance(v, Real) and isfinite(v)}
    return dict(sorted(weights.items(), key=lambda item: -item[1]))


def features_of(result: segkit.Result) -> dict[str, segkit.Feature]:
    """The features that made a result, by name."""
    features = {}
    for spec in result.config.get("features") or ():
        with suppress(segkit.SegkitError):  # Its weight is then shown under its bare name.
            feature = segkit.build(segkit.Feature, spec)
            features[segkit.name_of(feature)] = feature
    return features


def reasons_at(
    document: segkit.Document,
    index: int,
    weights: Mapping[str, float],
    features: Mapping[str, segkit.Feature],
) -> list[Reason]:
    """The few weightiest reasons for the boundary before an utterance, each said once."""
    least = max(_LEAST_WEIGHT, _LEAST_FRACTION * max(weights.values(), default=0))
    reasons: dict[str, Reason] = {}
    for name in (name for name, weight in weights.items() if weight >= least):
        reason = _reason(features[name], document, index) if name in features else Reason(name)
        reasons.setdefault(reason.text, reason)
    return list(reasons.values())[:_MOST_REASONS]


def _reason(feature: segkit.Feature, document: segkit.Document, index: int) -> Reason:
    with segkit.blame(feature):
        phrases = list(phrases_of(document, set(feature.telling_words(document, index))))
    return Reason(feature.reason or _description(feature), phrases)


def _description(feature: segkit.Feature) -> str:
    """The first line of a feature's docstring, in a form that fits into a sentence."""
    line = inspect.cleandoc(type(feature).__doc__ or "").partition("\n")[0].rstrip(".")
    return line[:1].lower() + line[1:] or segkit.name_of(feature)
