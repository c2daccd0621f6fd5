"""The titler `t5`. The tests marked `models` download flan-t5-base."""

import os
import subprocess
import sys

import pytest

import segkit
from segkit.testing import check
from segkit_plugins.titlers.t5 import files
from segkit_plugins.titlers.t5.choice import best_first

ENGLISH = segkit.build(segkit.Language, "en")
SAID = set(ENGLISH.stem(ENGLISH.tokenize("The roof leaks over the maps")))


def chosen(*titles, defaults=()):
    return best_first(ENGLISH, [(title, -2.0) for title in titles], SAID, defaults)


@pytest.mark.parametrize("title", ["roof and roof", "the Paris roof", "roof 2024", "the", ""])
def test_a_title_that_loops_invents_or_says_nothing_is_dropped(title):
    assert chosen(title) == []


def test_a_title_may_inflect_words_and_add_those_of_headings():
    assert chosen("update on leaking roofs") == ["Update on leaking roofs"]


def test_the_title_that_agrees_with_the_others_wins():
    assert chosen("maps", "roof", "roof leak", "leak")[0] == "Roof leak"
    assert chosen("roof", "maps", defaults=["Old maps"]) == ["Maps", "Roof"]


def test_the_missing_extra_is_named(monkeypatch, cli, example):
    monkeypatch.setitem(sys.modules, "torch", None)
    done = cli("segment", example, "--titler", "t5")
    assert (done.code, done.out) == (1, "")
    assert 'pip install ".[titles]"' in done.err


def test_a_folder_must_hold_the_model(tmp_path):
    for folder, message in ((tmp_path, "holds no config.json"), ("no/such", "no such folder")):
        with pytest.raises(segkit.OptionError, match=message):
            segkit.build(segkit.Titler, {"name": "t5", "model": str(folder)})


@pytest.mark.models
def test_the_titles_name_the_topics(cli, example):
    done = cli("segment", example, "--topics", 6, "--titler", "t5", "--format", "json")
    titles = [topic["title"] for topic in done.json["segments"]]
    default = segkit.segment(example, topics=6)
    assert done.starts[1:] == list(default.boundaries)
    assert len(set(titles)) == 6
    assert titles != [topic.title for topic in default.segments]
    subjects = ("roof", "gutter", "skylight", "holiday", "book", "machine", "opening")
    assert sum(any(word in title.lower() for word in subjects) for title in titles) >= 3


@pytest.mark.models
def test_a_folder_and_the_cache_work_offline_and_quietly(command, example, monkeypatch):
    folder = files.folder_of(files.MODEL)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    cached, copied = (
        command("segment", example, "--topics", 2, "--titler", spec)
        for spec in ("t5", f"t5:model={folder}")
    )
    assert (cached.code, cached.err) == (0, "")
    assert cached == copied


@pytest.mark.models
def test_a_download_is_announced_and_its_failure_explained(command, example, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = command("segment", example, "--titler", "t5")
    assert (done.code, done.err.count("990 MB")) == (1, 1)
    assert "t5:model=FOLDER" in done.err


@pytest.mark.models
def test_workers_do_not_hang_after_the_first_meeting(corpus):
    run = [sys.executable, "-m", "segkit", "segment", corpus, "--titler", "t5", "--topics", "1"]
    done = subprocess.run(
        [*run, "--jobs", "2", "--format", "json"],
        env=os.environ | {"OMP_NUM_THREADS": "2"},
        capture_output=True,
        timeout=300,
    )
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 4)


@pytest.mark.models
def test_another_language_gets_the_default_and_a_note():
    german = segkit.Transcript(["Wir sollten über das Dach reden, weil es auf die Karten tropft."])
    result = segkit.segment(german, titler="t5", language="de")
    assert "Dach" in result.segments[0].title or "Karten" in result.segments[0].title
    assert "only English" in result.notes[-1]


@pytest.mark.models
def test_the_search_agrees_with_the_library():
    import torch

    from segkit_plugins.titlers.t5.beams import search
    from segkit_plugins.titlers.t5.network import load_base

    tokenizer, model = load_base(files.MODEL)
    texts = ["Write a title: The roof leaks over the maps.", "Translate to German: Good morning"]
    prompts = tokenizer(texts).input_ids
    for ids, found in zip(prompts, search(model, prompts, 4, 18), strict=True):
        assert found
        for tokens, score in found[:3]:
            with torch.inference_mode():
                loss = model(torch.tensor([ids]), labels=torch.tensor([[*tokens, 1]])).loss
            assert score == pytest.approx(-float(loss) * (len(tokens) + 1), abs=1e-2)


@pytest.mark.models
def test_it_keeps_the_contract_of_a_titler(monkeypatch):
    from segkit_plugins.titlers.t5 import prompt

    monkeypatch.setattr(prompt, "_WORDS", 10)  # The check asks for many titles.
    check(segkit.build(segkit.Titler, "t5:beams=2"))
