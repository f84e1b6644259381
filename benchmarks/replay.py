"""Times `falcs replay` on a long recording: python benchmarks/replay.py [MINUTES]"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "test"))
from recordings import record_wandering

minutes = float(sys.argv[1]) if sys.argv[1:] else 60
with tempfile.TemporaryDirectory() as folder:
    record_wandering(Path(folder, "drive"), "mcap", round(minutes * 240))
    for options in ("--learn --out learnt", "--model learnt/model.json --out seen"):
        before = sum(os.times()[2:4])
        command = [sys.executable, "-m", "falcs_ros", "replay", "drive", "--json", *options.split()]
        result = json.loads(subprocess.check_output(command, cwd=folder))
        cpu = sum(os.times()[2:4]) - before
        print(f"{options}: {result['steps']} steps, {cpu:.1f} s of CPU", flush=True)
