"""Table A.1 as settings, Table A.2 as switches, and what the text leaves open."""

from dataclasses import dataclass

from falcs_ros.base.settings import setting
from falcs_ros.fuzzy.settings import SelectionSettings

MAX_SHARPNESS = 15


@dataclass(frozen=True)
class ThesisSettings(SelectionSettings):
    learning_rate: float = setting(0.15, "Of payoffs in the Action and Chained Sets", 0, 1)
    contribution_rate: float = setting(0.05, "Of payoffs in the Contribution Set", 0, 1)
    chain_factor: float = setting(0.8, "Scales the learning rate in the Chained Set", 0, 1)
    discount: float = setting(0.9, "What a reward one step later is worth", 0, 0.9999)
    function_rate: float = setting(0.05, "How fast a membership function's edges move", 0, 1)
    bounds_rate: float = setting(0.1, "How fast its bounds move", 0, 1)
    inadequacy: float = setting(0.1, "The payoff above which a classifier is useful", -1e6, 1e6)
    reliability: float = setting(0.8, "The quality above which it is reliable", 0, 1)
    experienced: int = setting(25, "The experience above which it is proven", 0, 10**6)
    exploration: float = setting(0.2, "The chance of an exploratory action", 0, 1)
    genetic_interval: int = setting(
        25, "The wait between an Action Set's broods", 0, 10**9, "steps"
    )
    crossover: float = setting(0.7, "The chance that two offspring swap terms", 0, 1)
    mutation: float = setting(0.3, "The chance that an offspring's term is generalised", 0, 1)
    initial_quality: float = setting(0.5, "Of a new classifier or a clone", 0, 1)
    initial_payoff: float = setting(1.0, "Of a new classifier or a clone", -1e6, 1e6)
    initial_population: int = setting(50, "Random classifiers at the start", 1, 10_000)
    condition_width: float = setting(0.1, "Of a covering classifier's terms", 0.01, 2)
    effect_width: float = setting(0.05, "Of a covering classifier's effects", 0.01, 2)
    condition_sharpness: int = setting(3, "Of a new term", 1, MAX_SHARPNESS)
    effect_sharpness: int = setting(10, "Of every effect", 1, MAX_SHARPNESS)
    random_condition_width: float = setting(0.25, "The widest random term", 0.01, 2)
    random_effect_width: float = setting(0.07, "The widest random effect", 0.01, 2)
    min_quality: float = setting(0.15, "A classifier of less quality is deleted", 0, 1)
    min_payoff: float = setting(-20.0, "A reward or payoff below this is unacceptable", -1e6, 1e6)
    max_reward: float = setting(50.0, "Rewards are clipped to this", -1e6, 1e15)
    granularity: int = setting(8, "Singletons for each continuous output", 2, 64)
    min_contribution: float = setting(0.2, "The share of an action that earns credit", 0, 1)
    match_threshold: float = setting(0.7, "The mean membership above which there is a match", 0, 1)
    payoff_gap: float = setting(20.0, "The most that similar payoffs differ", 0, 1e6)
    quality_gap: float = setting(0.1, "The most that the qualities in a merger differ", 0, 1)
    match_set_size: int = setting(10, "The most classifiers in a Match Set", 1, 10_000)
    acting_set_size: int = setting(5, "Classifiers that form a continuous action", 1, 1000)
    chain_length: int = setting(15, "Earlier winners that share a reward", 0, 1000)

    compact_every: int = setting(1000, "Table A.2: forced merging; 0 is never", 0, 10**9, "steps")
    generalise: bool = setting(True, "Table A.2: generalise genetically while learning")
    prune_every: int = setting(1000, "Table A.2: pruning; 0 is never", 0, 10**9, "steps")
    hash_is_no_change: bool = setting(True, "Table A.2: the effect # is no change, not any change")
    use_best_match: bool = setting(True, "Table A.2: Best Known Action if nothing matches")

    quality_rate: float = setting(0.15, "Left open: the learning rate of quality", 0, 1)
    effect_threshold: float = setting(0.3, "Left open: the match of a correct anticipation", 0, 1)
    dont_care_share: float = setting(0.3, "Left open: mutations that give don't-care", 0, 1)
    merge_overlap: float = setting(0.7, "Left open: terms that must overlap in a merger", 0, 1)
