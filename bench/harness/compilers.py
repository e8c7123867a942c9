"""Runs wavecc or RADV on a manifest. Each gives a row of statistics for every pipeline that it could compile."""

import csv
import os
import subprocess
import sys
from pathlib import Path

from . import manifests, packages

PROGRAMS = Path(__file__).resolve().parents[2] / "build/bin"
MESA = packages.CACHE / "mesa"
MESA_LIBRARIES = MESA / "usr/lib/x86_64-linux-gnu"

Rows = dict[str, dict[str, str]]


def program(name: str) -> str:
    if not (PROGRAMS / name).exists():
        sys.exit(f"{PROGRAMS / name} is missing; scripts/setup builds it")
    return str(PROGRAMS / name)


def parse_rows(text: str) -> Rows:
    return {row["Pipeline"]: row for row in csv.DictReader(text.splitlines())}


def run_wavecc(manifest: Path, gpu: str, wave: int, *options: str) -> tuple[Rows, list[str]]:
    """On one thread. A pipeline's row is that of its last hardware shader. It also gives the lines of diagnostics."""
    command = [program("wavecc"), "batch", str(manifest), "--gpu", gpu, "--wave", str(wave), *options]
    result = subprocess.run([*command, "-j", "1", "--no-cache", "--csv", "-"], capture_output=True, text=True)
    if result.returncode not in (0, 1) or not result.stdout:
        sys.exit(f"wavecc ended with status {result.returncode} on these:\n{manifest.read_text()}{result.stderr}")
    *diagnostics, _summary = result.stderr.splitlines()
    return parse_rows(result.stdout), diagnostics


def run_driver(name: str, loader: list[str], settings: dict[str, str], manifest: Path, *options: object) -> Rows:
    """Both Vulkan drivers run under this one program."""
    command = [*loader, program("time-pipelines"), str(manifest), *map(str, options)]
    environment = os.environ | settings | {"VK_LOADER_LAYERS_DISABLE": "~all~"}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    if result.returncode < 0 and name == "RADV":
        # It may crash on a feature that it does not offer on the chip. Such a pipeline counts as not compiled.
        with manifests.in_parts(manifests.read_manifest(manifest), 1) as singles:
            parts = (run_driver(name, loader, settings, single, *options) for single in singles if len(singles) > 1)
            return {pipeline: row for part in parts for pipeline, row in part.items()}
    if result.returncode != 0:
        sys.exit(f"{name} ended with status {result.returncode} on these:\n{manifest.read_text()}{result.stderr}")
    sys.stderr.write(result.stderr)
    return parse_rows(result.stdout)


def run_wavecc_driver(manifest: Path, gpu: str, wave: int, repeat: int, backend: str = "native") -> Rows:
    settings = {
        "WAVECC_BACKEND": backend,
        "WAVECC_GPU": gpu,
        "WAVECC_NO_CACHE": "1",
        "WAVECC_DEBUG": "",
        "VK_DRIVER_FILES": str(PROGRAMS.parent / "share/vulkan/icd.d/wavecc_icd.json"),
    }
    return run_driver("wavecc", [], settings, manifest, wave, repeat)


def add_cycles(rows: Rows, gpu: str, listings: Path) -> None:
    """By the model behind wavecc's own statistics."""
    files = [f"{listings}/{name}.s" for name in rows]
    scores = subprocess.check_output([program("score-listings"), gpu, *files], text=True).splitlines()
    for row, score in zip(rows.values(), scores, strict=True):
        row["Estimated cycles"], row["Busiest unit"] = score.split()


def fetch_radv() -> None:
    packages.unpack_with_dependencies(["mesa-vulkan-drivers", "mesa-drm-shim"], MESA)


def run_radv(manifest: Path, gpu: str, wave: int, repeat: int, listings: Path) -> Rows:
    """On Mesa's stand-in for the kernel driver, so no GPU is needed. Each pipeline's code goes to `listings`/NAME.s."""
    fetch_radv()
    settings = {
        "AMDGPU_GPU_ID": gpu,
        # Culling in the shader adds code that its author did not write, which would flatter wavecc.
        "RADV_DEBUG": "nocache,nonggc",
        "MESA_SHADER_CACHE_DISABLE": "true",
        "VK_DRIVER_FILES": str(MESA / "usr/share/vulkan/icd.d/radeon_icd.json"),
    }
    # This Mesa needs the newer C library that came with it.
    loader = [str(MESA_LIBRARIES / "ld-linux-x86-64.so.2"), "--library-path", str(MESA_LIBRARIES)]
    loader += ["--preload", str(MESA_LIBRARIES / "libamdgpu_noop_drm_shim.so")]
    rows = run_driver("RADV", loader, settings, manifest, wave, repeat, listings)
    add_cycles(rows, gpu, listings)
    return rows
