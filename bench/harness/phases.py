"""Where wavecc's time goes, and what each phase of it may take."""

import csv
import statistics
import subprocess
import sys
from collections import defaultdict
from typing import NamedTuple

from . import compilers, manifests, tables

REPEAT = 3


class Phase(NamedTuple):
    budget: float  # In per cent of RADV's time. Together they make wavecc ten times as fast.
    first_passes: list[str]


# A pass that is not named here belongs to the phase of the one before it.
PHASES = {
    "Reading SPIR-V": Phase(2.5, ["read"]),
    "Optimising and linking": Phase(2.0, ["sink", "link"]),
    "Lowering": Phase(2.0, ["abi"]),
    "Selection": Phase(1.2, ["select"]),
    "Scheduling and registers": Phase(1.2, ["liveness"]),
    "Machine code": Phase(1.1, ["machine"]),
}
PHASE_OF = {name: title for title, phase in PHASES.items() for name in phase.first_passes}


def pass_shares(pipelines: manifests.Pipelines, gpu: str) -> dict[tuple[str, str], float]:
    """By phase and pass. Every pipeline counts alike, as in a geometric mean."""
    with manifests.in_parts(pipelines, len(pipelines)) as (manifest,):
        result = subprocess.run([compilers.program("time-passes"), manifest, gpu, str(REPEAT)], text=True,
                                stdout=subprocess.PIPE)
    if result.returncode != 0:
        sys.exit(1)
    return shares_of(result.stdout.splitlines())


def shares_of(lines: list[str]) -> dict[tuple[str, str], float]:
    times: dict[str, dict[tuple[str, str], int]] = defaultdict(dict)
    phase = ""
    for pipeline, name, nanoseconds in csv.reader(lines):
        phase = PHASE_OF.get(name, phase)
        times[pipeline][phase, name] = int(nanoseconds)
    passes = dict.fromkeys(key for each in times.values() for key in each)
    return {key: statistics.mean(each.get(key, 0) / sum(each.values()) for each in times.values()) for key in passes}


def costs(shares: dict[tuple[str, str], float], time_ratio: float) -> dict[str, float]:
    """Of each phase, in per cent of RADV's time, if all of wavecc takes `time_ratio` of it."""
    return {title: 100 * time_ratio * sum(share for (phase, _), share in shares.items() if phase == title)
            for title in PHASES}


def report(shares: dict[tuple[str, str], float], time_ratio: float) -> str:
    def passes(title: str) -> str:
        return ", ".join(f"{name} {share:.0%}" for (phase, name), share in shares.items() if phase == title)

    return tables.markdown(["Phase", "Of RADV's time", "Budget", "Passes, with their shares of wavecc's time"], (
        [title, f"{cost:.2f}%", f"{PHASES[title].budget}%" + " EXCEEDED" * (cost > PHASES[title].budget), passes(title)]
        for title, cost in costs(shares, time_ratio).items()))
