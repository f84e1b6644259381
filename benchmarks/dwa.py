"""A dynamic-window controller for the goal task, as a classical baseline.

It sees what the learner sees: the sonars and the goal's distance and bearing, with no pose and no
map. It rolls out an arc for each command, drops those that come too near an echo, and takes the
best blend of progress, clearance, speed and steadiness. The simulated robot has no inertia, so the
window holds every command. The weights were tuned for success in clutter and dead ends 0 to 20.

    python benchmarks/dwa.py
"""

import math
from dataclasses import dataclass

import numpy as np
from protocol import make, print_table

from falcs_ros.robot.perception import to_action
from falcs_ros.robot.profile import RobotProfile
from falcs_ros.training.scoring import play, score


@dataclass
class Dwa:
    """Lengths are in radii of the robot, and `horizon` and `memory` in control steps."""

    robot: RobotProfile
    horizon: int = 6
    memory: int = 1
    margin: float = 1.7
    comfort: float = 4.0
    clearance_weight: float = 3.0
    speed_weight: float = 4.0
    steadiness_weight: float = 0.3

    def __post_init__(self):
        robot = self.robot
        speeds, turns = np.meshgrid([0, 0.25, 0.5, 0.75, 1], np.linspace(-1, 1, 15))
        moving = (speeds > 0) | (np.abs(turns) > 0.5)
        self._speeds, self._turns = speeds[moving], turns[moving]
        times = robot.period * np.arange(1, self.horizon + 1)
        self._headings = np.outer(self._turns * robot.max_turn_rate, times)
        chords = np.outer(self._speeds * robot.max_speed, times) * np.sinc(
            self._headings / math.tau
        )
        # Places are complex numbers in the robot's frame.
        self._arcs = chords * np.exp(0.5j * self._headings)
        self._mounts = np.array([complex(sensor.x, sensor.y) for sensor in robot.sensors])
        angles = np.array([sensor.angle for sensor in robot.sensors])
        self._rays = np.exp(1j * np.radians(angles + robot.cone * np.array([[-0.5], [0], [0.5]])))
        self._reach = robot.max_speed * times[-1]
        self.reset()

    def reset(self):
        self._echoes, self._turn = [], 0.0

    def __call__(self, observation):
        robot = self.robot
        ranges = observation[:-2] * robot.max_range
        goal = observation[-2] * robot.goal_range * np.exp(1j * math.tau * (observation[-1] - 0.5))
        near = ranges < min(self._reach + self.comfort * robot.radius, 0.99 * robot.max_range)
        self._echoes.append((self._mounts + ranges * self._rays)[:, near].ravel())
        best = self._merits(goal, np.concatenate(self._echoes)).argmax()

        # Recent echoes cover the gaps between sonars. They are carried along by the command alone.
        step, turn = self._arcs[best, 0], np.exp(-1j * self._headings[best, 0])
        self._echoes = [(echoes - step) * turn for echoes in self._echoes[-self.memory :]]
        self._turn = self._turns[best]
        return to_action(
            robot, self._speeds[best] * robot.max_speed, self._turn * robot.max_turn_rate
        )

    def _merits(self, goal, echoes):
        robot = self.robot
        gaps = np.abs(self._arcs[..., None] - echoes).min(axis=2, initial=np.inf) / robot.radius
        remaining = np.abs(goal - self._arcs)
        # What an arc does after it reaches the goal does not count.
        arrived = np.maximum.accumulate(remaining < 0.8 * robot.goal_tolerance, axis=1)
        gaps[:, 1:][arrived[:, :-1]] = np.inf
        clearance = gaps.min(axis=1)
        merits = (
            np.where(
                arrived[:, -1],
                1 + arrived.mean(axis=1),
                (abs(goal) - remaining[:, -1]) / self._reach,
            )
            + self.clearance_weight * np.minimum(clearance / self.comfort, 1)
            + self.speed_weight * self._speeds
            - self.steadiness_weight * np.abs(self._turns - self._turn)
        )
        # Once inside the margin, any arc that comes no nearer is allowed.
        least = min(self.margin, np.abs(echoes).min(initial=np.inf) / robot.radius - 1e-6)
        return np.where(clearance >= least, merits, -np.inf)


def dwa_score(worlds, each, **weights):
    played = []
    for number, world in enumerate(worlds):
        env = make("goal", world)
        controller = Dwa(env.unwrapped.robot, **weights)
        for episode in range(each):
            controller.reset()
            played.append(play(env, controller, 1000 * number + episode))
    return score(played)


def main():
    rows = []
    for kind in ("random", "deadends"):
        scores = dwa_score([f"{kind}:{10_000 + number}" for number in range(20)], 10)
        rows.append([kind, *(f"{value:.3f}" for value in scores.values())])
    print_table(["Worlds", *scores], rows)


if __name__ == "__main__":
    main()
