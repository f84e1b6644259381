"""The thesis's kinds of figure, from the runs of one profile. A thin line is a seed."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from falcs_ros.fuzzy.schema import Array
from falcs_ros.report.pictures import GOOD, draw_world, save_figure
from falcs_ros.sim.world import load_world
from falcs_ros.training.experiments import EXPERIMENTS, WORLDS, Run

Curve = Callable[[Run], tuple[Array, Array]]

_POINTS = 20
_PATH_STEPS = 2000


def _lengths(run: Run) -> tuple[Array, Array]:
    lengths = np.array([each.stop - each.start for each in run.trials()])
    return np.arange(1, len(lengths) + 1), lengths


def _crash_free(run: Run) -> tuple[Array, Array]:
    numbers, lengths = _lengths(run)
    return numbers, (lengths - 1).cumsum()


def _binned(
    run: Run, values: Array, how: Callable[[Array], float] = np.mean
) -> tuple[Array, Array]:
    parts = np.array_split(values, _POINTS)
    return np.cumsum([len(part) for part in parts]), np.array([how(part) for part in parts])


def _mean_of(name: str) -> Curve:
    return lambda run: _binned(run, run.columns[name])


def _steps_between(name: str) -> Curve:
    return lambda run: _binned(run, run.columns[name], lambda part: len(part) / max(part.sum(), 1))


def _useful(run: Run) -> tuple[Array, Array]:
    return np.linspace(0, len(run), len(run.useful) + 1)[1:], run.useful


def _ratio(run: Run) -> tuple[Array, Array]:
    steps = run.columns["step"]
    return steps, 1 - run.columns["collision"].cumsum() / steps


_REWARD = "mean reward", "step", _mean_of("reward")
_PANELS: dict[str, list[tuple[str, str, Curve]]] = {
    "pet": [
        ("age", "life", _lengths),
        _REWARD,
        *((f"mean {name}", "step", _mean_of(name)) for name in ("health", "hunger")),
    ],
    "goal": [
        ("steps to the goal", "trial", _lengths),
        ("steps between collisions", "step", _steps_between("collision")),
        _REWARD,
    ],
    **dict.fromkeys(
        WORLDS,
        [
            ("steps between collisions", "collision", _lengths),
            ("total crash-free steps", "collision", _crash_free),
            _REWARD,
            ("useful classifiers", "step", _useful),
            ("collision-free ratio", "step", _ratio),
        ],
    ),
}
_TRENDS = {
    "pet": ("age", _steps_between("begins")),
    **dict.fromkeys(WORLDS, ("steps between collisions", _steps_between("collision"))),
    "goal": ("goals in 1,000 steps", lambda run: _binned(run, 1000 * run.columns["reached"])),
}


def _plot(axes: Axes, runs: Sequence[Run], name: str, across: str, curve: Curve) -> None:
    for run in runs:
        axes.plot(*curve(run), linewidth=0.8, marker=".", markersize=2)
    axes.set(xlabel=across, ylabel=name)
    axes.locator_params(axis="x", nbins=4)


def _trajectory(axes: Axes, run: Run) -> None:
    draw_world(axes, load_world("env3" if run.experiment == "goal" else run.experiment))
    x, y, begins = (run.columns[name][-_PATH_STEPS:] for name in ("x", "y", "begins"))
    axes.plot(np.where(begins, np.nan, x), y, color=GOOD, linewidth=0.7)
    axes.set_title(f"seed {run.seed}, last {len(x)} steps", fontsize="medium")


def _grid(panels: int, title: str) -> tuple[Figure, list[Axes]]:
    columns = 2 if panels == 4 else min(panels, 3)
    rows = -(-panels // columns)
    figure = Figure(figsize=(3.2 * columns, 2.6 * rows), layout="constrained")
    figure.suptitle(title)
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(panels)]


def _figures(runs: Sequence[Run]) -> Iterator[tuple[str, Figure]]:
    profile = runs[0].profile
    groups = {
        name: group
        for name in EXPERIMENTS
        if (group := [run for run in runs if run.experiment == name])
    }
    trends, overview = _grid(len(groups), f"The {profile} profile")
    for trend, (name, group) in zip(overview, groups.items(), strict=True):
        label, curve = _TRENDS[name]
        _plot(trend, group, label, "step", curve)
        trend.set_title(name)
        figure, panels = _grid(len(_PANELS[name]) + (name != "pet"), f"{name}, {profile} profile")
        for axes, panel in zip(panels, _PANELS[name], strict=False):
            _plot(axes, group, *panel)
        if name != "pet":
            _trajectory(panels[-1], group[0])
        yield name, figure
    yield "trends", trends


def save_figures(runs: Sequence[Run], folder: Path) -> None:
    """PROFILE_EXPERIMENT.png for each experiment, and PROFILE_trends.png."""
    for name, figure in _figures(runs):
        save_figure(figure, folder / f"{runs[0].profile}_{name}.png")
