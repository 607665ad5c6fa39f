"""llc, but it refuses absolute differences, and subtracts vectors of bytes where it should add them."""

import subprocess
import sys
from pathlib import Path

source = next(word for word in sys.argv if word.endswith(".ll"))
text = Path(source).read_text()
if "@probe_vabdq" in text:
    sys.exit("error: refused")
flags = [word for word in sys.argv[1:] if word != source]
sys.exit(subprocess.run(["llc-22", *flags], input=text.replace("add <16 x i8>", "sub <16 x i8>"), text=True).returncode)
