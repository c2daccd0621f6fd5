"""Segments with an agenda, names the topics after their items, and says what became of each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise
from typing import Any

import attrs
import numpy as np

import segkit
from segkit import AgendaItem, Segment, Segmentation
from segkit_plugins.inference import Posterior
from segkit_plugins.segmenters.crf.agenda.alignment import (
    PROBABLY,
    Alignment,
    Unrelated,
    align_items,
    align_subitems,
)
from segkit_plugins.segmenters.crf.agenda.mentions import with_owners
from segkit_plugins.segmenters.crf.agenda.weights import shipped_weights

# Takes the function that gives a lattice's posterior, and changes to the decoder's loss.
Decoder = Callable[..., tuple[Segmentation, Posterior]]

# An item may take one sentence or most of the meeting, so uneven topics cost nothing.
_LOSS = {"unevenness": 0.0, "usual_agreement": None}
# These multiply the segmenter's threshold for a boundary.
_USUAL, _FINER = 0.9, 0.55
_LEAST_CERTAINTY = 0.4
_MOST_NAMED = 8


def follow(
    document: segkit.Document,
    options: segkit.Options,
    decoders: Callable[[segkit.Document, segkit.Options], tuple[Decoder, Decoder]],
    threshold: float,
) -> Segmentation:
    """The segmentation that follows `options.agenda`. The last two arguments are `Crf`'s own."""
    items = [with_owners(item, document) for item in options.agenda]
    align = partial(align_items, items=items, document=document, weights=shipped_weights())
    topics, divided = decoders(document, options)
    # A count or a length limit says how to cut the meeting, and not what was discussed in it.
    free = attrs.evolve(options, topics=None, min_length=None, max_length=None)
    is_free = not (options.topics or options.min_length or options.max_length)
    loss = {**_LOSS, "threshold": _USUAL * threshold}
    try:
        found, alignment = (topics if is_free else decoders(document, free)[0])(align, **loss)
    except Unrelated:
        found, _ = topics()
        found = divided(found)[0] if options.depth == 2 else found
        note = f"read {_count(items)}, but the talk does not follow the agenda, so it was not used"
        return attrs.evolve(found, notes=(note,))
    assert isinstance(alignment, Alignment)

    def unplaced(segmentation: Segmentation) -> int:
        fractions = alignment.fractions([0, *segmentation.boundaries, len(document)], document)
        has_topic = fractions[:, :-1].max(axis=0) >= _LEAST_CERTAINTY
        return int(np.count_nonzero((alignment.expected_uses >= PROBABLY) & ~has_topic))

    if not is_free:
        found, _ = topics(partial(align, doubt=False), **loss)
    elif unplaced(found):
        # An item that came up deserves a topic, even if it is unclear just where that starts.
        finer, _ = topics(lambda _: alignment, **_LOSS, threshold=_FINER * threshold)
        found = min(found, finer, key=unplaced)
    labels = [{"item": number} for number in range(1, len(items) + 1)]
    found = attrs.evolve(found, segments=_named(found.segments, items, labels, alignment, document))
    outcomes = list(_outcomes(items, labels, found.segments, alignment, document))
    if options.depth == 2:
        found = _with_subtopics(found, items, outcomes, divided, document)
    return attrs.evolve(found, notes=(_note(items, outcomes),), details={"agenda": outcomes})


def _with_subtopics(
    topics: Segmentation,
    items: Sequence[AgendaItem],
    outcomes: Sequence[dict[str, Any]],
    divided: Decoder,
    document: segkit.Document,
) -> Segmentation:
    """The topics with sub-topics that follow their sub-items, which are added to the outcomes."""
    subitems = [subitem for item in items for subitem in item.subitems]
    if not subitems:
        return divided(topics)[0]
    labels = [
        {"item": number, "subitem": subnumber}
        for number, item in enumerate(items, 1)
        for subnumber in range(1, len(item.subitems) + 1)
    ]
    allowed = np.zeros((len(document), len(subitems)), np.bool_)
    for topic in topics.segments:
        number = topic.details["agenda"]["item"]
        allowed[topic.start_index : topic.end_index] = [one["item"] == number for one in labels]
    given: dict[str, Any] = {"subitems": subitems, "allowed": allowed, "weights": shipped_weights()}
    found, alignment = divided(topics, partial(align_subitems, document=document, **given))
    assert isinstance(alignment, Alignment)

    def with_parts(wholes: Sequence[Segment]) -> Iterator[tuple[Segment, tuple[Segment, ...]]]:
        parts = [part for topic in wholes for part in topic.subsegments or (topic,)]
        named = iter(_named(parts, subitems, labels, alignment, document))
        return ((topic, tuple(islice(named, len(topic.subsegments) or 1))) for topic in wholes)

    joined = [attrs.evolve(t, subsegments=_joined(own)) for t, own in with_parts(found.segments)]
    segments = [
        attrs.evolve(topic, subsegments=own if len(own) > 1 else ())
        for topic, own in with_parts(joined)
    ]
    parts = [part for topic in segments for part in topic.subsegments]
    below = _outcomes(subitems, labels, parts, alignment, document)
    for item, outcome in zip(items, outcomes, strict=True):
        outcome["subitems"] = list(islice(below, len(item.subitems)))
    return attrs.evolve(found, segments=tuple(segments))


def _joined(parts: Sequence[Segment]) -> tuple[Segment, ...]:
    """The sub-topics of one topic, with neighbours that have the same sub-item made one."""
    kept = [parts[0]]
    for before, part in pairwise(parts):
        if part.title and part.details["agenda"]["subitem"] == before.details["agenda"]["subitem"]:
            kept[-1] = attrs.evolve(kept[-1], end_index=part.end_index)
        else:
            kept.append(part)
    return tuple(kept)


def _named(
    segments: Sequence[Segment],
    items: Sequence[AgendaItem],
    labels: Sequence[dict[str, int]],
    alignment: Alignment,
    document: segkit.Document,
) -> tuple[Segment, ...]:
    """Each segment with its likeliest item. Without one, it stays untitled."""
    edges = [0, *(segment.end_index for segment in segments)]
    uses: Counter[int] = Counter()
    named = []
    for segment, fractions in zip(segments, alignment.fractions(edges, document), strict=True):
        index, title = int(fractions.argmax()), ""
        index = index if fractions[index] >= _LEAST_CERTAINTY else len(items)
        label: dict[str, Any] = dict.fromkeys(labels[0])
        if index < len(items):
            uses[index] += 1
            label, title = labels[index], items[index].title
            title += f" ({uses[index]})" * (uses[index] > 1)
        agenda = label | {"certainty": round(float(fractions[index]), 2)}
        details = {**segment.details, "agenda": agenda}
        named.append(attrs.evolve(segment, title=title, details=details))
    return tuple(named)


def _outcomes(
    items: Sequence[AgendaItem],
    labels: Sequence[dict[str, int]],
    segments: Sequence[Segment],
    alignment: Alignment,
    document: segkit.Document,
) -> Iterator[dict[str, Any]]:
    """What became of each item, as plain data."""
    times = document.positions("seconds").tolist() if "times" in document.provides else None
    offsets = document.words.offsets
    for item, label, uses in zip(items, labels, alignment.expected_uses, strict=True):
        spans = [
            (segment.start_index, segment.end_index)
            for segment in segments
            if label.items() <= segment.details["agenda"].items()
        ]
        missing = "not discussed" if uses < PROBABLY else "no topic of its own"
        yield {
            "title": item.title,
            "owners": list(item.owners),
            "planned_minutes": item.minutes,
            "status": "discussed" if spans else missing,
            "start_indexes": [first for first, _ in spans],
            "start": times[spans[0][0]] if times and spans else None,
            "seconds": round(sum(times[b] - times[a] for a, b in spans), 3) if times else None,
            "words": int(sum(offsets[b] - offsets[a] for a, b in spans)),
        }


def _count(items: Sequence[AgendaItem]) -> str:
    subitems = sum(len(item.subitems) for item in items)
    below = f" and {subitems} sub-item{'s' * (subitems > 1)}" if subitems else ""
    return f"{len(items)} agenda item{'s' * (len(items) > 1)}{below}"


def _note(items: Sequence[AgendaItem], outcomes: Sequence[dict[str, Any]]) -> str:
    clauses = [f"read {_count(items)}"]
    for status in ("not discussed", "no topic of its own"):
        if titles := [repr(one["title"]) for one in outcomes if one["status"] == status]:
            more = f" and {len(titles) - _MOST_NAMED} more" * (len(titles) > _MOST_NAMED)
            clauses.append(f"{status}: {', '.join(titles[:_MOST_NAMED])}{more}")
    return "; ".join(clauses)
