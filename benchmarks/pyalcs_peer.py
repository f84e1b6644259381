"""pyalcs's ACS2 in one maze, for mazes.py. It runs in an environment of its own, with only pyalcs and numpy."""

import json
import random
import sys
import time

import numpy as np
from lcs import Perception
from lcs.agents.acs2 import ACS2, Configuration

job = json.load(sys.stdin)
perceptions = [[str(value) for value in each] for each in job["perceptions"]]
moves, free = job["moves"], job["free"]
random.seed(job["seed"])
np.random.seed(job["seed"])


class Maze:
    steps = 0

    class action_space:
        sample = staticmethod(lambda: random.randrange(8))

    def reset(self):
        self.cell, self.taken = random.choice(free), 0
        return perceptions[self.cell]

    def step(self, action):
        self.cell, self.taken, self.steps = moves[self.cell][action], self.taken + 1, self.steps + 1
        fed = self.cell not in free
        return perceptions[self.cell], 1000 * fed, fed or self.taken >= job["limit"], {}


def knows_all(population):
    reliable = [each for each in population if each.is_reliable()]
    return all(
        any(
            each.predicts_successfully(
                Perception(perceptions[cell]), action, Perception(perceptions[reached])
            )
            for each in reliable
        )
        for cell in free
        for action, reached in enumerate(moves[cell])
        if reached != cell
    )


maze, agent, seconds = (
    Maze(),
    ACS2(
        Configuration(classifier_length=8, number_of_possible_actions=8, epsilon=1.0, do_ga=False)
    ),
    0.0,
)
while not knows_all(agent.population) and maze.steps < 60_000:
    started = time.process_time()
    for _ in range(3):
        agent._run_trial_explore(maze, maze.steps)
    seconds += time.process_time() - started
print(json.dumps([maze.steps, maze.steps / seconds, len(agent.population)]))
