"""Works out which segments the count and length limits allow, and explains when none fit."""

import numpy as np

import segkit
from segkit import Ints

# Times are given to the millisecond. This slack keeps a rounding error in their difference from
# breaking a limit.
_SLACK = 1e-6


def allowed_starts(document: segkit.Document, options: segkit.Options) -> tuple[Ints, Ints]:
    """The earliest and the latest start that the length limits allow for each segment end.

    Both arrays have the shape (utterances + 1,). The segment `a:b` is allowed if `earliest[b] <= a
    <= latest[b]`.
    """
    previous = np.arange(len(document) + 1) - 1
    earliest, latest = np.zeros_like(previous), previous
    if options.max_length is not None:
        positions = document.positions(options.max_length.unit)
        reach = np.searchsorted(positions, positions - options.max_length.amount - _SLACK)
        earliest = np.minimum(reach, previous).clip(0)
    if options.min_length is not None:
        positions = document.positions(options.min_length.unit)
        reach = np.searchsorted(positions, positions - options.min_length.amount + _SLACK, "right")
        latest = np.minimum(reach - 1, previous)
    return earliest, latest


def feasible_counts(document: segkit.Document, options: segkit.Options) -> range:
    """The numbers of segments that the length limits allow; empty if they allow none."""
    earliest, latest = allowed_starts(document, options)
    # Neither array ever decreases, so the ends that a given number of segments can reach form one
    # interval.
    usable = np.flatnonzero(earliest <= latest)
    earliest, latest = earliest[usable], latest[usable]
    segments = 0
    counts = []
    reached = np.zeros(1, np.int64)
    while len(reached):
        first, last = int(reached[0]), int(reached[-1])
        if last == len(document):
            counts.append(segments)
        reached = usable[np.searchsorted(latest, first) : np.searchsorted(earliest, last, "right")]
        segments += 1
    return range(counts[0], counts[-1] + 1) if counts else range(0)


def impossible(document: segkit.Document, options: segkit.Options) -> segkit.OptionError:
    """The error for options and priors that no segmentation satisfies."""
    limits = {"at least": options.min_length, "at most": options.max_length}
    given = {words: limit for words, limit in limits.items() if limit is not None}
    counts = feasible_counts(document, options)
    wanted = f"{options.topics} topics" if options.topics else "topics"
    if given:
        wanted += " of " + " and ".join(f"{words} {limit}" for words, limit in given.items())
    totals = {
        segkit.Length(round(float(np.ptp(document.positions(limit.unit))), 1), limit.unit)
        for limit in given.values()
    }
    extent = f"it is {' or '.join(sorted(map(str, totals)))} long"
    if counts and options.topics and options.topics not in counts:
        reason = f"{extent}, so these lengths allow {counts[0]} to {counts[-1]} topics"
    elif given and not (counts and options.priors and len(given) == 1):
        reason = f"{extent}, and no cuts between its utterances give such lengths"
    else:
        reason = "the priors forbid every such segmentation"
    return segkit.OptionError(f"{document.name} cannot be split into {wanted}: {reason}")
