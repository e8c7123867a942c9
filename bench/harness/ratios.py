"""Compares wavecc's statistics with a rival's, over the pipelines that both compiled."""

import statistics

from .compilers import Rows

TIME = "Microseconds"
CYCLES = "Estimated cycles"
QUALITY = ["Instructions", "Code size", "VGPRs", CYCLES, "Busiest unit", "Spilled SGPRs", "Spilled VGPRs",
           "Scratch size", "Copies", "Branches", "VALU", "SALU", "VMEM", "SMEM"]
MUCH_LONGER = 1.25


def pairs(ours: Rows, theirs: Rows, column: str) -> dict[str, tuple[int, int]]:
    return {name: (int(ours[name][column]), int(theirs[name][column])) for name in ours if name in theirs}


def ratios(values: dict[str, tuple[int, int]]) -> dict[str, float]:
    """Ours over theirs, where neither is zero."""
    return {name: ours / theirs for name, (ours, theirs) in values.items() if ours and theirs}


def mean(ours: Rows, theirs: Rows, column: str) -> float:
    return statistics.geometric_mean(ratios(pairs(ours, theirs, column)).values())


def spilling_alone(ours: Rows, theirs: Rows) -> list[str]:
    def spills(row: dict[str, str]) -> bool:
        return int(row["Spilled SGPRs"]) + int(row["Spilled VGPRs"]) > 0

    return [name for name in ours if name in theirs and spills(ours[name]) and not spills(theirs[name])]


def table_line(column: str, values: dict[str, tuple[int, int]]) -> str:
    ours, theirs = (sum(side) for side in zip(*values.values()))
    line = f"{column:16}{ours:16,}{theirs:16,}"
    if each := ratios(values):
        worst = max(each, key=each.__getitem__)
        line += f"{len(each):11}{statistics.geometric_mean(each.values()):9.3f}{each[worst]:8.2f}  {worst}"
    return line


def worst_cases(column: str, values: dict[str, tuple[int, int]], count: int) -> list[str]:
    ranked = sorted(ratios(values).items(), key=lambda item: -item[1])[:count]
    return ["", f"Worst by {column}"] + [
        f"{ratio:16.2f}{values[name][0]:16,}{values[name][1]:16,}  {name}" for name, ratio in ranked]


def losses(ours: Rows, theirs: Rows, timed: bool, rival: str) -> list[str]:
    """The counts of pipelines that a mean would hide."""
    def count_over(column: str, limit: float) -> str:
        each = ratios(pairs(ours, theirs, column)).values()
        count = sum(ratio > limit for ratio in each)
        return f"{count} of {len(each)} ({count / len(each):.1%})"

    spilling = spilling_alone(ours, theirs)
    lines = [f"Pipelines that compile more slowly: {count_over(TIME, 1)}"] if timed else []
    return lines + [f"Pipelines with over {MUCH_LONGER}x the instructions: {count_over('Instructions', MUCH_LONGER)}",
                    " ".join([f"Pipelines that spill where {rival} does not: {len(spilling)}", *spilling[:10]])]


def report(ours: Rows, theirs: Rows, timed: bool, worst_count: int, rival: str) -> str:
    columns = {column: pairs(ours, theirs, column) for column in [TIME] * timed + QUALITY}
    lines = [f"{'':16}{'wavecc':>16}{rival:>16}{'pipelines':>11}{'geomean':>9}{'worst':>8}"]
    lines += [table_line(column, values) for column, values in columns.items()]
    for column in [TIME] * timed + ["Instructions", "VGPRs", CYCLES] if worst_count else []:
        lines += worst_cases(column, columns[column], worst_count)
    speed = f"{1 / mean(ours, theirs, TIME):.2f}x the speed and " if timed else ""
    length = mean(ours, theirs, "Instructions")
    lines += ["", *losses(ours, theirs, timed, rival),
              f"By geometric mean, wavecc has {speed}{length:.3f}x the instructions of {rival}"]
    return "\n".join(lines)
