"""Evaluates what a selection rule emits, as isel/selector.c would put it together."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Callable, Optional, Union

from targets.generator.expressions import Term
from targets.generator.instructions import Instruction, Operand
from targets.generator.meaning_code import operand_bits
from targets.generator.meanings import INPUTS, RESULTS, Meanings
from targets.generator.rules import Node, Rule

from .evaluation import Lanes, Names, Step, Stores, side_by_side, sure
from .formulas import Number, add, all_of, and_, choose, le, mul, not_, or_
from .generic_side import GenericSide
from .typings import TRUTH, Type


@dataclass(frozen=True)
class Machine:
    meanings: Meanings
    instructions: dict[str, Instruction]
    truth: int
    truth_bits: int
    vector_bits: int
    flushes: bool
    rough_feature: str

    @property
    def has_flags(self) -> bool:
        return any("FLAGS" in each.listed("sets") for each in self.instructions.values())


@dataclass(frozen=True)
class Condition:
    """It is read when its reader runs, which may be after the flags have changed."""

    holds: Callable[[], Lanes]


Value = Union[Lanes, Condition]


def _in_range(operand: Operand, value: Number) -> Number:
    """A range that is a test in C is taken to allow anything."""
    found = {key: int(number) for key, number in re.findall(r"\.(\w+) = (-?\d+)", operand.range)}
    if found.get("extendable"):
        return all_of(le(-1 << 31, value), le(value, 0xffffffff))
    if "minimum" not in found:
        return 1
    return all_of(le(found["minimum"], value), le(value, found["maximum"]),
                  not_(and_(value, (1 << found["shift"]) - 1)))


class TargetSide:
    def __init__(self, machine: Machine, source: GenericSide, rule: Rule) -> None:
        self.machine, self.source, self.world = machine, source, source.world
        self.named: dict[str, Value] = {}
        self.seconds: dict[int, Lanes] = {}
        self.registers: dict[str, Lanes] = {}
        self.stores: Stores = {}
        self.mask = source.mask and self.in_register(source.mask, Type(1, len(source.mask.values)))
        for name, step in rule.steps:
            self.result = self.named[name] = self._value(step)

    def in_register(self, value: Lanes, kind: Type) -> Lanes:
        if kind.is_mask:
            each = range(self.machine.vector_bits // 8 // kind.lanes)
            return Lanes(8, [lane for lane in value.values for _ in each],
                         [lane for lane in value.doubts for _ in each])
        if kind == TRUTH:
            return Lanes(self.machine.truth_bits, [mul(value.values[0], self.machine.truth)], value.doubts)
        return side_by_side([value, sure(16, self.world.noise(16))]) if kind.bits * kind.count == 16 else value

    def _register(self, name: str) -> Lanes:
        return self.registers.get(name) or self.registers.setdefault(name, sure(32, self.world.noise(32)))

    def _lanes(self, node: Node) -> Lanes:
        value = self._value(node)
        return value.holds() if isinstance(value, Condition) else value

    def _integer(self, node: Node) -> Number:
        if node.head == "plus" and node.children:
            return add(*map(self._integer, node.children))
        if node.name in self.source.values and node.name not in self.source.constants:
            return self.source.values[node.name].values[0]
        return self.source.integer(node.head[1:-1] if node.kind == "code" else node.name)

    def _value(self, node: Node) -> Value:
        if node.kind in ("number", "code", "register"):
            return sure(32, 0 if node.kind == "register" else self._integer(node))
        if node.kind != "operation":
            name = node.name
            return self.named.get(name) or self.in_register(self.source.values[name], self.source.types[name])
        form: Optional[Callable[..., Value]] = getattr(self, f"_form_{node.head}", None)
        return form(*node.children or ()) if form else self._instruction(node)

    def _input(self, node: Node, operand: Operand) -> Value:
        if operand.role != "IMMEDIATE":
            return self._value(node)
        value = self._integer(node)
        self.world.assumptions.append(_in_range(operand, value))
        return sure(32, value)

    def _instruction(self, node: Node) -> Lanes:
        instruction = self.machine.instructions[node.head.rstrip("!")]
        meaning = self.machine.meanings.opcodes[instruction.name]
        inputs = list(map(self._input, node.children or (), instruction.operands[instruction.results:]))
        operands = {name: each.holds() if isinstance(each, Condition) else each for name, each in zip(INPUTS, inputs)}
        operands.update({name: self._register(name) for name in self.machine.meanings.registers_read(meaning)})
        mask = self.mask if instruction.lane_span else None
        known: Names = {"guarded": 0, "is_strict": 0, "length": self.machine.vector_bits // 8}
        step = Step(self.world, operands, known, self.stores, mask)
        results = step.run(meaning, {name: (bits, 1) for name, bits in operand_bits(instruction).items()})
        self.registers.update({name: value for name, value in results.items() if name not in RESULTS})
        first = results.get("x", sure(0))
        if mask and first.values and instruction.operands[0].register_class == "CLASS_MASK":
            first = self._under(first, mask)
        if "y" in results:
            self.seconds[id(first)] = results["y"]
        return first

    @staticmethod
    def _under(value: Lanes, mask: Lanes) -> Lanes:
        return Lanes(8, list(map(and_, value.values, mask.values)), list(map(or_, value.doubts, mask.doubts)))

    def _form_register(self, node: Node) -> Value:
        return self._value(node)

    def _form_undefined(self) -> Value:
        return sure(32, *(self.world.noise(32) for _ in range(self.machine.vector_bits // 32)))

    def _form_join(self, *parts: Node) -> Value:
        return side_by_side(list(map(self._lanes, parts)))

    _form_pair = _form_join

    def _form_low(self, whole: Node) -> Value:
        return self._lanes(whole).part(0, 2)

    def _form_high(self, whole: Node) -> Value:
        return self._lanes(whole).part(1, 2)

    def _form_quarter(self, whole: Node, index: Node) -> Value:
        step = Step(self.world, {}, {})
        return Lanes(32, [step.lane(self._lanes(whole).regrouped(32), self._integer(index))], [step.doubt])

    def _form_second(self, first: Node) -> Value:
        return self.seconds[id(self._lanes(first))]

    def _form_both(self, node: Node) -> Value:
        first = self._lanes(node)
        return side_by_side([first, self.seconds[id(first)]])

    def _form_test(self, truth: Node) -> Value:
        """The rules for conditions are proved by themselves. They may change the flags."""
        self.registers.clear()
        return Condition(lambda: self.source.values[truth.name])

    def _form_not(self, node: Node) -> Value:
        condition = self._value(node)
        assert isinstance(condition, Condition)
        holds = condition.holds
        return Condition(lambda: replace(holds(), values=[not_(holds().values[0])]))

    def _form_when(self, code: Node, node: Node) -> Value:
        holder = self._lanes(node)

        def holds() -> Lanes:
            step = Step(self.world, {"a": self._register("FLAGS") if self.machine.has_flags else holder}, {})
            value = step.evaluate(Term("holds", (Term(f"IF_{code.head.upper()}"), Term("a"), Term("0"))), {})
            return Lanes(1, [value], [step.doubt])
        return Condition(holds)

    def _form_if(self, condition: Node, guarded: Node, otherwise: Node) -> Value:
        truth, chosen, other = self._lanes(condition), self._lanes(guarded), self._lanes(otherwise)
        other = other.regrouped(chosen.bits)
        return Lanes(chosen.bits, [choose(truth.values[0], *pair) for pair in zip(chosen.values, other.values)],
                     [choose(truth.values[0], *pair) for pair in zip(chosen.doubts, other.doubts)])

    def _form_under(self, mask: Node, masked: Node) -> Value:
        outer, self.mask = self.mask, self._lanes(mask)
        value = self._lanes(masked) if masked.children else self._under(self._lanes(masked), self.mask)
        self.mask = outer
        return value
