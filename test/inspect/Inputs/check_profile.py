"""check_profile.py JSON CALLGRIND: checks the counts of Inputs/program.c, and that all the sums agree."""
import json
import sys
from pathlib import Path

profile = json.loads(Path(sys.argv[1]).read_text())
functions = {function["name"]: function for function in profile["functions"]}
assert profile["version"] == 1 and profile["timing"] == "modelled" and profile["ending"] is None
assert [functions[name]["calls"] for name in ("main", "branch", "leaf", "nested")] == [1, 1, 21, 6]

trips = {profile["functions"][loop["function"]]["name"]: (loop["runs"], loop["trips"]) for loop in profile["loops"]}
assert trips["leaf"] == (21, 1050) and trips["branch"] == (1, 20), trips

cycles = profile["cycles"]
assert sum(function["cycles"] for function in profile["functions"]) == cycles == profile["call_tree"][0]["total_cycles"]
assert 0 < sum(profile["stalls"].values()) < cycles and profile["stalls"]["branch"] > 0
assert functions["leaf"]["cycles"] == max(function["cycles"] for function in profile["functions"])
in_branch = functions["branch"]["total_cycles"] - functions["branch"]["cycles"] - 20 * functions["leaf"]["cycles"] / 21
assert 0 <= in_branch < 200, in_branch
assert profile["lines"][0]["line"] == 8 and profile["lines"][0]["file"].endswith("program.c")

lines = Path(sys.argv[2]).read_text().splitlines()
costs = [int(line.split()[2]) for before, line in zip(lines, lines[1:]) if line[:2] == "0x" and before[:6] != "calls="]
assert sum(costs) == cycles and lines[0] == "# callgrind format" and any(line.startswith("calls=20 ") for line in lines)
