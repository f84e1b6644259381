"""The T-maze with a simulated Khepera in it."""

import cmath
import math
from typing import Any, Protocol

import numpy as np

from falcs_ros.envs.tmaze import CELLS, FORWARD, LEFT, TMazeEnv
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.detector import CELL
from falcs_ros.robot.moves import Moves, Sensed
from falcs_ros.robot.perception import Pose
from falcs_ros.robot.profile import load_robot
from falcs_ros.sim.simulator import Simulator
from falcs_ros.sim.world import load_world

KHEPERA = "khepera1"
_MIDDLES = {name: complex(column + 0.5, row + 0.5) * CELL for name, (column, row) in CELLS.items()}
_ROOM_LIGHT, _LAMP_LIGHT = 100.0, 900.0  # lx
# Standard deviations: of a placing by hand (m, m, rad), and of the shares by which the motion
# differs from odometry, for a whole trial and for one step.
_PLACING = (0.002, 0.002, 0.03)
_BIAS, _SLIP = 0.01, 0.02
_LIGHT_NOISE = 0.05


class Body(Protocol):
    """`cell` and `touches` are the truth, for scoring only."""

    touches: int

    @property
    def cell(self) -> str: ...

    def place(self, pose: Pose) -> Sensed: ...

    def drive(self, speed: float, turn_rate: float) -> Sensed: ...


class SimulatedKhepera:
    """Its wheels slip, so its odometry drifts. A lamp hangs over the middle of F."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.robot = load_robot(KHEPERA)
        self.simulator = Simulator(load_world("tmaze"), self.robot, rng)
        self.touches = 0

    @property
    def cell(self) -> str:
        place = complex(*self.simulator.pose[:2])
        return min(_MIDDLES, key=lambda name: abs(_MIDDLES[name] - place))

    def place(self, pose: Pose) -> Sensed:
        rng = self.simulator.rng
        self.simulator.place(tuple(rng.normal(pose, _PLACING)))
        self._speed_gain, self._turn_gain = rng.normal(1, _BIAS, 2).tolist()
        self._place, self._heading = 0j, 0.0
        return self._sense()

    def drive(self, speed: float, turn_rate: float) -> Sensed:
        simulator, period = self.simulator, self.robot.period
        along, about, veer = simulator.rng.normal(0, _SLIP, 3).tolist()
        simulator.drive(
            speed * (self._speed_gain + along),
            turn_rate * (self._turn_gain + about) + veer * speed / (2 * self.robot.radius),
            period,
        )
        self.touches += simulator.contact
        self._place += cmath.rect(speed * period, self._heading + turn_rate * period / 2)
        self._heading += turn_rate * period
        return self._sense()

    def _sense(self) -> Sensed:
        simulator = self.simulator
        simulator.sense()
        x, y, _ = simulator.pose.tolist()
        # The lamp is half a cell up, and the wall beside F shades the rest of the maze.
        spread = 1 + abs((complex(x, y) - _MIDDLES["F"]) / (CELL / 2)) ** 2
        light = _ROOM_LIGHT + (x < CELL) * _LAMP_LIGHT / spread**1.5
        return Sensed(
            simulator.ranges.tolist(),
            light * simulator.rng.normal(1, _LIGHT_NOISE),
            (self._place.real, self._place.imag, self._heading),
        )


class KheperaTMazeEnv(TMazeEnv):
    """The grid's task, with the bits detected and the moves driven. `body` may be one over ROS."""

    def __init__(self, food: str | None = None, body: Body | None = None) -> None:
        super().__init__(food)
        self.body = body or SimulatedKhepera(self.np_random)
        self._moves = Moves(load_robot(KHEPERA), self.body.drive)

    @property
    def touches(self) -> int:
        """The control steps that have ended against a wall, in all episodes."""
        return self.body.touches

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        if seed is not None and isinstance(self.body, SimulatedKhepera):
            self.body.simulator.reseed(np.random.default_rng(seed))
        return super().reset(seed=seed, options=options)

    def _place(self, cell: str, heading: int) -> list[bool]:
        middle = _MIDDLES[cell]
        sensed = self.body.place((middle.real, middle.imag, (heading + 1) * math.pi / 2))
        self.cell = self.body.cell
        return self._moves.begin(sensed)

    def _move(self, action: int) -> list[bool]:
        moves = self._moves
        bits = moves.forward() if action == FORWARD else moves.turn(1 if action == LEFT else -1)
        self.cell = self.body.cell
        return bits
