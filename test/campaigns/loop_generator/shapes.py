"""The ways in which a loop counts. Each fills in the control of a Loop, which then makes `count` trips."""

from __future__ import annotations

from collections.abc import Callable

from loop_generator.kernel import Variable
from loop_generator.loop import Loop
from loop_generator.values import INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, Type, integer

COUNTER_TYPES = {INT32: 12, UINT32: 8, INT8: 1, UINT8: 1, INT16: 1, UINT16: 1, INT64: 1, UINT64: 1}
NARROW_REACH = 120  # how far an 8-bit counter may go, with room to overshoot


def _counter(loop: Loop, step: int, first: str, type: Type | None = None) -> Variable:
    type = type or loop.dice.weighted(COUNTER_TYPES)
    if type.bits == 8 and loop.kernel.has_constant_trips and loop.kernel.max_trips * abs(step) > NARROW_REACH:
        type = integer(16, type.is_signed)
    if type.bits == 8:
        loop.kernel.max_trips = min(loop.kernel.max_trips, NARROW_REACH // abs(step))
    loop.counter = loop.kernel.add_variable(type, is_result=loop.dice.chance(25))
    loop.setup.append(f"{loop.counter} = ({type})({first});")
    return loop.counter


def _signed(counter: Variable) -> str:
    """An index must be signed, since offsets may make it negative."""
    return counter.name if counter.type.is_signed else f"(int32_t){counter}"


def _separate_index(loop: Loop) -> None:
    loop.setup.append("int32_t trip = 0;")
    loop.steps.append("trip++")
    loop.index = "trip"


def up(loop: Loop) -> None:
    symbol = loop.dice.weighted({"<": 5, "!=": 2, "<=": 1})
    counter = _counter(loop, 1, "1" if symbol == "<=" else "0")
    loop.condition = f"{counter} {symbol} ({counter.type})count"
    loop.steps.append(f"{counter}++")
    loop.index = f"({_signed(counter)} - 1)" if symbol == "<=" else _signed(counter)


def down(loop: Loop) -> None:
    form = loop.dice.choice(["> 0", "!= 0", ">= 0", "-- > 0"])
    counter = _counter(loop, -1, "count - 1" if form == ">= 0" else "count", INT32 if form == ">= 0" else None)
    loop.condition = f"{counter} {form}"
    loop.steps += [f"{counter}--"] * (form != "-- > 0")
    loop.index = f"({_signed(counter)} - 1)" if form in ("> 0", "!= 0") else _signed(counter)
    loop.descends = True


def strided(loop: Loop) -> None:
    loop.scale = loop.dice.choice([2, 2, 3, 4])
    loop.descends = loop.dice.chance(30)
    if loop.descends:
        counter = _counter(loop, loop.scale, f"(count - 1) * {loop.scale}", INT32)
        loop.condition = f"{counter} >= 0"
    else:
        counter = _counter(loop, loop.scale, "0")
        loop.condition = f"{counter} {loop.dice.choice(['<', '<', '!='])} ({counter.type})(count * {loop.scale})"
    loop.steps.append(f"{counter} {'-' if loop.descends else '+'}= {loop.scale}")
    loop.index = _signed(counter)


def countdown(loop: Loop) -> None:
    counter = _counter(loop, -1, "count")
    loop.tests_last = loop.dice.chance(50)
    loop.condition = f"--{counter}" if loop.tests_last else f"{counter}--"
    loop.prefers_pointers = True
    _separate_index(loop)


def pointer(loop: Loop) -> None:
    _separate_index(loop)
    array = loop.fixed_array(loop.integer_type())
    array.stride, array.descends = loop.dice.choice([1, 1, 1, 2, 3]), loop.dice.chance(30)
    loop.walk(array)
    sign, order = ("-", ">") if array.descends else ("+", "<")
    loop.setup.append(f"{array.type} *end = {array.base} {sign} count * {array.stride};")
    loop.condition = f"{array.base} {loop.dice.choice(['!=', order])} end"
    loop.inputs.append(array)
    loop.prefers_pointers = True


def _landmark(loop: Loop, type: Type, step: int, is_ordered: bool) -> tuple[int, bool]:
    """A value for the counter to reach, and whether it must stop there."""
    if is_ordered and loop.dice.chance(50):
        return type.high if step > 0 else type.low, True
    middle = 1 << type.bits - 1
    crossings = [0 if type.is_signed else middle] if is_ordered else [0, middle]
    return loop.dice.choice(crossings + [1 << 31, 1 << 32] * (type.bits == 64)), False


def far_bounds(loop: Loop) -> None:
    """The driver gives both bounds, near a place where the counter wraps or changes its sign."""
    step = loop.dice.choice([1, 1, 1, 1, -1, -1, 2, -2, 3, -3, 4, 7])
    order = loop.dice.choice(["!=", "!=", "<", "<", "<="])
    counter = _counter(loop, step, "values->first")
    type, unsigned = counter.type, integer(counter.type.bits, False)
    landmark, ends_there = _landmark(loop, type, step, order != "!=")
    loop.kernel.counter = f"{{{landmark % (1 << 64):#x}, {step}, {int(ends_there)}, {int(order != '!=')}}}"
    inclusive = (" - 1" if step > 0 else " + 1") * (order == "<=")
    loop.setup.append(f"{type} first = {counter}, limit = ({type})(values->limit{inclusive});")
    loop.condition = f"{counter} {order if step > 0 else order.replace('<', '>')} limit"
    loop.steps.append(f"{counter} = ({type})(({unsigned}){counter} + {step})" if order == "!=" else
                      f"{counter} += {step}")
    if abs(step) > 4 or loop.dice.chance(50):
        _separate_index(loop)
    else:
        high, low = (counter.name, "first") if step > 0 else ("first", counter.name)
        loop.index, loop.scale = f"(int32_t)({unsigned})(({unsigned}){high} - ({unsigned}){low})", abs(step)


def terminated(loop: Loop) -> None:
    """Stops at a zero, which is the last element before the guard page, though any bound lies further on."""
    _separate_index(loop)
    text = loop.fixed_array(loop.dice.choice([UINT8, INT16, UINT32]))
    text.stride, text.extra_trips, text.ends_in_zero, text.index = 1, 1, True, loop.index
    loop.condition = "trip < count + 9 && " * loop.dice.chance(60) + text.read()
    loop.must_keep_order = True


Shape = Callable[[Loop], None]
SHAPES: dict[Shape, int] = {up: 34, down: 16, strided: 10, countdown: 10, pointer: 12}
VECTOR_SHAPES: dict[Shape, int] = {up: 75, down: 5, strided: 4, countdown: 14, pointer: 6}
# The driver sets these up for the kernel's trip count, so they suit only one loop, whose count is just that.
DRIVEN_SHAPES: dict[Shape, int] = {far_bounds: 17, terminated: 2}
