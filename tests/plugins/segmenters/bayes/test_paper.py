"""The reproduction of the paper, on synthetic meetings."""

import importlib
from pathlib import Path

import attrs
import numpy as np
import pytest

import segkit
from segkit.testing import synthetic_meeting
from segkit_plugins.segmenters.bayes.chain import Chain
from segkit_plugins.segmenters.bayes.segmenter import Bayes

PAPERS = Path(__file__).parents[4] / "contrib" / "papers"


@pytest.fixture
def meetings():
    first, *others = (synthetic_meeting((110, 120), words=4, seed=seed) for seed in range(3))
    return [first, *(attrs.evolve(m, references={"galley": m.references["top"]}) for m in others)]


@pytest.fixture
def dowman(monkeypatch, meetings):
    monkeypatch.syspath_prepend(PAPERS)
    monkeypatch.setattr(segkit, "read_corpus", lambda path: meetings)
    return importlib.import_module("dowman")


def test_an_interrupted_run_goes_on(dowman, monkeypatch, tmp_path):
    arguments = ["dowman", "icsi.zip", f"--output={tmp_path}", "--sweeps=20", "--short-sweeps=5"]
    monkeypatch.setattr("sys.argv", arguments)
    runs, sample = [], Bayes.sample

    def interrupted(self, document, options):
        runs.append(self)
        if len(runs) == 4:
            raise KeyboardInterrupt
        return sample(self, document, options)

    monkeypatch.setattr(Bayes, "sample", interrupted)
    with pytest.raises(SystemExit, match="to resume"):
        dowman.main()
    dowman.main()
    assert len(runs) == len(list((tmp_path / "cells").rglob("output.pkl"))) + 1
    report = (tmp_path / "dowman.md").read_text("utf-8")
    assert report.count("\n## ") == report.count("| `none` |") == 9
    assert len(list(tmp_path.glob("*.png"))) >= 2


def test_the_cut_is_the_closest_threshold(dowman, tmp_path):
    protocol = dowman.Protocol(Path("icsi.zip"), dowman.cells_in(tmp_path))
    assert protocol.reference.tolist() == [110, 230, 340]
    for chances, expected in (
        ([0, 0.9, 0.1, 0.5, 0.7, 0], [1, 3, 4]),
        ([0, 0.9, 0.8, 0.5, 0.5, 0.5, 0.5, 0], [1, 2]),
        ([0, 0, 0.2, 0, 0], [2]),
    ):
        assert protocol.cut(np.array(chances)).tolist() == expected


def test_the_best_settings_run(meetings):
    scores = segkit.evaluate(meetings, config=PAPERS / "dowman-best.toml")
    (joined,) = scores.documents
    assert joined.hypothesis == pytest.approx(joined.reference, abs=2)


def test_the_papers_config_is_the_protocols_best_row(dowman, meetings):
    condition = dowman.Condition(sweeps=3, seed=0)
    options = condition.options(184 / 35_308, 108_660)
    found = segkit.evaluate(meetings, config=PAPERS / "dowman.toml", sweep="sweeps=3")
    config = found.segmenters[0].config
    assert config["segmenter"] == segkit.describe(
        attrs.evolve(condition.segmenter(), burn_in=0, pooled=True)
    )
    assert config["priors"] == segkit.describe(options.priors)
    assert config["features"] == segkit.describe(options.features)


def test_a_chain_starts_with_the_density_that_is_asked_for(meetings):
    document = segkit.Document(meetings[0], segkit.build(segkit.Language, "en"))
    bayes, options = Bayes(start_words=20), segkit.Options()
    chain = Chain(bayes.model(document, options), bayes.schedule(options), np.random.default_rng(0))
    assert len(chain.boundaries) + 1 == document.size.words // 20
