"""Loops under `omp simd` or `vectorize(assume_safety)` whose trips depend on one another, or reuse a local.

clang marks them parallel, but they promise only that several trips may run in lock step, a statement at a time.
That keeps a dependence that runs forward in the text, and gives each trip its own locals."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from loop_generator.kernel import Array, Kernel, block
from loop_generator.loop import Loop
from loop_generator.statements import POINTERS_PER_STATEMENT
from loop_generator.values import UINT32, Type, Value, any_value, arithmetic, cast, masked

MOST_ACCESSES = 4
MOST_DISTANCE = 3  # between one access and the next


@dataclass
class LockStep:
    loop: Loop
    sums: list[str] = field(default_factory=list)
    has_locals: bool = False

    def array(self, type: Type) -> Array:
        array = self.loop.fixed_array(type)
        array.stride, array.index, array.descends = 1, "trip", self.loop.descends
        return array

    def slow_value(self) -> Value:
        """A store of it comes late in a schedule, and tempts the next trip's loads to pass."""
        value = self.loop.expression()
        for _ in range(self.loop.dice.choice([0, 1, 2, 3])):
            value = arithmetic(value, "*", arithmetic(self.loop.load(), "|", self.loop.operand()))
        return value

    def sink(self, type: Type) -> Callable[[Value], str]:
        """Makes the line that keeps a value."""
        if self.loop.dice.chance(60):
            return self.array(type).write
        total = self.loop.kernel.add_variable(UINT32)
        self.sums.append(total.name)
        return lambda value: f"{total} += {cast(value, UINT32)};"


def _offsets(loop: Loop, count: int) -> list[str]:
    """Each access is as far ahead as the next one, or further, by an amount that only the driver knows."""
    offsets = ["0"]
    for _ in range(count - 1):
        seed = loop.kernel.add_variable(UINT32, is_result=False)
        loop.setup.append(f"const int32_t ahead_{seed} = {offsets[-1]} + (int32_t)({seed} >> 3 & {MOST_DISTANCE});")
        offsets.append(f"ahead_{seed}")
    return offsets if loop.descends else offsets[::-1]


def forward(body: LockStep) -> list[str]:
    """Loads and stores of one array, in any order, each of which earlier trips reach first."""
    loop, dice = body.loop, body.loop.dice
    array, count = body.array(loop.integer_type()), dice.choice([2, 2, 2, 3, MOST_ACCESSES])
    array.offsets, array.is_written = {0, (count - 1) * MOST_DISTANCE}, True
    kinds = ["store", *dice.choices(["load", "load", "load", "store"], k=count - 1)]
    if dice.chance(50):
        dice.shuffle(kinds)
    lines: list[str] = []
    loaded: list[Value] = []
    for kind, offset in zip(kinds, _offsets(loop, count)):
        element = f"{array.name}[trip + {offset}]"
        if kind == "load":
            loaded.append(any_value(f"seen{len(loaded)}", array.type))
            lines.append(f"{array.type} {loaded[-1]} = {element};")
        else:
            value = arithmetic(body.slow_value(), "+", loaded[-1]) if loaded and dice.chance(40) else body.slow_value()
            lines.append(f"if ({loop.test()}) " * dice.chance(10) + f"{element} = {value};")
    for value in loaded[1:]:
        loaded[0] = arithmetic(loaded[0], "-", value)
    return block("", lines + [body.sink(array.type)(value) for value in loaded[:1]])


def private_array(body: LockStep) -> list[str]:
    loop, type, count = body.loop, body.loop.integer_type(), body.loop.dice.choice([2, 2, 4])
    body.has_locals = True
    lines = [f"{type} own[{count}];"] + [f"own[{at}] = {loop.expression()};" for at in range(count)]
    lines += [f"own[{masked(loop.load(), count - 1)}] = {body.slow_value()};"] * loop.dice.chance(50)
    chosen = any_value(f"own[{masked(body.slow_value(), count - 1)}]", type)
    return block("", [*lines, body.sink(type)(chosen)])


def private_scalar(body: LockStep) -> list[str]:
    """Its address is taken, to reach one of its bytes."""
    loop = body.loop
    body.has_locals = True
    byte = f"((uint8_t *)&own)[{masked(body.slow_value(), 3)}]"
    lines = [f"uint32_t own = {loop.expression()};"]
    if loop.dice.chance(50):
        return block("", [*lines, body.sink(UINT32)(any_value(byte, UINT32))])
    return block("", [*lines, f"{byte} = {loop.load()};", body.sink(UINT32)(any_value("own", UINT32))])


STATEMENTS = {forward: 6, private_array: 2, private_scalar: 1}


def _pragma(body: LockStep) -> str:
    """clang's vectoriser would give all lanes one copy of a local, so such a loop asks for one lane."""
    if body.loop.dice.chance(50):
        one_lane = " vectorize_width(1) interleave_count(1)"
        return "#pragma clang loop vectorize(assume_safety)" + one_lane * body.has_locals
    clauses = "".join(f" reduction(+: {total})" for total in body.sums)
    return f"#pragma omp simd{clauses}" + " simdlen(1)" * body.has_locals


def lock_step_loop(kernel: Kernel) -> list[str]:
    """OpenMP takes only the plainest control."""
    dice, loop = kernel.dice, Loop(kernel, descends=kernel.dice.chance(20))
    body, lines = LockStep(loop), []
    loop.inputs += [body.array(loop.integer_type()) for _ in range(dice.randint(1, 2))]
    for _ in range(dice.choice([1, 1, 2, 3])):
        if kernel.spare_pointers >= POINTERS_PER_STATEMENT:
            statement = dice.weighted(STATEMENTS)
            kernel.features.append(statement.__name__)
            lines += statement(body)
    control = "trip = count - 1; trip >= 0; trip--" if loop.descends else "trip = 0; trip < count; trip++"
    return [*loop.setup, _pragma(body), *block(f"for (int32_t {control})", lines)]
