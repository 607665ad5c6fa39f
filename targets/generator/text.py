"""Reads the line format that instruction tables and rule files share.

A comment starts with `//`. A line that starts with white space goes on from the one before.
A line with `[a|b]` stands for one line for each choice; all such brackets on it choose together.
`<a|b>` is a second, independent set of choices.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

CHOICES = (re.compile(r"\[([^\[\]]*\|[^\[\]]*)\]"), re.compile(r"<([^<>\s]*\|[^<>\s]*)>"))


class TableError(Exception):
    """A table is wrong; the message says where."""


@dataclass(frozen=True)
class Line:
    place: str
    text: str

    def error(self, message: str) -> TableError:
        return TableError(f"{self.place}: error: {message}")


def _expand(line: Line, choices: re.Pattern[str]) -> list[Line]:
    counts = {found.count("|") + 1 for found in choices.findall(line.text)}
    if len(counts) > 1:
        raise line.error("brackets offer different numbers of choices")

    def choose(index: int) -> Line:
        return Line(line.place, choices.sub(lambda found: found[1].split("|")[index], line.text))

    return [choose(index) for index in range(counts.pop())] if counts else [line]


def read_lines(path: Path) -> list[Line]:
    lines: list[Line] = []
    for number, raw in enumerate(path.read_text().splitlines(), 1):
        text = raw.split("//")[0].rstrip()
        if text[:1].isspace():
            lines[-1] = Line(lines[-1].place, lines[-1].text + text)
        elif text:
            lines.append(Line(f"{path}:{number}", text))
    for choices in CHOICES:
        lines = [each for line in lines for each in _expand(line, choices)]
    return lines
