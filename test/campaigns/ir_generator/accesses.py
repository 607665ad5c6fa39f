"""Loads and stores of any size. Most go through a few pointers at small offsets, so they often overlap."""

from __future__ import annotations

from dataclasses import replace

from ir_generator import integers
from ir_generator.routine import BIT, BYTE, WORD, Place, Routine
from vector_generator.function import POINTER, Type, Value, splat
from vector_generator.memory import without_nans

NEAR_BYTES = 12
SCRATCH_BYTES = 512  # at the start of the output


def in_bytes(type: Type) -> Type:
    """With no spare bits, whose values would be open."""
    return type.stored if type.lanes or type.bits < 8 else replace(type, bits=type.bits + -type.bits % 8)


def _size(type: Type) -> int:
    return max(type.lanes, 1) * type.bits // 8


def pointer(routine: Routine, size: int, writes: bool) -> Place:
    """The latest are the likeliest."""
    places = [place for place in routine.places if place.room >= size and (place.is_writable or not writes)]
    return routine.dice.choice(places[-2:] if routine.dice.chance(65) else places)


def place_for(routine: Routine, size: int, writes: bool, spare: int = 0) -> Place:
    dice, base = routine.dice, pointer(routine, size + spare, writes)
    step = min(size & -size, 8) if dice.chance(90) else 1
    reach = base.room - size - spare
    place = routine.moved(base, dice.randrange(0, (reach if dice.chance(10) else min(reach, NEAR_BYTES)) + 1, step))
    return replace(place, alignment=min(place.alignment, step)) if dice.chance(50) else place


def _volatility(routine: Routine) -> str:
    return "volatile " * routine.dice.chance(routine.style.volatile_percent)


def load_from(routine: Routine, type: Type, place: Place) -> Value:
    return routine.emit(type, f"load {_volatility(routine)}{type}, {place}")


def store_to(routine: Routine, value: Value, place: Place) -> None:
    routine.do(f"store {_volatility(routine)}{routine.with_sure_bits(value)}, {place}")


def element_type(routine: Routine) -> Type:
    return in_bytes(routine.integer_type()) if routine.dice.chance(60) else Type(0, routine.dice.choice([8, 16, 32]))


def load(routine: Routine, type: Type) -> Value:
    source = in_bytes(type) if type.lanes or type.is_float or routine.dice.chance(60) else element_type(routine)
    value = load_from(routine, source, place_for(routine, _size(source), False))
    return value if type.is_float else routine.resize(value, type.bits, routine.dice.chance(50))


def through_slot(routine: Routine, type: Type) -> Value:
    """An odd width may be loaded only from where it was stored."""
    place = Place(routine.alloca(type, 8), routine.dice.choice([1, 4, 8]), 0)
    routine.do(f"store {routine.value(type)}, {place}")
    return load_from(routine, type, place)


def hidden(routine: Routine, value: Value) -> Value:
    """The same value, of which the compiler knows nothing."""
    slot = routine.alloca(value.type, 8)
    routine.do(f"store volatile {value}, ptr {slot}, align 8")
    return routine.emit(value.type, f"load volatile {value.type}, ptr {slot}, align 8")


def frozen(routine: Routine, type: Type) -> Value:
    """Whatever a frozen value is, it is the same for every reader."""
    dice, value = routine.dice, routine.value(type)
    other = dice.choice([routine.shallow(type), routine.shallow(type), Value(type, "undef"), Value(type, "poison")])
    operation = dice.choice(["shl", "lshr", "ashr", "add nsw", "sub nuw", "mul nsw", "or disjoint", "select", ""])
    if operation == "select":
        other = routine.select(routine.value(BIT), other, value)
    elif operation:
        other = routine.binary(operation, value, other)
    fixed, bits, is_signed = routine.emit(type, f"freeze {other}"), dice.choice([32, 64, type.bits]), dice.chance(50)
    first, second = (routine.resize(reader, bits, is_signed) for reader in (fixed, hidden(routine, fixed)))
    return routine.select(routine.compare("eq", first, second), value, splat(type, 1))


def store(routine: Routine) -> None:
    value = routine.value(in_bytes(routine.any_type()) if routine.dice.chance(50) else element_type(routine))
    store_to(routine, value, place_for(routine, _size(value.type), True))


def update(routine: Routine) -> None:
    type, dice = element_type(routine), routine.dice
    place = place_for(routine, _size(type), True)
    old = load_from(routine, type, place)
    routine.statements(dice.chance(25))
    other = splat(type, dice.randint(-33, 33)) if dice.chance(40) else routine.shallow(type)
    store_to(routine, routine.binary(dice.choice("add add sub and or xor".split()), old, other), place)


def overwrite(routine: Routine) -> None:
    type = element_type(routine)
    place = place_for(routine, _size(type), True)
    store_to(routine, routine.shallow(type), place)
    routine.statements(routine.dice.randrange(3))
    store_to(routine, routine.value(type), place)


def neighbours(routine: Routine) -> None:
    """Copies or changes a few elements, with the loads and stores in any order."""
    dice, type = routine.dice, routine.dice.choice([WORD, WORD, element_type(routine)])
    count, size = dice.randint(2, 4), _size(type)
    source, target = (place_for(routine, size, writes, (count - 1) * size) for writes in (False, True))
    loaded: dict[int, Value] = {}
    for at in dice.sample(2 * list(range(count)), 2 * count):
        if at in loaded:
            value = routine.binary("add", loaded[at], routine.shallow(type)) if dice.chance(50) else loaded[at]
            store_to(routine, value, routine.moved(target, at * size))
        else:
            loaded[at] = load_from(routine, type, routine.moved(source, at * size))


def float_neighbours(routine: Routine) -> None:
    """A float that is only copied keeps its bits."""
    dice, type = routine.dice, Type(0, routine.dice.choice([16, 32, 32, 32, 64]), True)
    count = dice.randint(2, 4)
    source, target = (place_for(routine, type.size, writes, (count - 1) * type.size) for writes in (False, True))
    values = [load_from(routine, type, routine.moved(source, at * type.size)) for at in range(count)]
    for at, value in zip(dice.sample(range(count), count), values):
        if dice.chance(50):
            value = without_nans(routine, routine.binary("fmul", value, routine.shallow(type)))
        routine.do(f"store {value}, {routine.moved(target, at * type.size)}")


def block_operation(routine: Routine) -> None:
    dice, size = routine.dice, routine.dice.choice([1, 2, 3, 4, 7, 8, 12, 16, 31, 32, 40, 64, 100])
    target, source = place_for(routine, size, True), place_for(routine, size, False)
    length = integers.below(routine, WORD, size + 1) if dice.chance(25) else f"i32 {size}"
    name, second = "memmove", f"ptr align {source.alignment} {source.name}"
    if dice.chance(35):
        name, second = "memset", str(routine.shallow(BYTE))
    elif not source.is_writable:
        name = "memcpy"
    routine.do(f"call void @llvm.{name}(ptr align {target.alignment} {target.name}, {second}, {length}, i1 false)")


def atomic(routine: Routine, type: Type) -> Value:
    dice, element = routine.dice, Type(0, routine.dice.choice([8, 16, 32, 32]))
    place, order = place_for(routine, element.size, True), dice.choice(["monotonic", "acquire", "seq_cst"])
    if place.alignment < element.size:
        return load(routine, type)
    if dice.chance(25):
        expected = load_from(routine, element, place) if dice.chance(50) else routine.shallow(element)
        pair = routine.define(f"cmpxchg ptr {place.name}, {expected}, {routine.shallow(element)} {order} monotonic")
        field = dice.randrange(2)
        old = routine.emit([element, BIT][field], f"extractvalue {{{element}, i1}} {pair}, {field}")
    else:
        name = dice.choice("xchg add sub and or xor nand min max umin umax".split())
        old = routine.emit(element, f"atomicrmw {name} ptr {place.name}, {routine.shallow(element)} {order}")
    return routine.resize(old, type.bits, dice.chance(50))


def indexed_pointer(routine: Routine) -> None:
    """The index may be negative, and of any width."""
    dice, scale = routine.dice, routine.dice.choice([1, 2, 4, 4, 4, 8, 8, 12])
    count, type = dice.choice([2, 4, 4, 8]), dice.choice([WORD, WORD, routine.integer_type()])
    base, bias = pointer(routine, count * scale, False), dice.choice([0, 0, 1, count - 1])
    index = integers.below(routine, type if type.bits > 4 else WORD, count)
    start, index = routine.offset(base.name, bias * scale), routine.binary("sub", index, bias) if bias else index
    name = routine.define(f"getelementptr {dice.choice(['', 'inbounds '])}[{scale} x i8], ptr {start}, {index}")
    routine.places.append(Place(name, min(base.alignment, scale & -scale), base.room - (count - 1) * scale,
                                base.is_writable))


def pointer_order(routine: Routine, type: Type) -> Value:
    """Of two pointers into one object."""
    start = pointer(routine, 8, False).name
    a, b = (routine.emit(POINTER, f"getelementptr inbounds i8, ptr {start}, {integers.below(routine, WORD, 8)}")
            for _ in range(2))
    if routine.dice.chance(50):
        distance = routine.binary("sub", routine.cast("ptrtoint", a, WORD), routine.cast("ptrtoint", b, WORD))
        return routine.resize(distance, type.bits)
    relation = routine.dice.choice("eq ne ult ule ugt uge".split())
    return routine.resize(routine.emit(BIT, f"icmp {relation} {a}, {b.name}"), type.bits)


def chosen_pointer(routine: Routine) -> None:
    """It may point into either of two objects."""
    a, b = place_for(routine, 8, True), place_for(routine, 8, True)
    name = routine.define(f"select {routine.value(BIT)}, ptr {a.name}, ptr {b.name}")
    routine.places.append(Place(name, min(a.alignment, b.alignment), min(a.room, b.room)))
