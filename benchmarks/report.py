"""The time and size of a long run's report. Its history and trace repeat those of a shorter, real run.

python benchmarks/report.py PROFILE REAL_STEPS
"""

import resource
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path

from falcs_ros.envs import make_task
from falcs_ros.fuzzy.model_file import save_model
from falcs_ros.training.history import HISTORY_FILE, MODEL_FILE, History
from falcs_ros.training.loop import Loop
from falcs_ros.training.scene import write_scene
from falcs_ros.training.spaces import Translator, schema_of
from falcs_ros.training.start import start_agent

STEPS = 450_000


def main(folder, profile, real_steps):
    env = make_task("goal", "env3", "p2dx")
    agent = start_agent(schema_of(env, None), None, profile, {}, 0)
    loop = Loop(env, agent, 0, Translator(agent.schema))
    real = [(loop.step(), loop.experience) for _ in range(real_steps)]
    with closing(History(folder / HISTORY_FILE)) as history:
        for step, (record, experience) in zip(range(1, STEPS + 1), cycle(real)):
            history.record(record._replace(step=step), experience)
    write_scene(folder, env, 0, 0)
    save_model(agent, folder / MODEL_FILE)
    began = time.monotonic()
    subprocess.run([sys.executable, "-m", "falcs_ros", "report", folder], check=True)
    seconds, used = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = used.ru_utime + used.ru_stime
    print(f"{len(agent.population)} rules, {seconds:.1f} s, {cpu:.1f} s of CPU")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1], int(sys.argv[2]))
