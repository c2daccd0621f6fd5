"""Every built-in keeps its contract, and every rule catches a component that does not."""

import threading
from pathlib import Path

import attrs
import numpy as np
import pytest

import segkit
from fresh_registry import fresh_registry  # noqa: F401
from segkit.interfaces import KINDS
from segkit.registry.registry import registry
from segkit.testing import check, general, verdicts
from segkit.testing.conformance import CONTRACTS

SAMPLES = Path(__file__).parents[2] / "samples"
CHEAP = {"bayes": ":chains=2,sweeps=10", "near": ":at=10s+40w"}
# These need a server or a model, so their own tests check them.
APART = {"chat", "t5"}
BUILT_IN = [e for e in registry().entries() if e.origin == "segkit-topics" and e.name not in APART]


@pytest.fixture(scope="module")
def samples():
    """The sample files of each reader."""
    sources = [segkit.Source.from_path(path) for path in sorted(SAMPLES.iterdir())]
    readers = {
        e.name: segkit.build(segkit.CorpusReader, e.name) for e in BUILT_IN if e.kind == "reader"
    }
    found = {}
    for source in sources:
        sureness, name = max((reader.recognises(source), n) for n, reader in readers.items())
        if sureness and source.suffix != ".rttm":  # That one is claimed only to explain it.
            found.setdefault(name, []).append(source)
    return found


@pytest.mark.parametrize("entry", BUILT_IN, ids=lambda entry: f"{entry.kind}/{entry.name}")
def test_built_in_keeps_its_contract(entry, samples):
    own = samples.get(entry.name, []) if entry.kind == "reader" else []
    found = list(verdicts(f"{entry.kind}/{entry.name}{CHEAP.get(entry.name, '')}", own))
    assert len(found) > 5
    assert [v for v in found if v.status != "ok" and (own or v.rule != "samples")] == []


def variant(kind, name, **changes):
    """A built-in with some methods or declarations replaced."""
    return type("Faulty", (type(segkit.build(KINDS[kind], name)),), changes)()


def new(kind, **members):
    return type("Faulty", (KINDS[kind],), members)()


def feature(values, **members):
    return new("feature", values=lambda self, document: values(document), **members)


def columns(make):
    return feature(lambda d: d.word_counts, columns=lambda self, document: make(document))


def segmenter(boundaries, *honours, **fields):
    def segment(self, document, options):
        return segkit.Segmentation.from_boundaries(boundaries(document), len(document), **fields)

    return new("segmenter", segment=segment, honours=frozenset(honours))


def trainable(fit, **members):
    namespace = {"segment": type(segmenter(lambda d: [])).segment, **members}
    return type("Faulty", (segkit.TrainableSegmenter,), {"fit": fit, **namespace})()


def scoring(scorer):
    return new("prior", segment_scorer=lambda self, document: scorer)


def ignoring(method):
    """A segmenter that claims a prior's method, and applies only its lengths."""

    def segment(self, document, options):
        return segkit.Segmentation.from_boundaries(range(10, len(document), 10), len(document))

    claims = {"honours": {"priors"}, "prior_methods": {"log_length", method}}
    return new("segmenter", segment=segment, **claims)


def position(weights):
    return new("prior", log_position=lambda self, document: weights(document))


def noise(size=None):
    return np.random.default_rng().random(size)


def doubling(self, lengths, size):
    lengths *= 2
    return -np.log(lengths)


def clearing(document):
    document.tokens.reverse()
    return np.zeros(len(document))


def forgetful_fit(self, documents, references, options):
    clearing(documents[0])
    return {}


class Locked(segkit.Metric):
    """It can be pickled only until its first use."""

    def score(self, reference, hypothesis, document):
        self.lock = threading.Lock()
        return 0.0


class Forgetful(segkit.Metric):
    weight = 0.0

    def __init__(self, weight=1.0):
        self.weight = weight

    def __getstate__(self):
        return {}

    def score(self, reference, hypothesis, document):
        return self.weight


def bags(document, ids=0, last=0):
    offsets, words = document.words.offsets, document.words
    zones = {"own": (offsets[:-1], offsets[1:] + last)}
    return {"words": segkit.Bags(words.ids + ids, words.vocabulary, zones)}


def reads(*ids):
    return lambda self, source: [segkit.Transcript(["Hello."], name) for name in ids]


POISSON = segkit.build(segkit.FeatureLikelihood, "poisson")
BROKEN = [
    ("shapes", "shape (99,), not (100,)", feature(lambda d: np.diff(d.word_counts))),
    ("shapes", "NoneType, not real numbers", feature(lambda d: None)),
    ("shapes", "columns on", columns(lambda d: {"short": np.zeros(3)})),
    ("shapes", "no indexes", columns(lambda d: bags(d, ids=1))),
    ("shapes", "zone 'own'", columns(lambda d: bags(d, last=1))),
    ("shapes", "log_count on", new("prior", log_count=lambda self, counts, size: 0.0)),
    ("shapes", "not a tuple", variant("likelihood", "poisson", draw=lambda self, seen, rng: 1.0)),
    ("shapes", "not a number", new("metric", score=lambda self, *_: "good")),
    ("shapes", "must return a Segmentation", new("segmenter", segment=lambda self, *_: [3])),
    ("shapes", "JSON", segmenter(lambda d: [], details={"scores": np.zeros(2)})),
    ("shapes", "no list of words", new("language", tokenize=lambda self, text: text)),
    ("shapes", "stems for", variant("language", "en", stem=lambda self, words: words[1:])),
    ("shapes", "dropped a boundary", new("titler", title=lambda self, d, s: s.flattened())),
    ("shapes", "not text or bytes", new("writer", write=lambda self, result: None)),
    ("shapes", "not a length", new("writer", write=lambda self, _: segkit.Length.parse("?"))),
    ("shapes", "from 0 to 1", new("reader", read=reads("a"), recognises=lambda self, source: 5)),
    ("shapes", "not a Transcript", new("reader", read=lambda self, source: ["Hello."])),
    ("finite", "values on", feature(lambda d: np.full(len(d), np.nan))),
    ("finite", "columns on", columns(lambda d: {"x": np.full(len(d), -np.inf)})),
    ("finite", "returned inf", new("prior", log_length=lambda self, n, size: n * np.inf)),
    ("finite", "returned nan", new("metric", score=lambda self, *_: np.nan)),
    ("tiny", "one utterance", feature(lambda d: np.convolve(d.word_counts, [1] * 5, "same"))),
    ("tiny", "without words", new("prior", log_count=lambda s, n, size: n * (1 / size.words))),
    ("tiny", "one utterance", segmenter(lambda d: [5])),
    ("tiny", "0 observed", variant("likelihood", "poisson", log_marginal=lambda s, x: x.max())),
    ("tiny", "tokenize on ''", new("language", tokenize=lambda self, text: [text.split()[0]])),
    ("untimed", "has no times", feature(lambda d: d.timeline.starts)),
    ("untimed", "untimed", new("prior", log_count=lambda s, n, size: -n * (size.seconds + 1))),
    ("untimed", "untimed", new("writer", write=lambda s, r: segkit.clock(r.segments[0].start))),
    ("repeatable", "second time", feature(lambda d: noise(len(d)))),
    ("repeatable", "draw on", variant("likelihood", "poisson", draw=lambda s, x, rng: (noise(),))),
    ("inputs", "changed its input", new("prior", log_length=doubling)),
    ("inputs", "changed its input", feature(clearing)),
    ("pickling", "cannot be pickled", Locked()),
    ("pickling", "after pickling", Forgetful()),
    ("parameters", "attrs field", Forgetful(2.0)),
    ("shapes", "log_position on", position(lambda d: np.zeros(len(d) + 1))),
    ("shapes", "not a function", scoring(np.zeros(3))),
    ("shapes", "segment_scorer on", scoring(lambda starts, ends: 0.0)),
    ("finite", "log_position on", position(lambda d: np.full(len(d), np.inf))),
    ("finite", "segment_scorer on", scoring(lambda starts, ends: starts * np.nan)),
    ("tiny", "one utterance", position(lambda d: np.convolve(d.word_counts, [1] * 5, "same"))),
    ("untimed", "has no times", position(lambda d: d.timeline.starts)),
    ("repeatable", "log_position on", position(lambda d: noise(len(d)))),
    ("repeatable", "segment_scorer on", scoring(lambda starts, ends: noise(len(starts)))),
    ("inputs", "log_position on", position(clearing)),
    ("inputs", "segment_scorer on", scoring(lambda starts, ends: doubling(None, ends, None))),
    ("sampling", "its own value", scoring(lambda starts, ends: starts - starts.mean())),
    ("options", "a log_position that", ignoring("log_position")),
    ("options", "a segment_scorer that", ignoring("segment_scorer")),
    ("effect", "does nothing", new("prior", log_lenght=doubling)),
    ("sampling", "its own value", new("prior", log_length=lambda s, n, size: -n / n.mean())),
    (
        "sampling",
        "one model",
        variant("likelihood", "poisson", log_density=lambda s, x, p: 3 * POISSON.log_density(x, p)),
    ),
    (
        "predictive",
        "log_marginal implies",
        variant(
            "likelihood",
            "poisson",
            log_predictive=lambda s, x, seen, w: POISSON.log_predictive(x, seen, 0 * w + 1),
        ),
    ),
    (
        "direction",
        "for low values",
        variant("likelihood", "poisson", draw=lambda s, x, rng: (1 / POISSON.draw(x, rng)[0],)),
    ),
    (
        "likelihood",
        "needs counts",
        feature(lambda d: d.word_counts / 7, default_likelihood="poisson"),
    ),
    ("options", "1 topics, not 5", segmenter(lambda d: [], "topics")),
    ("options", "--min-length", segmenter(lambda d: range(1, len(d)), "min_length")),
    ("options", "--max-length", segmenter(lambda d: [], "max_length")),
    ("options", "a prior", segmenter(lambda d: [], "priors")),
    ("options", "never asked", segmenter(lambda d: [], "features")),
    ("shapes", "JSON serializable", trainable(lambda self, *_: {"weights": np.zeros(2)})),
    ("training", "another state", trainable(lambda self, *_: {"weight": noise()})),
    ("training", "changed its input", trainable(forgetful_fit)),
    ("training", "pickled", trainable(lambda self, *_: {}, load=lambda s, state: threading.Lock())),
    ("bad_input", "empty.txt", new("reader", read=lambda s, f: [segkit.Transcript([f.text[0]])])),
    ("modesty", "notes.txt", new("reader", read=reads("a"), recognises=lambda self, source: 0.5)),
    ("samples", "no transcript", new("reader", read=reads())),
    ("samples", "same id", new("reader", read=reads("a", "a"))),
    ("word_lists", "['The']", variant("language", "neutral", stop_words=frozenset({"The"}))),
    ("word_lists", "tuple of phrases", variant("language", "neutral", cue_phrases="next")),
    ("word_lists", "capitals", new("language", tokenize=lambda self, text: text.split())),
    ("modesty", "English and German", variant("language", "neutral", recognises=lambda s, t: 0.9)),
]


@pytest.mark.usefixtures("fresh_registry")
@pytest.mark.parametrize(
    ("rule", "message", "component"), BROKEN, ids=[f"{c.kind}-{rule}" for rule, _, c in BROKEN]
)
def test_rule_catches_a_broken_component(rule, message, component):
    segkit.register(type(component))
    samples = [SAMPLES / "plain_names.txt"] * (component.kind == "reader")
    verdict = next(v for v in verdicts(component, samples) if v.rule == rule)
    assert verdict.status == "FAILED"
    assert message in verdict.message


def test_every_rule_has_a_broken_component():
    shown = {(component.kind, rule) for rule, _, component in BROKEN}
    assert {rule.__name__ for rule in general.RULES} <= {rule for _, rule in shown}
    assert {(kind, r.__name__) for kind in KINDS for r in CONTRACTS[kind].rules} <= shown


@attrs.frozen
class Only(segkit.BoundaryPrior):
    lengths: tuple[int, ...] = (10,)

    def log_length(self, lengths, size):
        return np.where(np.isin(lengths, self.lengths), 0.0, -np.inf)


@pytest.mark.parametrize("lengths", [(10,), (2,), (3, 5), (2, 3), (1, 2, 3)])
def test_a_prior_may_forbid_lengths(lengths):
    assert "FAILED" not in {verdict.status for verdict in verdicts(Only(lengths))}


def test_check_raises_with_the_name_and_every_failure():
    with pytest.raises(segkit.PluginError, match=r"(?s)feature 'Faulty'.*untimed.*repeatable"):
        check(feature(lambda d: d.timeline.starts * noise()))


def test_a_sample_is_tried_too(example):
    fussy = feature(lambda d: d.word_counts[:200])
    check(fussy)
    with pytest.raises(segkit.PluginError, match=r"planning\.vtt returned shape"):
        check(fussy, [example])


def test_command_takes_a_spec_and_fails_with_the_rule(cli):
    assert cli("plugins", "check", "prior/poisson:q=3").code == 0
    assert "say prior/poisson or likelihood/poisson" in cli("plugins", "check", "poisson").err
    outcome = cli("plugins", "check", "silence:likelihood=poisson")
    assert (outcome.code, "FAILED   likelihood" in outcome.out) == (1, True)
    assert "fails the check: likelihood" in outcome.err
