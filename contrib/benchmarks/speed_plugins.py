"""An outside prior and feature beside built-in ones, in process."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from timing import Race, race

import segkit
from samples import HOUR
from segkit.registry.local import load_file
from segkit.scaffold import create

# The two components of a pair do the same kind of work. Both priors weigh lengths in words with the
# same mean, and both features add one value for each utterance.
PAIRS = {
    "prior": ("priors", "outside-prior:typical=1100", "gamma:shape=6"),
    "feature": ("features", "outside-feature", "overlap:likelihood=normal"),
}


def races(corpora: Path) -> Iterator[Race]:
    """An hour's meeting, with the components that `segkit plugins new` writes."""
    for kind in PAIRS:
        with tempfile.TemporaryDirectory() as folder:
            load_file(next(p for p in create("outside", kind, Path(folder)) if p.stem == kind))
    meeting = segkit.read(corpora / "icsi.zip", meetings=HOUR)
    for segmenter, repeats in (("bayes:threads=1", 15), ("cohesion", 41), ("crf", 41)):
        run = partial(segkit.segment, meeting, segmenter=segmenter)
        for kind, (option, outside, built_in) in PAIRS.items():
            yield race(
                f"{segmenter} with an outside {kind}, an hour's meeting",
                f"a built-in {kind}",
                partial(run, **{option: outside}),
                partial(run, **{option: built_in}),
                repeats,
            )
