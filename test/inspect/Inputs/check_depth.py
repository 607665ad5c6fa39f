"""check_depth.py BUILD LANE ANNOTATIONS: the first root's bound for LANE.elf must be the depth that a run reaches."""
import re
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "campaigns"))
import folders  # noqa: E402, F401
from lanes import LANES  # noqa: E402
from stack_traces import traced_depth  # noqa: E402

build, lane, annotations = sys.argv[1:]
report = subprocess.check_output([f"{build}/lindy-stack", f"{lane}.elf", "--annotations", annotations], text=True)
depth, _ = traced_depth(Path(f"{lane}.elf"), LANES[lane])
assert "at least" not in report and int(re.search(r"Roots\n.*\n +\S+ +(\d+)", report)[1]) == depth, (depth, report)
