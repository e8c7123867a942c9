"""The README and the pages of docs/ agree with each other, with the tree and with the command."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)


def prose_of(page):
    return BLOCK.sub("", page.read_text())


def links_of(page):
    return [link for link in re.findall(r"\]\(([^)]+)\)", prose_of(page)) if "://" not in link]


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def help_of(*command):
    return subprocess.check_output(["wavecc", *command, "--help"], text=True)


class Manual(unittest.TestCase):
    def test_every_link_and_anchor_resolves(self):
        for page in PAGES:
            for link in links_of(page):
                with self.subTest(page=page.name, link=link):
                    file, _, anchor = link.partition("#")
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_the_readme_lists_every_page(self):
        listed = {ROOT / link for link in links_of(README)}
        self.assertEqual([page.name for page in PAGES[1:] if page not in listed], [])

    def test_every_path_that_it_names_exists(self):
        for page in PAGES:
            # Those of the hardware's rules are in other projects' trees.
            paths = re.findall(r"`((?:src(?!/amd|/gallium)|include|tests|bench|examples|scripts)/[\w./-]*)[` ]",
                               prose_of(page))
            self.assertEqual([path for path in paths if not (ROOT / path).exists()], [], page.name)

    def test_every_option_is_described(self):
        text = (ROOT / "docs/command.md").read_text() + (ROOT / "docs/report.md").read_text()
        described = set(re.findall(r"(?<![\w-])(--[\w-]+|-[A-Za-z])", text))
        commands = re.findall(r"^  ([a-z]+) ", help_of().partition("Subcommands:")[2], re.MULTILINE)
        self.assertIn("compile", commands)
        for command in commands:
            options = re.findall(r"^  (-[\w,-]+)", help_of(command), re.MULTILINE)
            self.assertEqual([each for each in options if not described & set(each.split(","))], [], command)

    def test_every_command_of_wavecc_runs(self):
        """A page's commands share a folder that stands for the checkout. The guide has a test of its own."""
        count = 0
        for page in PAGES:
            if page.name == "guide.md":
                continue
            text = "".join(body for kind, body in BLOCK.findall(page.read_text()) if kind == "sh").replace("\\\n", "")
            with tempfile.TemporaryDirectory() as folder:
                for name in "docs", "examples", "tests":
                    (Path(folder) / name).symlink_to(ROOT / name)
                for line in re.findall(r"^(?:wavecc|llvm-mc-22) .*", text, re.MULTILINE):
                    count += 1
                    with self.subTest(page=page.name, line=line):
                        result = subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=folder, capture_output=True,
                                                text=True, env={**os.environ, "XDG_CACHE_HOME": folder})
                        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertGreater(count, 0)


if __name__ == "__main__":
    unittest.main()
