import pytest

import segkit
from segkit_plugins.readers.xml import parse_xml


def parse(text, encoding="utf-8"):
    return parse_xml(segkit.Source.from_bytes(text.encode(encoding), "a.xml"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_survives_comments_and_character_references(encoding):
    assert parse("<a>é &amp;<!-- aside --> &#39;</a>", encoding).text == "é & '"


@pytest.mark.parametrize("text", ["", "<a>\n<b></a>", "<a>&unknown;</a>"])
def test_errors_name_the_file_and_line(text):
    with pytest.raises(segkit.InputError, match=r"a\.xml, line \d: invalid or truncated XML"):
        parse(text)


def test_entities_are_refused(tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("text")
    for definition in ('"text"', f'SYSTEM "{other.as_uri()}"'):
        with pytest.raises(segkit.InputError, match="entities"):
            parse(f"<!DOCTYPE a [<!ENTITY e {definition}>]><a>&e;</a>")
