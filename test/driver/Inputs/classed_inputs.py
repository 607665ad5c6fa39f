"""Fails if import/inputs.def lacks a name that LLVM or clang lists, or has one twice."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

STRING = r'"([^"]*)"'
ROOT = Path(sys.argv[1])
# Between them, these make clang write most of the string attributes, metadata and flags that it can.
PROBES = ["-O0", "-O2 -g -fPIC -ffast-math -fstack-protector-all -Wframe-larger-than=9 -fno-jump-tables -fno-builtin",
          "-Oz -mstackrealign -fno-optimize-sibling-calls -ftrap-function=stop -fno-plt -frecord-command-line",
          "-O1 -fsanitize=undefined -frounding-math -fdenormal-fp-math=preserve-sign -funwind-tables -fopenmp-simd"]
TARGETS = ["--target=arm-none-eabi -mcpu=cortex-m55 -mfloat-abi=soft", "--target=hexagon-linux-musl"]


def output(command):
    done = subprocess.run(command.split(), stdin=subprocess.DEVNULL, capture_output=True, text=True, cwd=ROOT,
                          check=True)
    return done.stdout + done.stderr


def classed():
    """By kind: how many rows have each name."""
    names = {}
    text = (ROOT / "import/inputs.def").read_text()
    for verdict, kind, rest in re.findall(r"^(HONOURED|HARMLESS|REFUSED)\((\w+),(.*?)\)$", text, re.M | re.S):
        strings = re.findall(STRING, rest)
        row = names.setdefault(kind.removeprefix("CALL_"), Counter())
        if verdict == "REFUSED":
            row.setdefault(strings[0].split()[0], 0)
            row.setdefault(re.sub("=.*", "=", strings[0]), 0)
        else:
            row.update("".join(strings[verdict == "HARMLESS":]).split())
    return names


def listed():
    headers = Path(output("llvm-config-22 --includedir").strip()) / "llvm/IR"
    ir = "".join(output(f"clang-22 {target} {flags} -nostdlibinc -Ibench/runtime -S -emit-llvm -o - examples/mix.c")
                 for target in TARGETS for flags in PROBES)
    groups = " ".join(re.findall(r"^attributes .*", ir, re.M))
    features = "".join(output(f"llc-22 -march={name} -mattr=help").split("Available features")[1]
                       for name in ("hexagon", "thumb"))
    return {"ATTRIBUTE": re.findall(r"def \w+\s*:\s*\w+Attr<\s*" + STRING, (headers / "Attributes.td").read_text())
            + re.findall(" " + STRING, groups),
            "METADATA": re.findall(r"MD_\w+,\s*" + STRING, (headers / "FixedMetadataKinds.def").read_text())
            + re.findall(r"^!([a-z][\w.-]*) =", ir, re.M),
            "MODULE_FLAG": [name.replace(" ", "_") for name in re.findall(r"!{i32 \d, !" + STRING, ir)],
            "FEATURE": re.findall(r"^  (\S+) +- ", features, re.M),
            "OPTION": re.findall(r"^(-(?!W\S)\S+)\t", output("clang-22 --autocomplete=-cc1,-"), re.M)}


def main():
    rows = classed()
    faults = []
    for kind, names in listed().items():
        assert len(names) > 5, f"no list of {kind}"
        faults += [f"{kind} {name} is not classed" for name in sorted(set(names) - set(rows[kind]))]
        faults += [f"{kind} {name} is classed twice" for name, count in rows[kind].items() if count > 1]
    sys.exit("\n".join(faults) or 0)


main()
