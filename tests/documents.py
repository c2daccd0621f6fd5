"""Builds text and Word inputs, and sums up what was read from them."""

import io
import zipfile
from itertools import groupby
from pathlib import Path

import docx

import segkit

SAMPLES = Path(__file__).parent / "samples"


def source(content, name="talk"):
    data = content.encode() if isinstance(content, str) else content
    return segkit.Source.from_bytes(data, name)


def read(content, reader=None):
    return segkit.read(source(content), reader=reader)


def words(transcript):
    return [word for utterance in transcript.utterances for word in utterance.text.split()]


def turns(transcript):
    groups = groupby(transcript.utterances, lambda u: u.speaker)
    return [(speaker, " ".join(u.text for u in group)) for speaker, group in groups]


def starts(transcript):
    """The times that the file gave."""
    return [u.start for u in transcript.utterances if u.start is not None and not u.start_estimated]


def topics(transcript, reference="top"):
    return [(s.title, s.start_index) for s in transcript.references[reference].segments]


def word_file(*blocks):
    """A .docx. A block is a paragraph, `(text, style)` or a table's rows; `**` toggles bold."""
    document = docx.Document()
    for block in blocks:
        if isinstance(block, list):
            table = document.add_table(len(block), len(block[0]))
            for row, texts in zip(table.rows, block, strict=True):
                for cell, text in zip(row.cells, texts, strict=True):
                    cell.text = text
            continue
        text, style = block if isinstance(block, tuple) else (block, None)
        paragraph = document.add_paragraph(style=style)
        for index, run in enumerate(text.split("**")):
            paragraph.add_run(run).bold = bool(index % 2)
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def word_xml(body, prolog=""):
    """The least .docx that holds this body."""
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    xml = f'{prolog}<w:document xmlns:w="{space}"><w:body>{body}</w:body></w:document>'
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": xml})


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()
