"""damage_lines.py FILE COMMAND...: whichever byte of a line table's header is damaged, the command still works."""
import subprocess
import sys
from pathlib import Path

original, *command = sys.argv[1:]
subprocess.run(["llvm-objcopy-22", "--dump-section", ".debug_line=lines", original, "/dev/null"], check=True)
whole, lines = Path(original).read_bytes(), Path("lines").read_bytes()
start, header_size = whole.index(lines), 12 + int.from_bytes(lines[8:12], "little")
for at in range(start, start + header_size):
    for value in (0, 255):
        Path("damaged").write_bytes(whole[:at] + bytes([value]) + whole[at + 1:])
        run = subprocess.run([*command, "damaged"], capture_output=True, timeout=60)
        assert run.returncode == 0 and b"The stack needs" in run.stdout, (at - start, value, run)
