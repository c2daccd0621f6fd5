"""Every sample through the command, and properties that hold for any text or document."""

import io
import json
import random
import textwrap

import pytest

import segkit
from documents import SAMPLES, read, source, turns, word_file, words

EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))
READABLE = sorted(name for name in EXPECTED if not name.endswith((".rttm", ".TextGrid", ".eaf")))
TEXTS = [name for name in READABLE if name.endswith(".txt")]


def check(lines, expected):
    assert [word for line in lines for word in line["text"].split()] == expected["words"]
    assert sorted({line["speaker"] for line in lines if "speaker" in line}) == expected["speakers"]
    ends = [line["end"] for line in lines if "end" in line]
    assert lines[0].get("start") == pytest.approx(expected["first_start"], abs=0.001)
    assert max(ends, default=None) == pytest.approx(expected["last_end"], abs=0.001)


@pytest.mark.parametrize("suffix", ["", ".txt", ".md", ".vtt", ".json", ".srt", ".docx"])
@pytest.mark.parametrize("name", READABLE)
def test_a_sample_under_any_name(name, suffix, cli, tmp_path):
    path = tmp_path / f"talk{suffix}"
    path.write_bytes((SAMPLES / name).read_bytes())
    check(cli("convert", path).lines, EXPECTED[name])


@pytest.mark.parametrize("name", READABLE)
def test_a_sample_on_standard_input(name, cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO((SAMPLES / name).read_bytes())))
    check(cli("convert", "-").lines, EXPECTED[name])


@pytest.mark.parametrize("name", READABLE)
def test_the_suffix_does_not_choose_the_reader(name):
    assert segkit.read(SAMPLES / name).utterances == read((SAMPLES / name).read_bytes()).utterances


@pytest.mark.parametrize("name", TEXTS)
def test_untidy_text_reads_as_clean_text(name):
    text = (SAMPLES / name).read_text("utf-8")
    for content in (
        text.replace("\n", "\r\n").encode("utf-16"),
        text.replace("\n", "\r").encode("utf-8-sig"),
        text.replace("\n", " \t\n\n"),
        "\x1b[32m" + text.replace("\n", "\u200b\n"),
        f"\n\nWeekly meeting\n\n{text}".rstrip(),
        word_file(*text.split("\n")),
    ):
        assert read(content).utterances == read(text).utterances


FORMS = [
    "{name}: {said}\n",
    "**{name}:** {said}\n\n",
    "[{time}] {name}: {said}\n",
    "{name} ({time}):\n{said}\n\n",
    "[{name}] {time}\n{said}\n\n",
    "{name}  {time}  \n{said}\n\n",
    "{name}    {time}    {said}\n",
    "{time}\n \n{name}: {said}\n",
    "[{time}.000 --> {time}.500]  {name}: {said}\n",
]
NAMES = ["Ann Lee", "Bo", "Dr. Zoë Ng", "Lee, Cy", "Speaker 2", "林晓岚", "dee_9"]
WORDS = (
    "the roof leaks, we said 85 e.g. it's a/b 50% café 茶园 (so) well-known ok? yes. I 3.5".split()
)


@pytest.mark.parametrize("form", FORMS)
def test_no_word_is_lost_doubled_or_moved(form):
    generator = random.Random(form)
    for _ in range(40):
        cast = generator.sample(NAMES, generator.randint(2, 4))
        spoken = [
            (
                name,
                " ".join(["Now", *generator.choices(WORDS, k=generator.randint(0, 60)), "done."]),
            )
            for name in cast * generator.randint(2, 4)
        ]
        width = generator.choice([70, 1000])
        text = "".join(
            form.format(
                name=name,
                said=textwrap.fill(said, width, break_on_hyphens=False),
                time=f"00:{index:02}:07",
            )
            for index, (name, said) in enumerate(spoken)
        )
        assert turns(read(text)) == spoken, text


def test_prose_loses_no_word():
    generator = random.Random(1)
    for _ in range(200):
        paragraphs = [
            " ".join(["Now", *generator.choices(WORDS, k=generator.randint(0, 90)), "done."])
            for _ in range(generator.randint(1, 5))
        ]
        width = generator.randint(30, 200)
        text = "\n\n".join(textwrap.fill(p, width, break_on_hyphens=False) for p in paragraphs)
        assert words(read(text)) == text.split(), text


PARTS = [
    *[
        "\n",
        "\n",
        "\n\n",
        " ",
        "  ",
        "\t",
        ": ",
        "：",
        "Ann",
        "Bo Lee",
        "the roof.",
        "**",
        "_",
        "# ",
    ],
    *["[", "]", "(", ")", "0:03", "00:01:02", "99:99", " PM", " --> ", "- ", "|", "---", "=" * 10],
    *["```", "<!--", "-->", "\\", "<b>", "Transcript", "Agenda", "Date: ", "Speaker 1", "\x00"],
]


@pytest.mark.parametrize("reader", [None, "text", "meet", "teams", "choi", "whisper-console"])
def test_damaged_input_is_read_or_refused(reader):
    generator = random.Random(reader or "")
    samples = [(SAMPLES / name).read_text("utf-8") for name in TEXTS]
    recognisers = [segkit.build(segkit.CorpusReader, name) for name in ("text", "otter", "meet")]
    outcomes = set()
    for _ in range(400):
        text = generator.choice(["", "", *samples])
        for _ in range(generator.randint(1, 40)):
            at = generator.randint(0, len(text))
            text = text[:at] + generator.choice(PARTS) + text[at + generator.choice([0, 0, 9]) :]
        if generator.random() < 0.2:
            text += generator.choice(["\n00:00:01\nA: b", "\n==========", "\n[0.0s -> 1.0s] a"])
        assert all(0 <= one.recognises(source(text)) <= 1 for one in recognisers)
        try:
            times = [u.start for u in read(text, reader).utterances if u.start is not None]
            assert times == sorted(times), text
            outcomes.add("read")
        except segkit.InputError as error:
            assert str(error).startswith("talk")
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("name", [name for name in READABLE if name.endswith(".docx")])
def test_a_damaged_word_file_is_read_whole_or_refused(name):
    generator, data = random.Random(name), (SAMPLES / name).read_bytes()
    outcomes = set()
    for _ in range(60):
        at = generator.choice([generator.randrange(len(data)), -generator.randrange(2, 1200)])
        try:
            transcript = read(data[:at] + generator.randbytes(1) + data[at + 1 :])
        except segkit.InputError as error:
            assert str(error).startswith("talk")
            outcomes.add("refused")
        else:
            assert words(transcript) == EXPECTED[name]["words"]
            outcomes.add("read")
    assert outcomes == {"read", "refused"}
