"""Writes loops with counters of many shapes, and a table of what each must return. counter_table.c runs it.

Usage: counter_ir.py SEED LOOPS. A model runs every trial first, and drops those that wrap against a flag or take long.
"""

from __future__ import annotations

import operator
import random
import sys
from dataclasses import dataclass

MOST_TRIPS, TRIALS, ATTEMPTS = 260, 20, 40
RELATIONS = {"eq": operator.eq, "ne": operator.ne, "lt": operator.lt, "le": operator.le, "gt": operator.gt,
             "ge": operator.ge}
NEGATED = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}
MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}


def unsigned(value: int, width: int) -> int:
    return value % (1 << width)


def signed(value: int, width: int) -> int:
    return unsigned(value + (1 << width - 1), width) - (1 << width - 1)


def edge_value(rng: random.Random, width: int) -> int:
    edge = rng.choice([0, 0, 1 << width - 1, 1 << 31, -1 << 31, 1 << 32])
    return edge + rng.choice([0, 0, -1, 1, rng.randint(-9, 9)])


@dataclass
class Bound:
    """The start or the limit: a constant, or an argument's low bits, extended."""

    constant: int | None
    bits: int
    extension: str

    def value(self, argument: int) -> int:
        if self.constant is not None:
            return self.constant
        return (signed if self.extension == "sext" else unsigned)(argument, self.bits)

    def define(self, name: str, width: int) -> tuple[str, str]:
        """Its instructions and its operand."""
        if self.constant is not None:
            return "", str(signed(self.constant, width))
        return (convert(f"%{name}.low", f"%{name}.argument", 64, self.bits)
                + convert(f"%{name}", f"%{name}.low", self.bits, width, self.extension)), f"%{name}"


def convert(result: str, source: str, before: int, after: int, extension: str = "zext") -> str:
    opcode = "bitcast" if before == after else "trunc" if before > after else extension
    return f"  {result} = {opcode} i{before} {source} to i{after}\n"


class Loop:
    """It goes on while `counter relation limit`."""

    def __init__(self, rng: random.Random):
        self.width = width = rng.choice([8, 16, 24, 32, 32, 32, 40, 64, 64])
        large = [1 << width - 3, (1 << width - 2) + 1, (1 << width - 1) - 1, 1 << width - 1, 1 << min(width - 4, 28)]
        self.step = signed(rng.choice([1, -1]) * rng.choice([1, 1, 1, 1, 2, 3, 4, 7, rng.choice(large)]), width)
        towards = ["lt", "le"] if self.step > 0 else ["gt", "ge"]
        self.relation = rng.choice(towards * 4 + ["ne"] * 5 + list(RELATIONS))
        self.is_signed, self.is_mirrored, self.is_negated, self.has_guard, self.has_early_exit, self.stores = (
            rng.random() < 0.5 for _ in range(6))
        self.tests_next = rng.random() < 0.75
        self.flags = rng.choice(["", "", "nsw", "nsw"] + ["nuw", "nuw nsw"] * (self.step > 0))
        bits, extension = min(width, rng.choice([8, 32, 32, 64])), rng.choice(["zext", "sext"])
        self.start, self.limit = (
            Bound(edge_value(rng, width) if rng.random() < 0.3 else None, bits, extension) for _ in range(2))

    def holds(self, value: int, limit: int) -> bool:
        read = signed if self.is_signed else unsigned
        return RELATIONS[self.relation](read(value, self.width), read(limit, self.width))

    def wraps(self, value: int) -> bool:
        return any(flag in self.flags and read(value, self.width) + self.step != read(value + self.step, self.width)
                   for flag, read in (("nsw", signed), ("nuw", unsigned)))

    def run(self, start: int, limit: int, last_trip: int) -> int | None:
        value, limit, total = self.start.value(start), self.limit.value(limit), 1
        if self.has_guard and not self.holds(value, limit):
            return 0
        for trip in range(MOST_TRIPS):
            total = unsigned(total * 3 + unsigned(value, self.width), 32)
            if self.has_early_exit and trip == last_trip:
                return total
            wraps = self.wraps(value)
            if not (wraps and self.tests_next) and not self.holds(value + self.step * self.tests_next, limit):
                return total
            if wraps:
                return None
            value += self.step
        return None

    def trials(self, rng: random.Random) -> list[tuple[int, int, int, int]]:
        found = {}
        for _ in range(ATTEMPTS):
            start, limit = (bound.value(edge_value(rng, rng.choice([bound.bits, self.width])))
                            for bound in (self.start, self.limit))
            distance = self.step * rng.choice([0, 1, 2, 3, rng.randint(4, 20)]) + rng.choice([0, 0, 1, -1])
            start, limit = rng.choice([(start, limit), (start, start + distance), (limit - distance, limit)])
            last_trip = rng.choice([0, 5, 25, 25])
            result = self.run(start, limit, last_trip)
            if result is not None:
                found[self.start.value(start), self.limit.value(limit)] = (start, limit, last_trip, result)
            if len(found) == TRIALS:
                break
        return list(found.values())

    def branch(self, name: str, value: str, limit: str) -> str:
        relation, targets, operands = self.relation, ["%loop", "%done"], [value, limit]
        if self.is_negated:
            relation, targets = NEGATED[relation], targets[::-1]
        if self.is_mirrored:
            relation, operands = MIRRORED[relation], operands[::-1]
        sign = "" if relation in ("eq", "ne") else "s" if self.is_signed else "u"
        return (f"  {name} = icmp {sign}{relation} i{self.width} {', '.join(operands)}\n"
                f"  br i1 {name}, label {targets[0]}, label {targets[1]}\n")

    def text(self, name: str) -> str:
        (start_code, start), (limit_code, limit) = (self.start.define("start", self.width),
                                                    self.limit.define("limit", self.width))
        return "".join([
            f"define i32 @{name}(i64 %start.argument, i64 %limit.argument, i32 %last) {{\nentry:\n",
            start_code, limit_code,
            self.branch("%enters", start, limit) if self.has_guard else "  br label %loop\n",
            f"loop:\n  %counter = phi i{self.width} [ {start}, %entry ], [ %next, %latch ]\n",
            "  %trip = phi i32 [ 0, %entry ], [ %trip.next, %latch ]\n",
            "  %sum = phi i32 [ 1, %entry ], [ %total, %latch ]\n",
            convert("%word", "%counter", self.width, 32),
            "  %scaled = mul i32 %sum, 3\n  %total = add i32 %scaled, %word\n",
            "  %place = getelementptr inbounds i32, ptr @trace, i32 %trip\n"
            "  store i32 %total, ptr %place\n" * self.stores,
            "  %stops = icmp eq i32 %trip, %last\n  br i1 %stops, label %done, label %latch\n"
            if self.has_early_exit else "  br label %latch\n",
            f"latch:\n  %next = add {self.flags} i{self.width} %counter, {self.step}\n",
            "  %trip.next = add i32 %trip, 1\n",
            self.branch("%repeats", "%next" if self.tests_next else "%counter", limit),
            "done:\n  %result = phi i32 [ %total, %latch ]",
            ", [ 0, %entry ]" * self.has_guard, ", [ %total, %loop ]" * self.has_early_exit,
            "\n  ret i32 %result\n}\n"])


def main() -> None:
    rng, rows = random.Random(int(sys.argv[1])), []
    for number in range(int(sys.argv[2])):
        loop = Loop(rng)
        print(loop.text(f"loop_{number:x}"))
        rows += [f"%Trial {{ i64 {signed(start, 64)}, i64 {signed(limit, 64)}, ptr @loop_{number:x}, i32 {number}, "
                 f"i32 {last_trip}, i32 {signed(result, 32)} }}"
                 for start, limit, last_trip, result in loop.trials(rng)]
    print("%Trial = type { i64, i64, ptr, i32, i32, i32 }")
    print(f"@trace = global [{MOST_TRIPS} x i32] zeroinitializer\n@trial_count = constant i32 {len(rows)}")
    print(f"@trials = constant [{len(rows)} x %Trial] [\n  " + ",\n  ".join(rows) + "], align 8")


if __name__ == "__main__":
    main()
