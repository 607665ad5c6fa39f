"""Writes modules that are extreme in one way each, into the current folder."""
from pathlib import Path

DEEP = 200_000
THROUGH_WIDE = "trunc (i5000 xor (i5000 ptrtoint (ptr @culprit to i5000), i5000 1) to i32)"


def function(body, parameters="ptr %p", result="void"):
    return f"define {result} @culprit({parameters}) {{\n{body}\n}}\n"


def copy(kind):
    return function(f"%v = load {kind}, ptr %p\nstore volatile {kind} %v, ptr %p\nret void")


def chain(count, body):
    return ["%t0 = type {}\n"] + [f"%t{at} = type {body.replace('T', f'%t{at - 1}')}\n" for at in range(1, count + 1)]


def nested(count):
    return "[1 x " * count + "i32" + "]" * count


MODULES = {
    "nested-array": f"@v = global {nested(DEEP)} zeroinitializer",
    "nested-struct": "@v = external global " + "{" * DEEP + "i8" + "}" * DEEP,
    "nested-constant": "@v = global ptr " + "getelementptr (i8, ptr " * DEEP + "@v" + ", i32 1)" * DEEP,
    "nested-metadata": "!a = !{!0}\n!0 = " + "!{" * DEEP + "}" * DEEP,
    "nested-names": "".join(chain(DEEP, "{T}")) + f"@v = global %t{DEEP} zeroinitializer",
    "nested-names-with-comments": "".join(chain(2000, "{T}")).replace("=", "/* is */ = ; a\n"),
    "nested-names-backwards": "".join(reversed(chain(DEEP, "{T}"))) + f"@v = global %t{DEEP} zeroinitializer",
    "lanes": copy("<100000000 x i32>"),
    "splat": "@v = global <4000000000 x i64> splat (i64 1)",
    "splat-with-comments": "@v = global < /* lanes */ 4000000000 ; of\n x i64> splat (i64 1)",
    "vector-bits": copy("<1024 x i4096>"),
    "integer": "@v = global i8000000 -1",
    "integer-in-constant": function(f"ret i32 {THROUGH_WIDE}", result="i32"),
    "integer-in-aggregate": function(f"ret {{i32}} {{i32 {THROUGH_WIDE}}}", result="{i32}"),
    "integer-pointee": function('call void asm "", "=*r"(ptr elementtype(i70000) %p)\nret void'),
    "members": copy("[100000000 x i32]"),
    "empty-members": "".join(chain(60, "{T, T}")) + copy("%t60"),
    "wrapped-size": "@v = global [4294967296 x [4294967296 x i8]] zeroinitializer",
    "copied-argument": function("ret void", "ptr byval([4294967296 x i8]) %p"),
    "slot": function("%a = alloca [5000000000 x i8]\ncall void @culprit(ptr %a)\nret void"),
    "counted-slot": function("%a = alloca [65536 x i8], i32 65536\ncall void @culprit(ptr %a)\nret void"),
    "frame": function("".join(f"%a{at} = alloca [1000000000 x i8]\ncall void @culprit(ptr %a{at})\n" for at in range(5))
                      + "ret void"),
    "arguments": function("call void @g(" + ", ".join(["ptr byval([1000000000 x i8]) %p"] * 5) + ")\nret void")
    + "declare void @g(...)",
    # These are within the limits.
    "deepest": f"@v = global {nested(1000)} zeroinitializer\n" + copy(nested(999)),
    "metadata-chain": "!a = !{!0}\n" + "".join(f"!{at} = distinct !{{!{at + 1}}}\n" for at in range(DEEP))
    + f"!{DEEP} = !{{}}",
    "brackets-in-text": '@v = global [5000 x i8] c"' + "[" * 5000 + '" ; ' + "(" * 5000 + "\n/* " + "{" * 5000 + " */",
    "most-members": copy("[65536 x i8]"),
    "longest-vector": copy("<1024 x i128>"),
    "far-element": function("%q = getelementptr [4294967295 x i32], ptr %p, i32 0, i32 5\nret ptr %q", result="ptr"),
}

for name, text in MODULES.items():
    Path(f"{name}.ll").write_text(text + "\n")
