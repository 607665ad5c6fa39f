"""IR that is large in one way. Each function gives a module whose size is in proportion to `scale`."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

OPERATIONS = ("add", "xor", "mul", "sub", "or")


def _function(name: str, lines: list[str]) -> str:
    return "\n".join([f"define i32 @{name}(ptr %p, ptr noalias %q, i32 %n) nounwind {{", "entry:", *lines, "}\n"])


def _load(name: str, index: object, base: str = "%p") -> list[str]:
    return [f"%{name}.at = getelementptr i32, ptr {base}, i32 {index}", f"%{name} = load i32, ptr %{name}.at"]


def _store(value: str, index: object, base: str = "%q") -> list[str]:
    return [f"%{value}.to = getelementptr i32, ptr {base}, i32 {index}", f"store i32 %{value}, ptr %{value}.to"]


def _loop(name: str, before: str, start: str, factor: int) -> list[str]:
    """Leaves a sum in %NAME.next, and ends in the block NAME.end."""
    return [f"br label %{name}", f"{name}:", f"%{name}.i = phi i32 [0, %{before}], [%{name}.j, %{name}]",
            f"%{name}.sum = phi i32 [{start}, %{before}], [%{name}.next, %{name}]", *_load(f"{name}.x", f"%{name}.i"),
            f"%{name}.y = mul i32 %{name}.x, {factor}", *_store(f"{name}.y", f"%{name}.i"),
            f"%{name}.next = add i32 %{name}.sum, %{name}.y", f"%{name}.j = add nuw i32 %{name}.i, 1",
            f"%{name}.done = icmp eq i32 %{name}.j, %n", f"br i1 %{name}.done, label %{name}.end, label %{name}",
            f"{name}.end:"]


def _mixing(count: int, random: Random) -> list[str]:
    """Straight code that leaves its result in the last %vN."""
    lines = _load("v0", 0)
    for at in range(1, count + 1):
        lines += _load(f"x{at}", random.randrange(200))
        lines += [f"%y{at} = {random.choice(OPERATIONS)} i32 %x{at}, %v{max(at - random.randint(2, 9), 0)}",
                  f"%v{at} = {random.choice(OPERATIONS)} i32 %v{at - 1}, %y{at}"]
        lines += _store(f"v{at}", random.randrange(200), "%p") * (at % 3 == 0)
    return lines


def functions(scale: int) -> str:
    random = Random(1)
    return "".join(_function(f"f{at}", _mixing(6, random) + _loop("loop", "entry", "%v6", at + 3)
                             + ["ret i32 %loop.next"]) for at in range(200 * scale))


def block(scale: int) -> str:
    return _function("f", _mixing(2000 * scale, Random(1)) + [f"ret i32 %v{2000 * scale}"])


def blocks(scale: int) -> str:
    """Diamonds in a row. Every other one calls, and so stays a branch."""
    lines, count = ["br label %b0", "b0:", *_load("v0", 0)], 600 * scale
    for at in range(count):
        lines += [f"%c{at} = icmp slt i32 %v{at}, %n", f"br i1 %c{at}, label %t{at}, label %e{at}",
                  f"t{at}:", *_load(f"x{at}", at % 100), f"br label %b{at + 1}", f"e{at}:",
                  f"%y{at} = " + (f"call i32 @g(i32 %v{at})" if at % 2 else f"mul i32 %v{at}, {at}"),
                  f"br label %b{at + 1}", f"b{at + 1}:", f"%v{at + 1} = phi i32 [%x{at}, %t{at}], [%y{at}, %e{at}]",
                  *_store(f"v{at + 1}", at % 100)]
    return "declare i32 @g(i32)\n" + _function("f", lines + [f"ret i32 %v{count}"])


def loops(scale: int) -> str:
    lines, count = _loop("l0", "entry", "0", 3), 200 * scale
    for at in range(1, count):
        lines += _loop(f"l{at}", f"l{at - 1}.end", f"%l{at - 1}.next", at + 3)
    return _function("f", lines + [f"ret i32 %l{count - 1}.next"])


def switch(scale: int) -> str:
    """Dense runs of cases, with gaps between."""
    cases = [at + at // 40 * 1000 for at in range(1500 * scale)]
    lines = ["switch i32 %n, label %end [" + " ".join(f"i32 {case}, label %c{case}" for case in cases) + "]"]
    for case in cases:
        lines += [f"c{case}:", *_load(f"x{case}", case % 90), f"%y{case} = xor i32 %x{case}, {case}", "br label %end"]
    inputs = ", ".join(f"[%y{case}, %c{case}]" for case in cases)
    return _function("f", lines + ["end:", f"%v = phi i32 [0, %entry], {inputs}", "ret i32 %v"])


def table(scale: int) -> str:
    """One dense switch, whose cases fall through."""
    cases = range(1500 * scale)
    lines = ["switch i32 %n, label %end [" + " ".join(f"i32 {case}, label %c{case}" for case in cases) + "]"]
    for case in cases:
        lines += [f"c{case}:", f"%x{case} = phi i32 [%n, %entry]" + f", [%y{case - 1}, %c{case - 1}]" * (case > 0),
                  f"%y{case} = call i32 @g(i32 %x{case})", f"br label %c{case + 1}"]
    lines += [f"c{len(cases)}:", "br label %end", "end:", "ret i32 0"]
    return "declare i32 @g(i32)\n" + _function("f", lines)


def nest(scale: int) -> str:
    lines, depth = [], 40 * scale
    for at in range(depth):
        lines += [f"br label %h{at}", f"h{at}:",
                  f"%i{at} = phi i32 [0, %{f'h{at - 1}' if at else 'entry'}], [%j{at}, %l{at}]",
                  *_load(f"x{at}", f"%i{at}"), *_store(f"x{at}", at)]
    lines += [f"br label %l{depth - 1}"]
    for at in reversed(range(depth)):
        lines += [f"l{at}:", f"%j{at} = add nuw i32 %i{at}, 1", f"%d{at} = icmp eq i32 %j{at}, %n",
                  f"br i1 %d{at}, label %{f'l{at - 1}' if at else 'end'}, label %h{at}"]
    return _function("f", lines + ["end:", "ret i32 0"])


def initialiser(scale: int) -> str:
    count = 20000 * scale
    rows = ", ".join(f"%row {{i32 {at}, i16 {at % 999}, ptr @table}}" for at in range(count))
    return f"%row = type {{i32, i16, ptr}}\n@table = constant [{count} x %row] [{rows}]\n"


def live_values(scale: int) -> str:
    """All are loaded before a loop and a call, and summed after them."""
    lines, count = [], 1000 * scale
    for at in range(count):
        lines += _load(f"x{at}", at)
    lines += _loop("loop", "entry", "0", 3) + ["%v0 = call i32 @g(i32 %loop.next)"]
    lines += [f"%v{at + 1} = {OPERATIONS[at % 4]} i32 %v{at}, %x{at * 7 % count}" for at in range(count)]
    return "declare i32 @g(i32)\n" + _function("f", lines + [f"ret i32 %v{count}"])


def lane_sums(scale: int) -> str:
    lines, count = ["%v0 = add i32 %n, 1"], 1000 * scale
    for at in range(count):
        lines += [f"%x{at} = load volatile <4 x i32>, ptr %p",
                  f"%y{at} = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %x{at})",
                  f"%v{at + 1} = add i32 %y{at}, %v{at}"]
    return _function("f", lines + [f"ret i32 %v{count}"])


def empty_blocks(scale: int) -> str:
    count = 5000 * scale
    return _function("f", [f"br label %b{at}\nb{at}:" for at in range(count)] + ["ret i32 0"])


SHAPES: dict[str, Callable[[int], str]] = {shape.__name__: shape for shape in (
    functions, block, blocks, loops, switch, table, nest, initialiser, live_values, lane_sums, empty_blocks)}
