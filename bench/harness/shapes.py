"""Compute shaders that stress one part of a compiler each, and that can be made at any size."""

import subprocess
from collections.abc import Callable
from pathlib import Path

from .manifests import Pipelines

FACTOR = 10

FRAME = """#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Words {{ uint words[]; }};
layout(binding = 1) uniform Table {{ uvec4 table[4096]; }};
shared uint tile[4096];
uint stir(uint p, uint q) {{
  if (p < q) return words[q % 512];
  while (q > 7) {{ p ^= q; q /= 4; }}
  return p;
}}
uint stirTwice(uint p, uint q) {{ return stir(stir(q, p), q) * stir(p + 1, q); }}
void main() {{
  uint lane = gl_GlobalInvocationID.x, x = words[lane], y = words[lane + 1];
  {body}
  words[lane] = x + y;
}}
"""


def repeated(count: int, statement: str) -> str:
    """In the statement, # stands for its number."""
    return "\n".join(statement.replace("#", str(number)) for number in range(count))


def live_across_a_loop(count: int, load: str) -> str:
    return "\n".join([repeated(count, f"uint kept# = {load};"), "for (uint trip = 0; trip < table[0].y; ++trip) {",
                      repeated(count, "kept# = (kept# ^ trip) * #3u;"), "}", repeated(count, "y = y * x + kept#;")])


# For each shape: its smaller size, and the body of main for any size.
SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "arithmetic": (1000, lambda n: repeated(n, "x = (x ^ #u) * y; y += x >> 5;")),
    "branches": (100, lambda n: repeated(n, "if (x % 1024 > #u) y += words[x / 8]; else x = x * y + #u;")),
    "switch": (100, lambda n: "switch (x) {" + repeated(n, "case #u: y *= words[lane + #]; break;") + "}"),
    "loops": (50, lambda n: repeated(n, "for (uint at = x % 8; at < 9; ++at) y ^= words[at + y + #]; x += y;")),
    "calls": (10, lambda n: repeated(n, "x = stirTwice(x + #u, y);")),
    "buffers": (200, lambda n: repeated(n, "x ^= words[lane + 70 * #]; words[lane + 70 * # + 3] = x;")),
    "barriers": (100, lambda n: repeated(n, "tile[(lane + #) % 4096] = x; barrier(); x += tile[y % 4096]; barrier();")),
    "vector-pressure": (100, lambda n: live_across_a_loop(n, "words[lane + 80 * #]")),
    "scalar-pressure": (50, lambda n: live_across_a_loop(n, "table[#].x")),
}


def write_shader(folder: Path, name: str, body: str) -> Path:
    source = folder / f"{name}.comp"
    source.write_text(FRAME.format(body=body))
    subprocess.run(["glslangValidator", "--quiet", "-V", source, "-o", f"{source}.spv"], check=True)
    return Path(f"{source}.spv")


def write_all(folder: Path) -> Pipelines:
    """Each shape as NAME-x1 and NAME-x10."""
    return {f"{name}-x{scale}": [write_shader(folder, f"{name}-x{scale}", body(size * scale))]
            for name, (size, body) in SHAPES.items() for scale in (1, FACTOR)}
