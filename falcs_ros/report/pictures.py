"""Worlds and paths, drawn."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from shapely.plotting import patch_from_polygon

from falcs_ros.base.errors import InputError
from falcs_ros.base.files import replacing
from falcs_ros.sim.world import World
from falcs_ros.training.scoring import Episode

WALL, FLOOR, GOOD, BAD = "#46505a", "#f7f7f4", "#1f77b4", "#d62728"
_COLOURS = (GOOD, "#2ca02c", "#9467bd", "#17becf", "#bcbd22", "#8c564b")


def draw_world(axes: Axes, world: World) -> None:
    left, bottom, right, top = world.bounds
    margin = 0.015 * max(world.width, world.height)
    axes.set_facecolor(WALL)
    axes.add_patch(patch_from_polygon(world.floor.normalize(), facecolor=FLOOR, linewidth=0))
    axes.set(xlim=(left - margin, right + margin), ylim=(bottom - margin, top + margin))
    axes.set(aspect="equal", xlabel="x (m)", ylabel="y (m)")
    axes.set_title(world.name, parse_math=False)


def draw_episode(axes: Axes, episode: Episode, colour: str = GOOD) -> None:
    """A dot at the start, a star at the goal, and red if it ended badly."""
    failed = episode.collision or (episode.goal is not None and not episode.reached)
    colour = BAD if failed else colour
    axes.plot(
        *episode.path[:, :2].T, color=colour, linewidth=1.2, marker="o", markevery=[0], markersize=4
    )
    if episode.goal is not None:
        axes.plot(*episode.goal, marker="*", color=colour, markersize=11)


def picture_kind(path: Path) -> str:
    kind = path.suffix.lower().lstrip(".")
    if kind not in ("png", "svg", "pdf"):
        raise InputError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    return kind


def save_figure(figure: Figure, path: Path) -> None:
    kind = picture_kind(path)
    with replacing(path) as file:
        figure.savefig(file, format=kind, dpi=110)


def save_world(path: Path, world: World, played: Sequence[Episode] = ()) -> None:
    figure = Figure(
        figsize=(7, min(max(7 * world.height / world.width, 3), 10)), layout="constrained"
    )
    axes = figure.subplots()
    draw_world(axes, world)
    for episode, colour in zip(played, cycle(_COLOURS)):
        draw_episode(axes, episode, colour)
    if played:
        axes.set_xlabel("x (m)\nA dot is a start and a star a goal. A path that failed is red.")
    save_figure(figure, path)
