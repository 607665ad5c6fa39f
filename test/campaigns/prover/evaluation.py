"""Evaluates meanings, on formulas or on known numbers, with doubts as check/validate/place.h has them."""

from __future__ import annotations

import functools
import random
from dataclasses import dataclass, field
from typing import Callable, Optional

from targets.generator.expressions import FLOATING, VIEW, Term
from targets.generator.meanings import RESULTS, Definition, Meaning, Statement

from . import floats
from .formulas import (OPERATIONS, Formula, Number, add, all_of, and_, bounds, choose, eq, formula, not_, or_, shl, shr,
                       signed, unsigned)


@dataclass(frozen=True)
class Lanes:
    """A value or a register. Only the low `cared` bits of a lane are defined, if that is not 0."""

    bits: int
    values: list[Number]
    doubts: list[Number]
    cared: int = 0

    def regrouped(self, bits: int) -> Lanes:
        if bits == self.bits:
            return self
        if bits < self.bits:
            parts = range(0, self.bits, bits)
            return Lanes(bits, [unsigned(shr(value, at), bits) for value in self.values for at in parts],
                         [doubt for doubt in self.doubts for _ in parts])
        each = bits // self.bits
        starts = range(0, len(self.values), each)
        return Lanes(bits, [joined(self.values[at:at + each], self.bits) for at in starts],
                     [functools.reduce(or_, self.doubts[at:at + each]) for at in starts])

    def part(self, index: int, count: int) -> Lanes:
        bits = self.bits * len(self.values) // count
        whole = self.regrouped(min(bits, self.bits))
        span = slice(index * bits // whole.bits, (index + 1) * bits // whole.bits)
        return Lanes(whole.bits, whole.values[span], whole.doubts[span])


def sure(bits: int, *values: Number) -> Lanes:
    return Lanes(bits, [unsigned(value, bits) for value in values], [0] * len(values))


def joined(values: list[Number], bits: int) -> Number:
    return functools.reduce(or_, (shl(value, bits * at) for at, value in enumerate(values)))


def side_by_side(parts: list[Lanes]) -> Lanes:
    parts = [part.regrouped(min(each.bits for each in parts)) for part in parts]
    return Lanes(parts[0].bits, sum((part.values for part in parts), []), sum((part.doubts for part in parts), []))


def _split(address: Number) -> tuple[Number, int]:
    if isinstance(address, int):
        return 0, address
    if address.op == "and" and address.inputs[1] == 0xffffffff:
        return _split(address.inputs[0])
    if address.op != "add":
        return address, 0
    (first, offset), (second, more) = map(_split, address.inputs)
    return add(first, second), offset + more


def locate(address: Number, step: int) -> tuple[Number, int]:
    """As a base and a constant. Bytes at different constants count as unrelated, which can only hinder a proof."""
    base, offset = _split(address)
    return unsigned(base, 32), offset + step & 0xffffffff


class World:
    """What both sides of a rule share. With dice, every unknown is a number."""

    def __init__(self, definitions: dict[str, Definition], dice: Optional[random.Random] = None) -> None:
        self.definitions, self.dice = definitions, dice
        self.assumptions: list[Number] = []
        self.drawn: dict[tuple[object, ...], int] = {}
        self.pinned: dict[str, int] = {}
        self.noises = 0
        self.has_floats = False

    def unknown(self, name: str, bits: int, *inputs: Number) -> Number:
        if name in self.pinned:
            return unsigned(self.pinned[name], bits)
        if not self.dice:
            return formula(f"${name}", inputs, 0, (1 << bits) - 1)
        return self.drawn.setdefault((name, *inputs), _draw(self.dice, bits))

    def noise(self, bits: int) -> Number:
        self.noises += 1
        return self.unknown(f"noise{self.noises}", bits)

    def floating(self, name: str, bits: Number, *inputs: Number) -> Number:
        assert isinstance(bits, int)
        known = [value for value in inputs if isinstance(value, int)]
        self.has_floats = True
        return floats.operate(name, bits, known) if self.dice else self.unknown(f"{name}{bits}", bits, *inputs)


def _draw(dice: random.Random, bits: int) -> int:
    fraction, any_bits = floats.FRACTION_BITS.get(bits, 0), dice.getrandbits(bits)
    near_one = (1 << bits >> 2) + (dice.randint(-34, 12) << fraction) if fraction else 0
    ways = [any_bits, any_bits, dice.randint(-3, bits + 2), (1 << dice.randrange(bits)) + dice.randint(-1, 1),
            near_one, near_one ^ any_bits >> bits - fraction, (near_one ^ any_bits >> bits - fraction) | 1 << bits - 1,
            any_bits >> dice.randrange(bits) << dice.randrange(bits), dice.randint(-3, 0) << fraction]
    return dice.choice(ways) % (1 << bits)


@dataclass(frozen=True)
class Stored:
    condition: Number
    base: Number
    value: Number
    doubt: Number


Stores = dict[int, list[Stored]]  # by the constant part of the address
Names = dict[str, Number]
_number = functools.cache(lambda head: Term(head).number)
_view = functools.cache(VIEW.fullmatch)


@dataclass
class Step:
    """One instruction, or one guard. `known` has what check/validate/step.h says of an instruction."""

    world: World
    operands: dict[str, Lanes]
    known: Names
    stores: Stores = field(default_factory=dict)
    mask: Optional[Lanes] = None
    is_generic: bool = False
    ask: Optional[Callable[[Term], Number]] = None  # answers a guard's facts

    doubt: Number = 0
    path: Number = 1
    cared: int = 0
    views: dict[tuple[str, int], Lanes] = field(default_factory=dict)

    def evaluate(self, term: Term, names: Names) -> Number:
        head, arguments = term.head, term.arguments
        if arguments is None and (value := names.get(head, _number(head))) is not None:
            return value
        if arguments and len(arguments) == 2 and head in OPERATIONS:  # most terms are so, and this way is quicker
            return OPERATIONS[head](self.evaluate(arguments[0], names), self.evaluate(arguments[1], names))
        if special := SPECIAL_FORMS.get(head):
            return special(self, names, *arguments or ())
        if self.ask and head not in OPERATIONS and head not in self.world.definitions:
            return self.ask(term)
        values = [self.evaluate(argument, names) for argument in arguments or ()]
        if definition := self.world.definitions.get(head):
            return self.evaluate(definition.body, dict(zip(definition.parameters, values)))
        if head in OPERATIONS:
            return OPERATIONS[head](*values)
        if head in FLOATING:
            return self.world.floating(head, *values)
        if head in EFFECTS:
            return EFFECTS[head](self, *values)
        return self.known[head] if head in self.known else self._read(head, values[0] if values else names.get("i", 0))

    def _read(self, head: str, index: Number) -> Number:
        found = _view(head)
        assert found
        whole = self.operands[found[1]]
        bits = whole.bits if self.is_generic else int(found[3] or whole.bits * len(whole.values))
        if (found[1], bits) not in self.views:
            self.views[found[1], bits] = whole.regrouped(bits)
        value = self.lane(self.views[found[1], bits], index)
        return signed(value, bits) if found[2] == "s" else value

    def lane(self, lanes: Lanes, index: Number) -> Number:
        count = len(lanes.values)
        index = and_(index, count - 1)
        first, last = bounds(index)
        value, doubt = lanes.values[last], lanes.doubts[last]
        for at in range(first, last):
            value, doubt = choose(eq(index, at), lanes.values[at], value), choose(eq(index, at), lanes.doubts[at],
                                                                                  doubt)
        self.doubt = or_(self.doubt, doubt)
        return value

    def branch(self, term: Term, names: Names, condition: Number) -> tuple[Number, Number]:
        outer = self.doubt, self.path
        self.doubt, self.path = 0, all_of(self.path, condition)
        result = self.evaluate(term, names), self.doubt
        self.doubt, self.path = outer
        return result

    def _lanes(self, statement: Statement, names: Names, shape: tuple[int, int], doubt: Number) -> Lanes:
        bits = statement.lane_bits or shape[0]
        values, doubts = [], []
        for lane in range(shape[0] * shape[1] // bits):
            self.doubt = doubt
            values.append(unsigned(self.evaluate(statement.value, {**names, "i": lane}), bits))
            doubts.append(self.doubt)
        return Lanes(bits, values, doubts, self.cared)

    def run(self, meaning: Meaning, shapes: dict[str, tuple[int, int]]) -> dict[str, Lanes]:
        """The results and the registers that it sets. A shape is the bits of a lane, and how many there are."""
        names: Names = {}
        results, doubt = {}, self.doubt
        for statement in meaning.statements:
            target, self.doubt = statement.target, doubt
            if target.isupper() or (target and target in RESULTS):
                results[target] = self._lanes(statement, names, shapes.get(target, (32, 1)), doubt)
            elif target:
                names[target] = self.evaluate(statement.value, names)
                doubt = self.doubt
            else:
                self.evaluate(statement.value, names)
        return results


def _choice(step: Step, names: Names, test: Term, first: Term, second: Term) -> Number:
    condition = step.evaluate(test, names)
    if not isinstance(condition, Formula):
        return step.evaluate(first if condition else second, names)
    (chosen, doubt), (other, other_doubt) = step.branch(first, names, condition), step.branch(second, names,
                                                                                              not_(condition))
    step.doubt = or_(step.doubt, choose(condition, doubt, other_doubt))
    return choose(condition, chosen, other)


def _known(value: Number) -> int:
    assert isinstance(value, int)
    return value


def _fold(step: Step, names: Names, count: Term, start: Term, body: Term) -> Number:
    value = step.evaluate(start, names)
    for at in range(_known(step.evaluate(count, names))):
        value = step.evaluate(body, {**names, "j": at, "it": value})
    return value


def _each(step: Step, names: Names, count: Term, body: Term) -> Number:
    doubt = step.doubt
    for at in range(_known(step.evaluate(count, names))):
        step.doubt = doubt
        step.evaluate(body, {**names, "i": at})
    return 0


def _lanes_of(step: Step, _names: Names, operand: Term) -> Number:
    return len(step.operands[operand.head].values)


def _any(step: Step, value: Number) -> Number:
    step.doubt = 1
    return value


def _low_only(step: Step, value: Number, bits: Number) -> Number:
    step.cared = _known(bits)
    return or_(unsigned(value, bits), shl(step.world.noise(32), bits))


def _aligned(step: Step, address: Number, count: Number) -> Number:
    """That a target's access is aligned is the business of lowering, and of -validate."""
    if step.is_generic:
        step.world.assumptions.append(not_(all_of(step.path, and_(address, _known(count) - 1))))
    return address


def _load(step: Step, address: Number, count: Number) -> Number:
    places = [locate(address, at) for at in range(_known(count))]
    return joined([step.world.unknown(f"memory{offset}", 8, base) for base, offset in places], 8)


def _store(step: Step, address: Number, count: Number, value: Number) -> Number:
    for at in range(_known(count)):
        base, offset = locate(address, at)
        step.stores.setdefault(offset, []).append(Stored(step.path, base, unsigned(shr(value, 8 * at), 8), step.doubt))
    return 0


def _on(step: Step, index: Number) -> Number:
    return step.lane(step.mask, index) if step.mask else 1


SPECIAL_FORMS: dict[str, Callable[..., Number]] = {"?": _choice, "fold": _fold, "each": _each, "lanes_of": _lanes_of}
EFFECTS: dict[str, Callable[..., Number]] = {
    "any": _any, "low_only": _low_only, "aligned": _aligned, "load": _load, "store": _store, "on": _on, "picks": _on,
    "saturated": lambda _step, result, _exact: result}
