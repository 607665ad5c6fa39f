"""Statements that assign variables, branch and loop. Every cycle counts down, so every program ends."""

from __future__ import annotations

from dataclasses import replace

from ir_generator import accesses, integers
from ir_generator.routine import BIT, POINTER, WORD, Join, Place, Routine
from vector_generator.function import Type, Value, splat

MOST_REPEATS = 200


def assign(routine: Routine) -> None:
    """Mostly the old value is mixed in, so that a wrong one stays wrong."""
    at = routine.dice.choice(routine.writable)
    old = routine.variables[at]
    new = routine.value(old.type)
    if not old.type.is_float and routine.dice.chance(70):
        new = routine.binary(routine.dice.choice(["add", "add", "sub", "xor"]), old, new)
    routine.variables[at] = new


def rotate(routine: Routine) -> None:
    """Variables change places with no instruction, which makes cycles of phis."""
    type = routine.variables[routine.dice.choice(routine.writable)].type
    alike = [at for at in routine.writable if routine.variables[at].type == type]
    chosen = routine.dice.sample(alike, min(len(alike), routine.dice.choice([2, 2, 3, 9])))
    for at, value in zip(chosen[1:] + chosen[:1], [routine.variables[at] for at in chosen]):
        routine.variables[at] = value


def observe(routine: Routine) -> None:
    routine.observe(routine.value(routine.any_type()))


def _branch(routine: Routine, condition: Value, first: Join, second: Join) -> None:
    hint = ""
    if routine.dice.chance(8):
        hint = f', !prof !{{!"branch_weights", i32 {routine.dice.choice([1, 2000])}, i32 40}}'
    routine.do(f"br {condition}, {first.edge()}, {second.edge()}{hint}")


def _test(routine: Routine, holds: Join, fails: Join) -> None:
    """Perhaps several in a row, as && and || make."""
    while routine.dice.chance(25):
        further = Join(routine, "test")
        _branch(routine, routine.value(BIT), *routine.dice.sample([further, routine.dice.choice([holds, fails])], 2))
        further.start()
    _branch(routine, routine.value(BIT), holds, fails)


def _arms(routine: Routine, arms: list[Join], end: Join, fall_through: int = 0) -> None:
    """Sometimes all end in the same statements, for tail merging."""
    dice, tail = routine.dice, routine.dice.getrandbits(32) * routine.dice.chance(30)
    for arm, following in zip(arms, arms[1:] + [end]):
        arm.start()
        with routine.region():
            routine.statements(dice.choice([0, 1, 1, 1, 2, 3]))
            if tail:
                later = dice.getrandbits(32)
                dice.seed(tail)
                routine.statements(1)
                dice.seed(later)
        (following if dice.chance(fall_through) else end).jump()
    end.start()


def conditional(routine: Routine) -> None:
    arms, end = [Join(routine, "arm") for _ in range(routine.dice.randint(1, 2))], Join(routine, "end")
    routine.visible.append(routine.value(BIT))
    with routine.scope():
        _test(routine, *routine.dice.sample((arms + [end])[:2], 2))
    _arms(routine, arms, end)


def _switch(routine: Routine, targets: list[Join]) -> None:
    """Each target gets an edge. The cases are dense, sparse or in clusters, and the value is mostly among them."""
    dice, type = routine.dice, routine.dice.choice([WORD, routine.integer_type()])
    type = type if type.bits >= 8 else WORD
    span, scale = dice.choice([8, 16, 16, 32, 64]), dice.choice([1, 1, 1, 1, 2, 3, 1001, (1 << type.bits - 6) + 1])
    start = int(integers.constant(routine, type).name) * dice.chance(50)
    index = integers.below(routine, type, span)
    value = routine.binary("add", routine.binary("mul", index, scale), start)
    value = routine.select(routine.value(BIT), value, routine.shallow(type)) if dice.chance(25) else value
    numbers = dice.sample(range(span), dice.randint(min(len(targets), span), span))
    default, *others = dice.sample(targets, len(targets))
    chosen = others + dice.choices(targets, k=len(numbers) - len(others))
    if dice.chance(40):
        numbers, chosen = sorted(numbers), sorted(chosen, key=targets.index)
    cases = (f"{splat(type, start + scale * number)}, {target.edge()}" for number, target in zip(numbers, chosen))
    routine.do(f"switch {value}, {default.edge()} [{' '.join(cases)}]")


def switch(routine: Routine) -> None:
    arms, end = [Join(routine, "case") for _ in range(routine.dice.randint(1, 6))], Join(routine, "end")
    _switch(routine, arms + [routine.dice.choice(routine.exits + [end])] * routine.dice.chance(60))
    _arms(routine, arms, end, fall_through=20)


def leave(routine: Routine) -> None:
    """A break, a continue or a return."""
    stay, away = Join(routine, "stay"), Join(routine, "away")
    condition = routine.binary("and", routine.value(BIT), integers.comparison(routine, BIT))
    if routine.exits and routine.dice.chance(75):
        _branch(routine, condition, routine.dice.choice(routine.exits), stay)
    else:
        _branch(routine, condition, away, stay)
        away.start()
        with routine.region():
            routine.result()
    stay.start()


def _some_writable(routine: Routine) -> list[int]:
    return routine.dice.sample(routine.writable, min(len(routine.writable), routine.dice.choice([1, 2, 3, 5, 40])))


def _hidden_variable(routine: Routine, value: Value) -> int:
    """One that statements do not assign. The join after the loop drops it."""
    routine.variables.append(value)
    return len(routine.variables) - 1


def _stream(routine: Routine, trips: int) -> tuple[Place, int]:
    """Where a pointer starts, and its step."""
    step = routine.dice.choice([1, 2, 2, 4, 4, 4, 8, 8, 16])
    span = step * (trips - 1)
    base = accesses.place_for(routine, step, routine.dice.chance(50), span + 16)
    first = routine.moved(base, span) if routine.dice.chance(25) else base
    place = Place(first.name, min(base.alignment, step), base.room - span, base.is_writable)
    return place, step if first is base else -step


def _counter(routine: Routine, trips: Value) -> tuple[Value, int, str, Value]:
    """Its start and step, and how the stepped value compares with which limit while the loop goes on."""
    dice, type = routine.dice, routine.dice.choice([WORD, WORD, routine.integer_type()])
    type, step = type if type.bits >= 8 else WORD, dice.choice([1, 1, 1, -1, -1, 2, -3, 4])
    distance = routine.binary("mul", routine.resize(trips, type.bits), step)
    if dice.chance(50):
        start = routine.shallow(type) if dice.chance(50) else splat(type, 0)
        return start, step, "ne", routine.binary("add", start, distance)
    if step > 0:
        return splat(type, 0), step, dice.choice(["slt", "ult"]), routine.binary("sub", distance, dice.randrange(step))
    return routine.binary("sub", splat(type, 0), distance), step, dice.choice(["sgt", "ugt"]), splat(type, 0)


def _trip_count(routine: Routine, most: int) -> Value:
    if routine.dice.chance(30):
        return splat(WORD, routine.dice.randint(1, most))
    return routine.binary("add", integers.below(routine, WORD, most), 1)


def _enter_streams(routine: Routine, streams: dict[int, tuple[Place, int]], index: Value) -> None:
    for at, (place, step) in streams.items():
        name = routine.variables[at].name
        if routine.dice.chance(50):
            name = routine.define(f"getelementptr i8, ptr {place.name}, {routine.binary('mul', index, step)}")
        routine.places.append(replace(place, name=name))


def loop(routine: Routine) -> None:
    dice, end = routine.dice, Join(routine, "done")
    most = max(2, min(dice.choice([4, 8, 16, 24]), MOST_REPEATS // routine.repeats))
    start, step, relation, limit = _counter(routine, _trip_count(routine, most))
    starts = [_stream(routine, most) for _ in range(dice.choice([0, 1, 2, 2, 3]))]
    counter, index = (_hidden_variable(routine, value) for value in (start, splat(WORD, 0)))
    streams = {_hidden_variable(routine, Value(POINTER, place.name)): (place, stride) for place, stride in starts}
    head, latch = Join(routine, "loop"), Join(routine, "latch")
    with routine.region(_some_writable(routine), most):
        head.jump()
        head.start([*routine.writable, counter, index, *streams])
        _enter_streams(routine, streams, routine.variables[index])
        with routine.region():
            routine.exits += [end, latch]
            routine.statements(dice.choice([1, 1, 2, 2, 3, 5]))
        latch.jump()
        latch.start()
        for at, distance in ((counter, step), (index, 1)):
            routine.variables[at] = routine.binary("add", routine.variables[at], distance)
        for at, (_, distance) in streams.items():
            routine.variables[at] = Value(POINTER, routine.offset(routine.variables[at].name, distance))
        goes_on = routine.compare(relation, routine.variables[counter], limit)
        if dice.chance(15):
            goes_on = routine.binary("and", goes_on, routine.binary("or", routine.value(BIT), routine.value(BIT)))
        _branch(routine, goes_on, head, end)
    end.start()


def _indirect_branch(routine: Routine, targets: list[Join]) -> None:
    addresses = [Value(POINTER, f"blockaddress({routine.name}, %{target.label})") for target in targets]
    address = addresses[0]
    for other in addresses[1:]:
        address = routine.select(routine.value(BIT), other, address)
    routine.do(f"indirectbr {address}, [{', '.join(target.edge() for target in targets)}]")


def _fan_out(routine: Routine, targets: list[Join]) -> None:
    if routine.dice.chance(8):
        _indirect_branch(routine, targets)
    elif len(targets) == 2:
        _test(routine, *targets)
    else:
        _switch(routine, targets)


def tangle(routine: Routine) -> None:
    """Blocks that jump to one another, and that are entered at more than one place: mostly irreducible."""
    dice, end, most = routine.dice, Join(routine, "untangled"), max(2, min(12, MOST_REPEATS // routine.repeats))
    fuel = _hidden_variable(routine, _trip_count(routine, most))
    knots = [Join(routine, "knot") for _ in range(dice.randint(2, 5))]
    with routine.region(_some_writable(routine), most):
        with routine.scope():
            _fan_out(routine, knots[:1] + dice.sample(knots[1:], dice.randint(1, len(knots) - 1)))
        for knot, following in zip(knots, knots[1:] + [end]):
            knot.start([*routine.writable, fuel])
            with routine.region():
                routine.statements(dice.choice([0, 1, 1, 2]))
                routine.variables[fuel] = routine.binary("sub", routine.variables[fuel], 1)
                onward = Join(routine, "onward")
                _branch(routine, routine.compare("sgt", routine.variables[fuel], 0), onward, following)
                onward.start()
                if dice.chance(30):
                    dice.choice(knots).jump()
                else:
                    _fan_out(routine, dice.sample(knots, min(len(knots), dice.choice([2, 2, 4]))))
    end.start()


def pressure(routine: Routine) -> None:
    """More values than there are registers live across some statements."""
    type: Type = routine.variables[routine.dice.choice(routine.writable)].type
    count = max(3, routine.dice.randint(10, 40) * 4 // max(type.size, 4))
    make = integers.comparison if type == BIT else accesses.load if not type.is_float else Routine.shallow
    depth, routine.depth = routine.depth, 0
    values = [make(routine, type) for _ in range(count)]
    routine.depth = depth
    routine.statements(routine.dice.randint(1, 3))
    total, *others = routine.dice.sample(values, count)
    for value in others:
        if type.is_float:
            routine.observe(value)
        else:
            total = routine.binary(routine.dice.choice(["sub", "xor", "add"]), value, total)
    routine.observe(total)
