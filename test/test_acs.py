"""The slides' worked examples, and the ACS's own mechanisms."""

from random import Random

import gymnasium as gym
import numpy as np
import pytest

from falcs_ros import ACS
from falcs_ros.acs.alphabet import Alphabet
from falcs_ros.acs.anticipation import corrected, specified
from falcs_ros.acs.classifier import Classifier
from falcs_ros.acs.planning import search
from falcs_ros.base.errors import InputError
from falcs_ros.envs.maze import MazeEnv
from falcs_ros.training.maze_scores import knowledge, steps_to_food

BITS = Alphabet((2,) * 4, ("a", "b"))
# The slides' pictures, read row by row.
WOODS = Alphabet((3,) * 8, ("east",), "btf")


def classifier(alphabet, condition, action, effect):
    return Classifier(*alphabet.read(condition), (action,), *alphabet.read(effect))


def seen(text):
    return WOODS.read(text)[1]


def test_dont_care_and_pass_through():
    rule = classifier(BITS, "0#0#", 0, "###1")
    assert [BITS.write(15, rule.anticipate(BITS.read(each)[1])) for each in ("0101", "0000")] == [
        "0101",
        "0001",
    ]
    assert rule.matches(BITS.read("0101")[1]) and not rule.matches(BITS.read("0010")[1])


def test_a_wrong_anticipation_is_corrected_if_it_can_be():
    before, after = seen("ttttbtbt"), seen("tttbfbtt")
    child = corrected(
        classifier(WOODS, "########", 0, "########"), before, after, WOODS.differing(before, after)
    )
    assert child.text(WOODS) == "###tbtb#-east-###bfbt#"
    before, after = seen("tbttbtbt"), seen("bttbtbtt")
    assert (
        child.matches(before)
        and WOODS.write(WOODS.everything, child.anticipate(before)) == "tbtbfbtt"
    )
    assert corrected(child, before, after, WOODS.differing(before, after)) is None


def test_a_mark_specifies_an_unchanging_component():
    rule = classifier(WOODS, "###tbtb#", 0, "###bfbt#")
    rule.marks.add(seen("tbttbtbt"))
    assert (
        specified(rule, seen("ttttbtbt"), WOODS, Random(0)).text(WOODS) == "#t#tbtb#-east-#t#bfbt#"
    )
    assert specified(rule, seen("tbttbtbt"), WOODS, Random(0)) is None


def test_a_behavioural_sequence():
    first, second = classifier(BITS, "00##", 0, "11##"), classifier(BITS, "1#0#", 1, "0#1#")
    assert first.followed_by(second, BITS).text(BITS) == "000#-a b-011#"


@pytest.mark.parametrize("seed", range(20))
def test_every_direction_finds_a_shortest_plan(seed):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1, 4, (12, 12)) * (rng.random((12, 12)) < 0.2)
    from scipy.sparse.csgraph import shortest_path

    def edges(table):
        return lambda here: [
            (there, ((0, 0),) * table[here, there]) for there in np.flatnonzero(table[here])
        ]

    for direction in ("forward", "backward", "bidirectional"):
        plan = search(0, 11, edges(lengths), edges(lengths.T), direction)
        assert (np.inf if plan is None else len(plan)) == shortest_path(lengths)[0, 11]


def test_it_plans_to_a_perception_with_no_reward():
    maze = MazeEnv("Maze4")
    acs = ACS(gym.wrappers.TransformReward(maze, lambda _: 0.0)).learn(2500)
    maze.reset(options={"cell": (6, 1)})
    plan = acs.plan(maze.perceptions[6, 1], maze.perceptions[1, 1])
    for action in plan:
        maze.step(action)
    assert maze.cell == (1, 1) and len(plan) == 5


def test_genetic_generalisation_frees_conditions_of_an_irrelevant_attribute():
    class Lamp(gym.Env):
        """The action sets the first bit, and the second says whether it works."""

        observation_space, action_space = gym.spaces.MultiBinary(3), gym.spaces.Discrete(2)

        def reset(self, seed=None, options=None):
            super().reset(seed=seed)
            self.bits = self.np_random.integers(2, size=3)
            return self.bits.copy(), {}

        def step(self, action):
            self.bits[0] = action if self.bits[1] else self.bits[0]
            return self.bits.copy(), 0, False, True, {}

    def most_numerous(**settings):
        acs = ACS(Lamp(), curious=False, **settings)
        acs.agent.population.add(classifier(acs.agent.alphabet, "011", 1, "1##"))
        acs.agent.population.add(classifier(acs.agent.alphabet, "010", 1, "1##"))
        return max(
            (rule for rule in acs.learn(4000).rules if rule.effect == "1##"),
            key=lambda rule: rule.numerosity,
        )

    assert (
        most_numerous(genetic=True, genetic_interval=10).condition
        == "01#"
        != most_numerous().condition
    )


@pytest.mark.parametrize(("name", "best"), [("FrozenLake-v1", 1), ("CliffWalking", -13)])
def test_it_takes_anyones_discrete_task(name, best):
    name = next(each for each in gym.registry if each.startswith(name) and "Slippery" not in each)
    env = gym.make(name, max_episode_steps=100, **({"is_slippery": False} if best == 1 else {}))
    acs, total, ended = ACS(env).learn(4000), 0, False
    observation, _ = env.reset()
    while not ended:
        observation, reward, terminated, truncated, _ = env.step(acs.predict(observation)[0])
        total, ended = total + reward, terminated or truncated
    assert total == best
    with pytest.raises(InputError, match="needs discrete observations"):
        ACS(gym.make("MountainCar-v0"))


def test_a_saved_model_is_whole(tmp_path, falcs):
    maze = MazeEnv("MazeF4")
    acs = ACS(maze).learn(2000)
    acs.save("acs.json")
    loaded = ACS.load("acs.json", env=maze)
    loaded.save("again.json")
    assert (tmp_path / "again.json").read_bytes() == (tmp_path / "acs.json").read_bytes()
    assert (knowledge(loaded, maze), steps_to_food(loaded, maze)) == (knowledge(acs, maze), 4.5)
    assert falcs("rules acs.json").splitlines() == list(map(str, acs.rules))
    assert "discrete ACS" in falcs("eval acs.json", status=2)
