"""The number of boundaries, which helps in reading the metrics that reward placing few."""

import attrs

import segkit


@attrs.frozen
class Boundaries(segkit.Metric):
    """The number of top-level boundaries in the hypothesis."""

    def score(
        self,
        reference: segkit.Segmentation,
        hypothesis: segkit.Segmentation,
        document: segkit.Document,
    ) -> float:
        return float(len(hypothesis.boundaries))
