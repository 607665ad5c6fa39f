"""Statements that assign variables and branch. Every cycle counts down, so every program ends."""

from __future__ import annotations

from ir_generator import accesses, integers
from ir_generator.routine import BIT, WORD, Join, Routine
from vector_generator.function import POINTER, Type, Value, splat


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


def branch(routine: Routine, condition: Value, first: Join, second: Join) -> None:
    hint = ""
    if routine.dice.chance(8):
        hint = f', !prof !{{!"branch_weights", i32 {routine.dice.choice([1, 2000])}, i32 40}}'
    routine.do(f"br {condition}, {first.edge()}, {second.edge()}{hint}")


def _test(routine: Routine, holds: Join, fails: Join) -> None:
    """Perhaps several in a row, as && and || make."""
    while routine.dice.chance(25):
        further = Join(routine, "test")
        branch(routine, routine.value(BIT), *routine.dice.sample([further, routine.dice.choice([holds, fails])], 2))
        further.start()
    branch(routine, routine.value(BIT), holds, fails)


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


def half_defined(routine: Routine) -> None:
    """A phi that has no value on one path, and is read only after the other."""
    type, condition = routine.any_type(), routine.value(BIT)
    arm, end, before = Join(routine, "arm"), Join(routine, "end"), routine.block
    branch(routine, condition, arm, end)
    arm.start()
    with routine.region():
        routine.statements(routine.dice.randrange(2))
        value, source = routine.value(type), routine.block
    end.jump()
    end.start()
    nothing = routine.dice.choice(["undef", "poison"])
    merged = routine.emit(type, f"phi {type} [{nothing}, %{before}], [{value.name}, %{source}]")
    routine.statements(routine.dice.randrange(3))
    routine.observe(routine.select(condition, merged, routine.shallow(type)))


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
        branch(routine, condition, routine.dice.choice(routine.exits), stay)
    else:
        branch(routine, condition, away, stay)
        away.start()
        with routine.region():
            routine.result()
    stay.start()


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
    dice, end, most = routine.dice, Join(routine, "untangled"), routine.most_trips(12)
    fuel = routine.hidden_variable(routine.binary("add", integers.below(routine, WORD, most), 1))
    knots = [Join(routine, "knot") for _ in range(dice.randint(2, 5))]
    with routine.region(routine.some_writable(), most):
        with routine.scope():
            _fan_out(routine, knots[:1] + dice.sample(knots[1:], dice.randint(1, len(knots) - 1)))
        for knot, following in zip(knots, knots[1:] + [end]):
            knot.start([*routine.writable, fuel])
            with routine.region():
                routine.statements(dice.choice([0, 1, 1, 2]))
                routine.variables[fuel] = routine.binary("sub", routine.variables[fuel], 1)
                onward = Join(routine, "onward")
                branch(routine, routine.compare("sgt", routine.variables[fuel], 0), onward, following)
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
