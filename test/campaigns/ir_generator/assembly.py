"""Inline assembly. The reference runs IR of the same meaning in its place."""

from __future__ import annotations

from ir_generator import accesses
from ir_generator.routine import WORD, Place, Routine
from vector_generator.function import Type, Value

LONG = Type(0, 64)
# The frame and base pointers are left out, since llc does not save them.
HEXAGON_REGISTERS = [f"r{number}" for number in range(26)] + ["r28"]
THUMB_REGISTERS = ["r0", "r1", "r2", "r3", "r4", "r5", "r8", "r9", "r10", "r11", "r12", "lr"]


def _call(result: object, template: str, constraints: str, *arguments: object, is_pure: bool = False) -> str:
    text = template.replace("\n", "\\0A")
    return (f'call {result} asm {"sideeffect " * (not is_pure)}"{text}", "{constraints}"'
            f'({", ".join(map(str, arguments))}) nounwind{" memory(none)" * is_pure}')


def _define(routine: Routine, type: Type, assembly: str, meaning: str) -> Value:
    name = routine.fresh("%v")
    routine.do_apart(f"{name} = {assembly}", f"{name} = {meaning}")
    return Value(type, name)


def _any_operand(routine: Routine) -> Value:
    return routine.value(Type(0, routine.dice.choice([8, 16, 32, 32, 32, 64, 64])))


def _in_memory(place: Place, type: object) -> str:
    return f"ptr elementtype({type}) {place.name}"


def _aligned_place(routine: Routine, type: Type) -> Place:
    place = accesses.place_for(routine, type.size, True)
    return place if place.alignment >= type.size else routine.slot(type.size)


def _tied(routine: Routine) -> Value:
    dice, value = routine.dice, _any_operand(routine)
    constraints, *others = dice.choice([("=r,0",), ("=&r,0",), ("=r,0,~{memory}",), ("=&r,0,r", value),
                                        ("=r,0,r", routine.shallow(WORD)), ("=r,0,imr", routine.shallow(WORD)),
                                        ("=r|r,0|0",), ("=r|r,0|0,m|r", routine.shallow(WORD))])
    is_pure = "memory" not in str(constraints) and dice.chance(50)
    assembly = _call(value.type, "", str(constraints), value, *others, is_pure=is_pure)
    return _define(routine, value.type, assembly, f"add {value}, 0")


def _exchanged(routine: Routine) -> Value:
    """Each of two results is tied to the other's operand."""
    a = _any_operand(routine)
    b, pair, both = routine.shallow(a.type), f"{{{a.type}, {a.type}}}", routine.fresh("%v")
    routine.do_apart(f"{both} = {_call(pair, '', '=r,=r,1,0', a, b, is_pure=routine.dice.chance(50))}")
    first, second = (_define(routine, a.type, f"extractvalue {pair} {both}, {at}", f"add {source}, 0")
                     for at, source in enumerate((b, a)))
    return routine.binary("sub", first, second)


def _one_instruction(routine: Routine) -> Value:
    name, a = routine.dice.choice(["add", "sub", "and", "xor"]), routine.value(WORD)
    b = routine.shallow(WORD)
    constraint = routine.dice.choice(["=r,r,r", "=r,0,r", "=r,r,0", "=&r,r,r", "=r|r,0|r,r|0", "=r|r,r|0,r|r"])
    template = f"$0 = {name}($1, $2)" if routine.style.is_hexagon else f"{name.replace('xor', 'eor')} $0, $1, $2"
    assembly = _call(WORD, template, constraint, a, b, is_pure=routine.dice.chance(50))
    return _define(routine, WORD, assembly, f"{name} {a}, {b.name}")


def _early_clobber(routine: Routine) -> Value:
    """The result is written before the operands are read."""
    a, number = routine.value(WORD), routine.dice.randrange(256)
    template = "$0 = #$2\n$0 = sub($0, $1)" if routine.style.is_hexagon else "mov $0, $2\nsub $0, $0, $1"
    assembly = _call(WORD, template, "=&r,r,i", a, f"i32 {number}", is_pure=routine.dice.chance(50))
    return _define(routine, WORD, assembly, f"sub i32 {number}, {a.name}")


def _long_difference(routine: Routine) -> Value:
    a, b = routine.value(LONG), routine.shallow(LONG)
    template, constraints = "subs ${0:Q}, ${1:Q}, ${2:Q}\nsbc ${0:R}, ${1:R}, ${2:R}", "=r,0,r,~{cc}"
    if routine.style.is_hexagon:
        template, constraints = "$0 = sub($1, $2)", "=r,r,r"
    assembly = _call(LONG, template, constraints, a, b, is_pure=routine.dice.chance(50))
    return _define(routine, LONG, assembly, f"sub {a}, {b.name}")


def _load(routine: Routine) -> Value:
    place = _aligned_place(routine, WORD)
    template = "$0 = memw($1)" if routine.style.is_hexagon else "ldr $0, $1"
    return _define(routine, WORD, _call(WORD, template, "=r,*m", _in_memory(place, WORD)), f"load i32, {place}")


def result(routine: Routine, type: Type) -> Value:
    make = routine.dice.choice([_tied, _tied, _exchanged, _one_instruction, _early_clobber, _long_difference, _load])
    return routine.resize(make(routine), type.bits, routine.dice.chance(50))


def _store(routine: Routine) -> None:
    place, value, is_hexagon = _aligned_place(routine, WORD), routine.value(WORD), routine.style.is_hexagon
    if routine.dice.chance(50):
        address, constraints, operand = "$0", "=*m,r", _in_memory(place, WORD)
    else:
        address, constraints, operand = "$0" if is_hexagon else "[$0]", "r,r,~{memory}", f"ptr {place.name}"
    template = f"memw({address}) = $1" if is_hexagon else f"str $1, {address}"
    routine.do_apart(_call("void", template, constraints, operand, value), f"store {value}, {place}")


def _indirect_result(routine: Routine) -> None:
    """The compiler stores the register."""
    value = _any_operand(routine)
    place = _aligned_place(routine, value.type)
    routine.do_apart(_call("void", "", "=*r,0", _in_memory(place, value.type), value), f"store {value}, {place}")


def _keep(routine: Routine, constraints: list[str], *operands: object) -> None:
    """With no instruction, so nothing changes whichever alternative is taken."""
    constraint = routine.dice.choice(constraints) + ",~{memory}" * routine.dice.chance(50)
    routine.do_apart(_call("void", "", constraint, *operands))


def _keep_scalar(routine: Routine) -> None:
    """What clang makes of "+r,m", "+g" and the like. It passes a small structure as an integer."""
    dice = routine.dice
    type = dice.choice([*(Type(0, bits) for bits in (8, 16, 32, 32, 64)), Type(0, 32, True), Type(0, 64, True)])
    place, is_structure = _aligned_place(routine, type), not type.is_float and dice.chance(20)
    operand = _in_memory(place, f"{{[{type.size} x i8]}}" if is_structure else type)
    _keep(routine, ["=*r|m,0", "=*m|r,0", "=*imr,0", "=*rm,0"], operand, accesses.load_from(routine, type, place))


def _keep_structure(routine: Routine) -> None:
    """One that no register holds, so clang passes its address."""
    size = routine.dice.choice([3, 12, 20, 64])
    operand = _in_memory(accesses.place_for(routine, size, True), f"{{[{size} x i8]}}")
    if routine.dice.chance(50):
        _keep(routine, ["=*m,*m", "=*r|m,*0", "=*m|r,*0"], operand, operand)
    else:
        _keep(routine, ["*m", "*r|m", "*imr"], operand)


def _keep_value(routine: Routine) -> None:
    _keep(routine, ["r", "r|m", "m|r", "imr", "X"], _any_operand(routine))


def _clobber(routine: Routine) -> None:
    """Spoils the registers and the flags that it names."""
    dice, is_hexagon = routine.dice, routine.style.is_hexagon
    names = dice.sample(HEXAGON_REGISTERS if is_hexagon else THUMB_REGISTERS, dice.choice([1, 2, 4, 10]))
    lines = [f"{name} = #-77" if is_hexagon else f"mvn {name}, #76" for name in names]
    flags = f"p{dice.randrange(4)}" if is_hexagon else "cc"
    lines.append(f"{flags} = not({flags})" if is_hexagon else f"cmp {names[0]}, #{dice.randrange(2)}")
    routine.do_apart(_call("void", "\n".join(lines), ",".join(f"~{{{name}}}" for name in [*names, flags])))


def statement(routine: Routine) -> None:
    kinds = {_store: 2, _indirect_result: 2, _keep_scalar: 3, _keep_structure: 2, _keep_value: 2, _clobber: 2}
    routine.dice.weighted(kinds)(routine)
