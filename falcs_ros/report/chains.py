"""Chains of rules, in a task's own names and units."""

from typing import Any

from falcs_ros.fuzzy.chaining import Chain
from falcs_ros.fuzzy.schema import Schema


def chain_dict(chain: Chain, schema: Schema) -> dict[str, Any]:
    return {
        "perceptions": [schema.named(each) for each in chain.perceptions],
        "actions": [schema.named_action(each) for each in chain.actions],
        "reached": chain.reached,
    }


def values_text(values: dict[str, float] | str) -> str:
    if isinstance(values, str):
        return values
    return ", ".join(f"{name} {value:.2f}" for name, value in values.items())


def chain_text(chain: Chain, schema: Schema) -> str:
    named = chain_dict(chain, schema)
    lines = [f"from {values_text(named['perceptions'][0])}"]
    lines += [
        f"  {number}. {values_text(action)}"
        for number, action in enumerate(named["actions"], start=1)
    ]
    lines.append(
        f"{'to' if chain.reached else 'no nearer than'} {values_text(named['perceptions'][-1])}"
    )
    return "\n".join(lines)
