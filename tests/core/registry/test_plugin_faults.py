"""A faulty plugin is named, and classes that are written in other ways work or say why not."""

import attrs
import numpy as np
import pytest

import segkit
from fresh_registry import fresh_registry  # noqa: F401
from segkit.testing import synthetic_meeting

pytestmark = pytest.mark.usefixtures("fresh_registry")

MEETING = synthetic_meeting((20, 30))
BAYES = "bayes:chains=2,sweeps=10"
SEGMENTERS = ["crf", "cohesion", BAYES, "average"]
FAULTS = {
    "raises": lambda *_: 1 / 0,
    "NaN": lambda self, first, *_: np.full(len(first), np.nan),
    "shape": lambda *_: np.zeros((2, 2)),
}
NORMAL = type(segkit.build(segkit.FeatureLikelihood, "normal"))


def faulty(base, **members):
    return type("Faulty", (base,), members)()


def refusal(meeting=MEETING, **options):
    with pytest.raises(segkit.PluginError) as caught:
        segkit.segment(meeting, **options)
    return str(caught.value)


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("segmenter", SEGMENTERS)
def test_a_prior_feature_or_likelihood_is_named(segmenter, fault):
    method = FAULTS[fault]
    for name in ("log_count", "log_length"):
        prior = faulty(segkit.BoundaryPrior, **{name: method})
        assert refusal(segmenter=segmenter, priors=prior).startswith("prior 'Faulty'")
    feature = faulty(segkit.Feature, values=method)
    assert refusal(segmenter=segmenter, features=feature).startswith("feature 'Faulty'")
    used = ["log_marginal", "draw", "log_density"] if segmenter == BAYES else ["log_predictive"]
    for name in ("prepare", *used):
        spec = {"name": "silence", "likelihood": faulty(NORMAL, **{name: method})}
        assert refusal(segmenter=segmenter, features=spec).startswith("likelihood 'Faulty'")


@pytest.mark.parametrize("fault", FAULTS)
def test_columns_are_named_in_training(fault):
    def columns(self, document):
        return {"value": FAULTS[fault](self, document)}

    feature = faulty(segkit.Feature, values=FAULTS[fault], columns=columns)
    with pytest.raises(segkit.PluginError, match=r"^feature 'Faulty'"):
        segkit.train([MEETING], features=feature)


@pytest.mark.parametrize("segmenter", [*SEGMENTERS, "lcseg", "texttiling"])
@pytest.mark.parametrize("fault", ["raises", "shape"])
def test_a_language_is_named(segmenter, fault):
    language = faulty(segkit.Language, tokenize=lambda s, t: t.split(), stem=FAULTS[fault])
    assert "language 'Faulty'" in refusal(segmenter=segmenter, language=language)


@pytest.mark.parametrize("fault", ["raises", "shape"])
def test_the_other_kinds_are_named(fault):
    method = FAULTS[fault]
    assert "segmenter 'Faulty'" in refusal(segmenter=faulty(segkit.Segmenter, segment=method))
    assert "titler 'Faulty'" in refusal(titler=faulty(segkit.Titler, title=method))
    with pytest.raises(segkit.PluginError, match="metric 'Faulty'"):
        segkit.evaluate(MEETING, segmenter="even", metrics=faulty(segkit.Metric, score=method))
    with pytest.raises(segkit.PluginError, match="writer 'Faulty'"):
        segkit.write(segkit.segment(MEETING), faulty(segkit.Writer, write=method))


@pytest.mark.parametrize(
    ("base", "declaration"),
    [
        (segkit.BoundaryPrior, {"unit": "minutes"}),
        (segkit.Feature, {"direction": "up"}),
        (segkit.Feature, {"needs": "times"}),
        (segkit.Feature, {"needs": {"time"}}),
        (segkit.Segmenter, {"honours": {"min-length"}}),
    ],
)
def test_a_misspelt_declaration_is_refused(base, declaration):
    with pytest.raises(segkit.PluginError, match=f"'Faulty': {next(iter(declaration))} is"):
        segkit.build(base, faulty(base, values=None, segment=None, **declaration))


class Plain(segkit.Feature):
    def __init__(self, place=20):
        self.place = place

    def values(self, document):
        return np.arange(len(document)) == self.place


def test_a_plain_class_works_but_has_no_parameters(cli):
    segkit.register(Plain)
    for feature, place in ((Plain(7), 7), ("plain", 20), ("plain:likelihood=normal", 20)):
        found = segkit.segment(["we talk"] * 40, segmenter="cohesion", features=feature, topics=2)
        assert found.boundaries == (place,)
    assert cli("plugins", "check", "plain").code == cli("plugins", "show", "plain").code == 0
    with pytest.raises(segkit.OptionError, match="fields of an @attrs"):
        segkit.build(segkit.Feature, "plain:place=3")


def test_parameters_without_the_decorator_are_refused():
    prior = faulty(segkit.BoundaryPrior, width=segkit.parameter(3, "The width."))
    assert "width needs @attrs.frozen" in refusal(priors=prior)


def test_a_constructor_that_fails_is_named(cli):
    segkit.register(type("Needy", (segkit.BoundaryPrior,), {"__init__": lambda self, width: None}))
    assert "prior 'needy' cannot be built" in cli("plugins", "show", "needy").err


def test_unannotated_fields_take_the_type_of_their_default(cli):
    @segkit.register
    @attrs.frozen
    class Bare(segkit.BoundaryPrior):
        width = segkit.parameter(0.5, "A number.")
        lengths = segkit.parameter((1, 2), "Whole numbers.")
        limit = segkit.parameter(None, "Anything.")

    assert segkit.build(segkit.BoundaryPrior, "bare:width=2,lengths=3+4") == Bare(2.0, (3, 4))
    assert segkit.build(segkit.BoundaryPrior, segkit.describe(Bare(limit=3))) == Bare(limit=3)
    assert "1+2" in cli("plugins", "show", "bare").out
    with pytest.raises(segkit.OptionError, match="annotate it"):
        segkit.build(segkit.BoundaryPrior, "bare:limit=3")
