"""Compound operations that back ends match, and near misses of them."""

from __future__ import annotations

from vector_generator import arithmetic, memory
from vector_generator.function import Function, Type, Value, splat


def _nearly(function: Function, number: int) -> int:
    return number + function.dice.choice([-1, 1]) * function.dice.chance(8)


def _sign(function: Function, is_signed: bool) -> bool:
    return is_signed != function.dice.chance(6)


def _widened(function: Function, type: Type, bits: int, is_signed: bool) -> list[Value]:
    pair = [function.value(type), arithmetic.second(function, type)]
    return [function.resize(value, bits, _sign(function, is_signed)) for value in pair]


def _wide_bits(function: Function, type: Type) -> int:
    return function.dice.choice([2 * type.bits, 2 * type.bits, max(2 * type.bits, 32)])


def _shift_right(function: Function, value: Value, amount: int, is_signed: bool) -> Value:
    amount = min(max(_nearly(function, amount), 0), value.type.bits - 1)
    return function.binary("ashr" if is_signed else "lshr", value, amount)


def _rounded_shift(function: Function, value: Value, amount: int, is_signed: bool) -> Value:
    return _shift_right(function, function.binary("add", value, _nearly(function, 1 << amount - 1)), amount, is_signed)


def _bound(function: Function, name: str, value: Value, limit: int) -> Value:
    other = splat(value.type, _nearly(function, limit))
    if function.dice.chance(75):
        return function.intrinsic(name, value.type, value, other)
    return function.select(function.compare(name[0] + ("lt" if "min" in name else "gt"), value, other), value, other)


def _clamped(function: Function, value: Value, bits: int, is_signed: bool, gives_signed: bool) -> Value:
    low, high = (-(1 << bits - 1), (1 << bits - 1) - 1) if gives_signed else (0, (1 << bits) - 1)
    bounds = [("smin", high), ("smax", low)] if is_signed else [("umin", high)]
    for name, limit in function.dice.sample(bounds, len(bounds)):
        value = _bound(function, name, value, limit)
    return function.resize(value, bits)


def average(function: Function, type: Type) -> Value:
    is_signed, form = function.dice.chance(50), function.dice.choice(["add", "round", "sub", "bits"])
    if form == "bits":
        a, b = function.value(type), function.value(type)
        join, common = function.dice.choice([("add", "and"), ("sub", "or")])
        half = _shift_right(function, function.binary("xor", a, b), 1, is_signed)
        return function.binary(join, function.binary(common, a, b), half)
    a, b = _widened(function, type, _wide_bits(function, type), is_signed)
    a = function.binary("add", a, _nearly(function, 1)) if form == "round" else a
    total = function.binary("sub" if form == "sub" else "add", a, b)
    return function.resize(_shift_right(function, total, 1, function.dice.chance(30)), type.bits)


def _distance(function: Function, type: Type, bits: int) -> Value:
    difference = function.binary("sub", *_widened(function, type, bits, function.dice.chance(50)))
    return function.intrinsic("abs", difference.type, difference, "i1 false")


def absolute_difference(function: Function, type: Type) -> Value:
    if function.dice.chance(50):
        return function.resize(_distance(function, type, _wide_bits(function, type)), type.bits)
    a, b, sign = function.value(type), function.value(type), function.dice.choice("su")
    if function.dice.chance(50):
        return function.binary("sub", *(function.intrinsic(sign + name, type, a, b) for name in ("max", "min")))
    return function.select(function.compare(sign + "gt", a, b), function.binary("sub", a, b),
                           function.binary("sub", b, a))


def high_multiply(function: Function, type: Type) -> Value:
    is_doubled = function.dice.chance(50)
    is_signed = is_doubled or function.dice.chance(50)
    product = function.binary("mul", *_widened(function, type, _wide_bits(function, type), is_signed))
    shift = _rounded_shift if function.dice.chance(35) else _shift_right
    high = shift(function, product, type.bits - is_doubled, is_doubled or function.dice.chance(30))
    if is_doubled and function.dice.chance(50):
        return _clamped(function, high, type.bits, True, True)
    return function.resize(_bound(function, "smin", high, (1 << type.bits - 1) - 1) if is_doubled else high, type.bits)


def narrow(function: Function, type: Type) -> Value:
    dice, is_signed = function.dice, function.dice.chance(65)
    if dice.chance(30):
        value = function.binary(dice.choice(["add", "sub", "mul"]), *_widened(function, type, 2 * type.bits, is_signed))
    else:
        value = function.value(type.integer(min(64, _wide_bits(function, type))))
    if dice.chance(60):
        value = dice.choice([_shift_right, _rounded_shift])(function, value, dice.randint(1, type.bits), is_signed)
    if dice.chance(20):
        return function.resize(value, type.bits)
    return _clamped(function, value, type.bits, is_signed, is_signed and dice.chance(65))


def rounding_shift(function: Function, type: Type) -> Value:
    is_signed = function.dice.chance(50)
    value = function.resize(function.value(type), function.dice.choice([1, 2]) * type.bits, is_signed)
    return function.resize(_rounded_shift(function, value, function.dice.randint(1, type.bits), is_signed), type.bits)


def multiply_add(function: Function, type: Type) -> Value:
    product = function.binary("mul", function.value(type), arithmetic.second(function, type))
    return function.binary(function.dice.choice(["add", "add", "sub"]), arithmetic.second(function, type), product)


def widening(function: Function, type: Type) -> Value:
    """Of whole vectors, or of their even or odd lanes."""
    source, is_signed = type.integer(max(type.bits // 2, 4)), function.dice.chance(50)
    operands = [function.value(source), function.value(source)]
    if function.fits(doubled := source.with_lanes(2 * type.lanes)) and function.dice.chance(50):
        lanes = range(function.dice.randrange(2), doubled.lanes, 2)
        operands = [function.shuffle(function.value(doubled), None, lanes) for _ in operands]
    a, b = (function.resize(operand, type.bits, _sign(function, is_signed)) for operand in operands)
    operation = function.dice.choice(["mul", "mul", "add", "sub", "shl"])
    return function.binary(operation, a, function.dice.randint(1, source.bits) if operation == "shl" else b)


def complex_operation(function: Function, type: Type) -> Value:
    if type.lanes % 2:
        return function.value(type)
    add, subtract, multiply = ("fadd", "fsub", "fmul") if type.is_float else ("add", "sub", "mul")
    (a, b), (c, d) = ([function.shuffle(whole, None, range(start, type.lanes, 2)) for start in (0, 1)]
                      for whole in (function.value(type), memory.load(function, type)))
    first, then = function.dice.choice([(subtract, add), (add, subtract)])
    if function.dice.chance(50):
        real, imaginary = function.binary(first, a, d), function.binary(then, b, c)
    else:
        real = function.binary(first, function.binary(multiply, a, c), function.binary(multiply, b, d))
        imaginary = function.binary(then, function.binary(multiply, b, c), function.binary(multiply, a, d))
    return function.shuffle(real, imaginary, [lane // 2 + lane % 2 * real.type.lanes for lane in range(type.lanes)])


def _summands(function: Function, type: Type, bits: int) -> Value:
    is_signed, middle = function.dice.chance(50), min(bits, function.dice.choice([2 * type.bits, bits]))
    match function.dice.randrange(5):
        case 0 | 1:
            return function.resize(function.value(type), bits, is_signed)
        case 2:
            return function.resize(_distance(function, type, middle), bits)
    product = function.binary("mul", *_widened(function, type, middle, is_signed))
    return function.resize(product, bits, _sign(function, is_signed))


def extended_sum(function: Function, type: Type) -> Value:
    """A scalar: a sum, a sum of distances or a dot product, perhaps of active lanes only."""
    terms = _summands(function, type, function.dice.choice([bits for bits in (16, 32, 32, 64) if bits >= type.bits]))
    if function.dice.chance(40):
        terms = function.select(function.value(type.mask), terms, splat(terms.type, _nearly(function, 0)))
    total = function.intrinsic("vector.reduce.add", terms.type.element, terms)
    return function.binary("add", total, memory.load(function, total.type)) if function.dice.chance(50) else total


def _float_reduction(function: Function, type: Type) -> Value:
    name = function.dice.choice(["fadd", "fmin", "fmax", "fminimum", "fmaximum"] + ["fmul"] * (type.lanes <= 16))
    if name in ("fadd", "fmul"):
        terms = function.value(type) if name == "fadd" else memory.tame_load(function, type)
        return function.intrinsic(f"vector.reduce.{name}", type.element, memory.load(function, type.element), terms)
    return function.binary("fadd", function.intrinsic(f"vector.reduce.{name}", type.element, function.value(type)), 0)


def reduction(function: Function, type: Type) -> Value:
    if type.is_float:
        return _float_reduction(function, type)
    name = function.dice.choice("add mul and or xor smin smax umin umax".split())
    result = function.intrinsic(f"vector.reduce.{name}", type.element, function.value(type))
    if name[0] in "su" and function.dice.chance(50):
        return function.intrinsic(name, result.type, result, memory.load(function, result.type))
    return result
