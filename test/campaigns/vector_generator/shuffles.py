"""Operations that move lanes."""

from __future__ import annotations

from loop_generator.kernel import Dice
from vector_generator import memory
from vector_generator.function import INDEX, Function, Type, Value, splat


def _patterns(dice: Dice, count: int) -> dict[str, list[int]]:
    """Masks for two operands that are as long as the result."""
    lanes, start, half = range(count), dice.randrange(count), dice.choice([0, count // 2])
    group, odd, other = 1 << dice.randint(1, max(1, count.bit_length() - 1)), dice.randrange(2), dice.randrange(2)
    groups = [dice.randrange(0, 2 * count, group) for _ in lanes]
    inner = [dice.randrange(group) for _ in range(group)]
    return {
        "random": [dice.randrange(2 * count) for _ in lanes],
        "permute": dice.sample(lanes, count),
        "reverse": list(reversed(lanes)),
        "reverse groups": [lane ^ group - 1 for lane in lanes],
        "swap groups": [lane ^ group // 2 for lane in lanes],
        "rotate": [(lane + start) % count for lane in lanes],
        "slide": [lane + start for lane in lanes],
        "zip": [half + lane // 2 + lane % 2 * count for lane in lanes],
        "unzip": [2 * lane + odd for lane in lanes],
        "transpose": [lane // 2 * 2 + (count + other if lane % 2 else odd) for lane in lanes],
        "blend": [lane + count * dice.randrange(2) for lane in lanes],
        "alternate": [lane + count * ((lane + odd) % 2) for lane in lanes],
        "one lane": [dice.randrange(2 * count) if lane == start else lane for lane in lanes],
        "duplicate": [start] * count,
        "repeat": [half + lane // group for lane in lanes],
        "whole groups": [groups[lane // group] + lane % group for lane in lanes],
        "within groups": [lane // group * group + inner[lane % group] for lane in lanes],
    }


def shuffle(function: Function, type: Type) -> Value:
    name, indices = function.dice.choice(list(_patterns(function.dice, type.lanes).items()))
    function.features.append(name)
    indices = [index % (2 * type.lanes) for index in indices]
    first = function.value(type)
    if max(indices) < type.lanes:
        return function.shuffle(first, None, indices)
    return function.shuffle(first, splat(type, 0) if function.dice.chance(10) else function.value(type), indices)


def _longer(function: Function, type: Type) -> tuple[Value, int]:
    factors = [factor for factor in (2, 2, 3, 4) if function.fits(type.with_lanes(type.lanes * factor))]
    factor = function.dice.choice(factors or [1])
    return function.value(type.with_lanes(type.lanes * factor)), factor


def deinterleave(function: Function, type: Type) -> Value:
    """Each member of the group may be used later."""
    whole, factor = _longer(function, type)
    members = [function.shuffle(whole, None, range(start, whole.type.lanes, factor)) for start in range(factor)]
    function.dice.shuffle(members)
    if function.dice.chance(60):
        for member in members[1:]:
            memory.store(function, member)
    return members[0]


def part(function: Function, type: Type) -> Value:
    whole, factor = _longer(function, type)
    start = function.dice.randrange(0, (factor - 1) * type.lanes + 1, function.dice.choice([1, type.lanes, type.lanes]))
    return function.shuffle(whole, None, range(start, start + type.lanes))


def _joined(function: Function, type: Type, interleaves: bool) -> Value:
    factors = [factor for factor in (2, 3, 4) if type.lanes % factor == 0]
    if not factors:
        return change_length(function, type)
    factor = function.dice.choice(factors)
    length = type.lanes // factor
    parts = [function.value(type.with_lanes(length)) for _ in range(factor)]
    if factor > 2:
        parts = [function.shuffle(a, b, range(2 * length)) for a, b in (parts[:2], (parts[2], parts[-1]))]
    lanes = range(type.lanes)
    return function.shuffle(parts[0], parts[1], [lane % factor * length + lane // factor if interleaves else lane
                                                 for lane in lanes])


def interleave(function: Function, type: Type) -> Value:
    return _joined(function, type, interleaves=True)


def concatenate(function: Function, type: Type) -> Value:
    return _joined(function, type, interleaves=False)


def change_length(function: Function, type: Type) -> Value:
    source = type.with_lanes(max(1, function.dice.choice([type.lanes // 2, type.lanes - 1, type.lanes + 1, 4])))
    indices = [function.dice.randrange(2 * source.lanes) for _ in range(type.lanes)]
    return function.shuffle(function.value(source), function.value(source), indices)


def undefined_lanes(function: Function, type: Type) -> Value:
    """A shuffle with poison in some lanes, which a second one replaces."""
    indices = function.dice.choice(list(_patterns(function.dice, type.lanes).values()))
    holes = [function.dice.chance(30) for _ in indices]
    mask = ", ".join(f"i32 {'poison' if hole else index % (2 * type.lanes)}" for index, hole in zip(indices, holes))
    operands = f"{function.value(type)}, {function.value(type)}"
    holed = function.emit(type, f"shufflevector {operands}, {type.integer(32)} <{mask}>")
    return function.shuffle(holed, function.value(type), [lane + type.lanes * hole for lane, hole in enumerate(holes)])


def _position(function: Function, type: Type) -> Value:
    if function.dice.chance(25):
        return memory.below(function, type.lanes)
    return splat(INDEX, function.dice.randrange(type.lanes))


def extract(function: Function, vector: Value) -> Value:
    return function.emit(vector.type.element, f"extractelement {vector}, {_position(function, vector.type)}")


def _scalar(function: Function, type: Type) -> Value:
    return extract(function, function.value(type)) if function.dice.chance(40) else memory.load(function, type.element)


def insert(function: Function, type: Type) -> Value:
    vector = function.value(type)
    for _ in range(function.dice.randint(1, 2)):
        vector = function.emit(type, f"insertelement {vector}, {_scalar(function, type)}, {_position(function, type)}")
    return vector


def build(function: Function, type: Type) -> Value:
    scalars = [memory.load(function, type.element) for _ in range(min(type.lanes, 5))]
    scalars.append(splat(type.element, memory.number(function, type)))
    vector = Value(type, "poison")
    for lane in range(type.lanes):
        vector = function.emit(type, f"insertelement {vector}, {function.dice.choice(scalars)}, i32 {lane}")
    return vector
