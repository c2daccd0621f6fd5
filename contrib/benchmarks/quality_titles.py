"""The title score of any titlers: `python quality_titles.py CORPORA [--show] [SPEC...]`.

The score is the F1 between the stemmed content words of our title and of the publisher's, on the
marked topics that have a title. It is the mean over topics, and then over sets. It cannot see
grammar, so `--show` prints the titles for reading.
"""

import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean, median

from sets import validation

import segkit
from segkit import defaults

SETS = ("ethereum", "tinyrec", "devtools")
ENGLISH = segkit.build(segkit.Language, "en")
_DROPPED = ENGLISH.stop_words | ENGLISH.fillers


def content_stems(title: str) -> set[str]:
    """The stems of a title's content words."""
    return set(ENGLISH.stem([word for word in ENGLISH.tokenize(title) if word not in _DROPPED]))


def title_score(ours: str, theirs: str) -> float:
    """The F1 between the content stems of two titles."""
    first, second = content_stems(ours), content_stems(theirs)
    return 2 * len(first & second) / max(1, len(first) + len(second))


def titled(
    titler: segkit.Titler, meeting: segkit.Transcript
) -> tuple[list[tuple[str, str]], float]:
    """Our title and the publisher's for each titled topic, and the seconds of CPU time taken."""
    marks, document = meeting.references["top"], segkit.Document(meeting, ENGLISH)
    untitled = segkit.Segmentation.from_boundaries(marks.boundaries, marks.size)
    document.stems  # noqa: B018 (a segmenter has found the words before any titler runs)
    start = time.process_time()
    ours = titler.title(document, untitled).segments
    seconds = time.process_time() - start
    pairs = [(a.title, b.title) for a, b in zip(ours, marks.segments, strict=True) if b.title]
    return pairs, seconds


def tables(
    corpora: Path, specs: Sequence[str] = (), show: bool = False
) -> Iterator[tuple[str, list[list[str]]]]:
    """Each titler's score on each set, and its median time for a meeting."""
    rows = [["titler", *SETS, "mean", "ms a meeting"]]
    for spec in specs or dict.fromkeys(("keywords", defaults.TITLER)):
        titler, scores, times = segkit.build(segkit.Titler, spec), [], []
        for name in SETS:
            results = [titled(titler, meeting) for meeting in validation(corpora, name)]
            pairs = [pair for found, _ in results for pair in found]
            scores.append(mean(title_score(*pair) for pair in pairs))
            times += [seconds for _, seconds in results]
            if show:
                yield f"{spec} on {name}", [["ours", "the publisher's"], *map(list, pairs)]
        figures = [f"{score:.3f}" for score in (*scores, mean(scores))]
        rows.append([spec, *figures, f"{1000 * median(times):.1f}"])
    yield "Title score", rows


if __name__ == "__main__":
    from run import show

    if len(sys.argv) < 2:
        sys.exit(__doc__)
    named = [argument for argument in sys.argv[2:] if argument != "--show"]
    for table in tables(Path(sys.argv[1]), named, "--show" in sys.argv):
        show(*table)
