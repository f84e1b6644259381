"""A reward reaches the step that earned it, and no other."""

import numpy as np

from falcs_ros.robot.control import ControlStep


class Recorder:
    """Its action is ten times its perception, so that a transition shows which step it is."""

    def __init__(self):
        self.learnt, self.explored = [], []

    def act(self, perception, explore=True):
        self.explored.append(explore)
        return 10 * perception

    def begin(self):
        pass

    def observe(self, step, refusal):
        row = (step.perception[0], step.action[0], step.next_perception[0], step.reward)
        self.learnt.append((*row, step.terminal))


def drive(control, stamps, begins=()):
    for stamp in stamps:
        control.perceive(stamp, np.array([stamp]), stamp in begins)
        control.decide()
    return control


def test_rewards_out_of_order_find_their_steps():
    control = drive(ControlStep(Recorder()), [1, 2, 3, 4])
    assert control.credit(4, 0.4, True) and control.credit(2, 0.2, False)
    assert control.agent.learnt == [(3, 30, 4, 0.4, True), (1, 10, 2, 0.2, False)]


def test_a_late_repeated_or_stray_reward_teaches_nothing():
    control = drive(ControlStep(Recorder()), [1, 2, 3])
    assert control.give_up(2) and control.credit(3, 0.3, False)
    assert not any(control.credit(stamp, 9.0, False) for stamp in (1, 2, 3, 99))
    assert not control.give_up(3)
    assert control.agent.learnt == [(2, 20, 3, 0.3, False)]


def test_no_step_spans_a_new_episode_or_an_interruption():
    control = drive(ControlStep(Recorder()), [1, 2, 3], begins=[2])
    control.interrupt()
    drive(control, [4, 5])
    assert [stamp for stamp in range(1, 6) if control.credit(stamp, 0.0, False)] == [3, 5]


def test_with_learning_off_it_neither_explores_nor_learns():
    control = drive(ControlStep(Recorder(), learning=False), [1, 2])
    control.credit(2, 1.0, False)
    assert (control.agent.learnt, control.agent.explored) == ([], [False, False])
