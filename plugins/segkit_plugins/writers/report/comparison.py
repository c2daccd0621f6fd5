"""Sets the topics that were found beside the transcript's own topic marks."""

from bisect import bisect_left
from collections.abc import Sequence

from segkit_plugins.writers.report.lanes import Axis, Block


def nearest_mark(axis: Axis, boundaries: Sequence[int], index: int) -> str:
    """How far the nearest of the reference's boundaries is from an utterance."""
    place = bisect_left(boundaries, index)
    near = boundaries[max(0, place - 1) : place + 1]
    if not near:
        return "has no boundary"
    if index in near:
        return "has a boundary here"
    distance, mark = min((abs(axis.edges[mark] - axis.edges[index]), mark) for mark in near)
    return f"has a boundary {axis.amount(distance)} {'earlier' if mark < index else 'later'}"


def side_by_side(*sides: Sequence[Block]) -> list[tuple[int, list[tuple[Block, int]]]]:
    """The rows of the table that compares the topics with the reference.

    Each utterance that opens a block gets a row, which lists those blocks and how many rows each of
    them spans.
    """
    edges = sorted({edge for side in sides for b in side for edge in (b.index, b.end_index)})
    row_of = {index: row for row, index in enumerate(edges)}
    rows: dict[int, list[tuple[Block, int]]] = {index: [] for index in edges[:-1]}
    for side in sides:
        for block in side:
            rows[block.index].append((block, row_of[block.end_index] - row_of[block.index]))
    return list(rows.items())
