"""Reads the line format that instruction tables and rule files share.

A comment starts with `//`. A line that starts with white space goes on from the one before.
A line with `[a|b]` stands for one line for each choice; all such brackets on it choose together.
`<a|b>` is a second, independent set of choices.

A target's families.txt names sets that many lines range over: `NAME field, field = a, b | c, d`. A line that has
NAME.field in backquotes stands for one line for each member. NAME alone is the first field.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path

CHOICES = (re.compile(r"\[([^\[\]]*\|[^\[\]]*)\]"), re.compile(r"<([^<>\s]*\|[^<>\s]*)>"))


MEMBER = re.compile(r"`(\w+)(?:\.(\w+))?`")
Families = dict[str, list[dict[str, str]]]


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


def _expand_families(line: Line, families: Families) -> list[Line]:
    names = list(dict.fromkeys(name for name, _ in MEMBER.findall(line.text)))

    def choose(members: dict[str, dict[str, str]]) -> Line:
        return Line(line.place, MEMBER.sub(lambda found: members[found[1]][found[2] or ""], line.text))

    try:
        return [choose(dict(zip(names, members))) for members in product(*(families[name] for name in names))]
    except KeyError as missing:
        raise line.error(f"no family or field is called {missing}") from None


def read_families(path: Path) -> Families:
    families: Families = {}
    for line in join_lines(path) if path.exists() else []:
        head, members = line.text.split("=")
        name, *fields = head.replace(",", " ").split()
        rows = [[value.strip() for value in member.split(",")] for member in members.split("|")]
        families[name] = [{"": row[0], **dict(zip(fields, row))} for row in rows]
    return families


def join_lines(path: Path) -> list[Line]:
    lines: list[Line] = []
    for number, raw in enumerate(path.read_text().splitlines(), 1):
        text = raw.split("//")[0].rstrip()
        if text[:1].isspace():
            lines[-1] = Line(lines[-1].place, lines[-1].text + text)
        elif text:
            lines.append(Line(f"{path}:{number}", text))
    return lines


def expand_choices(lines: list[Line]) -> list[Line]:
    for choices in CHOICES:
        lines = [each for line in lines for each in _expand(line, choices)]
    return lines


def read_lines(path: Path, families: Families) -> list[Line]:
    return expand_choices([each for line in join_lines(path) for each in _expand_families(line, families)])
