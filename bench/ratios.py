"""Compares wavecc's statistics with a rival's, over the pipelines that both compiled."""

import statistics

from compilers import Rows

TIME = "Microseconds"
QUALITY = ["Instructions", "Code size", "VGPRs", "Spilled SGPRs", "Spilled VGPRs", "Scratch size", "Copies", "Branches",
           "VALU", "SALU", "VMEM", "SMEM"]


def pairs(ours: Rows, theirs: Rows, column: str) -> dict[str, tuple[int, int]]:
    return {name: (int(ours[name][column]), int(theirs[name][column])) for name in ours if name in theirs}


def ratios(values: dict[str, tuple[int, int]]) -> dict[str, float]:
    """Ours over theirs, where neither is zero."""
    return {name: ours / theirs for name, (ours, theirs) in values.items() if ours and theirs}


def table_line(column: str, values: dict[str, tuple[int, int]]) -> str:
    ours, theirs = (sum(side) for side in zip(*values.values()))
    line = f"{column:14}{ours:12,}{theirs:12,}"
    if each := ratios(values):
        worst = max(each, key=each.__getitem__)
        line += f"{len(each):11}{statistics.geometric_mean(each.values()):9.3f}{each[worst]:8.2f}  {worst}"
    return line


def worst_cases(column: str, values: dict[str, tuple[int, int]], count: int) -> list[str]:
    ranked = sorted(ratios(values).items(), key=lambda item: -item[1])[:count]
    return ["", f"Worst by {column}"] + [
        f"{ratio:14.2f}{values[name][0]:12,}{values[name][1]:12,}  {name}" for name, ratio in ranked]


def report(ours: Rows, theirs: Rows, timed: bool, worst_count: int, rival: str) -> str:
    columns = {column: pairs(ours, theirs, column) for column in [TIME] * timed + QUALITY}
    lines = [f"{'':14}{'wavecc':>12}{rival:>12}{'pipelines':>11}{'geomean':>9}{'worst':>8}"]
    lines += [table_line(column, values) for column, values in columns.items()]
    for column in [TIME] * timed + ["Instructions", "VGPRs"] if worst_count else []:
        lines += worst_cases(column, columns[column], worst_count)

    def mean(column: str) -> float:
        return statistics.geometric_mean(ratios(columns[column]).values())

    our_spills, their_spills = (sum(map(bool, side)) for side in zip(*columns["Spilled VGPRs"].values()))
    speed = f"{1 / mean(TIME):.2f}x the speed and " if timed else ""
    lines += ["", f"Pipelines that spill VGPRs: {our_spills} of wavecc's, {their_spills} of {rival}'s",
              f"By geometric mean, wavecc has {speed}{mean('Instructions'):.3f}x the instructions of {rival}"]
    return "\n".join(lines)
