"""damage.py COUNT FILE COMMAND...: the command may refuse seeded, damaged copies of the file, but not crash."""
import json
import subprocess
import sys
from pathlib import Path
from random import Random

ODD_VALUES = [None, -1, 0, 7, 2**32 - 1, 1e300, "", "text", [], {}, [1], [{}], True]


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []
    for key in keys:
        yield value, key
        yield from places(value[key])


def damaged_json(whole, random):
    value = json.loads(whole)
    for holder, key in random.sample(list(places(value)), 2):
        holder[key] = random.choice(ODD_VALUES)
    return json.dumps(value).encode()


def damaged_program(whole, random):
    """The headers and the symbols lie at the two ends, and the code after a run of zeros."""
    data = bytearray(whole)
    used = [at for at, byte in enumerate(whole) if byte]
    for _ in range(random.choice([1, 4, 40])):
        place = random.choice(random.choice([used, used[:60], used[-400:]]))
        data[place] = random.choice([0, 255, random.randrange(256)])
    return data


count, original, *command = sys.argv[1:]
contents, damage = Path(original).read_bytes(), damaged_json if original.endswith(".json") else damaged_program
statuses = set()
for seed in range(int(count)):
    Path("damaged").write_bytes(damage(contents, Random(seed)))
    run = subprocess.run([*command, "damaged"], capture_output=True, timeout=60)
    is_refusal = run.returncode == 1 and b": error: " in run.stderr and b"internal error" not in run.stderr
    assert run.returncode == 0 or is_refusal, (seed, run)
    statuses.add(run.returncode)
assert statuses == {0, 1}, statuses
