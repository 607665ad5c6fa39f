"""Lanes: each is a target with the flags that select it in every tool."""

from __future__ import annotations

from dataclasses import dataclass, replace

# Debian 12's qemu-arm aborts on every M-profile CPU, so Thumb code runs on the board model.
_QEMU_ARM = ("qemu-system-arm -M mps3-an547 -display none -serial none -monitor none -nic none "
             "-chardev stdio,id=out -semihosting-config enable=on,chardev=out")


@dataclass(frozen=True)
class Lane:
    name: str
    triple: str
    cpu: str
    features: str = ""
    float_abi: str = ""  # Thumb only, in clang's words
    clang_extra: str = ""
    suites: tuple[str, ...] = ()

    @property
    def is_hexagon(self) -> bool:
        return self.triple.startswith("hexagon")

    @property
    def vector_bytes(self) -> int:
        """Of a vector register, where the target can have them."""
        return 128 if self.is_hexagon else 16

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
    def qemu(self) -> str:
        # QEMU 7.2 refuses the ELF flags of later versions unless it is told a CPU.
        return "qemu-hexagon -cpu v67" if self.is_hexagon else _QEMU_ARM

    @property
    def runtime_lane(self) -> Lane:
        """The scalar lane whose runtime this one links."""
        return LANES["hexagon" if self.is_hexagon else "thumb" if self.float_abi == "hard" else self.name]


_HEXAGON = "hexagon-unknown-elf"
_THUMB = "thumbv8.1m.main-none-eabi"
_NO_MVE = "-mve,-mve.fp"
_HVX = "+hvxv67,+hvx-length128b"
_CLANG_HVX = "-mhvx -mhvx-length=128b"

LANES = {
    lane.name: lane
    for lane in (
        Lane("hexagon", _HEXAGON, "hexagonv67", suites=("dsp", "general")),
        Lane("thumb", _THUMB + "hf", "cortex-m55", _NO_MVE, "hard", suites=("dsp", "general")),
        Lane("mve", _THUMB + "hf", "cortex-m55", float_abi="hard", suites=("dsp", "general", "mve")),
        Lane("hvx", _HEXAGON, "hexagonv67", _HVX, clang_extra=_CLANG_HVX, suites=("hvx",)),
        Lane("autohvx", _HEXAGON, "hexagonv67", _HVX, clang_extra=_CLANG_HVX + " -fvectorize", suites=("dsp",)),
        Lane("thumb-softfp", _THUMB, "cortex-m55", _NO_MVE, "softfp"),
        Lane("thumb-soft", _THUMB, "cortex-m55", _NO_MVE + ",-fpregs,+soft-float", "soft"),
    )
}
LANES.update({
    f"hexagon-v{version}": replace(LANES["hexagon"], name=f"hexagon-v{version}", cpu=f"hexagonv{version}", suites=())
    for version in (5, 55, 60, 62, 65, 66, 68, 69, 71, 73)
})
LANES.update({
    f"hvx-v{version}": replace(LANES["hvx"], name=f"hvx-v{version}", cpu=f"hexagonv{version}",
                               features=_HVX.replace("67", str(version)), suites=())
    for version in (60, 62, 65, 66, 68)
})
LANES["thumb-m85"] = replace(LANES["thumb"], name="thumb-m85", cpu="cortex-m85", suites=())
LANES["thumb-m52"] = replace(LANES["thumb"], name="thumb-m52", cpu="cortex-m52", suites=())
LANES["mve-integer"] = replace(LANES["mve"], name="mve-integer", features="-mve.fp", suites=())


def lane_for_flags(flags: str) -> Lane:
    """The lane with the triple, CPU and features of these flags for llc."""
    given = dict(word.lstrip("-").split("=", 1) for word in flags.split() if "=" in word)
    wanted = (given.get("mtriple"), given.get("mcpu"), given.get("mattr", ""))
    for lane in LANES.values():
        if (lane.triple, lane.cpu, lane.features) == wanted:
            return lane
    raise ValueError(f"no lane has the flags '{flags}'")
