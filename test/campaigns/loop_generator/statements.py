"""What the body of a loop does. Each function returns lines of C, and takes at most two new pointers."""

from __future__ import annotations

from collections.abc import Callable

from loop_generator.kernel import MAX_TOTAL_TRIPS, Array, Variable, block
from loop_generator.loop import Loop
from loop_generator.values import (DOUBLE, FLOAT, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, Type, Value,
                                   any_value, arithmetic, cast, constant, divide, integer, masked, saturate,
                                   shift_right)

POINTERS_PER_STATEMENT = 2
MAX_DISTANCE = 16


def _value(variable: Variable) -> Value:
    return any_value(variable.name, variable.type)


def _accumulator(loop: Loop) -> Variable:
    return loop.variable(loop.dice.weighted({UINT32: 6, INT32: 4, UINT64: 1, INT64: 1, INT16: 1, UINT8: 1}))


def _accumulate(loop: Loop, variable: Variable) -> str:
    return f"{variable} = {loop.update(variable.name, variable.type)};"


def _add_element(loop: Loop, array: Array, offset: int = 0) -> str:
    total = _accumulator(loop)
    return f"{total} = {arithmetic(_value(total), '+', any_value(array.read(offset), array.type))};"


def _distance(loop: Loop) -> int:
    return loop.dice.randint(1, loop.dice.choice([3, MAX_DISTANCE])) * loop.dice.choice([-1, 1])


def store(loop: Loop) -> list[str]:
    return [loop.array(loop.integer_type()).write(loop.expression())]


def update_in_place(loop: Loop) -> list[str]:
    array = loop.array(loop.integer_type())
    return [array.write(loop.update(array.read(), array.type))]


def reduction(loop: Loop) -> list[str]:
    return [_accumulate(loop, _accumulator(loop))]


def last_value(loop: Loop) -> list[str]:
    value = loop.expression()
    return [f"{loop.variable(loop.integer_type())} = {value};"]


def extreme_and_place(loop: Loop) -> list[str]:
    array = loop.dice.choice(loop.inputs)
    best, place = loop.variable(array.type), loop.variable(INT32)
    return block(f"if ({array.read()} {loop.dice.choice(['<', '>', '>='])} {best})",
                 [f"{best} = {array.read()};", f"{place} = {loop.index};"])


def delay_line(loop: Loop) -> list[str]:
    """A chain of carried values, which the oldest may feed again."""
    type, fresh = loop.integer_type(), loop.expression()
    chain = [loop.variable(type, loop.dice.chance(60)) for _ in range(loop.dice.randint(2, 5))]
    total = arithmetic(_value(chain[0]), loop.dice.choice("+-^"), _value(loop.dice.choice(chain[1:])))
    if loop.dice.chance(35):
        fresh = arithmetic(fresh, "+", _value(chain[0]))
    moves = [f"{older} = {newer};" for older, newer in zip(chain, chain[1:])]
    return [loop.array(type).write(total), *block("", [f"{type} fresh = {fresh};", *moves, f"{chain[-1]} = fresh;"])]


def rotation(loop: Loop) -> list[str]:
    """Carried values that only change places."""
    ring = [loop.variable(UINT32) for _ in range(loop.dice.randint(2, 4))]
    moves = [f"{older} = {newer};" for older, newer in zip(ring, ring[1:])]
    use = loop.array(UINT32).write(arithmetic(loop.load(), "+", _value(ring[0])))
    return [use, *block("", [f"uint32_t oldest = {ring[0]};", *moves, f"{ring[-1]} = oldest;"])]


def memory_dependence(loop: Loop) -> list[str]:
    array = loop.array(loop.integer_type())
    # An offset that is no multiple of the stride never meets the other access.
    offset = _distance(loop) * (array.stride if loop.dice.chance(85) else 1)
    written, other = loop.dice.choice([(0, offset), (offset, 0)])
    form = loop.dice.weighted({"load first": 6, "store first": 2, "two stores": 1})
    if form == "load first":
        return [array.write(loop.update(array.read(other), array.type), written)]
    first = array.write(loop.expression(), written)
    if form == "two stores":
        return [first, array.write(loop.expression(), other)]
    return [first, _add_element(loop, array, other)]


def _alias_type(loop: Loop, array: Array) -> Type:
    """A type by which C lets the same memory be reached."""
    return loop.dice.weighted({UINT8: 1, integer(array.type.bits, not array.type.is_signed): 1, array.type: 5})


def overlap(loop: Loop) -> list[str]:
    """Two pointers whose distance only the driver knows."""
    first = loop.array(loop.integer_type())
    pair = [first, loop.array(_alias_type(loop, first), overlaps=first)]
    loop.dice.shuffle(pair)
    source, target = pair
    line = target.write(loop.update(source.read(), source.type))
    loop.inputs.append(source)
    return [line]


def invariant_load(loop: Loop) -> list[str]:
    """The loop's own stores may reach the address."""
    target = loop.array(loop.integer_type())
    fixed = loop.fixed_array(target.type, target if loop.dice.chance(50) else None)
    return [target.write(loop.update(fixed.read(), fixed.type))]


def invariant_store(loop: Loop) -> list[str]:
    """The loop's own loads may reach the address."""
    source = loop.dice.choice(loop.inputs)
    fixed = loop.fixed_array(source.type, source if loop.dice.chance(50) else None)
    line = fixed.write(loop.update(fixed.read(), fixed.type) if loop.dice.chance(60) else loop.expression())
    return block(f"if ({loop.test()})", [line]) if loop.dice.chance(25) else [line]


def table(loop: Loop) -> list[str]:
    """A look-up or a histogram, whose index comes from the data or wraps."""
    array, mask = loop.fixed_array(loop.integer_type()), loop.dice.choice([3, 15, 255])
    source = _value(loop.counter) if loop.counter and loop.dice.chance(40) else loop.load()
    array.index, array.offsets = masked(source, mask).text, {0, mask}
    if loop.dice.chance(50):
        return [array.write(loop.update(array.read(), array.type))]
    return [loop.array(array.type).write(loop.update(array.read(), array.type))]


def neighbours(loop: Loop) -> list[str]:
    """Accesses that could be joined into wider ones."""
    type, width = loop.dice.choice([(INT32, 2), (UINT32, 2), (UINT32, 4), (INT16, 2), (INT16, 4), (UINT8, 4)])
    source, target = loop.array(type, width), loop.array(type, width)
    for array in (source, target):
        array.alignment = min(8, type.bits // 8 * width) if loop.dice.chance(85) else 0
    other, symbol = loop.operand(), loop.dice.choice("+-^*")
    lines = [f"{type} e{lane} = {source.read(lane)};" for lane in range(width)]
    for lane, origin in enumerate(loop.dice.sample(range(width), width)):
        lines.append(target.write(arithmetic(any_value(f"e{origin}", type), symbol, other), lane))
    return block("", lines)


def multiply_accumulate(loop: Loop) -> list[str]:
    type = loop.dice.weighted({INT16: 5, INT32: 4, INT8: 1, UINT8: 1, UINT16: 1, UINT32: 2})
    a, b = loop.load(loop.array(type)), cast(loop.load(), type)
    product = arithmetic(cast(a, integer(64, type.is_signed)) if type.bits == 32 else a, "*", b)
    if loop.dice.chance(25):
        product = shift_right(product, type.bits - loop.dice.randint(0, 1))
    sum_type, symbol = loop.dice.choice([INT32, INT64]), loop.dice.choice("+++-")
    reach = max(-product.low, product.high) * MAX_TOTAL_TRIPS - INT16.low
    if not sum_type.holds(-reach, reach):
        sum_type = integer(sum_type.bits, False)
    total = loop.kernel.add_variable(sum_type, starts_as=INT16 if sum_type.is_signed else None)
    return [f"{total} {symbol}= {cast(product, sum_type)};"]


def dual_products(loop: Loop) -> list[str]:
    """Products of neighbouring halfwords, in any order and with any signs."""
    width = loop.dice.choice([2, 2, 3, 4])
    first, second = loop.array(INT16, width), loop.array(INT16, width)
    sum_type = loop.dice.choice([UINT32, integer(64, False)])
    total = loop.kernel.add_variable(sum_type)
    return [f"{total} {loop.dice.choice('++-')}= ({sum_type})({first.read(lane)} * {second.read(origin)});"
            for lane, origin in enumerate(loop.dice.sample(range(width), width))]


def narrow_sum(loop: Loop) -> list[str]:
    """Once unrolled, these are the sums that packed instructions take."""
    types = loop.dice.weighted({(INT16, INT16): 4, (UINT8, UINT8): 3, (INT8, INT8): 2, (UINT8, INT8): 2,
                                (INT8, INT16): 1})
    a, b = (loop.load(loop.array(type, stride=1)) for type in types)
    term = loop.dice.weighted({f"{a} * {b}": 5, f"({a} + {loop.dice.randint(-200, 200)}) * {b}": 2,
                               f"__builtin_abs({a} - {b})": 3, f"{a}": 1})
    return [f"{loop.kernel.add_variable(loop.dice.weighted({UINT32: 3, UINT64: 1}))} += {term};"]


def window(loop: Loop) -> list[str]:
    """More streams than there are pointers for, whose gap is known only at run time."""
    gap = f"(int)({loop.kernel.add_variable(UINT32, is_result=False)} % 3)"
    arrays = [loop.array(loop.dice.choice([INT8, UINT8, INT16])) for _ in range(2)]
    for array in arrays:
        array.offsets |= {0, MAX_DISTANCE}
    terms = [" * ".join(f"(uint32_t){array.base}[{array.index or 0} + {at} * {gap}]" for array in arrays)
             for at in range(MAX_DISTANCE // 2 + 1)]
    return [f"{loop.kernel.add_variable(UINT32)} += {' + '.join(terms)};"]


def saturation(loop: Loop) -> list[str]:
    type = loop.dice.weighted({INT16: 4, INT32: 3, INT8: 1, UINT8: 2})
    total = loop.variable(type) if loop.dice.chance(40) else None
    a = cast(_value(total) if total else loop.load(loop.array(type)), type)
    symbol = loop.dice.choice("+-" if total else "+-*")
    exact = arithmetic(cast(a, INT64) if type == INT32 else a, symbol, cast(loop.load(), type))
    result = saturate(shift_right(exact, type.bits - 1) if symbol == "*" else exact, type)
    return [f"{total} = {result};", loop.array(type).write(total.name)] if total else [loop.array(type).write(result)]


def _real_type(loop: Loop) -> Type:
    return loop.dice.weighted({FLOAT: 3, DOUBLE: 1})


def _real_term(loop: Loop, array: Array) -> str:
    """Reads only arrays that stay as they are, so that sums stay finite."""
    if loop.dice.chance(35):
        return array.read()
    if loop.dice.chance(50):
        return f"{array.read()} * {array.read(loop.dice.randint(0, 1))}"
    return f"{array.read()} * ({array.type}){cast(loop.load(), INT8)}"


def real_sum(loop: Loop) -> list[str]:
    source = loop.array(_real_type(loop))
    total = loop.kernel.add_variable(DOUBLE if loop.dice.chance(10) else source.type)
    loop.must_keep_order = True  # a hint to vectorise would let clang reorder the sum
    lines = [f"{total} = {total}{' * 0.9375f' * loop.dice.chance(25)} {loop.dice.choice('++-')} "
             f"{_real_term(loop, source)};" for _ in range(loop.dice.choice([1, 1, 2]))]
    if loop.dice.chance(15):
        lines = block(f"if ({source.read()} {loop.dice.choice('<>')} 0.125f)", lines)
    return lines + ([loop.array(source.type).write(total.name)] if loop.dice.chance(25) else [])


def real_recurrence(loop: Loop) -> list[str]:
    type = _real_type(loop)
    source, target = loop.array(type), loop.array(type)
    offset = _distance(loop) * target.stride * loop.dice.chance(70)
    return [target.write(f"{target.read(offset)} * 0.625f + {_real_term(loop, source)}")]


def real_to_integer(loop: Loop) -> list[str]:
    """The driver's reals are below 2^7, so the conversion is defined."""
    return [loop.array(INT32).write(f"(int32_t)({_real_term(loop, loop.array(_real_type(loop)))} * 100)")]


def conditional_store(loop: Loop) -> list[str]:
    return block(f"if ({loop.test()})", loop.dice.choice([store, update_in_place, memory_dependence])(loop))


def guarded_access(loop: Loop) -> list[str]:
    """The array is shorter than the loop, so the access faults if it runs without its condition."""
    array = loop.fixed_array(loop.integer_type())
    array.extra_trips, array.descends = -loop.dice.randint(1, 4), loop.descends
    if loop.dice.chance(75):
        array.stride, array.index = loop.scale, loop.index
    loop.must_keep_order = True
    line = array.write(loop.expression()) if loop.dice.chance(40) else _add_element(loop, array)
    return block(f"if ({loop.index} < (count - {-array.extra_trips}) * {loop.scale})", [line])


def _branches(loop: Loop, shortest: int, longest: int) -> list[str]:
    target, totals = loop.array(loop.integer_type()), [_accumulator(loop) for _ in range(shortest)]

    def arm() -> list[str]:
        return [target.write(loop.expression(), loop.dice.randrange(shortest)) if loop.dice.chance(40)
                else _accumulate(loop, loop.dice.choice(totals)) for _ in range(loop.dice.randint(shortest, longest))]

    return block(f"if ({loop.test()})", arm())[:-1] + block("} else", arm())


def short_branches(loop: Loop) -> list[str]:
    return _branches(loop, 1, 2)


def long_branches(loop: Loop) -> list[str]:
    return _branches(loop, 3, 7)


def early_exit(loop: Loop) -> list[str]:
    loop.must_keep_order = True
    leave = loop.dice.choice(["break", "break", "goto done", "continue"])
    return [f"if ({masked(loop.load(), 15)} == {loop.dice.randint(2, 14)}) {leave};"]


def division(loop: Loop) -> list[str]:
    divisor = loop.load() if loop.dice.chance(50) else constant(loop.dice.choice([2, 6, 7, 9]))
    return [loop.array(loop.integer_type()).write(divide(loop.load(), loop.dice.choice("/%"), divisor))]


def pressure(loop: Loop) -> list[str]:
    """About as many live values as Thumb has registers, or as Hexagon has."""
    source = loop.array(loop.dice.choice([INT16, UINT32]))
    totals = [loop.kernel.add_variable(UINT32) for _ in range(loop.dice.choice([6, 8, 10, 13, 18, 26]))]
    lines = []
    for number, total in enumerate(totals):
        term = arithmetic(any_value(source.read(number % 4), source.type), loop.dice.choice("*^+"),
                          _value(totals[number - loop.dice.randint(1, 5)]))
        lines.append(f"{total} += {term};")
    return lines


Statement = Callable[[Loop], list[str]]
STATEMENTS: dict[Statement, int] = {
    store: 10, update_in_place: 5, reduction: 9, last_value: 3, extreme_and_place: 2, delay_line: 9, rotation: 2,
    memory_dependence: 18, overlap: 10, invariant_load: 3, invariant_store: 3, table: 3, neighbours: 4,
    multiply_accumulate: 8, saturation: 4, real_sum: 8, real_recurrence: 3, real_to_integer: 1, conditional_store: 4,
    guarded_access: 2, short_branches: 3, long_branches: 2, early_exit: 3, division: 1, pressure: 3,
    narrow_sum: 14, window: 4,
    dual_products: 4,
}
