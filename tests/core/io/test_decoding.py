import random
from pathlib import Path

import pytest

import segkit

SAMPLES = Path(__file__).parents[2] / "samples" / "failing"
SPEECH = {
    "cp1252": "Zwei größere Scheiben sind gesprungen. Der Glaser käme früh, für die Töpfe.",
    "cp1251": "Сначала обсудим крышу теплицы, потом семена и расписание полива на лето.",
    "gb18030": "我们先讨论温室的屋顶，然后再说种子和夏天浇水的安排，最后看看预算还剩多少。",
    "shift_jis": "まず温室の屋根について話し、それから種と夏の水やりの予定を決めましょう。",
}


@pytest.mark.parametrize(
    ("name", "words"), [("one_bad_byte_zh.srt", "的"), ("whisper_cpp_stray_byte.vtt", "größere")]
)
def test_one_bad_byte_costs_one_character_and_gives_a_note(name, words):
    transcript = segkit.read(SAMPLES / name)
    speech = " ".join(utterance.text for utterance in transcript.utterances)
    assert (words in speech, speech.count("\ufffd")) == (True, 1)
    assert sum("1 damaged character" in note for note in transcript.notes) == 1


@pytest.mark.parametrize("text", SPEECH.values())
def test_a_stray_byte_anywhere_leaves_the_rest_as_it_was(text):
    rng = random.Random(0)
    for _ in range(50):
        at = rng.randrange(len(text))
        data = text[:at].encode() + bytes([rng.randrange(0x80, 0x100)]) + text[at:].encode()
        assert segkit.Source.from_bytes(data).text == f"{text[:at]}\ufffd{text[at:]}"


@pytest.mark.parametrize(("encoding", "text"), SPEECH.items())
def test_other_encodings_are_not_taken_for_damaged_utf8(encoding, text):
    for codec in (encoding, "utf-16", "utf-16-le"):
        lines = f"Ann: {text}\n" * 3
        assert segkit.Source.from_bytes(lines.encode(codec)).text == lines


def test_json_is_decoded_as_text_is():
    data = f'{{"text": "{SPEECH["cp1252"]}"}}'.encode("cp1252")
    assert segkit.Source.from_bytes(data).json == {"text": SPEECH["cp1252"]}


def test_a_cut_off_mark_in_english_is_told_from_windows_text():
    assert segkit.Source.from_bytes(b"Ann: It\xe2\x80 leaks.\n").text == "Ann: It\ufffd leaks.\n"
    for text in ("Ann: We met in the café.\n", "Ann: It’s the roof that leaks.\n"):
        assert segkit.Source.from_bytes(text.encode("cp1252")).text == text


@pytest.mark.parametrize(
    ("data", "lines"),
    [(b"a\r\nb\r\n", ["a", "b"]), (b"a\nb", ["a", "b"]), (b"a\n\n", ["a", ""]), (b"", [])],
)
def test_a_final_line_break_adds_no_line(data, lines):
    assert segkit.Source.from_bytes(data).lines() == lines
