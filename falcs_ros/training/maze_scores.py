"""The two measures of an ACS in a maze."""

from statistics import fmean

from falcs_ros.envs.maze import MazeEnv
from falcs_ros.training.acs import ACS


def knowledge(acs: ACS, maze: MazeEnv) -> float:
    """The share of position-changing moves that a reliable classifier anticipates correctly."""
    packed = {cell: acs.agent.packed(perception) for cell, perception in maze.perceptions.items()}
    return fmean(
        acs.agent.knows(packed[cell], (action,), packed[reached])
        for cell in maze.free
        for action, reached in enumerate(maze.moves[cell])
        if reached != cell
    )


def steps_to_food(acs: ACS, maze: MazeEnv) -> float:
    """The mean over every start, with a failure counted as the step limit."""
    total = 0
    for cell in maze.free:
        (observation, _), ended = maze.reset(options={"cell": cell}), False
        acs.agent.begin()
        while not ended:
            observation, _, fed, out_of_time, _ = maze.step(acs.predict(observation)[0])
            total, ended = total + 1, fed or out_of_time
    return total / len(maze.free)
