"""The tables and the picture of docs/peers.md, from the runs that have been kept."""

import math
import re
from pathlib import Path
from statistics import median

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from peer_learners import PEERS
from peer_runs import CLASSIC, DREADING, MARKS, TARGET, TUNING_STEPS, plain, results, tuned
from protocol import summary

DOCS = Path(__file__).parents[1] / "docs"
LEARNERS = ("falcs", *PEERS, *DREADING)
COSTS = {"steps": ("Steps", ",.0f"), "cpu": ("CPU s", ".3g"), "collisions": ("Collisions", ".0f")}


def table(header, rows):
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def goal_runs():
    return {name: runs for name in LEARNERS if (runs := results("goal", name))}


def interval(values):
    """The 95% bootstrap interval of the median."""
    drawn = np.random.default_rng(0).choice(values, (10_000, len(values)))
    return np.quantile(np.median(drawn, axis=1), [0.025, 0.975])


def curve(runs):
    """Success by steps, as far as every seed went: those that went on are the slow ones."""
    curves = [dict(run["curve"]) for run in runs]
    return {
        steps: [each[steps] for each in curves]
        for steps in MARKS
        if all(steps in each for each in curves)
    }


def success_cell(values):
    low, high = 100 * interval(values)
    return f"**{100 * median(values):.1f}** ({low:.1f}–{high:.1f}), worst {100 * min(values):.1f}"


def success_table():
    runs = goal_runs()
    curves = {name: curve(each) for name, each in runs.items()}
    rows = [
        [f"{steps:,}", *(success_cell(by[steps]) if steps in by else "" for by in curves.values())]
        for steps in MARKS
        if any(steps in by for by in curves.values())
    ]
    header = ["Steps", *(f"{name.upper()}, {len(each)} seeds" for name, each in runs.items())]
    text = table(header, rows)
    if dwa := [run["success"] for run in results("goal", "dwa")]:
        text += f"\n\nDWA, with no training, on {len(dwa)} seeds' worlds: {success_cell(dwa)}."
    return text


def cost(runs, kind, statistic):
    """The figure, and whether it is exact. A run that stopped short gives only a lower bound."""
    least = statistic([(run["reached"] or run["spent"])[kind] for run in runs])
    most = statistic([run["reached"][kind] if run["reached"] else math.inf for run in runs])
    return least, least == most


def cost_text(runs, kind, statistic):
    figure, exact = cost(runs, kind, statistic)
    return f"{'' if exact else 'over '}{figure:{COSTS[kind][1]}}"


def ratio(runs, kind, peers):
    theirs = {name: cost(each, kind, median) for name, each in runs.items() if name in peers}
    arrived = {name: figure for name, (figure, exact) in theirs.items() if exact}
    ours, exact = cost(runs["falcs"], kind, median)
    if not (arrived and exact and ours):
        return ""
    best = min(arrived, key=arrived.get)
    return f"**{arrived[best] / ours:.1f}** ({best.upper()})"


def costs_table():
    runs = goal_runs()
    rows = [
        [
            name.upper(),
            f"{sum(bool(run['reached']) for run in each)} of {len(each)}",
            *(f"{cost_text(each, k, median)} (worst {cost_text(each, k, max)})" for k in COSTS),
        ]
        for name, each in runs.items()
    ]
    if "falcs" in runs:
        for label, peers in (("Best peer", PEERS), ("Best peer with dread", DREADING)):
            rows.append([f"{label} ÷ FALCS", "", *(ratio(runs, kind, peers) for kind in COSTS)])
    return table(["Learner", "Seeds that got there", *(name for name, _ in COSTS.values())], rows)


def tuning_table():
    rows = [
        [
            name.upper(),
            f"{TUNING_STEPS[plain(name)]:,}",
            ", ".join(f"{key} {value}" for key, value in run["settings"].items()),
            f"{run['success']:.0%}" + (", chosen" if run["settings"] == tuned(name) else ""),
        ]
        for name in (*PEERS, *DREADING)
        if len(runs := results("tuning", name)) == len(PEERS[plain(name)].candidates)
        for run in runs
    ]
    return table(["Peer", "Steps", "Settings", "Success"], rows)


def classic_table():
    rows = []
    for task, (algorithm, steps, _) in CLASSIC.items():
        for name, budget in ((algorithm.__name__, steps), ("FALCS", steps // 2)):
            runs, figures = results(task, name.lower()), ["not run", ""]
            if runs:
                returns = summary([run["return"] for run in runs], min, ".1f")
                figures = [returns, f"{median(run['cpu'] for run in runs):.0f}"]
            rows.append([task, name, f"{budget:,}", len(runs), *figures])
    return table(["Task", "Learner", "Steps", "Seeds", "Return", "CPU s"], rows)


def avoid_table():
    columns = {
        "collisions_per_km": (max, ".2f"),
        "speed": (min, ".2f"),
        "coverage": (min, ".0%"),
        "cpu": (max, ".1f"),
    }
    rows = [
        [
            name.upper(),
            len(runs),
            *(summary([run[key] for run in runs], *style) for key, style in columns.items()),
        ]
        for name in LEARNERS
        if (runs := results("avoid", name))
    ]
    return table(["Learner", "Seeds", "Collisions per km", "Speed, m/s", "Coverage", "CPU s"], rows)


def draw():
    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, runs in goal_runs().items():
        points, colour = curve(runs), f"C{LEARNERS.index(name)}"
        medians = [median(values) for values in points.values()]
        axes.plot(list(points), medians, "o-", color=colour, label=name.upper())
        low, high = np.transpose([interval(values) for values in points.values()])
        axes.fill_between(list(points), low, high, color=colour, alpha=0.15, linewidth=0)
    if dwa := [run["success"] for run in results("goal", "dwa")]:
        axes.axhline(median(dwa), color="black", linestyle="--", linewidth=1, label="DWA")
    axes.axhline(TARGET, color="grey", linestyle=":", label=f"{TARGET:.0%}")
    axes.set(xscale="log", xlabel="Training steps", ylabel="Goals reached in unseen clutter")
    axes.set_xticks(MARKS, [f"{steps:,}" for steps in MARKS])
    axes.set_ylim(0, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(DOCS / "images/peers.png", dpi=110)


def write():
    """A table whose part has no runs here keeps the figures that the page has."""
    page = DOCS / "peers.md"
    text = page.read_text(encoding="utf-8")
    for name, make_table, parts in (
        ("success", success_table, ["goal"]),
        ("costs", costs_table, ["goal"]),
        ("tuning", tuning_table, ["tuning"]),
        ("classic", classic_table, CLASSIC),
        ("avoid", avoid_table, ["avoid"]),
    ):
        if any(results(part, learner) for part in parts for learner in LEARNERS):
            made = make_table()
            print(made, end="\n\n")
            between = f"(?s)(?<=<!-- {name} -->).*?(?=<!-- end -->)"
            text = re.sub(between, f"\n\n{made}\n\n", text)
    page.write_text(text, encoding="utf-8")
    if goal_runs():
        draw()
