"""Systems with their own settings, sweeps and ablations."""

import csv
import io
from typing import ClassVar

import attrs
import numpy as np
import pytest
from scipy import stats

import segkit
from segkit.evaluation.scores import sign_flip_p
from segkit.testing import synthetic_meeting

MEETINGS = [synthetic_meeting((25, 30 + seed, 20), words=3, seed=seed) for seed in range(3)]


def labels(found):
    return [scores.segmenter for scores in found.segmenters]


def config(segmenter, **options):
    return segkit.segment(MEETINGS[0], segmenter=segmenter, titler="none", **options).config


def names(specs):
    return [spec["name"] for spec in specs]


@attrs.frozen
class Counted(segkit.Feature):
    calls: ClassVar[list] = []
    power: float = 1.0

    def values(self, document):
        self.calls.append(self.power)
        return np.cos(np.arange(len(document))) ** 2 * self.power


@pytest.mark.parametrize(
    "own",
    [
        "cohesion:priors=newpi+(dns:omega=3,xi=2),features=none+overlap,seed=4",
        {
            "name": "cohesion",
            "priors": ["newpi", {"name": "dns", "omega": 3, "xi": 2}],
            "feature": ["none", "overlap"],
            "seed": 4,
        },
        segkit.System(
            segkit.build(segkit.Segmenter, "cohesion"),
            priors=["newpi", segkit.build(segkit.BoundaryPrior, "dns:omega=3,xi=2")],
            features="none+overlap",
            seed=4,
        ),
    ],
)
def test_own_settings_mean_what_the_options_do(own):
    options = {"priors": ["newpi", "dns:omega=3,xi=2"], "features": ["none", "overlap"], "seed": 4}
    assert config(own) == config("cohesion", **options)
    (label,) = labels(segkit.evaluate(MEETINGS[0], segmenter=own))
    assert config(label) == config(own)


def test_own_settings_apply_after_the_options():
    found = config(
        "cohesion:priors=default+dns,features=silence:window=9s,without=overlap,dns.omega=5",
        priors="newpi",
        features=["none", "silence", "overlap", "cue-phrases"],
    )
    assert names(found["priors"]) == ["newpi", "dns"]
    assert found["priors"][1]["omega"] == 5
    assert names(found["features"]) == ["cue-phrases", "silence"]
    assert found["features"][1]["window"] == "9s"


def test_members_get_the_systems_settings():
    cohesion, lcseg = config("average:priors=dns,dns.omega=2,without=silence")["members"]
    assert [(prior["name"], prior["omega"]) for prior in cohesion["priors"]] == [("dns", 2)]
    assert "silence" not in names(cohesion["features"])
    assert lcseg["priors"] == []


def test_a_segmenters_parameter_wins_over_a_key_of_the_same_name():
    @attrs.frozen
    class At(segkit.Segmenter):
        seed: int = 1

        def segment(self, document, options):
            return segkit.Segmentation.from_boundaries([self.seed + options.seed], len(document))

    found = segkit.evaluate(MEETINGS[0], segmenter=At(), sweep={"seed": range(5, 7)})
    assert [scores.documents[0].hypothesis for scores in found.segmenters] == [(5,), (6,)]


def test_training_stores_a_systems_settings():
    system = "crf:adapt=false,recut=false,features=none+shape,priors=dns,label=mine"
    model = segkit.train(MEETINGS, segmenter=system)
    assert (names(model.features), names(model.priors)) == (["shape"], ["dns"])
    model = segkit.train(MEETINGS, segmenter=system.replace("shape", "silence"))
    with pytest.raises(segkit.OptionError, match="with other parameters"):
        config("crf:silence.window=1s", model=model)


@pytest.mark.parametrize("mode", [{}, {"joined": True}, {"joined": True, "jobs": 2}, {"jobs": 2}])
def test_each_point_of_a_grid_equals_its_own_run(mode):
    sweep = ["gamma.topic_words=30,900", {"priors": ["gamma", "newpi"]}, "word-weight=0.01,0.5"]
    found = segkit.evaluate(MEETINGS, segmenter=["cohesion", "lcseg"], sweep=sweep, **mode)
    assert labels(found) == [
        *(
            f"cohesion:word_weight={weight},priors=gamma,gamma.topic_words={words}"
            for weight in (0.01, 0.5)
            for words in (30, 900)
        ),
        "cohesion:word_weight=0.01,priors=newpi",
        "cohesion:word_weight=0.5,priors=newpi",
        "lcseg",
    ]
    assert len({str(scores.documents) for scores in found.segmenters}) > 2
    for scores in found.segmenters:
        alone = segkit.evaluate(MEETINGS, segmenter=scores.segmenter, joined=mode.get("joined"))
        assert (alone.documents, alone.segmenters[0].config) == (scores.documents, scores.config)


@pytest.mark.parametrize(
    ("segmenter", "options"),
    [
        ("bayes:pooled=true,chains=1,sweeps=8", {"jobs": 2}),
        ("crf:adapt=false,recut=false,features=none+shape+cue-words", {"folds": 3}),
    ],
)
def test_a_sweep_of_seeds_equals_separate_runs(segmenter, options):
    found = segkit.evaluate(MEETINGS, segmenter=segmenter, sweep="seed=0,1", **options)
    for seed, scores in enumerate(found.segmenters):
        alone = segkit.evaluate(MEETINGS, segmenter=f"{segmenter},seed={seed}", **options)
        assert (scores.documents, scores.config["seed"]) == (alone.documents, seed)


@pytest.mark.parametrize("joined", [False, True])
def test_a_feature_is_computed_once_for_each_meeting_and_setting(joined):
    Counted.calls.clear()
    sweep = {"concentration": [0.1, 0.2, 0.3], f"{segkit.name_of(Counted())}.power": [1, 2]}
    segkit.evaluate(MEETINGS, segmenter="cohesion", features=Counted(), sweep=sweep, joined=joined)
    assert sorted(Counted.calls) == [1, 1, 1, 2, 2, 2]


def test_features_that_differ_only_in_an_array_are_not_confused():
    class Given(segkit.Feature):
        def __init__(self, at):
            self.marks = 1.0 * (np.arange(len(MEETINGS[0])) == at)

        def values(self, document):
            return self.marks

    spec = "cohesion:word_weight=0,speaker_weight=0,spacing=0,priors=none"
    systems = [segkit.System(spec, features=["none", Given(at)]) for at in (10, 40)]
    found = segkit.evaluate(MEETINGS[0], segmenter=systems, topics=2)
    assert [scores.documents[0].hypothesis for scores in found.segmenters] == [(10,), (40,)]
    assert len(set(labels(found))) == 2


def test_ablation_removes_each_feature_of_the_first_system():
    systems = ["cohesion:features=none+silence+overlap,label=both", "lcseg"]
    found = segkit.evaluate(MEETINGS, segmenter=systems, ablate=True)
    assert labels(found) == ["both", "both without=silence", "both without=overlap", "lcseg"]
    kept = [names(scores.config["features"]) for scores in found.segmenters]
    assert kept == [["silence", "overlap"], ["overlap"], ["silence"], []]


def test_no_label_or_cell_shows_a_secret():
    @attrs.frozen
    class Remote(Counted):
        pin: str = segkit.parameter("", "What the service asks for.", secret=True)

    options = {"segmenter": "cohesion", "features": Remote(), "sweep": "Remote.pin=ab12,cd34"}
    found = segkit.evaluate(MEETINGS[0], **options)
    assert labels(found) == ["cohesion:Remote.pin=***", "cohesion:Remote.pin=*** (2)"]
    assert "ab12" not in repr([found.to_dicts(), found.reports()])


def test_systems_and_sweeps_in_toml(cli, corpus, tmp_path):
    (tmp_path / "run.toml").write_text(
        '[[segmenter]]\nname = "cohesion"\nlabel = "mine"\npriors = ["dns"]\ndns.xi = 2\n'
        '[[segmenter]]\nname = "lcseg"\n[sweep]\ndns.omega = [2, 9]\n'
    )
    lines = cli("evaluate", corpus, "--config", tmp_path / "run.toml", "--format", "json").lines
    assert [line["segmenter"] for line in lines] == [
        "mine dns.omega=2",
        "mine dns.omega=9",
        "lcseg",
    ]
    assert lines[1]["config"]["priors"][0].items() >= {"omega": 9, "xi": 2}.items()
    assert lines[1]["swept"] == {"dns.omega": 9}
    assert lines[1]["against_first"]["boundaries"]["difference"] > 0


def test_csv_has_the_flat_rows_and_no_formula(cli, corpus, tmp_path):
    systems = ["random:label=@SUM(1);=2", "none"]
    run = [word for system in systems for word in ("--segmenter", system)]
    cli("evaluate", corpus, *run, "--sweep", "seed=3", "-o", tmp_path / "scores.csv")
    written = list(csv.DictReader(io.StringIO((tmp_path / "scores.csv").read_text())))
    rows = segkit.evaluate(corpus, segmenter=systems, sweep={"seed": 3}).to_dicts()
    assert [(row["meeting"], row["seed"]) for row in rows] == [(f"m{n}", 3) for n in range(4)] * 2
    assert written[0]["system"] == "'@SUM(1);'=2 seed=3"
    assert written[4:] == [{key: str(value) for key, value in row.items()} for row in rows[4:]]


def test_tables_have_a_row_for_each_system(cli, corpus):
    seeds = "seed=" + ",".join(map(str, range(20)))
    lines = cli("evaluate", corpus, "--segmenter", "random", "--sweep", seeds).out.splitlines()
    assert sum(line.startswith("random:seed=") for line in lines) == 20 + 19
    assert len(lines) < 55
    assert max(map(len, lines)) < 100


@pytest.mark.parametrize("name", ["summary", "documents"])
def test_the_first_system_does_not_pass_for_all(name):
    found = segkit.evaluate(MEETINGS, segmenter=["even", "even"])
    assert labels(found) == ["even", "even (2)"]
    with pytest.raises(segkit.OptionError, match=rf"segmenters\[0\].{name}"):
        getattr(found, name)


def test_score_compares_hypotheses_as_evaluate_does(cli, corpus, tmp_path):
    run = []
    for name in ("even", "lcseg"):
        cli("segment", corpus, "--segmenter", name, "-o", tmp_path / f"{name}.json")
        run += ["--segmenter", name]
    scored = cli("score", corpus, tmp_path / "even.json", tmp_path / "lcseg.json", "-f", "json")
    expected = cli("evaluate", corpus, *run, "-f", "json")
    for key in ("documents", "against_first"):
        assert [line[key] for line in scored.lines] == [line[key] for line in expected.lines]


def test_score_labels_results():
    results = [segkit.segment(meeting, segmenter="even:label=mine") for meeting in MEETINGS]
    assert labels(segkit.score(MEETINGS[0], [results[0]] * 2)) == ["mine", "mine (2)"]
    found = segkit.score(MEETINGS, {"all": results})
    assert found.summary == segkit.evaluate(MEETINGS, segmenter="even").summary


@pytest.mark.parametrize("pairs", [2, 7, 13, 15])
def test_p_values_agree_with_scipy(pairs):
    # Rounding makes ties and zeros, which are common among real differences.
    differences = np.random.default_rng(pairs).normal(1, 3, pairs).round()
    exact = stats.permutation_test(
        (differences,), np.mean, permutation_type="samples", n_resamples=np.inf
    ).pvalue
    assert sign_flip_p(differences / 10) == pytest.approx(exact, abs=1e-9 if pairs < 14 else 0.015)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"segmenter": "lcseg:priors=dns"}, "takes no priors"),
        ({"segmenter": ["cohesion", "lcseg"], "priors": "dns"}, "one segmenter alone"),
        ({"segmenter": "cohesion:priors=dns", "priors": "newpi"}, "no effect"),
        ({"segmenter": "cohesion:features=none", "features": "overlap"}, "no effect"),
        ({"segmenter": "cohesion:without=silense"}, "Did you mean 'silence'"),
        ({"segmenter": "cohesion:dns.omega=2"}, "unknown prior or feature"),
        ({"segmenter": "cohesion:priros=dns"}, "Did you mean 'priors'"),
        ({"segmenter": "cohesion:priors=dns:omega=6,xi=2"}, "Put brackets"),
        ({"segmenter": "cohesion:prior=dns,priors=dns"}, "twice"),
        ({"sweep": "concentraton=1,2"}, "Did you mean 'concentration'"),
        ({"sweep": "dns.omega=1,2"}, "unknown prior or feature"),
        ({"sweep": "gamma.omega=1,2"}, "unknown parameter 'omega'"),
        ({"sweep": "concentration=1,-1"}, "must be > 0"),
        ({"sweep": "seed=-1"}, "at least 0"),
        ({"sweep": "seed"}, "KEY=VALUE"),
        ({"sweep": "seed="}, "at least one value"),
        ({"sweep": ["seed=1", "seed=2"]}, "twice"),
        ({"sweep": {"seed": range(100), "rounds": range(1, 100)}}, "the limit is"),
        ({"segmenter": "lcseg", "sweep": "priors=dns,newpi"}, "unknown key to sweep"),
        ({"segmenter": "lcseg", "ablate": True}, "has none"),
    ],
)
def test_a_mistake_is_refused_before_any_reading(options, message):
    with pytest.raises(segkit.OptionError, match=message):
        segkit.evaluate("missing.zip", **{"segmenter": "cohesion"} | options)
