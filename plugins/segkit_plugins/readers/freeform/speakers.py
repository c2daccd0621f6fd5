"""Decides which lines of a typed document name a speaker."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from segkit_plugins.readers import names
from segkit_plugins.readers.documents.line import ends_sentence
from segkit_plugins.readers.freeform.timestamps import TypedLine

_FIELDS = re.compile(
    r"(?i)(?:meeting |call |recording |start |end )?(?:date|time|date ?(?:/|&|and) ?time|duration"
    r"|length|title|subject|topic|location|venue|place|link|url|id|name|type|notes?)"
    r"|attendees|attending|participants|present|absent|apologies|invited|speakers|guests|agenda"
    r"|summary|links|references|minutes|keywords|tags|source|recording|video|audio|file|language|author|meeting"
    r"|when|where|from|to|cc|project|purpose|transcript|action items?|actions?|decisions?|todo"
    r"|next (?:steps|meeting)|datum|ort|teilnehmer|thema|fecha|lugar|asistentes|lieu"
    r"|(?:会议)?(?:时间|日期|地点|主题)|参会人员?|与会者"
)
_PEOPLE = re.compile(r"(?i)subject|source|author|guests|speakers|video|audio|recording")
_TIGHT = re.compile(r"([^\W\d_][\w .'-]{0,39}):(?=[^\W\d_]|(?<!\d:)\d)")
# A colon soon after the dash shows that the dash is part of a name, as in `Ann - Acme: Hello`.
_DASHED = re.compile(r"([^\W\d_][\w .'-]{0,39}?) [-–—|] (?![^:：]{0,60}(?::(?:\s|$)|：))")
_BRACKETED = re.compile(r"\[([^\[\]]{1,60})\]\s+(?=\S)|<([^<>\s]{1,40})>\s+(?=\S)")
_SOUND = re.compile(r"(?i)music|applause|laugh|inaudible|silence|cross ?talk|noise|pause|cough")
_LONE_BOLD_LEVEL = 20

# A line, its possible name, the rest of it, and whether the name is spelt loosely.
_Label = tuple[TypedLine, str, str, bool]


def is_field(text: str) -> bool:
    """Whether a line gives a fact about the meeting, as `Date: 4 March` does."""
    name = names.prefix_of(text).speaker
    return bool(name and _FIELDS.fullmatch(name))


def take_names(entries: Sequence[TypedLine]) -> None:
    """Move each speaker's name from `text` to `name`, judging by the whole document."""
    body = [entry for entry in entries if not entry.line.level and not entry.line.cells]
    unnamed = [entry for entry in body if entry.name is None and entry.text]
    machine = [names.machine_label(entry.text) for entry in unnamed]
    is_bracketed = names.are_bracketed([entry.text for entry in unnamed])
    if is_bracketed and not any(entry.line.opens for entry in unnamed[1:]):
        for entry, label in zip(unnamed, machine, strict=True):
            if label or entry is not body[0] or ends_sentence(entry.text):
                entry.name, entry.text = label or (names.UNKNOWN, entry.text)
        return
    for entry, label in zip(unnamed, machine, strict=True):
        if label:
            entry.name, entry.text = label
    _take_dashed_names(body)
    _take_prefixes(body)
    _take_lone_names(body)


def _take_dashed_names(body: Sequence[TypedLine]) -> None:
    """Take the names off lines like `Ann Lee - Hello`, if nearly every line opens that way."""
    spoken = [entry for entry in body if entry.text]
    found = [(e, match) for e in spoken if e.name is None and (match := _DASHED.match(e.text))]
    found = [(entry, match) for entry, match in found if names.looks_like_name(match[1])]
    speakers = {match[1] for _, match in found}
    if len(found) >= 0.8 * len(spoken) and 1 < len(speakers) <= len(found) / 2:
        for entry, match in found:
            entry.name, entry.text = match[1], entry.text[match.end() :]


def _prefix(text: str) -> tuple[str | None, str, bool]:
    """Split off a possible name, and say whether it is marked so loosely that it must recur."""
    if text[:1] in "[<" and (match := _BRACKETED.match(text)) and not _SOUND.search(match[0]):
        return match[1] or match[2], text[match.end() :], True
    if match := _TIGHT.match(text):
        return match[1], text[match.end() :], True
    name, rest = names.prefix_of(text)
    return name and " ".join(name.split()), rest, False


def _take_prefixes(body: Sequence[TypedLine]) -> None:
    labels = [(entry, *_prefix(entry.text)) for entry in body if entry.name is None]
    found = _without_fields([(e, name, rest, loose) for e, name, rest, loose in labels if name])
    counts = Counter(name for _, name, _, _ in found) + Counter(e.name for e in body if e.name)
    clauses = {name for name in counts if names.is_clause(name)}
    # "You" and "Question" are speakers where they take a large fraction of the turns.
    busy = {name for name in clauses if 4 * counts[name] >= counts.total() and " " not in name}
    busy = busy if 2 * counts.total() >= sum(entry.line.opens for entry in body) else set()
    busy |= {name for name in clauses if name.isdecimal() and len(name) < 3}
    regulars = {n for n in counts if counts[n] > 1 and (n not in clauses or n in busy)}
    cased = 2 * sum(rest[:1].islower() for _, _, rest, _ in found) < len(found)
    dense = counts.total() >= 0.8 * len(body)
    handles = dense or any(name.islower() for name in regulars)
    inline = 2 * sum(bool(rest) for _, _, rest, _ in found) > len(found)
    loose_style = 2 * sum(loose for *_, loose in found) > len(found) and bool(regulars)
    turns, above = [], {id(entry): last for last, entry in pairwise(body)}
    for entry, name, rest, loose in found:
        last = above.get(id(entry))
        # A line that only continues a wrapped sentence cannot introduce a new speaker.
        wrapped = last and not (entry.line.opens or entry.line.item or ends_sentence(last.text))
        if name in regulars:
            is_turn = not (wrapped and cased and rest[:1].islower() and name.islower())
        elif name.isdecimal():
            is_turn = any(map(str.isdecimal, regulars))
        elif name in clauses or (loose and not loose_style):
            is_turn = False
        elif entry.line.bold or entry.start:
            is_turn = True
        elif (not rest and inline) or (wrapped and name[0].islower() and not handles):
            is_turn = False
        elif names.looks_like_name(name):
            goes_on = cased and rest.lstrip('¿¡"“«')[:1].islower()
            is_turn = dense or not (goes_on and (wrapped or " " not in name))
        else:
            is_handle = name.count(" ") < 2 if handles else " " not in name and not wrapped
            is_turn = is_handle and not (cased and rest[:1].islower())
        if is_turn:
            turns.append((entry, name, rest))
    while turns and _is_credit(*turns[0], counts):
        del turns[0]
    if any(entry.name for entry in body) or _are_dialogue(turns, regulars, body):
        for entry, name, rest in turns:
            entry.name, entry.text = name, rest


def _without_fields(labels: Sequence[_Label]) -> list[_Label]:
    """Drop fields such as `Date:`, but keep one that goes on speaking, as a "Subject" does."""
    fields = {name for _, name, _, _ in labels if _FIELDS.fullmatch(name)}
    opener = next((index for index, label in enumerate(labels) if label[1] not in fields), 0)
    labels = [
        label
        for index, label in enumerate(labels)
        if label[1] not in fields or index > opener or ends_sentence(label[2])
    ]
    counts = Counter(n for _, n, rest, _ in labels if ends_sentence(rest) or _PEOPLE.fullmatch(n))
    least = {name: 2 if _PEOPLE.fullmatch(name) else max(3, 0.4 * len(labels)) for name in fields}
    return [label for label in labels if counts[label[1]] >= least.get(label[1], 0)]


def _is_credit(entry: TypedLine, name: str, rest: str, counts: Counter[str]) -> bool:
    """Whether a line above the first turn is one like `Moderator: Ann Lee` or `Room: 4B`."""
    if entry.start or not rest or ends_sentence(rest) or rest[-1] in ",，-—":
        return False
    words = rest.split()
    is_name = len(words) > 1 and all(word[0].isupper() for word in words)
    if counts[name] > 1:
        return rest in counts or (is_name and len(words) < 4 and name.lower() in names.ROLES)
    is_datum = len(words) < 7 and any(map(str.isdigit, rest)) and not words[-1].islower()
    is_holder = name.lower() in names.ROLES and len(words) == 1
    return rest in counts or is_name or is_datum or is_holder or "://" in rest


def _are_dialogue(
    turns: Sequence[tuple[TypedLine, str, str]], regulars: set[str], body: Sequence[TypedLine]
) -> bool:
    """Whether there are enough turns for a dialogue. Prose can also hold `Paris: A city`."""
    if not turns:
        return False
    speakers = {name for _, name, _ in turns}
    if len(speakers & regulars) > 1:
        return True
    first, name, _ = turns[0]
    at = next(index for index, entry in enumerate(body) if entry is first)
    opens = not any(ends_sentence(entry.text) for entry in body[:at])
    if len(turns) == 1:
        return opens and (first.line.bold or bool(first.start) or " " in name or len(body) == 1)
    paragraphs = sum(entry.line.opens or ends_sentence(entry.text) for entry in body[at:])
    return (4 if opens else 1.5) * len(turns) >= paragraphs or (opens and name in regulars)


def _beside_times(body: Sequence[TypedLine]) -> set[int]:
    """The ids of the lines that hold names, if names stand on, below or above each time's line."""
    stamped = [entry for entry in body if entry.start]
    places = (
        stamped,
        [below for above, below in pairwise(body) if above.start and not above.text],
        [above for above, below in pairwise(body) if below.start and not above.start],
    )
    has_room = sum(bool(entry.text) for entry in body) >= 1.8 * len(stamped) > 2
    best: tuple[int, list[TypedLine]] = (0, [])
    for place in places:
        counts = Counter(e.text for e in place if 0 < len(e.text) < 80 and e.name is None)
        spelt = [text for text in counts if not ends_sentence(text) and names.looks_like_name(text)]
        recurring = sum(counts[text] for text in spelt if counts[text] > 1 or text[-1].isdigit())
        if place is stamped and recurring > 1:
            return set(map(id, place))
        if has_room and sum(counts[text] for text in spelt) >= 0.6 * len(stamped):
            best = max(best, (recurring, place), key=lambda pair: pair[0])
    return set(map(id, best[1]))


def _take_lone_names(body: Sequence[TypedLine]) -> None:
    """Take the names that have a line of their own. Any other bold line becomes a heading."""
    beside = _beside_times(body)
    lone = [
        (entry, below)
        for entry, below in pairwise(body)
        if entry.name is None
        and 0 < len(entry.text) < 80
        and (entry.line.opens or entry.line.bold or id(entry) in beside)
        and not entry.line.item
        and not ends_sentence(entry.text)
        and ": " not in entry.text
    ]
    known = {entry.name for entry in body if entry.name}
    possible = [
        (entry, below)
        for entry, below in lone
        if below.name is None
        and not names.is_clause(entry.text)
        and (not _FIELDS.fullmatch(entry.text) or entry.text.lower() == "subject")
        and not (entry.start and below.start)
    ]
    counts = Counter(entry.text for entry, _ in possible)
    spelt = {text for text in counts if names.looks_like_name(text)}
    regulars = {text for text in counts if counts[text] > 1}
    paragraphs = sum(entry.line.opens for entry in body)
    # Without bold or a time, nearly every other paragraph must be a name.
    plain = bool(regulars & spelt) and sum(counts[text] for text in spelt) >= 0.4 * paragraphs
    bold = any(e.line.bold and (e.text in regulars or e.text in known) for e, _ in possible)
    for entry, below in possible:
        if entry.line.bold:
            is_name = bold or (below.line.item and entry.text in spelt and not known)
        elif id(entry) in beside:
            is_name = entry.text in spelt or entry.text in regulars
        else:
            is_name = entry.text in spelt and plain and not (beside or entry.start)
        if is_name:
            entry.name, entry.text = entry.text, ""
    for entry, _ in lone:
        if entry.line.bold and entry.text and not entry.start and entry.text[-1] not in ",-—":
            entry.line = entry.line._replace(level=_LONE_BOLD_LEVEL)
