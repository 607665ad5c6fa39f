"""Prints IR with a function for each guarded or masked access, and the table of them that guarded_accesses.c runs."""
from itertools import product

VECTOR = "<32 x i32>"
PARAMETERS = "i32 %on, ptr %p, ptr %value"
NEAR, FAR = 256, 1280  # only the first fits an instruction
LOAD, STEPS, NEGATED = 1, 2, 4


def function(name, steps, stores, call):
    lines = ["%c = icmp ne i32 %on, 0", f"%v = load {VECTOR}, ptr %value"]
    if stores:
        lines += [f"%next = call ptr {call}, {VECTOR} %v)" if steps else f"call void {call}, {VECTOR} %v)"]
    elif steps:
        lines += [f"%both = call {{{VECTOR}, ptr}} {call})", f"%loaded = extractvalue {{{VECTOR}, ptr}} %both, 0",
                  f"%next = extractvalue {{{VECTOR}, ptr}} %both, 1"]
    else:
        lines += [f"%loaded = call {VECTOR} {call})"]
    lines += [f"store {VECTOR} %loaded, ptr %value"] * (not stores) + [f"ret ptr {'%next' if steps else '%p'}"]
    print(f'define ptr @"{name}"({PARAMETERS}) {{', *lines, "}", sep="\n")


def guarded():
    forms = [("ai", NEAR), ("ai", FAR), ("pi", NEAR), ("pi", FAR), ("ppu", NEAR)]
    for access, sense, (mode, step) in product(["L32b", "L32b.nt", "S32b", "S32b.nt", "S32Ub"], ["", "n"], forms):
        intrinsic, steps, stores = f"v{access}.{sense}pred.{mode}", mode != "ai", access[0] == "S"
        name = f"{intrinsic} {step}"
        function(name, steps, stores, f"@llvm.hexagon.V6.{intrinsic}.128B(i1 %c, ptr %p, i32 {step}")
        yield name, step, LOAD * (not stores) | STEPS * steps | NEGATED * bool(sense)


def masked():
    for hint, sense in product(["", "nt"], ["", "n"]):
        name = f"vmaskedstore{hint}{sense}q"
        print(f'''define ptr @"{name}"({PARAMETERS}) {{
%v = load {VECTOR}, ptr %value
%to = getelementptr i8, ptr %p, i32 {NEAR}
%bytes = mul i32 %on, -1
%flags = call {VECTOR} @llvm.hexagon.V6.lvsplatw.128B(i32 %bytes)
%mask = call <128 x i1> @llvm.hexagon.V6.vandvrt.128B({VECTOR} %flags, i32 -1)
call void @llvm.hexagon.V6.{name}.128B(<128 x i1> %mask, ptr %to, {VECTOR} %v)
ret ptr %p
}}''')
        yield name, NEAR, NEGATED * bool(sense)


accesses = [*guarded(), *masked()]
for name, _, _ in accesses:
    print(f'@"name {name}" = private constant [{len(name) + 1} x i8] c"{name}\\00"')
rows = [f'%Access {{ptr @"name {name}", ptr @"{name}", i32 {step}, i32 {traits}}}'
        for name, step, traits in accesses]
print("%Access = type {ptr, ptr, i32, i32}", f"@accesses = constant [{len(rows)} x %Access] [{', '.join(rows)}]",
      f"@access_count = constant i32 {len(rows)}", sep="\n")
