"""Reads text copied from a player's transcript panel, such as YouTube's or that of Teams.

A panel repeats each time in words for screen readers, as in `1:011 minute, 1 secondHello`. The
numbers equal those of the clock, which identifies the words in any language.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, takewhile

from segkit_plugins.readers.documents.line import ends_sentence
from segkit_plugins.readers.freeform.timestamps import TypedLine
from segkit_plugins.readers.names import are_initials, looks_like_name

_CLOCK = re.compile(r"\d{1,2}:\d\d(?::\d\d)?")
_UNITS = r"(?:\d\d?(?!\d)[^\d:.!?]{1,14}?){1,3}"
_CLOCK_LAST = re.compile(rf"({_UNITS})({_CLOCK.pattern})")


def take_clock_first(entries: Sequence[TypedLine]) -> bool:
    """Take the times off lines like `0:033 secondsHello`, and say whether there are any."""
    found = []
    for entry, below in zip(entries, [*entries[1:], None], strict=False):
        if clock := _CLOCK.match(entry.text):
            holder = below if below and clock[0] == entry.text else entry
            text = holder.text.removeprefix(clock[0]).lstrip()
            fields = list(enumerate(map(int, reversed(clock[0].split(":")))))[::-1]
            fields = [(unit, number) for unit, number in fields if number] or [(0, 0)]
            if said := re.fullmatch(
                r"(\D{1,16})".join(str(n) for _, n in fields) + r"(\D.*)", text
            ):
                found.append((entry, holder, clock[0], fields, said.groups()))
    if 2 * len(found) <= max(2, sum(bool(_CLOCK.match(e.text)) for e in entries)):
        return False
    seen: dict[tuple[int, int], list[str]] = defaultdict(list)
    for *_, fields, tails in found:
        for (unit, number), tail in zip(fields, tails, strict=True):
            seen[unit, _plural_class(number)].append(_first_word(tail))
    shared = {key: _common_start(words) for key, words in seen.items()}
    for entry, holder, time, fields, (*_, tail) in found:
        unit, number = fields[-1]
        stem = _common_start([word for (other, _), word in shared.items() if other == unit])
        word, plural = shared[unit, _plural_class(number)], shared.get((unit, 5), stem)
        if number != 1 and plural != stem and tail.startswith(plural):
            word = plural
        elif len(word) > len(stem) + 2 or (
            len(seen[unit, _plural_class(number)]) < 3 and not tail[len(word) :][:1].isupper()
        ):
            word = stem  # Too few lines show where the ending stops and the speech begins.
        entry.start, entry.text = time, ""
        holder.text = tail[len(word) :].strip()
    # The panel's buttons and search box are copied along, above and below the speech.
    first, last = (next(i for i, e in enumerate(entries) if e is found[at][1]) for at in (0, -1))
    for entry in [*entries[:first], *entries[last + 1 + (not entries[last].text) :]]:
        entry.is_speech = bool(entry.start or ends_sentence(entry.text) or entry.text[:1].islower())
    return True


def _common_start(words: Sequence[str]) -> str:
    columns = takewhile(lambda letters: len(set(letters)) == 1, zip(*words, strict=False))
    return "".join(letters[0] for letters in columns)


def _plural_class(number: int) -> int:
    """A number that takes the same ending of a noun as this one, also in Slavic languages."""
    if number // 10 == 1 or not 0 < number % 10 < 5:
        return 5
    return number if number == 1 else 21 if number % 10 == 1 else 2


def _first_word(text: str) -> str:
    """The opening letters of a text, up to a capital that follows them."""
    ends = (i for i, c in enumerate(text) if text[:i].strip() and (c.isupper() or not c.isalpha()))
    return text[: next(ends, None)]


def take_clock_last(entries: Sequence[TypedLine]) -> bool:
    """Take labels like `Ann`, `0 minutes 3 seconds0:03` and `Ann 0 minutes 3 seconds`, if any."""
    clocks, weights = [], {}
    for above, entry in pairwise(entries):
        if match := _CLOCK_LAST.fullmatch(entry.text):
            fields = list(map(int, match[2].split(":")))
            numbers = re.findall(r"(\d+) ?(\D{1,3})", match[1])
            if [int(n) for n, _ in numbers if int(n)] == [n for n in fields if n]:
                clocks.append((above, entry, match[2]))
                if len(numbers) == len(fields):
                    weights.update({u: 60**i for i, (_, u) in enumerate(reversed(numbers))})
    if not clocks:
        return False
    speakers = {
        above.text
        for above, _, _ in clocks
        if looks_like_name(above.text) or not ends_sentence(above.text)
    }
    for above, entry, time in clocks:
        entry.start, entry.text = time, ""
        if above.text in speakers:
            above.name, above.text = above.text, ""
    for above, entry in pairwise(entries):
        # A name may end in a number, so the known names decide where the duration begins.
        digits = (digit.start() for digit in re.finditer(r"\d+", entry.text[:100]))
        cut = max((at for at in digits if entry.text[:at].strip() in speakers), default=0)
        if cut and above.name is None and re.fullmatch(_UNITS, entry.text[cut:]):
            total, weight = 0, 1
            for number, unit in reversed(re.findall(r"(\d+) ?(\D{1,3})", entry.text[cut:])):
                total += int(number) * weights.get(unit, weight)
                weight = 60 * weights.get(unit, weight)
            entry.name, entry.text = entry.text[:cut].strip(), ""
            entry.start = above.start or f"{total // 60}:{total % 60:02}"
        elif above.text and len(entry.text) < 100 and any(name in entry.text for name in speakers):
            entry.is_speech = ends_sentence(entry.text)  # Such as `Ann stopped transcription`.
    return True


def mark_chapters_and_initials(entries: Sequence[TypedLine], is_panel: bool) -> None:
    """Mark the lines that a panel puts right above a time or a name."""
    for entry, below in pairwise(entries):
        is_free = entry.name is None and not entry.start and not entry.line.level
        if is_free and not below.text and are_initials(entry.text, below.name):
            entry.is_speech = False
    if any(entry.name or entry.line.level for entry in entries):
        return
    # Each time has one line of speech, so a further line is a title. The first one opens the video.
    extra = [
        entry
        for above, entry, below in zip([None, *entries], entries, entries[1:], strict=False)
        if below.start and not entry.start and (above is None or above.text)
    ]
    titles = [re.sub(r"^\D{0,12}\d+\D{0,2}[:：] ?", "", entry.text) for entry in extra]
    numbered = all(title != entry.text for title, entry in zip(titles, extra, strict=True))
    plain = not any(len(t) > 100 or t[:1].islower() or t[-1:] in ".,。" for t in titles)
    rare = (3 if is_panel else 5) * len(extra) <= sum(bool(entry.start) for entry in entries)
    opens = len(extra) > 1 and not entries[0].start
    if (opens or (is_panel and numbered)) and (numbered or (plain and rare)):
        for entry, title in zip(extra, titles, strict=True):
            entry.text, entry.line, entry.is_speech = title, entry.line._replace(level=2), True
