"""What is no transcript, or too large, gets a short error that names the file and the cause."""

import inspect
import io
import wave

import attrs
import pytest

import segkit
from documents import SAMPLES, read, source, word_xml, words, zipped
from segkit import limits
from segkit.registry.registry import registry
from segkit_plugins.readers import regroup, xml

READERS = "choi meet otter rev-text srt teams text vtt whisper-console zoom-captions".split()


def silence():
    stream = io.BytesIO()
    with wave.open(stream, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(800))
    return stream.getvalue()


NOT_TEXT = {
    "is empty": b"",
    "empty": b"\xef\xbb\xbf \r\n",
    "binary": bytes(range(256)),
    "transcribe it first": silence(),
    "audio": b"\xff\xfb\x90\x00" + bytes(range(256)),
    "video": b"\x00\x00\x00\x20ftypisom" + bytes(100),
    "PDF": b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n",
    "password-protected": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600),
    "truncated zip": (SAMPLES / "teams_current.docx").read_bytes()[:9000],
    "OpenDocument": zipped({"mimetype": "application/vnd.oasis.opendocument.text"}),
    "slide deck": zipped({"[Content_Types].xml": "<Types/>", "ppt/a.xml": "<a/>"}),
}
STRUCTURED = [
    ("no words", "... 12 ---\n"),
    ("JSON", '{"title": "We start with the roof."}'),
    ("JSON", '["We start.", "It leaks."]'),
    ("JSON", '{"a": "We start."}\n{"a": "It leaks."}\n'),
    ("truncated JSON", '{"title": "We start with'),
    ("XML", '<?xml version="1.0"?>\n<talk>We start with the roof.</talk>'),
    ("XML", "<talk>\nWe start.\nIt leaks.\nFix it.\n</talk>\n"),
    ("HTML", "<!DOCTYPE html>\n<p>We start.</p>"),
    ("HTML", "<div><p>We start.</p>\n<p>It leaks.</p></div>"),
    ("RTF", r"{\rtf1\ansi We start.\par}"),
    ("YAML", "name: roof\nversion: 2\nopen: true\n"),
    ("YAML", "name: roof\nkind: slate\nowner: ann\n"),
    ("YAML", "---\njobs:\n  test:\n    steps:\n      - run: Check that the roof holds.\n"),
    ("YAML", "- who: Ann\n  said: We start.\n- who: Bo\n  said: It leaks.\n"),
    ("settings", "[roof]\nkind = slate\nage = 40\n"),
    ("table|column", "item,price\nslate,40\nmoss,0\n"),
    ("table|column", "item\towner\nslate\tAnn\nmoss\tBo\n"),
    ("table|column", 'item;remark\nslate;"It is old; it leaks."\n'),
    ("log", "2025-03-04 10:00:01 server started\n2025-03-04 10:00:02 it is ready\n"),
    ("log", "INFO: The server started.\nERROR: It stopped.\nINFO: It started.\n"),
    ("source code", "import os\n\nfor name in os.listdir():\n    print(name)\n"),
    ("source code", "int main(void) {\n  return 0;\n}\n"),
    ("source code", inspect.getsource(wave)),
    ("data", "aGVsbG8gdGhlcmUgaGVsbG8gdGhlcmUgaGVsbG8gdGhlcmU=\n" * 3),
    ("no words", (SAMPLES / "nist_speakers_only.rttm").read_bytes()),
    ("TextGrid", (SAMPLES / "praat_utf16_german.TextGrid").read_bytes()),
    ("ELAN", (SAMPLES / "elan.eaf").read_bytes()),
]


def refusal(content, reader=None):
    with pytest.raises(segkit.InputError) as caught:
        read(content, reader)
    message = str(caught.value)
    assert message.startswith("talk") and len(message) < 250 and "\n" not in message
    return message


@pytest.mark.parametrize("reader", [None, *READERS])
@pytest.mark.parametrize("cause", NOT_TEXT)
def test_files_without_text(cause, reader):
    assert cause in refusal(NOT_TEXT[cause], reader)


@pytest.mark.parametrize(("cause", "content"), STRUCTURED, ids=[cause for cause, _ in STRUCTURED])
def test_structured_files_are_not_prose(cause, content):
    message = refusal(content)
    assert any(word in message for word in cause.split("|"))
    for name in READERS:
        assert not segkit.build(segkit.CorpusReader, name).recognises(source(content))


def test_the_check_can_be_overridden():
    log = "INFO about the roof.\n"
    assert "text:strict=false" in refusal(log, "text")
    assert words(read(log, "text:strict=false")) == log.split()


def test_an_outside_reader_wins_over_prose(monkeypatch):
    @attrs.frozen
    class Minutes(segkit.CorpusReader):
        def recognises(self, source):
            return 0.1

        def read(self, source):
            return [segkit.Transcript(["Mine."])]

    entry = attrs.evolve(registry().find("text", "reader"), name="minutes", target=Minutes)
    monkeypatch.setitem(registry()._entries, ("reader", "minutes"), [entry])
    assert words(read("We start with the roof.")) == ["Mine."]


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.glob("*.*")))
def test_the_wrong_reader_gives_an_error_or_the_right_words(name, reader):
    data = (SAMPLES / name).read_bytes()
    try:
        forced = read(data, reader)
    except segkit.InputError as error:
        assert str(error).startswith(("talk:", "talk, line"))
    else:
        assert words(forced) == words(read(data))


def test_the_error_names_the_right_reader():
    assert "'teams'" in refusal((SAMPLES / "teams_current.docx").read_bytes(), "vtt")
    assert "'otter'" in refusal((SAMPLES / "otter.txt").read_bytes(), "zoom-captions")


@pytest.mark.parametrize(
    ("cause", "content"),
    [
        ("no speech", "# Roof\n\n## Budget\n"),
        ("no speech", "Ann Lee  0:03\n\nBo  0:09\n"),
        ("no speech", word_xml("<w:p/>")),
        ("truncated XML", word_xml("<w:p>")),
        ("XML", word_xml("<w:sdt>" * 5000 + "</w:sdt>" * 5000)),
        ("entities", word_xml("<w:t>&a;</w:t>", '<!DOCTYPE d [<!ENTITY a "text">]>')),
        ("another format", word_xml("<w:altChunk/>")),
        ("nested too deeply", "[" * 100_000),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_broken_documents(cause, content):
    assert cause in refusal(content)


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("segkit.io.source.MAX_LINES", "We start.\n" * 30),
        ("segkit.io.source.MAX_LINES", (SAMPLES / "teams_cue_ids.vtt").read_bytes()),
        ("segkit.io.source.MAX_CHARACTERS", "We start. " * 30),
        ("segkit.io.source.MAX_UNZIPPED_BYTES", word_xml("<w:p/>")),
        ("segkit_plugins.readers.xml.MAX_TAGS", word_xml("<w:p/>" * 30)),
        ("segkit_plugins.readers.regroup.MAX_CHARACTERS", "We start. " * 30),
        ("segkit_plugins.readers.regroup.MAX_SENTENCES", "We start. " * 30),
    ],
    ids=lambda value: value if value[:6] == "segkit" else "",
)
def test_limits(limit, content, monkeypatch):
    monkeypatch.setattr(limit, 20)
    assert "limit of" in refusal(content)


def test_the_manual_states_the_limits():
    manual = (SAMPLES.parents[1] / "docs" / "reference" / "input-formats.md").read_text("utf-8")
    counts = [limits.MAX_LINES, limits.MAX_CHARACTERS, limits.MAX_ZIP_MEMBERS, xml.MAX_TAGS]
    assert all(f"{count:,}" in manual for count in [*counts, regroup.MAX_CHARACTERS])
    assert regroup.MAX_SENTENCES == limits.MAX_UTTERANCES


def test_a_huge_recording_is_still_called_a_recording(tmp_path, monkeypatch):
    monkeypatch.setattr("segkit.io.source.MAX_FILE_BYTES", 100)
    for content, cause in [(silence(), "transcribe it first"), (b"Hello. " * 99, "limit")]:
        (tmp_path / "talk").write_bytes(content)
        with pytest.raises(segkit.InputError, match=cause):
            segkit.read(tmp_path / "talk")


def test_a_link_cannot_leave_a_corpus(tmp_path):
    (tmp_path / "corpus").mkdir()
    (tmp_path / "private.txt").write_text("Not for the corpus.")
    (tmp_path / "corpus" / "talk.txt").symlink_to(tmp_path / "private.txt")
    with pytest.raises(segkit.InputError, match=r"talk\.txt.*link that leaves"):
        segkit.read_corpus(tmp_path / "corpus")
