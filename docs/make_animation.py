"""Draws images/learning.gif: the first and the last steps of one run, side by side.

falcs train --steps 5000 --out runs/animation && python docs/make_animation.py runs/animation
"""

import sys
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from PIL import Image

from falcs_ros.report.pictures import BAD, GOOD, draw_world
from falcs_ros.report.replay import frames
from falcs_ros.report.runs import read_run
from falcs_ros.sim.world import load_world

STEPS, STRIDE = 250, 2
GREEN = "#238b45"


def draw(axes, run, world, played):
    now = played[-1]
    axes.clear()
    draw_world(axes, world)
    poses = np.array([frame["pose"] for frame in played])
    episodes = np.split(poses, [index for index, frame in enumerate(played) if frame["begins"]])
    for episode in episodes:
        axes.plot(*episode[:, :2].T, color=GOOD if episode is episodes[-1] else "#b9d3e6")
    counts = []
    for flag, marker, colour in (("collision", "X", BAD), ("reached", "o", GREEN)):
        places = poses[[frame[flag] for frame in played]]
        axes.plot(*places[:, :2].T, marker, color=colour, markersize=7)
        counts.append(len(places))
    x, y, heading = now["pose"]
    distance, bearing = list(run.agent.schema.named(np.array(now["after"])).values())[-2:]
    if now["after"][-2] < 1:
        goal = x + distance * np.cos(heading + bearing), y + distance * np.sin(heading + bearing)
        axes.plot(*goal, "*", color=GREEN, markersize=14)
    axes.add_patch(Circle((x, y), run.scene["robot"]["radius"], color=GOOD, zorder=3))
    axes.set(xticks=[], yticks=[], ylabel="", title=f"Step {now['step']:,}")
    axes.set_xlabel("collisions: {}    goals reached: {}".format(*counts))


def main(folder):
    run = read_run(folder)
    world, recorded = load_world(run.scene["world"]["name"]), frames(run)
    early, late = recorded[:STEPS], recorded[-STEPS:]
    figure = Figure(figsize=(7.2, 3.6), dpi=90)
    figure.subplots_adjust(0.01, 0.09, 0.99, 0.91, wspace=0.04)
    canvas, panels, pictures = FigureCanvasAgg(figure), figure.subplots(1, 2), []
    for count in [*range(1, STEPS, STRIDE), STEPS]:
        for axes, part in zip(panels, (early, late), strict=True):
            draw(axes, run, world, part[:count])
        canvas.draw()
        pictures.append(Image.fromarray(np.array(canvas.buffer_rgba())).convert("RGB"))
    palette = pictures[-1].quantize(48, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    path = Path(__file__).parent / "images/learning.gif"
    first.save(path, save_all=True, append_images=rest, duration=[70] * len(rest) + [2500], loop=0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
