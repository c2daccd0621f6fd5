"""Learns the weights with which `crf` follows an agenda: `python build_agenda.py CORPORA`.

It maximises the probability of the marked topics and their items, on top of the shipped model's
scores. No training corpus has agendas, so they are made from the headings.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import attrs
import numpy as np
from agendas import headings, perturbed
from build import training_meetings

import segkit
from segkit_plugins.inference import Lattice
from segkit_plugins.segmenters.crf.agenda import weights as stored
from segkit_plugins.segmenters.crf.agenda.chain import Chain, Labelled
from segkit_plugins.segmenters.crf.agenda.matching import Match
from segkit_plugins.segmenters.crf.potentials import nearest
from segkit_plugins.segmenters.crf.segmenter import Crf
from segkit_plugins.segmenters.crf.training.transforms import Marked, as_turns

SAMPLE = {
    "zcash": 60,
    "optech": 40,
    "btc-podcasts": 60,
    "btc-talks": 50,
    "btc-meetups": 30,
    "coderefinery": 50,
    "committee": 6,
    "icsi": 12,
    "ami": 8,
}
RETURNS = ("Back to {}.", "Can we return to {}?", "One more thing about {}.")
MOST_WORDS = 16_000
PASSES, BATCH, LEARNING_RATE, L2_PENALTY = 8, 8, 0.1, 0.001
# On new meetings the model's own scores are less sure than here, so the agenda counts for more.
SCALE = 1.25
# How often a meeting gets its own headings, spoilt ones, or another meeting's.
CLOSELY, LOOSELY, UNRELATED = range(3)
MIXTURE = (0.3, 0.55, 0.15)


@attrs.frozen
class Meeting:
    """A training meeting with the default's lattice, and its marked topics as spans of nodes."""

    document: segkit.Document
    lattice: Lattice
    topics: dict[tuple[int, int], str]
    corpus: str


def lattice_of(meeting: segkit.Transcript) -> tuple[segkit.Document, Lattice]:
    """The lattice from which the default segmenter takes its posterior."""
    found = []

    class Watched(Crf):
        def segment(self, document, options):
            def watch(lattice):
                found.append((document, lattice))
                return lattice.posterior()

            return self.decoders(document, options)[0](watch)[0]

    segkit.segment(meeting, segmenter=Watched(), titler="none")
    return found[0]


def in_turns(meeting: segkit.Transcript) -> segkit.Transcript:
    """The meeting with an utterance for each whole turn, as note-takers write it."""
    marks, document = meeting.references["top"], segkit.Document(meeting, _english())
    turns = as_turns(Marked(document, marks), 400)
    if len(turns.reference.segments) != len(marks.segments):
        return meeting
    pairs = zip(turns.reference.segments, marks.segments, strict=True)
    titled = segkit.Segmentation(tuple(attrs.evolve(new, title=old.title) for new, old in pairs))
    return segkit.Transcript(turns.document.utterances, references={"top": titled})


def resumed(meeting: segkit.Transcript, rng: np.random.Generator) -> segkit.Transcript:
    """The meeting with the rest of one topic put off until after a later one, and announced."""
    topics = [
        (topic.title, meeting.utterances[topic.start_index : topic.end_index])
        for topic in meeting.references["top"].segments
    ]
    long = [n for n, (title, said) in enumerate(topics[:-1]) if title and len(said) >= 10]
    if not long:
        return meeting
    index = rng.choice(long)
    title, said = topics[index]
    cut = round(len(said) * rng.uniform(0.3, 0.7))
    words = " ".join(word for word in title.split() if rng.random() < 0.8)
    back = segkit.Utterance(rng.choice(RETURNS).format(words), speaker=said[0].speaker)
    topics[index] = title, said[:cut]
    topics.insert(index + rng.integers(2, 4), (title, (back, *said[cut:])))
    utterances, marks = [], {}
    for title, said in topics:
        marks[len(utterances)] = title
        utterances += [attrs.evolve(one, start=None, end=None) for one in said]
    top = segkit.Segmentation.from_marks(marks, len(utterances))
    return segkit.Transcript(utterances, references={"top": top})


def _english() -> segkit.Language:
    return segkit.build(segkit.Language, "en")


def prepared(corpora: Path, rng: np.random.Generator) -> Iterator[Meeting]:
    """A sample of each corpus. Each mark moves to the nearest candidate boundary."""
    for corpus, count in SAMPLE.items():
        meetings = [
            meeting
            for meeting in training_meetings(corpora, corpus)
            if len(headings(meeting)) > 1
            and sum(u.text.count(" ") + 1 for u in meeting.utterances) < MOST_WORDS
        ]
        for index in rng.permutation(len(meetings))[:count]:
            meeting = meetings[index]
            if len(meeting.speakers) > 1 and rng.random() < 0.3:
                meeting = in_turns(meeting)
            meeting = resumed(meeting, rng) if rng.random() < 0.3 else meeting
            document, lattice = lattice_of(meeting)
            marks = meeting.references["top"]
            inner = nearest(document, lattice.nodes[1:-1], np.array(marks.boundaries)) + 1
            edges = [0, *inner.tolist(), len(lattice.nodes) - 1]
            topics = {
                (start, end): topic.title.strip()
                for start, end, topic in zip(edges, edges[1:], marks.segments, strict=False)
                if start < end
            }
            if any(topics.values()) and max(b - a for a, b in topics) <= lattice.scores.shape[1]:
                yield Meeting(document, lattice, topics, corpus)


def unfamiliar(meeting: Meeting, rng: np.random.Generator) -> Meeting:
    """The meeting with noisy boundary scores, as the model knows its training set too well."""
    noise = rng.normal(rng.normal(-0.5, 0.8), 1.0, len(meeting.lattice.nodes) - 2)
    openings = meeting.lattice.openings + np.pad(noise, 1)
    return attrs.evolve(meeting, lattice=attrs.evolve(meeting.lattice, openings=openings))


def foreign_titles(meeting: Meeting, other: Meeting) -> list[str]:
    """The other meeting's headings, without those that say much the same as one of this one's."""

    def words(title: str) -> set[str]:
        return set(re.findall(r"\w{3,}", title.lower()))

    own = [words(title) for title in meeting.topics.values()]
    return [
        title
        for title in dict.fromkeys(filter(None, other.topics.values()))
        if all(len(words(title) & mine) <= 0.6 * len(words(title)) for mine in own)
    ]


def annotated(
    titles: list[str], meeting: Meeting, rng: np.random.Generator
) -> list[segkit.AgendaItem]:
    """Items that sometimes have fewer words, and simulated, unreliable owners and minutes."""
    document, nodes = meeting.document, meeting.lattice.nodes
    spans = {title: span for span, title in meeting.topics.items()}
    has_owners, has_minutes, is_terse = rng.random(3) < (0.2, 0.2, 0.25)
    items = []
    for title in titles:
        owners, minutes, words = (), None, title.split()
        first, last = nodes[list(spans.get(title) or rng.choice(list(meeting.topics)))]
        if has_owners and "speakers" in document.provides:
            talk = Counter[str | None]()
            for utterance in document.utterances[first:last] if rng.random() < 0.7 else ():
                talk[utterance.speaker] += len(utterance.text)
            anyone = document.utterances[rng.integers(len(document))].speaker
            owners = tuple(filter(None, [max(talk, key=talk.get, default=anyone)]))
        if has_minutes:
            length = max(1, document.words.offsets[last] - document.words.offsets[first])
            minutes = max(2, round(length / 150 * rng.lognormal(0, 0.7)))
        kept = [word for word in words if not is_terse or rng.random() < 0.6]
        items.append(segkit.AgendaItem(" ".join(kept or words), owners, minutes))
    return items


def expectations(match: Match, found: Labelled, mixture: np.ndarray) -> Counter[str]:
    """The expected value of the column that each weight multiplies."""
    starts, ends, chances, kinds = found
    sums = Counter[str]()
    for columns, at in ((match.opening(), starts), (match.closing(), ends)):
        by_node = np.zeros((match.nodes, match.items))
        np.add.at(by_node, at, chances[:, :-1])
        sums.update({name: float((values * by_node).sum()) for name, values in columns})
    sums.update({n: float((v * chances[:, :-1]).sum()) for n, v in match.spanning(starts, ends)})
    sums.update({n: float(v @ chances[:, -1]) for n, v in match.unplanned(starts, ends)})
    for regime, chance, counts in zip(stored.REGIMES, mixture, kinds, strict=True):
        values = {name: chance * value for name, value in match.overall().items()}
        values |= dict(zip(stored.KINDS, counts, strict=True))
        sums.update({f"{regime}: {name}": value for name, value in values.items()})
    return sums


def gradient(
    meeting: Meeting, titles: list[str], match: Match, regime: int, weights: stored.Weights
) -> tuple[float, Counter[str]]:
    """The log probability of the truth for one agenda, and its gradient."""
    lattice, scorer = meeting.lattice, match.scorer(weights)
    kinds, priors = (
        stored.topic_scores(weights, match.items),
        stored.regime_scores(weights, match.overall()),
    )
    chain = Chain(lattice, scorer, match.items, kinds)
    totals = np.append(chain.log_totals + priors, lattice.marginals()[1])
    log_total = np.logaddexp.reduce(totals)
    mixture = np.exp(totals - log_total)[:-1]
    slopes = Counter[str]()
    slopes.subtract(expectations(match, chain.labelled(mixture), mixture))
    if regime == UNRELATED:
        return totals[-1] - log_total, slopes

    marked = np.full(lattice.scores.shape, -np.inf)
    labels = np.full((match.nodes, match.items + 1), -np.inf)
    for (start, end), title in meeting.topics.items():
        marked[end, end - 1 - start] = lattice.scores[end, end - 1 - start]
        item = titles.index(title) if title in titles else -1
        is_silent = match.is_silent(np.array([start]), np.array([end]))[0, item]
        labels[start, -1 if is_silent else item] = 0
    truth = Chain(
        attrs.evolve(lattice, scores=marked),
        lambda starts, ends: scorer(starts, ends) + labels[starts],
        match.items,
        kinds,
    )
    mixture = np.eye(len(priors))[regime]
    slopes.update(expectations(match, truth.labelled(mixture), mixture))
    return truth.log_totals[regime] + priors[regime] - log_total, slopes


def example(
    meeting: Meeting, meetings: list[Meeting], rng: np.random.Generator
) -> tuple[list[str], Match, int]:
    """A fresh agenda for the meeting. Foreign items come from the same corpus, which is hardest."""
    others = [other for other in meetings if other.corpus == meeting.corpus]
    foreign = foreign_titles(meeting, others[rng.integers(len(others))])
    titles = list(dict.fromkeys(filter(None, meeting.topics.values())))
    regime = int(rng.choice(3, p=MIXTURE)) if len(foreign) > 1 else CLOSELY
    if regime == UNRELATED:
        titles = foreign
    elif regime == LOOSELY:
        removed, added, swaps = (
            rng.uniform(0.05, 0.45),
            rng.integers(1, 5),
            rng.choice([0, 1, 1, 2]),
        )
        titles = perturbed(titles, foreign, rng, removed, added, swaps)
    items = annotated(titles, meeting, rng)
    topics = meeting.lattice.marginals()[0].sum()
    return titles, Match(items, meeting.document, meeting.lattice.nodes, topics), regime


def fit(meetings: list[Meeting], rng: np.random.Generator) -> dict[str, float]:
    """Adam on small batches, with a learning rate that falls to zero."""
    weights, mean, square = Counter[str](), Counter[str](), Counter[str]()
    weights.update({f"{regime}: out of order": -3 for regime in stored.REGIMES})
    weights.update({f"{regime}: unplanned": -2 for regime in stored.REGIMES})
    order = np.concatenate([rng.permutation(len(meetings)) for _ in range(PASSES)])
    batches, logs = np.array_split(order, len(order) // BATCH), []
    for step, batch in enumerate(batches, 1):
        slopes = Counter[str]()
        for meeting in (unfamiliar(meetings[index], rng) for index in batch):
            log, own = gradient(meeting, *example(meeting, meetings, rng), weights)
            slopes.update(own)
            logs.append(log)
        rate = LEARNING_RATE * min(1, 2 * (1 - step / len(batches)))
        for name, total in slopes.items():
            slope = total / len(batch) - L2_PENALTY * weights[name]
            mean[name] += 0.2 * (slope - mean[name])
            square[name] += max(0.02, 1 / step) * (slope**2 - square[name])
            weights[name] += rate * mean[name] / (square[name] ** 0.5 + 1e-3)
        if step % 50 == 0:
            print(f"step {step}: mean log probability {np.mean(logs[-400:]):.2f}", flush=True)
    return {name: round(SCALE * float(weight), 3) for name, weight in sorted(weights.items())}


if __name__ == "__main__":
    learned = fit(
        list(prepared(Path(sys.argv[1]), np.random.default_rng(0))), np.random.default_rng(1)
    )
    stored.PATH.write_text(json.dumps(learned, indent=1) + "\n", encoding="utf-8")
