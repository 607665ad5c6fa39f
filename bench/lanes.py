"""Lanes: each is a target with the flags that select it in every tool."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace

OTHER_CORE = "LINDY_THUMB_LANE"  # if this variable names a lane, the three `thumb` lanes take its core


@dataclass(frozen=True)
class Board:
    """Debian 12's qemu-arm aborts on every M-profile CPU, so Thumb code runs on the model of a board."""

    name: str
    vectors: int
    memory: int
    memory_bytes: int
    second_memory: int = 0  # of 4 MB, where the first is small

    @property
    def qemu(self) -> str:
        return (f"qemu-system-arm -M {self.name} -display none -serial none -monitor none -nic none "
                "-chardev stdio,id=out -semihosting-config enable=on,chardev=out")


_AN547 = Board("mps3-an547", 0, 0x60000000, 128 << 20)
_AN505 = Board("mps2-an505", 0x10000000, 0x80000000, 16 << 20, 0x38000000)
# Each faults on the instructions that its core lacks. QEMU has no Cortex-M35P, M52 or M85; their twins stand in.
_BOARDS = {"cortex-m3": Board("mps2-an385", 0, 0x21000000, 16 << 20, 0x20000000),
           "cortex-m4": Board("mps2-an386", 0, 0x21000000, 16 << 20, 0x20000000),
           "cortex-m7": Board("mps2-an500", 0, 0x60000000, 16 << 20, 0x20000000),
           "cortex-m33": _AN505, "cortex-m35p": _AN505}


@dataclass(frozen=True)
class Lane:
    name: str
    triple: str
    cpu: str
    features: str = ""
    float_abi: str = ""  # Thumb only, in clang's words
    clang_extra: str = ""
    suites: tuple[str, ...] = ()
    is_emulated: bool = True  # or else its code can only be validated

    @property
    def is_hexagon(self) -> bool:
        return self.triple.startswith("hexagon")

    @property
    def vector_bytes(self) -> int:
        """Of a vector register, where the target can have them."""
        return 16 if not self.is_hexagon else 64 if "length64b" in self.features else 128

    @property
    def version(self) -> int:
        """Of Hexagon, or 0."""
        return int(self.cpu.removeprefix("hexagonv").removesuffix("t")) if self.is_hexagon else 0

    @property
    def clang(self) -> str:
        if self.is_hexagon:
            return f"--target={self.triple} -m{self.cpu.removeprefix('hexagon')} -G0 {self.clang_extra}".strip()
        no_vectors = "+nomve" if _NO_MVE in self.features else "+nomve.fp" * ("-mve.fp" in self.features)
        return f"--target={self.triple} -mcpu={self.cpu}{no_vectors} -mfloat-abi={self.float_abi}"

    @property
    def machine(self) -> str:
        """The flags that llc and llvm-mc spell alike."""
        return f"-mcpu={self.cpu}" + f" -mattr={self.features}" * bool(self.features)

    @property
    def backend(self) -> str:
        flags = f"-mtriple={self.triple} {self.machine}"
        if self.is_hexagon:
            return flags + " -hexagon-small-data-threshold=0"
        return flags + " -float-abi=soft" * (self.float_abi != "hard")

    @property
    def board(self) -> Board:
        return _BOARDS.get(self.cpu, _AN547)

    @property
    def qemu(self) -> str:
        # QEMU 7.2 refuses the ELF flags of later versions unless it is told a CPU.
        return "qemu-hexagon -cpu v67" if self.is_hexagon else self.board.qemu

    @property
    def runtime_lane(self) -> Lane:
        """The scalar lane whose runtime this one links."""
        if self.is_hexagon:
            is_lesser = self.version < LANES["hexagon"].version or self.cpu.endswith("t")
            return LANES[self.cpu.replace("hexagon", "hexagon-") if is_lesser else "hexagon"]
        return _M55 if self.board == _AN547 and self.float_abi == "hard" else self


_HEXAGON = "hexagon-unknown-elf"
_THUMB = "thumbv8.1m.main-none-eabi"
_NO_MVE = "-mve,-mve.fp"
_HVX = "+hvxv67,+hvx-length128b"
_CLANG_HVX = "-mhvx -mhvx-length=128b"
_M55 = Lane("thumb", _THUMB + "hf", "cortex-m55", _NO_MVE, "hard", suites=("dsp", "general"))

LANES = {
    lane.name: lane
    for lane in (
        Lane("hexagon", _HEXAGON, "hexagonv67", suites=("dsp", "general")),
        _M55,
        Lane("mve", _THUMB + "hf", "cortex-m55", float_abi="hard", suites=("dsp", "general", "mve")),
        Lane("hvx", _HEXAGON, "hexagonv67", _HVX, clang_extra=_CLANG_HVX, suites=("hvx",)),
        Lane("autohvx", _HEXAGON, "hexagonv67", _HVX, clang_extra=_CLANG_HVX + " -fvectorize", suites=("dsp",)),
        Lane("thumb-softfp", _THUMB, "cortex-m55", _NO_MVE, "softfp"),
        Lane("thumb-soft", _THUMB, "cortex-m55", _NO_MVE + ",-fpregs,+soft-float", "soft"),
    )
}
LANES.update({
    f"hexagon-v{version}": replace(LANES["hexagon"], name=f"hexagon-v{version}", cpu=f"hexagonv{version}", suites=())
    for version in (5, 55, 60, 62, 65, 66, "67t", 68, 69, 71, "71t", 73)
})


def _with_hvx(name: str, version: int, suites: tuple[str, ...] = ()) -> Lane:
    return replace(LANES[name], name=f"{name}-v{version}", cpu=f"hexagonv{version}",
                   features=_HVX.replace("67", str(version)), suites=suites)


LANES.update({f"hvx-v{version}": _with_hvx("hvx", version) for version in (60, 62, 65, 66, 68, 69)})


def _never_run(name: str, version: int, length: int, kind: str = "") -> Lane:
    return replace(_with_hvx("hvx", version), name=name, is_emulated=False,
                   features=f"+hvxv{version},+hvx-length{length}b" + f",+hvx-{kind}" * bool(kind),
                   clang_extra=f"-mhvx -mhvx-length={length}b" + f" -mhvx-{kind}" * bool(kind))


LANES.update({lane.name: lane for lane in (
    _never_run("hvx-64", 67, 64), _never_run("hvx-ieee", 73, 128, "ieee-fp"),
    _never_run("hvx-qfloat", 73, 128, "qfloat"), _never_run("hvx-v79", 79, 128, "qfloat"))})
LANES["thumb-m85"] = replace(LANES["thumb"], name="thumb-m85", cpu="cortex-m85", suites=())
LANES["thumb-m52"] = replace(LANES["thumb"], name="thumb-m52", cpu="cortex-m52", suites=())
LANES["mve-integer"] = replace(LANES["mve"], name="mve-integer", features="-mve.fp", suites=())


def _with_abi(lane: Lane, name: str, float_abi: str) -> Lane:
    if lane.float_abi == "soft" or float_abi == "hard":
        return replace(lane, name=name)
    features = "-fpregs,+soft-float" * (float_abi == "soft")
    return replace(lane, name=name, triple=lane.triple.removesuffix("hf"), float_abi=float_abi, features=features)


OTHER_CORES = [
    Lane("m3", "thumbv7m-none-eabi", "cortex-m3", "", "soft", suites=("dsp", "general")),
    Lane("m4", "thumbv7em-none-eabihf", "cortex-m4", "", "hard", suites=("dsp", "general")),
    Lane("m7", "thumbv7em-none-eabihf", "cortex-m7", "", "hard", suites=("dsp", "general")),
    Lane("m33", "thumbv8m.main-none-eabihf", "cortex-m33", "", "hard", suites=("dsp", "general")),
    Lane("m35p", "thumbv8m.main-none-eabihf", "cortex-m35p", "", "hard", suites=("dsp", "general")),
    replace(LANES["mve"], name="m85", cpu="cortex-m85"),
    replace(LANES["hexagon-v73"], suites=("dsp", "general")),
    _with_hvx("hvx", 73, ("hvx",)),
    _with_hvx("autohvx", 73, ("dsp",)),
]
LANES.update({lane.name: lane for lane in OTHER_CORES})
if other := os.environ.get(OTHER_CORE):
    LANES.update({name: _with_abi(LANES[other], name, LANES[name].float_abi)
                  for name in ("thumb", "thumb-softfp", "thumb-soft")})


def lane_for_flags(flags: str) -> Lane:
    """The lane with the triple, CPU and features of these flags for llc."""
    given = dict(word.lstrip("-").split("=", 1) for word in flags.split() if "=" in word)
    wanted = (given.get("mtriple"), given.get("mcpu"), given.get("mattr", ""))
    for lane in LANES.values():
        if (lane.triple, lane.cpu, lane.features) == wanted:
            return lane
    raise ValueError(f"no lane has the flags '{flags}'")
