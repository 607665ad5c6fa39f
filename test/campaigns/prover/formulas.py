"""Integers with no bounds, each either known or a formula. Known ones fold, so the same code also just computes.

A formula has the least and the greatest value that it can take, from which smt.py picks widths. Equal formulas are one
object. The operations are those of support/numbers.h.
"""

from __future__ import annotations

from typing import Callable, Union

MOST_FORMULAS = 100_000
GREATEST_SHIFT = 127


class TooLarge(Exception):
    pass


class Formula:
    __slots__ = ("op", "inputs", "low", "high")

    def __init__(self, op: str, inputs: tuple[Number, ...], low: int, high: int) -> None:
        self.op, self.inputs, self.low, self.high = op, inputs, low, high


Number = Union[int, Formula]
_made: dict[tuple[str, tuple[Number, ...]], Formula] = {}


def forget_formulas() -> None:
    _made.clear()


def formula(op: str, inputs: tuple[Number, ...], low: int, high: int) -> Number:
    """An op that starts with $ is a variable, or an unknown function of its inputs."""
    if low == high:
        return low
    if len(_made) > MOST_FORMULAS:
        raise TooLarge
    return _made.get((op, inputs)) or _made.setdefault((op, inputs), Formula(op, inputs, low, high))


def bounds(value: Number) -> tuple[int, int]:
    return (value, value) if isinstance(value, int) else (value.low, value.high)


def signed_width(*values: Number) -> int:
    return 1 + max((~end if end < 0 else end).bit_length() for value in values for end in bounds(value))


def _commuting(op: str, first: Number, second: Number, low: int, high: int) -> Number:
    swaps = isinstance(first, int) or (op, (second, first)) in _made
    return formula(op, (second, first) if swaps else (first, second), low, high)


def _corners(operation: Callable[[int, int], int], first: Number, second: Number) -> tuple[int, int]:
    corners = [operation(one, other) for one in bounds(first) for other in bounds(second)]
    return min(corners), max(corners)


def add(first: Number, second: Number) -> Number:
    if isinstance(first, int) and isinstance(second, int):
        return first + second
    if first == 0 or second == 0:
        return second if first == 0 else first
    return _commuting("add", first, second, *_corners(int.__add__, first, second))


def sub(first: Number, second: Number) -> Number:
    if isinstance(second, int):
        return add(first, -second)
    return 0 if first is second else formula("sub", (first, second), *_corners(int.__sub__, first, second))


def mul(first: Number, second: Number) -> Number:
    if isinstance(first, int) and isinstance(second, int):
        return first * second
    if first == 1 or second == 1:
        return second if first == 1 else first
    return _commuting("mul", first, second, *_corners(int.__mul__, first, second))


def div(first: Number, second: Number) -> Number:
    if isinstance(first, int) and isinstance(second, int):
        return abs(first) // abs(second) * (1 if (first < 0) == (second < 0) else -1) if second else 0
    most = max(abs(end) for end in bounds(first))
    return choose(second, formula("div", (first, second), -most * (min(bounds(first) + bounds(second)) < 0), most), 0)


def rem(first: Number, second: Number) -> Number:
    if isinstance(first, int) and isinstance(second, int):
        return first - div(first, second) * second if second else 0  # type: ignore[operator]
    most = max(abs(end) for end in bounds(second))
    return choose(second, formula("rem", (first, second), -most * (bounds(first)[0] < 0), most), 0)


def _bitwise(op: str, first: Number, second: Number) -> Number:
    limit = 1 << signed_width(first, second) - 1
    naturals = [high for low, high in map(bounds, (first, second)) if low >= 0]
    if op == "and" and naturals:
        return _commuting(op, first, second, 0, min(naturals))
    return _commuting(op, first, second, 0 if len(naturals) == 2 else -limit, limit - 1)


def _masked(value: Formula, mask: int) -> Number:
    if mask == -1 or (mask & mask + 1 == 0 and 0 <= value.low and value.high <= mask):
        return value
    if value.op == "and" and isinstance(value.inputs[1], int):
        return and_(value.inputs[0], value.inputs[1] & mask)
    if value.op == "signed" and 0 <= mask <= 2 * value.high + 1:
        return and_(value.inputs[0], mask)
    return _bitwise("and", value, mask)


def and_(first: Number, second: Number) -> Number:
    if isinstance(second, int):
        return first & second if isinstance(first, int) else _masked(first, second)
    if isinstance(first, int):
        return _masked(second, first)
    return first if first is second else _bitwise("and", first, second)


def or_(first: Number, second: Number) -> Number:
    if isinstance(first, int) and isinstance(second, int):
        return first | second
    return second if first == 0 else first if second == 0 or first is second else _bitwise("or", first, second)


def xor(first: Number, second: Number) -> Number:
    if isinstance(first, int) and isinstance(second, int):
        return first ^ second
    return second if first == 0 else first if second == 0 else _bitwise("xor", first, second)


def shl(value: Number, amount: Number) -> Number:
    if isinstance(value, int) and isinstance(amount, int):
        return value << max(amount, 0) if amount <= GREATEST_SHIFT else 0
    within = minimum(maximum(amount, 0), GREATEST_SHIFT)
    moved = value if within == 0 else formula("shl", (value, within), *_corners(int.__lshift__, value, within))
    return choose(le(amount, GREATEST_SHIFT), moved, 0)


def shr(value: Number, amount: Number) -> Number:
    if isinstance(value, int) and isinstance(amount, int):
        return value >> min(max(amount, 0), value.bit_length())
    amount = minimum(maximum(amount, 0), signed_width(value))
    return value if amount == 0 else formula("shr", (value, amount), *_corners(int.__rshift__, value, amount))


def lt(first: Number, second: Number) -> Number:
    if isinstance(first, int) and isinstance(second, int):
        return int(first < second)
    (least, greatest), (low, high) = bounds(first), bounds(second)
    return formula("lt", (first, second), int(greatest < low), int(least < high))


def le(first: Number, second: Number) -> Number:
    if isinstance(first, int) and isinstance(second, int):
        return int(first <= second)
    return not_(lt(second, first))


def eq(first: Number, second: Number) -> Number:
    if isinstance(first, int) and isinstance(second, int):
        return int(first == second)
    (least, greatest), (low, high) = bounds(first), bounds(second)
    return 1 if first == second else _commuting("eq", first, second, 0, int(least <= high and low <= greatest))


def not_(value: Number) -> Number:
    return eq(value, 0)


def choose(condition: Number, chosen: Number, other: Number) -> Number:
    if isinstance(condition, int) or chosen == other:
        return chosen if condition else other
    ends = bounds(chosen) + bounds(other)
    is_size = condition is lt(other, 0) and chosen is sub(0, other)
    return formula("ite", (condition, chosen, other), 0 if is_size else min(ends), max(ends))


def all_of(*truths: Number) -> Number:
    rest: Number = 1
    for truth in reversed(truths):
        rest = choose(truth, rest, 0)
    return rest


def _extreme(first: Number, second: Number, is_first: Number, pick: Callable[[int, int], int]) -> Number:
    if isinstance(is_first, int):
        return first if is_first else second
    return formula("ite", (is_first, first, second), *map(pick, bounds(first), bounds(second)))


def minimum(first: Number, second: Number) -> Number:
    if isinstance(first, int) and isinstance(second, int):
        return min(first, second)
    return _extreme(first, second, le(first, second), min)


def maximum(first: Number, second: Number) -> Number:
    if isinstance(first, int) and isinstance(second, int):
        return max(first, second)
    return _extreme(first, second, le(second, first), max)


def unsigned(value: Number, bits: Number) -> Number:
    return and_(value, (1 << bits) - 1 if isinstance(bits, int) and bits >= 0 else sub(shl(1, bits), 1))


def signed(value: Number, bits: Number) -> Number:
    sign = shl(1, sub(bits, 1))
    if isinstance(value, int) or not isinstance(sign, int):
        return sub(xor(unsigned(value, bits), sign), sign)
    if value.op == "and" and value.inputs[1] == 2 * sign - 1:
        return signed(value.inputs[0], bits)
    return value if -sign <= value.low and value.high < sign else formula("signed", (value, bits), -sign, sign - 1)


def bit_length(value: Number) -> Number:
    """Of a negative number, it is the width of those that the compiler computes with."""
    length = value.bit_length() if isinstance(value, int) else formula("length", (value,), 0, signed_width(value))
    return choose(lt(value, 0), GREATEST_SHIFT + 1, length)


OPERATIONS: dict[str, Callable[..., Number]] = {
    "add": add, "sub": sub, "mul": mul, "div": div, "rem": rem, "and": and_, "or": or_, "xor": xor, "shl": shl,
    "shr": shr, "lt": lt, "le": le, "eq": eq, "min": minimum, "max": maximum, "signed": signed, "unsigned": unsigned,
    "bit_length": bit_length}
