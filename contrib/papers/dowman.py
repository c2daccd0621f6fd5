"""Reproduces the tables and figures of Dowman et al. (2008) on the ICSI corpus."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import dowman_plots as plots
import numpy as np
from attrs import evolve
from cells import cells_in
from dowman_protocol import FEATURES, Condition, Protocol
from markdown_tables import markdown_table

import segkit
from segkit import Ints
from segkit_plugins.features.utterance_windows import moving_average

ALL = tuple(FEATURES)
# The paper's % boundaries, Pk and WindowDiff: without features, and with all.
TABLE_1 = {
    "VariPi": (("1.1", "0.34 / 0.41"), ("2.6", "0.32 / 0.47")),
    "FixedPi": (("0.07", "0.33 / 0.37"), ("2.5", "0.33 / 0.48")),
    "Poisson": (("0.6", "0.40 / 0.48"), ("2.4", "0.28 / 0.36")),
    "NewPi": (("2.7", "0.35 / 0.40"), ("2.6", "0.31 / 0.45")),
    "DNS": (("0.8", "0.32 / 0.39"), ("0.8", "0.28 / 0.36")),
    "Poisson-DNS": (("0.8", "0.40 / 0.48"), ("0.8", "0.34 / 0.41")),
    "NewPi-DNS": (("0.8", "0.34 / 0.36"), ("0.8", "0.28 / 0.36")),
}
TABLE_2 = {
    "alpha": {0.1: "0.26 / 0.34", 0.001: "0.27 / 0.34"},
    "beta": {0.1: "0.27 / 0.34", 0.001: "0.26 / 0.33"},
    "gamma": {0.1: "0.26 / 0.33", 0.001: "0.26 / 0.33"},
    "variance": {10: "0.27 / 0.34", 0.1: "0.26 / 0.33"},
    "a": {10: "0.27 / 0.33", 0.1: "0.26 / 0.33"},
    "lam": {10: "0.27 / 0.34", 0.1: "0.27 / 0.34"},
    "mu": {10: "0.27 / 0.34", -10: "0.27 / 0.34"},
    "q": {20: "0.26 / 0.33", 1.2: "0.26 / 0.33"},
    "r": {10: "0.26 / 0.33", 0.1: "0.26 / 0.33"},
}
BEST, WITH_ALL = "0.26 / 0.33", "0.28 / 0.36"
# The paper's text gives figures for one removal, and the direction of three.
WITHOUT = {"cohesion-depth": "0.37 / 0.41"} | dict.fromkeys(
    ("overlap", "mean-length", "median-length"), "better"
)
NOWHERE = np.zeros(0, np.int64)

# A row's leading cells, its boundaries, and the paper's Pk and WindowDiff.
Row = tuple[Sequence[object], Ints, str | None]


class Report:
    """The paper's results, one section at a time. `best` is its best system."""

    def __init__(self, protocol: Protocol, best: Condition, short_sweeps: int, folder: Path):
        self.protocol, self.best, self.folder = protocol, best, folder
        self.short = evolve(best, sweeps=short_sweeps, samples=20)

    def sections(self) -> Iterator[str]:
        """Each section as Markdown. The figures are saved as a side effect."""
        yield (
            f"# Dowman et al. (2008), reproduced\n\nOne chain a cell, seed {self.best.seed}, "
            f"{self.best.sweeps:,} sweeps (Table II: {self.short.sweeps:,}). The reference has "
            f"{len(self.protocol.reference)} boundaries, {100 * self.protocol.rate:.2f}%."
        )
        for title, section in {
            "Table I: segmentation strategies": self._strategies,
            "The chain's start": self._starts,
            "Distances to the nearest boundary found": self._distances,
            "Removing features": self._ablation,
            "Text against features": self._text_and_features,
            "Three seeds": self._seeds,
            "Pk over words": self._over_words,
            "Smoothing and more samples": self._smoothing_and_samples,
            "Table II: hyperparameters": self._hyperparameters,
        }.items():
            yield f"## {title}\n\n{section()}"

    def _found(self, **changes: object) -> Ints:
        return self.protocol.cut(self.protocol.run(evolve(self.best, **changes)).chances)

    def _table(self, header: Sequence[str], rows: Sequence[Row]) -> str:
        baseline: Row = (["`none`", *[None] * (len(header) - 1)], NOWHERE, None)
        return markdown_table(
            [*header, "boundaries", "F1", "Pk / WD", "paper"],
            (
                [*cells, len(found), f1, f"{pk:.3f} / {wd:.3f}", paper]
                for cells, found, paper in (baseline, *rows)
                for pk, wd, f1 in [self.protocol.scores(found)]
            ),
        )

    def _strategies(self) -> str:
        rows: list[Row] = []
        samples = {}
        for column, (label, features) in enumerate({"none": (), "all": ALL}.items()):
            for name, figures in TABLE_1.items():
                run = self.protocol.run(evolve(self.best, prior=name.lower(), features=features))
                percent, paper = figures[column]
                cells = [name, label, f"{run.percent:.2f} ({percent})"]
                rows.append((cells, self.protocol.cut(run.chances), paper))
                if name in ("FixedPi", "Poisson", "DNS"):
                    samples[f"{name}, {'all' if features else 'no'} features"] = run.last
                if name == "DNS" and not features and run.close_up:
                    plots.close_up(np.array(run.close_up), self.folder / "dowman-topics.png")
        plots.segmentations(
            {"Reference": self.protocol.reference.tolist(), **samples},
            self.protocol.meeting_starts[:6],
            self.folder / "dowman-segmentations.png",
        )
        return self._table(["strategy", "features", "% boundaries (paper)"], rows)

    def _starts(self) -> str:
        rows: list[Row] = []
        for name in ("Poisson", "Poisson-DNS", "DNS"):
            for label, features in {"none": (), "all": ALL}.items():
                condition = evolve(self.best, prior=name.lower(), features=features)
                for words in (700, 1400, 2800):
                    run = self.protocol.run(evolve(condition, start_words=words))
                    cells = [name, label, words, f"{run.percent:.2f}"]
                    rows.append((cells, self.protocol.cut(run.chances), None))
        return self._table(["strategy", "features", "start_words", "% boundaries"], rows)

    def _distances(self) -> str:
        reference = self.protocol.reference
        between = np.isin(reference, self.protocol.meeting_starts)

        def spread(found: Ints) -> list[str]:
            # Both ends of the sequence count as boundaries, so that a result without any also has a
            # distance.
            edges = np.concatenate(([0], found, [len(self.protocol.scored)]))
            gaps = np.abs(reference[:, None] - edges).min(1)
            return [
                f"{g.mean():,.1f} ({g.std():,.1f}); {np.median(g):,.0f}"
                for g in (gaps[between], gaps[~between])
            ]

        even = np.linspace(0, len(self.protocol.scored), len(reference) + 2)[1:-1].astype(np.int64)
        return markdown_table(
            ["utterances: mean (s.d.); median", "from meeting starts", "from topic boundaries"],
            [
                ["`none`", *spread(NOWHERE)],
                ["evenly spaced", *spread(even)],
                ["DNS, no features", *spread(self._found(features=()))],
                ["DNS, all features", *spread(self._found(features=ALL))],
                ["paper, DNS", "0.54 (0.78)", "143.2 (153.7)"],
            ],
        )

    def _ablation(self) -> str:
        found = {"nothing": self._found(features=ALL)}
        for name in ALL:
            found[name] = self._found(features=tuple(other for other in ALL if other != name))
        found["overlap and both lengths"] = self._found()
        plots.ablation(
            {name: self.protocol.scores(cut, "pk")[0] for name, cut in found.items()},
            self.protocol.scores(NOWHERE, "pk")[0],
            self.folder / "dowman-features.png",
        )
        paper = WITHOUT | {"nothing": WITH_ALL, "overlap and both lengths": BEST}
        return self._table(["removed"], [([n], cut, paper.get(n)) for n, cut in found.items()])

    def _text_and_features(self) -> str:
        return self._table(
            ["evidence"],
            [
                (["the meetings' true starts alone"], self.protocol.meeting_starts[1:], None),
                (["text"], self._found(features=()), "0.32 / 0.39"),
                (["the four useful features"], self._found(vocabulary="none"), "0.27 / 0.34"),
                (["both"], self._found(), BEST),
            ],
        )

    def _seeds(self) -> str:
        changes: dict[str, dict[str, object]] = {
            "text": {"features": ()},
            "the four useful features": {"vocabulary": "none"},
            "both": {},
            "text and all features": {"features": ALL},
            "text and all but cohesion": {"features": ALL[:-1]},
        }
        seeds = range(self.best.seed, self.best.seed + 3)
        return self._table(
            ["evidence", "seed"],
            [
                ([name, seed], self._found(seed=seed, **change), None)
                for name, change in changes.items()
                for seed in seeds
            ],
        )

    def _over_words(self) -> str:
        rows = (("`none`", NOWHERE, None), ("text and the four features", self._found(), "0.26"))
        return markdown_table(
            ["system", "Pk", "paper"],
            ([n, *self.protocol.scores(cut, "pk:unit=words"), paper] for n, cut, paper in rows),
        )

    def _smoothing_and_samples(self) -> str:
        chances = self.protocol.run(self.best).chances
        rows: list[Row] = [(["no change"], self._found(), BEST)]
        for reach in (1, 5):
            smooth = moving_average(
                chances, self.protocol.scored, segkit.Length(reach, "utterances")
            )
            # Rounding keeps equal means equal, so that the cut sees them as a tie.
            cut = self.protocol.cut(smooth.round(9))
            rows.append(([f"mean over {2 * reach + 1} utterances"], cut, "no gain"))
        longer = self._found(sweeps=3 * self.best.sweeps, samples=3 * self.best.samples)
        rows.append((["three times the samples and sweeps"], longer, "no gain"))
        return self._table(["change"], rows)

    def _hyperparameters(self) -> str:
        changes: list[tuple[str, dict[str, object], str | None]] = [("no change", {}, BEST)]
        changes += [("another seed", {"seed": self.best.seed + n}, None) for n in (1, 2)]
        changes += [
            (f"{name} = {value}", {name: value}, paper)
            for name, figures in TABLE_2.items()
            for value, paper in figures.items()
        ]
        short = {"sweeps": self.short.sweeps, "samples": self.short.samples}
        return self._table(
            ["change"], [([n], self._found(**short, **change), p) for n, change, p in changes]
        )


def main() -> None:
    """Print the report, and save it beside its figures and cells."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the ICSI zip or folder, in its NXT layout")
    parser.add_argument(
        "--output", type=Path, required=True, help="the output folder; use it again to resume"
    )
    parser.add_argument(
        "--sweeps", type=int, default=600, help="the sweeps for each cell; the paper ran 200000"
    )
    parser.add_argument(
        "--short-sweeps", type=int, default=300, help="the sweeps for Table II; the paper ran 2000"
    )
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if min(given.sweeps, given.short_sweeps) < 1 or given.seed < 0:
        parser.error("sweeps must be at least 1, and the seed at least 0")
    try:
        protocol = Protocol(given.corpus, cells_in(given.output / "cells"))
        best = Condition(sweeps=given.sweeps, seed=given.seed)
        sections = []
        for section in Report(protocol, best, given.short_sweeps, given.output).sections():
            print(section, end="\n\n", flush=True)
            sections.append(section)
        (given.output / "dowman.md").write_text("\n\n".join(sections) + "\n", "utf-8")
    except (segkit.SegkitError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit("stopped; run the same command to resume")


if __name__ == "__main__":
    main()
