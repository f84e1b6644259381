"""Times each feature through ROS 2, on a usual input and on a large one. See docs/ros.md.

.ci/on-loopback python benchmarks/ros_features.py FOLDER [models] [sensors] [places]

The models are trained into FOLDER, unless they are there already.
"""

import json
import math
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import yaml
from geometry_msgs.msg import PoseStamped, Twist
from nav_msgs.msg import Path as Route
from protocol import print_table
from rclpy.parameter import Parameter
from rclpy.parameter_client import AsyncParameterClient
from ros_timing import P2DX, PERIOD, Rig, join
from std_msgs.msg import Bool, Float64, String
from std_srvs.srv import SetBool, Trigger
from visualization_msgs.msg import MarkerArray

from falcs_ros.fuzzy.memory import Batch
from falcs_ros.fuzzy.model_file import load_model, save_model
from falcs_ros.nodes.messages import LATCHED
from falcs_ros.robot.places.keeping import keep
from falcs_ros.robot.places.memory import PlaceMemory
from falcs_ros.robot.profile import load_robot

FOLDER = Path(sys.argv[1])
VIEWS = {
    "falcs/markers": MarkerArray,
    "falcs/places": MarkerArray,
    "falcs/route": Route,
    "falcs/plot/reward": Float64,
}


def written(name, values):
    (FOLDER / name).write_text(yaml.safe_dump(values))
    return FOLDER / name


def falcs(*arguments):
    command = [sys.executable, "-m", "falcs_ros", *map(str, arguments), "--json"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def trained(name, *options):
    model = FOLDER / name / "model.json"
    if not model.exists():
        assert falcs("train", *options, "--out", model.parent, "--overwrite").wait() == 0
    return model


class Probe(Rig):
    """It also notes when the learner's commands come, and the steps that follow a break."""

    def __init__(self, *arguments, **options):
        self.began, self.wishes, self.begun = time.monotonic(), [], []
        super().__init__(*arguments, **options)
        self.node.create_subscription(
            Twist, "falcs/cmd_vel", lambda _: self.wishes.append(time.monotonic()), 100
        )

    def _take_step(self, step):
        if step.position[step.name.index("begins")]:
            self.begun.append(time.monotonic())

    def wait(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def pause(self, since):
        """The longest that the learner has sent nothing, in ms."""
        self.wait(2 * PERIOD)
        times = [since, *(each for each in self.wishes if each > since), time.monotonic()]
        return f"{1000 * np.diff(times).max():.0f}"

    def timed(self, begin, count=5):
        """`begin` starts something, and returns the test of whether it is done."""
        times, since = [], time.monotonic()
        for _ in range(count):
            self.wait(0.33)
            started = time.monotonic()
            self.until(begin())
            times.append(time.monotonic() - started)
        return f"{1000 * np.median(times):.0f} ({self.pause(since)})"

    def call(self, name, request=None):
        client = self.node.create_client(SetBool if request else Trigger, name)
        self.until(client.service_is_ready)
        return self.timed(lambda: client.call_async(request or Trigger.Request()).done)

    def steps(self, count=100):
        """From a sweep's last reading to the turn that it brings about on `cmd_vel`."""
        times, since = [], time.monotonic()
        for _ in range(count):
            self.sweep()
            self.until(lambda: time.monotonic() > self.swept_at + PERIOD, sweeping=False)
            times += [self.turned_at - self.swept_at] if self.turned_at else []
        return f"{1000 * np.median(times):.1f} ({self.pause(since)})"

    def watch(self):
        for topic, kind in VIEWS.items():
            self.node.create_subscription(kind, topic, lambda _: None, 1, raw=True)
        self.wait(1.5)


@contextmanager
def probe(model, **options):
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Probe(folder, model, "range", **options)) as rig,
    ):
        yield rig


def started(rig):
    rig.drive(0)
    return f"{1000 * (time.monotonic() - rig.began):.0f}"


def models(large):
    model = trained("usual", "--task", "avoid", "--steps", 20_000)
    if large:
        agent = load_model(model, {"memory": 200_000})
        state, model = agent.state(), FOLDER / "large.json"
        state |= {name: np.concatenate([state[name]] * 10) for name in Batch._fields}
        agent.restore(agent.population, state)
        save_model(agent, model)
    with probe(model, **{"learner.refit_interval": 2000}) as rig:
        yield "Start to first motion", started(rig)
        yield "Reading to `cmd_vel`", rig.steps()
        for name in ("save", "dump_classifiers", "explain"):
            yield f"`falcs/{name}`", rig.call(f"falcs/{name}")
        yield "`falcs/set_learning`", rig.call("falcs/set_learning", SetBool.Request(data=True))
        client = AsyncParameterClient(rig.node, "learner_node")
        rig.until(client.services_are_ready)
        change = [Parameter("learner.exploration", value=0.7)]
        yield "Setting `learner.NAME`", rig.timed(lambda: client.set_parameters(change).done)
        rig.watch()
        yield "Reading to `cmd_vel`, watched", rig.steps()
        button = rig.node.create_publisher(Bool, "emergency_stop", LATCHED)
        rig.drive(1)
        seconds = rig.seconds_to_zero(lambda: button.publish(Bool(data=True)))
        yield "`emergency_stop` to zero", f"{1000 * seconds:.0f}"
        stopped = time.monotonic()
    yield "SIGTERM to saved and ended", f"{1000 * (time.monotonic() - stopped):.0f}"
    rules = FOLDER / "rules.txt"
    rule = "IF front-left is under {:.2f} m THEN turn right\n"
    rules.write_text("".join(rule.format(0.5 + n / 100) for n in range(50 if large else 5)))
    with probe(model, rules=str(rules)) as rig:
        yield "Start with 5 or 50 `rules`", started(rig)


def lockstep(*options):
    """The ms until the first step, and the steps a second from then on."""
    with tempfile.TemporaryDirectory() as folder:
        history = Path(folder, "history.csv")
        run = falcs("sim", "--task", "avoid", "--steps", 600, "--out", folder, *options)
        first_seen, began = {}, time.monotonic()
        while run.poll() is None:
            time.sleep(0.02)
            if history.exists() and (rows := history.read_bytes().count(b"\n")) > 1:
                first_seen.setdefault(rows, time.monotonic())
    assert run.returncode == 0
    first, last = min(first_seen), max(first_seen)
    rate = (last - first) / (first_seen[last] - first_seen[first])
    return f"{1000 * (first_seen[first] - began):.0f}", f"{rate:.0f}"


def sensors(large):
    turns = np.arange(128) * math.tau / 128 - math.pi
    ring = [
        {"name": f"s{n}", "x": 0.15 * math.cos(a), "y": 0.15 * math.sin(a), "angle": a * 57.29}
        for n, a in enumerate(turns.tolist())
    ]
    robot = P2DX | {"sensors": ring} if large else P2DX
    file = written("robot.yaml", robot)
    start, rate = lockstep("--robot", file)
    yield "`falcs sim` to its first step", start
    yield "Lockstep over `Range`, steps a second", rate
    yield (
        "Lockstep over `LaserScan`, steps a second",
        lockstep("--robot", file, "--sensor", "scan")[1],
    )
    model = trained(f"ring{len(robot['sensors'])}", "--task", "avoid", "--robot", file)
    with probe(model, robot=robot) as rig:
        rig.drive(0)
        yield "Reading to `cmd_vel`", rig.steps()
        rig.watch()
        yield "Reading to `cmd_vel`, watched", rig.steps()


def places(large):
    """A known square of rooms 8 m wide, each with a door in every wall."""
    half, memory = 100.0 if large else 10.0, PlaceMemory(load_robot("p2dx"))
    assert memory.cover(-half, -half) and memory.cover(half, half)
    rows, columns = (np.indices(memory.solid.shape) + 40) % 80
    walls = ((rows < 2) & (abs(columns - 40) > 8)) | ((columns < 2) & (abs(rows - 40) > 8))
    inside = np.s_[20:-20, 20:-20]
    memory.solid[inside] = np.where(walls, 24, -24)[inside]
    memory.steps, memory.trust[9, 9] = 450, 0.5  # A doubt fades while it explores.
    agent, model = load_model(trained("goal", "--task", "goal")), FOLDER / "mapped.json"
    keep(agent, memory, "halls", "map")
    save_model(agent, model)
    with probe(model, building="halls", odom_is_map=True, explore=10**6) as rig:
        yield "Start to first motion", started(rig)
        yield "Reading to `cmd_vel`, exploring", rig.steps()
        yield "`falcs/cancel`", rig.call("falcs/cancel")
        goals, reports = rig.node.create_publisher(PoseStamped, "goal_pose", 1), []
        rig.node.create_subscription(String, "falcs/goal_status", reports.append, 10)
        rig.wait(1)
        corners = iter([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)])

        def send_goal():
            goal, before = PoseStamped(), len(rig.begun)
            goal.pose.position.x, goal.pose.position.y = (0.9 * half * n for n in next(corners))
            goals.publish(goal)
            return lambda: len(rig.begun) > before and rig.wishes[-1] > rig.begun[-1]

        yield "A far goal to its first step", rig.timed(send_goal)
        yield "Reading to `cmd_vel`, on a route", rig.steps()
        assert json.loads(reports[-1].data)["state"] == "active"
        yield "`falcs/save`", rig.call("falcs/save")
        rig.watch()
        yield "Reading to `cmd_vel`, watched", rig.steps()


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    join()
    for part in (models, sensors, places):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            table = defaultdict(list)
            for large in (False, True):
                for name, figure in part(large):
                    table[name].append(figure)
            rows = [[name, *figures] for name, figures in table.items()]
            print_table([part.__name__.title(), "Usual", "Large"], rows)
