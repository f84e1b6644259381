"""The settings of the ACS."""

from dataclasses import dataclass

from falcs_ros.base.settings import setting


@dataclass(frozen=True)
class AcsSettings:
    learning_rate: float = setting(0.3, "How fast quality and reward follow what happens", 0.001, 1)
    discount: float = setting(0.95, "What a reward one step later is worth", 0, 0.9999)
    reliable: float = setting(0.9, "Plans use classifiers of more than this quality", 0.5, 0.999)
    inadequate: float = setting(0.1, "A classifier of less quality is deleted", 0, 0.5)
    subsumer_experience: int = setting(
        5, "The experience that a classifier needs to subsume", 0, 10**6
    )
    curious: bool = setting(
        True, "Plan a way to what is not yet known; if false, explore at random"
    )
    planning: str = setting(
        "bidirectional", "How to search", choices=("forward", "backward", "bidirectional", "none")
    )
    longest_sequence: int = setting(
        3, "The most actions in a behavioural sequence; 1 for none", 1, 6
    )
    knows_start: bool = setting(
        False, "Every episode starts in one state, and the agent is told when"
    )
    genetic: bool = setting(False, "Generalise genetically, as ACS2 does")
    genetic_interval: int = setting(
        100, "An action set's mean wait between genetic steps", 1, 10**6, "steps"
    )
    mutation: float = setting(0.3, "The chance that an attribute becomes don't-care", 0, 1)
    crossover: float = setting(
        0.8, "The chance that two offspring with one effect are crossed", 0, 1
    )
    action_set_size: int = setting(
        20, "The most numerosity that the genetic step leaves in a set", 3, 10**4
    )
