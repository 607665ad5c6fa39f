"""Writes cases (see cases.h) in IR, where no front end widens or rewrites the operations.

Usage: integer_ir.py operations|intrinsics|constants
"""

import random
import sys

SOME_WIDTHS = (1, 2, 7, 8, 13, 16, 24, 31, 32, 33, 48, 63, 64)
PREDICATES = "eq ne ult ule ugt uge slt sle sgt sge".split()


def cast(name, value, source, target, extension="zext"):
    operation = "trunc" if target < source else extension if target > source else "bitcast"
    return f"{name} = {operation} i{source} {value} to i{target}"


def signed(value, width):
    return (value + (1 << width - 1)) % (1 << width) - (1 << width - 1)


def case(name, width, operand_count, body, extension="zext"):
    """`body` makes %r from %a, %b and %c. T stands for their type."""
    name = f"{name}_{width}"
    lines = [cast(f"%{operand}", f"%{operand}64", 64, width) for operand in "abc"[:operand_count]]
    lines += [line.replace("T", f"i{width}") for line in body]
    lines += [cast("%result", "%r", width, 64, extension), "ret i64 %result"]
    print(f"define i64 @run_{name}(i64 %a64, i64 %b64, i64 %c64) {{", *lines, sep="\n  ", end="\n}\n")
    print(f'@name_{name} = private constant [{len(name) + 1} x i8] c"{name}\\00"')
    print(f"@case_{name} = constant %Case {{ ptr @name_{name}, ptr @run_{name}, i32 {width}, i32 {operand_count} }},"
          ' section "cases", align 4\n')


def recorded(expressions, width):
    """A body that records each expression, by both extensions in turn."""
    body = []
    for index, expression in enumerate(expressions):
        body += [f"%v{index} = {expression}",
                 cast(f"%w{index}", f"%v{index}", width, 64, ("zext", "sext")[index % 2]),
                 f"call void @record(i64 %w{index})"]
    return body + ["%r = xor T %a, -1"]


def safe_divisor(width, is_signed):
    """Makes %d from %b, such that dividing %a by it is defined."""
    overflow = [f"%lowest = icmp eq T %a, {-(1 << width - 1)}", "%minus = icmp eq T %b, -1",
                "%overflow = and i1 %lowest, %minus"] if is_signed else ["%overflow = and i1 false, false"]
    return overflow + ["%zero = icmp eq T %b, 0", "%bad = or i1 %zero, %overflow", "%d = select i1 %bad, T 1, T %b"]


def comparisons(width):
    body = ["%m0 = add i32 0, 0"]
    for index, predicate in enumerate(PREDICATES):
        body += [f"%p{index} = icmp {predicate} T %a, %b", f"%s{index} = select i1 %p{index}, i32 {1 << index}, i32 0",
                 f"%m{index + 1} = or i32 %m{index}, %s{index}"]
    body += [cast("%mask", f"%m{len(PREDICATES)}", 32, 64), "call void @record(i64 %mask)"]
    case("compare", width, 2, body + ["%r = select i1 %p6, T %a, T %b"])


def memory(width):
    """The bytes past the value must survive. Bits past its width in its last byte are unspecified."""
    size = (width + 7) // 8
    body = ["%slot = alloca [24 x i8], align 8"]
    for offset, alignment in ((0, 8), (1, 1), (2, 2), (4, 4)):
        body += ["call void @fill_random(ptr %slot, i32 24)",
                 f"%at{offset} = getelementptr i8, ptr %slot, i32 {offset}",
                 f"%past{offset} = getelementptr i8, ptr %at{offset}, i32 {size}",
                 f"store T %a, ptr %at{offset}, align {alignment}",
                 f"call void @record_bytes(ptr %slot, i32 {offset + width // 8})",
                 f"call void @record_bytes(ptr %past{offset}, i32 8)",
                 f"%v{offset} = load T, ptr %at{offset}, align {alignment}",
                 cast(f"%w{offset}", f"%v{offset}", width, 64, "sext" if offset % 4 else "zext"),
                 f"call void @record(i64 %w{offset})"]
    case("memory", width, 1, body + ["%r = add T %v0, %v1"])


def operations(width):
    case("wrapping", width, 2, recorded([f"{name} T %a, %b" for name in ("add", "sub", "mul")], width))
    shifts = [f"{name} T %a, %n" for name in ("shl", "lshr", "ashr")]
    amount = [f"%n64 = and i64 %b64, {(1 << min(width, 6)) - 1}", f"%far = icmp uge i64 %n64, {width}",
              f"%near = select i1 %far, i64 {width // 2}, i64 %n64", cast("%n", "%near", 64, width)]
    case("shifts", width, 2, amount + recorded(shifts, width))
    comparisons(width)
    if width not in SOME_WIDTHS and width % 8:
        return
    memory(width)
    case("logic", width, 2, recorded([f"{name} T %a, %b" for name in ("and", "or", "xor")], width))
    for name in ("udiv", "urem") + ("sdiv", "srem") * (width > 1):
        body = safe_divisor(width, name[0] == "s") + [f"%r = {name} T %a, %d"]
        case(name, width, 2, body, name[0].replace("u", "z") + "ext")
    for predicate in ("eq", "ule", "sgt"):
        case(f"branch_{predicate}", width, 3, [
            "%sum = add T %a, %c", f"%p = icmp {predicate} T %sum, %b", "br i1 %p, label %yes, label %no",
            "yes:", "call void @record(i64 1)", "br label %join", "no:", "%frozen = freeze T %b", "br label %join",
            "join:", "%r = phi T [ %sum, %yes ], [ %frozen, %no ]"], "sext")
    for other in (other for other in (1, 8, 17, 32, 41) if other != width):
        body = [cast("%z", "%a", width, other), cast("%s", "%a", width, other, "sext"), f"%t = add i{other} %z, %s",
                f"%u = xor i{other} %t, %s", cast("%r", "%u", other, width, "sext")]
        case(f"through_{other}", width, 1, body)


def fixed_point(width, calls):
    # The native build saturates 64-bit products wrongly at the larger scales, which fixed_point.ll covers.
    for scale in (0, width // 2, width - 1)[:2 if width == 64 else 3]:
        operands = f"T %a, T %b, i32 {scale}"
        case(f"fixed_product_{scale}", width, 2,
             recorded(calls("smul.fix umul.fix smul.fix.sat umul.fix.sat", operands), width))
        if width < 64:  # the native build has no wider division
            case(f"fixed_quotient_{scale}", width, 2, safe_divisor(width, False)
                 + recorded(calls("udiv.fix.sat" + " sdiv.fix.sat" * (width < 32), operands.replace("%b", "%d")),
                            width))


def intrinsics(width):
    def calls(names, operands):
        return [f"call T @llvm.{name}.T({operands})" for name in names.split()]

    unary = calls("ctpop bitreverse" + " bswap" * (width % 16 == 0), "T %a") + calls("abs ctlz cttz", "T %a, i1 false")
    case("unary", width, 1, recorded(unary, width))
    case("count_nonzero", width, 1, ["%zero = icmp eq T %a, 0", "%n = select i1 %zero, T -1, T %a"]
         + recorded(calls("ctlz cttz", "T %n, i1 true"), width))
    case("extremes", width, 2, recorded(calls("umin smin umax smax", "T %a, T %b"), width))
    case("saturating", width, 2, recorded(calls("uadd.sat sadd.sat usub.sat ssub.sat", "T %a, T %b"), width))
    case("funnel", width, 3, recorded(calls("fshl fshr", "T %a, T %c, T %b"), width))
    case("rotate", width, 2, recorded(calls("fshl fshr", "T %a, T %a, T %b"), width))
    amounts = sorted({0, 1, width // 2, width - 1, width, width + 3})
    case("funnel_constant", width, 2, recorded(
        [call for n in amounts for call in calls("fshl fshr", f"T %a, T %b, T {signed(n, width)}")], width))
    amount = [f"%n64 = urem i64 %b64, {width}", cast("%n", "%n64", 64, width)]
    case("saturating_shift", width, 2, amount + recorded(calls("ushl.sat sshl.sat", "T %a, T %n"), width))
    if width in (8, 13, 32, 64):
        fixed_point(width, calls)
    if width > 1:
        case("three_way", width, 2, recorded([f"call i8 @llvm.{s}cmp.i8.T(T %a, T %b)" for s in "usu"], 8))
    for name in ("uadd", "sadd", "usub", "ssub", "umul", "smul"):
        case(f"{name}_overflow", width, 2, [
            f"%pair = call {{ T, i1 }} @llvm.{name}.with.overflow.T(T %a, T %b)",
            "%flag = extractvalue { T, i1 } %pair, 1", cast("%wide", "%flag", 1, 64), "call void @record(i64 %wide)",
            "%r = extractvalue { T, i1 } %pair, 0"])


def constants(width):
    """Division, multiplication and shifts by constants, which are all rewritten."""
    generator, sign = random.Random(width), 1 << width - 1
    values = [1, 2, 3, 5, 6, 7, 10, 14, 19, 25, 60, 64, 127, 255, 641, 1000, 4096, 65537, 10**9, 1 << 32, 10**18]
    values = [value for value in values if value < sign] + [sign - 1, sign, sign + 1, sign // 2 + 1]
    values += [-2, -3, -7, -16, generator.getrandbits(width) | 2]
    for value in sorted({signed(value, width) for value in values} - {0, -1}):
        # Multiples of the divisor, and their neighbours, are where a wrong magic number shows.
        body = [f"%multiple = mul T %a, {value}", "%below = sub T %multiple, 1"]
        body += recorded([f"{name} T {operand}, {value}" for operand in ("%a", "%multiple", "%below")
                          for name in (("udiv", "sdiv", "urem", "srem") if operand == "%a" else ("udiv", "sdiv"))],
                         width)
        case(f"by_{value}".replace("-", "minus_"), width, 1, body)
    amounts = [n for n in (0, 1, 7, 8, 16, 31, 32, 33, 47, width - 1) if n < width]
    case("shift_constant", width, 1,
         recorded([f"{name} T %a, {n}" for n in amounts for name in ("shl", "lshr", "ashr")], width))


GROUPS = {
    "operations": (operations, range(1, 65)),
    "intrinsics": (intrinsics, SOME_WIDTHS),
    "constants": (constants, (5, 8, 16, 23, 32, 41, 64)),
}

print("%Case = type { ptr, ptr, i32, i32 }")
print("declare void @record(i64)\ndeclare void @record_bytes(ptr, i32)\ndeclare void @fill_random(ptr, i32)\n")
write, widths = GROUPS[sys.argv[1]]
for each_width in widths:
    write(each_width)
