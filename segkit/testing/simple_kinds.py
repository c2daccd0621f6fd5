"""The contracts of features, metrics, languages, titlers and writers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import attrs
import numpy as np

from segkit.api import segment
from segkit.data.columns import Bags
from segkit.data.document import Document
from segkit.data.segmentation import Segmentation
from segkit.data.transcript import Transcript
from segkit.interfaces import Feature, Language, Metric, Titler, Writer
from segkit.pipeline.result import Result
from segkit.registry.registry import name_of
from segkit.registry.specs import build
from segkit.testing.subject import (
    Call,
    Contract,
    Group,
    Subject,
    a_number,
    a_share,
    array_of,
    demand,
    instance_of,
    on_documents,
)

_SPEECH = {
    "en": "So I think that we should talk about the roof, because it is leaking over all the maps.",
    "de": "Ich glaube, wir sollten über das Dach reden, weil es auf die Karten und Bücher tropft.",
}
_ODD_TEXTS = ("", " \t", "...", "Ça va? İyi. 你好。Привет 😀 3.5%")


def _feature_calls(feature: Feature, document: Document, _: Segmentation) -> Iterator[Call]:
    if feature.needs <= document.provides:
        yield Call("values", (document,), array_of(len(document)))
        yield Call("columns", (document,), partial(_columns, len(document)))


def _columns(size: int, output: Any) -> None:
    demand(isinstance(output, Mapping) and output, "returned no mapping of names to columns")
    for name, column in output.items():
        demand(isinstance(name, str), f"returned the name {name!r}, which is not text")
        if not isinstance(column, Bags):
            array_of(size)(column)
            continue
        ids = np.asarray(column.ids)
        demand(
            ids.dtype.kind == "i" and ((ids >= 0) & (ids < len(column.vocabulary))).all(),
            f"returned ids in {name!r} that are no indexes of its vocabulary",
        )
        for zone, (first, last) in column.zones.items():
            demand(
                np.shape(first) == np.shape(last) == (size,)
                and ((first >= 0) & (first <= last) & (last <= len(ids))).all(),
                f"returned the zone {zone!r} without a range of tokens for each utterance",
            )


def likelihood(subject: Subject) -> None:
    """Its likelihood accepts its values."""
    feature = subject.component
    for call in subject.calls():
        if call.method == "values":
            feature.likelihood.prepare(np.asarray(call.output(feature), np.float64)[1:])


def _nested(size: int) -> Segmentation:
    """Two topics, the second with two sub-topics, as far as `size` allows."""
    return Segmentation.from_marks({size // 3: "Two"}, size, {2 * size // 3: "Part"})


def _metric_calls(_: Metric, document: Document, reference: Segmentation) -> Iterator[Call]:
    size = len(document)
    none, every = (Segmentation.from_boundaries(b, size) for b in ((), range(1, size)))
    for truth in (reference, none):
        for hypothesis in (reference, _nested(size), none, every):
            yield Call("score", (truth, hypothesis, document), a_number, may_refuse=True)


def _language_calls(subject: Subject, group: Group) -> Iterator[Call]:
    if group == "untimed":
        return
    texts = {repr(text): text for text in _ODD_TEXTS}
    if group == "ordinary":
        texts = {m.name: " ".join(u.text for u in m.utterances) for m in subject.meetings(group)}
    for about, text in texts.items():
        yield (tokenize := Call("tokenize", (text,), _words, about=about))
        words = tokenize.output(subject.component)
        yield Call("stem", (list(words),), partial(_words, count=len(words)), about=about)
        yield Call("recognises", (text,), a_share, about=about)
        document = Document(Transcript([text]), subject.component)
        yield Call("salience", (document.words,), partial(_shares, len(words)), about=about)
        yield Call("word_classes", (document,), partial(_letters, len(words)), about=about)


def _words(output: Any, count: int | None = None) -> None:
    is_list = isinstance(output, Sequence) and not isinstance(output, str)
    demand(is_list and all(isinstance(word, str) for word in output), "returned no list of words")
    demand(count in (None, len(output)), f"returned {len(output)} stems for {count} words")


def _letters(size: int, output: Any) -> None:
    instance_of(str, "a string")(output)
    demand(len(output) in (0, size), f"returned {len(output)} letters for {size} tokens")
    demand(set(output) <= set("-neadgh"), "returned a letter that is not a word class")


def _shares(size: int, output: Any) -> None:
    array_of(size)(output)
    demand(np.all((output >= 0) & (output <= 1)), "returned values outside 0 to 1")


def word_lists(subject: Subject) -> None:
    """Its tokens and word lists are in lower case, so that they can match."""
    language = subject.component
    for name in ("stop_words", "fillers"):
        words = getattr(language, name)
        demand(isinstance(words, set | frozenset), f"{name} must be a set")
        capitals = sorted(word for word in words if word != word.lower())
        demand(not capitals, f"{name} holds {capitals[:3]}, which no token can match")
    for phrases in (
        language.cue_phrases,
        *language.transitions.values(),
        *language.title_words.values(),
    ):
        demand(not isinstance(phrases, str), f"{phrases!r} must be a tuple of phrases")
    tokens = language.tokenize(_SPEECH["en"])
    demand(all(token == token.lower() for token in tokens), "tokenize keeps capitals")


def modesty(subject: Subject) -> None:
    """It does not claim speech in both English and German."""
    language = subject.component
    demand(
        any(
            name_of(language) != code
            and language.recognises(text) < build(Language, code).recognises(text)
            for code, text in _SPEECH.items()
        ),
        "recognises is so high that it would be chosen for both English and German",
    )


def _titler_calls(_: Titler, document: Document, reference: Segmentation) -> Iterator[Call]:
    for given in (
        Segmentation.from_boundaries(reference.boundaries, len(document)),
        _nested(len(document)),
    ):
        yield Call("title", (document, given), partial(_titled, given))


def _titled(given: Segmentation, output: Any) -> None:
    instance_of(Segmentation, "a Segmentation")(output)
    levels = [(s.size, s.boundaries, s.flattened().boundaries) for s in (given, output)]
    demand(levels[0] == levels[1], "moved or dropped a boundary")
    for found in (*output.segments, *output.flattened().segments):
        demand(isinstance(found.title, str), f"gave the title {found.title!r}, which is not text")
        _words(found.keywords)


def _writer_calls(_: Writer, document: Document, reference: Segmentation) -> Iterator[Call]:
    transcript = Transcript(document.utterances, references={"top": reference})
    result = segment(transcript, segmenter="none", language=document.language, titler="none")
    # Untitled and without probabilities, then with everything that a result may hold.
    chances = np.linspace(0, 0.5, len(document))
    for found in (reference, attrs.evolve(_nested(len(document)), probabilities=chances)):
        given = Result(transcript, document, found, result.config)
        yield Call("write", (given,), instance_of(str | bytes, "text or bytes"), may_refuse=True)


FEATURE = Contract(on_documents(_feature_calls), (likelihood,))
METRIC = Contract(on_documents(_metric_calls))
LANGUAGE = Contract(_language_calls, (word_lists, modesty))
TITLER = Contract(on_documents(_titler_calls))
WRITER = Contract(on_documents(_writer_calls))
