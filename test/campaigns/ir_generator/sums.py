"""Sums over neighbouring elements, as unrolled loops have them, and their near misses."""

from __future__ import annotations

from ir_generator import accesses
from ir_generator.routine import BYTE, WORD, Routine
from vector_generator.function import Type, Value


def _elements(routine: Routine, element: Type, count: int, type: Type, is_signed: bool) -> list[Value]:
    dice, flaws = routine.dice, routine.dice.choice([0, 0, 0, 4])
    place = accesses.place_for(routine, element.size, False, count * element.size)
    values = []
    for at in range(count):
        value = accesses.load_from(routine, element, routine.moved(place, (at + dice.chance(flaws)) * element.size))
        values.append(routine.resize(value, type.bits, is_signed != dice.chance(flaws)))
        if dice.chance(flaws):
            accesses.store_to(routine, routine.dice.choice(values), accesses.place_for(routine, type.size, True))
    return values[::-1] if dice.chance(25) else values


def assembled(routine: Routine, type: Type) -> Value:
    """Bytes, in either order."""
    dice, count = routine.dice, routine.dice.choice([2, 2, 3, 4, 4, 4, 8])
    whole, operation = Type(0, 64 if count > 4 else 32), dice.choice(["or", "or", "add", "xor"])
    start = dice.choice([0, 0, dice.randint(0, whole.bits - 8 * count)])
    terms = [routine.binary("shl", byte, start + 8 * at) if start + at else byte
             for at, byte in enumerate(_elements(routine, BYTE, count, whole, False))]
    total, *others = dice.sample(terms + [routine.shallow(whole)], count + dice.chance(50))
    for term in others:
        total = routine.binary(operation, total, term)
    return routine.resize(total, type.bits, dice.chance(50))


def _halves(routine: Routine, count: int, type: Type) -> list[Value]:
    """Of words that are in registers already."""
    values: list[Value] = []
    while len(values) < count:
        word = routine.shallow(WORD)
        values += [routine.binary("ashr", routine.binary("shl", word, 16), 16), routine.binary("ashr", word, 16)]
    return [routine.resize(value, type.bits, True) for value in values[::routine.dice.choice([1, 1, -1])]]


def _terms(routine: Routine, type: Type, count: int) -> list[Value]:
    dice, element = routine.dice, Type(0, routine.dice.choice([8, 16]))
    kind = dice.choice(["product", "product", "product", "scaled", "distance", "plain"])
    left = _elements(routine, element, count, type, dice.chance(85 if element.bits == 16 else 40))
    left = _halves(routine, count, type) if count < 5 and dice.chance(25) else left
    if dice.chance(20):
        bias = routine.shallow(type)
        left = [routine.binary("add", value, bias) for value in left]
    if kind == "plain":
        return left
    if kind == "scaled":
        return [routine.binary("mul", a, routine.resize(routine.shallow(element), type.bits, True)) for a in left]
    element = Type(0, 24 - element.bits) if dice.chance(15) else element
    if dice.chance(20):
        right = dice.choice([left, left[::-1], left[1:], left[:count // 2 - 1:-1], left[1::2]])
    else:
        right = _elements(routine, element, count, type, dice.chance(element.bits * 5))
        right = _halves(routine, count, type) if count < 5 and dice.chance(25) else right
    if kind == "distance":
        return [routine.intrinsic("abs", type, routine.binary("sub", a, b), "i1 false") for a, b in zip(left, right)]
    return [routine.binary("mul", *dice.sample([a, b], 2)) for a, b in zip(left, right)]


def unrolled(routine: Routine, type: Type) -> Value:
    dice, whole = routine.dice, Type(0, 64 if type.bits > 32 else 32)
    terms = _terms(routine, dice.choice([WORD, whole]), dice.choice([2, 2, 3, 4, 4, 8, 8, 9, 16]))
    total, is_signed, negatives = routine.shallow(whole), dice.chance(85), dice.choice([0, 0, 0, 50])
    for term in dice.sample(terms, len(terms)) if dice.chance(30) else terms:
        total = routine.binary("sub" if dice.chance(negatives) else "add", total,
                               routine.resize(term, whole.bits, is_signed))
    return routine.resize(total, type.bits, dice.chance(50))
