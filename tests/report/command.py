"""Runs the real wavecc in a folder of its own, which starts with the files below."""

import csv
import io
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

# Line 7 loads 80 floats, which must all wait for the store of line 8. Line 10 diverges, and line 11 does not.
HEAVY = """#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Push { int count; };
layout(binding = 0) buffer Data { vec4 data[]; };
void main() {
  uint id = gl_GlobalInvocationID.x; vec4 kept[20], sum = vec4(0);
  for (int i = 0; i < 20; ++i) kept[i] = data[id + 64 * i];
  data[id * 3] = vec4(1); memoryBarrierBuffer(); vec4 scale = data[id * 5];
  for (int i = 0; i < 20; ++i) sum = sum * scale + kept[i];
  if (sum.x > 0) {
    for (int i = 0; i < count; ++i)
      sum = sqrt(sum * data[i]);
  }
  data[id] = sum;
}
"""

VERTEX = """#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 colour;
void main() {
  gl_Position = position;
  colour = exp2(position);
}
"""

FRAGMENT = """#version 450
#include "tone.glsl"
layout(location = 0) in vec4 colour;
layout(location = 0) out vec4 result;
void main() { result = tone(colour); }
"""

KERNELS = """
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void wide(volatile global float* data, int at) {
  float kept[90], sum = 0;
  _Pragma("unroll") for (int i = 0; i < 90; ++i) kept[i] = data[i];
  _Pragma("unroll") for (int i = 0; i < 90; ++i) data[i] = kept[i];
}
kernel void narrow(global int* data, int by) {
  data[0] = data[1] ^ by;
}
"""

FILES = {"heavy.comp": HEAVY, "lit.vert": VERTEX, "lit.frag": FRAGMENT, "kernels.cl": KERNELS,
         "tone.glsl": "vec4 tone(vec4 x) {\n  return log2(x);\n}\n"}


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in FILES.items():
            (self.folder / name).write_text(text)

    def attempt(self, *words, **options):
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True, errors="replace",
                              env=os.environ | {"WAVECC_NO_CACHE": "1"}, **options)

    def tool(self, *words, **options):
        result = self.attempt(*words, **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def wavecc(self, line, *more):
        return self.tool(os.environ["WAVECC_COMMAND"], *line.split(), *more)

    def table(self, line):
        return list(csv.DictReader(io.StringIO(self.wavecc(line))))

    def assert_refused(self, line, status, cause):
        result = self.attempt(os.environ["WAVECC_COMMAND"], *line.split())
        self.assertEqual((result.returncode, result.stdout), (status, ""), line)
        self.assertIn(cause, result.stderr)
