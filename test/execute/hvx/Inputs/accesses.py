"""Prints the kernels that Inputs/access_driver.c checks: one access of each kind, length and alignment.

A load XORs `memory` into `values`. A store writes the complement of `values` to `memory`.
"""
from itertools import product

SHAPES = [(128, 8), (64, 16), (32, 32), (64, 8), (127, 8), (200, 8), (48, 16), (33, 32), (64, 32)]
MASKS = ["none", "any", "first"]


def mask_lines(masking, lanes, bits):
    if masking == "first":
        return f"%mask = call <{lanes} x i1> @llvm.get.active.lane.mask(i32 0, i32 %count)"
    vector = f"<{lanes} x i{bits}>"
    return f"%flags = load {vector}, ptr %on, align 128\n%mask = icmp ne {vector} %flags, zeroinitializer"


def access_lines(stores, masking, lanes, bits, align):
    vector = f"<{lanes} x i{bits}>"
    address, mask = f"ptr align {align} %memory", f"<{lanes} x i1> %mask"
    if stores:
        return f"%new = xor {vector} %old, splat (i{bits} -1)\n" + (
            f"store {vector} %new, ptr %memory, align {align}" if masking == "none"
            else f"call void @llvm.masked.store({vector} %new, {address}, {mask})")
    load = (f"load {vector}, ptr %memory, align {align}" if masking == "none"
            else f"call {vector} @llvm.masked.load({address}, {mask}, {vector} zeroinitializer)")
    return f"%loaded = {load}\n%new = xor {vector} %old, %loaded\nstore {vector} %new, ptr %values, align 128"


def main():
    rows = []
    for (lanes, bits), stores, masking, align in product(SHAPES, (0, 1), MASKS, (1, 64, 128)):
        name, vector = f"{('load', 'store')[stores]}.{masking}.{lanes}xi{bits}.align{align}", f"<{lanes} x i{bits}>"
        print(f"define void @{name}(ptr %memory, ptr %values, ptr %on, i32 %count) {{")
        print(f"%old = load {vector}, ptr %values, align 128\n{mask_lines(masking, lanes, bits)}")
        print(f"{access_lines(stores, masking, lanes, bits, align)}\nret void\n}}")
        print(f'@{name}.name = constant [{len(name) + 2} x i8] c"{name}\\0A\\00"')
        fields = ", ".join(f"i32 {field}" for field in (lanes, bits // 8, align, stores, MASKS.index(masking)))
        rows.append(f"%Access {{ptr @{name}, ptr @{name}.name, {fields}}}")
    print(f"@accesses = constant [{len(rows) + 1} x %Access] [{', '.join(rows)}, %Access zeroinitializer]")


print("%Access = type {ptr, ptr, i32, i32, i32, i32, i32}")
main()
