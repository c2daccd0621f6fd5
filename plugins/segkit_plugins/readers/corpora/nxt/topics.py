"""Reads NXT topic files. A topic opens at the utterance that is nearest to its first time."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

import segkit
from segkit_plugins.readers.corpora.nxt.links import POINTER, Layer, Links
from segkit_plugins.readers.xml import Element

_TOPIC_TAGS = ("topic", "top")


def read_topics(
    name: str, source: segkit.Source, links: Links, starts: Sequence[float], notes: list[str]
) -> segkit.Segmentation | None:
    """Read one topic file as the reference `name`, or return None if it has no topic.

    `starts` holds the start of each utterance, in rising order. Topics within other topics become
    sub-topics. A topic that has no time is skipped, with a note in `notes`.
    """
    layer = Layer(source)
    topics = [element for element in layer.elements if element.tag in _TOPIC_TAGS]
    times: dict[Element, float] = {}
    for topic in reversed(topics):  # Children first, since a topic begins no later than they do.
        own = _own_times(topic, layer, links)
        known = [*own, *(times[child] for child in topic if child in times)]
        if known:
            times[topic] = min(known)
    if len(times) < len(topics):
        notes.append(f"skipped {len(topics) - len(times)} empty topic(s) of the reference {name!r}")
    if not times:
        return None
    opening = min(times.values())
    top: dict[int, str] = {}
    nested: dict[int, str] = {}
    # If two topics open at the same utterance, the later one is kept.
    for topic in sorted(filter(times.__contains__, topics), key=times.__getitem__):
        index = 0 if times[topic] == opening else _nearest(starts, times[topic])
        marks = nested if topic.getparent() in times else top
        marks[index] = _title(topic, links)
    return segkit.Segmentation.from_marks(top, len(starts), nested)


def _own_times(topic: Element, layer: Layer, links: Links) -> Iterator[float]:
    """The topic's stated start, and the first time in each range that it links to."""
    if (stated := layer.time(topic, "starttime")) is not None:
        yield stated
    for target, start, end in links.follow(topic):
        for position in range(start, end):
            if (time := target.time(target.elements[position], "starttime")) is not None:
                yield time
                break


def _nearest(starts: Sequence[float], time: float) -> int:
    after = bisect_left(starts, time)
    nearest = min(starts[max(0, after - 1) : after + 1], key=lambda start: abs(start - time))
    return bisect_left(starts, nearest)


def _title(topic: Element, links: Links) -> str:
    titles = [topic.get(key) for key in ("other_description", "description", "type")]
    titles += [layer.elements[at].get("name") for layer, at, _ in links.follow(topic, POINTER)]
    return next((" ".join(title.split()) for title in titles if title), "")
