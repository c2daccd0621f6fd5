"""What release 0.1.0 stored must open whole in every later release.

That release wrote the files in `0.1.0/`, from invented meetings. Never make them again.
"""

import json
from pathlib import Path

import attrs
import pytest

import segkit

STORED = Path(__file__).parent / "0.1.0"
RESULTS = json.loads((STORED / "results.json").read_text("utf-8"))


def test_marked_json_lines_open_whole(cli):
    transcript, expected = segkit.read(STORED / "marked.jsonl"), RESULTS["transcript"]
    assert len(transcript) == expected["size"]
    fields = [list(attrs.astuple(u))[:6] for u in transcript.utterances[11:15]]
    assert fields == expected["utterances"]
    assert [
        [s.start_index, s.title, [[part.start_index, part.title] for part in s.subsegments]]
        for s in transcript.references["top"].segments
    ] == expected["topics"]
    converted = cli("convert", STORED / "marked.jsonl")
    assert converted.out == (STORED / "marked.jsonl").read_text("utf-8")


@pytest.mark.parametrize(
    "run", RESULTS["runs"], ids=lambda run: f"{run['model']}-{run['form']}-{run['options']}"
)
def test_a_stored_model_does_what_it_did(run):
    transcript = segkit.read(STORED / "marked.jsonl")
    if run["form"] == "bare":
        transcript = segkit.Transcript([u.text for u in transcript.utterances])
    result = segkit.segment(transcript, model=STORED / f"{run['model']}.json", **run["options"])
    assert result.config["model"] == run["checksum"]
    assert list(result.boundaries) == run["boundaries"]
    assert list(result.segmentation.flattened().boundaries) == run["all"]
    confidences = [topic.confidence for topic in result.segments[1:]]
    assert confidences == pytest.approx(run["confidences"], abs=1e-3)
    assert result.probabilities == pytest.approx(run["probabilities"], abs=1e-3)
