import json
import os
import signal
import subprocess
import sys
import time
import zipfile

import pytest

import segkit
from fresh_registry import fresh_registry  # noqa: F401
from segkit.testing import synthetic_meeting

EVEN = ["--segmenter", "even", "--topics", 2, "--format", "json"]
WAVE = b"RIFF\x24\x00\x20\x00WAVEfmt " + bytes(3 * 2**20)


@pytest.fixture
def archive(saved, tmp_path):
    for seed, name in enumerate(["2026/a.jsonl", "2027/a.jsonl", "2027/deep/b.jsonl"]):
        saved(synthetic_meeting((20 + seed, 20), seed=seed), f"archive/{name}")
    folder = tmp_path / "archive"
    (folder / "2026/a.txt").write_text("Ann: Hello there.\nBo: Hello.\nAnn: Shall we start?\n")
    (folder / "2026/audio.wav").write_bytes(WAVE)
    (folder / "2026/people.csv").write_text("Email,Country\na@example.org,NZ\n")
    return folder


def files(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes()
        for p in folder.rglob("[!.]*")
        if p.is_file()
    }


RESULTS = {"2026/a.jsonl.json", "2026/a.txt.json", "2027/a.jsonl.json", "2027/deep/b.jsonl.json"}


def test_folder_is_mirrored_and_other_files_are_listed_as_skipped(cli, archive, tmp_path):
    outcome = cli("segment", archive, *EVEN, "--output", tmp_path / "out")
    assert (outcome.code, set(files(tmp_path / "out"))) == (0, RESULTS)
    assert json.loads(files(tmp_path / "out")["2027/a.jsonl.json"])["utterances"] == 41
    assert all(
        part in outcome.err for part in ("audio.wav: is audio", "people.csv", "4 done, 2 skipped")
    )


def test_pattern_and_equal_names(cli, archive, tmp_path):
    cli("segment", f"{archive}/**/a.jsonl", *EVEN, "--output", tmp_path / "out")
    assert set(files(tmp_path / "out")) == {"2026/a.jsonl.json", "2027/a.jsonl.json"}
    assert "no such file" in cli("segment", f"{archive}/*.vtt").err


def test_stream_keeps_the_order_of_the_inputs(cli, archive):
    inputs = [archive / "2027/deep/b.jsonl", archive / "2026/a.jsonl"]
    assert [line["utterances"] for line in cli("segment", *inputs, *EVEN).lines] == [42, 40]
    assert "name a folder with --output" in cli("segment", *inputs, "--format", "html").err


@pytest.mark.parametrize("content", ['{"text": "a"}\n{"text": \n', ""])
def test_bad_file_is_reported_and_stops_nothing(cli, archive, tmp_path, content):
    (archive / "2026/0.jsonl").write_text(content)
    outcome = cli("segment", archive, *EVEN, "--output", tmp_path / "out")
    assert (outcome.code, set(files(tmp_path / "out"))) == (1, RESULTS)
    assert "error: " in outcome.err
    assert "0.jsonl" in outcome.err


def test_a_named_recording_is_an_error_and_so_is_a_folder_without_a_transcript(cli, tmp_path):
    (tmp_path / "audio.wav").write_bytes(WAVE)
    assert cli("segment", tmp_path / "audio.wav").code == 1
    assert "holds no transcript" in cli("segment", tmp_path).err


def test_no_result_lands_on_an_input(cli, archive):
    before = files(archive)
    assert "a folder of its own" in cli("segment", archive, "--output", archive, "--force").err
    lookalike = archive / "2026/a.jsonl.txt"
    lookalike.write_text("Ann: This is a transcript too.\n")
    outcome = cli(
        "segment", archive / "2026/a.jsonl", lookalike, "--output", archive / "2026", "--force"
    )
    assert "is an input" in outcome.err
    assert lookalike.read_text().startswith("Ann")
    assert before.items() <= files(archive).items()


def test_zip_member_cannot_lead_out_of_the_output_folder(cli, tmp_path):
    with zipfile.ZipFile(tmp_path / "in.zip", "w") as archive:
        for name in ("one.jsonl", f"{tmp_path}/absolute.jsonl", "../up.jsonl"):
            archive.writestr(zipfile.ZipInfo(name), '{"text": "a"}\n{"text": "b"}\n')
    cli("segment", tmp_path / "in.zip", *EVEN, "--output", tmp_path / "out")
    assert "out/in.zip/one.jsonl.json" in files(tmp_path)
    assert all(name.startswith("out/") for name in files(tmp_path) if name != "in.zip")


def test_file_with_several_recordings_gives_a_result_for_each(cli, tmp_path):
    rows = [f"{name} A Ann {n}.0 {n}.9 Word number {n}.\n" for name in ("x", "y") for n in range(4)]
    (tmp_path / "both.stm").write_text("".join(rows))
    cli("segment", tmp_path / "both.stm", *EVEN, "--output", tmp_path / "out")
    assert set(files(tmp_path / "out")) == {"both.stm/x.json", "both.stm/y.json"}


def test_corpus_skips_other_files_with_a_note(cli, corpus):
    (corpus / "audio.wav").write_bytes(WAVE)
    assert "note: skipped" in cli("evaluate", corpus, "--segmenter", "none").err


def test_jobs_change_no_result(command, archive, corpus):
    alone = segkit.segment_all(archive, format="json")
    assert [o.status for o in alone].count("done") == 4
    in_two = command("segment", archive, "--format", "json", "--jobs", 2)
    assert in_two.out == "".join(o.content or "" for o in alone)
    for options in (["--segmenter", "cohesion"], ["--segmenter", "hmm", "--folds", 2]):
        run = ["evaluate", corpus, "--format", "json", *options]
        assert command(*run, "--jobs", 2).json == command(*run).json


SLOW = """
import time
import segkit

class Slow(segkit.Segmenter):
    def segment(self, document, options):
        time.sleep(0.05)
        return segkit.Segmentation.from_boundaries([len(document) // 2], len(document))
"""


@pytest.fixture
def slow_run(saved, tmp_path):
    """The arguments of a run over 40 meetings with a plugin from a file, but for its --output."""
    for number in range(40):
        saved(synthetic_meeting((5 + number, 5), seed=number), f"many/{number:02}.jsonl")
    (tmp_path / "slow.py").write_text(SLOW)
    return [
        "segment",
        tmp_path / "many",
        "--plugin",
        tmp_path / "slow.py",
        "--segmenter",
        "slow",
        "--format",
        "json",
    ]


def start(*arguments, **keywords):
    return subprocess.Popen(
        [sys.executable, "-m", *map(str, arguments)], stderr=subprocess.PIPE, text=True, **keywords
    )


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_interrupted_run_leaves_whole_results_and_goes_on(command, slow_run, tmp_path, how):
    out = tmp_path / "out"
    # A shell's background job ignores SIGINT, and its children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    process = start("segkit", *slow_run, "--jobs", 2, "--output", out)
    wait_for(lambda: len(list(out.glob("*.json"))) >= 3)
    process.send_signal(getattr(signal, how))
    # Standard error closes only when the workers have gone too.
    assert "Traceback" not in process.communicate(timeout=30)[1]
    finished = [json.loads(path.read_text()) for path in out.glob("*.json")]
    assert process.returncode != 0
    assert len(finished) < 40
    again = command(*slow_run, "--jobs", 2, "--output", out)
    assert f"{len(finished)} kept, {40 - len(finished)} done" in again.err


@pytest.fixture
def cluster(tmp_path, outside):
    """A scheduler and two workers on loopback, which have the outside package installed."""
    found, common = (
        tmp_path / "scheduler.json",
        ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file"],
    )
    place = {"env": {**os.environ, "PYTHONPATH": str(outside[0])}, "cwd": tmp_path}
    quiet = {"stderr": subprocess.DEVNULL, **place}

    def dask(*arguments):
        return subprocess.Popen(
            [
                sys.executable,
                "-m",
                "dask",
                *map(str, arguments),
                "--dashboard-address",
                "127.0.0.1:0",
            ],
            **quiet,
        )

    processes = [dask("scheduler", "--port", 0, *common, found)]
    try:
        processes += [
            dask("worker", "--nthreads", 1, "--no-nanny", *common, found) for _ in range(2)
        ]
        wait_for(lambda: found.exists() and found.read_text().rstrip().endswith("}"))
        address = json.loads(found.read_text())["address"]
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_dask_loses_and_doubles_nothing_when_a_worker_dies(
    command, cluster, slow_run, corpus, outside
):
    address, workers = cluster
    process = start("segkit", *slow_run, "--scheduler", address, stdout=subprocess.PIPE)
    lines = [process.stdout.readline() for _ in range(3)]
    workers[0].kill()
    lines += process.stdout.readlines()
    assert process.wait() == 0, process.stderr.read()
    assert [json.loads(line)["utterances"] for line in lines] == list(range(10, 50))

    for options in (["--prior", "exactly"], ["--segmenter", "hmm", "--folds", 2]):
        run = ["evaluate", corpus, "--format", "json", *options]
        assert (
            command(*run, "--scheduler", address, packages=outside).json
            == command(*run, packages=outside).json
        )


def test_results_are_not_taken_for_inputs_but_transcripts_beside_them_are(cli, archive):
    run = [
        "segment",
        f"{archive}/**/*.jsonl",
        "--segmenter",
        "none",
        "--format",
        "jsonl",
        "--output",
    ]
    assert "3 done" in cli(*run, archive).err
    assert "3 kept" in cli(*run, archive).err
    assert (
        "3 done"
        in cli(
            "segment", f"{archive}/**/?.jsonl", "--segmenter", "none", "--output", archive / "2027"
        ).err
    )
    assert "that segkit wrote" in cli("segment", archive / "2027/2026/a.jsonl.txt").err


def test_link_to_a_folder_is_skipped(cli, archive):
    (archive / "latest").symlink_to(archive / "2027")
    outcome = cli("segment", archive, *EVEN)
    assert len(outcome.lines) == 4
    assert "latest: is a link to a folder" in outcome.err


def test_output_name_picks_the_format(cli, example, tmp_path):
    cli("segment", example, "--segmenter", "none", "--output", tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text("utf-8").lower().startswith("<!doctype html")


@pytest.mark.parametrize("format", ["json", "jsonl"])
def test_score_reads_a_folder_of_results_with_equal_names(cli, archive, tmp_path, format):
    options = ["--segmenter", "even", "--topics", 3]
    cli("segment", archive, *options, "--format", format, "--output", tmp_path / "out")
    scored = cli("score", archive, tmp_path / "out", "--format", "json").json
    assert (
        scored["documents"]
        == cli("evaluate", archive, *options, "--format", "json").json["documents"]
    )


def test_a_dask_cluster_may_start_with_no_worker(command, corpus):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=0, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as empty:
        empty.adapt(minimum=0, maximum=1, interval="100ms")
        outcome = command("segment", corpus, *EVEN, "--scheduler", empty.scheduler_address)
    assert len(outcome.lines) == 4


@pytest.mark.usefixtures("fresh_registry")
def test_spawned_workers_get_the_plugins_and_the_model(slow_run, monkeypatch, cli, corpus):
    """macOS and Windows start their workers afresh, where Linux forks them."""
    monkeypatch.setattr("segkit.pipeline.parallel.START_METHOD", "spawn")
    run = [*slow_run, "--meetings", "0*"]
    assert cli(*run, "--jobs", 2).lines == cli(*run).lines
    assert segkit.evaluate(corpus, jobs=2).documents == segkit.evaluate(corpus).documents
