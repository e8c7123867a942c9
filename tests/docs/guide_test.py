"""Runs each job of docs/guide.md in one shell, in a folder that has a copy of examples/.

Every command of an `sh` block must succeed, unless it ends in `# exits with N`. Every line of a `text` block must be
among those that the block before it printed, apart from its spacing. In such a line, `...` stands for anything.
"""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(sh|text)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FAILING = re.compile(r"^(.*?) +# exits with (\d+)$", re.MULTILINE)


def lines_of(text):
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


class Guide(unittest.TestCase):
    def run_job(self, blocks, folder):
        script = "set -e -o pipefail\n"
        for kind, body in blocks:
            if kind == "sh":
                script += "printf '\\0'\n" + FAILING.sub(r"status=0; \1 || status=$?; test $status = \2", body)
        result = subprocess.run(["bash", "-c", script], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                text=True, env={**os.environ, "XDG_CACHE_HOME": folder})
        self.assertEqual(result.returncode, 0, result.stdout)
        outputs = iter(result.stdout.split("\0")[1:])
        for kind, body in blocks:
            if kind == "sh":
                printed = lines_of(next(outputs))
            else:
                for line in lines_of(body):
                    pattern = ".*".join(map(re.escape, line.split("...")))
                    self.assertRegex("\n".join(printed), f"(?m)^{pattern}$")

    def test_each_job_goes_as_it_says(self):
        jobs = (ROOT / "docs/guide.md").read_text().split("\n## ")[1:]
        self.assertTrue(jobs)
        for job in jobs:
            with self.subTest(job.partition("\n")[0]), tempfile.TemporaryDirectory() as folder:
                shutil.copytree(ROOT / "examples", Path(folder) / "examples")
                self.assertIn("```sh", job)
                self.run_job(BLOCK.findall(job), folder)


if __name__ == "__main__":
    unittest.main()
