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


def _diamonds(count: int) -> str:
    """Diamonds in a row. Every other one calls, and so stays a branch."""
    lines = ["br label %b0", "b0:", *_load("v0", 0)]
    for at in range(count):
        lines += [f"%c{at} = icmp slt i32 %v{at}, %n", f"br i1 %c{at}, label %t{at}, label %e{at}",
                  f"t{at}:", *_load(f"x{at}", at % 100), f"br label %b{at + 1}", f"e{at}:",
                  f"%y{at} = " + (f"call i32 @g(i32 %v{at})" if at % 2 else f"mul i32 %v{at}, {at}"),
                  f"br label %b{at + 1}", f"b{at + 1}:", f"%v{at + 1} = phi i32 [%x{at}, %t{at}], [%y{at}, %e{at}]",
                  *_store(f"v{at + 1}", at % 100)]
    return "declare i32 @g(i32)\n" + _function("f", lines + [f"ret i32 %v{count}"])


def blocks(scale: int) -> str:
    return _diamonds(600 * scale)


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


def masked_loops(scale: int) -> str:
    """Loops that mask their last trip, as a vectoriser leaves them."""
    lines, count, lanes = ["br label %l0.start"], 150 * scale, "<4 x i32>"
    for at in range(count):
        name = f"l{at}"
        lines += [f"{name}.start:", f"%{name}.up = add i32 %n, 3", f"%{name}.all = and i32 %{name}.up, -4",
                  f"br label %{name}", f"{name}:", f"%{name}.i = phi i32 [0, %{name}.start], [%{name}.j, %{name}]",
                  f"%{name}.on = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 %{name}.i, i32 %n)",
                  f"%{name}.at = getelementptr inbounds i32, ptr %q, i32 %{name}.i",
                  f"%{name}.x = call {lanes} @llvm.masked.load(ptr align 4 %{name}.at, <4 x i1> %{name}.on, "
                  f"{lanes} poison)", f"%{name}.y = mul {lanes} %{name}.x, %{name}.x",
                  f"call void @llvm.masked.store({lanes} %{name}.y, ptr align 4 %{name}.at, <4 x i1> %{name}.on)",
                  f"%{name}.j = add nuw i32 %{name}.i, 4", f"%{name}.done = icmp eq i32 %{name}.j, %{name}.all",
                  f"br i1 %{name}.done, label %l{at + 1}.start, label %{name}"]
    return _function("f", lines + [f"l{count}.start:", "ret i32 0"])


def variables(scale: int) -> str:
    """With debug information. Each is given a value, and all stay in scope."""
    count, lines = 200 * scale, ["%v0 = add i32 %n, 1, !dbg !6"]
    notes = ["!llvm.dbg.cu = !{!0}", "!llvm.module.flags = !{!1}", '!1 = !{i32 2, !"Debug Info Version", i32 3}',
             "!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, isOptimized: true, "
             "emissionKind: FullDebug)", '!2 = !DIFile(filename: "f.c", directory: "")',
             '!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)', "!4 = !DISubroutineType(types: !{})",
             '!5 = distinct !DISubprogram(name: "f", file: !2, line: 1, type: !4, spFlags: DISPFlagDefinition, '
             "unit: !0)", "!6 = !DILocation(line: 1, scope: !5)"]
    for at in range(1, count + 1):
        place = f"!DILocation(line: {at + 1}, scope: !5)"
        notes += [f'!{at + 6} = !DILocalVariable(name: "v{at}", scope: !5, file: !2, line: {at + 1}, type: !3)']
        lines += [f"%c{at} = icmp slt i32 %v{at - 1}, %n", f"br i1 %c{at}, label %t{at}, label %b{at}", f"t{at}:",
                  f"store volatile i32 {at}, ptr %p", f"br label %b{at}", f"b{at}:",
                  f"%v{at} = call i32 @g(i32 %v{at - 1}), !dbg {place}",
                  f"#dbg_value(i32 %v{at}, !{at + 6}, !DIExpression(), {place})"]
    body = _function("f", lines + [f"ret i32 %v{count}"]).replace("nounwind", "nounwind !dbg !5")
    return "declare i32 @g(i32)\n" + body + "\n".join(notes)


def delay_line(scale: int) -> str:
    """A chain of phis, each of which takes the value of the one before. Nearly all are spilled."""
    count = 300 * scale
    lines = ["br label %loop", "loop:", "%i = phi i32 [0, %entry], [%j, %loop]"]
    lines += [f"%d{at + 1} = phi i32 [0, %entry], [%d{at}, %loop]" for at in range(count)]
    lines += [*_load("d0", "%i"), *_store(f"d{count}", "%i"), "%j = add nuw i32 %i, 1", "%done = icmp eq i32 %j, %n",
              "br i1 %done, label %end, label %loop"]
    return _function("f", lines + ["end:", "ret i32 0"])


def _counter(name: str, before: str, latch: str, step: int = 1) -> tuple[list[str], list[str]]:
    """The start of a loop over %NAME.i, and its end, which leads to the block NAME.end."""
    return ([f"br label %{name}", f"{name}:", f"%{name}.i = phi i32 [0, %{before}], [%{name}.j, %{latch}]"],
            [f"%{name}.j = add nuw i32 %{name}.i, {step}", f"%{name}.done = icmp eq i32 %{name}.j, 64",
             f"br i1 %{name}.done, label %{name}.end, label %{name}", f"{name}.end:"])


def plain_loops(scale: int) -> str:
    """For the vectoriser."""
    lines = _loop("l0", "entry", "0", 3)
    for at in range(1, 50 * scale):
        lines += _loop(f"l{at}", f"l{at - 1}.end", "0", at + 3)
    return _function("f", lines + ["ret i32 0"])


def filters(scale: int) -> str:
    """Nests of two loops, which may be jammed, interchanged or vectorised."""
    lines, before = [], "entry"
    for at in range(20 * scale):
        outer, inner = f"o{at}", f"i{at}"
        outer_start, outer_end = _counter(outer, before, f"{inner}.end")
        inner_start, inner_end = _counter(inner, outer, inner)
        lines += [*outer_start, *inner_start, f"%s{at} = phi i32 [{at}, %{outer}], [%t{at}, %{inner}]",
                  f"%k{at} = add nuw i32 %{outer}.i, %{inner}.i", *_load(f"x{at}", f"%k{at}"),
                  *_load(f"y{at}", f"%{inner}.i"), f"%z{at} = mul i32 %x{at}, %y{at}",
                  f"%t{at} = add i32 %s{at}, %z{at}", *inner_end, *_store(f"t{at}", f"%{outer}.i"), *outer_end]
        before = f"{outer}.end"
    return _function("f", lines + ["ret i32 0"])


def copied_loops(scale: int) -> str:
    """Loops that are unrolled four times, to be rolled again."""
    lines, before = [], "entry"
    for at in range(50 * scale):
        start, end = _counter(f"l{at}", before, f"l{at}", 4)
        lines += start
        for copy in (f"{at}.{number}" for number in range(4)):
            lines += [f"%k{copy} = add nuw i32 %l{at}.i, {copy[-1]}", *_load(f"x{copy}", f"%k{copy}"),
                      f"%y{copy} = xor i32 %x{copy}, {at + 1}", *_store(f"y{copy}", f"%k{copy}")]
        lines += end
        before = f"l{at}.end"
    return _function("f", lines + ["ret i32 0"])


def byte_stores(scale: int) -> str:
    """Neighbours that can be joined, of which every other one is overwritten."""
    lines = []
    for at in range(4000 * scale):
        lines += [f"%p{at} = getelementptr i8, ptr %q, i32 {at // 2}",
                  f"store i8 {at % 100}, ptr %p{at}, align {4 if at // 2 % 4 == 0 else 1}"]
    return _function("f", lines + ["ret i32 0"])


def products(scale: int) -> str:
    """One sum of products of halfwords, whose terms can be packed."""
    lines, count = ["%v0 = add i32 %n, 1"], 1000 * scale
    for at in range(count):
        for base in "pq":
            lines += [f"%{base}{at}.at = getelementptr i16, ptr %{base}, i32 {at}",
                      f"%{base}{at}.half = load i16, ptr %{base}{at}.at, align {2 if at % 4 else 8}",
                      f"%{base}{at} = sext i16 %{base}{at}.half to i32"]
        lines += [f"%y{at} = mul i32 %p{at}, %q{at}", f"%v{at + 1} = add i32 %v{at}, %y{at}"]
    return _function("f", lines + [f"ret i32 %v{count}"])


def repeats(scale: int) -> str:
    """Functions for size that have much in common, for the outliner."""
    return "".join(_function(f"f{at}", _mixing(8, Random(at % 20)) + [f"%r = xor i32 %v8, {at}", "ret i32 %r"])
                   for at in range(200 * scale)).replace("nounwind", "nounwind minsize optsize")


def validated(scale: int) -> str:
    return _diamonds(60 * scale)


SHAPES: dict[str, Callable[[int], str]] = {shape.__name__: shape for shape in (
    functions, block, blocks, loops, switch, table, nest, initialiser, live_values, lane_sums, empty_blocks,
    masked_loops, variables, delay_line, plain_loops, filters, copied_loops, byte_stores, products, repeats, validated)}
# What Lindy alone is given for a shape.
SHAPE_FLAGS = {"plain_loops": "-vectorize", "filters": "-vectorize", "validated": "-validate"}
