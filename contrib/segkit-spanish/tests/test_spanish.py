import numpy as np
import pytest

import segkit

SPANISH = segkit.build(segkit.Language, "spanish")
WITH_TRANSITIONS = segkit.build(segkit.Language, "spanish:with_transitions=true")
MEETING = [
    "El tejado del almacén gotea desde que empezaron las lluvias.",
    "El albañil dice que hay que cambiar todas las tejas del lado norte antes del invierno.",
    "¿Alguna otra pregunta?",
    "Pasamos al siguiente punto, que es la fiesta del barrio y el dinero que nos queda para ella.",
    "La orquesta cobra lo mismo que el año pasado y trae su propio equipo de sonido.",
    "Las mesas las presta el colegio si las devolvemos limpias el lunes por la mañana.",
]


def values(feature, lines, language=SPANISH):
    document = segkit.Document(segkit.Transcript(lines), language)
    return segkit.build(segkit.Feature, feature).values(document)


@pytest.mark.parametrize(
    ("lines", "language"),
    [
        (MEETING, "spanish"),
        (["The roof of the store has been leaking, and we should ask them to mend it."], "en"),
        (["O telhado do armazém não está bom, e nós já falámos com ele sobre isso ontem."], "pt"),
        (["La teulada del magatzem és molt vella i nosaltres hem de parlar amb ell d'això."], "ca"),
        (["Zork blen frap."], "neutral"),
    ],
)
def test_it_is_detected_in_place_of_es_and_of_no_other_language(lines, language):
    assert segkit.name_of(segkit.segment(lines, segmenter="none").document.language) == language


def test_es_can_still_be_chosen():
    result = segkit.segment(MEETING, segmenter="none", language="es")
    assert result.document.language.cue_phrases == ()


def test_every_list_is_spelt_as_the_tokenizer_spells():
    roles = WITH_TRANSITIONS.transitions.values()
    for phrase in (*SPANISH.fillers, *SPANISH.cue_phrases, *(p for role in roles for p in role)):
        assert " ".join(SPANISH.tokenize(phrase)) == phrase


def test_the_roles_are_those_that_the_shipped_model_knows():
    english = segkit.build(segkit.Language, "en")
    assert set(WITH_TRANSITIONS.transitions) == set(english.transitions)


def test_transitions_peak_where_the_chair_moves_on():
    assert np.argmax(values("transitions", MEETING, WITH_TRANSITIONS)) == 3
    assert not values("transitions", MEETING, segkit.build(segkit.Language, "es")).any()


def test_transitions_are_left_out_by_default():
    assert not SPANISH.transitions
    assert values("transitions", MEETING).tolist() == [0, 0, 0, 1, 0, 0]


def test_cues_count_with_or_without_accents():
    lines = ["Por último, las cuentas.", "por ultimo las cuentas", "Las cuentas, por último."]
    assert values("cue-phrases:window=0w", lines).tolist() == [1, 1, 0]


def test_fillers_are_not_content_and_words_are_stemmed():
    document = segkit.Document(segkit.Transcript(["Ajá, ehm, vale: tejado, tejados."]), SPANISH)
    assert document.content.ids.tolist() == [0, 0]
