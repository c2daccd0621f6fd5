import inspect
import re
import subprocess
import sys
from itertools import pairwise

import attrs
import pytest

import segkit
from segkit.pipeline.settings import Settings, option_name
from segkit.testing import synthetic_meeting


def test_example_gives_a_table_of_topics(cli, example):
    outcome = cli("segment", example)
    assert outcome.code == 0
    assert all(word in outcome.out.lower() for word in ("start", "keywords", "gutter", "room"))


def test_json_tiles_the_transcript_and_records_the_settings(cli, example):
    result = cli("segment", example, "--topics", 4, "--min-length", "2m", "--format", "json").json
    segments = result["segments"]
    assert (len(segments), segments[-1]["end_index"]) == (4, result["utterances"])
    assert all(
        a["end_index"] == b["start_index"] and a["end"] == b["start"] for a, b in pairwise(segments)
    )
    assert all(segment["end"] - segment["start"] >= 120 for segment in segments)
    assert (result["config"]["version"], result["config"]["min_length"]) == (
        segkit.__version__,
        "120s",
    )


def test_jsonl_reads_back_with_its_marks(cli, example, tmp_path):
    marked = tmp_path / "marked.jsonl"
    cli("segment", example, "--format", "jsonl", "--output", marked)
    assert segkit.read(marked).utterances == segkit.read(example).utterances
    assert segkit.read(marked).references["top"].boundaries == segkit.segment(example).boundaries
    assert cli("convert", marked).out == marked.read_text("utf-8")


def test_options_override_a_config_that_nests_components(cli, example, tmp_path):
    config = tmp_path / "run.toml"
    config.write_text(
        'topics = 2\nmin-length = "1m"\nformat = "json"\n[[prior]]\nname = "newpi"\ngamma = 0.5\n'
    )
    assert len(cli("segment", example, "--config", config).starts) == 2
    result = cli("segment", example, "--config", config, "--topics", 3).json
    assert len(result["segments"]) == 3
    assert result["config"]["priors"] == [{"name": "newpi", "gamma": 0.5}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--segmenter", "cohesoin"], "Did you mean 'cohesion'"),
        (["--segmenter", "none", "--topics", 3], "cannot honour --topics"),
        (["--topics", 0], "at least 1"),
        (["--topics", "many"], "whole number"),
        (["--topics", "reference"], "only evaluate"),
        (["--topics", 9999], "it has only"),
        (["--min-length", "5"], "not a length"),
        (["--min-length", "2h"], "cannot be split"),
        (["--format", "jsn"], "Did you mean 'json'"),
        (["--config", "missing.toml"], "missing.toml: no such file"),
    ],
)
def test_bad_option_is_a_short_error(cli, example, arguments, message):
    outcome = cli("segment", example, *arguments)
    assert (outcome.code, outcome.out) == (1, "")
    assert message in outcome.err


def test_seconds_on_an_untimed_transcript_is_an_error(cli, saved):
    outcome = cli("segment", saved(synthetic_meeting(timed=False)), "--min-length", "90s")
    assert "meeting.jsonl has no times" in outcome.err


def test_output_never_replaces_an_input_and_needs_force_for_another_file(cli, saved, tmp_path):
    meeting, other = saved(synthetic_meeting()), tmp_path / "other.txt"
    before = meeting.read_bytes()
    other.write_text("mine")
    assert "is an input" in cli("segment", meeting, "--output", meeting, "--force").err
    assert "--force" in cli("segment", meeting, "--output", other).err
    assert (meeting.read_bytes(), other.read_text()) == (before, "mine")
    assert cli("segment", meeting, "--output", other, "--force").code == 0
    assert "keywords" in other.read_text()


def test_an_empty_name_is_not_the_working_folder(cli):
    assert "no such file" in cli("segment", "").err


def test_standard_input(command, example):
    outcome = command("segment", "-", "--format", "json", input=example.read_text("utf-8"))
    assert outcome.starts == [0, *segkit.segment(example).boundaries]


def test_plugins_show_gives_parameters_and_origin(cli):
    shown = cli("plugins", "show", "prior/poisson").out
    assert all(part in shown for part in ("segkit-topics", "q ", "2.0", "Gamma prior's shape"))


@pytest.mark.parametrize("arguments", [["--help"], ["segment", "--help"], ["plugins", "list"]])
def test_help_and_listing_import_no_numerical_code(arguments):
    run = [sys.executable, "-X", "importtime", "-m", "segkit", *arguments]
    imported = subprocess.run(run, capture_output=True, text=True, check=True).stderr
    assert "typer" in imported
    assert "numpy" not in imported
    assert "numba" not in imported


def test_outside_package_is_listed_and_its_broken_entry_point_reported(command, outside):
    outcome = command("plugins", "list", packages=outside)
    assert outcome.code == 0
    assert "Every segment has the same number" in outcome.out
    assert "segkit_outside_missing) is broken" in outcome.err


def test_outside_prior_and_feature_decide_the_result(command, outside, saved):
    meeting = saved(segkit.Transcript(["we talk"] * 23 + ["gong talk"] + ["we talk"] * 36))
    run = ["segment", meeting, "--segmenter", "cohesion", "--format", "json"]
    assert command(*run, "--prior", "exactly:length=20", packages=outside).starts == [0, 20, 40]
    assert command(*run, "--feature", "gong", "--topics", 2, packages=outside).starts == [0, 23]


def test_outside_position_segment_score_and_field_decide_the_result(command, outside, tmp_path):
    rows = [f"{2 * n},we talk on.,{int(n >= 41)},{9 * (n == 17)}\n" for n in range(55)]
    (tmp_path / "talk.csv").write_text("start,text,slide,energy\n" + "".join(rows).title())
    run = ["segment", tmp_path / "talk.csv", "--topics", 2, "--format", "json"]
    for option, start in (
        ("--prior=on-the-minute", 30),
        ("--prior=one-slide", 41),
        ("--feature=loud", 17),
    ):
        assert command(*run, "--prior", "default", option, packages=outside).starts == [0, start]
    assert command("plugins", "check", "one-slide", packages=outside).code == 0


def test_decimal_commas_do_not_make_prose_a_table(cli, tmp_path):
    path = tmp_path / "prices.txt"
    path.write_text("Das Brot kostet jetzt 2,50 Euro.\nDer Kuchen kostet sogar 3,20 Euro.\n")
    assert len(cli("convert", path).lines) == 2


def test_an_option_is_alike_as_a_flag_a_keyword_and_a_toml_key(cli, tmp_path):
    keywords = list(inspect.signature(segkit.segment_all).parameters)[1:]
    flags = re.findall(r"(?m)^  (?:-\w, )?--([\w-]+)", cli("segment", "--help").out)
    assert [option_name(flag) for flag in flags if flag != "help"] == keywords
    (tmp_path / "run.toml").write_text("max-length = '5m'\nfeature = 'overlap'\n")
    given = Settings.of({"max_length": "300s", "features": ["overlap"]})
    assert attrs.evolve(Settings.of({"config": tmp_path / "run.toml"}), config=None) == given
    with pytest.raises(segkit.OptionError, match="unknown option 'folds'"):
        segkit.segment(["Hello."], folds=2)


def test_dir_shows_the_public_names():
    assert dir(segkit) == sorted(segkit.__all__)
    assert all(hasattr(segkit, name) for name in dir(segkit))
