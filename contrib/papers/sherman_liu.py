"""Reproduces Tables 1 to 3 and Figure 1 of Sherman and Liu (2008), and their combination."""

import argparse
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from markdown_tables import markdown_table
from matplotlib.figure import Figure
from sherman_liu_runs import Runs

import segkit
from segkit import Floats
from segkit.evaluation.scores import sign_flip_p
from segkit_plugins.segmenters.hmm.segmenter import Hmm

STATES, ORDERS, MEETINGS = (5, 10, 20), (1, 3), (10, 30, 50)
STOP_WORDS = (0, 30, 100, 300, 1000, 2000, 3000)

# The paper's ePk, eWD and number of boundaries, by states and order, for each of MEETINGS.
PUBLISHED = {
    (5, 1): [(0.332, 0.404, 4.44), (0.327, 0.398, 4.60), (0.335, 0.408, 4.96)],
    (5, 3): [(0.375, 0.406, 3.28), (0.364, 0.405, 3.64), (0.372, 0.416, 4.32)],
    (10, 1): [(0.331, 0.410, 5.40), (0.345, 0.418, 5.72), (0.336, 0.407, 5.04)],
    (10, 3): [(0.359, 0.446, 6.80), (0.374, 0.455, 6.56), (0.359, 0.426, 5.60)],
    (20, 1): [(0.400, 0.515, 9.44), (0.355, 0.457, 8.20), (0.354, 0.433, 6.00)],
    (20, 3): [(0.451, 0.606, 13.60), (0.415, 0.529, 10.68), (0.372, 0.445, 6.16)],
}


def as_published(states: int, order: int, stop_words: int = 0) -> Hmm:
    """The paper's model, with its penalty and weight."""
    penalty, weight = {1: (6, 0.3), 3: (8, 0.5)}[order]
    return Hmm(states, order, background=0, stop_words=stop_words, penalty=penalty, weight=weight)


def _cell(*values: float) -> str:
    *rates, boundaries = values
    return " / ".join([*(f"{rate:.3f}".removeprefix("0") for rate in rates), f"{boundaries:.1f}"])


def _means(scores: Floats) -> str:
    return _cell(*scores.mean(0))


def baselines(runs: Runs) -> str:
    """Table 1."""
    rows = [
        ("0", _cell(0.381, 0.381, 0), _means(runs.random(0))),
        ("1", _cell(0.409, 0.409, 1), _means(runs.random(1))),
        ("as in the reference", _cell(0.495, 0.523, 5.96), _means(runs.random(None))),
    ]
    return markdown_table(["boundaries", "paper", "segkit"], rows)


def lcseg(runs: Runs) -> str:
    """Table 2."""
    rows = [
        ("its own choice", _cell(0.425, 0.574, 12.84), _means(runs.evaluated("lcseg"))),
        ("count given", _cell(0.352, 0.422, 5.96), _means(runs.evaluated("lcseg", "reference"))),
    ]
    return markdown_table(["boundaries", "paper", "segkit"], rows)


def _variants(runs: Runs, states: int, order: int) -> dict[str, Hmm]:
    return {
        "as published": as_published(states, order),
        "tuned": runs.tuned(Hmm(states, order, background=0)),
        "with background": runs.tuned(Hmm(states, order)),
    }


def hmm(runs: Runs) -> str:
    """Table 3."""
    rows = []
    for states, order in product(STATES, ORDERS):
        variants = _variants(runs, states, order)
        for meetings, published in zip(MEETINGS, PUBLISHED[states, order], strict=True):
            ours = [_means(runs.hmm(variant, meetings)) for variant in variants.values()]
            rows.append([states, order, meetings, _cell(*published), *ours])
    return markdown_table(["states", "order", "meetings", "paper", *variants], rows)


def combination(runs: Runs) -> str:
    """The default HMM, alone and averaged with LCSeg."""
    rows = [
        [f"`{spec}`", *(_means(runs.evaluated(spec, topics)) for topics in (None, "reference"))]
        for spec in ("hmm", "lcseg", "average:members=hmm+lcseg")
    ]
    return markdown_table(["segmenter", "its own count", "count given"], rows)


def _contrasts(runs: Runs) -> Iterator[tuple[str, Floats]]:
    def mean(states: int = 0, order: int = 0, meetings: int = 0, variant: str = "tuned") -> Floats:
        """The mean over the rows of Table 3. A factor that is not given takes all its values."""
        rows = product(
            [states] if states else STATES,
            [order] if order else ORDERS,
            [meetings] if meetings else MEETINGS,
        )
        scores = [runs.hmm(_variants(runs, s, o)[variant], m) for s, o, m in rows]
        return np.asarray(np.mean(scores, 0))

    default, plain = runs.evaluated("hmm"), runs.hmm(as_published(5, 1), 50)
    yield "as published (5, 1, 50) - no boundary", plain - runs.random(0)
    yield "as published (5, 1, 50) - `lcseg`", plain - runs.evaluated("lcseg")
    yield "default `hmm` - no boundary", default - runs.random(0)
    yield "default `hmm` - `lcseg`", default - runs.evaluated("lcseg")
    yield "`average` - default `hmm`", runs.evaluated("average:members=hmm+lcseg") - default
    for name in ("as published", "tuned"):
        yield (
            f"trigram - unigram, {name}",
            mean(order=3, variant=name) - mean(order=1, variant=name),
        )
        yield f"20 - 5 states, {name}", mean(20, variant=name) - mean(5, variant=name)
    for states in (5, 20):
        few, many = (mean(states, meetings=count, variant="as published") for count in (10, 50))
        yield f"50 - 10 meetings, {states} states, as published", many - few
    yield "with background - tuned", mean(variant="with background") - mean()


def contrasts(runs: Runs) -> str:
    """The differences behind the paper's conclusions, with paired tests over the test meetings."""
    rows = [
        [name, *(f"{d.mean():+.3f} (p = {sign_flip_p(d):.4f})" for d in differences.T[:3])]
        for name, differences in _contrasts(runs)
    ]
    return markdown_table(["difference", "ePk", "eWD", "F1"], rows)


def stop_words(runs: Runs) -> Figure:
    """Figure 1, with a column for each number of training meetings."""
    figure = Figure((9, 5), layout="constrained")
    panels = figure.subplots(2, len(MEETINGS), sharex=True, sharey="row")
    labels = [str(count) for count in STOP_WORDS]
    for meetings, (errors, counts) in zip(MEETINGS, panels.T, strict=True):
        for states, marker in zip(STATES, "os^", strict=True):
            means = np.array(
                [runs.hmm(as_published(states, 1, n), meetings).mean(0) for n in STOP_WORDS]
            )
            errors.plot(labels, means[:, 0], marker=marker, label=f"{states} states")
            counts.plot(labels, means[:, -1], marker=marker)
        dashed = {"color": "grey", "linestyle": "--"}
        errors.axhline(runs.random(0)[:, 0].mean(), label="no boundary", **dashed)
        marked = counts.axhline(runs.random(None)[:, -1].mean(), label="reference", **dashed)
        errors.set_title(f"{meetings} training meetings")
        counts.tick_params("x", labelsize="small")
    panels[0, 0].set_ylabel("ePk")
    panels[1, 0].set(ylabel="boundaries a meeting", ylim=(0, None))
    panels[0, -1].legend(fontsize="small")
    counts.legend(handles=[marked], fontsize="small")
    figure.supxlabel("words of lowest IDF removed (uneven steps)", fontsize="medium")
    return figure


def main() -> None:
    """Print the tables, and write them and the figure into the output folder."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the zip of ICSI's NXT release")
    parser.add_argument("--output", type=Path, default=Path("sherman-liu"), help="a folder")
    parser.add_argument("--seeds", type=int, default=3, help="runs to average in each HMM cell")
    arguments = parser.parse_args()
    if arguments.seeds < 1:
        parser.error("--seeds must be at least 1")
    tables = {
        "Table 1: random boundaries": baselines,
        "Table 2: LCSeg": lcseg,
        "Table 3: the HMM": hmm,
        "The combination with LCSeg": combination,
        "Paired tests": contrasts,
    }
    try:
        runs = Runs(arguments.corpus, arguments.output / "cells", arguments.seeds)
        sections = ["The paper's cells are ePk / eWD / boundaries; ours have F1 before the last.\n"]
        print(sections[0])
        for title, table in tables.items():
            sections.append(f"## {title}\n\n{table(runs)}\n")
            print(sections[-1], flush=True)
        (arguments.output / "tables.md").write_text("\n".join(sections), "utf-8")
        stop_words(runs).savefig(arguments.output / "sherman-liu-stop-words.png", dpi=90)
    except (segkit.SegkitError, OSError) as error:
        sys.exit(f"error: {error}")
    print(f"wrote the tables and the figure into {arguments.output}", file=sys.stderr)


if __name__ == "__main__":
    main()
