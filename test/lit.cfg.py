"""lit configuration. docs/testing.md lists the substitutions."""

import os
import shlex
import sys
from pathlib import Path

import lit.formats

config = globals()["config"]
parameters = globals()["lit_config"].params
root = Path(__file__).resolve().parent.parent

sys.path.insert(0, str(root / "bench"))
from lanes import LANES, OTHER_CORE  # noqa: E402
from runner import NEWER_QEMU, RULE_RECORD  # noqa: E402

config.name = "lindy"
# Each test renews its own record of the selection rules that it fires, for test/campaigns/rule-coverage.
new_record = ["rm -f %t.rules", f"export {RULE_RECORD}=%t.rules"]
config.test_format = lit.formats.ShTest(execute_external=False, preamble_commands=new_record)
config.suffixes = [".c", ".ll", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(root / "test")
# With -Dbuild, the commands and unit tests are those that tools/sanitize built there.
build = parameters.get("build", "build")
if build != "build":
    config.available_features.add("sanitized")
    config.environment.update({name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")})
if NEWER_QEMU.exists():
    config.available_features.add("newer-qemu")
config.test_exec_root = str(root / build / "lit")
config.environment["PATH"] = os.pathsep.join(["/usr/lib/llvm-22/bin", os.environ["PATH"]])
if OTHER_CORE in os.environ:
    config.environment[OTHER_CORE] = os.environ[OTHER_CORE]


def path(name):
    return shlex.quote(str(root / name))


python = shlex.quote(sys.executable)
lindy = parameters.get("backend", path(f"{build}/lindy") + " -validate")
run = f"{python} {path('test/campaigns/run')} --backend {shlex.quote(lindy)}"
to_ir = f"-nostdlibinc -I{path('bench/runtime')} -S -emit-llvm -o -"

substitutions = {
    "%lindy": lindy,
    "%run": run,
    "%cases": f"{run} --cases --levels 0:0,0:2,2:0,2:2",
    # clang -O1 leaves loops rolled; -O2 unrolls them.
    "%loop_cases": f"{run} --cases --levels 0:0,0:2,1:2,2:0,2:2 %switches",
    "%switches": "--variant= --variant=-force-pipeliner --variant=-force-loop-fallback",
    "%all_abis": "--lane hexagon --lane thumb --lane thumb-softfp --lane thumb-soft",
    "%python": python,
    "%unit": path(f"{build}/test/unit"),
    "%build": path(build),
    "%root": path(""),
}
for script in ("csmith", "differential", "abi", "real-programs", "intrinsics", "vectors", "tail-loops", "expressions",
               "stress", "random-ir"):
    command = f"{python} {path(f'test/campaigns/{script}')} --backend {shlex.quote(lindy)}"
    substitutions[f"%{script.replace('-', '_')}"] = command
for lane in LANES.values():
    name = lane.name.replace("-", "_")
    substitutions[f"%{name}"] = f"{lindy} {lane.backend}"
    substitutions[f"%clang_{name}"] = f"clang-22 {lane.clang} {to_ir}"
config.substitutions = [(key + r"\b", value) for key, value in substitutions.items()]
