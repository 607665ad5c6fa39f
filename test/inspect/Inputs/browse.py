"""browse.py PAGE...: prints each page as headless Chromium has built it, and checks its two colour schemes."""
import re
import subprocess
import sys
import zlib
from pathlib import Path

CHROMIUM = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=browser", "--window-size=1200,800"]


def pixel_rows(path):
    """Still filtered, which leaves the first pixel as it is."""
    data, at, packed = path.read_bytes(), 8, b""
    while at < len(data):
        size = int.from_bytes(data[at:at + 4], "big")
        packed += data[at + 8:at + 8 + size] * (data[at + 4:at + 8] == b"IDAT")
        at += size + 12
    return zlib.decompress(packed)


for page in map(Path, sys.argv[1:]):
    for scheme, is_dark in (("1", False), ("0", True)):
        picture = page.with_suffix(f".{scheme}.png").resolve()
        built = subprocess.run([*CHROMIUM, f"--blink-settings=preferredColorScheme={scheme}", f"--screenshot={picture}",
                                "--dump-dom", page.resolve().as_uri()],
                               capture_output=True, text=True, timeout=120).stdout
        rows = pixel_rows(picture)
        assert (rows[1] < 64) == is_dark and len(set(rows)) > 100, (page, scheme)
    anchors = {"top", *re.findall(r' id="(\w+)"', built)}
    assert set(re.findall(r'href="#?([^"]*)"', built)) <= anchors
    print(built)
