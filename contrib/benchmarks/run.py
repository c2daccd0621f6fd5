"""Prints the quality and speed tables: `python run.py CORPORA [SECTION...]`.

CORPORA is a folder with icsi.zip, ami.zip and the others. A section is the start of a module's
name here, such as `quality`, `speed` or `cost_scaling`; by default all run.
"""

import importlib
import os
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "papers"))
from markdown_tables import markdown_table

# Every contestant gets one thread, so that a ratio does not depend on the number of cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")


def show(title: str, rows: list[list[str]]) -> None:
    """Print a Markdown table."""
    print(f"\n## {title}\n\n{markdown_table(rows[0], rows[1:])}", flush=True)


def _duration(seconds: float) -> str:
    return f"{seconds:.2g} s" if seconds >= 0.1 else f"{1000 * seconds:.2g} ms"


def main(corpora: Path, sections: list[str]) -> None:
    """Run the modules of the chosen sections."""
    names = sorted(path.stem for path in Path(__file__).parent.glob("*_*.py"))
    races = []
    for name in names:
        if name.startswith(tuple(sections or ("quality", "speed", "cost"))):
            module = importlib.import_module(name)
            races += module.races(corpora) if hasattr(module, "races") else ()
            for title, rows in module.tables(corpora) if hasattr(module, "tables") else ():
                show(title, rows)
    if races:
        rows = [
            [r.job, _duration(r.ours), r.peer, _duration(r.theirs), f"{r.theirs / r.ours:.1f}"]
            for r in races
        ]
        show("Speed", [["job", "segkit", "beside", "its time", "times as fast"], *rows])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:])
