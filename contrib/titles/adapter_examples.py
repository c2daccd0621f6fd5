"""The prompts and titles that the adapter of `t5` learns from."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import attrs
from publishers import ENGLISH, recordings

import segkit
from segkit_plugins.titlers.base import Naming, TopicTitler, Untitled
from segkit_plugins.titlers.t5.grounding import content_stems, unsaid
from segkit_plugins.titlers.t5.prompt import prompt

# The most examples from each corpus. The last four are all about Bitcoin, and together give half.
# zcash is left out, since its titles name teams.
QUOTAS = {
    "icsi": 700,
    "coderefinery": 850,
    "committee": 200,
    "ami": 100,
    "optech": 350,
    "btc-podcasts": 650,
    "btc-meetups": 350,
    "btc-talks": 500,
}
_RENAMED = {"opening": "introduction", "intro": "introduction", "introductions": "introduction"}
# Pull request numbers, links, slide continuations, speaker codes and the annotators' fixed labels.
_POOR = re.compile(
    r"#|http|\bcont\b|\b[mf][en]\d{3}|^\W*\d+\W|chitchat|digit|equipment issues|presentation$"
    r"|^discussion$",
    re.IGNORECASE,
)
_MOST_WORDS = 10
_MOST_UNSAID = 1 / 3


@attrs.frozen
class _Prompts(TopicTitler):
    """Collects the prompts that `t5` would write."""

    found: dict[tuple[int, int], str] = attrs.Factory(dict)

    def name(self, document: segkit.Document, topics: Sequence[Untitled]) -> Iterator[Naming]:
        for topic in topics:
            self.found[topic.segment.start_index, topic.segment.end_index] = prompt(document, topic)
            yield Naming(["unused"])


def _untitled(segment: segkit.Segment) -> segkit.Segment:
    return attrs.evolve(segment, title="", subsegments=tuple(map(_untitled, segment.subsegments)))


def _as_spoken(title: str, spellings: Counter[str]) -> str:
    """The title with each word in the transcript's usual case, so that all have one style."""

    def spelt(match: re.Match[str]) -> str:
        word = match[0]
        forms = (word.lower(), word, word.capitalize(), word.upper())
        usual = max(forms, key=spellings.__getitem__)
        return usual if spellings[usual] or word.istitle() else word

    return re.sub(r"[^\W_]+", spelt, title)


def _examples_of(meeting: segkit.Transcript) -> Iterator[tuple[str, str]]:
    """The topics whose title can be worked out from the prompt. Others would teach invention."""
    marks, document = meeting.references["top"], segkit.Document(meeting, ENGLISH)
    prompts = _Prompts()
    prompts.title(document, segkit.Segmentation(tuple(map(_untitled, marks.segments))))
    # A word that opens a sentence says nothing about its case.
    spellings = Counter(re.findall(r"(?<=[\w,][ '’-])[^\W_]+", "\n".join(document.speech)))
    for segment in (part for top in marks.segments for part in (top, *top.subsegments)):
        title = re.sub(r"\s*\([^)]*\)", "", segment.title).strip(" .:")
        title = _RENAMED.get(title.lower(), title)
        stems = set(content_stems(ENGLISH, title))
        if stems and len(title.split()) <= _MOST_WORDS and not _POOR.search(title):
            text = prompts.found[segment.start_index, segment.end_index]
            added = unsaid(ENGLISH, title, set(content_stems(ENGLISH, text)))
            if len(added) <= _MOST_UNSAID * len(stems) and len(text.split()) > 50:
                yield text, _as_spoken(title, spellings)


def examples(corpora: Path, rng: random.Random) -> Iterator[tuple[str, str]]:
    """Each corpus's quota of prompts and titles. A small corpus gives its examples twice."""
    for name, quota in QUOTAS.items():
        meetings = recordings(corpora, name)
        found = [pair for m in meetings if "top" in m.references for pair in _examples_of(m)]
        rng.shuffle(found)
        uses: Counter[str] = Counter()
        kept = []
        for text, title in found:
            uses[title.lower()] += 1
            if uses[title.lower()] <= max(3, quota // 30):
                kept.append((text, title))
        print(f"{name}: {len(kept)} usable titles", flush=True)
        yield from islice(kept * 2, quota)
