"""ELAN's annotation format."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

import attrs

import segkit
from segkit_plugins.readers.xml import parse_xml
from segkit_tiers.tiers import Tier, TierReader, head_of

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_OPENING = rb"(?s)[^<\w]*+(?:<\?.*?\?>\s*+|<!--.*?-->\s*+)*+<(?:!DOCTYPE\s+)?ANNOTATION_DOCUMENT\b"
_MAX_DEPTH = 100


def _clean(text: str | None) -> str:
    return unicodedata.normalize("NFC", text or "").strip()


class _File:
    """A file's time slots and annotations, by id."""

    def __init__(self, source: segkit.Source, root: Element):
        self._source = source
        self._annotations = {
            item.get("ANNOTATION_ID"): item for item in root.iterfind("TIER/ANNOTATION/*")
        }
        # Each slot maps to its seconds, and to whether they are its own. A slot without a time
        # takes that of the last slot that has one.
        self._slots: dict[str, tuple[float, bool]] = {}
        seconds = 0.0
        for slot in root.iterfind("TIME_ORDER/TIME_SLOT"):
            value = slot.get("TIME_VALUE")
            try:
                seconds = seconds if value is None else int(value) / 1000
            except (ValueError, OverflowError):
                cause = f"{value[:40]!r} is not a time in whole milliseconds"
                raise source.error(cause, slot.sourceline) from None
            self._slots[slot.get("TIME_SLOT_ID")] = seconds, value is not None

    def _slots_of(self, item: Element) -> tuple[str, str]:
        """The start and end slots of an annotation, or of the one that it refers to."""
        for _ in range(_MAX_DEPTH):
            if item.tag != "REF_ANNOTATION":
                slots = item.get("TIME_SLOT_REF1"), item.get("TIME_SLOT_REF2")
                for slot in slots:
                    if slot not in self._slots:
                        raise self._source.error(f"has no time slot {slot!r}", item.sourceline)
                return slots
            if (target := item.get("ANNOTATION_REF")) not in self._annotations:
                raise self._source.error(f"has no annotation {target!r}", item.sourceline)
            item = self._annotations[target]
        raise self._source.error("annotations refer to each other in a circle", item.sourceline)

    def _in_order(self, items: list[Element]) -> Iterator[Element]:
        """The annotations in order.

        One follows another if it names it as previous, or if they meet at a slot without a time.
        """
        ending = {
            slot: item
            for item in items
            if (slot := item.get("TIME_SLOT_REF2")) in self._slots and not self._slots[slot][1]
        }
        done = set()
        for item in items:
            chain = []
            while item is not None and item not in done:
                done.add(item)
                chain.append(item)
                previous = item.get("PREVIOUS_ANNOTATION")
                item = (
                    self._annotations.get(previous)
                    if previous
                    else ending.get(item.get("TIME_SLOT_REF1"))
                )
            yield from reversed(chain)

    def pieces(self, tier: Element, speaker: str) -> Iterator[segkit.Utterance]:
        """A tier's text. Annotations with no time between them make one piece."""
        groups: dict[str, list[Element]] = defaultdict(list)
        opened_at: dict[str, str] = {}
        for item in self._in_order(tier.findall("ANNOTATION/*")):
            start, end = self._slots_of(item)
            start = opened_at.get(start, start)
            if not self._slots[end][1]:
                opened_at[end] = start
            groups[start].append(item)
        for slot, items in groups.items():
            values = (_clean(item.findtext("ANNOTATION_VALUE")) for item in items)
            if text := " ".join(filter(None, values)):
                since, measured = self._slots[slot]
                until, known = self._slots[self._slots_of(items[-1])[1]]
                try:
                    yield segkit.Utterance(
                        text, since, until if known else None, speaker, not measured
                    )
                except segkit.InputError as error:
                    raise self._source.error(str(error), items[0].sourceline) from None


@attrs.frozen
class Elan(TierReader):
    """Reads ELAN annotation files (.eaf).

    Each independent tier is a speaker, who is named after the tier's participant, or else after the
    tier.
    """

    def recognises(self, source: segkit.Source) -> float:
        return bool(re.match(_OPENING, head_of(source)))

    def parse(self, source: segkit.Source) -> list[Tier]:
        root = parse_xml(source)
        if root.tag != "ANNOTATION_DOCUMENT":
            raise source.error("is not an ELAN file: it lacks ANNOTATION_DOCUMENT", root.sourceline)
        for header in root.iterfind("HEADER"):
            if (unit := header.get("TIME_UNITS", "milliseconds")) != "milliseconds":
                raise source.error(f"counts {unit}, not milliseconds", header.sourceline)
        file, elements = _File(source, root), root.findall("TIER")
        participants = {tier.get("TIER_ID"): tier.get("PARTICIPANT") for tier in elements}
        parents = {tier.get("PARENT_REF") for tier in elements}
        coded = {
            kind.get("LINGUISTIC_TYPE_ID")
            for kind in root.iterfind("LINGUISTIC_TYPE[@CONTROLLED_VOCABULARY_REF]")
        }
        tiers = []
        for tier in elements:
            name, parent = _clean(tier.get("TIER_ID")), tier.get("PARENT_REF")
            speaker = _clean(tier.get("PARTICIPANT") or participants.get(parent)) or name
            aside = ""
            if parent is not None:
                aside = "dependent"
            elif tier.get("LINGUISTIC_TYPE_REF") in coded:
                aside = "a controlled vocabulary"
            elif name in parents and name.partition("@")[0].lower() == "ref":
                aside = "sentence numbers"  # Toolbox's layout, with the speech in a tier below.
            tiers.append(Tier(name, speaker, list(file.pieces(tier, speaker)), aside))
        return tiers
