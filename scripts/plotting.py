"""What the plots of a result file share: their command line, the reading and the saving."""

import argparse
import csv
from collections.abc import Callable
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

Row = dict[str, str]

BLUE = "#0072b2"
ORANGE = "#d55e00"


def read_suite(path: Path, suite: str) -> list[Row]:
    with path.open(newline="", encoding="utf-8-sig", errors="replace") as file:
        rows = csv.DictReader(file)
        return [row for row in rows if row.get("suite") == suite and row.get("status") == "ok"]


def plot_suite(suite: str, plot: Callable[[list[Row]], Figure], description: str | None) -> None:
    """Reads and saves the files that the command line names. `plot` may raise a ValueError."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("results", type=Path, help="a file from oblong_bench --csv")
    parser.add_argument("picture", type=Path, help="where to save it, as .svg or .png")
    arguments = parser.parse_args()
    try:
        rows = read_suite(arguments.results, suite)
        if not rows:
            parser.error(f"{arguments.results} has no results of the suite {suite}")
        # Text stays text, and the same results give the same file.
        with rc_context({"svg.fonttype": "none", "svg.hashsalt": "oblong"}):
            plot(rows).savefig(arguments.picture, metadata={"Date": None, "Creator": None})
    except (OSError, ValueError) as error:
        parser.error(str(error))
