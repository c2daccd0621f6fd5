"""Rebuilds the English tagger: `python build_tagger.py CORPORA [CACHE]`.

spaCy's en_core_web_sm parses passages of the training recordings, and a small network learns to
imitate it. First names come from Faker. This needs spacy, en_core_web_sm, faker and torch. The
parses are kept in the file CACHE, if it is named.
"""

import pickle
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from publishers import ENGLISH, PUBLISHERS, bare, recordings

import segkit
from segkit_plugins.languages import english_tagger as tagger
from segkit_plugins.languages.arrays import save_arrays
from segkit_plugins.languages.layout import LOWER, layout_of
from segkit_plugins.languages.vocabulary import Vocabulary

USES = ("NOUN", "PROPN", "ADJ", "VERB", "VBG", "VBN", "ADV", "NUM", "OTHER")
OWN_VECTORS, WIDTH, HIDDEN, PASSES = 700, 16, 48, 5
# A word's uses are stored as whole numbers up to this, which compress well.
LEVELS = 7
PASSAGE_WORDS, RANDOM_WORDS = 40, 100_000


def passages(corpora: Path) -> Iterator[segkit.Document]:
    """A random sample from each publisher, and the passages that bring new words."""
    seen: Counter[str] = Counter()
    for names in PUBLISHERS.values():
        found = [[]]
        for recording in (one for name in names for one in recordings(corpora, name)):
            for utterance in recording.utterances:
                if sum(len(u.text.split()) for u in found[-1]) >= PASSAGE_WORDS:
                    found.append([])
                found[-1].append(utterance)
        random.shuffle(found)
        taken = 0
        for passage in found:
            words = ENGLISH.tokenize(" ".join(utterance.text for utterance in passage))
            if taken < RANDOM_WORDS or sum(seen[w] < 3 for w in words) > len(words) / 40:
                taken += len(words)
                seen.update(words)
                yield segkit.Document(segkit.Transcript(tuple(passage)), ENGLISH)


def word_class(token) -> str:
    """The class of a spaCy token that spans one of our tokens, or its start."""
    after = token.doc[token.i + 1 : token.i + 2].text.replace("’", "'")
    if after[:1] == "'" and not token.whitespace_:
        return "a" if token.dep_ == "poss" else "-"
    modifies = token.dep_ in ("compound", "amod", "nmod") and 0 < token.head.i - token.i < 5
    if token.pos_ == "NUM":
        return "d"
    if token.pos_ in ("NOUN", "PROPN"):
        return "n" if modifies else "e"
    if modifies and token.pos_ in ("ADJ", "VERB"):
        return "a"
    return "g" if token.tag_ == "VBG" else "-"


def parsed(corpora: Path) -> list[tuple]:
    """Each passage's words, looks with and without punctuation, classes and parts of speech."""
    import spacy

    documents = [document for document in passages(corpora) if len(document.words.ids)]
    texts = (layout_of(document).text[:-1].replace("\n", " ") for document in documents)
    parser, found = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"]), []
    for document, parse in zip(documents, parser.pipe(texts, batch_size=64), strict=True):
        layout, words = layout_of(document), [word for line in document.tokens for word in line]
        plain = tagger.looks(layout_of(bare(document)))
        if layout.found.all() and len(plain) == len(words):
            places = np.searchsorted([token.idx for token in parse], layout.starts, "right") - 1
            tokens = [parse[int(place)] for place in places]
            tags = [t.tag_ if t.tag_ in USES else t.pos_ for t in tokens]
            uses = [USES.index(tag if tag in USES else "OTHER") for tag in tags]
            classes = [tagger.CLASSES.index(word_class(token)) for token in tokens]
            found.append((words, tagger.looks(layout), plain, classes, uses))
    return found


def first_names(words: Sequence[str], looks: np.ndarray) -> list[str]:
    """Faker's English first names, except those that the recordings also use as plain words."""
    from faker.providers.person import en, en_GB, en_US

    listed = {name.lower() for one in (en_GB, en_US) for name in one.Provider.first_names}
    listed |= {name.lower() for name in en.Provider.first_names} & set(words)
    is_lower = looks // (2 * len(tagger.GAPS)) == LOWER
    lower, every = Counter(np.array(words, object)[is_lower]), Counter(words)
    return sorted(name for name in listed if name.isalpha() and lower[name] <= 0.2 * every[name])


def levels(counts: torch.Tensor) -> torch.Tensor:
    """Counts of uses as rounded fractions, which are smaller for a word that was seldom seen."""
    return (LEVELS * (counts / (counts.sum(-1, keepdim=True) + 1)).sqrt()).round()


def train(found: list[tuple]) -> dict[str, np.ndarray]:
    """The tagger's arrays."""
    words = [word for passage in found for word in passage[0]]
    looks, plain, classes, uses = (
        torch.tensor(np.concatenate([passage[column] for passage in found]))
        for column in range(1, 5)
    )
    counts, in_phrases = Counter(words), defaultdict(int)
    for word, word_class in zip(words, classes.tolist(), strict=True):
        in_phrases[word] += word_class > 0
    common = [word for word, _ in counts.most_common(OWN_VECTORS)]
    # These never stand in a noun phrase, so the network need not be asked about them.
    closed = [word for word in common if in_phrases[word] < 0.02 * counts[word]]
    rest = sorted(word for word in counts if counts[word] > 1 and not word.isdigit())
    lexicon = list(dict.fromkeys([*closed, *common, *rest]))
    endings = Counter(word[-tagger.ENDING :] for word in counts)
    endings = sorted(ending for ending, count in endings.items() if count >= 12)
    row_of, ending_of = ({w: n for n, w in enumerate(one, 1)} for one in (lexicon, endings))
    rows = torch.tensor([row_of.get(word, 0) for word in words])
    ends = torch.tensor([ending_of.get(word[-tagger.ENDING :], 0) for word in words])
    own = torch.eye(len(USES))[uses] * (rows > 0)[:, None]
    table = torch.zeros(len(lexicon) + 1, len(USES)).index_add_(0, rows, own)
    # A token's own use is left out, as it will be for new speech.
    known = levels(table[rows] - own)
    forgetting = 0.4 / (1 + table.sum(1)[rows] / 100)

    shapes = {
        "by_use": (len(USES), WIDTH),
        "by_ending": (len(endings) + 1, WIDTH),
        "by_word": (OWN_VECTORS + 1, WIDTH),
        "by_look": (tagger.LOOKS, WIDTH),
        "hidden": (len(tagger.WINDOW) * WIDTH, HIDDEN),
        "bias": (HIDDEN,),
        "output": (HIDDEN, len(tagger.CLASSES)),
        "prior": (len(tagger.CLASSES),),
    }
    w = {name: (0.1 * torch.randn(shape)).requires_grad_() for name, shape in shapes.items()}

    def scores(places: torch.Tensor, is_bare: torch.Tensor, forgets: bool) -> torch.Tensor:
        near = places[:, None] + torch.tensor(tagger.WINDOW)
        kept = torch.rand(near.shape) >= forgetting[near] * forgets
        look = torch.where(is_bare[:, None], plain[near], looks[near])
        tokens = known[near] * kept[..., None] / LEVELS @ w["by_use"]
        for name, index in (
            ("by_ending", ends[near]),
            ("by_word", rows[near] * (rows[near] <= OWN_VECTORS) * kept),
            ("by_look", look),
        ):
            tokens = tokens + torch.nn.functional.embedding(index, w[name])
        return (tokens.flatten(1) @ w["hidden"] + w["bias"]).relu() @ w["output"] + w["prior"]

    asked = torch.nonzero((rows == 0) | (rows > len(closed)))[2:-2, 0]
    is_held = asked // 2000 % 30 == 0
    held, asked = asked[is_held], asked[~is_held]
    batches = [b for _ in range(PASSES) for b in asked[torch.randperm(len(asked))].split(512)]
    optimiser = torch.optim.AdamW(w.values(), weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=len(batches))
    for batch in batches:
        optimiser.zero_grad()
        guessed = scores(batch, torch.rand(len(batch)) < 0.2, True)
        torch.nn.functional.cross_entropy(guessed, classes[batch]).backward()
        optimiser.step()
        schedule.step()
    for is_bare in (False, True):
        guessed = scores(held, torch.full(held.shape, is_bare), False).argmax(1)
        agreed = (guessed == classes[held]).float().mean()
        print(f"{len(words):,} words; agreement {agreed:.3f}, {is_bare=}")

    # Weights are rounded so that the file compresses.
    arrays = {name: (weights.detach() * 256).round().numpy() / 256 for name, weights in w.items()}
    return arrays | {
        "by_use": arrays["by_use"] / LEVELS,
        "uses": levels(table).numpy().astype(np.uint8),
        "closed": np.array(len(closed) + 1),
        "words": Vocabulary(lexicon).fingerprints(),
        "endings": Vocabulary(endings).fingerprints(),
        "names": Vocabulary(first_names(words, looks.numpy())).fingerprints(),
    }


def main(corpora: Path, cache: Path | None = None) -> None:
    """Parse, train and save."""
    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    found = pickle.loads(cache.read_bytes()) if cache and cache.exists() else parsed(corpora)
    if cache:
        cache.write_bytes(pickle.dumps(found))
    save_arrays(tagger.MODEL, train(found))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
