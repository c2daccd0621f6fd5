"""The text and Word files that products write."""

import pytest

import segkit
from documents import SAMPLES, read, source, starts, topics, turns, word_file, word_xml

TURNS = [("Ann Lee", "We start with the roof."), ("bo_92", "It leaks."), ("Ann Lee", "Fix it.")]


def test_zoom_counts_from_the_first_caption_and_past_midnight():
    times = ["23:59:58", "23:59:58", "00:00:04"]
    text = "\n".join(
        f"[{n}] {time}\n{said}\n" for time, (n, said) in zip(times, TURNS, strict=True)
    )
    for spelling in (text, text.replace("\n\n", "\n"), f"Roof meeting\n\n{text}"):
        assert turns(read(spelling)) == TURNS
        assert starts(read(spelling)) == [0, 0, 6]


def test_zoom_names_can_be_anything():
    transcript = read("[Ann [she] | Acme: Ops] 11:59:59 AM\n10:30\n\n[] 12:00:01 PM\nBo: yes.\n")
    assert turns(transcript) == [("Ann [she] | Acme: Ops", "10:30"), (None, "Bo: yes.")]
    assert starts(transcript) == [0, 2]


def test_otter_with_a_summary_nameless_turns_and_speech_that_is_a_time():
    blocks = ["Roof", "SUMMARY KEYWORDS\nroof, leak", "Ann Lee  0:03  \nWhen?", "Bo  0:05  \n21:40"]
    blocks += ["0:09  \nToo late.", "Ann Lee  1:00:09  \nThen say  9:15", "Transcribed by otter.ai"]
    expected = [("Ann Lee", "When?"), ("Bo", "21:40"), (None, "Too late.")]
    text = "\n\n".join(blocks)
    for content in (text, word_file(*text.split("\n"))):
        transcript = read(content)
        assert turns(transcript) == [*expected, ("Ann Lee", "Then say 9:15")]
        assert starts(transcript) == [3, 5, 9, 3609]
        assert "Roof" in transcript.notes[0] and "otter.ai" in transcript.notes[1]


def test_otter_without_names():
    transcript = read("0:03  \nHello.\n\n0:09  \nThe roof.\n\nTranscribed by https://otter.ai\n")
    assert (turns(transcript), starts(transcript)) == ([(None, "Hello. The roof.")], [3, 9])


def test_a_turn_listed_late_is_sorted_but_a_restarted_clock_keeps_the_order():
    late = read("Ann  0:10\nOne.\n\nBo  0:08\nTwo.\n\nAnn  0:20\nThree.\n")
    assert [text for _, text in turns(late)] == ["Two.", "One. Three."]
    joined = read("Ann  0:10\nOne.\n\nBo  9:00\nTwo.\n\nAnn  9:30\nThree.\n\nBo  0:20\nFour.\n")
    assert [text for _, text in turns(joined)] == ["One.", "Two.", "Three.", "Four."]
    assert starts(joined) == [10, 540, 570] and "out of order" in joined.notes[0]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("zoom_saved_captions.txt", "14:59:53", "14:5x:53", "line 7: broken"),
        ("zoom_saved_captions.txt", "14:59:53", "14:79:53", "line 7: '14:79:53' is not a clock"),
        ("otter.txt", "28:12", "28:", "line 10: broken"),
    ],
)
def test_a_broken_header_is_an_error(name, old, new, message):
    with pytest.raises(segkit.InputError, match=f"talk, {message}"):
        read((SAMPLES / name).read_text("utf-8").replace(old, new))


@pytest.mark.parametrize("name", ["zoom_saved_captions.txt", "otter.txt"])
def test_a_file_cut_in_a_header_is_an_error_or_has_a_note(name):
    blocks = (SAMPLES / name).read_text("utf-8").split("\n\n")
    header = blocks[6].partition("\n")[0].strip()
    for size in range(1, len(header) + 1):
        try:
            said = " ".join(read("\n\n".join([*blocks[:6], header[:size]])).notes)
        except segkit.InputError as error:
            said = str(error)
        assert "truncated" in said, header[:size]


def test_teams_drops_its_own_rows_in_any_language():
    paragraphs = [f"**\n{name}   **0:0{i}\n{said}" for i, (name, said) in enumerate(TURNS)]
    start, stop = "**\nAnn Lee **hat die Transkription gestartet", "**\nAnn Lee **hat sie beendet."
    transcript = read(
        word_file("**Dach**", start, *paragraphs[:2], stop, start, paragraphs[2], stop)
    )
    assert (turns(transcript), starts(transcript)) == (TURNS, [0, 1, 2])


def test_teams_speech_that_looks_like_a_header_stays():
    transcript = read(word_file("**\nAnn   **0:04\nWhen?\n9:30\nBo started transcription"))
    assert turns(transcript) == [("Ann", "When? 9:30 Bo started transcription")]


@pytest.mark.parametrize("container", ["paragraphs", "lines", "text"])
def test_legacy_teams(container):
    cues = [
        f"0:0:{3 * i}.90 --> 0:0:{3 * i + 2}.250\n{n}\n{said}" for i, (n, said) in enumerate(TURNS)
    ]
    text = "\n".join(cues)
    content = {"paragraphs": word_file(*cues), "lines": word_file(*text.split("\n")), "text": text}
    transcript = read(content[container])
    assert (turns(transcript), starts(transcript)) == (TURNS, [0.09, 3.09, 6.09])
    assert transcript.utterances[-1].end == 8.25


def test_subtitles_pasted_into_word():
    path = SAMPLES / "teams_cue_ids.vtt"
    pasted = read(word_file(*segkit.Source.from_path(path).text.split("\n")))
    assert pasted.utterances == segkit.read(path).utterances


MEET = """Notes\n\nSummary\nAnn Lee: Will see to the roof (00:00:11).\nAnn Lee: And the rest.\n
Mar 4, 2025\nRoof - Transcript\n00:00:11\n \nAnn Lee: We start with\nthe roof.\nbo_92: It leaks.
 \n \n00:01:14\n \nAnn Lee: Fix it.\n \nTranscription ended after 00:02:51\n
This editable transcript was computer generated and might contain errors."""
MEET_MARKDOWN = r"""# Notes

* **Ann Lee**: Will see to the roof ([00:00:11](#00:00:11)).

## **Roof \- Transcript**

### **00:00:11** {#00:00:11}

**Ann Lee:** We start with the roof.
**bo\_92:** It leaks.

### 00:01:14

**Ann Lee:** Fix it.

### Transcription ended after 00:02:51

*This editable transcript was computer generated and might contain errors.*
"""
MEET_GERMAN = MEET.replace("Transcript\n", "Transkript\n").partition("Transcription")[0]
MEET_GERMAN += "Transkription nach 00:02:51 beendet\n\nEs wurde automatisch erstellt."


@pytest.mark.parametrize(
    "content", [MEET, MEET_MARKDOWN, MEET_GERMAN, MEET[MEET.index("00:00:11\n") :]]
)
def test_meet(content):
    transcript = read(content)
    assert (turns(transcript), starts(transcript)) == (TURNS, [11, 74])
    assert not transcript.references and "truncated" not in str(transcript.notes)


def test_meet_without_its_closing_line():
    transcript = read(MEET.partition("Transcription")[0])
    assert turns(transcript) == TURNS and "truncated" in transcript.notes[-1]


def test_turns_above_the_first_lone_time_are_kept():
    text = (
        "Transcript\nAnn Lee: We start with the roof.\nbo_92: It leaks.\n00:05:00\nAnn Lee: Fix it."
    )
    transcript = read(f"{text}\nMeeting ended after 00:06:00")
    assert (turns(transcript), starts(transcript)) == (TURNS, [300])


def test_the_console_of_whisper_cpp():
    log = "whisper_model_load: n_vocab = 51864\n" * 60 + "\nmain: processing 'a.wav'\n\n"
    captions = """[00:00:01.000 --> 00:00:04.000]  (speaker 0) Hello there.
[00:00:04.000 --> 00:00:05.000]  (speaker 0) [BLANK_AUDIO]
[00:00:05.000 --> 00:00:07.500]  (speaker 1) The roof
leaks.
"""
    transcript = read(f"{log}{captions}\nwhisper_print_timings: total time = 5 ms\n")
    assert transcript.utterances == (
        segkit.Utterance("Hello there.", 1, 4, "0"),
        segkit.Utterance("The roof leaks.", 5, 7.5, "1"),
    )
    assert "249 words of messages" in transcript.notes[0]
    with pytest.raises(segkit.InputError, match="line 5: broken or truncated"):
        read(f"{captions}[00:00:07.500 --> 00:0")


@pytest.mark.parametrize(
    "text",
    [
        "Language: English\n[00:00.000 --> 00:02.000]  One.\n[00:02.000 --> 00:03.500]  Two.",
        "[0.00s -> 2.00s]  One.\n[2.00s -> 3.50s]  Two.",
    ],
)
def test_other_consoles(text):
    assert read(text).utterances == (
        segkit.Utterance("One.", 0, 2),
        segkit.Utterance("Two.", 2, 3.5),
    )


def test_text_files_of_recognisers():
    whisperx = read("[SPEAKER_00]: One.\nTwo.\n[SPEAKER_01]: Three.\n[SPEAKER_00]: Four.\n")
    assert [who for who, _ in turns(whisperx)] == ["SPEAKER_00", None, "SPEAKER_01", "SPEAKER_00"]
    cpp = read("(speaker 0) One.\n(speaker ?) Two.\n(speaker 1) Three.\n")
    assert turns(cpp) == [("0", "One."), (None, "Two."), ("1", "Three.")]
    rev = read("Speaker 0    00:00:01    One.\n\nSpeaker 1    01:00:02    Two: three.\n")
    assert turns(rev) == [("Speaker 0", "One."), ("Speaker 1", "Two: three.")]
    assert starts(rev) == [1, 3602]


CHOI = (
    "==========\nthe roof leaks\nit is old . \n==========\nMoney is short . We wait .\n==========\n"
)


def test_choi():
    assert topics(read(CHOI)) == [("", 0), ("", 2)] and len(read(CHOI)) == 4
    assert len(read(CHOI, "choi:split=false")) == 3
    assert read(CHOI.strip("=\n")).references == read(CHOI).references
    assert read(f"Roof talk\n{CHOI}").utterances == read(CHOI).utterances
    with pytest.raises(segkit.InputError, match="line 6: the file is truncated"):
        read(CHOI[:-4])


def test_marks_between_named_turns():
    transcript = read("Roof\n==========\n\nAnn: One.\nBo: Two.\n==========\nAnn: Three.\n")
    assert topics(transcript) == [("Roof", 0), ("", 2)] and transcript.speakers == ("Ann", "Bo")


def test_word_keeps_inserted_linked_and_boxed_text_once():
    def run(text):
        return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'

    box = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"
    body = (
        f"<w:p>{run('One ')}<w:ins>{run('two ')}</w:ins><w:moveFrom>{run('moved ')}</w:moveFrom>"
        f"<w:del><w:r><w:delText>gone</w:delText></w:r></w:del>"
        f"<w:hyperlink>{run('three')}</w:hyperlink><w:r><w:instrText>PAGE</w:instrText></w:r>"
        f"<w:r><w:noBreakHyphen/></w:r><w:smartTag>{run('four.')}</w:smartTag>"
        f"<w:r><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:r></w:p>"
        f"<w:sdt><w:sdtContent><w:p>{run('Five.')}</w:p></w:sdtContent></w:sdt>"
    )
    assert turns(read(word_xml(body))) == [(None, "One two three-four. Boxed. Five.")]


def test_a_folder_of_word_files(tmp_path):
    for name in ("teams_current.docx", "meet_notes_and_transcript.docx"):
        (tmp_path / name).write_bytes((SAMPLES / name).read_bytes())
    assert [len(t.speakers) for t in segkit.read_corpus(tmp_path)] == [3, 3]
    assert segkit.build(segkit.CorpusReader, "teams").recognises(source(b"PK\x03\x04cut")) == 0
