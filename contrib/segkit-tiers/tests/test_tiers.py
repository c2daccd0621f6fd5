"""praatio and pympi write the test files, so no test shares the readers' idea of the formats."""

import json
import random
from pathlib import Path

import pympi
import pytest
from praatio import textgrid

import segkit

SAMPLES = Path(__file__).parents[3] / "tests" / "samples"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))
PRAAT, ELAN = "praat_utf16_german.TextGrid", "elan.eaf"
TEXTS = {PRAAT: (SAMPLES / PRAAT).read_text("utf-16"), ELAN: (SAMPLES / ELAN).read_text("utf-8")}
FORMS = ("long_textgrid", "short_textgrid", "elan")


def rows(transcript):
    return [(u.speaker, u.start, u.end, u.text) for u in transcript.utterances]


def read(text, encoding="utf-8", **options):
    return segkit.read(segkit.Source.from_bytes(text.encode(encoding), "file"), **options)


def written(folder, tiers, form="long_textgrid"):
    path = folder / "file"
    if form == "elan":
        file = pympi.Eaf()
        for name, entries in tiers.items():
            file.add_tier(name)
            for start, end, text in entries:
                file.add_annotation(name, round(start * 1000), round(end * 1000), text)
        file.to_file(path)
    else:
        grid = textgrid.Textgrid()
        for name, entries in tiers.items():
            grid.addTier(textgrid.IntervalTier(name, entries, 0, 1000))
        grid.save(str(path), form, True)
    return path


@pytest.mark.parametrize("name", TEXTS)
def test_samples(name):
    transcript, expected = segkit.read(SAMPLES / name), EXPECTED[name]
    assert sorted(transcript.speakers) == expected["speakers"]
    assert " ".join(u.text for u in transcript.utterances).split() == expected["words"]
    assert transcript.utterances[0].start == pytest.approx(expected["first_start"])
    assert max(u.end for u in transcript.utterances) == pytest.approx(expected["last_end"])
    assert "left out the tiers" in transcript.notes[0]


def test_no_other_file_is_claimed():
    sources = [segkit.Source.from_path(path) for path in (SAMPLES, *SAMPLES.iterdir())]
    talk = b'A: It opens with\nFile type = "ooTextFile" "TextGrid" or <ANNOTATION_DOCUMENT>.'
    sources.append(segkit.Source.from_bytes(talk))
    for name, sample in (("textgrid", PRAAT), ("elan", ELAN)):
        reader = segkit.build(segkit.CorpusReader, name)
        assert [Path(s.name).name for s in sources if reader.recognises(s)] == [sample]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(5))
def test_what_the_libraries_write_is_read_back(tmp_path, form, seed):
    rng, tiers, expected = random.Random(seed), {}, []
    awkward = ['"quoted"', "item [2]:", "a\nb", "R&D <5", "xmin = 3", '"IntervalTier"', "é 茶"]
    for turn in range(30):
        speaker, start = rng.choice(["A", 'B "b"', "Ç"]), 5 * turn + rng.randrange(8) / 8
        text = f"We said {rng.choice(awkward)} there"
        tiers.setdefault(speaker, []).append((start, start + 2, text))
        expected.append((speaker, start, start + 2, " ".join(text.split())))
    assert rows(segkit.read(written(tmp_path, tiers, form))) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_resaved_textgrid(encoding):
    text = TEXTS[PRAAT].replace("\n", "\r\n").replace("= 2.4 ", "= 24e-1 ! a comment").rstrip()
    assert rows(read(text, encoding)) == rows(segkit.read(SAMPLES / PRAAT))


def test_a_time_before_zero_keeps_its_sign():
    assert read(TEXTS[PRAAT].replace("xmin = 2.4 ", "xmin = -2.4 ")).utterances[0].start == -2.4


@pytest.mark.parametrize("name", TEXTS)
def test_a_file_that_is_cut_off_is_refused(name):
    text = TEXTS[name].rstrip()
    for size in range(400, len(text), 53):
        with pytest.raises(segkit.InputError, match=r"file, line \d+"):
            read(text[:size])


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (PRAAT, "xmax = 6.74", "xmax = 6:7x", r"line 21: expected a time in seconds, not '6:7x'"),
        (PRAAT, "xmax = 6.74", "xmax = 1", r"line 22: the end .* is before the start"),
        (PRAAT, '""länger', '"länger', r"line 38: expected text in quotes"),
        (PRAAT, "size = 4", "size = 2", r"goes on after its last tier"),
        (ELAN, '"5800"', '"5.8s"', r"line 6: '5.8s' is not a time"),
        (ELAN, '"5800"', '"1"', r"line \d+: the end .* is before the start"),
        (ELAN, 'REF2="ts2"', 'REF2="ts0"', r"line \d+: has no time slot 'ts0'"),
        (ELAN, 'ANNOTATION_REF="a1"', 'ANNOTATION_REF="a0"', "has no annotation 'a0'"),
        (ELAN, 'ANNOTATION_REF="a1"', 'ANNOTATION_REF="a99"', "in a circle"),
        (ELAN, "milliseconds", "PAL-frames", "line 3: counts PAL-frames"),
        (ELAN, "?>", '?><!DOCTYPE ANNOTATION_DOCUMENT [<!ENTITY a "b">]>', "uses XML entities"),
        (ELAN, "Ivo Penhallick", "Marisol Thackwray", "belong to one speaker"),
    ],
)
def test_bad_files(name, old, new, message):
    with pytest.raises(segkit.InputError, match=message):
        read(TEXTS[name].replace(old, new, 1))


def test_a_binary_textgrid_says_what_to_do():
    with pytest.raises(segkit.InputError, match="Save as text file"):
        read("ooBinaryFile\x08TextGrid\0\0\0\0")


def test_tiers_by_name_or_pattern():
    assert read(TEXTS[PRAAT], reader="textgrid:tiers=J*").speakers == ("Jörg Wölkenstedt",)
    assert len(read(TEXTS[ELAN], reader="elan:tiers=tx@S1+tx@S3").speakers) == 2
    remarks = read(TEXTS[ELAN], reader="elan:tiers=remark@S1")
    assert rows(remarks) == [("Marisol Thackwray", 1.8, 5.8, "points upward")]
    with pytest.raises(segkit.InputError, match="has no tier 'tx'; choose among 'tx@S1'"):
        read(TEXTS[ELAN], reader="elan:tiers=tx")


def test_an_aligners_words_become_each_speakers_sentences(tmp_path):
    tiers = {
        "A - words": [(0, 0.5, "the"), (0.5, 1, "kiln"), (1, 1.2, "sp"), (1.2, 2, "cracked")],
        "A - phones": [(0, 0.2, "DH"), (0.2, 0.5, "AH0")],
        "B - words": [(0.4, 0.8, "oh"), (0.8, 1.1, "no")],
    }
    expected = [("A", 0, 2, "the kiln cracked"), ("B", 0.4, 1.1, "oh no")]
    assert rows(segkit.read(written(tmp_path, tiers))) == expected


@pytest.mark.parametrize("form", FORMS)
def test_a_translation_is_not_taken_for_a_speaker(tmp_path, form):
    path = written(tmp_path, {"de": [(1, 3, "Guten Tag.")], "en": [(1, 3, "Good day.")]}, form)
    with pytest.raises(segkit.InputError, match=r"cover the same time.*:tiers=NAME"):
        segkit.read(path)
    reader = "elan" if form == "elan" else "textgrid"
    assert rows(segkit.read(path, reader=f"{reader}:tiers=en")) == [("en", 1, 3, "Good day.")]


def test_speech_below_a_tier_of_sentence_numbers(tmp_path):
    file = pympi.Eaf()
    file.add_linguistic_type("parts", "Symbolic_Subdivision", timealignable=False)
    file.add_tier("ref@A", part="A")
    file.add_tier("tx@A", "parts", "ref@A")
    file.add_annotation("ref@A", 1000, 3000, "story.001")
    file.add_ref_annotation("tx@A", "ref@A", 2000, "Good")
    file.add_ref_annotation("tx@A", "ref@A", 2000, "day.", prev=f"a{file.maxaid}")
    words = file.tiers["tx@A"][1]
    first = next(iter(words))
    words[first] = words.pop(first)  # The links give the order, not the places in the file.
    file.to_file(tmp_path / "file")
    with pytest.raises(segkit.InputError, match="no tier is plainly speech"):
        segkit.read(tmp_path / "file")
    transcript = segkit.read(tmp_path / "file", reader="elan:tiers=tx@*")
    assert rows(transcript) == [("A", 1, 3, "Good day.")]


def test_slots_without_a_time_lose_no_word():
    text = TEXTS[ELAN].replace(' TIME_VALUE="5800"', "").replace(' TIME_VALUE="10400"', "")
    first, _, third, *_ = utterances = read(text).utterances
    assert " ".join(u.text for u in utterances).split() == EXPECTED[ELAN]["words"]
    assert (first.end, third.start, third.start_estimated) == (None, 9.76, True)
