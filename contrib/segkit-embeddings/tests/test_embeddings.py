"""Most tests use a table of word vectors as the network. Those with MINILM fetch it once."""

import json
import os
import shutil
import subprocess
import sys

import huggingface_hub
import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import segkit
from segkit.testing import check, synthetic_meeting
from segkit_embeddings.encoder import Encoder
from segkit_embeddings.files import model_file

MINILM = "Xenova/all-MiniLM-L6-v2"
WORDS = ["[UNK]", "kiln", "glaze", "ferry", "pier", "roof", "moss"]
TABLE = np.random.default_rng(0).normal(size=(len(WORDS), 8)).astype(np.float32)


def save_network(path, name="input_ids"):
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", name], ["vectors"])],
        "lookup",
        [helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"])],
        [helper.make_tensor_value_info("vectors", TensorProto.FLOAT, ["batch", "tokens", 8])],
        [numpy_helper.from_array(TABLE, "table")],
    )
    opsets = [helper.make_opsetid("", 13)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)


@pytest.fixture
def folder(tmp_path):
    vocabulary = {word: number for number, word in enumerate(WORDS)}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    (tmp_path / "tokenizer.json").write_text(json.dumps(tokenizer))
    save_network(tmp_path / "model.onnx")
    return tmp_path


@pytest.fixture
def no_fetching(monkeypatch):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda *_, **__: pytest.fail("fetched"))


def feature(model, **parameters):
    return segkit.build(segkit.Feature, {"name": "embeddings", "model": str(model), **parameters})


def document(lines):
    return segkit.Document(segkit.Transcript(lines), segkit.build(segkit.Language, "en"))


@pytest.mark.parametrize("pooling", ["mean", "first"])
@pytest.mark.parametrize("seed", range(4))
def test_values_match_a_sum_over_each_word(folder, no_fetching, pooling, seed):
    rng, window = np.random.default_rng(seed), 11
    said = [rng.integers(1, len(WORDS), rng.integers(1, 9)) for _ in range(40)]
    vectors = np.array([TABLE[ids].mean(0) if pooling == "mean" else TABLE[ids[0]] for ids in said])
    counts = [len(ids) for ids in said]
    by_word = (vectors / np.linalg.norm(vectors, axis=1)[:, None]).repeat(counts, axis=0)
    by_word -= by_word.mean(0)
    lines = [" ".join(WORDS[i] for i in ids) for ids in said]
    found = feature(folder, window=window, pooling=pooling).values(document(lines))
    for value, start in zip(found[1:], np.cumsum(counts), strict=False):
        if window <= start <= len(by_word) - window:
            left, right = by_word[start - window : start].sum(0), by_word[start:][:window].sum(0)
            cosine = left @ right / np.linalg.norm(left) / np.linalg.norm(right)
            assert value == pytest.approx(1 - cosine, abs=1e-4)


def prior(model, **parameters):
    spec = {"name": "embedding-cohesion", "model": str(model), **parameters}
    return segkit.build(segkit.BoundaryPrior, spec)


def test_a_topic_scores_the_scatter_that_its_mean_explains(folder):
    ids = np.random.default_rng(0).integers(1, len(WORDS), 30)
    vectors = TABLE[ids] / np.linalg.norm(TABLE[ids], axis=1)[:, None]
    vectors -= vectors.mean(0)
    chosen = prior(folder, weight=1, shrinkage=1e-9)
    scorer = chosen.segment_scorer(document([WORDS[i] for i in ids]))
    starts, ends = np.triu_indices(31, 1)
    parts = [vectors[start:end] for start, end in zip(starts, ends, strict=True)]
    expected = [(part**2).sum() - ((part - part.mean(0)) ** 2).sum() for part in parts]
    assert scorer(starts, ends) == pytest.approx(expected, abs=1e-4)


def test_the_prior_conforms_and_finds_topics_by_itself(folder):
    check(prior(folder))
    lines = ["kiln glaze kiln"] * 70 + ["ferry pier pier"] * 90
    options = {"segmenter": "cohesion:word_weight=0", "features": "none"}
    assert segkit.segment(
        lines, priors=["default", prior(folder, weight=1)], **options
    ).boundaries == (70,)


def test_the_end_of_a_long_turn_counts(folder):
    turn = "kiln glaze " * 500 + "ferry pier " * 100
    goes_on, changes = (
        feature(folder, window=100).values(document([turn, following * 100]))[1]
        for following in ("ferry pier ", "kiln glaze ")
    )
    assert (goes_on, changes) == pytest.approx((0, 2), abs=1e-3)


@pytest.mark.parametrize("lines", [["kiln"], ["...", "?"], ["kiln"] * 5, ["", "roof", " ", "pier"]])
def test_tiny_and_wordless_transcripts(folder, lines):
    chosen = feature(folder)
    for values in (chosen.values(document(lines)), *chosen.columns(document(lines)).values()):
        assert values.shape == (len(lines),)
        assert np.isfinite(values).all()


def test_a_document_is_embedded_once(folder, monkeypatch):
    calls, embed = [], Encoder.embed
    monkeypatch.setattr(Encoder, "embed", lambda *given: calls.append(1) or embed(*given))
    meeting = document(["kiln glaze", "ferry pier"])
    feature(folder).values(meeting)
    feature(folder, window=5).columns(meeting)
    assert len(calls) == 1


def test_crf_learns_weights_for_the_columns(folder):
    meetings = [synthetic_meeting(seed=seed) for seed in range(2)]
    model = segkit.train(meetings, segmenter="crf:recut=false", features=[feature(folder)])
    assert "embeddings/unlike 500:50" in json.dumps(model.state)


def test_there_is_no_default_model(no_fetching):
    with pytest.raises(segkit.OptionError, match="needs a value for model"):
        segkit.segment(["kiln", "pier"], features=["embeddings"])


@pytest.mark.parametrize("name", ["./absent", "/absent/model", "absent", "models/absent"])
def test_a_mistyped_path_is_not_sent_to_the_hub(name, tmp_path, monkeypatch, no_fetching):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    with pytest.raises(segkit.OptionError, match="no such folder"):
        feature(name).values(document(["kiln"]))


def test_a_failed_fetch_names_the_model(monkeypatch):
    def fail(*_, **__):
        raise OSError("no connection")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail)
    with pytest.raises(segkit.OptionError, match=r"owner/model: cannot fetch.*no connection"):
        feature("owner/model").values(document(["kiln"]))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda folder: (folder / "model.onnx").unlink(), "holds no onnx/model.onnx"),
        (lambda folder: (folder / "model.onnx").write_text("?"), "model.onnx: cannot be loaded"),
        (lambda folder: (folder / "tokenizer.json").write_text("?"), "is not a tokenizer"),
        (lambda folder: save_network(folder / "model.onnx", "pixels"), "not a sentence encoder"),
    ],
)
def test_a_bad_model_is_named(folder, spoil, message):
    spoil(folder)
    with pytest.raises(segkit.OptionError, match=message):
        feature(folder).values(document(["kiln"]))


def test_telemetry_is_off_before_the_runtime_loads(folder):
    script = """
import os, sys, segkit
sys.addaudithook(lambda event, given: event == "import" and given[0] == "onnxruntime"
                 and print(os.environ.get("ORT_DISABLE_TELEMETRY")))
segkit.segment(["kiln", "pier"], segmenter="cohesion", features=["embeddings:model=."])
"""
    clean = {key: value for key, value in os.environ.items() if key != "ORT_DISABLE_TELEMETRY"}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=folder, env=clean)
    assert printed.split() == [b"1"]


def test_minilm_finds_a_change_of_subject_without_a_shared_word(tmp_path, request):
    lines = [
        "Bake the loaf until golden.",
        "Knead dough with flour and yeast.",
        "Ovens must be hot for pastry.",
        "Our striker scored twice yesterday.",
        "A referee awarded one penalty.",
        "Football fans cheered that goalkeeper.",
    ]
    from_hub = feature(MINILM, window=12).values(document(lines))
    assert from_hub.argmax() == 3

    request.getfixturevalue("no_fetching")
    for name in ("tokenizer.json", "onnx/model.onnx"):
        shutil.copy(model_file(MINILM, name, None), tmp_path)
    assert feature(tmp_path, window=12).values(document(lines)) == pytest.approx(from_hub)


def test_minilm_gives_a_sentence_the_same_vector_in_any_company():
    files = (model_file(MINILM, name, None) for name in ("tokenizer.json", "onnx/model.onnx"))
    encoder = Encoder(*files, "mean", 1)
    texts = ["Hello there.", "The kiln cracked a shelf.", "Hello there.", "a-" * 900, "Good day."]
    alone = np.concatenate([encoder.embed([text]) for text in texts])
    assert encoder.embed(texts) == pytest.approx(alone, abs=1e-5)
