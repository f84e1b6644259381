"""Several `default` populations become one, perhaps on other inputs: their votes add."""

from collections import defaultdict

import numpy as np

from falcs_ros.fuzzy.conditions import Condition, Sample, condition_of
from falcs_ros.fuzzy.knowledge import Knowledge
from falcs_ros.fuzzy.memory import Batch
from falcs_ros.fuzzy.population import Population
from falcs_ros.fuzzy.schema import Array, Schema

Source = tuple[Schema, Knowledge, Batch]

# Under another reward, only a rule's lead over its condition's other actions is worth having, and
# only as a hint: in full, it takes longer to unlearn than the task does to learn.
_OTHER_TASK = 0.25


def inherited(schema: Schema, sources: list[Source]) -> tuple[Knowledge, Batch]:
    """The joined rules, whose payoffs become the prior, and the memories that still hold."""
    sums: dict[Condition, dict[str, Array]] = defaultdict(lambda: defaultdict(float))  # type: ignore[arg-type]
    witnesses = np.maximum(sum(np.isin(schema.names, old.names) for old, _, _ in sources), 1)
    remembered = Batch.blank(schema, 0)
    for old, known, batch in sources:
        # Row `old input`, column `new input`: 1 where they have the same name.
        renaming = np.equal.outer(old.names, schema.names).astype(np.float32)
        population, sample = known.population, Sample(batch.perception, old)
        payoff = population.table("payoff")
        if old.task != schema.task:
            payoff = _OTHER_TASK * (payoff - payoff.mean(axis=1, keepdims=True))
        for row, condition in enumerate(population.conditions):
            kept = [term for term in condition if old.names[term.input] in schema.names]
            lost = tuple(term for term in condition if term not in kept)
            # A term on an input that has gone counts as much as it held on average.
            weight = sample.degrees([lost]).sum() / max(len(batch.step), 1) if lost else 1.0
            total = sums[
                condition_of(
                    term._replace(input=schema.names.index(old.names[term.input])) for term in kept
                )
            ]
            experience = population.table("experience")[row]
            total["payoff"] += weight * payoff[row]
            total["effect"] += weight * population.table("effect")[row] @ renaming / witnesses
            total["quality"] += population.table("quality")[row] * experience
            total["experience"] += experience
            total["numerosity"] += population.table("numerosity")[row]
        # Another task's rewards, or steps that lack an input, would mislead.
        if old.task == schema.task and renaming.any(axis=0).all():
            before, after = batch.perception @ renaming, batch.next_perception @ renaming
            remembered = remembered.joined(batch._replace(perception=before, next_perception=after))

    tables = {name: np.array([total[name] for total in sums.values()]) for name in sums[()]}
    tables["quality"] /= tables["experience"] + 1e-9
    joined = Population.of_tables(tuple(sums), schema, **tables)
    knowledge = [known for _, known, _ in sources]
    return Knowledge(
        joined,
        joined.table("payoff"),
        max(each.typical_reward for each in knowledge),
        sum(each.uneasy_payoff for each in knowledge),
        sum(each.easy_payoff for each in knowledge),
    ), remembered
