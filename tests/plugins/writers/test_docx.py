import io
import subprocess
import sys
import time

import attrs
import docx
import pytest

import segkit
from results import awkward_result, result_of, shown
from segkit import Utterance

SPEECH = [
    Utterance("Hello.", 1, 2, "A"),
    Utterance("Costs rose.", 65, 70, "B"),
    Utterance("Rent too.", 80, 90.5, "A"),
]
NESTED = result_of(SPEECH, {0: "Start", 1: "Money & more"}, {1: "Costs", 2: ""})


def opened(result, format="docx"):
    return docx.Document(io.BytesIO(segkit.write(result, format)))


def test_minutes():
    first, second = NESTED.segmentation.segments
    marks = segkit.Segmentation((attrs.evolve(first, summary="A greeting."), second))
    document = opened(attrs.evolve(NESTED, segmentation=marks))
    assert [(p.style.name, p.text) for p in document.paragraphs] == [
        ("Title", "transcript"),
        ("Details", "2 topics, 1:29, 5 words, 2 speakers"),
        ("Details", "Speakers: A, B"),
        ("TOC Heading", "Contents"),
        ("toc 1", "1. Start\t0:01"),
        ("toc 1", "2. Money & more\t1:05"),
        ("toc 2", "2.1 Costs\t1:05"),
        ("toc 2", "2.2 Topic 2.2\t1:20"),
        ("Heading 1", "1. Start"),
        ("Details", "0:01 to 1:05 · A"),
        ("Quote", "A greeting."),
        ("Normal", "[0:01] A: Hello."),
        ("Heading 1", "2. Money & more"),
        ("Details", "1:05 to 1:30 · B, A"),
        ("Heading 2", "2.1 Costs"),
        ("Details", "1:05 to 1:20 · B"),
        ("Normal", "[1:05] B: Costs rose."),
        ("Heading 2", "2.2 Topic 2.2"),
        ("Details", "1:20 to 1:30 · A"),
        ("Normal", "[1:20] A: Rent too."),
    ]
    links = document.element.xpath("//w:hyperlink/@w:anchor")
    assert links == document.element.xpath("//w:bookmarkStart/@w:name") and len(set(links)) == 4
    assert document.core_properties.author == ""
    assert "Normal" not in {
        p.style.name for p in opened(NESTED, "docx:transcript=false").paragraphs
    }


@pytest.mark.parametrize("seed", range(8))
def test_text_stays_text(seed):
    result = awkward_result(seed, times=seed % 2 == 0, speakers=seed % 4 < 2)
    document = opened(result)
    text = "\n".join(paragraph.text for paragraph in document.paragraphs)
    given = [t.title for t in result.segments] + [u.text for u in result.transcript.utterances]
    assert all(shown(piece) in text for piece in given)
    assert not any(relation.is_external for relation in document.part.rels.values())


def test_the_bytes_do_not_depend_on_the_time(monkeypatch):
    first = segkit.write(NESTED, "docx")
    monkeypatch.setattr(time, "time", lambda: 2e9)
    assert segkit.write(NESTED, "docx") == first


def test_other_formats_do_not_import_python_docx(example, tmp_path):
    code = "import segkit, sys; segkit.segment_all(sys.argv[1], output='a.md', segmenter='none')"
    code += "; assert 'docx' not in sys.modules"
    subprocess.run([sys.executable, "-c", code, example], cwd=tmp_path, check=True)
    assert (tmp_path / "a.md").exists()
