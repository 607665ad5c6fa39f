"""Compiles selection rules to C: a function for each, and switches that try the best first."""

from __future__ import annotations

import json
from itertools import groupby

from .expression_code import UNUSED_IS_ALLOWED, Compiler
from .instructions import Instruction, features
from .patterns import Pattern, switch, type_test
from .rules import Node, Rule
from .tables import Tables

PARAMETERS = "(Selector *selector, const Insn *root, Operand *result)"
# How the forms of a result that are no instruction are written in C.
FORMS = {
    "pair": "emit_pair(selector, {}, {})",
    "low": "emit_part(selector, {}, PART_LOW)",
    "high": "emit_part(selector, {}, PART_HIGH)",
    "second": "emit_second(selector, {})",
    "both": "emit_pair(selector, {0}, emit_second(selector, {0}))",
    "quarter": "emit_quarter(selector, {}, {})",
    "split": "emit_split(selector, {})",
    "undefined": "emit_undefined(selector)",
    "register": "emit_register(selector, {})",
    "test": "emit_condition(selector, {})",
    "not": "condition_negated({})",
}


LIST_FORMS = {"join": "emit_join", "results": "emit_results"}
# Some inputs of these are always constants, so a rule that asks for constants still covers the opcode.
TAKE_CONSTANTS = {"extract", "insert", "gather", "scatter"}


class CompiledRule(Pattern):
    """One rule as C: the tests that decide whether it applies, and the statements that emit it."""

    def __init__(self, rule: Rule, compiler: Compiler, instructions: dict[str, Instruction], function: str) -> None:
        super().__init__(rule, compiler, "selector")
        self.instructions, self.function = instructions, function
        self.statements: list[str] = []
        self.features = {f"FEATURE_{name.upper()}" for name in rule.needs}
        self.emitted = self.folded = 0
        self.has_effects = self.is_sticky = False
        for name, step in rule.steps:
            self.result = self._value(step)
            self.statements += [f"Operand v_{name} = {self.result};"] if name else []
            self.kinds[name] = "step"

    def definition_of(self, node: Node, reg: str) -> str:
        return f"match_operation(selector, {reg}, OP_{node.name.upper()}, {str('*' in node.head).lower()})"

    @property
    def is_on_vectors(self) -> bool:
        """Whether its root names a vector. Such rules are tried apart from the others."""
        pattern = self.rule.pattern
        return any(node.type.startswith(("v", "mask")) for node in (pattern, *(pattern.children or ())))

    @property
    def root_opcode(self) -> str:
        pattern = self.rule.pattern
        by_kind = {"operation": pattern.name, "value": "", "symbol": "address", "slot": "address"}
        return by_kind.get(pattern.kind, "constant").upper()

    @property
    def rank(self) -> tuple[int, int, str, str]:
        """The rule that saves the most comes first, then the more specific. The order in the file plays no part."""
        nodes = self.rule.pattern.walk()
        saved = sum(node.kind in ("operation", "number") for node in nodes) + self.folded - self.emitted
        is_guarded = bool(self.rule.guard) or any(node.flags for node in nodes)
        return -saved - self.rule.preference, -len(nodes) - is_guarded, self.rule.name, self.rule.line.text

    def _immediate(self, node: Node) -> str:
        self.folded += node.kind != "number"
        if node.head == "plus" and node.children:
            self.folded += 1
            return f"address_plus({node.children[0].name}, {self.integer(node.children[1])})"
        return node.name if self.kinds.get(node.name) == "symbol" else f"operand_immediate({self.integer(node)})"

    def _inputs(self, node: Node) -> str:
        """The opcode and its inputs, as the arguments of an emit function."""
        name = node.head.rstrip("!")
        if name not in self.instructions:
            raise self.rule.line.error(f"{name} is not in the instruction table")
        instruction, children = self.instructions[name], node.children or ()
        if len(children) != len(instruction.operands) - instruction.results:
            raise self.rule.line.error(f"{name} has {len(instruction.operands) - instruction.results} inputs")
        self.emitted += 1
        self.has_effects |= "effects" in instruction.words or instruction.accesses_memory
        self.is_sticky |= "sticky" in instruction.words
        self.features.update(features(instruction))
        self.tests += [f"match_guard(selector, {name})"] if instruction.accesses_memory else []
        inputs = []
        for index, child in enumerate(children, instruction.results):
            if instruction.operands[index].role != "IMMEDIATE":
                inputs.append(self._value(child))
                continue
            inputs.append(self._immediate(child))
            self.tests.append(f"match_immediate(selector, {name}, {index}, {inputs[-1]}, {int(name != node.head)})")
        return f"{name}, OPERANDS({', '.join(inputs)})" if inputs else f"{name}, NULL, 0"

    def _form(self, node: Node) -> str:
        children = list(node.children or ())
        if node.head in FORMS:
            return FORMS[node.head].format(*map(self._value, children))
        if node.head in LIST_FORMS:
            return f"{LIST_FORMS[node.head]}(selector, OPERANDS({', '.join(map(self._value, children))}))"
        if node.head == "under":
            return self._under(*children)
        if node.head == "when":
            return f"condition_on(selector, {self._value(children[1])}, IF_{children[0].head.upper()})"
        if node.head == "if":
            condition = self._value(children[0])
            return f"emit_guarded(selector, {self._inputs(children[1])}, {condition}, {self._value(children[2])})"
        return f"emit_insn(selector, {self._inputs(node)})"

    def _under(self, mask: Node, masked: Node) -> str:
        outer = f"mask{len(self.statements)}"
        self.statements.append(f"Reg {outer} = enter_mask(selector, {self._value(mask)});")
        value = self._value(masked) if masked.children else f"emit_definition(selector, {self._value(masked)})"
        return f"leave_mask(selector, {outer}, {value})"

    def _value(self, node: Node) -> str:
        if node.kind in ("number", "code"):
            return f"operand_use(reg_constant(function, TYPE_I32, {self.integer(node)}))"
        if node.kind == "register":
            return f"operand_use({node.name})"
        if node.kind != "operation":
            if node.name not in self.kinds:
                raise self.rule.line.error(f"{node.name} is not bound")
            return f"v_{node.name}" if self.kinds[node.name] == "step" else f"operand_use(v_{node.name})"
        expression = self._form(node)
        self.statements.append(f"Operand t{len(self.statements)} = {expression};")
        return f"t{len(self.statements) - 1}"

    def feature_test(self, available: str) -> str:
        return " && ".join(f"({available} & {feature})" for feature in sorted(self.features)) or "true"

    def definition(self) -> str:
        tests = " &&\n          ".join([self.feature_test("function->machine->features"), *self.tests])
        body = ["Function *function = selector->function;", *self.declarations, f"if (!({tests})) return false;",
                *self.statements, f"*result = {self.result};",
                f"return rule_has_fired(selector, {json.dumps(self.rule.title)});"]
        head = f"static bool {self.function}{PARAMETERS} {{"
        return "\n    ".join([f"/* {self.rule.line.place} */\n{head}", *body]) + "\n}"

    def support_test(self) -> str:
        """When this rule covers its opcode whatever the inputs are; empty if it does not."""
        pattern = self.rule.pattern
        children = pattern.children or ()
        names = {child.name if child.kind == "value" else child.name + str(index)
                 for index, child in enumerate(children)
                 if child.kind == "value" or (pattern.name in TAKE_CONSTANTS and child.kind != "operation")}
        if self.rule.is_condition or self.rule.guard or not children or len(names) != len(children):
            return ""
        types = [("result", pattern.type), ("input", children[0].type)]
        tests = [type_test(key, it) for key, it in types if it] or ["!type_lanes(result)"]
        return " && ".join([self.feature_test("features"), *tests])


def _refuse_ties(rules: list[CompiledRule]) -> None:
    seen: dict[object, CompiledRule] = {}
    for each in rules:
        key = (each.rule.is_condition, each.rule.pattern.shape(), each.rank[0], *each.tests, *sorted(each.features))
        if seen.setdefault(key, each).rule.line != each.rule.line:
            raise each.rule.line.error(f"rule {each.rule.name} ties with {seen[key].rule.name}")


def _intrinsic_table(target: str, rules: list[CompiledRule]) -> list[str]:
    """Sorted by name, with a function for each that tries its rules."""
    parts: list[str] = []
    rows: list[str] = []
    for name, group in groupby(sorted(rules, key=lambda each: each.rule.pattern.name), lambda it: it.rule.pattern.name):
        members = list(group)
        tests = " || ".join(f"{each.function}(selector, root, result)" for each in members)
        parts.append(f"static bool intrinsic_{len(rows)}{PARAMETERS} {{ return {tests}; }}")
        has_effects, is_sticky = any(each.has_effects for each in members), any(each.is_sticky for each in members)
        rows.append(f'    {{"{name}", {int(has_effects)}, {int(is_sticky)}, intrinsic_{len(rows)}}},')
    table = f"const IntrinsicTable {target}_intrinsics = {{{len(rows)}, (const TargetIntrinsic[]){{"
    return [*parts, "\n".join([table, *rows, "}};"])]


def matcher_source(target: str, tables: Tables) -> str:
    by_name = {instruction.name: instruction for instruction in tables.instructions}
    compiler = Compiler(tables.meanings.definitions)
    compiled = [CompiledRule(rule, compiler, by_name, f"rule_{rule.name}_{index}")
                for index, rule in enumerate(tables.rules)]
    compiled.sort(key=lambda each: each.rank)
    _refuse_ties(compiled)
    parts = [f'#include "isel/facts.h"\n#include "targets/{target}/{target}.h"', UNUSED_IS_ALLOWED,
             *compiler.functions.values(), *(each.definition() for each in compiled)]
    parts += _intrinsic_table(target, [each for each in compiled if each.rule.is_intrinsic])
    compiled = [each for each in compiled if not each.rule.is_intrinsic]
    for head, kind in (("static bool select_scalar", (False, False)), ("static bool select_vector", (False, True)),
                       (f"bool {target}_select_condition", (True, False))):
        cases = [(each.root_opcode, f"{each.function}(selector, root, result)")
                 for each in compiled if (each.rule.is_condition, each.is_on_vectors) == kind]
        parts.append(switch(head + PARAMETERS, "root->op", cases))
    parts.append(f"bool {target}_select_value{PARAMETERS} {{\n    return (insn_names_vector(selector->function, root)"
                 " ? select_vector : select_scalar)(selector, root, result);\n}")
    supported = list(dict.fromkeys((each.root_opcode, test) for each in compiled if (test := each.support_test())))
    head = f"bool {target}_supports(uint32_t features, Opcode op, Type result, Type input)"
    parts.append(switch(head, "op", supported))
    return "\n\n".join(parts) + "\n"
