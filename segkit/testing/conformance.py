"""Runs the rules of a component's interface."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

import attrs

from segkit.errors import PluginError, error_message
from segkit.interfaces import KINDS, Component
from segkit.reading.read import Readable, as_source
from segkit.registry.blame import kind_and_name
from segkit.registry.registry import registry
from segkit.registry.specs import Spec, build, parse
from segkit.testing import general, inference, readers, segmenters, simple_kinds
from segkit.testing.subject import Broken, Contract, Skipped, Subject

CONTRACTS: Mapping[str, Contract] = {
    "segmenter": segmenters.SEGMENTER,
    "prior": inference.PRIOR,
    "feature": simple_kinds.FEATURE,
    "likelihood": inference.LIKELIHOOD,
    "metric": simple_kinds.METRIC,
    "reader": readers.READER,
    "language": simple_kinds.LANGUAGE,
    "titler": simple_kinds.TITLER,
    "writer": simple_kinds.WRITER,
}
# If one of these fails, most of the others would only repeat its message.
_BASIC = (general.shapes, general.finite)


@attrs.frozen
class Verdict:
    """One rule's outcome. `message` is what the rule demands, or why it failed or was skipped."""

    rule: str
    status: Literal["ok", "FAILED", "skipped"]
    message: str

    def __str__(self) -> str:
        return f"{self.status:<7}  {self.rule:<11}  {self.message}"


def check(component: Spec, samples: Sequence[Readable] = ()) -> None:
    """Raise `PluginError`, with every rule that fails, unless the component keeps its contract.

    Args:
        component: An instance, or a spec such as `"prior/poisson:q=3"`.
        samples: Files to try it on, beside synthetic meetings. A reader needs some of its own.
    """
    built = _built(component)
    failures = [str(verdict) for verdict in verdicts(built, samples) if verdict.status == "FAILED"]
    if failures:
        raise PluginError("\n".join([f"{kind_and_name(built)} fails the check:", *failures]))


def verdicts(component: Spec, samples: Sequence[Readable] = ()) -> Iterator[Verdict]:
    """The outcome of each rule in turn. The arguments are those of `check`."""
    built = _built(component)
    contract = CONTRACTS[built.kind]
    subject = Subject.of(built, contract, [as_source(sample) for sample in samples])
    for rule in (*general.RULES, *contract.rules):
        try:
            rule(subject)
        except Skipped as reason:
            if reason.args:
                yield Verdict(rule.__name__, "skipped", str(reason))
        except (Exception, SystemExit) as error:
            cause = str(error) if isinstance(error, Broken) else error_message(error)
            yield Verdict(rule.__name__, "FAILED", cause)
            if rule in _BASIC:
                return
        else:
            yield Verdict(rule.__name__, "ok", (rule.__doc__ or "").partition("\n")[0])


def _built(spec: Spec) -> Component:
    if isinstance(spec, str | Mapping):
        return build(KINDS[registry().find(parse(spec)[0]).kind], spec)
    return build(Component, spec)
