"""The training recordings of the title models, grouped by who published them."""

from pathlib import Path

import attrs

import segkit

ENGLISH = segkit.build(segkit.Language, "en")
PUBLISHERS = {
    "icsi": ("icsi",),
    "ami": ("ami",),
    "committee": ("committee",),
    # These have two publishers, but one subject and many of the same speakers.
    "bitcoin": ("optech", "btc-talks", "btc-podcasts", "btc-meetups"),
    "coderefinery": ("coderefinery",),
    "zcash": ("zcash",),
}
# Part of these corpora is kept for validation, so a list names the meetings to train on.
_LISTS = {name: Path(__file__).parents[1] / "model" / f"{name}.txt" for name in ("icsi", "ami")}


def recordings(corpora: Path, corpus: str) -> list[segkit.Transcript]:
    """A corpus's training recordings."""
    meetings = f"@{_LISTS[corpus]}" if corpus in _LISTS else ()
    return segkit.read_corpus(corpora / f"{corpus}.zip", meetings=meetings)


def bare(document: segkit.Document) -> segkit.Document:
    """The same words without capitals or punctuation, as some recognisers write them."""
    utterances = tuple(
        attrs.evolve(utterance, text=" ".join(tokens))
        for utterance, tokens in zip(document.utterances, document.tokens, strict=True)
    )
    return segkit.Document(segkit.Transcript(utterances), document.language)
