"""Counted loops, and pointers that step through them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from ir_generator import accesses, control, counters, integers, sums
from ir_generator.routine import BIT, WORD, Join, Place, Routine
from vector_generator.function import POINTER, Type, Value, splat

STREAM_BYTES = 400  # the farthest that a pointer moves


@dataclass(frozen=True)
class Stream:
    place: Place  # on the first trip, with what holds on all
    step: Value
    variable: int
    gap: Value | None = None  # a part of the step, as in a loop that was unrolled
    parts: int = 1


def _stream(routine: Routine, trips: int, steps: list[int]) -> Stream:
    dice, unit = routine.dice, routine.dice.choice([step for step in steps if step * (trips - 1) <= STREAM_BYTES])
    step, span, gap, parts = splat(WORD, unit), unit * (trips - 1), None, dice.choice([1, 2, 4])
    if 3 * unit * parts * trips <= STREAM_BYTES and dice.chance(30):
        gap = routine.binary("mul", integers.below(routine, WORD, 4), unit)
        step, span = routine.binary("mul", gap, parts), 3 * unit * parts * trips
    if dice.chance(30):
        accesses.indexed_pointer(routine)
    base = accesses.place_for(routine, unit, dice.chance(50), span + 36 * (unit < 64))
    first = routine.moved(base, span) if not gap and dice.chance(25) else base
    return Stream(Place(first.name, min(base.alignment, unit), base.room - span, base.is_writable),
                  step if first is base else splat(WORD, -unit), routine.hidden_variable(Value(POINTER, first.name)),
                  gap, parts)


def _stepped(routine: Routine, pointer: str, distance: Value, stays_inside: bool) -> str:
    flag = "inbounds " * (stays_inside and routine.dice.chance(50))
    return routine.define(f"getelementptr {flag}i8, ptr {pointer}, {distance}")


def _current_place(routine: Routine, stream: Stream, index: Value) -> Place:
    if routine.dice.chance(50):
        return replace(stream.place, name=routine.variables[stream.variable].name)
    distance = routine.binary("mul", index, stream.step)
    return replace(stream.place, name=_stepped(routine, stream.place.name, distance, True))


def _current_places(routine: Routine, stream: Stream, index: Value) -> list[Place]:
    places = [_current_place(routine, stream, index)]
    while stream.gap and len(places) < stream.parts:
        places.append(replace(stream.place, name=_stepped(routine, places[-1].name, stream.gap, True)))
    return places


def _advance(routine: Routine, streams: list[Stream], index: int) -> None:
    routine.variables[index] = routine.binary("add", routine.variables[index], 1)
    for stream in streams:
        pointer = _stepped(routine, routine.variables[stream.variable].name, stream.step, stream.step.name.isdigit())
        routine.variables[stream.variable] = Value(POINTER, pointer)


def _end_trip(routine: Routine, counter: counters.Counter, flags: list[str], at: int, limit: Value,
              targets: list[Join]) -> None:
    dice, old, is_negated = routine.dice, routine.variables[at], routine.dice.chance(30)
    routine.variables[at] = routine.binary(" ".join(["add", *flags]), old, counter.step)
    test = counter.compare(routine, routine.variables[at] if counter.tests_stepped else old, limit, is_negated)
    if not is_negated and dice.chance(15):
        test = routine.binary("and", test, routine.binary("or", routine.value(BIT), routine.value(BIT)))
    control.branch(routine, test, *targets[::-1] if is_negated else targets)


def _loop(routine: Routine, stream_count: int, steps: list[int], body: Callable[[], None]) -> None:
    dice, end, most = routine.dice, Join(routine, "done"), routine.most_trips(routine.dice.choice([8, 16, 24]))
    counter = counters.choose(routine, most)
    start, limit = counters.ends(routine, counter)
    flags = [flag for flag in counter.true_flags(most) if dice.chance(60)]
    with routine.region(routine.some_writable(), most):
        streams = [_stream(routine, most, steps) for _ in range(stream_count)]
        at, index = routine.hidden_variable(start), routine.hidden_variable(splat(WORD, 0))
        head, latch = Join(routine, "loop"), Join(routine, "latch")
        if counter.is_guarded:
            control.branch(routine, counter.compare(routine, start, limit), head, end)
        else:
            head.jump()
        head.start([*routine.writable, at, index, *(stream.variable for stream in streams)])
        for stream in streams:
            routine.places += _current_places(routine, stream, routine.variables[index])
        with routine.region():
            routine.exits += [end, latch]
            body()
        latch.jump()
        latch.start()
        _advance(routine, streams, index)
        _end_trip(routine, counter, flags, at, limit, [head, end])
    end.start()


def loop(routine: Routine) -> None:
    _loop(routine, routine.dice.choice([0, 1, 2, 2, 3]), [1, 2, 2, 4, 4, 4, 8, 8, 16],
          lambda: routine.statements(routine.dice.choice([1, 1, 2, 2, 3, 5])))


def repeat(routine: Routine, body: Callable[[], None]) -> None:
    _loop(routine, routine.dice.randrange(2), [4], body)


def perhaps_repeat(routine: Routine, body: Callable[[], None]) -> None:
    if routine.dice.chance(35):
        repeat(routine, body)
    else:
        body()


def _accumulate(routine: Routine, make: Callable[[Routine, Type], Value]) -> None:
    at = routine.dice.choice(routine.writable)
    old = routine.variables[at]
    if old.type == Type(0, old.type.bits):
        routine.variables[at] = routine.binary("add", old, make(routine, old.type))
    else:
        routine.observe(make(routine, WORD))


def sum_loop(routine: Routine) -> None:
    def body() -> None:
        for _ in range(routine.dice.choice([1, 1, 2])):
            _accumulate(routine, sums.unrolled)

    _loop(routine, 2, [1, 2, 4, 8, 8, 16], body)


def crowded_loop(routine: Routine) -> None:
    """Of up to more pointers than there are registers."""
    count, element = routine.dice.choice([3, 6, 12, 20]), Type(0, routine.dice.choice([8, 16, 32]))

    def total(routine: Routine, type: Type) -> Value:
        value = routine.shallow(element)
        for place in routine.places[-count:]:
            value = routine.binary("sub", accesses.load_from(routine, element, place), value)
            if place.is_writable and routine.dice.chance(25):
                accesses.store_to(routine, value, routine.moved(place, routine.dice.randrange(3) * element.size))
        return routine.resize(value, type.bits)

    _loop(routine, count, [element.size], lambda: _accumulate(routine, total))


def _masked_statement(routine: Routine, type: Type, mask: Value, places: list[Place]) -> None:
    dice, value, zero = routine.dice, routine.value(type), splat(type, 0)
    targets = [place for place in places if place.is_writable]
    alike = [at for at in routine.writable if routine.variables[at].type == type]
    mask = routine.binary("and", mask, routine.value(mask.type)) if dice.chance(15) else mask
    if targets and dice.chance(60):
        place = dice.choice(targets)
        routine.do(f"call void @llvm.masked.store({value}, ptr align {place.alignment} {place.name}, {mask})")
    elif alike and dice.chance(70):
        at = dice.choice(alike)
        new = routine.binary(dice.choice(["add", "xor"]), routine.variables[at], value)
        routine.variables[at] = routine.select(mask, new, routine.variables[at]) if dice.chance(85) else new
    else:
        value = routine.select(mask, value, zero) if dice.chance(85) else value
        total = routine.intrinsic("vector.reduce.add", WORD, routine.resize(value, 32, dice.chance(50)))
        _accumulate(routine, lambda _, wanted: routine.resize(total, wanted.bits))


def _masked_load(routine: Routine, type: Type, mask: Value, place: Place) -> Value:
    other = splat(type, 0) if routine.dice.chance(85) else routine.shallow(type)
    return routine.intrinsic("masked.load", type, f"ptr align {place.alignment} {place.name}", mask, other)


def masked_loop(routine: Routine) -> None:
    """As the vectoriser makes them: the last trip has only some lanes on."""
    dice, end, size = routine.dice, Join(routine, "done"), routine.register_bytes
    types = [Type(size * 8 // bits, bits) for bits in (8, 16, 32, 32)]
    type = dice.choice([type for type in types if type in routine.style.types] or types)
    most = routine.most_trips(min(12, STREAM_BYTES // size))
    count = accesses.hidden(routine, routine.binary("add", integers.below(routine, WORD, most * type.lanes), 1))
    limit = routine.binary("and", routine.binary("add", count, type.lanes - 1), -type.lanes)
    with routine.region(routine.some_writable(), most):
        streams = [_stream(routine, most, [size]) for _ in range(dice.randint(1, 3))]
        at, index = routine.hidden_variable(splat(WORD, 0)), routine.hidden_variable(splat(WORD, 0))
        head = Join(routine, "loop")
        head.jump()
        head.start([*routine.writable, at, index, *(stream.variable for stream in streams)])
        mask = routine.intrinsic("get.active.lane.mask", type.mask, routine.variables[at], count)
        places = [_current_place(routine, stream, routine.variables[index]) for stream in streams]
        routine.variables += [_masked_load(routine, type, mask, place) for place in places]
        for _ in range(dice.choice([1, 1, 2])):
            routine.depth = dice.choice([1, 1, 2])
            _masked_statement(routine, type, mask, places)
        _advance(routine, streams, index)
        routine.variables[at] = routine.binary("add nuw", routine.variables[at], type.lanes)
        control.branch(routine, routine.compare("eq", routine.variables[at], limit), end, head)
    end.start()
