"""The corpus: the shaders of llama.cpp, GTK and vkmark, taken from Debian's packages, or those of a folder."""

import hashlib
import struct
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import packages
from .manifests import Pipelines, read_manifest

FOLDER = packages.CACHE / "corpus"
GRAPHICS_STAGES = ["vert", "tesc", "tese", "geom", "frag"]
# The folder of each set of ggml's shaders, and how many of its shaders go to one of the set.
GGML_SETS = {"ggml": ("ggml", 1), "ggml-quick": ("ggml", 10), "ggml-matrices": ("ggml-matrices", 1)}

MAGIC = struct.pack("<I", 0x07230203)
HEADER_WORDS = 5
OP_LINE, OP_CAPABILITY, OP_CONSTANT, OP_SPEC_CONSTANT, OP_SPEC_CONSTANT_COMPOSITE = 8, 17, 43, 50, 51
OP_FUNCTION, OP_FUNCTION_END, OP_DECORATE, OP_NO_LINE = 54, 56, 71, 317
SPEC_ID, BUILT_IN, WORKGROUP_SIZE = 1, 11, 25
OP_TYPE_COOPERATIVE_MATRIX, COOPERATIVE_MATRIX, MATRIX_SIDE = 4456, 6022, 16
NVIDIA_CAPABILITIES = range(5394, 5448)
# Ray tracing, ray queries and untyped pointers. wavecc has none of them, and RADV lacks the last.
UNSUPPORTED_CAPABILITIES = {4472, 4473, 4479}


def instructions(words: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Yields the opcode, the start and the end of each."""
    at = HEADER_WORDS
    while at < len(words) and (count := words[at] >> 16):
        yield words[at] & 0xFFFF, at, at + count
        at += count


def module_length(words: Sequence[int]) -> int:
    """A module states no length. It ends with the first function that no other follows."""
    length = 0
    for opcode, start, end in instructions(words):
        if start == length and opcode not in (OP_FUNCTION, OP_LINE, OP_NO_LINE):
            break
        if opcode == OP_FUNCTION_END:
            length = end
    return length


def embedded_modules(library: bytes) -> Iterator[list[int]]:
    start = library.find(MAGIC)
    while start >= 0:
        words = memoryview(library)[start:start + (len(library) - start) // 4 * 4].cast("I")
        if length := module_length(words):
            yield words[:length].tolist()
        start = library.find(MAGIC, start + 4 * max(length, 1))


def set_workgroup_width(words: list[int]) -> None:
    """ggml sets the width at run time, and its default of 1 would make every value uniform.

    The width becomes the default of another constant with the same specialisation id, or else 64.
    """
    spec_id: dict[int, int] = {}
    value_at: dict[int, int] = {}
    size = width = 0
    for opcode, at, _ in instructions(words):
        if opcode == OP_DECORATE and words[at + 2] == SPEC_ID:
            spec_id[words[at + 1]] = words[at + 3]
        elif opcode == OP_DECORATE and words[at + 2:at + 4] == [BUILT_IN, WORKGROUP_SIZE]:
            size = words[at + 1]
        elif opcode == OP_SPEC_CONSTANT:
            value_at[words[at + 2]] = at + 3
        elif opcode == OP_SPEC_CONSTANT_COMPOSITE and words[at + 2] == size:
            width = words[at + 3]
    if width in value_at:
        twins = [at for constant, at in value_at.items() if spec_id.get(constant) == spec_id.get(width)]
        largest = max(words[at] for at in twins)
        for at in twins:
            words[at] = largest if largest > 1 else 64


def set_matrix_tiles(words: list[int]) -> bool:
    """ggml's default tiles suit no GPU, so each becomes 16 by 16. Gives False if a constant fixes another shape."""
    value_at: dict[int, int] = {}
    fits = True
    for opcode, at, _ in instructions(words):
        if opcode in (OP_CONSTANT, OP_SPEC_CONSTANT):
            value_at[words[at + 2]] = at + 3
        elif opcode == OP_TYPE_COOPERATIVE_MATRIX:
            for side in (value_at[constant] for constant in words[at + 4:at + 6]):
                if words[side - 3] & 0xFFFF == OP_SPEC_CONSTANT:
                    words[side] = MATRIX_SIDE
                fits &= words[side] == MATRIX_SIDE
    return fits


def to_bytes(words: list[int]) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


def capabilities_of(words: Sequence[int]) -> set[int]:
    return {words[at + 1] for opcode, at, _ in instructions(words) if opcode == OP_CAPABILITY}


def unpack_ggml() -> None:
    with tempfile.TemporaryDirectory() as root:
        packages.unpack(packages.download("libggml0-backend-vulkan", packages.CACHE / "corpus-packages"), Path(root))
        library = next(Path(root).rglob("libggml-vulkan.so")).read_bytes()
    lines: dict[str, set[str]] = {folder: set() for folder, _ in GGML_SETS.values()}
    for words in embedded_modules(library):
        capabilities = capabilities_of(words)
        folder = "ggml-matrices" if COOPERATIVE_MATRIX in capabilities else "ggml"
        name = f"{folder}/{hashlib.sha1(to_bytes(words)).hexdigest()[:10]}"
        if capabilities.isdisjoint(NVIDIA_CAPABILITIES) and (folder == "ggml" or set_matrix_tiles(words)):
            set_workgroup_width(words)
            (FOLDER / folder).mkdir(parents=True, exist_ok=True)
            (FOLDER / f"{name}.comp.spv").write_bytes(to_bytes(words))
            lines[folder].add(f"{name} {name}.comp.spv\n")
    for name, (folder, stride) in GGML_SETS.items():
        (FOLDER / f"{name}.txt").write_text("".join(sorted(lines[folder])[::stride]))


def pipelines_in(folder: Path) -> Pipelines:
    """A pipeline for each a.comp.spv, and one for a.vert.spv with the other stages of that name."""
    files = {path for path in folder.absolute().rglob("*.spv")
             if capabilities_of(memoryview(path.read_bytes()).cast("I")).isdisjoint(UNSUPPORTED_CAPABILITIES)}
    pipelines: Pipelines = {}
    for path in sorted(files):
        name = str(path.relative_to(folder.absolute().parent).with_suffix(""))
        if name.endswith(".comp"):
            pipelines[name] = [path]
        elif name.endswith(".vert"):
            stages = {stage: path.with_name(path.name.replace(".vert.", f".{stage}.")) for stage in GRAPHICS_STAGES}
            if (stages["tesc"] in files) == (stages["tese"] in files):
                pipelines[name.removesuffix(".vert")] = [file for file in stages.values() if file in files]
    return pipelines


def gtk_modules(root: Path) -> Iterator[tuple[str, bytes]]:
    library = next(root.rglob("libgtk-4.so.1.*"))
    for resource in subprocess.check_output(["gresource", "list", library], text=True).split():
        if resource.endswith(".spv"):
            yield Path(resource).name, subprocess.check_output(["gresource", "extract", library, resource])


def vkmark_modules(root: Path) -> Iterator[tuple[str, bytes]]:
    return ((path.name, path.read_bytes()) for path in root.rglob("*.spv"))


GRAPHICS_SETS = {"gtk": ("libgtk-4-1", gtk_modules), "vkmark": ("vkmark", vkmark_modules)}


def unpack_graphics(name: str) -> None:
    package, find_modules = GRAPHICS_SETS[name]
    with tempfile.TemporaryDirectory() as root:
        packages.unpack(packages.download(package, packages.CACHE / "corpus-packages"), Path(root))
        modules = list(find_modules(Path(root)))
    (FOLDER / name).mkdir(parents=True)
    for file, module in modules:
        (FOLDER / name / file).write_bytes(module)


def load(name: str) -> Pipelines:
    """The pipelines of a set of the corpus, or of the manifest or the folder at that path."""
    if name in GRAPHICS_SETS:
        if not (FOLDER / name).exists():
            unpack_graphics(name)
        return pipelines_in(FOLDER / name)
    if name not in GGML_SETS:
        return pipelines_in(Path(name)) if Path(name).is_dir() else read_manifest(Path(name))
    manifest = FOLDER / f"{name}.txt"
    if not manifest.exists():
        unpack_ggml()
    return read_manifest(manifest)
