"""A batch knows its own results, and tells the current ones from the others."""

import csv
import os
import shutil
import zipfile
from pathlib import Path

import pytest

import segkit

SAMPLES = Path(__file__).parents[2] / "samples" / "failing"


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    """The working folder has `in/a.vtt` and `in/b.vtt`."""
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    for name in "ab":
        Path(f"in/{name}.vtt").write_bytes((SAMPLES / "ok.vtt").read_bytes())


def run(*inputs, **options):
    """The status of each input, by name."""
    options = {"segmenter": "even", "topics": 2, "format": "markdown"} | options
    outcomes = segkit.segment_all(inputs, **options)
    assert len({outcome.name for outcome in outcomes}) == len(outcomes)
    return {outcome.name: outcome.status for outcome in outcomes}


def both(status):
    return {"in/a.vtt": status, "in/b.vtt": status}


def change(path):
    """Change one word, but keep the size and make the file look older."""
    path = Path(path)
    path.write_text(path.read_text().replace(" the ", " teh ", 1))
    os.utime(path, (0, 0))


def test_a_transcript_with_the_name_of_a_result_is_never_replaced():
    shutil.copytree(SAMPLES / "overwrite", "overwrite")
    before = Path("overwrite/a.vtt.txt").read_bytes()
    for _ in range(2):
        assert run("overwrite/*", output="overwrite", force=True, format="table") == {
            "overwrite/a.vtt": "failed",
            "overwrite/a.vtt.txt": "done",
            "overwrite/b.vtt": "done",
        }
        assert Path("overwrite/a.vtt.txt").read_bytes() == before


def test_a_transcript_that_took_the_place_of_a_result_is_never_replaced():
    run("in/*", output="in", format="table")
    Path("in/a.vtt.txt").write_text("Ann: This is mine.\n")
    assert run("in/*", output="in", format="table", force=True)["in/a.vtt"] == "failed"
    assert Path("in/a.vtt.txt").read_text() == "Ann: This is mine.\n"


def test_a_transcript_in_an_output_folder_among_the_inputs_is_never_replaced():
    Path("in/out").mkdir()
    shutil.copy("in/a.vtt", "in/out/a.vtt.md")
    assert run("in", output="in/out", force=True)["in/a.vtt"] == "failed"
    assert Path("in/out/a.vtt.md").read_bytes() == Path("in/a.vtt").read_bytes()


def test_a_transcript_named_after_its_recording_is_segmented():
    shutil.copytree(SAMPLES / "beside", "beside")
    assert run("beside/*.vtt", output="beside") == {
        "beside/other.vtt": "done",
        "beside/talk.wav.vtt": "done",
    }


@pytest.mark.parametrize("format", ["markdown", "jsonl", "csv", "vtt"])
def test_earlier_results_are_not_inputs(format):
    assert run("in", output="in/first", format=format) == both("done")
    statuses = run("in", output="in/second", format="json")
    assert sorted(statuses.values()) == ["done", "done", "skipped", "skipped"]
    assert sorted(path.name for path in Path("in/second").glob("[!.]*")) == [
        "a.vtt.json",
        "b.vtt.json",
    ]


def test_a_single_result_is_not_an_input_unless_it_is_named():
    run("in/a.vtt", output="in/minutes.md")
    assert run("in", format="json") == both("done") | {"in/minutes.md": "skipped"}
    assert run("in/minutes.md") == {"in/minutes.md": "done"}


def test_json_lines_stand_in_for_inputs_that_are_elsewhere():
    run("in", output="marked", format="jsonl")
    assert list(run("marked", output="out").values()) == ["done", "done"]


@pytest.mark.parametrize(
    "option", [{"topics": 3}, {"titler": "none"}, {"language": "de"}, {"segmenter": "random"}]
)
def test_another_option_gives_a_current_result(option):
    run("in", output="out")
    assert run("in", output="out") == both("kept")
    assert run("in", output="out", **option) == both("done")
    run("in", output="fresh", **option)
    assert Path("out/a.vtt.md").read_bytes() == Path("fresh/a.vtt.md").read_bytes()


def test_a_changed_input_gives_a_current_result_and_a_touched_one_is_kept():
    run("in", output="out")
    change("in/a.vtt")
    Path("in/b.vtt").touch()
    assert run("in", output="out") == {"in/a.vtt": "done", "in/b.vtt": "kept"}
    assert " teh " in Path("out/a.vtt.md").read_text()


def test_an_edited_result_is_replaced_only_with_force():
    run("in", output="out")
    Path("out/a.vtt.md").write_text("Mine.")
    assert run("in", output="out") == both("kept")
    assert run("in", output="out", topics=3) == {"in/a.vtt": "stale", "in/b.vtt": "done"}
    assert Path("out/a.vtt.md").read_text() == "Mine."
    assert run("in", output="out", topics=3, force=True) == both("done")
    assert Path("out/a.vtt.md").read_text() != "Mine."


def test_a_file_without_a_record_is_stale():
    run("in", output="out")
    Path("out/.segkit-results").write_bytes(b'\xff{"name": 1}\n[]\n{"name": "a.vtt.md", "cont')
    assert run("in", output="out") == both("stale")
    run("in", output="out", force=True)
    assert run("in", output="out") == both("kept")


def test_the_result_of_a_namesake_is_not_replaced():
    shutil.copytree("in", "other")
    change("other/a.vtt")
    run("in/a.vtt", output="out/")
    assert run("other/a.vtt", output="out/") == {"other/a.vtt": "stale"}


def test_records_survive_a_plain_copy(monkeypatch):
    run("in", output="in/out")
    shutil.copytree("in", "copy/in", copy_function=shutil.copyfile)
    monkeypatch.chdir("copy")
    change("in/b.vtt")
    assert run("in", output="in/out") == {"in/a.vtt": "kept", "in/b.vtt": "done"}


def test_the_record_does_not_grow_with_the_number_of_runs():
    for seed in range(12):
        assert run("in", output="out", seed=seed) == both("done")
    assert Path("out/.segkit-results").read_text().count("\n") <= 12


def test_a_file_that_is_given_twice_is_done_once():
    assert run("in", "in/a.vtt", "./in/b.vtt", "in/*.vtt", output="out") == both("done")


@pytest.mark.parametrize("folder", ["with_corpus", "with_corpus/corpus"])
def test_a_corpus_hides_no_other_file(folder):
    shutil.copytree(SAMPLES / "with_corpus", "with_corpus")
    Path("with_corpus/mine.vtt").rename(f"{folder}/mine.vtt")
    Path("with_corpus/corpus/00README.txt").write_text("This corpus is invented.\n")
    assert run("with_corpus", topics=1, format="json") == {
        "with_corpus/XX1": "done",
        f"{folder}/mine.vtt": "done",
    }


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX names and links")
@pytest.mark.parametrize("given", ["in", "in/*"])
def test_an_odd_entry_is_done_or_fails_alone(cli, given):
    shutil.copy("in/a.vtt", os.fsdecode(b"in/caf\xe9.vtt"))
    Path("in/loop").symlink_to("loop")
    Path("in/dangling").symlink_to("gone")
    shutil.copytree("in", "in/shut", ignore=lambda _, names: set(names) - {"a.vtt"})
    Path("in/shut").chmod(0o444)
    outcome = cli("segment", given, "--segmenter", "none", "--output", "out", "--format", "html")
    Path("in/shut").chmod(0o755)
    assert {b"a.vtt.html", b"b.vtt.html", b"caf\xe9.vtt.html"} <= set(os.listdir(b"out"))  # noqa: PTH208
    assert (outcome.code, outcome.err.count("in/loop"), outcome.err.count("in/dangling")) == (
        1,
        1,
        1,
    )


def test_a_large_video_in_a_zip_is_skipped_alone(monkeypatch):
    with zipfile.ZipFile("in.zip", "w") as archive:
        archive.write("in/a.vtt", "a.vtt")
        archive.writestr("a.mp4", b"\0\0\0 ftypisom" + bytes(3 * 2**20))
    monkeypatch.setattr("segkit.io.source.MAX_FILE_BYTES", 2**20)
    assert run("in.zip", output="out") == {"in.zip/a.mp4": "skipped", "in.zip/a.vtt": "done"}


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("x.youtube.txt", "youtube"),
        ("x.chapters.json", "podcast"),
        ("x.TXT", "table"),
        ("x", "table"),
    ],
)
def test_the_ending_of_the_output_picks_the_format(cli, name, format):
    options = ["segment", "in/a.vtt", "--segmenter", "even", "--topics", 3]
    assert cli(*options, "--output", name).code == 0
    assert Path(name).read_text() == cli(*options, "--format", format).out


@pytest.mark.parametrize("command", ["segment", "convert", "evaluate"])
@pytest.mark.parametrize("name", ["x.pdf", "x.srt"])
def test_an_unknown_ending_is_an_error(cli, command, name):
    assert f"writes no {name[1:]} files" in cli(command, "in/a.vtt", "--output", name).err
    assert not Path(name).exists()


def test_several_inputs_go_into_one_table():
    for force in (False, True):
        assert run("in", output="in/all.csv", format=None, force=force) == both("done")
    rows = list(csv.DictReader(Path("in/all.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["meeting"], row["topic"]) for row in rows] == [(m, t) for m in "ab" for t in "12"]
    with pytest.raises(segkit.OptionError, match="holds one transcript"):
        run("in", output="all.html", format=None)
