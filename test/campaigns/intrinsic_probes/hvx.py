"""A probe for each intrinsic of hvx_hexagon_protos.h that the lane's version has."""

from __future__ import annotations

import re
from collections.abc import Iterator
from random import Random

from intrinsic_probes.header import Body, header_text, some_of
from lanes import Lane
from probes.probe import Probe

PRELUDE = "#include <hexagon_types.h>\n#include <hvx_hexagon_protos.h>\n"
SIZES = {"HVX_Vector": 128, "HVX_VectorPred": 128, "HVX_VectorPair": 256, "Word32": 128}
C_TYPES = {"Word32": "int", "Word64": "long long"}
FLOATING = re.compile(r"[VW](sf|hf|bf|qf)|vfmv")  # which no QEMU runs
REGION = 1024  # bytes over which a gather or scatter ranges; QEMU does not drop the lanes beyond


def prototypes(lane: Lane) -> Iterator[tuple[str, str, list[list[str]]]]:
    """The result, the name, and each parameter's type and name."""
    version = 0
    for line in header_text("hvx_hexagon_protos.h").splitlines():
        if found := re.match(r"#if __HVX_ARCH__ >= (\d+)", line):
            version = int(found[1])
        elif line.startswith("#endif"):
            version = 0
        elif (found := re.search(r"Prototype: (\w+) (\w+)\((.*)\)", line)) and version <= lane.version:
            if lane.is_emulated and FLOATING.search(found[2]):
                continue
            yield found[1], found[2], [parameter.split() for parameter in found[3].split(", ") if parameter]


def _kind(name: str, number: int) -> str:
    """Inputs take turns at the lane widths that the name mentions."""
    widths = [{"b": 8, "h": 16, "w": 32}[letter] for letter in re.findall(r"[VWR]u?([bhw])", name)] or [8]
    return f"int{widths[number % len(widths)]}"


def _region_argument(body: Body, name: str, c_type: str, role: str) -> str:
    if role == "Rt":
        return f"(int){body.pointer('int8') if 'gather' in name else body.reserve(REGION)}"
    if role == "Mu":
        return str(REGION - 1)
    mask = (REGION - 2) * 0x10001 if "Vh" in name else REGION - (4 if "Vw" in name else 2)
    return f"({body.read(c_type, 'int32')} & {mask})"


def _argument(body: Body, name: str, c_type: str, role: str) -> str:
    if c_type == "HVX_VectorPred*":
        body.write("HVX_Vector", _argument(body, name, "HVX_VectorPred", role), 128)
        return "out"
    if c_type.endswith("*"):
        return f"({c_type}){body.reserve(128)}"
    if re.search("gather|scatter", name) and role in ("Rt", "Mu", "Vv", "Vvv"):
        return _region_argument(body, name, c_type, role)
    if c_type == "HVX_VectorPred":
        return f"({body.read(c_type, 'predicate')} & 0x01010101)"
    return body.read(C_TYPES.get(c_type, c_type), _kind(name, len(body.inputs) + 1))


def probes(lane: Lane, seed: int) -> list[Probe]:
    found = []
    for result, name, parameters in prototypes(lane):
        bits = sum(int(role[2:]) for _, role in parameters if role.startswith("Iu"))
        for number, immediate in enumerate(some_of(range(1 << bits), Random(f"{name} {seed}"))):
            body = Body()
            arguments = [str(immediate) if role.startswith("Iu") else _argument(body, name, c_type, role)
                         for c_type, role in parameters]
            call = f"{name}({', '.join(arguments)})"
            if result == "void":
                body.lines.append(f"{call};")
            else:
                body.write(C_TYPES.get(result, result), call, SIZES[result])
            found.append(body.probe(f"probe_{name}_{number}", name))
    return found
