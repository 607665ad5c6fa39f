"""follow_page.py PAGE: runs the page's shell blocks as one script, and holds its text blocks against the output."""

import re
import subprocess
import sys
from pathlib import Path


def blocks(page, language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```$", page, re.M | re.S))


def shape(line):
    """The line without its spacing, and without the counts and shares, which move as the compiler improves."""
    return " ".join(re.sub(r"\d+([,.]\d+)+", "N", line).split())


page = Path(sys.argv[1]).read_text()
output = subprocess.run(["sh", "-ec", blocks(page, "sh")], stdout=subprocess.PIPE, text=True, check=True).stdout
print(output)
printed = map(shape, output.splitlines())
for line in blocks(page, "text").splitlines():
    assert shape(line) in printed, f"the page shows a line that is not printed, or not in this order: {line}"
