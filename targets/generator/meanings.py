"""Reads the tables of meanings: `let NAME(PARAMETERS) = EXPRESSION`, and `OPCODE: STATEMENT; STATEMENT`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from .expressions import VIEW, Term, parse_expression
from .text import Line, read_lines

GENERIC_TABLE = Path("ir/meanings.txt")
INPUTS, RESULTS = "abcdef", "xyz"
BY_INTERPRETER = "interpreted"


@dataclass(frozen=True)
class Definition:
    parameters: tuple[str, ...]
    body: Term


@dataclass(frozen=True)
class Statement:
    """It sets a result, a register or a local name; or has no target, and stores or makes a demand."""

    target: str
    lane_bits: int  # if the target is set lane by lane
    value: Term


@dataclass(frozen=True)
class Meaning:
    line: Line
    statements: tuple[Statement, ...]  # none if the interpreter does the work itself

    def heads(self) -> set[str]:
        return {term.head for statement in self.statements for term in statement.value.walk()}


@dataclass
class Meanings:
    definitions: dict[str, Definition] = field(default_factory=dict)
    opcodes: dict[str, Meaning] = field(default_factory=dict)

    def registers_read(self, meaning: Meaning) -> list[str]:
        """A name in capitals that no `let` defines is a register."""
        names = {found[1] for head in meaning.heads() if (found := VIEW.fullmatch(head))}
        return sorted(name for name in names if name.isupper() and name[0].isalpha() and name not in self.definitions)


def registers_written(meaning: Meaning) -> list[str]:
    return [statement.target for statement in meaning.statements if statement.target.isupper()]


def _statement(text: str, line: Line) -> Statement:
    found = re.fullmatch(r"\s*(?:(\w+)(?:\.(\d+))? +=(?!=))?(.*)", text)
    assert found
    return Statement(found[1] or "", int(found[2] or 0), parse_expression(found[3], line))


def _add(meanings: Meanings, line: Line) -> None:
    if found := re.fullmatch(r"let +(\w+)(?:\((.*?)\))? +=(.*)", line.text):
        if found[1] in meanings.definitions:
            raise line.error(f"{found[1]} is defined twice")
        parameters = tuple(re.findall(r"\w+", found[2] or ""))
        meanings.definitions[found[1]] = Definition(parameters, parse_expression(found[3], line))
    elif found := re.fullmatch(r"(\w+): *(.*)", line.text):
        if found[1] in meanings.opcodes:
            raise line.error(f"{found[1]} has a meaning already")
        texts = [] if found[2] == BY_INTERPRETER else found[2].split(";")
        meanings.opcodes[found[1]] = Meaning(line, tuple(_statement(text, line) for text in texts))
    else:
        raise line.error("expected 'let name(parameters) = expression' or 'OPCODE: statements'")


def read_meanings(lines: list[Line], definitions: dict[str, Definition]) -> Meanings:
    meanings = Meanings(dict(definitions))
    for line in lines:
        _add(meanings, line)
    return meanings


def read_generic_meanings(root: Path = Path()) -> Meanings:
    meanings = read_meanings(read_lines(root / GENERIC_TABLE, {}), {})
    names = {name.lower() for name in re.findall(r"^OPCODE\((\w+),", (root / "ir/opcodes.def").read_text(), re.M)}
    for name in sorted(names ^ set(meanings.opcodes)):
        raise Line(str(GENERIC_TABLE), "").error(f"{name} must be both an opcode and a row here")
    return meanings
