#!/usr/bin/env python3
"""Plots speed over cuBLAS against side, from a result file of `oblong_bench --suite squares`."""

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter
from plotting import BLUE, ORANGE, Row, plot_suite

SCALARS = [("double", "double", BLUE, "-"), ("complex double", "cdouble", ORANGE, "--")]


def plot(rows: list[Row]) -> Figure:
    # cuBLAS has no call for an interleaved batch.
    compared = [row for row in rows if row.get("cublas_ms")]
    if not compared:
        raise ValueError("cuBLAS ran none of the squares in these results")
    figure = Figure(figsize=(9, 4.5), layout="constrained")
    axes = figure.add_subplot()
    axes.axhline(1, color="black", lw=1)
    for label, scalar, colour, style in SCALARS:
        points = sorted(
            (int(row["n"]), float(row["cublas_ms"]) / float(row["oblong_ms"]))
            for row in compared
            if row["type"] == scalar
        )
        if points:
            axes.plot(*zip(*points), style, color=colour, lw=1.5, label=label)
    # Logarithmic, or the gains on the smallest sides would flatten all the rest.
    axes.set(xlim=(2, 128), xticks=[2, *range(16, 129, 16)], yscale="log")
    axes.set(xlabel="Side", ylabel="Speed over cuBLAS")
    axes.set_ylim(min(0.5, axes.get_ylim()[0]), max(2, axes.get_ylim()[1]))
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:g}x")
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(alpha=0.3)
    axes.legend(loc="upper right")
    axes.set_title(f"Contiguous batches of squares, 1 GiB of operands, on {compared[0]['device']}")
    return figure


if __name__ == "__main__":
    plot_suite("squares", plot, __doc__)
