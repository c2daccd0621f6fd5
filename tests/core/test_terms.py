"""The user's terms: finding them in speech, and mending titles with them."""

import json

import attrs
import pytest

import segkit
from segkit import Segment, Segmentation


def said(term, text, **options):
    return [text[m.start : m.end] for m in segkit.find_terms([term], text, **options)]


@pytest.mark.parametrize(
    ("term", "spoken"),
    [
        ("ETH70", "eth 70"),
        ("ETH70", "ETH/70"),
        ("ETH70", "eth seventy"),
        ("EIP-4844", "e i p 4844"),
        ("EIP-4844", "E.I.P. 4844"),
        ("EIP-4844", "EIP forty eight forty-four"),
        ("Node.js", "node dot js"),
        ("OneDrive", "one drive"),
        ("C++", "c++"),
        ("Zoë", "zoe"),
        ("金融科技", "金融科技"),
    ],
)
def test_spoken_spellings_are_found(term, spoken):
    assert said(term, f"So {spoken} is late.") == [spoken]


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("ETH70", "eth 71, eth 700, meth 70, and eth, 70"),
        ("C++", "plan c"),
        ("Sentry", "entry, centre, country, sanitary, centuries"),
        ("Notion", "nation, motion"),
        ("Slack", "slick, black, stack"),
        ("Qwik", "quick"),
        ("Stripe", "strip, strap, strike"),
        ("Claude", "cloud"),
        ("Prisma", "prism"),
        ("Docker", "dock, darker, doctor"),
        ("Python", "pythons"),
    ],
)
def test_other_words_are_not(term, text):
    assert said(term, text, alike=True) == []


@pytest.mark.parametrize(
    ("term", "heard"), [("Sentry", "century"), ("Scrapy", "scrapey"), ("Ollama", "OLAMA")]
)
def test_words_that_sound_alike_are_found_only_on_request(term, heard):
    assert (said(term, heard), said(term, heard, alike=True)) == ([], [heard])


def test_the_longest_term_wins():
    found = segkit.find_terms(["EIP", "EIP-4844"], "eip 4844 and eip 1")
    assert [mention.term for mention in found] == ["EIP-4844", "EIP"]


@attrs.frozen
class Parrot(segkit.Titler):
    """An outside titler, which repeats each topic's first line."""

    def title(self, document, segmentation):
        def titled(segment):
            text = document.utterances[segment.start_index].text
            parts = tuple(map(titled, segment.subsegments))
            return attrs.evolve(segment, title=text, keywords=(text,), subsegments=parts)

        return attrs.evolve(segmentation, segments=tuple(map(titled, segmentation.segments)))


def mended(lines, terms, *segments):
    class Given(segkit.Segmenter):
        def segment(self, document, options):
            return Segmentation(segments or (Segment(0, len(lines)),))

    options = {"segmenter": Given(), "titler": Parrot(), "language": "en"}
    return segkit.segment(lines, terms=terms, **options).segments


@pytest.mark.parametrize(
    ("lines", "terms", "title"),
    [
        (["Century and eth 70", "Get a century account."], ["Sentry,ETH70"], "Sentry and ETH70"),
        (["Century's pricing"], ["Sentry"], "Sentry's pricing"),
        (["Century and sentry"], ["Sentry"], "Sentry"),
        (["Struck log"], ["structlog"], "Structlog"),
        (["Turn of the century", "It was the last century."], ["Sentry"], "Turn of the century"),
        (["21st century skills"], ["Sentry"], "21st century skills"),
        (["Making it work for us"], ["IT", "US"], "Making it work for us"),
        (["Quick fixes"], ["Qwik"], "Quick fixes"),
        (["Nation building"], ["Notion"], "Nation building"),
    ],
)  # fmt: skip
def test_any_titlers_words_are_mended_and_ordinary_ones_are_not(lines, terms, title):
    assert mended(lines, terms)[0].title == title


def test_given_titles_are_never_touched_but_sub_topics_and_keywords_are():
    given = Segment(0, 2, "century", subsegments=(Segment(0, 1, "eth 70"), Segment(1, 2)))
    (topic,) = mended(["century", "eth 70"], ["Sentry", "ETH70"], given)
    assert [s.title for s in (topic, *topic.subsegments)] == ["century", "eth 70", "ETH70"]
    assert topic.keywords == ("Sentry",)


def test_mended_titles_stay_distinct():
    topics = mended(["Century", "Sentry"], "Sentry", Segment(0, 1), Segment(1, 2))
    assert [topic.title for topic in topics] == ["Sentry (2)", "Sentry"]


def test_terms_come_from_flags_files_and_toml_and_a_rerun_notices_a_change(tmp_path, cli):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text("Next is eth 70.\nWe need eth 70.\nI like eth 70.\n")
    (tmp_path / "run.toml").write_text('terms = ["@terms.txt", "Geth"]')

    def run(listed, *options):
        (tmp_path / "terms.txt").write_text(listed, encoding="utf-8-sig")
        command = ["segment", tmp_path / "in", "-o", f"{tmp_path}/out/", "-f", "json", *options]
        cli(*command)
        found = json.loads(next((tmp_path / "out").glob("a*.json")).read_text())
        return found["segments"][0]["title"], found["config"]["terms"]

    toml = ("--config", tmp_path / "run.toml")
    assert run("# Ours\r\n- ETH70\r\nSentry, Zod\r\n", *toml) == (
        "ETH70", ["ETH70", "Sentry", "Zod", "Geth"]
    )  # fmt: skip
    assert run("ETH/70", *toml) == ("ETH/70", ["ETH/70", "Geth"])
    assert run("", "--term", "Zod", "--term", "ETH-70") == ("ETH-70", ["Zod", "ETH-70"])


def test_terms_without_a_titler_or_from_an_empty_file_are_refused(tmp_path):
    with pytest.raises(segkit.OptionError, match="--titler none"):
        segkit.segment(["Hello."], terms=["Zod"], titler="none")
    (tmp_path / "terms.txt").write_text("\n")
    with pytest.raises(segkit.OptionError, match="lists no term"):
        segkit.segment(["Hello."], terms=[f"@{tmp_path / 'terms.txt'}"])


def test_convert_mends_the_titles_that_it_fills_in(saved, cli):
    marks = Segmentation.from_marks({0: "", 1: "eth 71"}, 2)
    said = ["Next is eth 70. We need eth 70.", "Next is eth 71."]
    path = saved(segkit.Transcript(said, references={"top": marks}))
    found = cli("convert", path, "-f", "json", "--titler", "phrase", "--term", "ETH70,ETH71").json
    assert [topic["title"] for topic in found["segments"]] == ["ETH70", "eth 71"]
