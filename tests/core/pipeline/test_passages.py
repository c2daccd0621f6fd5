import pytest

import segkit

ENGLISH = [
    "So the first thing that we have to talk about is the film on the war.",
    "It is about a man who would rather die than give up his hat.",
    "I think that we should show it in the hall, if we can get the projector.",
    "Yes, and then we could have a talk about the war with the people who were there.",
] * 3
OTHERS = {
    "de": (
        [
            "Und dann müssen wir noch über die Küche sprechen, weil sie nicht sauber war.",
            "Ja, das hat mir die Hausmeisterin auch schon gesagt, und sie hat ja recht.",
            "Wir können die Küche doch jeden Freitag putzen, wenn alle da sind.",
            "Das ist eine gute Idee, dann machen wir das so mit der Küche.",
        ],
        "küche",
        {"die", "war", "hat", "und", "nicht"},
    ),
    "es": (
        [
            "Y ahora tenemos que hablar de la cocina, porque no estaba muy limpia.",
            "Sí, eso es lo que me ha dicho el portero, y creo que tiene razón.",
            "Podemos limpiar la cocina todos los viernes, cuando estemos todos aquí.",
        ],
        "cocina",
        {"que", "la", "porque", "todos"},
    ),
    "zh": (
        ["我们现在来谈一下厨房的问题，因为厨房不是很干净，所以大家都不太高兴。"] * 5,
        "厨房",
        {"我们", "的"},
    ),
}


def content_words(document, first, last):
    words = document.words
    ids = words.ids[words.offsets[first] : words.offsets[last]]
    return {words.vocabulary[number] for number in ids[document.is_content[ids]]}


@pytest.mark.parametrize("code", OTHERS)
def test_each_passage_has_the_stop_words_of_its_own_language(code):
    passage, subject, stop_words = OTHERS[code]
    document = segkit.segment(ENGLISH + passage + ENGLISH).document
    start, end = len(ENGLISH), len(ENGLISH) + len(passage)
    codes = [segkit.name_of(language) for language in document.passages]
    assert codes == ["en"] * start + [code] * len(passage) + ["en"] * start
    assert subject in content_words(document, start, end)
    assert not stop_words & content_words(document, start, end)
    assert {"war", "die", "hat"} <= content_words(document, 0, start)
    joined = segkit.Document.joined([document, document])
    assert content_words(joined, start, end) == content_words(document, start, end)


def test_one_language_or_a_named_one_has_no_passages(example):
    assert segkit.segment(example).document.passages == ()
    assert segkit.segment(ENGLISH + OTHERS["de"][0], language="en").document.passages == ()
