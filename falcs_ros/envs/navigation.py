"""The avoid and goal tasks."""

from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np

from falcs_ros.base.errors import InputError, unknown
from falcs_ros.base.settings import parse
from falcs_ros.fuzzy.schema import Array
from falcs_ros.robot.perception import Pose, goal_polar, perceive, robot_schema, to_command
from falcs_ros.robot.profile import RobotProfile, load_robot
from falcs_ros.robot.rewards import Outcome, Rewards, RewardSettings
from falcs_ros.sim.floor import Floor
from falcs_ros.sim.simulator import Faults, Simulator
from falcs_ros.sim.world import World, load_world

_PLACES = {"start": 3, "goal": 2}


class NavigationEnv(gym.Env[Array, Array]):
    """A simulated robot. `info` holds `speed` in m/s, `collision` and `reached`.

    `reset(options={"start": (x, y, heading), "goal": (x, y)})` fixes either of them. A start
    of None is where the robot is. Only while `may_reverse`, a speed under -1 drives backwards.
    """

    task: str
    step_limit: int
    may_reverse = False

    def __init__(
        self,
        world: str | Path | World = "env3",
        robot: str | Path | RobotProfile = "p2dx",
        faults: Mapping[str, Any] | None = None,
        rewards: Mapping[str, Any] | None = None,
    ) -> None:
        self.world, self.robot = load_world(world), load_robot(robot)
        self.floor = Floor(self.world, self.robot)
        self.simulator = Simulator(
            self.world, self.robot, self.np_random, parse(Faults, faults or {})
        )
        self.rewards = Rewards(self.robot, parse(RewardSettings, rewards or {}))
        self.schema = robot_schema(self.robot, self.task)
        self.observation_space = gym.spaces.Box(0, 1, (len(self.schema.inputs),), np.float32)
        self.action_space = gym.spaces.Box(-1, 1, (2,), np.float32)
        self._steps: int | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        options = self._checked(options) if options else {}
        if self.simulator.rng is not self.np_random:
            self.simulator.reseed(self.np_random)
        start = options["start"] if "start" in options else self.floor.start(self.np_random)
        self.simulator.place(self.odometry if start is None else start)
        self._steps = 0
        return self._begin(options), {}

    @property
    def odometry(self) -> Pose:
        x, y, heading = self.simulator.pose.tolist()
        return x, y, heading

    def _checked(self, options: dict[str, Any]) -> dict[str, Any]:
        for name, place in options.items():
            if name not in _PLACES:
                raise unknown("option", name, _PLACES)
            if name == "start" and place is None:
                continue
            if np.shape(place) != (_PLACES[name],) or not np.isfinite(place).all():
                raise InputError(f"the {name} must be {_PLACES[name]} numbers, not {place}")
            room = self.robot.radius if name == "start" else 1e-9
            if (
                self.world.clearance(
                    np.array([place[0]], float), np.array([place[1]], float), room
                )[0]
                < room
            ):
                raise InputError(f"the {name} {tuple(place)} is not on free floor")
        return options

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        if self._steps is None:
            raise gym.error.ResetNeeded("call reset before step")
        speed, turn_rate = to_command(self.robot, np.asarray(action), self.may_reverse)
        self.simulator.drive(speed, turn_rate, self.robot.period)
        return self.conclude_step()

    def conclude_step(self) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Sense and judge, for a caller that has driven `simulator` for a period itself."""
        assert self._steps is not None
        self._steps += 1
        observation, (reward, collision, reached) = self._sense()
        info = {"speed": self.simulator.speed, "collision": collision, "reached": reached}
        terminated = collision or reached
        return (
            observation,
            reward,
            terminated,
            not terminated and self._steps >= self.step_limit,
            info,
        )

    @abstractmethod
    def _begin(self, options: dict[str, Any]) -> Array: ...

    @abstractmethod
    def _sense(self) -> tuple[Array, Outcome]: ...


class AvoidEnv(NavigationEnv):
    task = "avoid"
    step_limit = 2000

    def _begin(self, options: dict[str, Any]) -> Array:
        self._nearest = self.simulator.sense()
        return perceive(self.robot, self.simulator.ranges)

    def _sense(self) -> tuple[Array, Outcome]:
        simulator = self.simulator
        before, self._nearest = self._nearest, simulator.sense()
        outcome = self.rewards.avoid(before, self._nearest, simulator.speed, simulator.contact)
        return perceive(self.robot, simulator.ranges), outcome


class GoalEnv(NavigationEnv):
    task = "goal"
    step_limit = 400

    def _begin(self, options: dict[str, Any]) -> Array:
        x, y, heading = self.simulator.pose.tolist()
        self.start = x, y
        self.goal = (
            tuple(options["goal"])
            if "goal" in options
            else self.floor.goal(self.np_random, self.start)
        )
        if max(self.world.width, self.world.height) > self.robot.goal_range:
            self.step_limit = round(
                GoalEnv.step_limit * max(1, self.shortest_path() / self.robot.goal_range)
            )
        polar = goal_polar(x, y, heading, *self.goal)
        self._distance = polar[0]
        self.simulator.sense()
        return perceive(self.robot, self.simulator.ranges, polar)

    def _sense(self) -> tuple[Array, Outcome]:
        simulator = self.simulator
        x, y, heading = simulator.pose.tolist()
        polar = goal_polar(x, y, heading, *self.goal)
        before, self._distance = self._distance, polar[0]
        outcome = self.rewards.goal(before, self._distance, simulator.sense(), simulator.contact)
        return perceive(self.robot, simulator.ranges, polar), outcome

    def shortest_path(self) -> float:
        """From this episode's start to its goal, in metres. For scoring; never for the learner."""
        return self.floor.shortest_path(self.start, self.goal)
