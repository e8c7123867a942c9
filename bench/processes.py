"""Measures whole processes."""

import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import compilers


class Usage(NamedTuple):
    microseconds: float  # By the wall clock.
    cpu_microseconds: float
    peak_kib: float


def measure(program: str, *arguments: object) -> Usage:
    command = [compilers.program("time-process"), compilers.program(program), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"{' '.join(command[1:])} ended with status {result.returncode}:\n{result.stderr}")
    return Usage(*map(float, result.stdout.split()))


def median(runs: list[Usage]) -> Usage:
    return Usage(*map(statistics.median, zip(*runs)))


def compile_alone(files: list[Path], gpu: str) -> Usage:
    return measure("wavecc", "compile", *files, "--gpu", gpu, "--no-cache", "-o", "/dev/null")
