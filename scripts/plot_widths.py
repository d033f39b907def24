#!/usr/bin/env python3
"""Plots share of the limit against width, from a result file of `oblong_bench --suite widths`."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from plotting import BLUE, ORANGE, Row, plot_suite

# Kokkos Kernels may call cuBLAS, so its line is wide enough to show beneath that one.
CONTENDERS = [
    ("oblong", "oblong_ms", BLUE, "-", 1.5),
    ("cuBLAS", "cublas_ms", ORANGE, "--", 1.5),
    ("Kokkos Kernels", "kokkos_kernels_ms", "#b4b8be", "-", 4.0),
]
PRODUCTS = [("Inner products", "TN"), ("Updates", "NN")]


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


if __name__ == "__main__":
    plot_suite("widths", plot, __doc__)
