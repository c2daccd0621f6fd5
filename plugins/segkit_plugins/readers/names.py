"""Decides when a `Name: ` prefix is a speaker, and when it is speech that holds a colon."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

import attrs

import segkit

# This label says that the speaker is unknown. Unlike a missing label, it ends the previous turn.
UNKNOWN = ""

_MACHINE = re.compile(
    r"\s*(?:\[(speaker[ _]?\d+)\]:?|\(speaker (\d+|\?)\)|(speaker[ _]?\d+):)\s*", re.IGNORECASE
)
_PREFIX = re.compile(r"(?:>> ?|- ?)?(\S.{0,99}?) ?(?::(?:\s|$)|：)\s*+(.*)", re.DOTALL)
_ASIDE = re.compile(r"\(.*\)|\[[^\[\]]*\]| [|/@–—-] .*")
_SOUND = re.compile(r"[\[(♪].*[\])♪]")
_SENTENCE_MARK = re.compile(r"[!?;:\"“”…，。！？、]|[说說是]$")
_PARTICLES = frozenset(
    "al bin bint da de del della den der di dos du el la le ten ter van von y zu".split()
)
ROLES = frozenset("chair facilitator host interviewee interviewer moderator".split())
_UNNAMED = ROLES | {"audience", "caller", "guest", "participant", "speaker", "student", "unknown"}
# Words that open or fill a clause. Those that are also names (Will, An, He) are left out.
_CLAUSE_WORDS = frozenset(
    """
    about actually again agenda also and another answer anyway are basically because but caution
    chapter conclusion disclaimer edit episode example fact finally first for fourth here here's
    hint however idea if important in is issue it it's item last lastly lesson let's like listen
    look my namely next note now number of oh ok okay one option our part plus point problem ps
    question quote reason remember reminder result right rule said says second secondly solution
    spoiler step summary that that's the then there thing third this three tip title to
    today topic two update warning was we well what with yeah yes you your
    achtung antwort beispiel das erstens frage hinweis ist und zweitens
    ejemplo es nota pregunta est exemple remarque voici
    """.split()
)


class Labelled(NamedTuple):
    """A text and the speaker that it names. The speaker is None if the text has no label."""

    speaker: str | None
    text: str


def split_speakers(texts: Sequence[str]) -> list[Labelled]:
    """Take the speakers off the front of all the cues or lines of one file.

    The file as a whole decides which prefixes are names. Any other stays in the text.
    """
    machine = [machine_label(text) for text in texts] if any(map(_MACHINE.match, texts)) else []
    if machine and are_bracketed(texts):
        return [m or Labelled(UNKNOWN, text) for text, m in zip(texts, machine, strict=True)]
    prefixed = list(map(prefix_of, texts))
    names = _names(prefixed)
    return [
        label
        or (split if split.speaker in names or split.speaker is None else Labelled(None, text))
        for text, label, split in zip_longest(texts, machine, prefixed)
    ]


def machine_label(text: str) -> Labelled | None:
    """The label that a recogniser wrote, such as `[SPEAKER_00]:` or `(speaker 0)`, if any."""
    if not (match := _MACHINE.match(text)):
        return None
    name = match[1] or match[2] or match[3]
    return Labelled(UNKNOWN if name == "?" else name, text[match.end() :])


def are_bracketed(texts: Sequence[str]) -> bool:
    """Whether most texts have a recogniser's label in brackets. The rest then have no speaker."""
    return 2 * sum(not match[3] for match in map(_MACHINE.match, texts) if match) > len(texts)


def carried_forward(speakers: Iterable[str | None]) -> list[str | None]:
    """Replace each missing speaker with the last one that was named."""
    result, current = [], None
    for speaker in speakers:
        if speaker is not None:
            current = speaker or None
        result.append(current)
    return result


def prefix_of(text: str) -> Labelled:
    """Split at the first colon that could follow a name, without judging the name."""
    match = _PREFIX.match(text) if ":" in text or "：" in text else None
    if match is None:
        return Labelled(None, text)
    name, rest = match.groups()
    return Labelled(name[1:-1] if name[0] == "[" and name[-1] == "]" else name, rest)


def is_labelled(text: str) -> bool:
    """Whether a line opens with something that could be a speaker's label."""
    name = prefix_of(text).speaker
    return bool(_MACHINE.match(text) or (name and not is_clause(name)))


def are_initials(text: str, name: str | None) -> bool:
    """Whether a text is what a product shows in place of this person's picture."""
    return 0 < len(text) < 4 and set(text) <= {word[0] for word in (name or "").upper().split()}


def plausible(labels: Iterable[str | None]) -> set[str]:
    """The labels that recur or do not read as a clause, for a format that has a place for names."""
    return {name for name, n in Counter(labels).items() if name and (n > 1 or not is_clause(name))}


def finished_transcript(
    source: segkit.Source,
    utterances: Sequence[segkit.Utterance],
    notes: Iterable[str],
    references: Mapping[str, segkit.Segmentation] | None = None,
    name: str | None = None,
) -> segkit.Transcript:
    """The transcript of a file, in which each person has one name. Readers end with this."""
    full = _full_names([utterance.speaker for utterance in utterances])
    if full:
        utterances = [
            attrs.evolve(u, speaker=full[u.speaker]) if u.speaker in full else u for u in utterances
        ]
    notes = (*notes, *(f"took {short!r} and {full[short]!r} for one speaker" for short in full))
    return segkit.Transcript(utterances, name or source.stem, source.name, references or {}, notes)


def _full_names(speakers: Sequence[str | None]) -> dict[str, str]:
    """Map "Dan" to "Dan Ott" if no other Dan speaks and the two never answer each other."""
    plain = {name: name.casefold().replace("_", " ") for name in dict.fromkeys(speakers) if name}
    words = {name: _words(plain[name]) for name in plain}
    full = {}
    for short in words:
        first = plain[short]
        others = [name for name in words if plain[name] != first and first in words[name]]
        if len(others) != 1 or first in _UNNAMED or any(map(str.isdigit, others[0])):
            continue
        given = re.sub(r"^\w{2,4}\. ", "", plain[others[0]].rpartition(", ")[2])
        if first == given.partition(" ")[0]:
            full[short] = others[0]
    exchanges = set(pairwise(speakers)) if full else set()
    return {a: b for a, b in full.items() if not exchanges & {(a, b), (b, a)}}


def looks_like_name(prefix: str) -> bool:
    """Whether a prefix is spelt as a person's name: short, and capitalised if its script can be."""
    if is_clause(prefix):
        return False
    words = _words(prefix)
    if prefix.lower() == prefix.upper() and len(words) == 1:
        return words[0].isalpha() and len(words[0]) <= 4
    return not words[-1].islower() and all(not w.islower() or w in _PARTICLES for w in words)


def _words(prefix: str) -> list[str]:
    return _ASIDE.sub(" ", prefix).replace(",", " ").split() or [prefix]


def is_clause(prefix: str) -> bool:
    """Whether a prefix reads as part of a sentence, such as `Here is the trouble`."""
    words = _words(prefix)
    if len(words) > 6 or _SENTENCE_MARK.search(" ".join(words)):
        return True
    if not any(map(str.isalpha, prefix)):
        return not prefix.startswith("+")  # A caller is named by a telephone number.
    # Later capitals mark a name even where it holds such a word, as in "The Chair".
    common = [word.lower().replace("’", "'") in _CLAUSE_WORDS for word in words]
    if len(words) > 1 and all(word.istitle() or word.isupper() for word in words):
        return all(common)
    return any(common)


def _names(lines: Sequence[Labelled]) -> set[str]:
    counts = Counter([name for name, _ in lines if name and "。" not in name])
    possible = {name for name in counts if not is_clause(name)}
    spelt = {name for name in possible if looks_like_name(name)}
    likely = spelt | {name for name in possible if counts[name] > 1}
    handles = {name for name in possible if len(_words(name)) == 1}
    # Where every line is labelled, as by Zoom, a display name can be anything.
    if 2 * sum(counts[name] for name in likely | handles) >= len(lines):
        if counts.total() == len(lines):
            return set(counts)
        if counts.total() >= 0.9 * len(lines):
            return possible
    return _names_of_turns(lines, likely, counts)


def _names_of_turns(lines: Sequence[Labelled], likely: set[str], counts: Counter[str]) -> set[str]:
    """The names in a file that labels only the start of a turn, if it is such a file."""
    if not likely:
        return set()
    # After a name a sentence begins; after another colon it mostly goes on in lower case.
    cased = 5 * sum(text[:1].isupper() for _, text in lines) >= len(lines)
    turns = Counter(
        name for name, text in lines if name in likely and not (cased and text[:1].islower())
    )
    opener = next((name for name, text in lines if name or not _SOUND.fullmatch(text)), None)
    regulars = [name for name in turns if turns[name] > 1]
    often = 10 * turns.total() >= len(lines)
    if opener in turns:
        has_speakers = turns.total() > 2 or (turns.total() == 2 and (often or len(turns) == 2))
    else:
        has_speakers = sum(turns[name] >= (2 if often else 4) for name in regulars) > 1
    if not has_speakers:
        return set()
    # Among full names, a lone word that comes once is more likely the subject of a sentence.
    lone_words = any(" " not in name for name in [*regulars, opener] if name in turns and name)
    return {name for name in turns if name and (counts[name] > 1 or " " in name or lone_words)}
