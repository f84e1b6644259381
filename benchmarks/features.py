"""CPU seconds of each feature, on a usual input and on one ten times the size.

python benchmarks/features.py
"""

import os
import resource
import subprocess
import sys
import tempfile
import time

import numpy as np
from protocol import make, print_table

from falcs_ros import FALCS

PERCEPTION = "2,1,.5,.6,2,3,3,2,2,2,2,2,2,2,2,2,4,.3"
COMMANDS = [
    ("train --steps {n} --out run{n}", 5000),
    ("eval run5000 --rules-only --world random:77 --episodes {n}", 100),
    ("eval run5000 --world deadends:77 --episodes {n}", 10),
    ("rules run{n}", 5000),
    (f"explain run{{n}} --perception {PERCEPTION}", 5000),
    ("report run{n}", 5000),
    ("maze Maze6 --steps {n}", 5000),
    ("tmaze --runs {n}", 5),
]


def command_seconds(line):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [sys.executable, "-m", "falcs_ros", *line.split()], check=True, capture_output=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return f"{after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime:.1f}"


def call_seconds(function, *arguments):
    started = time.process_time()
    function(*arguments)
    return f"{time.process_time() - started:.3f}"


def main():
    rows = [
        [
            f"`falcs {line.format(n='N').replace(PERCEPTION, '...')}`",
            f"{size:,}",
            *(command_seconds(line.format(n=n)) for n in (size, 10 * size)),
        ]
        for line, size in COMMANDS
    ]
    agents, rng = (
        [FALCS.load(f"run{n}", env=make("goal", "env3")) for n in (5000, 50_000)],
        np.random.default_rng(0),
    )
    batches = [rng.random((n, 18)) for n in (1000, 10_000)]
    rows.append(
        [
            "`predict`, N times",
            "1,000",
            *(call_seconds(lambda b: list(map(agents[0].predict, b)), each) for each in batches),
        ]
    )
    rows.append(
        [
            "`predict`, a batch of N",
            "1,000",
            *(call_seconds(agents[0].predict, each) for each in batches),
        ]
    )
    rows.append(
        [
            "`save`, after N steps",
            "5,000",
            *(call_seconds(each.save, "saved.json") for each in agents),
        ]
    )
    rows.append(
        [
            "`load`, after N steps",
            "5,000",
            *(call_seconds(FALCS.load, f"run{n}") for n in (5000, 50_000)),
        ]
    )
    print_table(["CPU seconds, start-up included", "N", "At N", "At ten times N"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
