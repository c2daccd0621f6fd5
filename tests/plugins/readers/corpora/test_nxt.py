import random
import shutil

import pytest

import segkit
from segkit_plugins.readers.corpora.nxt.ami import Ami
from segkit_plugins.readers.corpora.nxt.icsi import Icsi

TOPICS = "Contributions/TopicSegmentation"


def write(root, path, body):
    file = root / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(
        '<?xml version="1.0" encoding="ISO-8859-1"?>\n'
        f'<nite:root nite:id="root" xmlns:nite="http://nite.sourceforge.net/">\n{body}</nite:root>',
        encoding="latin-1",
    )


def words(text):
    """Untimed ICSI tokens w0, w1...; `token/CLASS` gives a class and `~` a noise."""
    elements = []
    for index, item in enumerate(text.split()):
        token, _, kind = item.partition("/")
        tag, token = ("vocalsound", "") if token == "~" else ("w", token)
        elements.append(f'<{tag} nite:id="w{index}" starttime="" c="{kind or "W"}">{token}</{tag}>')
    return "\n".join(elements)


def link(file, first, last=None):
    return f'<nite:child href="{file}.xml#id({first}){f"..id({last})" if last else ""}"/>'


def segment(name, start, end, body, who="me001", tag="segment"):
    times = f'starttime="{start}" endtime="{end}"'
    return f'<{tag} nite:id="{name}" {times} participant="{who}">{body}</{tag}>\n'


def topic(title, *children):
    return f'<topic nite:id="t.{title}" description="{title}">{"".join(children)}</topic>'


def outline(segmentation):
    return [(part.start_index, part.title) for part in segmentation.segments]


def texts(transcript):
    return [utterance.text for utterance in transcript.utterances]


@pytest.fixture
def icsi(tmp_path):
    root = tmp_path / "corpus" / "deep" / "ICSIplus"
    a, b = "Bxx001.A.words", "Bxx001.B.words"
    write(root, f"Words/{a}.xml", words("~ Hello ./. Kilns first ./. Now glazes ./. Bye"))
    write(root, f"Words/{b}.xml", words("Hi ./. The café ?/. Blue @/SYM ./."))
    halves = segment("a3", 30, "", link(a, "w6", "w8")) + segment("a4", 50, 51, link(a, "w9"))
    write(
        root,
        "Segments/Bxx001.A.segs.xml",
        segment("a0", 0, 1, link(a, "w0"))
        + segment("a1", 2, 3, link(a, "w1", "w2"))
        + segment("a2", 10, 12, link(a, "w3", "w5"))
        + segment("super", 30, 51, halves),
    )
    write(
        root,
        "Segments/Bxx001.B.segs.xml",
        segment("b0", 4, 5, link(b, "w0") + link(b, "w1"), "fe002")
        + segment("b1", 20, 22, link(b, "w2", "w4"), "fe002")
        + segment("b2", 40, 41, link(b, "w5"), "fe002")
        + segment("b3", 42, 43, link(b, "w6", "w7"), "fe002"),
    )
    acts = segment("d0", 2, 12, link(a, "w1", "w5"), tag="dialogueact")
    acts += segment("d1", 13, 14, "", tag="dialogueact")
    acts += segment("d2", 30, 51, link(a, "w6", "w9"), tag="dialogueact")
    write(root, "DialogueActs/Bxx001.A.dialogue-acts.xml", acts)
    a, b = "Bxx001.A.segs", "Bxx001.B.segs"
    place = topic("place", link(b, "b1"), topic("colour", link(b, "b2")))
    write(
        root,
        f"{TOPICS}/Bxx001.topic.xml",
        topic("opening", link(a, "a0", "a1"), link(b, "b0"))
        + topic("pottery", topic("kilns", link(a, "a2")), place)
        + topic("closing", link(a, "a4")),
    )
    for coder in ("galley", "second"):
        marks = topic("one", link(a, "a1")) + topic("two", link(b, "b2"), link(a, "a3"))
        write(root, f"{TOPICS}/{coder}/Bxx001.topic.xml", marks)
    write(
        root,
        "Contributions/GalleyTopics/Bxx001.tops.xml",
        '<top nite:id="g0" starttime="3.9" type="cut"/><top nite:id="g1" starttime="21"/>'
        '<top nite:id="g2" starttime="39" type="digits"/>',
    )
    write(root, "Words/Bxx002.A.words.xml", words("Unmarked"))
    write(root, "Segments/Bxx002.A.segs.xml", segment("s", 1, 2, link("Bxx002.A.words", "w0")))
    return root


def first(root, **options):
    return segkit.read_corpus(root, meetings="Bxx001", **options)[0]


def test_segments_with_words_are_merged_by_time(icsi):
    assert [(u.start, u.end, u.speaker, u.text) for u in first(icsi).utterances] == [
        (2, 3, "me001", "Hello."),
        (4, 5, "fe002", "Hi."),
        (10, 12, "me001", "Kilns first."),
        (20, 22, "fe002", "The café?"),
        (30, None, "me001", "Now glazes."),
        (40, 41, "fe002", "Blue"),
        (50, 51, "me001", "Bye"),
    ]
    assert first(icsi).notes == ()


def test_references(icsi):
    references = first(icsi).references
    assert set(references) == {"top", "all", "galley", "second"}
    assert outline(references["top"]) == [(0, "opening"), (2, "pottery"), (6, "closing")]
    assert outline(references["all"])[1:4] == [(2, "kilns"), (3, "place"), (5, "colour")]
    assert outline(references["galley"]) == [(0, "cut"), (3, ""), (5, "digits")]
    assert outline(references["second"]) == [(0, "one"), (4, "two")]


def test_dialogue_acts(icsi):
    meeting = first(icsi, reader="icsi:units=dialogue-acts")
    assert texts(meeting) == ["Hello. Kilns first.", "Now glazes. Bye"]
    assert meeting.references["second"].boundaries == (1,)
    shutil.rmtree(icsi / "DialogueActs")
    with pytest.raises(segkit.InputError, match="has no dialogueacts/"):
        first(icsi, reader="icsi:units=dialogue-acts")


def test_zip_and_enclosing_folder_read_alike(icsi, tmp_path):
    archive = shutil.make_archive(tmp_path / "icsi", "zip", tmp_path / "corpus")
    plain, *others = (
        [(m.id, m.utterances, m.references) for m in segkit.read_corpus(path)]
        for path in (icsi, tmp_path / "corpus", archive)
    )
    assert others == [plain, plain]
    assert [(name, bool(marks)) for name, _, marks in plain] == [
        ("Bxx001", True),
        ("Bxx002", False),
    ]


def test_two_copies_are_refused(icsi):
    shutil.copytree(icsi, icsi.with_name("copy"))
    with pytest.raises(segkit.InputError, match="several copies"):
        segkit.read_corpus(icsi.parent)


def test_only_wanted_meetings_are_parsed(icsi):
    write(icsi, "Words/Bxx002.A.words.xml", "<w>")
    assert len(first(icsi)) == 7
    with pytest.raises(segkit.InputError, match=r"Bxx002\.A\.words\.xml, line 3: invalid"):
        segkit.read_corpus(icsi)


def test_damage_is_noted(icsi):
    (icsi / "Words/Bxx001.B.words.xml").unlink()
    marks = topic("one", link("Bxx001.A.segs", "a1", "gone"))
    marks += topic("lost", link("Bxx001.A.segs", "gone"))
    write(icsi, f"{TOPICS}/second/Bxx001.topic.xml", marks)
    meeting = first(icsi)
    assert meeting.speakers == ("me001",)
    assert outline(meeting.references["second"]) == [(0, "one")]
    assert meeting.notes == (
        "skipped 5 link(s) to the missing Bxx001.B.words.xml",
        "skipped 2 link(s) to unknown ids in Bxx001.A.segs.xml",
        "skipped 1 empty topic(s) of the reference 'second'",
    )


def test_nameless_channel(icsi):
    write(icsi, "Words/Bxx001..words.xml", words("Far away"))
    body = link("Bxx001.-param.words", "w0", "w1")
    write(icsi, "Segments/Bxx001..segs.xml", segment("far", 60, 61, body))
    assert texts(first(icsi))[-1] == "Far away"


def test_links_stay_inside_the_corpus(icsi):
    write(icsi.parent, "outside.xml", words("Private"))
    body = link("../../outside", "w0") + link(icsi.parent / "outside", "w0")
    write(icsi, "Segments/Bxx001.C.segs.xml", segment("c", 60, 61, body))
    meeting = first(icsi)
    assert len(meeting) == 7
    assert meeting.notes[0].startswith("skipped 2 link(s)")


def test_missing_start_is_estimated_and_a_bad_one_refused(icsi):
    body = link("Bxx002.A.words", "w0")
    write(icsi, "Segments/Bxx002.A.segs.xml", segment("r", 7, 8, "") + segment("s", "", 9, body))
    assert segkit.read_corpus(icsi)[1].utterances == (
        segkit.Utterance("Unmarked", 7, 9, "me001", start_estimated=True, data={"laughter": 0}),
    )
    for bad in ("soon", "nan"):
        write(icsi, "Segments/Bxx002.A.segs.xml", segment("s", bad, 9, body))
        with pytest.raises(segkit.InputError, match=r"segs\.xml, line 3: .* is not a time"):
            segkit.read_corpus(icsi)


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("I 'm sure ,/CM it 's/APOSS ~ fine ./.", "I'm sure, it's fine."),
        ("Mm -/HYPH hmm -/SYM so", "Mm-hmm - so"),
        ('say "/LQUOTE yes ./. "/RQUOTE now', 'say "yes." now'),
        ("two L_C_D_s and a T_V_ 'cause", "two LCDs and a TV 'cause"),
    ],
)
def test_running_text(icsi, tokens, text):
    write(icsi, "Words/Bxx002.A.words.xml", words(tokens))
    body = link("Bxx002.A.words", "w0", f"w{len(tokens.split()) - 1}")
    write(icsi, "Segments/Bxx002.A.segs.xml", segment("s", 1, 2, body))
    assert texts(segkit.read_corpus(icsi)[1]) == [text]


def test_times_map_to_the_nearest_start(icsi):
    rng = random.Random(0)
    starts = [utterance.start for utterance in first(icsi).utterances]
    for _ in range(20):
        times = sorted(rng.uniform(0, 60) for _ in range(4))
        tops = "".join(f'<top nite:id="g{time}" starttime="{time}"/>' for time in times)
        write(icsi, "Contributions/GalleyTopics/Bxx001.tops.xml", tops)
        nearest = {min(range(7), key=lambda at: abs(starts[at] - time)) for time in times[1:]}
        assert set(first(icsi).references["galley"].boundaries) == nearest - {0}


@pytest.mark.parametrize("laugh", ['description="breath-laugh"', 'type="laugh"'])
def test_laughter_and_dialogue_acts_become_data(tmp_path, laugh):
    file = "Bxx003.A.words"
    sounds = words("Hello ~ ~ Kilns ~ Bye").replace('starttime="" c="W"></', f"{laugh}></", 2)
    write(tmp_path, f"Words/{file}.xml", sounds)
    spans = [(1, "w0 w1"), (3, "w2"), (5, "w3 w4"), (7, "w5")]
    body = "".join(segment(f"s{t}", t, t + 1, link(file, *ids.split())) for t, ids in spans)
    write(tmp_path, "Segments/Bxx003.A.segs.xml", body)
    acts = [("s", "w0 w1"), ("qy", "w3"), ("b", "w4"), ("z", "gone")]
    body = "".join(f'<act type="{kind}">{link(file, *ids.split())}</act>' for kind, ids in acts)
    write(tmp_path, "DialogueActs/Bxx003.A.dialogue-acts.xml", body)
    meeting = segkit.read(tmp_path)
    assert [u.data for u in meeting.utterances] == [
        {"laughter": 2, "act": "s"},
        {"laughter": 0, "act": "qy"},
        {"laughter": 0},
    ]
    assert meeting.notes == ()


def test_ami(tmp_path):
    file = "XX1000a.A.words"
    spoken = [("Hello", 1), ("Right", 10), ("Um", ""), ("buttons", 20.2), ("Lunch", 30)]
    write(
        tmp_path,
        f"words/{file}.xml",
        "".join(
            f'<w nite:id="w{index}" starttime="{start}">{word}</w>'
            for index, (word, start) in enumerate(spoken)
        ),
    )
    write(
        tmp_path,
        "segments/XX1000a.A.segments.xml",
        "".join(
            f'<segment nite:id="s{start}" transcriber_start="{start}" '
            f'transcriber_end="{start + 2}">{link(file, *ids.split())}</segment>'
            for start, ids in [(1, "w0"), (10, "w1"), (20, "w2 w3"), (30, "w4")]
        ),
    )
    names = '<topicname nite:id="n1" name="opening"/><topicname nite:id="n2" name="other"/>'
    write(tmp_path, "ontologies/default-topics.xml", names)
    pointer = '<nite:pointer href="default-topics.xml#id({})"/>'.format
    write(
        tmp_path,
        "topics/XX1000a.topic.xml",
        f'<topic nite:id="t1">{pointer("n1")}{link(file, "w0", "w1")}</topic>'
        f'<topic nite:id="t2" other_description="keys">{pointer("n2")}{link(file, "w2", "w3")}'
        f"</topic>{topic('chitchat', link(file, 'w4'))}",
    )
    write(tmp_path, "ontologies/da-types.xml", '<da-type nite:id="da4" name="inf"/>')
    act = f'<nite:pointer href="da-types.xml#id(da4)"/>{link(file, "w3", "w4")}'
    write(tmp_path, "dialogueActs/XX1000a.A.dialog-act.xml", f'<dact nite:id="d">{act}</dact>')
    meeting = segkit.read(tmp_path)
    assert meeting.id == "XX1000a"
    data = {"laughter": 0, "act": "inf"}
    assert meeting.utterances[2] == segkit.Utterance("Um buttons", 20, 22, "A", data=data)
    assert [u.data.get("act") for u in meeting.utterances] == [None, None, "inf", "inf"]
    assert outline(meeting.references["top"]) == [(0, "opening"), (2, "keys"), (3, "chitchat")]


@pytest.mark.parametrize("reader", [Icsi(), Ami()])
@pytest.mark.parametrize("data", [b"", b"WEBVTT", b"PK\x03\x04 cut short"])
def test_foreign_input(reader, data):
    source = segkit.Source.from_bytes(data)
    assert not reader.recognises(source)
    with pytest.raises(segkit.InputError):
        list(reader.read(source))
