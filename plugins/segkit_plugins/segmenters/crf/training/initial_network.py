"""The network that training starts from, with a weight for each column and cue word."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from segkit_plugins.segmenters.crf.network import CueTable, Network
from segkit_plugins.segmenters.crf.training.examples import Example

_MAX_TERMS = 1500


def initial_network(examples: Sequence[Example], base: Network | None, units: int) -> Network:
    """A network with room for the examples' columns and common terms, and the base's weights."""
    nothing, zeros = np.zeros(0), np.zeros(units)
    base = base or Network([], nothing, nothing, nothing, np.zeros((0, units)), zeros, zeros, {})
    moments: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for example in examples:
        for name, values in example.inputs.dense.items():
            moments[name].append((values.mean(), values.var()))
    new = [name for name in moments if name not in base.columns]
    centres, scales = [], []
    for name in new:
        means, variances = np.transpose(moments[name])
        constant = name.endswith("present")
        centres.append(0.0 if constant else means.mean())
        # Rare events keep a moderate scale, so that the limit on a column does not flatten them.
        peak = max(
            np.abs(e.inputs.dense[name] - centres[-1]).max()
            for e in examples
            if name in e.inputs.dense
        )
        scales.append(
            1.0
            if constant
            else max(np.sqrt(variances.mean() + means.var()), min(peak, 1) / 3) or 1.0
        )
    return Network(
        base.columns + new,
        np.append(base.centres, centres),
        np.append(base.scales, scales),
        np.pad(base.linear, (0, len(new))),
        np.pad(base.hidden, ((0, len(new)), (0, 0))),
        base.bias,
        base.output,
        base.cues | _cue_tables(examples, base.cues),
    )


def _cue_tables(examples: Sequence[Example], base: dict[str, CueTable]) -> dict[str, CueTable]:
    """Tables of the terms that most corpora share: the others name subjects, and are no cues."""
    seen: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    sizes: Counter[tuple[str, str]] = Counter()
    zones = {}
    for example in examples:
        for name, bags in example.inputs.bags.items() if example.original else ():
            seen[name][example.corpus].update(bags.vocabulary)
            sizes[name, example.corpus] += 1
            zones[name] = list(bags.zones)
    tables = {}
    for name, corpora in seen.items():
        terms = list(dict.fromkeys(term for counts in corpora.values() for term in counts))
        counts = np.array([[counts[term] for term in terms] for counts in corpora.values()])
        shares = counts / np.array([[sizes[name, corpus]] for corpus in corpora])
        usual = np.sort(shares, axis=0)[(len(corpora) - 1) // 2] * (counts.sum(0) > 1)
        old = base.get(name) or CueTable(zones[name], {}, np.zeros((1, len(zones[name]))))
        best = [terms[i] for i in np.argsort(-usual, kind="stable")[:_MAX_TERMS] if usual[i] > 0]
        rows = {term: row for row, term in enumerate(dict.fromkeys([*old.terms, *best]))}
        tables[name] = CueTable(
            old.zones, rows, np.pad(old.weights, ((0, len(rows) - len(old.terms)), (0, 0)))
        )
    return tables
