"""Writes a program whose status is 0 if funnel shifts of wide integers give what Python's integers do."""

from random import Random

WIDTHS = (65, 96, 125, 128, 129, 200)


def funnel(name, width, high, low, amount):
    both, amount = high << width | low, amount % width
    return (both >> (width - amount if name == "fshl" else amount)) % (1 << width)


random, checks = Random(1), []
for width in WIDTHS:
    kind = f"i{width}"
    for name in ("fshl", "fshr"):
        print(f"define i32 @{name}{width}({kind} %a, {kind} %b, {kind} %n, {kind} %right) {{",
              f"%r = call {kind} @llvm.{name}({kind} %a, {kind} %b, {kind} %n)", f"%wrong = icmp ne {kind} %r, %right",
              "%count = zext i1 %wrong to i32", "ret i32 %count", sep="\n  ", end="\n}\n")
        for amount in (0, 1, 63, 64, width - 1, width, width + 1, 1 << 32, 1 << 64, (1 << width) - 1,
                       random.getrandbits(width)):
            operands = [random.getrandbits(width), random.getrandbits(width), amount]
            values = ", ".join(f"{kind} {value}" for value in [*operands, funnel(name, width, *operands)])
            checks.append(f"call i32 @{name}{width}({values})")

print("define i32 @main() {\n  %any0 = add i32 0, 0")
for at, check in enumerate(checks):
    print(f"  %wrong{at} = {check}\n  %any{at + 1} = or i32 %any{at}, %wrong{at}")
print(f"  ret i32 %any{len(checks)}\n}}")
