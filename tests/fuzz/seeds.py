#!/usr/bin/env python3
"""Makes the first inputs of each fuzz target from the project's own shaders, samples and kept findings.

    seeds.py WAVECC FOLDER

An input that wavecc must refuse has a name that starts with "refused".
"""

import itertools
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
WAVECC, FOLDER = sys.argv[1], Path(sys.argv[2])

PIPELINES = ["../examples/saxpy.comp", "../examples/triangle.*", "../examples/occupancy/resolve.comp",
             "formats/archives/lit.*", "formats/archives/scale.comp", "fuzz/shaders/lanes.comp",
             "fuzz/shaders/strips.*", "spirv/shaders/images.comp", "spirv/shaders/interface.frag",
             "spirv/shaders/many_features.comp"]
KERNELS = ["../examples/saxpy.cl", "spirv/shaders/many_features.cl", "kernels/sources/launch.cl"]
COPIES = {"archive": "formats/archives/*.foz", "container": "cli/samples/*.bin", "state": "cli/samples/state-*.json"}

# The low byte is a chip, and compile.h names the other bits.
SETTINGS = itertools.cycle([0x0000, 0x1103, 0x0206, 0x0409, 0x090c, 0x000f, 0x1112, 0x0515, 0x0118, 0x001b, 0x011e])


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, **options).stdout


def save(target, name, data):
    (FOLDER / target).mkdir(parents=True, exist_ok=True)
    (FOLDER / target / name).write_bytes(data)


def translate(source, scratch):
    module = scratch / (source.name + ".spv")
    if source.suffix == ".cl":
        run("clang-22", "--target=spirv64", "-cl-std=CL2.0", "-O2", "-w", "-c", source, "-o", module)
    elif source.suffix == ".spvasm":
        run("spirv-as", "--target-env", "vulkan1.3", source, "-o", module)
    else:
        run("glslangValidator", "--target-env", "vulkan1.3", source, "-o", module)
    return module


def save_spirv(name, modules, settings):
    words = b"".join(module.read_bytes() for module in modules)
    save("spirv", name, words[:8] + struct.pack("<I", settings) + words[12:])


def save_ir(name, stages):
    start = f"// settings {next(SETTINGS) & ~0x100:#x}\n"  # The text states its own wave size.
    save("ir", name, "".join(start + stage for stage in stages).encode())


def seed_pipeline(name, modules, scratch):
    save_spirv(name, modules, next(SETTINGS))
    for module in modules:
        save_spirv(module.name, [module], next(SETTINGS))
    compile_them = [WAVECC, "compile", *modules]
    trace = run(*compile_them, "--print-ir=all").decode()
    save_ir(name, re.findall(r"// ---- after read.*?\n(.*?)(?=// ---- )", trace, re.DOTALL))
    state = run(*compile_them, "--no-cache", "--print-state")
    save("state", f"refused-{name}" if b"patch_list" in state else name, state)  # Its stages do not tessellate.
    cache = scratch / f"{name}.cache"
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache), "WAVECC_NO_CACHE": ""}
    save("container", name, run(*compile_them, "-o", "-", env=environment))
    save("cache", name, max((path.read_bytes() for path in cache.glob("wavecc/*")), key=len))


def seed_kernels(name, module):
    save_spirv(name, [module], next(SETTINGS))
    save("object", name, run(WAVECC, "compile", module, "--no-cache", "-o", "-"))


def without_checksums(archive):
    """A Fossilize archive may leave them out, and they would stop every change at the door."""
    data, offset = bytearray(archive), 16
    while offset + 56 <= len(data):
        struct.pack_into("<I", data, offset + 48, 0)
        offset += 56 + struct.unpack_from("<I", data, offset + 40)[0]
    return data


def main():
    for target in ["spirv", "ir", "object", "cache", *COPIES]:
        shutil.rmtree(FOLDER / target, ignore_errors=True)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        for pattern in PIPELINES:
            sources = sorted(TESTS.glob(pattern))
            seed_pipeline(sources[0].stem, [translate(source, scratch) for source in sources], scratch)
        for source in map(TESTS.joinpath, KERNELS):
            seed_kernels(source.name, translate(source, scratch))
        for source in sorted(TESTS.glob("fuzz/kept/*.spvasm")):
            settings = int(re.match(r"; settings (\w+)", source.read_text())[1], 16)
            save_spirv(source.name, [translate(source, scratch)], settings)
    for source in TESTS.glob("fuzz/kept/*.ir"):
        save("ir", source.name, source.read_bytes())
    for target, pattern in COPIES.items():
        for path in TESTS.glob(pattern):
            save(target, path.name, without_checksums(path.read_bytes()) if target == "archive" else path.read_bytes())


if __name__ == "__main__":
    main()
