"""Parses a target's selection rules. docs/extending.md describes the language."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Optional

from .text import Line

TOKEN = re.compile(r"\{[^{}]*\}|[();]|[^\s();]+")
FLAG = re.compile(r"\.(nsw|nuw|inbounds)\b")
RULE = re.compile(r"(condition )?(\w+): *(.*?)(?: +if +\{(.*)\})?(?: +needs +([\w,]+))?(?: +prefer +(-?\d+))?"
                  r" +=> +(.*)")


@dataclass(frozen=True)
class Node:
    """An atom, or `(head children...)`."""

    head: str
    children: Optional[tuple[Node, ...]] = None

    @property
    def name(self) -> str:
        return FLAG.sub("", re.split("[:=]", self.head)[0].lstrip("#@%$").rstrip("*"))

    @property
    def flags(self) -> list[str]:
        return FLAG.findall(self.head)

    @property
    def label(self) -> str:
        """The name that `(op=label ...)` gives the operation's value."""
        return self.head.partition(":")[0].partition("=")[2]

    @property
    def type(self) -> str:
        return self.head.partition(":")[2]

    @property
    def kind(self) -> str:
        if self.children is not None:
            return "operation"
        if re.fullmatch(r"-?\d\w*", self.name):
            return "number"
        return {"#": "constant", "@": "symbol", "%": "slot", "{": "code", "$": "register"}.get(self.head[0], "value")

    def walk(self) -> list[Node]:
        return [self] + [node for child in self.children or () for node in child.walk()]

    def shape(self) -> str:
        if self.children is None:
            return self.head if self.kind == "number" else f"{self.kind}:{self.type}"
        return f"({self.head} {' '.join(child.shape() for child in self.children)})"


@dataclass
class Rule:
    name: str
    title: str  # as much of the line as tells it from the target's others; commuted forms share it
    line: Line
    is_condition: bool
    pattern: Node
    guard: Optional[str]
    needs: list[str]  # features, beyond those of its instructions
    preference: int
    steps: list[tuple[str, Node]] = field(default_factory=list)  # the last has no name, and is the result

    @property
    def is_intrinsic(self) -> bool:
        return self.pattern.name.startswith("llvm.")


def _parse(tokens: list[str], line: Line) -> Node:
    if not tokens or tokens[0] in ");":
        raise line.error("an expression is missing")
    token = tokens.pop(0)
    if token != "(":
        return Node(token)
    head, children = _parse(tokens, line).head, []
    while tokens[:1] != [")"]:
        children.append(_parse(tokens, line))
    tokens.pop(0)
    return Node(head, tuple(children))


def _parse_steps(text: str, line: Line) -> list[tuple[str, Node]]:
    tokens, steps = TOKEN.findall(text), []
    while tokens:
        name = ""
        if tokens[1:2] == ["="]:
            name, tokens = tokens[0], tokens[2:]
        steps.append((name, _parse(tokens, line)))
        if tokens and tokens.pop(0) != ";":
            raise line.error("steps must be parted by ';'")
    return steps


def _commuted(node: Node, commutative: set[str]) -> list[Node]:
    """Every order of the inputs that could match differently. A constant is always on the right."""
    if node.children is None:
        return [node]
    choices = [_commuted(child, commutative) for child in node.children]
    forms = [Node(node.head, children) for children in product(*choices)]
    if node.name in commutative:
        first, second = node.children
        if second.kind not in ("constant", "number") and {first.kind, second.kind} != {"value"}:
            forms += [Node(form.head, (form.children or ())[::-1]) for form in forms]
    return forms


def _titles(lines: list[Line]) -> list[str]:
    texts = [" ".join(line.text.split()) for line in lines]
    heads = [re.split(r" if \{| needs | prefer | => ", text)[0] for text in texts]
    counts = Counter(heads)
    return [head if counts[head] == 1 else text for head, text in zip(heads, texts)]


def rule_list(rules: list[Rule]) -> str:
    """A line for each rule: where it is written, a tab and its title."""
    return "".join(dict.fromkeys(f"{rule.line.place}\t{rule.title}\n" for rule in rules))


def read_rules(lines: list[Line], opcodes: Path) -> list[Rule]:
    commutative = {name.lower() for name in re.findall(r"OPCODE\((\w+), IS_COMMUTATIVE", opcodes.read_text())}
    rules = []
    for line, title in zip(lines, _titles(lines)):
        found = RULE.fullmatch(line.text)
        if not found:
            raise line.error("expected 'name: pattern [if {guard}] [needs A,B] [prefer N] => result'")
        rule = Rule(found[2], title, line, bool(found[1]), _parse(TOKEN.findall(found[3]), line), found[4],
                    found[5].split(",") if found[5] else [], int(found[6] or 0), _parse_steps(found[7], line))
        rules += [replace(rule, pattern=form) for form in _commuted(rule.pattern, commutative)]
    return rules
