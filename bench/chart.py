"""Draws ratios as bars, in SVG."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from itertools import groupby

COLUMN_WIDTH, NAME_WIDTH, UNIT_WIDTH, ROW_HEIGHT, TOP = 300, 112, 120, 14, 34
FASTER, SLOWER = "#2b7bba", "#d9730d"


@dataclass(frozen=True)
class Panel:
    column: str  # neighbours with the same one are stacked
    title: str
    ratios: dict[str, float]


def _text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{escape(words)}</text>'


def _panel(panel: Panel, x: int, y: int) -> list[str]:
    start = x + NAME_WIDTH
    shapes = [_text(x + 10, y + ROW_HEIGHT, panel.title, ' font-weight="bold"')]
    for row, (name, ratio) in enumerate(sorted(panel.ratios.items(), key=lambda item: item[1]), start=2):
        base, length = y + row * ROW_HEIGHT, ratio * UNIT_WIDTH
        shapes += [_text(start - 5, base, name, ' text-anchor="end"')
                   + f'<rect x="{start}" y="{base - 9}" width="{length:.0f}" height="10" '
                   + f'fill="{FASTER if round(ratio, 2) <= 1 else SLOWER}"/>'
                   + _text(start + max(length, UNIT_WIDTH) + 4, base, f"{ratio:.2f}")]
    line = f"M{start + UNIT_WIDTH} {y + ROW_HEIGHT + 3}v{len(panel.ratios) * ROW_HEIGHT}"
    return shapes + [f'<path d="{line}" stroke="#222"/>']


def _height(panels: list[Panel]) -> int:
    return sum((len(panel.ratios) + 2) * ROW_HEIGHT for panel in panels)


def _columns(panels: list[Panel]) -> list[list[Panel]]:
    """Short neighbours share a column."""
    groups = [list(members) for _, members in groupby(panels, lambda panel: panel.column)]
    columns: list[list[Panel]] = []
    for group in groups:
        if columns and _height(columns[-1] + group) <= max(map(_height, groups)):
            columns[-1] += group
        else:
            columns.append(group)
    return columns


def chart_text(title: str, panels: list[Panel]) -> str:
    columns = _columns(panels)
    shapes = [_text(10, 22, title, ' font-size="15" font-weight="bold"')]
    for number, column in enumerate(columns):
        for at, panel in enumerate(column):
            shapes += _panel(panel, number * COLUMN_WIDTH, TOP + _height(column[:at]))
    size = f'width="{len(columns) * COLUMN_WIDTH}" height="{TOP + max(map(_height, columns))}"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">',
                      f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])
