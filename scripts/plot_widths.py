#!/usr/bin/env python3
"""Plots share of the limit against width, from a result file of `oblong_bench --suite widths`."""

import argparse
import csv
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Row = dict[str, str]

# Kokkos Kernels may call cuBLAS, so its line is wide enough to show beneath that one.
CONTENDERS = [
    ("oblong", "oblong_ms", "#0072b2", "-", 1.5),
    ("cuBLAS", "cublas_ms", "#d55e00", "--", 1.5),
    ("Kokkos Kernels", "kokkos_kernels_ms", "#b4b8be", "-", 4.0),
]
PRODUCTS = [("Inner products", "TN"), ("Updates", "NN")]


def read_widths(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8-sig", errors="replace") as file:
        rows = csv.DictReader(file)
        return [row for row in rows if row.get("suite") == "widths" and row.get("status") == "ok"]


def label_of(name: str, row: Row) -> str:
    blas = row.get("kokkos_kernels_blas")
    if name != "Kokkos Kernels" or not blas:
        return name
    # Matplotlib takes text between dollar signs for mathematics.
    return f"{name} ({'no vendor BLAS' if blas == 'none' else blas})".replace("$", r"\$")


def draw(axes: Axes, rows: list[Row]) -> None:
    for name, column, colour, style, width in CONTENDERS:
        points = sorted(
            (int(row["n"]), 100 * float(row["limit_ms"]) / float(row[column]))
            for row in rows
            if row[column]
        )
        if points:
            label = label_of(name, next(row for row in rows if row[column]))
            axes.plot(*zip(*points), style, color=colour, lw=width, zorder=6 - width, label=label)
    axes.set(xlim=(1, 64), ylim=(0, 100), xticks=[1, *range(8, 65, 8)])
    axes.grid(alpha=0.3)


def plot(rows: list[Row]) -> Figure:
    figure = Figure(figsize=(9, 6), layout="constrained")
    for down, (product, op) in enumerate(PRODUCTS):
        for across, layout in enumerate(["left", "right"]):
            axes = figure.add_subplot(2, 2, 2 * down + across + 1)
            draw(axes, [row for row in rows if row["op"] == op and row["layout"] == layout])
            axes.set_title(f"{product}, Layout{layout.capitalize()}")
    figure.axes[2].legend(loc="lower right", bbox_to_anchor=(1, 0.1))
    figure.supxlabel("Width")
    figure.supylabel("Share of the limit, %")
    figure.suptitle(f"double, odd row counts, 1 GiB of operands, on {rows[0]['device']}")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a file from oblong_bench --csv")
    parser.add_argument("picture", type=Path, help="where to save it, as .svg or .png")
    arguments = parser.parse_args()
    try:
        rows = read_widths(arguments.results)
        if not rows:
            parser.error(f"{arguments.results} has no results of the suite widths")
        # Text stays text, and the same results give the same file.
        with rc_context({"svg.fonttype": "none", "svg.hashsalt": "oblong"}):
            plot(rows).savefig(arguments.picture, metadata={"Date": None, "Creator": None})
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
