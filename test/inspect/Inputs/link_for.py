"""link_for.py BUILD FOLDER LANE SOURCE [FLAG...]: compiles with lindy-cc, and links FOLDER/LANE.elf."""
import shlex
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "bench"))
import runner  # noqa: E402
from lanes import LANES  # noqa: E402

build, folder, lane, source, *flags = sys.argv[1:]
Path(folder).mkdir(exist_ok=True)
driver = shlex.quote(f"{build}/lindy-cc")
obj = runner.compile_c(driver, Path(source), LANES[lane], f"-O2 {shlex.join(flags)}", Path(folder))
runner.link([obj], LANES[lane], Path(folder, f"{lane}.elf"), program=True)
