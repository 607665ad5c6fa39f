"""Parses the language of meanings and guards. docs/extending.md describes it.

Every operator becomes a call, so a term is a number, a name or a call. `?` is the call that chooses.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Optional

from .text import Line

TOKEN = re.compile(r"[\w.]+|<<|>>|<=|>=|==|!=|&&|\|\||\S")
# From the loosest to the tightest. Unlike in C, comparisons bind less tightly than operations on bits.
LEVELS = [["||"], ["&&"], ["==", "!=", "<", "<=", ">", ">="], ["|"], ["^"], ["&"], ["<<", ">>"], ["+", "-"],
          ["*", "/", "%"]]
LEVEL_OF = {operator: level for level, operators in enumerate(LEVELS) for operator in operators}
CALLS = {"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem", "&": "and", "|": "or", "^": "xor", "<<": "shl",
         ">>": "shr", "<": "lt", "<=": "le", "==": "eq"}
ARITHMETIC = {*CALLS.values(), "min", "max", "signed", "unsigned", "bit_length"}
FLOATING = ("fadd", "fmul", "fdiv", "frem", "fsqrt", "fma")
VIEW = re.compile(r"(\w+)(?:\.([su])(\d*))?")


@dataclass(frozen=True)
class Term:
    head: str
    arguments: Optional[tuple[Term, ...]] = None

    @property
    def number(self) -> Optional[int]:
        return int(self.head, 0) if self.head.lstrip("-")[:1].isdigit() else None

    def walk(self) -> list[Term]:
        return [self] + [term for argument in self.arguments or () for term in argument.walk()]


ZERO, ONE = Term("0"), Term("1")


def _call(name: str, *arguments: Term) -> Term:
    return Term(name, arguments)


def _negated(term: Term) -> Term:
    return _call("eq", term, ZERO)


def _binary(operator: str, left: Term, right: Term) -> Term:
    if operator in ("&&", "||"):
        truth = _negated(_negated(right))
        return _call("?", left, truth, ZERO) if operator == "&&" else _call("?", left, ONE, truth)
    if operator == "!=":
        return _negated(_call("eq", left, right))
    if operator in (">", ">="):
        return _call(CALLS[operator.replace(">", "<")], right, left)
    return _call(CALLS[operator], left, right)


class _Parser:
    def __init__(self, text: str, line: Line) -> None:
        self.tokens, self.line = [""] + TOKEN.findall(text)[::-1], line

    def takes(self, token: str) -> bool:
        return self.tokens[-1] == token and self.tokens.pop() == token

    def expect(self, token: str) -> None:
        if not self.takes(token):
            raise self.line.error(f"expected '{token}' before '{self.tokens[-1]}'")

    def choice(self) -> Term:
        condition = self.binary(0)
        if not self.takes("?"):
            return condition
        chosen = self.choice()
        self.expect(":")
        return _call("?", condition, chosen, self.choice())

    def binary(self, level: int) -> Term:
        left = self.unary()
        while LEVEL_OF.get(self.tokens[-1], -1) >= level:
            operator = self.tokens.pop()
            left = _binary(operator, left, self.binary(LEVEL_OF[operator] + 1))
        return left

    def unary(self) -> Term:
        if self.takes("-"):
            return _call("sub", ZERO, self.unary())
        if self.takes("~"):
            return _call("xor", self.unary(), Term("-1"))
        if self.takes("!"):
            return _negated(self.unary())
        if self.takes("("):
            inner = self.choice()
            self.expect(")")
            return inner
        if not re.match(r"\w", self.tokens[-1]):
            raise self.line.error(f"expected a value before '{self.tokens[-1]}'")
        name = self.tokens.pop()
        return self.call(name) if self.takes("(") else Term(name)

    def call(self, name: str) -> Term:
        arguments: list[Term] = []
        while not self.takes(")"):
            if arguments:
                self.expect(",")
            arguments.append(self.choice())
        if name == "sum":
            return _call("fold", arguments[0], ZERO, _call("add", Term("it"), arguments[1]))
        return _call(name, *arguments)


def parse_expression(text: str, line: Line) -> Term:
    parser = _Parser(text, line)
    term = parser.choice()
    parser.expect("")
    return term
