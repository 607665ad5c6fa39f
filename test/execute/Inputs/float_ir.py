"""Writes a program that checks floating operations in every format against float_model.py.

It prints the name of each operation that is wrong, and then ends with status 1.
"""

import math
import operator
import random
from fractions import Fraction

from float_model import FORMATS, Format, add, divide, extreme, is_nan, is_negative, multiply, whole

ROWS = 60
STRICT = 'metadata !"round.dynamic", metadata !"fpexcept.strict"'
generator = random.Random(1)
checks = []


def name_of(kind):
    return kind.name if isinstance(kind, Format) else f"i{kind}"


def bits_of(kind):
    return kind.bits if isinstance(kind, Format) else kind


def samples(kind):
    if isinstance(kind, Format):
        return kind.samples(generator, 12)
    ties = [((1 << precision | odd) << 1 | 1) << shift | low for precision in (7, 10, 23, 52, 112) for odd in (0, 1)
            for shift in (max(kind - precision - 4, 0),) for low in (0, 1)]
    return [value % (1 << kind) for size in [0, 1, 1 << kind - 1, generator.getrandbits(kind), 1000] + ties
            for value in (size, -size)]


def check(name, inputs, result, body, model, rows=()):
    """`body` makes %r from %a, %b and %c. The model gives a number, or None where the result is undefined."""
    pools = [samples(kind) for kind in inputs]
    rows = list(rows) + ([(each,) for each in pools[0]] if len(inputs) == 1
                         else [[generator.choice(pool) for pool in pools] for _ in range(ROWS)])
    label = f"{name} {name_of(inputs[0])} to {name_of(result)}"
    row_type = "{ " + ", ".join(f"i{bits_of(kind)}" for kind in [*inputs, result]) + " }"
    table = []
    for row in rows:
        value = model(*(kind.decode(each) if isinstance(kind, Format) else each for kind, each in zip(inputs, row)))
        if value is not None:
            wanted = result.encode(value) if isinstance(result, Format) else int(value) % (1 << result)
            table.append(", ".join(f"i{bits_of(kind)} {each}" for kind, each in zip([*inputs, result], [*row, wanted])))
    write_check(label, inputs, result, body.replace("T", name_of(inputs[0])).replace("R", name_of(result)),
                row_type, table)


def write_check(label, inputs, result, body, row_type, table):
    number, kind, bits = len(checks), name_of(result), f"i{bits_of(result)}"
    checks.append(number)
    parameters = ", ".join(f"{name_of(each)} %{name}" for each, name in zip(inputs, "abc"))
    print(f"define {kind} @operation{number}({parameters}) {{\n{body}\nret {kind} %r\n}}")
    print(f"@table{number} = constant [{len(table)} x {row_type}] [",
          ", ".join(f"{row_type} {{ {row} }}" for row in table), "]")
    print(f'@name{number} = constant [{len(label) + 2} x i8] c"{label}\\0A\\00"')
    print(f"define i32 @check{number}() {{\nentry:\nbr label %row\nrow:\n%at = phi i32 [0, %entry], [%next, %right]")
    for index, (each, name) in enumerate(zip([*inputs, result], [*"abc"[:len(inputs)], "wanted"])):
        print(f"%{name}.place = getelementptr {row_type}, ptr @table{number}, i32 %at, i32 {index}")
        print(f"%{name} = load {name_of(each)}, ptr %{name}.place, align 1")
    print(f"%got = call {kind} @operation{number}({parameters})")
    print(f"%got.bits = bitcast {kind} %got to {bits}\n%wanted.bits = bitcast {kind} %wanted to {bits}")
    print(f"%same = icmp eq {bits} %got.bits, %wanted.bits")
    for name in ("got", "wanted"):
        print(f"%{name}.nan = fcmp uno {kind} %{name}, %{name}"
              if isinstance(result, Format) else f"%{name}.nan = and i1 0, 0")
    print("%nans = and i1 %got.nan, %wanted.nan\n%good = or i1 %same, %nans\nbr i1 %good, label %right, label %wrong")
    print(f"right:\n%next = add i32 %at, 1\n%more = icmp ult i32 %next, {len(table)}\n"
          "br i1 %more, label %row, label %end")
    print(f"wrong:\ncall void @print_text(ptr @name{number})\ncall void @print_hex(i32 %at)\n"
          "ret i32 1\nend:\nret i32 0\n}")


def arithmetic(kind):
    for name, model in (("fadd", add), ("fsub", lambda a, b: add(a, -b)), ("fmul", multiply), ("fdiv", divide)):
        check(name, [kind] * 2, kind, f"%r = {name} T %a, %b", model)
    check("strict fadd", [kind] * 2, kind,
          f"%r = call T @llvm.experimental.constrained.fadd(T %a, T %b, {STRICT})", add)
    check("fneg", [kind], kind, "%r = fneg T %a", operator.neg)
    for name, model in (("fabs", abs), ("canonicalize", lambda a: a)):
        check(name, [kind], kind, f"%r = call T @llvm.{name}(T %a)", model)
    binary = {"copysign": lambda a, b: None if is_nan(b) else -abs(a) if is_negative(b) else abs(a)}
    for name, choose in (("minimum", min), ("maximum", max)):
        binary[name] = lambda a, b, choose=choose: extreme(choose, a, b)
        binary[name + "num"] = lambda a, b, choose=choose: extreme(choose, b if is_nan(a) else a, a if is_nan(b) else b)
    zeros = [(0, kind.sign), (kind.sign, 0), (kind.nan, 1), (1, kind.nan)]
    for name, model in binary.items():
        check(name, [kind] * 2, kind, f"%r = call T @llvm.{name}(T %a, T %b)", model, zeros)
    if kind.name not in ("float", "double"):
        # A product that is a tie, and an addend too small for a double to keep beside it.
        ties = [(kind.encode(Fraction(3, 2)), kind.encode(1) + last, tiny)
                for last in (1, 3) for tiny in (1, kind.sign | 1)]
        check("fma", [kind] * 3, kind, "%r = call T @llvm.fma(T %a, T %b, T %c)",
              lambda a, b, c: add(multiply(a, b), c), ties)
    if kind.name == "fp128":
        check("floor", [kind], kind, "%r = call T @llvm.floor(T %a)", lambda a: whole(a, math.floor))


def class_number(kind, a):
    if is_nan(a):
        return 1
    rank = 0 if a == 0 else 3 if isinstance(a, float) else 1 + (abs(a) >= kind.decode(1 << kind.fraction))
    return 5 - rank if is_negative(a) else 6 + rank


def comparisons(kind):
    for name, model in (("oeq", operator.eq), ("ogt", operator.gt), ("ole", operator.le), ("une", operator.ne),
                        ("ult", lambda a, b: not a >= b), ("uno", lambda a, b: is_nan(a) or is_nan(b))):
        check(name, [kind] * 2, 1, f"%r = fcmp {name} T %a, %b", model, [(1, 1), (0, kind.sign), (kind.nan, 1)])
    check("fcmps", [kind] * 2, 1, '%r = call i1 @llvm.experimental.constrained.fcmps(T %a, T %b, metadata !"olt", '
          'metadata !"fpexcept.strict")', operator.lt)
    for mask in (3, 0x155, 0x2a8, 0x0f0):
        check(f"class {mask}", [kind], 1, f"%r = call i1 @llvm.is.fpclass(T %a, i32 {mask})",
              lambda a: mask >> class_number(kind, a) & 1)


def conversions(kind):
    for other in FORMATS:
        if other.bits != kind.bits:
            # Just past a tie of the narrower format, which rounding twice gets wrong.
            past_tie = kind.encode(1 + Fraction(1, 2 << other.fraction)) + 1
            check("convert", [kind], other, f"%r = {'fpext' if other.bits > kind.bits else 'fptrunc'} T %a to R",
                  lambda a: a, [(past_tie,)])
    for width in (8, 32, 64, 200):
        for letter, least in (("u", 0), ("s", -1 << width - 1)):
            greatest = least + (1 << width) - 1
            check(f"{letter}itofp", [width], kind, f"%r = {letter}itofp T %a to R",
                  lambda a: (a - least) % (1 << width) + least)
            check(f"fpto{letter}i", [kind], width, f"%r = fpto{letter}i T %a to R",
                  lambda a: int(a) if least - 1 < a < greatest + 1 else None)
            check(f"fpto{letter}i.sat", [kind], width, f"%r = call R @llvm.fpto{letter}i.sat(T %a)",
                  lambda a: 0 if is_nan(a) else min(max(a, least), greatest))


print("declare void @print_text(ptr)\ndeclare void @print_hex(i32)")
for each_format in FORMATS:
    arithmetic(each_format)
    comparisons(each_format)
    conversions(each_format)
print("define i32 @main() {\n%sum0 = add i32 0, 0")
for each_number in checks:
    print(f"%got{each_number} = call i32 @check{each_number}()")
    print(f"%sum{each_number + 1} = or i32 %sum{each_number}, %got{each_number}")
print(f"ret i32 %sum{len(checks)}\n}}")
