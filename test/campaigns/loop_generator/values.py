"""C expressions that know their range, so that signed arithmetic is used only where it cannot overflow."""

from __future__ import annotations

import operator
from dataclasses import dataclass


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    is_signed: bool = True
    is_real: bool = False

    @property
    def low(self) -> int:
        return -(1 << self.bits - 1) * self.is_signed

    @property
    def high(self) -> int:
        return (1 << self.bits - self.is_signed) - 1

    def holds(self, low: int, high: int) -> bool:
        return self.low <= low and high <= self.high

    def __str__(self) -> str:
        return self.name


def integer(bits: int, is_signed: bool) -> Type:
    return Type(f"{'' if is_signed else 'u'}int{bits}_t", bits, is_signed)


INT8, INT16, INT32, INT64 = (integer(bits, True) for bits in (8, 16, 32, 64))
UINT8, UINT16, UINT32, UINT64 = (integer(bits, False) for bits in (8, 16, 32, 64))
FLOAT, DOUBLE = Type("float", 32, is_real=True), Type("double", 64, is_real=True)
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul}


@dataclass(frozen=True)
class Value:
    """An integer expression with no side effects. Its text can be the operand of any operator."""

    text: str
    type: Type  # after promotion
    low: int
    high: int

    def __str__(self) -> str:
        return self.text


def any_value(text: str, type: Type) -> Value:
    return Value(text, type if type.bits >= 32 else INT32, type.low, type.high)


def constant(number: int) -> Value:
    type = INT32 if abs(number) <= INT32.high else INT64
    return Value(f"({number}{'ll' * (type == INT64)})" if number < 0 or type == INT64 else str(number),
                 type, number, number)


def cast(value: Value, type: Type) -> Value:
    if value.type == type:
        return value
    result = any_value(f"({type}){value}", type)
    return Value(result.text, result.type, value.low, value.high) if type.holds(value.low, value.high) else result


def common_type(a: Value, b: Value) -> Type:
    bits = max(a.type.bits, b.type.bits)
    return integer(bits, all(value.type.is_signed or value.type.bits < bits for value in (a, b)))


def arithmetic(a: Value, symbol: str, b: Value) -> Value:
    """One of + - * & | ^. It wraps in an unsigned type if it might overflow."""
    type = common_type(a, b)
    if symbol in _OPERATORS:
        corners = [_OPERATORS[symbol](x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
        if type.is_signed and type.holds(min(corners), max(corners)):
            return Value(f"({a} {symbol} {b})", type, min(corners), max(corners))
        type = integer(type.bits, False)
    return any_value(f"({cast(a, type)} {symbol} {cast(b, type)})", type)


def masked(value: Value, mask: int) -> Value:
    return Value(f"(int32_t)({value} & {mask})", INT32, 0, mask)


def shift_right(value: Value, amount: int) -> Value:
    return Value(f"({value} >> {amount})", value.type, value.low >> amount, value.high >> amount)


def shift(value: Value, symbol: str, amount: Value) -> Value:
    type = integer(value.type.bits, value.type.is_signed and symbol == ">>")
    return any_value(f"({cast(value, type)} {symbol} {masked(amount, type.bits - 1)})", type)


def select(condition: str, a: Value, b: Value) -> Value:
    type = common_type(a, b)
    a, b = cast(a, type), cast(b, type)
    return Value(f"({condition} ? {a} : {b})", type, min(a.low, b.low), max(a.high, b.high))


def saturate(value: Value, type: Type) -> Value:
    """Clamps a signed value to the range of a narrower type."""
    low, high = constant(type.low), constant(type.high)
    return cast(any_value(f"({value} < {low} ? {low} : {value} > {high} ? {high} : {value})", INT64), type)


def divide(a: Value, symbol: str, b: Value) -> Value:
    """By a positive divisor, so that it can neither trap nor overflow."""
    divisor = arithmetic(masked(b, 255), "+", constant(1))
    return any_value(f"({a} {symbol} {divisor})", a.type)
