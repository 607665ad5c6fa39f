"""Turns a seed into a probe. A seed gives the same program whatever else its batch holds."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from ir_generator import accesses, aliasing, assembly, calls, control, exceptions, floats, integers, lifetimes, loops
from ir_generator import sums
from ir_generator.routine import BIT, PERSONALITY, REFERENCE_ONLY, TARGET_ONLY, WORD, Place, Routine, Style
from loop_generator.kernel import Dice
from probes.probe import Probe
from vector_generator import arithmetic, idioms, memory, program as vectors, shuffles
from vector_generator import control as vector_control
from vector_generator.function import Function, Type, Value

DEEPEST_NESTING = 5

Part = TypeVar("Part")
Producers = dict[Callable[[Routine, Type], Value], int]
Statements = dict[Callable[[Routine], None], int]


def _from_vector(routine: Routine, type: Type) -> Value:
    source = routine.dice.choice([type for type in routine.style.types if type.lanes])
    if routine.dice.chance(50):
        return routine.resize(shuffles.extract(routine, routine.value(source)), type.bits, routine.dice.chance(50))
    return routine.resize(idioms.reduction(routine, source), type.bits, routine.dice.chance(50))


def _from_scalar(routine: Routine, type: Type) -> Value:
    scalar = routine.value(type.element)
    if routine.dice.chance(50):
        return routine.broadcast(scalar, type.lanes)
    vector = routine.value(type)
    return routine.emit(type, f"insertelement {vector}, {scalar}, i32 {routine.dice.randrange(type.lanes)}")


def _vector_variable(routine: Routine, type: Type) -> Value:
    alike = [value for value in routine.variables if value.type == type]
    return routine.dice.choice(alike) if alike else memory.load(routine, type)


INTEGERS: Producers = {
    integers.binary: 20, integers.chain: 3, integers.shift: 8, integers.bit_field: 4, integers.single_bit: 2,
    integers.division: 2, integers.unary: 5, integers.extreme_or_saturated: 4, integers.clamp: 2,
    integers.funnel_shift: 2, integers.resize: 8, integers.widening: 4, integers.narrowing: 3, integers.overflow: 2,
    integers.unchosen_poison: 2, integers.selection: 7, integers.three_way: 1, accesses.load: 10,
    accesses.through_slot: 1, accesses.frozen: 1, accesses.atomic: 1, accesses.pointer_order: 1,
    sums.assembled: 2, sums.unrolled: 3, assembly.result: 3,
}
FLOATS: Producers = {
    floats.binary: 12, floats.sign_change: 3, floats.selection: 4, floats.resize: 2, floats.from_integer: 3,
    floats.from_bits: 3, floats.variable: 3, floats.exact_function: 1,
}
SIMPLE_STATEMENTS: Statements = {
    control.assign: 20, control.rotate: 4, control.observe: 2, accesses.store: 8, accesses.neighbours: 3,
    accesses.block_operation: 1, accesses.indexed_pointer: 3, accesses.chosen_pointer: 1, calls.aggregates: 1,
    accesses.float_neighbours: 1, assembly.statement: 4, lifetimes.relay: 1,
}
NESTING_STATEMENTS: Statements = {
    accesses.update: 4, accesses.overwrite: 2, control.conditional: 10, control.switch: 2, control.leave: 3,
    loops.loop: 10, loops.sum_loop: 2, loops.crowded_loop: 1, loops.masked_loop: 2,
    control.tangle: 3, control.pressure: 2, calls.call: 3, control.half_defined: 1,
    lifetimes.scopes: 4, lifetimes.pause: 2, lifetimes.either: 2, aliasing.typed_memory: 2, aliasing.typed_scopes: 2,
    lifetimes.repeated_scopes: 2, exceptions.attempt: 2, exceptions.throw: 2,
}
# A callee of the vector generator knows nothing of variables, and the runtime has no fmaf.
UNFIT_FOR_VECTORS = (vector_control.call, arithmetic.fused)


def _some(dice: Dice, weights: dict[Part, int]) -> dict[Part, int]:
    """The first is always among them."""
    share = dice.choice([25, 50, 100])
    return {part: weight * dice.choice([1, 1, 1, 4]) for at, (part, weight) in enumerate(weights.items())
            if not at or dice.chance(share)}


def _types(dice: Dice, register_bytes: int) -> list[Type]:
    """Vector variables hold integers: on MVE, floats that went round a loop could be flushed to zero."""
    widths = [32, 32] + dice.choices([1, 8, 8, 16, 16, 32, 64, 64], k=dice.randrange(4))
    if dice.chance(45):
        widths += [dice.choice([dice.randint(2, 31), dice.randint(2, 31), dice.randint(33, 63), dice.randint(65, 200),
                                dice.choice([24, 31, 33, 48, 63, 65, 96, 127, 128, 129, 192, 256])])
                   for _ in range(dice.randint(1, 3))]
    types = [Type(0, bits) for bits in widths]
    types += [Type(0, bits, True) for bits in dice.choices([16, 32, 32, 64], k=dice.choice([0, 0, 0, 1, 2]))]
    for bits in dice.choices([8, 16, 32, 8, 16, 32, 64, 7], k=dice.choice([0, 0, 0, 0, 1, 2])):
        full = register_bytes // Type(0, bits).size
        types.append(Type(max(1, dice.choice([full, full, full, full // 2, 2 * full, 3])), bits))
    return types


class Chooser:
    """The operations and statements of one program."""

    def __init__(self, dice: Dice, types: list[Type], has_nans: bool) -> None:
        has_floats, has_vectors = any(type.is_float for type in types), any(type.lanes for type in types)
        self.integers = _some(dice, INTEGERS) | {_from_vector: 3 * has_vectors, floats.to_bits: 4 * has_floats,
                                                 floats.to_integer: 3 * has_floats}
        self.conditions: Producers = {integers.comparison: 12, floats.comparison: 4 * has_floats, integers.binary: 3,
                                      integers.selection: 1, integers.resize: 1, integers.overflow: 1}
        self.floats = _some(dice, FLOATS) | {accesses.load: 3 * has_nans}
        self.simple = _some(dice, SIMPLE_STATEMENTS)
        self.any = self.simple | _some(dice, NESTING_STATEMENTS)

    def _producers(self, type: Type, is_leaf: bool) -> Producers:
        if type.lanes:
            producers: Producers = {make: weight for make, weight in vectors.producers_for(type, is_leaf).items()
                                    if make not in UNFIT_FOR_VECTORS}
            if type.is_float or type.bits == 1:
                return producers
            return producers | ({_vector_variable: 40, accesses.load: 8} if is_leaf else {_from_scalar: 12})
        if type.is_float:
            return {floats.variable: 6, floats.constant: 1, memory.tame_load: 2} if is_leaf else self.floats
        if is_leaf:
            return {integers.variable: 12, accesses.load: 3, integers.constant: 1}
        return self.conditions if type == BIT else self.integers

    def produce(self, routine: Function, type: Type) -> Value:
        assert isinstance(routine, Routine)
        is_leaf = routine.depth < 0 or (type.bits != 1 and routine.dice.chance(25))
        return routine.dice.weighted(self._producers(type, is_leaf))(routine, type)

    def state(self, routine: Routine) -> None:
        routine.style.statements_left -= 1
        may_nest = routine.nesting < DEEPEST_NESTING and routine.style.statements_left > 0
        routine.depth = routine.dice.choice([1, 1, 2, 2, 3]) if may_nest else 1
        routine.dice.weighted(self.any if may_nest else self.simple)(routine)


def _global(routine: Routine) -> Place:
    dice, name = routine.dice, routine.fresh(f"{routine.name}.global")
    size, alignment = dice.choice([1, 2, 4, 4, 8, 12, 32, 100]), dice.choice([1, 4, 4, 8])
    kind = dice.choice(["global"] * 4 + ["constant"])
    contents = "".join(f"\\{byte:02X}" for byte in dice.randbytes(size))
    initial = "zeroinitializer" if dice.chance(40) else f'c"{contents}"'
    linkage = dice.choice(["internal", "internal", "private", "dso_local", "weak"])
    routine.helpers.append(f"{name} = {linkage} {kind} [{size} x i8] {initial}, align {alignment}")
    return Place(name, alignment, size, kind == "global")


def _generate(name: str, dice: Dice, register_bytes: int, is_hexagon: bool) -> Routine:
    types, has_nans = _types(dice, register_bytes), dice.chance(60)
    chooser, size = Chooser(dice, types, has_nans), dice.weighted({4: 50, 6: 25, 10: 23, 40: 2})
    style = Style(types, has_nans, dice.choice([0, 0, 0, 5]), chooser.state, 3 * size, is_hexagon)
    routine = Routine(f"@{name}", dice, register_bytes, chooser.produce, output_bytes=accesses.SCRATCH_BYTES,
                      style=style)
    style.global_places += [_global(routine) for _ in range(dice.choice([0, 0, 1, 3, 8]))]
    routine.places = [Place("%out", 8, accesses.SCRATCH_BYTES)]
    routine.variables = [memory.load(routine, WORD) for _ in range(3)]
    calls.call(routine, size)
    for place in style.global_places:
        routine.observe_bytes(place)
    routine.do("ret void")
    return routine


def _version(text: str, kept: str, dropped: str) -> str:
    return "".join(line.removeprefix(kept) for line in text.splitlines(keepends=True) if not line.startswith(dropped))


def probe(seed: int, register_bytes: int, is_hexagon: bool) -> Probe:
    dice, name = Dice(seed), f"random{seed}"
    while (routine := _generate(name, dice, register_bytes, is_hexagon)).output_bytes > vectors.MAX_OUTPUT_BYTES:
        pass
    text = "\n".join([routine.definition(f"void @{name}(ptr %out, ptr %in)"), *routine.helpers, ""])
    return Probe(name, f"seed {seed}", _version(text, TARGET_ONLY, REFERENCE_ONLY), tuple(routine.inputs),
                 routine.output_bytes, reference_text=_version(text, REFERENCE_ONLY, TARGET_ONLY),
                 declarations=exceptions.DECLARATIONS * (PERSONALITY in text))
