#!/usr/bin/env python3
"""Draws the ratios that `run.py --json` wrote as an SVG chart, one panel for each file."""

import argparse
import json
import math
from pathlib import Path
from statistics import geometric_mean

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from run import ratio

AHEAD, BEHIND = "#2f6fb0", "#c8553d"


def read_ratios(path: Path) -> dict[str, float]:
    """A kernel that the subject failed has the ratio NaN."""
    results = json.loads(path.read_text())
    return {name: ratio(it["run"], results["subject"]) for name, it in results["kernels"].items()}


def draw(axes: Axes, suite: str, ratios: dict[str, float]) -> None:
    passed = sorted((value, name) for name, value in ratios.items() if not math.isnan(value))
    values, names = [value for value, _ in passed], [name for _, name in passed]
    colours = [AHEAD if value >= 1 else BEHIND for value in values]
    bars = axes.barh(names, [value - 1 for value in values], left=1, color=colours)
    axes.bar_label(bars, [f"{value:.2f}" for value in values], padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}\N{MULTIPLICATION SIGN}")
    axes.margins(x=0.12, y=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    title = f"{suite}: geometric mean {geometric_mean(values):.2f}" if values else suite
    failed = [name for name in ratios if name not in names]
    axes.set_title(f"{title}; failed: {', '.join(failed)}" if failed else title, loc="left")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, metavar="RESULTS.json")
    parser.add_argument("--output", type=Path, required=True, metavar="CHART.svg")
    options = parser.parse_args()

    suites = {path.stem: read_ratios(path) for path in options.results}
    rows = [len(ratios) for ratios in suites.values()]
    # Text stays text, and the same figures give the same file.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "heddle", "font.size": 9}):
        figure = Figure(figsize=(7.5, 0.21 * sum(rows) + 0.6 * len(rows)), layout="constrained")
        panels = figure.subplots(len(rows), sharex=True, squeeze=False, height_ratios=rows)[:, 0]
        for axes, (suite, ratios) in zip(panels, suites.items(), strict=True):
            axes.use_sticky_edges = False
            draw(axes, suite, ratios)
        panels[-1].set_xlabel("speed against the faster peer")
        figure.savefig(options.output, metadata={"Date": None})


if __name__ == "__main__":
    main()
