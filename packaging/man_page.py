"""Writes wavecc's man page from the command's own help, so that the two cannot differ.

    man_page.py WAVECC OUTPUT
"""

import re
import subprocess
import sys
from pathlib import Path

Entry = tuple[str, str]

HELP_COLUMN = 30
ENTRY = re.compile(r"^  (\S.*)(?:\n {30}(.*))?", re.MULTILINE)
# How the parser spells an option, and how people do.
SPELLINGS = [(r" (Needs|Excludes): .*| REQUIRED|:U?INT in \[.*?\]", ""), (r"\{\w+\} :\{(.*)\}", r"[=\1]"),
             (r"\w+:\{(.*)\}", r"{\1}"), ("UINT", "N"), (",--", ", --")]

ENDING = r""".SH "EXIT STATUS"
0 when done, 1 for bad input or a failed check, and 2 for bad usage.
.SH ENVIRONMENT
.TP
.B WAVECC_NO_CACHE
If it is 1, the disk cache is neither read nor written.
.TP
.B XDG_CACHE_HOME
The cache is the folder wavecc there, or else in ~/.cache. It is safe to remove.
.SH "SEE ALSO"
The full manual is in share/doc/wavecc under the prefix of the installation.
"""


def ask(program: str, *arguments: str) -> str:
    return subprocess.run([program, *arguments], check=True, capture_output=True, text=True).stdout


def escaped(text: str) -> str:
    return r"\&" + text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")


def respelled(name: str) -> str:
    for pattern, replacement in SPELLINGS:
        name = re.sub(pattern, replacement, name)
    return name.strip()


def entries_of(text: str) -> list[Entry]:
    """The help of a long name has a line of its own."""
    cut = HELP_COLUMN - 2
    pairs = ((line, below) if below else (line[:cut], line[cut:]) for line, below in ENTRY.findall(text))
    return [(respelled(name), meaning.strip()) for name, meaning in pairs]


def listed(entries: list[Entry]) -> str:
    return "".join(f".TP\n.B {escaped(name)}\n{escaped(meaning)}\n" for name, meaning in entries)


def section(command: str, text: str, common: list[Entry]) -> str:
    entries = [entry for entry in entries_of(text) if not entry[0].startswith("-h,")]
    lines = f'.SS "wavecc {command}"\n{escaped(text.splitlines()[0])}.\n'
    if all(entry in entries for entry in common):
        lines += "It takes the options for compiling.\n"
        entries = [entry for entry in entries if entry not in common]
    footer = text.partition("\nOptions:\n")[2].partition("\n\n")[2]
    return lines + listed(entries) + "".join(f".PP\n{escaped(line)}\n" for line in footer.splitlines() if line)


def page(program: str) -> str:
    top = ask(program, "--help")
    helps = {name: ask(program, name, "--help") for name, _ in entries_of(top.partition("Subcommands:")[2])}
    common = [entry for entry in entries_of(helps["compile"]) if not entry[0].startswith(("-h,", "input"))
              and all(entry in entries_of(helps[other]) for other in ("run", "batch"))]
    return (f'.TH WAVECC 1 "" "{ask(program, "--version").strip()}"\n.nh\n.ad l\n'
            ".SH NAME\nwavecc \\- compile shaders and kernels for AMD GPUs\n"
            ".SH SYNOPSIS\n.B wavecc\n.I command\n.RI [ option ...]\n.RI [ input ...]\n"
            f".SH DESCRIPTION\n{escaped(top.splitlines()[0])}\n"
            "Results go to standard output, and diagnostics to standard error.\n"
            ".SH COMMANDS\n" + "".join(section(name, text, common) for name, text in helps.items())
            + '.SH "OPTIONS FOR COMPILING"\n' + listed(common) + ENDING)


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(page(sys.argv[1]))
