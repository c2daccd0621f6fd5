"""Boundary similarity (Fournier 2013), which gives partial credit for a near miss."""

import heapq

import attrs

import segkit


def _near_misses(expected: set[int], placed: set[int], span: int) -> list[int]:
    """The distances of the near misses, which are pairs of boundaries less than `span` apart.

    The nearest pairs are formed first, and the earliest pair wins a tie. No unpaired boundary can
    lie between the two of the nearest pair, so only neighbours are compared.
    """
    places = sorted(expected ^ placed)
    before, after = list(range(-1, len(places))), list(range(1, len(places) + 2))
    pairs: list[tuple[int, int, int]] = []

    def offer(left: int, right: int) -> None:
        if left >= 0 and right < len(places):
            distance = places[right] - places[left]
            if distance < span and (places[left] in expected) != (places[right] in expected):
                heapq.heappush(pairs, (distance, left, right))

    for index in range(len(places)):
        offer(index, index + 1)
    paired: set[int] = set()
    distances = []
    while pairs:
        distance, left, right = heapq.heappop(pairs)
        if paired.isdisjoint((left, right)):
            paired.update((left, right))
            distances.append(distance)
            left, right = before[left], after[right]
            # Each list has a spare last entry, which absorbs a write past either end.
            after[left], before[right] = right, left
            offer(left, right)
    return distances


@attrs.frozen
class BoundarySimilarity(segkit.Metric):
    """The mean credit that the boundaries earn.

    A match earns 1, a near miss earns 1 - distance / span, and a miss earns 0.
    """

    span: int = segkit.parameter(
        2, "A near miss is off by fewer than this many utterances. The paper calls it n_t.", least=1
    )

    def score(
        self,
        reference: segkit.Segmentation,
        hypothesis: segkit.Segmentation,
        document: segkit.Document,
    ) -> float:
        expected, placed = set(reference.boundaries), set(hypothesis.boundaries)
        if expected == placed:
            return 1.0
        distances = _near_misses(expected, placed, self.span)
        credit = len(expected & placed) + len(distances) - sum(distances) / self.span
        return credit / (len(expected | placed) - len(distances))
