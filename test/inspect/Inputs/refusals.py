"""refusals.py BUILD FILE...: both commands must refuse each file in the same words, which are printed."""
import subprocess
import sys

for path in sys.argv[2:]:
    runs = [subprocess.run([f"{sys.argv[1]}/lindy-{name}", path], capture_output=True, text=True)
            for name in ("profile", "stack")]
    assert all(run.returncode == 1 and not run.stdout for run in runs), runs
    [message] = {run.stderr.split(": error: ")[1] for run in runs}
    print(message, end="")
