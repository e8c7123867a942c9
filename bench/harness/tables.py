"""Tables that read well both on a terminal and as Markdown, and the places in a page that hold them."""

import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [list(header), ["---"] * len(header), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def fill(page: Path, name: str, text: str) -> None:
    """Replaces what lies between `<!-- name -->` and the next `<!-- end -->`."""
    place = re.compile(rf"(<!-- {re.escape(name)} -->\n).*?(<!-- end -->)", re.DOTALL)
    filled, count = place.subn(lambda match: f"{match[1]}\n{text}\n\n{match[2]}", page.read_text())
    if count != 1:
        sys.exit(f"{page} must have one place for {name}, and has {count}")
    page.write_text(filled)
