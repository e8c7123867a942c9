"""Measures whole processes."""

import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from . import compilers


class Usage(NamedTuple):
    microseconds: float  # By the wall clock.
    cpu_microseconds: float
    peak_kib: float
    touched_kib: float


def measure(program: str, *arguments: object, settings: dict[str, str] | None = None) -> Usage:
    command = [compilers.program("time-process"), compilers.program(program), *map(str, arguments)]
    result = subprocess.run(command, env=os.environ | (settings or {}), capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"{' '.join(command[1:])} ended with status {result.returncode}:\n{result.stderr}")
    return Usage(*map(float, result.stdout.split()))


def median(runs: list[Usage]) -> Usage:
    return Usage(*(float(statistics.median(values)) for values in zip(*runs)))


def compile_alone(files: list[Path], gpu: str) -> Usage:
    return measure("wavecc", "compile", *files, "--gpu", gpu, "--no-cache", "-o", "/dev/null")
