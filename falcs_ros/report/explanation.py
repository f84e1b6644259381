"""An explanation, for a terminal."""

from typing import Any

from falcs_ros.fuzzy.schema import Schema
from falcs_ros.fuzzy.words import amount, spoken
from falcs_ros.report.chains import values_text

_CHANGES_SHOWN = 5


def explanation_text(found: dict[str, Any], schema: Schema, top: int) -> str:
    winner, runner_up, rules = found["winner"], found["runner_up"], found["rules"]
    lines = [
        f"Command:    {values_text(found['action'])}",
        f"Winner:     {winner['action']} (score {winner['score']:+.2f})",
    ]
    if runner_up:
        lines.append(f"Runner-up:  {runner_up['action']} (score {runner_up['score']:+.2f})")
    lines += [
        f"Familiar:   {found['familiarity']:.0%}",
        *(f"Banned:     {each}" for each in found["bans"]),
    ]

    lines += [
        "",
        "Shares add up to the winner's score. A lead is what a rule did for it against the average action.",
        "",
        "  lead   share  match",
    ]
    lines += [
        f"{each['lead']:+6.2f} {each['share']:+7.2f}   {each['match']:.2f}  {each['text'].partition(' THEN ')[0]}"
        for each in rules[:top]
    ]
    if rest := rules[top:]:
        lead, share = (sum(each[name] for each in rest) for name in ("lead", "share"))
        lines.append(f"{lead:+6.2f} {share:+7.2f}         {len(rest)} other rules")
    lines += [
        f"       {share:+7.2f}         {name}"
        for name, share in found["other_shares"].items()
        if share
    ]

    now, then = found["perception"], found["expects"]
    # What is near, or about the goal, matters most.
    shown = sorted(
        schema.inputs,
        key=lambda each: each.scaled(now[each.name]) * (not each.name.startswith("goal")),
    )
    lines += ["", "It expects next:"]
    lines += [
        f"  {spoken(each.name)}: {amount(now[each.name], each.unit)} to {amount(then[each.name], each.unit)}"
        for each in shown[:_CHANGES_SHOWN]
    ]
    return "\n".join(lines)
