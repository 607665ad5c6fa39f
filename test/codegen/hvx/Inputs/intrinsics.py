"""Compiles a call of every 128-byte HVX intrinsic in LLVM's tables. Usage: intrinsics.py LINDY...

Each is compiled for the first version that has it, with its operands in fixed registers, and its vector
instructions must be llc's bit for bit. The version before must refuse it.
"""
import ctypes
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

LLVM = Path(subprocess.check_output(["llvm-config-22", "--prefix"], text=True).strip())
VERSIONS = [60, 62, 65, 66, 68, 69, 73, 79, 81]
# These stand for a sequence or for nothing, so execution tests cover them. The last is refused.
NO_SINGLE_INSTRUCTION = re.compile(
    r"V6_(lo|hi|vassignp|vcombine|vd0|vdd0|pred_typecast|vmpy.._parts|vgather_vscattermh)_128B")
FLOATING = ["qfloat", "ieee-fp"]
UNLISTED_VERSIONS = {"_rtt": 65, "V6_vL32b": 62}
BANKS = {"<32 x i32>": "v2 v3 v4 v5", "<64 x i32>": "w4 w5 w6", "<128 x i1>": "q1 q2 q3",
         "i32": "r1 r2 r3", "i64": "d2", "ptr": "r7"}


def versions():
    """By the name of each definition."""
    found = {}
    for table in ("IntrinsicsHexagon.td", "IntrinsicsHexagonDep.td"):
        version = VERSIONS[0]
        for line in (LLVM / "include/llvm/IR" / table).read_text().splitlines():
            if section := re.match(r"// V(\d+) HVX", line):
                version = int(section[1])
            elif name := re.match(r"def int_hexagon_(V6_\w+_128B)\b", line):
                found[name[1]] = next((at for part, at in UNLISTED_VERSIONS.items() if part in name[1]), version)
    return found


def declarations(names):
    library = ctypes.CDLL(str(LLVM / "lib/libLLVM.so"))
    library.LLVMModuleCreateWithName.restype = library.LLVMGetIntrinsicDeclaration.restype = ctypes.c_void_p
    library.LLVMPrintValueToString.restype = ctypes.c_char_p
    module = ctypes.c_void_p(library.LLVMModuleCreateWithName(b""))
    for name in names:
        dotted = f"llvm.hexagon.{name.replace('_', '.')}".encode()
        number = library.LLVMLookupIntrinsicID(dotted, ctypes.c_size_t(len(dotted)))
        function = library.LLVMGetIntrinsicDeclaration(module, number, None, ctypes.c_size_t(0))
        yield name, library.LLVMPrintValueToString(ctypes.c_void_p(function)).decode()


def caller(name, declaration):
    """Results lie in the first registers of their banks, as an accumulator must."""
    result, callee, parameters = re.search(r"declare (.*) (@\S+?)\((.*)\)", declaration).groups()
    free = {kind: bank.split() for kind, bank in BANKS.items()}
    lines, arguments = [], []
    for at, parameter in enumerate(filter(None, parameters.split(", "))):
        kind = re.match(r"<.*>|\w+", parameter)[0]
        if "immarg" in parameter:
            arguments.append(f"{kind} {256 if '32' in name and 'pred' in name else 1}")
        elif kind == "i1":
            lines.append(f"%x{at} = icmp eq i32 %condition, 0")
            arguments.append(f"i1 %x{at}")
        else:
            lines.append(f'%x{at} = call {kind} asm sideeffect "", "={{{free[kind].pop(0)}}}"()')
            arguments.append(f"{kind} %x{at}")
    lines.append(f"{'%all = ' * (result != 'void')}call {result} {callee}({', '.join(arguments)})")
    for at, kind in enumerate(re.findall(r"<.*?>|i32|ptr", result)):
        if "{" in result:
            lines.append(f"%part{at} = extractvalue {result} %all, {at}")
        value = f"%part{at}" if "{" in result else "%all"
        lines.append(f'call void asm sideeffect "", "{{{BANKS[kind].split()[0]}}}"({kind} {value})')
    return f"define void @{name}(i32 %condition) nounwind {{\n" + "\n".join(lines) + "\nret void\n}\n"


def machine(version, floating=FLOATING):
    switches = "".join(f",{'+' if kind in floating and version >= 68 else '-'}hvx-{kind}" for kind in FLOATING)
    return [f"-mcpu=hexagonv{version}", f"-mattr=+hvxv{version},+hvx-length128b{switches}"]


def run(command, text):
    return subprocess.run(command, input=text.encode(), capture_output=True)


def output_of(command, flags, source):
    result = run([*command, "-mtriple=hexagon", *flags, "-o", "-"], source)
    if result.returncode:
        sys.exit(f"{command[0]} fails with {flags}: {result.stderr.decode()[:400]}")
    return result.stdout


def vector_words(command, version, source):
    """Each function's vector instructions, without the bits that mark a packet's end."""
    code = output_of(command, [*machine(version), "-filetype=obj"], source)
    listing = subprocess.check_output(["llvm-objdump-22", "-d", *(f"-{flag}" for flag in machine(version)), "-"],
                                      input=code)
    found = defaultdict(list)
    for line in listing.decode().splitlines():
        if label := re.match(r"\w+ <(\w+)>:", line):
            words = found[label[1]]
        elif (word := re.search(r"\t([0-9a-f]{8}) [ {]\s*(.*?)[ }]*$", line)) and re.search(r"\b[vq]|<unk", word[2]):
            words.append((f"{int(word[1], 16) & ~0xc000:08x}", word[2]))
    return found


def is_refused(lindy, flags, source):
    result = run([*lindy, "-mtriple=hexagon", *flags, "-o", "-"], source)
    return result.returncode == 1 and b"the CPU lacks 'llvm.hexagon.V6." in result.stderr


def refused_by_assembler(assembly, flags):
    lines = assembly.split("\n")
    errors = run(["llvm-mc-22", "-triple=hexagon", *flags], assembly).stderr.decode()
    return {next(line for line in lines[int(number)::-1] if line.startswith("V6_")).split(":")[0]
            for number in re.findall(r"<stdin>:(\d+):\d+: error", errors)}


def check_features(lindy, version, callers):
    """The assembler knows which instructions need each kind of floating point."""
    assembly = output_of(lindy, machine(version), "".join(callers.values())).decode()
    unreadable = refused_by_assembler(assembly, machine(version))
    for name in sorted(unreadable):
        print(f"llvm-mc cannot read {name}")
    for kind in FLOATING * (version >= 68):
        flags = machine(version, [kind])
        lacking = refused_by_assembler(assembly, flags) - unreadable
        output_of(lindy, flags, "".join(callers[name] for name in callers.keys() - lacking - unreadable))
        for name in lacking:
            if not is_refused(lindy, flags, callers[name]):
                print(f"wrong: {name} is not refused with only {kind}")


def check_version(lindy, before, version, callers):
    ours, theirs = (vector_words(command, version, "".join(callers.values())) for command in (lindy, ["llc-22"]))
    alike = [name for name in callers if ours[name] and ours[name] == theirs[name]]
    for name, source in callers.items():
        if name not in alike:
            print(f"wrong: {name} is {ours[name]}, not {theirs[name]}")
        if before and not is_refused(lindy, machine(before), source):
            print(f"wrong: {name} is not refused for v{before}")
    check_features(lindy, version, callers)
    print(f"v{version}: {len(alike)}/{len(callers)} alike")


def main(lindy):
    first = {name: version for name, version in versions().items() if not NO_SINGLE_INSTRUCTION.match(name)}
    callers = {name: caller(name, declaration) for name, declaration in declarations(first)}
    for before, version in zip([0] + VERSIONS, VERSIONS):
        check_version(lindy, before, version, {name: callers[name] for name in first if first[name] == version})


if __name__ == "__main__":
    main(sys.argv[1:])
