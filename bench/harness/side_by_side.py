"""Runs wavecc and a rival on the same pipelines, by turns."""

import sys
from pathlib import Path
from typing import NamedTuple

from . import compilers, manifests
from .compilers import Rows

# The compilers take turns this often, so that a change in the machine's speed falls on both.
PIPELINES_PER_TURN = 20


class Method(NamedTuple):
    gpu: str
    wave: int
    repeat: int


def measure(pipelines: manifests.Pipelines, method: Method, rival: str | None, listings: Path) -> tuple[Rows, Rows]:
    """The rival is RADV, whose assembly goes to `listings`, or LLVM."""
    ours: Rows = {}
    theirs: Rows = {}
    with manifests.in_parts(pipelines, PIPELINES_PER_TURN) as parts:
        for part in parts:
            if rival == "LLVM":
                theirs |= compilers.run_wavecc_driver(part, *method, "llvm")
            elif rival == "RADV":
                theirs |= compilers.run_radv(part, *method, listings)
            ours |= compilers.run_wavecc_driver(part, *method)
            if sys.stderr.isatty():
                print(f"[{len(ours)}/{len(pipelines)}]", end="\r", file=sys.stderr, flush=True)
    return ours, theirs


def require_same_waves(ours: Rows, theirs: Rows) -> None:
    if any(ours[name]["Wave size"] != theirs[name]["Wave size"] for name in ours.keys() & theirs.keys()):
        sys.exit("the two compilers' wave sizes differ, so their statistics do not compare")
