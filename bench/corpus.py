"""The corpus: llama.cpp's compute shaders, cut out of Debian's build of ggml's Vulkan back end."""

import hashlib
import struct
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import packages
from manifests import Pipelines, read_manifest

FOLDER = packages.CACHE / "corpus"
STRIDE_OF_SET = {"ggml": 1, "ggml-quick": 10}

MAGIC = struct.pack("<I", 0x07230203)
HEADER_WORDS = 5
OP_LINE, OP_CAPABILITY, OP_SPEC_CONSTANT, OP_SPEC_CONSTANT_COMPOSITE = 8, 17, 50, 51
OP_FUNCTION, OP_FUNCTION_END, OP_DECORATE, OP_NO_LINE = 54, 56, 71, 317
SPEC_ID, BUILT_IN, WORKGROUP_SIZE = 1, 11, 25
# NVIDIA's own, and cooperative matrices, whose default tiles no GPU has.
EXCLUDED_CAPABILITIES = {*range(5394, 5448), 6022}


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


def to_bytes(words: list[int]) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


def unpack_ggml() -> None:
    with tempfile.TemporaryDirectory() as root:
        packages.unpack(packages.download("libggml0-backend-vulkan", packages.CACHE / "corpus-packages"), Path(root))
        library = next(Path(root).rglob("libggml-vulkan.so")).read_bytes()
    (FOLDER / "ggml").mkdir(parents=True, exist_ok=True)
    lines = set()
    for words in embedded_modules(library):
        capabilities = {words[at + 1] for opcode, at, _ in instructions(words) if opcode == OP_CAPABILITY}
        if capabilities.isdisjoint(EXCLUDED_CAPABILITIES):
            name = "ggml/" + hashlib.sha1(to_bytes(words)).hexdigest()[:10]
            set_workgroup_width(words)
            (FOLDER / f"{name}.comp.spv").write_bytes(to_bytes(words))
            lines.add(f"{name} {name}.comp.spv\n")
    for name, stride in STRIDE_OF_SET.items():
        (FOLDER / f"{name}.txt").write_text("".join(sorted(lines)[::stride]))


def load(name: str) -> Pipelines:
    """The pipelines of a set of the corpus, or of the manifest at that path."""
    if name not in STRIDE_OF_SET:
        return read_manifest(Path(name))
    manifest = FOLDER / f"{name}.txt"
    if not manifest.exists():
        unpack_ggml()
    return read_manifest(manifest)
