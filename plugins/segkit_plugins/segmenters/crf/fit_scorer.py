"""Fits the scorer: given that a topic opens somewhere in a meeting, which utterance is it?

Asking only that makes it blind to how long a corpus's topics and utterances are.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

import attrs
import numpy as np
from scipy import optimize, sparse

from segkit import Floats, Ints
from segkit_plugins.segmenters.crf.examples import Example
from segkit_plugins.segmenters.crf.scorer import CueTable, Scorer, Singles

# People disagree by about a sentence on where a topic opens, so neighbours get part of the credit.
_NEAR_WORDS = 20
_NEAR_CREDIT = 0.3
_SUBTOPIC_WEIGHT = 0.3
_RIVALS_PER_BOUNDARY = 12
_MAX_TERMS = 1500


@attrs.frozen
class Penalties:
    """The precision of the normal prior on each kind of weight, around the base model's."""

    linear: float = 100.0
    network: float = 30.0
    cues: float = 60.0
    units: int = 16
    iterations: int = 80


def layout(
    examples: Sequence[Example], base: Scorer | None, units: int, rng: np.random.Generator
) -> Scorer:
    """A scorer with room for the examples' columns and common terms, and the base's weights."""
    nothing, zeros = np.zeros(0), np.zeros(units)
    base = base or Scorer([], nothing, nothing, nothing, np.zeros((0, units)), zeros, zeros, {})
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
    return Scorer(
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


@attrs.frozen(eq=False)
class Rows:
    """The utterances of one example that the fit looks at: those near marks, and random rivals.

    Attributes:
        stands_for: How many utterances each row represents.
        credit: Shape (marks, rows): how right each row is for each mark.
        weights: Shape (marks,).
    """

    dense: Singles
    cues: sparse.csr_array
    stands_for: Floats
    credit: sparse.csr_array
    weights: Floats

    @classmethod
    def of(cls, example: Example, scorer: Scorer, rng: np.random.Generator) -> Rows | None:
        """The rows, or None if the example has no boundary."""
        top, marks = (
            example.reference.boundaries,
            np.array(example.reference.flattened().boundaries),
        )
        if len(marks) == 0:
            return None
        places = example.document.words.offsets[:-1]
        firsts = np.searchsorted(places, places[marks] - _NEAR_WORDS).clip(1)
        lasts = np.searchsorted(places, places[marks] + _NEAR_WORDS, "right")
        near = [np.arange(first, last) for first, last in zip(firsts, lasts, strict=True)]
        chances = np.full(len(places), min(1, _RIVALS_PER_BOUNDARY * (len(top) + 2) / len(places)))
        chances[np.concatenate(near)], chances[0] = 1, 0
        rows = np.flatnonzero(rng.random(len(places)) < chances)
        owner, columns = (
            np.repeat(np.arange(len(marks)), list(map(len, near))),
            np.concatenate(near),
        )
        credit = np.where(columns == marks[owner], 1.0, _NEAR_CREDIT)
        return cls(
            scorer.matrix(example.inputs, rows),
            _cue_counts(example, scorer, rows),
            1 / chances[rows],
            sparse.csr_array(
                (credit, (owner, np.searchsorted(rows, columns))), (len(marks), len(rows))
            ),
            example.weight * np.where(np.isin(marks, top), 1.0, _SUBTOPIC_WEIGHT),
        )


def _cue_counts(example: Example, scorer: Scorer, rows: Ints) -> sparse.csr_array:
    """Shape (rows, cue weights), in the order of `_flat`."""
    blocks = [sparse.csr_array((len(rows), 0), dtype=np.float32)]
    for name, table in scorer.cues.items():
        bags, width = example.inputs.bags.get(name), len(table.weights)
        token_rows = table.rows(bags) if bags else np.zeros(0, np.int64)
        for zone in table.zones:
            first, last = (
                (edge[rows] for edge in bags.zones[zone])
                if bags and zone in bags.zones
                else (0 * rows, 0 * rows)
            )
            owner = np.repeat(np.arange(len(rows)), last - first)
            terms = token_rows[np.arange(len(owner)) + (last - np.cumsum(last - first))[owner]]
            known = terms < width - 1
            entries = (
                np.ones(known.sum(), np.float32),
                (owner[known].astype(np.int32), terms[known].astype(np.int32)),
            )
            blocks.append(sparse.csr_array(entries, (len(rows), width)))
    return sparse.hstack(blocks, format="csr")


def _flat(scorer: Scorer) -> list[Floats]:
    cues = np.concatenate([[], *(table.weights.T.ravel() for table in scorer.cues.values())])
    return [scorer.linear, scorer.hidden.ravel(), scorer.bias, scorer.output, cues]


def fit_scorer(
    all_rows: Sequence[Rows | None], start: Scorer, penalties: Penalties, rng: np.random.Generator
) -> Scorer:
    """The weights of highest posterior, under a normal prior around those of `start`."""
    used = [rows for rows in all_rows if rows is not None]
    if not used:
        return start
    dense = np.ascontiguousarray(np.concatenate([rows.dense for rows in used]))
    cues = sparse.vstack([rows.cues for rows in used], format="csr")
    credit = sparse.block_diag([rows.credit for rows in used], format="csr")
    stands_for, weights = (
        np.concatenate([getattr(rows, name) for rows in used]) for name in ("stands_for", "weights")
    )
    owner = np.repeat(np.arange(len(used)), [len(rows.dense) for rows in used])
    firsts = np.flatnonzero(np.diff(owner, prepend=-1))
    totals = np.array([rows.weights.sum() for rows in used])

    parts = _flat(start)
    edges, centre = np.cumsum(list(map(len, parts)))[:-1], np.concatenate(parts)
    precisions = [
        penalties.linear,
        penalties.network,
        penalties.network,
        penalties.network,
        penalties.cues,
    ]
    precision = np.repeat(precisions, list(map(len, parts)))

    def loss(flat: Floats) -> tuple[float, Floats]:
        linear, hidden, bias, output, cue_weights = np.split(flat.astype(np.float32), edges)
        units = np.maximum(dense @ hidden.reshape(start.hidden.shape) + bias, 0)
        scores = (dense @ linear + units @ output + cues @ cue_weights).astype(np.float64)
        odds = np.exp((scores - np.maximum.reduceat(scores, firsts)[owner]).clip(-300))
        anywhere, rightly = np.add.reduceat(odds * stands_for, firsts), credit @ odds
        slope = odds * (stands_for * (totals / anywhere)[owner] - (weights / rightly) @ credit)
        slope = slope.astype(np.float32)
        inner = (units > 0) * np.outer(slope, output)
        gradient = np.concatenate(
            [slope @ dense, (dense.T @ inner).ravel(), inner.sum(0), slope @ units, slope @ cues]
        )
        shift = flat - centre
        value = totals @ np.log(anywhere) - weights @ np.log(rightly) + precision @ shift**2 / 2
        return float(value), gradient + precision * shift

    first = centre.copy()
    if not start.output.any():
        first[edges[0] : edges[3]] = rng.normal(0, 0.05, edges[3] - edges[0])
    found = optimize.minimize(
        loss,
        first,
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": penalties.iterations, "maxcor": 6},
    ).x
    linear, hidden, bias, output, cue_weights = np.split(found, edges)
    tables, pieces = (
        start.cues.items(),
        np.split(cue_weights, np.cumsum([t.weights.size for t in start.cues.values()])),
    )
    learned = {
        name: attrs.evolve(t, weights=piece.reshape(t.weights.T.shape).T)
        for (name, t), piece in zip(tables, pieces, strict=False)
    }
    return attrs.evolve(
        start,
        linear=linear,
        hidden=hidden.reshape(start.hidden.shape),
        bias=bias,
        output=output,
        cues=learned,
    )
