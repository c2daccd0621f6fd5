"""Turns the `topic` and `subtopic` fields of records into topic marks."""

from collections.abc import Collection

import segkit


def opening_titles(titles: dict[int, str], size: int, sure: Collection[int] = ()) -> dict[int, str]:
    """The titles that open a topic, by record, whether they stand there only or on every record.

    Args:
        titles: The title of each record that has one.
        size: The number of records.
        sure: The records that open a topic even if they repeat a title.
    """
    plain = {index: title.strip().casefold() for index, title in titles.items()}
    repeats = sum(
        bool(title) and plain.get(index - 1) == title and index not in sure
        for index, title in plain.items()
    )
    # Where most records have no title, two neighbours with the same title are two topics.
    if not repeats or (len(titles) < size and repeats <= size / 2):
        return titles
    opening, current = {}, None
    for index, title in titles.items():
        if index in sure or plain[index] not in ("", current):
            opening[index], current = title, plain[index]
    return opening


def references(
    topics: dict[int, str], subtopics: dict[int, str], size: int
) -> dict[str, segkit.Segmentation]:
    """The reference `top`, if there is any mark."""
    if not (topics or subtopics):
        return {}
    return {"top": segkit.Segmentation.from_marks(topics, size, subtopics)}
