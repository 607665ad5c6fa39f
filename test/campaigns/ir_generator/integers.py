"""Scalar integers of any width. Each function gives a value of the type that it is asked for."""

from __future__ import annotations

from ir_generator.routine import BIT, WORD, Routine
from probes.pools import edge_integer
from vector_generator.arithmetic import INTEGER_RELATIONS
from vector_generator.function import Type, Value, splat


def constant(routine: Routine, type: Type) -> Value:
    dice, bits = routine.dice, max(type.bits, 2)
    field = (1 << dice.randint(1, bits)) - 1 << dice.randrange(bits)
    return splat(type, dice.choice([0, 1, -1, dice.randint(-9, 9), dice.randint(-40, 300), edge_integer(dice, bits),
                                    edge_integer(dice, bits), field, ~field, dice.getrandbits(bits)]))


def variable(routine: Routine, type: Type) -> Value:
    """Resized, if need be."""
    integers = [value for value in routine.variables if value.type == Type(0, value.type.bits)]
    alike = [value for value in integers if value.type == type]
    return routine.resize(routine.dice.choice(alike if alike and routine.dice.chance(85) else integers), type.bits,
                          routine.dice.chance(50))


def _second(routine: Routine, type: Type) -> Value:
    return constant(routine, type) if routine.dice.chance(30) else routine.value(type)


def _operands(routine: Routine, type: Type) -> list[Value]:
    pair = [routine.value(type), _second(routine, type)]
    return pair[::-1] if routine.dice.chance(20) else pair


def below(routine: Routine, type: Type, limit: int) -> Value:
    """Unsigned. The type must hold limit - 1."""
    value, power = routine.value(type), 1 << limit.bit_length() - 1
    if power == limit or routine.dice.chance(60):
        return routine.binary("and", value, power - 1)
    return routine.binary("urem", value, limit)


def binary(routine: Routine, type: Type) -> Value:
    return routine.binary(routine.dice.choice("add add add sub sub mul and or xor xor".split()),
                          *_operands(routine, type))


def chain(routine: Routine, type: Type) -> Value:
    """Of one associative operation."""
    name = routine.dice.choice("add add add xor xor and or smin smax umin umax".split())
    terms = [routine.value(type)] + [routine.shallow(type) for _ in range(routine.dice.randint(2, 7))]
    while len(terms) > 1:
        a, b = terms.pop(0), terms.pop(routine.dice.randrange(len(terms)))
        total = routine.intrinsic(name, type, a, b) if name[1] == "m" else routine.binary(name, a, b)
        terms.insert(0 if routine.dice.chance(70) else len(terms), total)
    return terms[0]


def shift(routine: Routine, type: Type) -> Value:
    dice = routine.dice
    amount = below(routine, type, type.bits) if dice.chance(35) else splat(type, dice.choice(
        [1, 8, 16, 32, type.bits - 1, type.bits // 2, *dice.choices(range(type.bits), k=4)]) % type.bits)
    if dice.chance(6):
        return routine.intrinsic(dice.choice(["sshl.sat", "ushl.sat"]), type, routine.value(type), amount)
    return routine.binary(dice.choice(["shl", "lshr", "ashr"]), routine.value(type), amount)


def bit_field(routine: Routine, type: Type) -> Value:
    dice, value = routine.dice, routine.value(type)
    start = dice.choice([dice.randrange(type.bits), dice.randrange(0, type.bits, 8)])
    width = min(dice.choice([1, 8, 16, dice.randint(1, type.bits)]), type.bits - start)
    ones = (1 << width) - 1
    match dice.randrange(3):
        case 0:
            return routine.binary("and", routine.binary("lshr", value, start), ones)
        case 1:
            raised = routine.binary("shl", value, type.bits - start - width)
            return routine.binary(dice.choice(["ashr", "lshr"]), raised, type.bits - width)
    field = routine.binary("and", routine.binary("shl", routine.value(type), start), ones << start)
    return routine.binary(dice.choice(["or", "or disjoint"]), routine.binary("and", value, ~(ones << start)), field)


def single_bit(routine: Routine, type: Type) -> Value:
    bit = routine.binary("shl", splat(type, 1), below(routine, type, type.bits))
    bit = routine.dice.choice([bit, bit, routine.binary("xor", bit, -1), routine.binary("add", bit, -1)])
    return routine.binary(routine.dice.choice(["and", "or", "xor"]), routine.value(type), bit)


def division(routine: Routine, type: Type) -> Value:
    operation, (a, b) = routine.dice.choice(["sdiv", "udiv", "srem", "urem"]), _operands(routine, type)
    if type.bits == 1 or (type.bits > 64 and routine.repeats > 30):
        return a
    if b.name[0] == "%" or int(b.name) in (0, -1):
        is_unsafe = routine.compare("ult", routine.binary("add", b, 1), 2)
        b = routine.select(is_unsafe, splat(type, 1), b)
    return routine.binary(operation, a, b)


def unary(routine: Routine, type: Type) -> Value:
    value = routine.value(type)
    name = routine.dice.choice("abs ctlz cttz ctpop bitreverse negate not freeze".split()
                               + ["bswap"] * (type.bits % 16 == 0))
    match name:
        case "negate":
            return routine.binary("sub", splat(type, 0), value)
        case "not":
            return routine.binary("xor", value, -1)
        case "freeze":
            return routine.emit(type, f"freeze {value}")
    return routine.intrinsic(name, type, value, *["i1 false"] * (name in ("abs", "ctlz", "cttz")))


def extreme_or_saturated(routine: Routine, type: Type) -> Value:
    name = routine.dice.choice("su") + routine.dice.choice(["min", "max", "add.sat", "sub.sat"])
    return routine.intrinsic(name, type, *_operands(routine, type))


def clamp(routine: Routine, type: Type) -> Value:
    dice = routine.dice
    power = 1 << min(dice.choice([7, 8, 15, 16, 31, dice.randrange(type.bits)]), type.bits - 1)
    steps = [("smin", power - dice.choice([1, 1, 1, 0])), ("smax", dice.choice([-power, -power, 0, 0, 1 - power]))]
    value = routine.value(type)
    for name, limit in dice.sample(steps, 2):
        value = routine.intrinsic(name, type, value, splat(type, limit))
    return value


def funnel_shift(routine: Routine, type: Type) -> Value:
    high = routine.value(type)
    low = high if routine.dice.chance(50) else routine.value(type)
    needs_wide_remainder = type.bits > 64 and type != type.stored  # for which the native build has no routine
    amount = constant(routine, type) if needs_wide_remainder or routine.dice.chance(50) else routine.value(type)
    return routine.intrinsic(routine.dice.choice(["fshl", "fshr"]), type, high, low, amount)


def resize(routine: Routine, type: Type) -> Value:
    return routine.resize(routine.value(routine.dice.choice([routine.integer_type()] * 4 + [BIT])), type.bits,
                          routine.dice.chance(50))


def _extended(routine: Routine, narrow: Type, bits: int, is_signed: bool) -> list[Value]:
    return [routine.resize(operand, bits, is_signed) for operand in _operands(routine, narrow)]


def widening(routine: Routine, type: Type) -> Value:
    """Of narrower operands, so that the wrap flags are true."""
    dice, is_signed = routine.dice, routine.dice.chance(50)
    if type.bits < 4:
        return binary(routine, type)
    a, b = _extended(routine, Type(0, dice.choice([type.bits // 2] * 3 + [type.bits // 4])), type.bits, is_signed)
    operation = dice.choice(["mul", "mul", "add", "sub"])
    value = routine.binary(f"{operation} {'nsw' if is_signed or operation == 'sub' else 'nuw'}", a, b)
    return routine.binary(dice.choice(["add", "sub"]), routine.value(type), value) if dice.chance(60) else value


def narrowing(routine: Routine, type: Type) -> Value:
    """High products, rounded or not, averages and carries."""
    dice, is_signed = routine.dice, routine.dice.chance(50)
    if type.bits > 128:
        return binary(routine, type)
    operation = dice.choice(["mul", "mul", "add", "sub"])
    value = routine.binary(operation, *_extended(routine, type, 2 * type.bits, is_signed))
    amount = max(1, dice.choice([type.bits, type.bits, type.bits - 1, 1, dice.randrange(2 * type.bits)]))
    value = routine.binary("add", value, 1 << amount - 1) if dice.chance(30) else value
    return routine.resize(routine.binary(dice.choice(["lshr", "ashr"]), value, amount), type.bits)


def _with_overflow(routine: Routine, name: str, a: Value, b: Value) -> tuple[Value, Value]:
    pair = f"{{{a.type}, i1}}"
    both = routine.define(f"call {pair} @llvm.{name}.with.overflow({a}, {b})")
    return routine.emit(a.type, f"extractvalue {pair} {both}, 0"), routine.emit(BIT, f"extractvalue {pair} {both}, 1")


def overflow(routine: Routine, type: Type) -> Value:
    sign, operation = routine.dice.choice("su"), routine.dice.choice(["add", "sub", "mul"])
    a, b = _operands(routine, type)
    value, overflows = _with_overflow(routine, sign + operation, a, b)
    if routine.dice.chance(40):
        return routine.binary("add", value, routine.resize(overflows, type.bits))
    value = routine.binary(f"{operation} n{sign}w", a, b) if routine.dice.chance(50) else value
    return routine.select(overflows, _second(routine, type), value)


def unchosen_poison(routine: Routine, type: Type) -> Value:
    """A select passes over an operand wherever it is poison."""
    value, other = routine.value(type), _second(routine, type)
    if routine.dice.chance(40):
        count = routine.intrinsic(routine.dice.choice(["ctlz", "cttz"]), type, value, "i1 true")
        return routine.select(routine.compare("eq", value, 0), other, count)
    amount = routine.binary("and", routine.value(type), (2 << type.bits.bit_length()) - 1)
    shifted = routine.binary(routine.dice.choice(["shl", "lshr", "ashr"]), value, amount)
    return routine.select(routine.compare("ult", amount, type.bits), shifted, other)


def selection(routine: Routine, type: Type) -> Value:
    if routine.dice.chance(30):
        a, b = _operands(routine, type)
        relation = routine.compare(routine.dice.choice(INTEGER_RELATIONS), a, b)
        choices = [a, b, routine.binary("sub", a, b), routine.binary("sub", b, a), splat(type, 0), splat(type, -1)]
        return routine.select(relation, *routine.dice.sample(choices, 2))
    return routine.select(routine.value(BIT), _second(routine, type), _second(routine, type))


def three_way(routine: Routine, type: Type) -> Value:
    order = routine.intrinsic(routine.dice.choice(["scmp", "ucmp"]), routine.dice.choice([WORD, Type(0, 2)]),
                              *_operands(routine, routine.integer_type()))
    return routine.resize(order, type.bits, True)


def comparison(routine: Routine, type: Type) -> Value:
    dice, source = routine.dice, routine.integer_type()
    if dice.chance(35):  # as likely to hold as not, whatever the data
        bit = routine.binary("and", routine.value(source), 1 << dice.choice([0, dice.randrange(source.bits)]))
        return routine.compare(dice.choice(["eq", "ne"]), bit, 0)
    a, b = _operands(routine, source)
    if dice.chance(25):
        a = routine.binary(dice.choice(["sub", "add", "and", "or"]), a, b)
        b = dice.choice([b, splat(source, 0), splat(source, 0), splat(source, -1)])
        routine.visible.append(a)
    return routine.compare(dice.choice(INTEGER_RELATIONS), a, b)
