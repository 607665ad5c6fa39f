"""Prints IR that calls a target's register-only intrinsics. Usage: intrinsic_calls.py hexagon|thumb TABLE_NAME

The table that it defines is what target_intrinsics.c runs. The list comes from LLVM's own files, not from Lindy's.
"""
import re
import subprocess
import sys
from pathlib import Path

INCLUDE = Path(subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip()) / "llvm/IR"
WIDTHS = {"i32": 32, "i64": 64, "float": 32, "double": 64}


def hexagon_intrinsics():
    """Up to v67, less the audio extension, which QEMU cannot run."""
    text = (INCLUDE / "IntrinsicsHexagonDep.td").read_text()
    text = text[text.index("// V5 Scalar"):text.index("// V68 Scalar")]
    for name, result, inputs, rest in re.findall(r"int_hexagon_(\w+) :\s*Hexagon_(\w*)_(\w*)_Intrinsic<(.*)", text):
        if result in WIDTHS and "ptr" not in inputs and name[:2] not in ("M7", "A7"):
            constants = {int(index): 4 if name.endswith("_u2") else 2 for index in re.findall(r"Index<(\d)", rest)}
            yield "hexagon." + name.replace("_", "."), result, re.findall("|".join(WIDTHS), inputs), constants


def thumb_intrinsics():
    for name in re.findall(r"llvm\.arm\.(\w+) ", (INCLUDE / "IntrinsicsARM.h").read_text()):
        if re.fullmatch(r"sml[as]ldx?", name):
            yield "arm." + name, "i64", ["i32", "i32", "i64"], {}
        elif re.fullmatch(r"sml\w+|usada8", name):
            yield "arm." + name, "i32", ["i32"] * 3, {}
        elif re.fullmatch(r"[su]xtb16|cls", name):
            yield "arm." + name, "i32", ["i32"], {}
        elif re.fullmatch(r"[suqh]+(add|sub|asx|sax|xtab|sad|sat)\d*|smu\w+", name):
            yield "arm." + name, "i32", ["i32"] * 2, {1: 9} if "sat" in name else {}


def wrapper(name, result, inputs, constants):
    lines, arguments = [f'define internal void @"call.{name}"(ptr %cells) {{'], []
    for index, kind in enumerate(inputs):
        lines += [f"%cell{index} = getelementptr i64, ptr %cells, i32 {index}",
                  f"%in{index} = load {kind}, ptr %cell{index}"]
        arguments.append(f"{kind} {constants.get(index, f'%in{index}')}")
    lines += [f"%out = call {result} @llvm.{name}({', '.join(arguments)})", f"store {result} %out, ptr %cells"]
    if name.startswith("arm."):  # shows the GE flags of those that set them
        sets_flags = re.fullmatch(r"arm\.[su](add|sub|asx|sax)\d*", name)
        lines += ["%flags = call i32 @llvm.arm.sel(i32 -1, i32 0)", "store i32 %flags, ptr %cell1"] * bool(sets_flags)
    text = f'@"name.{name}" = private constant [{len(name) + 1} x i8] c"{name}\\00"'
    return "\n".join(lines + ["ret void", "}", text])


intrinsics = list({"hexagon": hexagon_intrinsics, "thumb": thumb_intrinsics}[sys.argv[1]]())
rows = [f'[2 x ptr] [ptr @"name.{name}", ptr @"call.{name}"]' for name, *_ in intrinsics]
rows.append("[2 x ptr] zeroinitializer")
print(*(wrapper(*each) for each in intrinsics), sep="\n")
print(f"@{sys.argv[2]} = constant [{len(rows)} x [2 x ptr]] [{', '.join(rows)}]")
