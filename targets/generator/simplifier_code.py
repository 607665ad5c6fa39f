"""Compiles the simplifier's rules to C: a function for each, and a switch that tries them in order."""

from __future__ import annotations

from pathlib import Path

from .expression_code import UNUSED_IS_ALLOWED, Compiler
from .meanings import Meanings
from .patterns import FLAGS, Pattern, switch
from .rules import Node, Rule, read_rules
from .text import read_lines

TABLE = Path("opt/scalar/simplifications.txt")
# How an opcode is built, if build_binary() would not find its type.
BUILDERS = {"abs": "build_unary(builder, OP_ABS, {})",
            "low": "build_half(builder, OP_LOW, {})", "high": "build_half(builder, OP_HIGH, {})",
            "pair": "build_pair(builder, {}, {})", "select": "build_select(builder, {}, {}, {})",
            "sext": "build_convert(builder, OP_SEXT, s->type, {})",
            "zext": "build_convert(builder, OP_ZEXT, s->type, {})",
            "smul_wide": "build_typed(builder, OP_SMUL_WIDE, TYPE_I64, {}, {}, 0)",
            "umul_wide": "build_typed(builder, OP_UMUL_WIDE, TYPE_I64, {}, {}, 0)"}


def read_simplifications() -> list[Rule]:
    return read_rules(read_lines(TABLE, {}), Path("ir/opcodes.def"))


def is_literal(node: Node) -> bool:
    return node.kind in ("number", "code")


class Simplification(Pattern):
    def __init__(self, rule: Rule, compiler: Compiler) -> None:
        super().__init__(rule, compiler, "s")
        self.statements: list[str] = []
        for name, step in rule.steps:
            self.result = f"number(s, {self.integer(step)})" if is_literal(step) else self._value(step)
            self.statements += [f"Reg v_{name} = {self.result};"] if name else []

    def definition_of(self, node: Node, reg: str) -> str:
        return f"reg_def_if(function, {reg}, OP_{node.name.upper()})"

    def _built(self, node: Node) -> str:
        """A number has the type of the input beside it, but for the amount of a shift."""
        children, opcode = node.children or (), f"OP_{node.name.upper()}"
        values = {child: self._value(child) for child in children if not is_literal(child)}
        like = next(iter(values.values()))
        if is_literal(children[-1]) and node.name not in BUILDERS and not node.flags:
            return f"build_with(builder, {opcode}, {like}, {self.integer(children[-1])})"
        inputs = [values.get(child) or f"build_constant_like(builder, {like}, {self.integer(child)})"
                  for child in children]
        return BUILDERS.get(node.name, f"build_binary(builder, {opcode}, {{}}, {{}})").format(*inputs)

    def _value(self, node: Node) -> str:
        if node.kind != "operation":
            return f"v_{node.name}"
        built = self._built(node)
        name = f"t{len(self.statements)}"
        self.statements.append(f"Reg {name} = {built};")
        self.statements += [f"reg_def(function, {name})->flags |= {FLAGS[flag]};" for flag in node.flags]
        return name

    def definition(self, name: str) -> str:
        body = ["Function *function = s->function;", "Builder *builder = &s->builder;", *self.declarations,
                f"if (!({' && '.join(self.tests)})) return false;", *self.statements, f"*result = {self.result};",
                "return true;"]
        head = f"/* {self.rule.line.place} */\nstatic bool {name}(Simplifier *s, const Insn *root, Reg *result) {{"
        return "\n    ".join([head, *body]) + "\n}"


def simplifier_source(meanings: Meanings) -> str:
    compiler = Compiler(meanings.definitions)
    rules = {f"rule_{rule.name}_{index}": rule for index, rule in enumerate(read_simplifications())}
    functions = [Simplification(rule, compiler).definition(name) for name, rule in rules.items()]
    cases = [(rule.pattern.name.upper(), f"{name}(s, root, result)") for name, rule in rules.items()]
    return "\n\n".join(['#include "opt/scalar/simplifier.h"\n#include "support/numbers.h"', UNUSED_IS_ALLOWED,
                        *compiler.functions.values(), *functions,
                        switch("bool simplify_by_rule(Simplifier *s, const Insn *root, Reg *result)", "root->op",
                               cases),
                        ""])
