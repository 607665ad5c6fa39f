"""endings.py WAY COMMAND...: runs the command so that it ends badly, and prints its messages and its status."""
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path


def closed_pipe(command):
    reader, writer = os.pipe()
    os.close(reader)
    yield subprocess.run(command, stdout=writer, stderr=sys.stdout).returncode


def crash(command):
    """The command prints its IR to a pipe that fills up, and so is known to be in a pass when the signal comes."""
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    process.stderr.readline()
    worker = max(map(int, os.listdir(f"/proc/{process.pid}/task")), key=lambda task: task != process.pid)
    while Path(f"/proc/{process.pid}/task/{worker}/stat").read_text().rpartition(")")[2].split()[0] != "S":
        time.sleep(0.01)
    os.kill(worker, signal.SIGILL)
    print(process.stderr.read()[-1000:], flush=True)
    yield process.wait()


def damage(command):
    """Flips one bit after another of the last argument."""
    whole, damaged = Path(command[-1]).read_bytes(), Path("damaged.bc")
    for bit in random.Random(1).sample(range(64, 8 * len(whole)), 150):
        damaged.write_bytes((int.from_bytes(whole, "little") ^ 1 << bit).to_bytes(len(whole), "little"))
        done = subprocess.run(command[:-1] + [damaged], capture_output=True)
        assert b"internal error" not in done.stderr and (not done.returncode or b"error: " in done.stderr), bit
        yield done.returncode


for status in sorted(set(globals()[sys.argv[1].replace("-", "_")](sys.argv[2:]))):
    print("status", status)
