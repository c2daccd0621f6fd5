# ruff: noqa: E501
import pytest

import segkit
from segkit_plugins.languages.phrases import phrases
from segkit_plugins.languages.snowball import NAMES

SAMPLES = {
    "en": "So the next item is the budget. We have spent more than we planned, and I would like to know why.",
    "de": "Der nächste Punkt ist das Budget. Wir haben mehr ausgegeben als geplant, und ich möchte wissen, warum.",
    "es": "El siguiente punto es el presupuesto. Hemos gastado más de lo previsto y me gustaría saber por qué.",
    "fr": "Le point suivant est le budget. Nous avons dépensé plus que prévu et je voudrais savoir pourquoi.",
    "it": "Il prossimo punto è il bilancio. Abbiamo speso più del previsto e vorrei sapere perché non va bene.",
    "pt": "O próximo ponto é o orçamento. Nós gastamos mais do que o previsto e eu não sei muito bem porquê.",
    "nl": "Het volgende punt is de begroting. We hebben meer uitgegeven dan gepland en ik wil weten waarom.",
    "ru": "Следующий пункт — это бюджет. Мы потратили больше, чем планировали, и я хочу знать почему.",
    "hi": "अगला विषय बजट है। हमने योजना से अधिक खर्च किया है और मैं जानना चाहता हूँ कि ऐसा क्यों हुआ।",
    "zh": "下一个议题是预算。我们的 budget 花得比计划多，我想知道为什么。",
}  # fmt: skip
UNLISTED = [
    "次の議題は予算です。計画よりも多く使ったので、その理由を知りたいです。",
    "หัวข้อต่อไปคืองบประมาณ เราใช้จ่ายมากกว่าที่วางแผนไว้",
    "다음 안건은 예산입니다. 계획보다 많이 썼는데 이유를 알고 싶습니다.",
]


def detected(text):
    return segkit.segment([text], segmenter="none").config["language"]["name"]


@pytest.mark.parametrize("code", SAMPLES)
def test_language_is_detected(code):
    assert detected(SAMPLES[code]) == code


@pytest.mark.parametrize("text", UNLISTED)
def test_any_other_is_neutral(text):
    assert detected(text) == "neutral"


@pytest.mark.parametrize(
    ("code", "text", "tokens"),
    [
        ("en", "We’re on O'Neil's v2_plan.", ["we're", "on", "o'neil's", "v2", "plan"]),
        ("hi", "अगला विषय है।", ["अगला", "विषय", "है"]),
        ("tr", "İstanbul'da", ["istanbul", "da"]),
        ("zh", "我们的预算，OK。", ["我们", "的", "预算", "ok"]),
        ("neutral", "予算案のチェック 2回", ["予算", "算案", "の", "チェック", "2", "回"]),
        ("neutral", "เราใช้", ["เราใช้"]),
    ],
)
def test_tokens(code, text, tokens):
    assert segkit.build(segkit.Language, code).tokenize(text) == tokens


@pytest.mark.parametrize("code", NAMES)
def test_every_snowball_language_stems(code):
    assert len(segkit.build(segkit.Language, code).stem(["a", "b"])) == 2


def test_stems_join_forms_of_a_word():
    assert len(set(segkit.build(segkit.Language, "de").stem(["haus", "häuser", "hauses"]))) == 1


def test_regional_tag_names_its_language_and_an_unknown_one_suggests_neutral():
    assert segkit.segment(["olá"], language="pt-BR").config["language"]["name"] == "pt"
    with pytest.raises(segkit.OptionError, match="'neutral' suits"):
        segkit.segment(["hello"], language="xx")


def test_script_without_spaces_is_segmented():
    first = [
        "予算案の支出と収入を確認します。",
        "支出が収入を超えた予算です。",
        "収入と予算の報告です。",
    ]
    second = ["採用面接の候補者を紹介します。", "候補者の面接は来週です。", "採用は面接の後です。"]
    result = segkit.segment(first * 12 + second * 12)
    assert result.boundaries == pytest.approx([36], abs=1)


def test_phrase_patterns():
    assert phrases("a|b c?; d") == ("a c", "a", "b c", "b", "d")
