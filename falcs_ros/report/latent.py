"""The plot of the latent-learning experiment."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

from matplotlib.figure import Figure

from falcs_ros.report.pictures import BAD, GOOD, save_figure
from falcs_ros.training.latent import Outcome


def save_groups(path: Path, food: str, groups: Mapping[str, Sequence[Outcome]]) -> None:
    figure = Figure(figsize=(8, 3.4), layout="constrained")
    figure.suptitle(f"Food in {food}: one run from S for each subject")
    for axes, (name, outcomes) in zip(
        figure.subplots(1, 2, sharey=True), groups.items(), strict=True
    ):
        for right, colour, marker, label in (
            (True, GOOD, "o", "food's box"),
            (False, BAD, "x", "other box"),
        ):
            subjects = [
                number for number, each in enumerate(outcomes, start=1) if each.first_try == right
            ]
            axes.scatter(
                subjects,
                [outcomes[number - 1].actions for number in subjects],
                14,
                colour,
                marker=marker,
                label=label,
            )
        axes.set(
            title=f"{name}: {fmean(each.first_try for each in outcomes):.0%} at the first try",
            xlabel="Subject",
            yscale="log",
        )
    figure.axes[0].set_ylabel("Actions to the first end box")
    figure.axes[0].legend()
    save_figure(figure, path)
