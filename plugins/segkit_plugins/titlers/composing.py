"""Makes titles from a topic's best phrases: one phrase, or two joined by "and"."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from segkit_plugins.titlers.noun_phrases import GERUND, PAIRED, PLAIN

# A second phrase joins the first if its score is within this of the first one's. The values are for
# a first phrase of several words, of one word, and of one common word, which says the least.
_WORTH_ADDING = (0.9, 1.3, 3.0)
# A lone word gives way to a longer phrase that holds it, if their scores are within this.
_WORTH_EXTENDING, _WORTH_EXTENDING_A_WORD = 1.5, 2.5
# A second phrase must have at least this fraction of its uses in the topic.
_LEAST_OWN = 0.15
_MOST_WORDS, _MOST_CHARACTERS = 6, 60


class Choice(NamedTuple):
    """One of a topic's phrases.

    Attributes:
        uses: Where the topic uses it.
        own: The fraction of all its uses that are in the topic.
    """

    uses: Sequence[int]
    stems: frozenset[int]
    words: int
    kind: int
    is_common_word: bool
    is_person: bool
    own: float
    score: float


def composed(
    choices: Sequence[Choice], conjunction: str, spelt: Callable[[Choice], str]
) -> Iterator[str]:
    """Titles from choices that are sorted by score, best first."""
    # Chinese puts no spaces between words.
    joint = conjunction if "\u3400" <= conjunction <= "\u9fff" else f" {conjunction} "
    recurring = [choice for choice in choices if len(choice.uses) > 1]

    def joined(text: str, second: Choice | None) -> Iterator[str]:
        if conjunction and second:
            more = spelt(second)
            # "TypeScript" and "type script" have different stems.
            shorter, longer = sorted((t.replace(" ", "").lower() for t in (text, more)), key=len)
            if shorter not in longer and len(text + joint + more) <= _MOST_CHARACTERS:
                yield text + joint + more

    for number, choice in enumerate(choices):
        first, rest = _extended(choice, choices), choices[number + 1 :]
        text, least = spelt(first), first.score - _margin(first)
        others = (_extended(other, recurring) for other in rest if other.score > least)
        yield from joined(text, next((other for other in others if _adds(first, other)), None))
        yield text
        # The phrase is taken. A lone word in its place would lose the subject, so it joins it.
        if rest and _extended(rest[0], choices).words == 1:
            yield from joined(text, next((other for other in rest if _fits(first, other)), None))


def _extended(choice: Choice, choices: Sequence[Choice]) -> Choice:
    """A fuller phrase in place of a lone word, such as "reading room" for "room"."""
    if choice.words == 1:
        margin = _WORTH_EXTENDING_A_WORD if choice.is_common_word else _WORTH_EXTENDING
        for other in choices:
            if other.score <= choice.score - margin:
                break
            # A name or a rare word does well alone, so it gives way only to a phrase that recurs.
            is_fuller = choice.stems < other.stems and other.kind != PAIRED and not other.is_person
            if is_fuller and (choice.is_common_word or len(other.uses) > 1):
                return other._replace(score=max(choice.score, other.score))
    return choice


def _margin(first: Choice) -> float:
    return _WORTH_ADDING[(first.words == 1) + first.is_common_word]


def _fits(first: Choice, other: Choice) -> bool:
    """Whether another phrase says something else, and can follow the first in one title."""
    # "Selling books and roof" would read as selling the roof.
    agrees = (first.kind == PLAIN and other.kind != PAIRED) or first.kind == other.kind == GERUND
    is_short = first.words + other.words < _MOST_WORDS
    return agrees and is_short and not other.is_person and first.stems.isdisjoint(other.stems)


def _adds(first: Choice, other: Choice) -> bool:
    """Whether another phrase, which is nearly as good as the first, is worth joining to it."""
    if other.is_common_word:
        is_slight = other.own <= 0.5 or len(other.uses) < 3 or first.words > 1
    elif other.words == 1:
        is_slight = other.own <= 0.5 or len(other.uses) < 2 + (first.words > 1)
    else:
        is_slight = len(other.uses) < 2 and other.score < first.score - _margin(first) / 2
    return not is_slight and other.own >= _LEAST_OWN and _fits(first, other)
