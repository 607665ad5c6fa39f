"""follow_advice.py LINDY LANE SOURCE WORDS: runs a source as it is, and with the advice in these words followed."""
import json
import re
import shlex
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "bench"))
import runner  # noqa: E402
from lanes import LANES  # noqa: E402

lindy, lane, source, words = sys.argv[1], LANES[sys.argv[2]], Path(sys.argv[3]), sys.argv[4]
# Versions and copies would make other loops of it.
BACKEND = f"{lindy} -enable-loop-versions=false -enable-loop-reshaping=false -loop-report-filter=subject"
ROLLED = "-O2 -mllvm -unroll-threshold=0 -mllvm -unroll-runtime=false -mllvm -unroll-allow-partial=false -fno-vectorize"


def build(kept, dropped, trips):
    macros = shlex.join([f"-D{kept}(...)=__VA_ARGS__", f"-D{dropped}(...)=", f"-DTRIPS={trips}"])
    report = source.with_suffix(".json")
    obj = runner.compile_ir(f"{BACKEND} -loop-report-output={report}", runner.to_ir(source, lane, f"{ROLLED} {macros}"),
                            lane, source.parent)
    [loop] = json.loads(report.read_text())["loops"]
    return loop, runner.execute(runner.link([obj], lane, source.with_suffix(".elf"), program=True), lane)


before, expected = build("UNLESS_FOLLOWED", "WHEN_FOLLOWED", 0)
[advice] = [each for each in before["advice"] if words in each["text"]] or sys.exit(f"no such advice: {before}")
least = int(found[1]) if (found := re.search(r"count of (\d+)", advice["text"])) else 1
trips = next(trips for trips in range(least, 241) if 240 % trips == 0)
after, result = build("WHEN_FOLLOWED", "UNLESS_FOLLOWED", trips)
assert after["interval"] <= advice["interval"] < before["interval"], (advice, after)
assert result == expected
