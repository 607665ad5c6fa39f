"""Evaluates a tree of generic opcodes: a rule's pattern and guard, or what a simplification builds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Optional

from targets.generator.expressions import Term, parse_expression
from targets.generator.meanings import INPUTS, Meanings
from targets.generator.text import Line

from .evaluation import Lanes, Names, Step, Stores, World, side_by_side, sure
from .formulas import Number, add, all_of, and_, eq, le, not_, or_, shr, signed, signed_width, sub, xor
from .typings import NOTHING, Type, Typed

PROMISES = ("nsw", "nuw", "inbounds")


@dataclass(frozen=True)
class Case:
    """One way in which a rule can be used."""

    root: Typed
    align: int = 1
    is_masked: bool = False
    flushes: bool = False  # vectors do
    orders_all: bool = False

    def __str__(self) -> str:
        types = " ".join(dict.fromkeys(str(each.type) for each in self.root.walk() if each.type.bits))
        return types + f", aligned to {self.align}" * (self.align > 1) + ", masked" * self.is_masked


class GenericSide:
    def __init__(self, world: World, meanings: Meanings, line: Line, case: Case) -> None:
        self.world, self.meanings, self.line, self.case = world, meanings, line, case
        self.values: dict[str, Lanes] = {}
        self.types: dict[str, Type] = {"root": case.root.type}
        self.constants: Names = {}
        self.stores: Stores = {}
        lanes = max(each.type.lanes for each in (case.root, *case.root.children))
        self.mask = self._unknown("mask", Type(1, lanes)) if case.is_masked else None
        self.values["root"] = self.evaluate(case.root)

    def _unknown(self, name: str, kind: Type) -> Lanes:
        names = [f"{name}[{lane}]" for lane in range(kind.lanes)] or [name]
        return sure(kind.bits, *(self.world.unknown(each, kind.bits) for each in names))

    def _bind(self, typed: Typed) -> None:
        name, kind = typed.node.name, typed.type
        self.types[name], self.values[name] = kind, self._unknown(name, kind)
        if typed.node.kind == "constant":
            self.constants[name] = signed(self.world.unknown(name, kind.bits), kind.bits)
            self.values[name] = sure(kind.bits, *[self.constants[name]] * kind.count)

    def evaluate(self, typed: Typed) -> Lanes:
        node = typed.node
        if node.kind in ("number", "code"):
            return sure(typed.type.bits,
                        *[self.integer(node.head[1:-1] if node.kind == "code" else node.name)] * typed.type.count)
        if node.kind != "operation":
            if node.name not in self.values:
                self._bind(typed)
            return self.values[node.name]
        value = self._operation(typed, [self.evaluate(child) for child in typed.children])
        if node.label:
            self.values[node.label], self.types[node.label] = value, typed.type
        return value

    def _operation(self, typed: Typed, inputs: list[Lanes]) -> Lanes:
        node, kind, first = typed.node, typed.type, typed.children[0].type
        if node.name == "vector":
            return side_by_side(inputs)
        if node.name == "bitcast":
            return self._cast(inputs[0], kind)
        known: Names = {"n": kind.bits, "m": first.bits, "lanes": kind.count, "format": kind.bits, "source": first.bits,
                        "floating": int(kind.is_float),
                        "flushes": int(self.case.flushes and bool(kind.lanes or first.lanes)),
                        "align": self.case.align, "counts_down": 0, "contracts": 0, "nsz": 0,
                        "reassociates": 0, "orders_all": int(self.case.orders_all),
                        **{flag: int(flag in node.flags) for flag in PROMISES}}
        mask = self.mask if typed is self.case.root else None
        step = Step(self.world, dict(zip(INPUTS, inputs)), known, self.stores, mask, is_generic=True)
        results = step.run(self.meanings.opcodes[node.name], {"x": (kind.bits, kind.count)})
        return sure(0) if kind == NOTHING else results["x"]

    def _cast(self, value: Lanes, kind: Type) -> Lanes:
        if value.bits * len(value.values) < kind.bits:
            wide = side_by_side([value, sure(value.bits, self.world.noise(value.bits))]).regrouped(kind.bits)
            return Lanes(wide.bits, wide.values, wide.doubts, cared=value.bits)
        parts = value.regrouped(kind.bits)
        return Lanes(kind.bits, parts.values[:kind.count], parts.doubts[:kind.count])

    def integer(self, text: str) -> Number:
        return Step(self.world, {}, {}, ask=self._fact).evaluate(parse_expression(text, self.line), self.constants)

    def _fact(self, term: Term) -> Number:
        """What is not known here may be true or false."""
        name = term.arguments[0].head if term.arguments else ""
        if term.head in ("maximum", "signs"):
            return self._bound(term.head, name)
        widest = max(each.bits * each.count for each in self.types.values())
        known: dict[str, Optional[int]] = {"align": self.case.align, "is_masked": int(self.case.is_masked),
                                           "is_vector_aligned": int(8 * self.case.align >= widest),
                                           "bits": self.types[name].bits if name else None}
        answer = known.get(term.head)
        return self.world.unknown(f"{term.head}({name})", 1) if answer is None else answer

    def _bound(self, fact: str, name: str) -> Number:
        bits, (value,) = self.types[name].bits, self.values[name].values
        if isinstance(value, int):
            return value if fact == "maximum" else bits + 1 - signed_width(signed(value, bits))
        bound = self.world.unknown(f"{fact}({name})", bits if fact == "maximum" else bits.bit_length())
        top = shr(signed(value, bits), sub(bits, bound))
        self.world.assumptions.append(not_(and_(value, xor(bound, -1))) if fact == "maximum" else
                                      all_of(le(1, bound), le(bound, bits), or_(eq(top, 0), eq(add(top, 1), 0))))
        return bound
