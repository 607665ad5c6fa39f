"""The steps that tests and benchmarks share: compile, link, run under QEMU and read the meter."""

from __future__ import annotations

import functools
import os
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from commands import BUILD, RUNTIME, Failure, cached, call, digest, remembered
from lanes import Board, Lane

LINDY = shlex.quote(str(BUILD / "lindy"))
VALIDATING_LINDY = f"{LINDY} -validate"
METER = BUILD / "lib/lindy-meter.so"
LLC = "llc-22"
RULE_RECORD = "LINDY_RULE_RECORD"  # lit sets this variable to a file for each test
INCLUDE_RUNTIME = shlex.quote(f"-I{RUNTIME}")
# Both targets have 32-bit pointers, unsigned chars and no excess floating-point precision.
NATIVE = "-m32 -funsigned-char -msse2 -mfpmath=sse -fno-pic -O0 -w"
# tools/unpack-qemu puts it here. It loads no plugin, so it cannot time a run or see a misaligned access.
NEWER_QEMU = BUILD / "newer-qemu/qemu-hexagon"
FIRST_NEWER_VERSION = 68
# LLVM's pipeliner miscompiles some Hexagon loops, and QEMU 7.2 some :mem_noshuf packets.
SAFE_HEXAGON = "-mllvm -enable-pipeliner=false -mllvm -slot1-store-slot0-load=false"


@dataclass
class Run:
    output: str
    issued: int  # packets or instructions executed
    cycles: int  # modelled
    elf: Path
    profile: dict[int, tuple[int, int]]  # address -> times run, cycles


def library(lane: Lane) -> Path:
    """Lindy's run-time library for the lane's ABI."""
    name = "hexagon" if lane.is_hexagon else "thumb-hard" if lane.float_abi == "hard" else "thumb-soft"
    return BUILD / "lib" / name / "liblindy-rt.a"


@functools.cache
def runtime(lane: Lane, program: bool) -> list[Path]:
    """Start-up code and helpers. A workload's owe nothing to Lindy, so that only its own code is scored."""
    flags = "-ffreestanding" + " -DPROGRAM" * program
    sources = ["start.c", "support.c"] + ["hexagon_builtins.c"] * (lane.is_hexagon and not program)
    objects = [cached(f"clang-22 {lane.clang} -O2 {flags} -c", RUNTIME / name, ".o") for name in sources]
    objects.append(compile_with_clang(RUNTIME / "libm.c", lane, flags))
    objects += [library(lane)] * program
    if not lane.is_hexagon:
        libgcc = call(f"arm-none-eabi-gcc -mcpu={lane.cpu} -mfloat-abi={lane.float_abi} -print-libgcc-file-name")
        objects.append(Path(libgcc.strip()))
    return objects


def annotation(source: Path, key: str) -> str:
    found = re.search(rf"^(?://|;) {key}: (.*)$", source.read_text(), re.M)
    return found[1].strip() if found else ""


def clang_command(source: Path, target: str, flags: str) -> str:
    return f"clang-22 {target} {INCLUDE_RUNTIME} {flags} {annotation(source, 'flags')}"


def to_ir(source: Path, lane: Lane, flags: str = "-O2") -> Path:
    """The IR that a back end is given."""
    if source.suffix == ".ll":
        return source
    return cached(clang_command(source, lane.clang, flags) + " -nostdlibinc -S -emit-llvm", source, ".ll")


def compile_with_clang(source: Path, lane: Lane, flags: str = "") -> Path:
    """An object that owes nothing to the back end under test."""
    flags = f"-O2 {SAFE_HEXAGON * lane.is_hexagon} {flags}"
    return cached(clang_command(source, lane.clang, flags) + " -nostdlibinc -c", source, ".o")


def call_backend(command: str, ir: Path, output: Path, timeout: float = 120) -> None:
    """Compiles code that is about to be run. Under lit, Lindy's fired rules are noted for rule-coverage."""
    record = os.environ.get(RULE_RECORD)
    if not record or not command.startswith(LINDY):
        call(command, ir, "-o", output, timeout=timeout)
        return
    printed = call(command, "-print-rules", ir, "-o", output, timeout=timeout, stderr=True)
    with open(record, "ab", buffering=0) as file:  # one write, since threads share the file
        file.write(printed.encode())


def compile_ir(backend: str, ir: Path, lane: Lane, folder: Path, will_run: bool = True) -> Path:
    """`will_run` is false if some of the functions may never be called."""
    command = f"{backend} {lane.backend} -filetype=obj"
    if backend.startswith(LLC):
        return cached(command, ir, ".o")
    obj = folder / f"{ir.stem}.o"
    if will_run:
        call_backend(command, ir, obj)
    else:
        call(command, ir, "-o", obj)
    return obj


def compile_c(driver: str, source: Path, lane: Lane, flags: str, folder: Path) -> Path:
    """From the source, by a driver that takes clang's flags."""
    obj = folder / f"{source.stem}.o"
    call(f"{driver} {lane.clang} {INCLUDE_RUNTIME} {flags} {annotation(source, 'flags')} -nostdlibinc -c", source,
         "-o", obj)
    return obj


def compile_ir_via_assembly(backend: str, ir: Path, lane: Lane, folder: Path) -> Path:
    assembly, obj = folder / f"{ir.stem}.s", folder / f"{ir.stem}.o"
    call_backend(f"{backend} {lane.backend} -filetype=asm", ir, assembly)
    call(f"llvm-mc-22 -triple={lane.triple} {lane.machine} -filetype=obj", assembly, "-o", obj)
    direct = folder / f"{ir.stem}.direct.o"
    call(f"{backend.replace(' -validate', '')} {lane.backend} -filetype=obj", ir, "-o", direct)  # the same code
    if not backend.startswith(LLC) and _code_of(obj) != _code_of(direct):
        raise Failure("the assembly does not assemble to the object's code")
    return obj


def _code_of(obj: Path) -> str:
    return call("llvm-objdump-22 -dr", obj).split("Disassembly", 1)[-1]


def code_size(obj: Path) -> int:
    """Bytes of code and read-only data."""
    return int(call("llvm-size-22", obj).splitlines()[1].split()[0])


def board_script(board: Board) -> list[str]:
    places = {"board_vectors": board.vectors, "board_memory": board.memory,
              "stack_top": board.memory + board.memory_bytes}
    return [*(f"--defsym={name}={address:#x}" for name, address in places.items()), "-T", str(RUNTIME / "board.ld")]


def link(objects: list[Path], lane: Lane, elf: Path, program: bool = False) -> Path:
    """Links a workload, or with `program` something that has a main()."""
    script = [] if lane.is_hexagon else board_script(lane.board)
    trimming = [] if program else ["--gc-sections"]  # what a workload never calls may lack its own callees
    call("ld.lld-22 -static --threads=1", *trimming, *script, "-o", elf, *objects, *runtime(lane.runtime_lane, program))
    return elf


def native_output(units: list[tuple[Path, str]], timeout: float = 60) -> str:
    """What a program prints when these sources, each with its flags, are built for this machine."""
    units = [*units, (RUNTIME / "native.c", ""), (RUNTIME / "support.c", "-ffreestanding")]
    objects = [cached(clang_command(source, NATIVE, flags) + " -c", source, ".o") for source, flags in units]

    def run(path: Path) -> None:
        executable = path.with_suffix(".native")
        call("clang-22 -m32 -no-pie -fuse-ld=lld -Wl,--gc-sections,-z,nostart-stop-gc", *objects, "-lm",
             "-o", executable)
        path.write_text(call("env", executable, timeout=timeout).strip())

    return remembered(f"{units[0][0].stem}-{digest(objects)}.txt", run).read_text()


def _run_metered(elf: Path, lane: Lane, arguments: str, timeout: float) -> str:
    kernel = ["-kernel"] * (not lane.is_hexagon)
    plugin = f"{METER},cpu={lane.cpu},{arguments}"
    return call(lane.qemu, "-plugin", plugin, *kernel, elf, timeout=timeout).strip()


def execute(elf: Path, lane: Lane, timeout: float = 60) -> str:
    """What the program printed. A misaligned access or a status other than 0 is a Failure.

    Code for a newer Hexagon runs on the newer QEMU too, and only there if it may have vector instructions.
    """
    is_newer, outputs = lane.version >= FIRST_NEWER_VERSION, set()
    if not is_newer or not lane.features:
        outputs.add(_run_metered(elf, lane, f"out={os.devnull},start=1", timeout))  # nothing lies at 1 to be timed
    if is_newer and NEWER_QEMU.exists():
        outputs.add(call(f"{NEWER_QEMU} -cpu v{lane.version}", elf, timeout=timeout).strip())
    if len(outputs) != 1:
        raise Failure("the two emulators disagree" if outputs else f"{lane.name} needs the QEMU of tools/unpack-qemu")
    return outputs.pop()


def measure(elf: Path, lane: Lane, timeout: float = 60) -> Run:
    """Like execute(), and times what runs between meter_start() and meter_stop()."""
    table = map(str.split, call("llvm-nm-22", elf).splitlines())
    symbols = {row[2]: int(row[0], 16) & ~1 for row in table if len(row) == 3}
    log = elf.with_suffix(".meter")
    output = _run_metered(elf, lane, f"out={log},start={symbols['meter_start']},stop={symbols['meter_stop']}", timeout)
    total, *rows = (line.split() for line in log.read_text().splitlines())
    profile = {int(address, 16): (int(count), int(cycles)) for address, count, cycles in rows}
    return Run(output, int(total[1]), int(total[2]), elf, profile)


def listing(run: Run, lane: Lane) -> str:
    """The disassembly of what ran, with times run and modelled cycles beside each line."""
    target = f"--mcpu={lane.cpu}" + " --mattr=+hvx,+hvx-length128b" * lane.is_hexagon
    lines, shown, heading = [], False, ""
    for line in call(f"llvm-objdump-22 -d --no-show-raw-insn {target}", run.elf).splitlines():
        found = re.match(r"\s*([0-9a-f]+):\s+(.*)", line)
        if not found:
            heading = line if line.endswith(">:") else heading
            continue
        address = int(found[1], 16)
        if not lane.is_hexagon or found[2].startswith("{"):
            shown = address in run.profile
        if shown:
            count, cycles = run.profile.get(address, ("", ""))
            lines += [heading] * bool(heading) + [f"{count:>8} {cycles:>9}  {address:6x}  {found[2]}"]
            heading = ""
    return "\n".join(lines)
