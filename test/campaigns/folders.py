"""Where the campaigns lie. Importing this first lets a command use the modules that it shares with bench/."""

import sys
from pathlib import Path

CAMPAIGNS = Path(__file__).resolve().parent
ROOT = CAMPAIGNS.parent.parent
BENCH = ROOT / "bench"
sys.path.insert(1, str(BENCH))
