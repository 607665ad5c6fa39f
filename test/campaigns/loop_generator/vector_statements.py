"""Loop bodies that clang's vectoriser takes. Like those of statements.py, each needs at most two new pointers."""

from __future__ import annotations

from loop_generator import statements
from loop_generator.kernel import block
from loop_generator.loop import Loop
from loop_generator.statements import Statement
from loop_generator.values import (INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, Value, any_value,
                                   arithmetic, cast, constant, masked, saturate, select, shift_right)


def _pair(loop: Loop) -> tuple[Value, Value]:
    type = loop.dice.choice([INT8, UINT8, INT16, UINT16])
    return loop.load(loop.array(type)), cast(loop.load(), type)


def _distance(a: Value, b: Value) -> Value:
    return any_value(f"__builtin_abs({arithmetic(a, '-', b)})", UINT16)


def plain_reduction(loop: Loop) -> list[str]:
    """The total is read nowhere else in the loop."""
    term = _distance(*_pair(loop)) if loop.dice.chance(20) else loop.expression()
    total = loop.kernel.add_variable(loop.dice.weighted({UINT32: 8, UINT64: 1, UINT16: 2, UINT8: 1}))
    line = f"{total} = {arithmetic(any_value(total.name, total.type), loop.dice.choice('++++++-^|&'), term)};"
    return block(f"if ({loop.test()})", [line]) if loop.dice.chance(25) else [line]


def extreme(loop: Loop) -> list[str]:
    array = loop.dice.choice(loop.inputs)
    best = loop.kernel.add_variable(array.type)
    return [f"{best} = {array.read()} {loop.dice.choice('<>')} {best} ? {array.read()} : {best};"]


def pixel(loop: Loop) -> list[str]:
    """Widens, works and narrows again."""
    (a, b), amount = _pair(loop), loop.dice.randint(1, 8)
    total, product = arithmetic(a, "+", b), arithmetic(cast(a, INT16), "*", cast(b, INT16))
    rounded = shift_right(arithmetic(product, "+", constant(1 << amount - 1)), amount)
    type = loop.dice.choice([INT8, UINT8, INT16, INT32])
    value = loop.dice.choice([shift_right(total, 1), shift_right(arithmetic(total, "+", constant(1)), 1), rounded,
                              _distance(a, b), saturate(cast(rounded, INT64), type), shift_right(product, 2 * amount),
                              select(loop.test(), a, product)])
    return [loop.array(type).write(value)]


def interleaved(loop: Loop) -> list[str]:
    type, width = loop.integer_type(), loop.dice.choice([2, 2, 3, 4])
    source, target = loop.array(type, width), loop.array(type, loop.dice.choice([1, width]))
    lines = [f"{type} e{lane} = {source.read(lane)};" for lane in range(width)]
    for lane in range(target.stride):
        a, b = (any_value(f"e{origin}", type) for origin in loop.dice.sample(range(width), 2))
        lines.append(target.write(arithmetic(a, loop.dice.choice("+-*^"), b), lane))
    return block("", lines)


def look_up(loop: Loop) -> list[str]:
    table = loop.fixed_array(loop.integer_type())
    table.index, table.offsets = masked(loop.load(), 127).text, {0, 127}
    return [loop.array(table.type).write(table.read())]


def masked_store(loop: Loop) -> list[str]:
    return block(f"if ({loop.test()})", loop.dice.choice([statements.store, statements.update_in_place])(loop))


VECTOR_STATEMENTS: dict[Statement, int] = {
    plain_reduction: 14, extreme: 4, pixel: 10, interleaved: 6, look_up: 3, masked_store: 8, statements.store: 10,
    statements.update_in_place: 6, statements.multiply_accumulate: 8, statements.saturation: 3,
    statements.overlap: 2, statements.memory_dependence: 2, statements.guarded_access: 2, statements.last_value: 1,
    statements.neighbours: 1, statements.real_to_integer: 1,
}
