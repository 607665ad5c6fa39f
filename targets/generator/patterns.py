"""Compiles a rule's pattern and its guard to C tests. Selection and simplification differ only in what they build."""

from __future__ import annotations

import re
from itertools import groupby
from typing import Callable, Optional

from .expression_code import STEP_CALLS, Compiler
from .expressions import ARITHMETIC, Term, parse_expression
from .rules import Node, Rule

FLAGS = {"nsw": "INSN_NO_SIGNED_WRAP", "nuw": "INSN_NO_UNSIGNED_WRAP", "inbounds": "INSN_IN_BOUNDS"}


def type_test(subject: str, name: str) -> str:
    if name in ("vector", "mask"):
        return f"type_is_{name}({subject})"
    if found := re.fullmatch(r"v([if]\d+)", name):
        return f"(type_lanes({subject}) && type_element({subject}) == TYPE_{found[1].upper()})"
    if found := re.fullmatch(r"v(\d+)(\w+)", name):
        return f"{subject} == VECTOR_TYPE(TYPE_{found[2].upper()}, {found[1]})"
    return f"{subject} == TYPE_{name.upper()}"


def switch(head: str, subject: str, cases: list[tuple[str, str]]) -> str:
    """`cases` pairs an opcode with a test. A test with no opcode is tried last, for all of them."""
    lines = [f"{head} {{", f"    switch ({subject}) {{"]
    for opcode, group in groupby(sorted(cases, key=lambda case: case[0]), key=lambda case: case[0]):
        tests = " ||\n            ".join(f"({test})" for _, test in group)
        lines += [f"    case OP_{opcode}:\n        if ({tests}) return true;\n        break;"] if opcode else []
    last = " || ".join(test for opcode, test in cases if not opcode) or "false"
    return "\n".join([*lines, "    default: break;", "    }", f"    return {last};", "}"])


def is_fact(term: Term) -> bool:
    """A call that the language does not know asks the compiler about the values that it names."""
    return term.arguments is not None and term.head not in {"?", "fold", *ARITHMETIC, *STEP_CALLS}


class Pattern:
    """In the C, `root` is the instruction and `context` what facts are asked of."""

    def __init__(self, rule: Rule, compiler: Compiler, context: str) -> None:
        self.rule, self.compiler, self.context = rule, compiler, context
        self.kinds = {"root": "value"}
        self.declarations = ["Reg v_root = root->result_count ? insn_result(root) : 0;"]
        self.tests: list[str] = []
        self._match_root(rule.pattern)
        self.tests += [self.expression(rule.guard)] if rule.guard else []

    def definition_of(self, node: Node, reg: str) -> str:
        """The C that gives the instruction which defines a register, if it suits an operation of the pattern."""
        raise NotImplementedError

    def expression(self, text: str) -> str:
        def resolve(term: Term, _compile: Callable[[Term], str]) -> Optional[str]:
            registers = [f"v_{argument.head}" for argument in term.arguments or ()]
            return f"(Number)fact_{term.head}({', '.join([self.context, *registers])})" if is_fact(term) else None

        constants = {name: f"number_of({name})" for name, kind in self.kinds.items() if kind == "constant"}
        return self.compiler.compile(parse_expression(text, self.rule.line), self.rule.line, constants, resolve)

    def integer(self, node: Node) -> str:
        return f"number_low({self.expression(node.head[1:-1])})" if node.kind == "code" else node.name

    def _match_root(self, pattern: Node) -> None:
        if pattern.kind != "operation":
            self._match(pattern, "v_root")
            return
        self._match_type(pattern, "v_root")
        self._match_inputs(pattern, "root")

    def _match_inputs(self, node: Node, insn: str) -> None:
        self.tests += [f"({insn}->flags & {FLAGS[flag]})" for flag in node.flags]
        for index, child in enumerate(node.children or ()):
            self._match(child, f"insn_input({insn}, {index})")

    def _match_type(self, node: Node, reg: str) -> None:
        if node.type:
            self.tests.append(type_test(f"reg_type(function, {reg})", node.type))

    def _match(self, node: Node, reg: str) -> None:
        self._match_type(node, reg)
        if node.kind == "operation":
            insn = f"n{len(self.declarations)}"
            self.declarations.append(f"const Insn *{insn};")
            self.tests.append(f"({insn} = {self.definition_of(node, reg)})")
            if node.label:
                self._bind(Node(node.label), reg)
            self._match_inputs(node, insn)
        elif node.kind == "number":
            self.tests.append(f"reg_equals(function, {reg}, {node.name})")
        elif node.name in self.kinds:
            self.tests.append(f"v_{node.name} == {reg}")
        else:
            self._bind(node, reg)

    def _bind(self, node: Node, reg: str) -> None:
        self.kinds[node.name] = node.kind
        self.declarations.append(f"Reg v_{node.name};")
        self.tests.append(f"(v_{node.name} = {reg})")
        if node.kind == "constant":
            self.declarations.append(f"int64_t {node.name};")
            self.tests.append(f"reg_is_constant(function, {reg}, &{node.name})")
        elif node.kind != "value":
            self.declarations.append(f"Operand {node.name};")
            self.tests.append(f"match_address(selector, {reg}, {str(node.kind == 'slot').lower()}, &{node.name})")
