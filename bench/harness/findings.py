"""What the documentation says of several runs beside RADV."""

import math
import statistics
import textwrap
from typing import NamedTuple

from . import chart, phases, ratios, tables
from .compilers import Rows
from .ratios import CYCLES, TIME

CODE = ["Instructions", "Code size", "VGPRs", CYCLES, "Busiest unit"]
# Ours, and what ACO estimates of the same thing.
ESTIMATES = {CYCLES: "Latency", "Busiest unit": "Inverse Throughput"}


class Run(NamedTuple):
    corpus: str
    gpu: str
    ours: Rows
    theirs: Rows
    pass_shares: dict[tuple[str, str], float]

    @property
    def name(self) -> str:
        return f"{self.corpus}, {self.gpu}"

    def each(self, column: str) -> dict[str, float]:
        return ratios.ratios(ratios.pairs(self.ours, self.theirs, column))

    def mean(self, column: str) -> float:
        return ratios.mean(self.ours, self.theirs, column)


def headline(compute: Run, samples: Run, mesa: str) -> str:
    return textwrap.fill(
        f"On {len(compute.ours):,} of llama.cpp's compute shaders, wavecc compiles "
        f"**{1 / compute.mean(TIME):.1f} times as fast** as RADV in {mesa}, with {compute.mean('Instructions'):.2f} "
        f"times the instructions and {compute.mean(CYCLES):.2f} times the estimated cycles. On the small pipelines of "
        f"Sascha Willems's samples it is {1 / samples.mean(TIME):.1f} times as fast ({compute.gpu}, geometric means).",
        120)


def means(runs: list[Run]) -> str:
    def median_time(rows: Rows) -> str:
        return f"{statistics.median(int(row[TIME]) for row in rows.values()) / 1000:.2f}"

    def code(run: Run, column: str) -> str:
        return f"{run.mean(column):.3f} ({statistics.median(run.each(column).values()):.2f})"

    return tables.markdown(["Set", "Pipelines", "Speed", "Median ms, wavecc and RADV", *CODE], (
        [run.name, f"{len(run.each(TIME)):,}", f"{1 / run.mean(TIME):.1f}×",
         f"{median_time(run.ours)} and {median_time(run.theirs)}", *(code(run, column) for column in CODE)]
        for run in runs))


def losses(runs: list[Run]) -> str:
    def tail(run: Run, column: str) -> str:
        each = run.each(column).values()
        count = sum(ratio > ratios.MUCH_LONGER for ratio in each)
        return f"{count} ({count / len(each):.1%}), worst {max(each):.2f}"

    columns = ["Instructions", "VGPRs", CYCLES]
    header = ["Set", "Slower to compile", "Least speed", *(f"{name} over {ratios.MUCH_LONGER}" for name in columns),
              "Only wavecc spills"]
    return tables.markdown(header, (
        [run.name, sum(ratio > 1 for ratio in run.each(TIME).values()), f"{1 / max(run.each(TIME).values()):.1f}×",
         *(tail(run, column) for column in columns), len(ratios.spilling_alone(run.ours, run.theirs))] for run in runs))


def budget(runs: list[Run]) -> str:
    costs = [phases.costs(run.pass_shares, run.mean(TIME)) for run in runs]
    return tables.markdown(["Phase", "Budget", *(run.name for run in runs)], (
        [title, f"{phase.budget}%", *(f"{each[title]:.2f}%" for each in costs)]
        for title, phase in phases.PHASES.items()))


def agreement(runs: list[Run]) -> str:
    """Between the cycle model and ACO's own, on ACO's code."""
    def correlation(rows: Rows, *columns: str) -> str:
        values = ([int(row[column]) for column in columns] for row in rows.values())
        model, aco = zip(*(map(math.log, pair) for pair in values if all(pair)))
        return f"{statistics.correlation(model, aco):.2f}"

    return tables.markdown(["Correlation of logarithms", *(run.name for run in runs)], (
        [f"`{ours}` with `{theirs}`", *(correlation(run.theirs, ours, theirs) for run in runs)]
        for ours, theirs in ESTIMATES.items()))


def picture(runs: list[Run]) -> str:
    speeds = [[1 / ratio for ratio in run.each(TIME).values()] for run in runs]
    panels = [chart.Panel("Compile speed", True, [1, 5, 10, 50, 200], speeds)]
    panels += [chart.Panel(column, False, [0.25, 0.5, 1, 2], [list(run.each(column).values()) for run in runs])
               for column in ("Instructions", "VGPRs", CYCLES)]
    return chart.draw([run.name for run in runs], panels,
                      "wavecc over RADV, which is 1. A dot is the geometric mean, and a bar holds 90% of pipelines.")
