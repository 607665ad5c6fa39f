"""A back end with faults: runs the command that it is given, on a spoilt copy of the IR."""

import subprocess
import sys
from pathlib import Path

FAULTS = {"1001": "1002", "add i32 %crash, 7": "load volatile i32, ptr inttoptr (i32 -268435456 to ptr)",
          "signext i8 @": "zeroext i8 @"}

source = next(Path(word) for word in sys.argv if word.endswith(".ll"))
text = source.read_text()
for right, wrong in FAULTS.items():
    text = text.replace(right, wrong)
command = ["-" if word == str(source) else word for word in sys.argv[1:]]
sys.exit(subprocess.run(command, input=text, text=True).returncode)
