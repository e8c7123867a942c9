"""Draws ratios as an SVG: for each measure a panel, and in it for each run the mean and the spread of its pipelines."""

import math
import statistics
from typing import NamedTuple
from xml.sax.saxutils import escape

LABEL_WIDTH, PANEL_WIDTH, GAP, TOP, ROW_HEIGHT, FOOT = 136, 160, 28, 48, 34, 52
STYLE = """text { font: 12px system-ui, sans-serif; fill: #1f2328 } .faint { fill: #59636e; font-size: 11px }
.title { font-weight: 600 } .page { fill: #fff } .grid { stroke: #d1d9e0 } .rival { stroke: #59636e }
.wins { fill: #0969da; stroke: #0969da } .loses { fill: #bc4c00; stroke: #bc4c00 }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .faint { fill: #9198a1 } .page { fill: #0d1117 } .grid { stroke: #3d444d }
  .rival { stroke: #9198a1 } .wins { fill: #4493f8; stroke: #4493f8 } .loses { fill: #f0883e; stroke: #f0883e }
}"""


class Panel(NamedTuple):
    title: str
    more_is_better: bool
    ticks: list[float]  # The first and the last are the ends of the axis.
    ratios: list[list[float]]  # For each run.


def text(x: float, y: float, words: str, style: str = "", anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" class="{style}" text-anchor="{anchor}">{escape(words)}</text>'


def draw_panel(panel: Panel, left: int) -> list[str]:
    def x_of(ratio: float) -> float:
        low, high = panel.ticks[0], panel.ticks[-1]
        return left + PANEL_WIDTH * math.log(min(max(ratio, low), high) / low) / math.log(high / low)

    bottom = TOP + ROW_HEIGHT * len(panel.ratios)
    middle = left + PANEL_WIDTH / 2
    shapes = [text(middle, 20, panel.title, "title"),
              text(middle, 36, ("more" if panel.more_is_better else "less") + " is better", "faint")]
    for tick in panel.ticks:
        shapes += [f'<path class="{"rival" if tick == 1 else "grid"}" d="M{x_of(tick):.1f} {TOP}V{bottom}"/>',
                   text(x_of(tick), bottom + 15, f"{tick:g}", "faint")]
    for row, ratios in enumerate(panel.ratios):
        y = TOP + ROW_HEIGHT * row + 23
        mean = statistics.geometric_mean(ratios)
        low, *_, high = statistics.quantiles(ratios, n=20, method="inclusive")
        style = "wins" if (mean > 1) == panel.more_is_better else "loses"
        shapes += [f'<path class="{style}" stroke-width="6" opacity=".35" d="M{x_of(low):.1f} {y}H{x_of(high):.1f}"/>',
                   f'<circle class="{style}" cx="{x_of(mean):.1f}" cy="{y}" r="4"/>',
                   text(x_of(mean), y - 8, f"{mean:.1f}×" if panel.more_is_better else f"{mean:.2f}")]
    return shapes


def draw(runs: list[str], panels: list[Panel], caption: str) -> str:
    width, height = LABEL_WIDTH + len(panels) * (PANEL_WIDTH + GAP), TOP + ROW_HEIGHT * len(runs) + FOOT
    shapes = [f"<title>{escape(caption)}</title>", f"<style>{STYLE}</style>",
              '<rect class="page" width="100%" height="100%"/>', text(width / 2, height - 12, caption, "faint")]
    shapes += [text(8, TOP + ROW_HEIGHT * row + 27, run, anchor="start") for row, run in enumerate(runs)]
    for index, panel in enumerate(panels):
        shapes += draw_panel(panel, LABEL_WIDTH + index * (PANEL_WIDTH + GAP))
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
                      f'viewBox="0 0 {width} {height}">', *shapes, "</svg>\n"])
