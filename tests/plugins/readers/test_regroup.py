import random

import attrs
import pytest

from segkit import Utterance
from segkit_plugins.readers.regroup import MAX_WORDS, regroup


def texts(*pieces):
    return [u.text for u in regroup(pieces).utterances]


@pytest.mark.parametrize(
    "marked",
    [
        "It broke. |Why? |No idea! |Fine.",
        "Ask Dr. Lee or J. R. Hale, e.g. at 3.30 p.m. on Friday. |Thanks.",
        "We chose plan B. |Then came cups, mugs etc. |The rest is in Fig. 3. |No. |Really.",
        "Wir öffnen z. B. am 3. Mai. |Gut.",
        '"Really?" she asked. |"Yes." |Well... maybe… |No.',
        "it costs 85 pounds . |so we wait .",
        "1. Open the kiln. |2. Load it.",
        "Il dit « oui. » |Bien.",
        "水管漏了。|修好了吗？|“好了。”|是吗?|对",
        "はい。|次の議題です！|どうぞ",
        "यह ठीक है। |आगे चलें। |هل انتهينا؟ |نعم",
    ],
)
def test_sentences(marked):
    assert texts(Utterance(marked.replace("|", ""))) == [s.strip() for s in marked.split("|")]


def test_a_sentence_end_inside_a_caption_opens_an_utterance():
    pieces = [Utterance("That is", 0, 1), Utterance("all. Next", 1, 2.8), Utterance("item.", 3, 4)]
    assert regroup(pieces).utterances == [
        Utterance("That is all.", 0, 2, end_estimated=True),
        Utterance("Next item.", 2, 4, start_estimated=True),
    ]


def test_speakers_and_long_pauses_part_fragments():
    pieces = [("a", 0, 1, "X"), ("b", 1.2, 2, "X"), ("c", 4, 5, "X"), ("d", 5, 6, "Y")]
    assert texts(*(Utterance(*piece) for piece in reversed(pieces))) == ["a b", "c", "d"]


def test_an_estimated_time_is_no_pause():
    assert texts(Utterance("a", 0, 1, end_estimated=True), Utterance("b", 9, 10)) == ["a b"]


def test_unpunctuated_words_are_cut_at_pauses():
    starts = [0.3 * i + 0.5 * (i >= 13) + 0.5 * (i >= 41) for i in range(60)]
    found = texts(*(Utterance("word", start, start + 0.3) for start in starts))
    assert [len(text.split()) for text in found] == [13, 28, 19]


def test_or_else_into_even_runs():
    assert [len(text.split()) for text in texts(Utterance("word " * 88))] == [22] * 4
    assert texts(Utterance("水" * 200)) == ["水" * 40] * 5


def test_missing_times():
    pieces = [Utterance("Aaa. Bbb.", 0), Utterance("Ccc.", speaker="X"), Utterance("Ddd. Eee.", 15)]
    found = regroup(pieces).utterances
    assert [u.start for u in found] == [0, 5, 10, 15, 15.333]
    assert [u.start_estimated for u in found] == [False, True, True, False, True]
    assert {u.end for u in found} == {None}
    assert regroup([Utterance("Go. Stop.")]).utterances == [Utterance("Go."), Utterance("Stop.")]


def test_breaks():
    pieces = [Utterance(text) for text in ["One. Two", "three", " ", "four", "five", ""]]
    utterances, breaks = regroup(pieces, [0, 2, 3, 5, 6])
    assert [u.text for u in utterances] == ["One.", "Two three", "four five"]
    assert breaks == [0, 2, 2, 3, 3]
    assert regroup([], [0]) == ([], [0])


def random_pieces(rng):
    timed, ended, marks = rng.choice([0, 0.5, 1]), rng.choice([0, 0.5, 1]), rng.choice([0, 0.2])
    for index in range(rng.randint(0, 25)):
        count = rng.choice([0, 1, 1, 5, 90])
        words = [f"W{index}x{i}" + "." * (rng.random() < marks) for i in range(count)]
        start = rng.uniform(0, 30)
        yield Utterance(
            rng.choice([" ", "\n "]).join(words),
            start if rng.random() < timed else None,
            start + rng.uniform(0, 5) if rng.random() < ended else None,
            rng.choice(["A", "A", "A", "B", None]),
        )


def test_random_pieces():
    rng = random.Random(0)
    for _ in range(600):
        pieces = list(random_pieces(rng))
        marked = [i for i, piece in enumerate(pieces) if piece.text and rng.random() < 0.2]
        found, breaks = regroup(pieces, marked)

        groups = [(-1, [])]
        for piece in pieces:
            if piece.start is not None:
                groups.append((piece.start, []))
            groups[-1][1].extend((piece.speaker, word) for word in piece.text.split())
        expected = [pair for _, group in sorted(groups) for pair in group]
        assert [(u.speaker, word) for u in found for word in u.text.split()] == expected
        assert all(0 < len(u.text.split()) <= MAX_WORDS for u in found)
        assert [found[i].text.split()[0] for i in breaks] == [
            pieces[i].text.split()[0] for i in marked
        ]

        starts = [u.start for u in found if u.start is not None]
        assert starts == sorted(starts)
        assert {u.start for u in found if not u.start_estimated} <= {
            None,
            *(p.start for p in pieces),
        }
        assert {u.end for u in found if not u.end_estimated} <= {None, *(p.end for p in pieces)}

        swap = {"A": "Zed", "B": "", None: None}
        renamed = regroup([attrs.evolve(p, speaker=swap[p.speaker]) for p in pieces], marked)
        assert renamed.utterances == [attrs.evolve(u, speaker=swap[u.speaker]) for u in found]
