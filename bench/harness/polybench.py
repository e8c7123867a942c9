"""Finds PolyBench/GPU's OpenCL kernels, and runs them on the emulator with small inputs."""

import random
import re
import subprocess
import sys
from array import array
from dataclasses import dataclass
from pathlib import Path

from . import compilers

SIZE = 64
DEFINES = [f"-DN={SIZE}"]
INDICES = {"i", "i1", "k", "t"}  # The other integers are sizes.
INDEX = 5
ELEMENTS = SIZE * SIZE * (INDEX + 2)
TOLERANCE = 1e-3  # Division and square roots may differ in their last places.


@dataclass
class Kernel:
    name: str
    parameters: list[str]
    dimensions: int


def sources(checkout: Path) -> list[Path]:
    return sorted(checkout.glob("OpenCL/*/*.cl")) or sys.exit(f"{checkout} has no OpenCL/*/*.cl")


def kernels_of(source: Path) -> list[Kernel]:
    text = re.sub(r"//.*", "", source.read_text())
    return [Kernel(name, parameters.split(","), 2 if "get_global_id(1)" in body else 1)
            for part in text.split("__kernel")[1:]
            for name, parameters, body in re.findall(r"void\s+(\w+)\s*\((.*?)\)(.*)", part, re.DOTALL)]


def argument(parameter: str, data: Path) -> str:
    if "*" in parameter:
        numbers = random.Random(data.name)
        if not data.exists():
            data.write_bytes(array("f", (numbers.uniform(0.5, 1.5) for _ in range(ELEMENTS))).tobytes())
        return str(data)
    kind, name = parameter.split()
    return f"i32:{INDEX if name in INDICES else SIZE}" if kind == "int" else "f32:1.5"


def run(code_object: Path, kernel: Kernel, folder: Path) -> tuple[int, list[float]]:
    """Gives the instructions that ran, and what all of the buffers held afterwards."""
    shape = ["--global", f"{SIZE},{SIZE}", "--local", "32,8"] if kernel.dimensions == 2 else ["--global", str(SIZE)]
    command = [compilers.program("wavecc"), "run", str(code_object), "--entry", kernel.name, *shape, "--stats", "-j1"]
    outputs = {index: folder / f"{index}.out" for index, each in enumerate(kernel.parameters) if "*" in each}
    command += [f"--arg={argument(each, folder / f'{index}.in')}" for index, each in enumerate(kernel.parameters)]
    command += [f"--save={index}={path}" for index, path in outputs.items()]
    result = subprocess.run(command, capture_output=True, text=True)
    if not (count := re.search(r"(\d+) instructions ran", result.stderr)):
        sys.exit(f"{kernel.name} did not run:\n{result.stderr}")
    return int(count[1]), [value for path in outputs.values() for value in array("f", path.read_bytes())]


def agree(ours: list[float], theirs: list[float]) -> bool:
    return all(a == b or abs(a - b) <= TOLERANCE * max(abs(b), 1) for a, b in zip(ours, theirs, strict=True))
