"""Operations that work lane by lane. Each function gives a value of the type that it is asked for."""

from __future__ import annotations

from vector_generator import memory
from vector_generator.function import FLOAT_NAMES, Function, Type, Value, constants, splat

INTEGER_RELATIONS = "eq ne slt sle sgt sge ult ule ugt uge".split()
FLOAT_RELATIONS = "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno".split()
ROUNDINGS = "floor ceil trunc round roundeven rint nearbyint".split()
WIDTHS = {8: 10, 16: 10, 32: 10, 64: 3, 7: 1, 12: 1, 24: 1, 33: 1}


def other_width(function: Function, type: Type, widths: dict[int, int], is_float: bool = False) -> Type:
    """A type of as many lanes that is not too large."""
    types = {Type(type.lanes, bits, is_float): weight for bits, weight in widths.items()}
    return function.dice.weighted({other: weight for other, weight in types.items()
                                   if function.fits(other) or other.bits == min(widths)})


def second(function: Function, type: Type) -> Value:
    """Often a scalar or a constant, for which targets have forms of their own."""
    make = function.dice.weighted({Function.value: 6, memory.broadcast: 2, memory.constant: 2})
    return make(function, type)


def _operands(function: Function, type: Type) -> list[Value]:
    pair = [function.value(type), second(function, type)]
    return pair[::-1] if function.dice.chance(20) else pair


def binary(function: Function, type: Type) -> Value:
    return function.binary(function.dice.choice("add add sub sub mul mul and or xor".split()),
                           *_operands(function, type))


def logic(function: Function, type: Type) -> Value:
    a, b = function.value(type), function.value(type)
    b = function.binary("xor", b, -1) if function.dice.chance(40) else b
    return function.binary(function.dice.choice(["and", "or", "xor"]), a, b)


def division(function: Function, type: Type) -> Value:
    limit = (1 << type.bits - 1) - 1
    divisor = splat(type, function.dice.choice([2, 3, 4, 7, 10, 16, limit]))
    if function.dice.chance(40):
        divisor = function.binary("or", function.binary("and", function.value(type), limit), 1)
    return function.binary(function.dice.choice(["sdiv", "udiv", "srem", "urem"]), function.value(type), divisor)


def shift(function: Function, type: Type) -> Value:
    dice, limit = function.dice, (1 << type.bits.bit_length() - 1) - 1
    match dice.randrange(5):
        case 0:
            amount = function.binary("and", function.value(type), limit)
        case 1:
            amount = function.broadcast(function.binary("and", memory.load(function, type.element), limit), type.lanes)
        case 2:
            amount = constants(type, [dice.randrange(type.bits) for _ in range(type.lanes)])
        case _:
            amount = splat(type, dice.choice([1, type.bits - 1, type.bits // 2, dice.randrange(type.bits)]))
    if dice.chance(8):
        return function.intrinsic(dice.choice(["sshl.sat", "ushl.sat"]), type, function.value(type), amount)
    return function.binary(dice.choice(["shl", "lshr", "ashr"]), function.value(type), amount)


def extreme_or_saturated(function: Function, type: Type) -> Value:
    name = function.dice.choice("su") + function.dice.choice(["min", "max", "add.sat", "sub.sat"])
    return function.intrinsic(name, type, *_operands(function, type))


def unary(function: Function, type: Type) -> Value:
    value = function.value(type)
    name = function.dice.choice("abs abs ctlz cttz ctpop bitreverse negate".split() + ["bswap"] * (type.bits % 16 == 0))
    if name == "negate":
        return function.binary("sub", splat(type, 0), value)
    return function.intrinsic(name, type, value, *["i1 false"] * (name in ("abs", "ctlz", "cttz")))


def funnel_shift(function: Function, type: Type) -> Value:
    high = function.value(type)
    low = high if function.dice.chance(50) else function.value(type)
    return function.intrinsic(function.dice.choice(["fshl", "fshr"]), type, high, low, second(function, type))


def resize(function: Function, type: Type) -> Value:
    source = other_width(function, type, {bits: weight for bits, weight in (WIDTHS | {1: 4}).items()
                                          if bits != type.bits})
    return function.resize(function.value(source), type.bits, function.dice.chance(50))


def _float_type(function: Function, type: Type) -> Type:
    return other_width(function, type, {16: 4, 32: 5, 64: 1}, is_float=True)


def float_to_integer(function: Function, type: Type) -> Value:
    source, operation = _float_type(function, type), function.dice.choice(["fptosi", "fptoui"])
    if type.bits < 8 or function.dice.chance(40):
        return function.intrinsic(f"{operation}.sat", type, function.value(source))
    value = memory.tame_load(function, source)
    if type.bits >= 16 and function.dice.chance(40):
        value = function.binary("fmul", value, 1 << function.dice.randint(1, 8))  # to fixed point
    value = function.intrinsic("fabs", source, value) if operation == "fptoui" else value
    return function.cast(operation, value, type)


def integer_to_float(function: Function, type: Type) -> Value:
    source = function.value(other_width(function, type, {1: 1, 8: 3, 12: 1, 16: 6, 32: 6, 64: 1}))
    value = function.cast(function.dice.choice(["sitofp", "uitofp"]), source, type)
    return function.binary("fmul", value, 2 ** -function.dice.randint(1, 6)) if function.dice.chance(30) else value


def float_resize(function: Function, type: Type) -> Value:
    source = _float_type(function, type)
    return function.cast("fpext" if source.bits < type.bits else "fptrunc", function.value(source), type)


def _factor(function: Function, type: Type) -> Value:
    """An input, so that products come nowhere near the denormals that MVE flushes."""
    return function.dice.weighted({memory.load: 6, memory.broadcast: 2, memory.constant: 1})(function, type)


def float_binary(function: Function, type: Type) -> Value:
    operation = function.dice.choice("fadd fadd fsub fsub fmul fmul fmul fdiv".split())
    if operation in ("fadd", "fsub"):
        return function.binary(operation, *_operands(function, type))
    return function.binary(operation, function.value(type), _factor(function, type))


def fused(function: Function, type: Type) -> Value:
    if type.bits != 32 and not function.can_round:
        return float_binary(function, type)
    a, b = function.value(type), _factor(function, type)
    a = function.emit(type, f"fneg {a}") if function.dice.chance(30) else a
    return function.intrinsic("fma", type, a, b, second(function, type))


def float_unary(function: Function, type: Type) -> Value:
    name = function.dice.choice(["fneg", "fneg", "fabs", "fabs", *ROUNDINGS * function.can_round, "sqrt"])
    value = function.value(type)
    return function.emit(type, f"fneg {value}") if name == "fneg" else function.intrinsic(name, type, value)


def copy_sign(function: Function, type: Type) -> Value:
    return function.intrinsic("copysign", type, function.value(type),
                              memory.without_nans(function, function.value(type)))


def float_extreme(function: Function, type: Type) -> Value:
    """Adding zero hides which of two zeros was chosen."""
    operands = _operands(function, type)
    if function.dice.chance(25):
        operands = [function.intrinsic("fabs", type, operand) for operand in operands]
    name = function.dice.choice(["minnum", "maxnum", "minnum", "maxnum", "minimum", "maximum"])
    return function.binary("fadd", function.intrinsic(name, type, *operands), 0)


def comparison(function: Function, type: Type) -> Value:
    source = _float_type(function, type) if function.dice.chance(20) else other_width(function, type, WIDTHS)
    relation = function.dice.choice(FLOAT_RELATIONS if source.is_float else INTEGER_RELATIONS)
    if function.dice.chance(20):
        return function.compare(relation, function.value(source), 0)
    return function.compare(relation, *_operands(function, source))


def selection(function: Function, type: Type) -> Value:
    condition = function.value(type.mask) if function.dice.chance(85) else memory.load(function, Type(0, 1))
    return function.select(condition, *_operands(function, type))


def predicated(function: Function, type: Type) -> Value:
    """An operation whose inactive lanes keep one of its operands."""
    mask, (a, b) = function.value(type.mask), _operands(function, type)
    operation = function.dice.choice(["fadd", "fsub"] if type.is_float else "add sub mul and or xor".split())
    return function.select(mask, function.binary(operation, a, b), function.dice.choice([a, b]))


def bitcast(function: Function, type: Type) -> Value:
    """Never to floats, which could then be denormal."""
    total = type.lanes * type.bits
    sources = [Type(total // bits, bits) for bits in (1, 8, 16, 32, 64) if total % bits == 0 and bits != type.bits]
    sources += [Type(total // bits, bits, True) for bits in FLOAT_NAMES if total % bits == 0 and type.bits >= 8]
    sources = [source for source in sources if function.fits(source) and type.bits in (1, 8, 16, 32, 64)]
    if total <= 64 and (not sources or function.dice.chance(50)):
        return function.cast("bitcast", memory.load(function, Type(0, total)), type)
    if not sources:
        return function.value(type)
    return function.cast("bitcast", memory.without_nans(function, function.value(function.dice.choice(sources))), type)
