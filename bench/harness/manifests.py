"""Reads manifests, and cuts them into shorter ones."""

import shlex
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

Pipelines = dict[str, list[Path]]


def read_manifest(path: Path) -> Pipelines:
    if not path.is_file():
        sys.exit(f"{path} is neither a manifest nor a set of the corpus")
    lines = (shlex.split(line, comments=True) for line in path.read_text("utf-8-sig").splitlines())
    pipelines = {line[0]: [path.absolute().parent / file for file in line[1:] or line] for line in lines if line}
    if not pipelines:
        sys.exit(f"{path} names no pipelines")
    return pipelines


@contextmanager
def in_parts(pipelines: Pipelines, size: int) -> Iterator[list[Path]]:
    """Gives temporary manifests of at most `size` pipelines."""
    lines = [" ".join(f'"{field}"' for field in [name, *map(str, files)]) + "\n" for name, files in pipelines.items()]
    with tempfile.TemporaryDirectory() as folder:
        parts = {Path(folder, f"{start}.txt"): lines[start:start + size] for start in range(0, len(lines), size)}
        for path, part in parts.items():
            path.write_text("".join(part))
        yield list(parts)
