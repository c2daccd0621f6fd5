"""Rebuilds the default titler's ranker: `python build_ranker.py CORPORA [--leave-out]`.

It needs torch. With `--leave-out`, it saves nothing, and prints each corpus's title score under a
ranker that was trained without its publisher.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
import torch
from publishers import ENGLISH, PUBLISHERS, bare, recordings

import segkit
from segkit_plugins.languages.arrays import save_arrays
from segkit_plugins.languages.vocabulary import Vocabulary, WordRows
from segkit_plugins.titlers.noun_phrases import NounPhrases
from segkit_plugins.titlers.phrase_features import Features, Lexicon
from segkit_plugins.titlers.phrase_ranking import MODEL, PhraseRanking, Ranker

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))
from quality_titles import content_stems, title_score

# How much each corpus counts. AMI's titles come from a fixed list, so it only lends its words.
WEIGHTS = {
    "icsi": 1.0,
    "committee": 0.6,
    "optech": 0.5,
    "btc-talks": 0.7,
    "btc-podcasts": 1.0,
    "btc-meetups": 0.5,
    "coderefinery": 1.0,
    "zcash": 0.4,
}
# The titles of these say little about which words suit a title.
FORMULAIC = ("ami", "zcash")
# These titles say what kind of topic it is, and not what it is about.
STOCK = re.compile(
    r"(intro(duction)?s?|opening|closing|conclusions?|summary|q ?& ?a|questions|chitchat|agenda"
    r"|outro|digits?( task)?|discussion)?\W*",
    re.IGNORECASE,
)
HIDDEN, STEPS, TOPICS_A_STEP, DECAY = 24, 1200, 64, 1.5
# A candidate's part of the target is its merit to this power.
SHARPNESS = 4
# The scale, in words, of the errors that are added to boundaries.
SHIFT = 80
RANDOM = np.random.default_rng(0)


class Marked(NamedTuple):
    """A recording with one level of its marks. A stock title is given as an empty one."""

    document: segkit.Document
    starts: tuple[int, ...]
    titles: list[str]

    @property
    def edges(self) -> np.ndarray:
        """The token that opens each topic, and the number of tokens."""
        return self.document.words.offsets[[*self.starts, -1]]


def marked(corpora: Path, corpus: str) -> Iterator[Marked]:
    """A corpus's topics, and then its sub-topics where a recording has them."""
    for recording in recordings(corpora, corpus):
        document = segkit.Document(recording, ENGLISH)
        if top := recording.references.get("top"):
            for level in dict.fromkeys((top.segments, top.flattened().segments)):
                titles = ["" if STOCK.fullmatch(s.title) else s.title for s in level]
                yield Marked(document, tuple(s.start_index for s in level), titles)


def misplaced(one: Marked) -> Marked:
    """The topics with their boundaries a little off, as a segmenter would place them."""
    offsets, edges = one.document.words.offsets, one.edges
    room = np.minimum(np.diff(edges)[:-1], np.diff(edges)[1:]) / 3
    shifts = np.clip(RANDOM.laplace(-SHIFT / 3, SHIFT, len(room)), -room, room)
    starts = (0, *np.searchsorted(offsets, edges[1:-1] + shifts).tolist())
    return one._replace(starts=starts) if min(np.diff([*starts, len(offsets) - 1])) > 0 else one


def _lifts(events: Sequence[tuple[str, int, bool]]) -> dict[str, float]:
    """For each stem, the log of its hits over those expected of its events' kinds."""
    kinds, hits = Counter(kind for _, kind, _ in events), Counter(k for _, k, hit in events if hit)
    seen, expected = defaultdict(float), defaultdict(float)
    for stem, kind, hit in events:
        seen[stem] += hit
        expected[stem] += hits[kind] / kinds[kind]
    return {stem: np.log((seen[stem] + 3) / (expected[stem] + 3)) for stem in seen}


def word_statistics(found: Sequence[Marked], with_titles: bool) -> list[dict[str, float]]:
    """One publisher's values for the columns of `Lexicon`."""
    uses, topics, in_titles = Counter(), Counter(), []
    for one in found:
        stems, edges = one.document.stems, one.edges
        for title, low, high in zip(one.titles, edges, edges[1:], strict=False):
            said = [stems.vocabulary[n] for n in stems.ids[low:high].tolist()]
            counts, wanted = Counter(said), content_stems(title)
            uses.update(counts)
            topics.update(counts.keys())
            if wanted and with_titles:
                in_titles += [(s, n.bit_length(), s in wanted) for s, n in counts.items()]
    total, sizes = uses.total(), np.concatenate([np.diff(one.edges) for one in found])
    sizes = np.quantile(sizes, np.linspace(0.025, 0.975, 20)), len(sizes)
    spread = {n: sizes[1] * (1 - np.exp(-n * sizes[0] / total)).mean() for n in set(uses.values())}
    return [
        {stem: np.log1p(2e5 * n / total) for stem, n in uses.items()},
        {stem: np.log((spread[n] + 2) / (topics[stem] + 2)) for stem, n in uses.items() if n > 4},
        _lifts(in_titles),
    ]


def lexicon_of(statistics: Sequence[list[dict[str, float]]]) -> Lexicon:
    """Publishers count alike, so that one's subject does not pass for a common word."""
    publishers = Counter(stem for columns in statistics for stem in columns[0])
    stems = sorted(stem for stem, count in publishers.items() if count > 1)
    values = np.zeros((len(stems) + 1, 3), np.float32)
    for row, stem in enumerate(stems, 1):
        common, *others = (
            [c[stem] for c in column if stem in c] for column in zip(*statistics, strict=True)
        )
        values[row] = sum(common) / len(statistics), *(sum(v) / (len(v) + 1) for v in others)
    return Lexicon(WordRows(Vocabulary(stems).fingerprints()), (32 * values).round() / 32)


def merit(ours: set[str], theirs: set[str]) -> float:
    """The title score, lowered again for stray words, which readers mind more than missing ones."""
    shared = len(ours & theirs)
    return shared and 2 * shared / (len(ours) + len(theirs)) * (shared / len(ours)) ** 0.5


def examples(found: Sequence[Marked], lexicon: Lexicon | None) -> Iterator[tuple]:
    """For each titled topic, its candidates' features and merits."""
    for number, one in enumerate([*found, *map(misplaced, found)]):
        document = bare(one.document) if number % 7 == 6 else one.document
        salience = ENGLISH.salience(document.words)
        phrases = NounPhrases(document, salience)
        candidates = Features(phrases, salience, lexicon).of(one.edges)
        stems, counted = document.stems, document.is_content[document.words.ids]
        said = [
            stems.vocabulary[n] * c
            for n, c in zip(stems.ids.tolist(), counted.tolist(), strict=True)
        ]
        best = candidates.uses[candidates.offsets[:, 0]]
        ours = [
            set(said[a : b + 1]) - {""}
            for a, b in zip(phrases.first[best], phrases.last[best], strict=True)
        ]
        for index, title in enumerate(one.titles):
            low, high = np.searchsorted(candidates.topics, (index, index + 1))
            wanted = content_stems(title)
            scores = [merit(stems, wanted) for stems in ours[low:high]]
            if any(scores):
                yield torch.tensor(candidates.features[low:high]), torch.tensor(scores)


def train(by_corpus: Mapping[str, list[tuple]], lexicon: Lexicon | None) -> Ranker:
    """Fit a softmax over each topic's candidates to their merits."""
    torch.manual_seed(0)
    topics = [topic for found in by_corpus.values() for topic in found]
    chances = torch.tensor(
        [WEIGHTS[c] / len(found) * s.max() for c, found in by_corpus.items() for _, s in found]
    )
    sample = torch.cat([topics[n][0] for n in torch.multinomial(chances, 500, True)])
    centre, scale = sample.mean(0), sample.std(0) + 0.05
    layer, output = torch.nn.Linear(len(centre), HIDDEN), torch.nn.Linear(HIDDEN, 1, bias=False)
    optimiser = torch.optim.AdamW([*layer.parameters(), output.weight], weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.005, total_steps=STEPS)
    for _ in range(STEPS):
        features, scores = zip(
            *(topics[n] for n in torch.multinomial(chances, TOPICS_A_STEP, True)), strict=True
        )
        owner = torch.repeat_interleave(torch.tensor([len(s) for s in scores]))
        target = torch.cat(scores) ** SHARPNESS
        target /= torch.zeros(TOPICS_A_STEP).index_add(0, owner, target)[owner]
        logits = output(layer((torch.cat(features) - centre) / scale).relu())[:, 0]
        totals = torch.zeros(TOPICS_A_STEP).index_add(0, owner, logits.exp())
        optimiser.zero_grad()
        ((totals.log().sum() - target @ logits) / TOPICS_A_STEP).backward()
        optimiser.step()
        schedule.step()
    hidden = (layer.weight / scale).T.detach()
    arrays = hidden, layer.bias.detach() - centre @ hidden, output.weight[0].detach()
    return Ranker(*(array.numpy() for array in arrays), lexicon)


def score(found: Sequence[Marked], ranker: Ranker) -> float:
    """The title score of a ranker's first titles."""
    scores = []
    for one in found:
        ranking = PhraseRanking(one.document, ENGLISH.salience(one.document.words), ranker)
        titles_of = ranking.titles(one.starts)
        scores += [
            title_score(next(titles_of(index), ""), title)
            for index, title in enumerate(one.titles)
            if title
        ]
    return mean(scores)


def main(corpora: Path, leave_out: bool) -> None:
    """Train both rankers and save them, or score the English one on unseen publishers."""
    torch.set_num_threads(1)
    found = {c: list(marked(corpora, c)) for names in PUBLISHERS.values() for c in names}
    statistics = {
        publisher: word_statistics(
            [one for c in names for one in found[c]], publisher not in FORMULAIC
        )
        for publisher, names in PUBLISHERS.items()
    }
    # A corpus's examples get a lexicon made without its publisher, as a user's recordings will.
    lexicons = {}
    for publisher, names in PUBLISHERS.items():
        others = [columns for other, columns in statistics.items() if other != publisher]
        lexicons |= dict.fromkeys(names, lexicon_of(others))
    english = {c: list(examples(found[c], lexicons[c])) for c in WEIGHTS}
    if leave_out:
        for names in PUBLISHERS.values():
            if names[0] in WEIGHTS:
                ranker = train(
                    {c: english[c] for c in WEIGHTS if c not in names}, lexicons[names[0]]
                )
                print(*(f"{c}: {score(found[c], ranker):.3f}" for c in names), sep="\n")
        return
    lexicon = lexicon_of(list(statistics.values()))
    arrays = {"stems": lexicon.rows.fingerprints, "values": lexicon.values}
    other = {c: list(examples(found[c], None)) for c in WEIGHTS}
    for prefix, ranker in (("english", train(english, lexicon)), ("other", train(other, None))):
        arrays |= {f"{prefix}_{name}": getattr(ranker, name) for name in Ranker._fields[:3]}
    save_arrays(MODEL, arrays)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), "--leave-out" in sys.argv)
