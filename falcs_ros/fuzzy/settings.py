"""The settings that both profiles share, and those of `default`."""

from dataclasses import dataclass

from falcs_ros.base.settings import setting

METHODS = ("max_qr", "best_known", "roulette", "desired_effect", "exploratory")


@dataclass(frozen=True)
class SelectionSettings:
    selection: str = setting(
        "max_qr",
        "How to choose; a frozen model takes max_qr for the two that use chance",
        choices=METHODS,
    )
    roulette_power: float = setting(1.0, "How much the roulette wheel favours the strong", 0, 100)
    desired: tuple[str, ...] = setting((), "What desired_effect seeks, as in ['hunger = 0']")
    disallowed: tuple[str, ...] = setting(
        (), "Actions never to take, as in ['speed > 0.3'] or [eat]"
    )
    intervention_cost: float = setting(
        20.0, "The reward lost when a guard refuses a whole command", 0, 1e6
    )


@dataclass(frozen=True)
class DefaultSettings(SelectionSettings):
    discount: float | None = setting(
        None,
        "What a reward one step later is worth: 0.92 to 0.97, by the task",
        0,
        0.9999,
    )
    exploration: float = setting(0.3, "The chance of starting an exploratory action", 0, 1)
    hold: int | None = setting(
        None, "The longest exploratory action: 2 to 10, by the task", 1, 1000, "steps"
    )
    wariness: float = setting(
        0.35, "The share of later actions assumed to be random, which buys a margin", 0, 1
    )
    reward_limit: float = setting(
        50.0, "The most that an ending counts, in typical rewards", 1, 1e6
    )
    dread: float = setting(
        4.0, "The cost of nearing what bad endings have in common, in typical rewards", 0, 1000
    )
    caution: float = setting(
        0.2, "The margin taken off an action of no quality, in typical rewards", 0, 100
    )
    roaming: float = setting(
        1.6, "The pull of a whim in safe places, where a task has no destination", 0, 100
    )
    blending: float = setting(
        0.08, "How far defuzzification leans to the winner's neighbours", 0, 1
    )
    memory: int = setting(20_000, "The most transitions that are remembered", 100, 200_000, "steps")
    refit_interval: int = setting(2000, "The longest wait between refits", 10, 100_000, "steps")
    sweeps: int = setting(8, "The fewest passes of credit over the memory in each refit", 1, 1000)
    ridge: float = setting(
        1.8, "How hard rules are pulled to zero; less where anticipation is good", 1e-3, 1e6
    )
    smoothing: bool = setting(True, "Let a try of one granule inform its neighbours")
    mirroring: bool = setting(True, "Learn from each step's mirror image while the data allows it")
    adapting: bool = setting(
        True, "Watch the anticipations for a change in the robot, and adapt to it"
    )
    discovery: bool = setting(True, "Find conditions; if false, they are drawn at random once")
    max_conditions: int = setting(
        120, "The most conditions; a merged model shrinks to it over its refits", 2, 1000
    )
    max_terms: int = setting(3, "The most inputs that one condition names", 1, 8)
    candidates: int = setting(120, "New conditions that are tried in each refit", 1, 5000)
    recruits: int = setting(8, "The most of those that join, mirror images included", 0, 100)
    effect_weight: float = setting(
        1.0, "What anticipation counts in discovery, against payoff", 0, 1000
    )
