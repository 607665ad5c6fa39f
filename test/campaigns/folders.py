"""Where the campaigns lie. Importing this first lets a command use the modules of bench/ and of the generator."""

import sys
from pathlib import Path

CAMPAIGNS = Path(__file__).resolve().parent
ROOT = CAMPAIGNS.parent.parent
BENCH = ROOT / "bench"
sys.path[1:1] = [str(BENCH), str(ROOT)]
