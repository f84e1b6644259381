"""Genetic generalisation, as in ACS2: mutation only ever makes an attribute don't-care."""

from random import Random

from falcs_ros.acs.alphabet import Alphabet
from falcs_ros.acs.anticipation import subsumer
from falcs_ros.acs.classifier import Classifier
from falcs_ros.acs.population import Population
from falcs_ros.acs.settings import AcsSettings


def generalise(
    population: Population,
    members: list[Classifier],
    now: int,
    alphabet: Alphabet,
    settings: AcsSettings,
    rng: Random,
) -> None:
    """One genetic step in an action set, if it has waited long enough."""
    size = sum(each.numerosity for each in members)
    if (
        not size
        or now - sum(each.bred_at * each.numerosity for each in members) / size
        < settings.genetic_interval
    ):
        return
    for each in members:
        each.bred_at = now
    parents = rng.choices(
        members, [each.quality**3 * each.numerosity + 1e-9 for each in members], k=2
    )
    masks = [
        sum(
            field
            for field in alphabet.fields
            if each.cares & field and rng.random() >= settings.mutation
        )
        for each in parents
    ]
    one, other = parents
    if (one.changes, one.results) == (
        other.changes,
        other.results,
    ) and rng.random() < settings.crossover:
        start, end = sorted(rng.sample(range(len(alphabet.fields) + 1), 2))
        swapped = (masks[0] ^ masks[1]) & sum(alphabet.fields[start:end])
        masks = [mask ^ swapped for mask in masks]
    for parent, mask in zip(parents, masks, strict=True):
        # Both parents match one perception, so their values never disagree.
        child = parent.child(mask | parent.changes, one.values | other.values)
        child.quality = parent.quality / 2
        if not child.cares:
            continue
        holder = subsumer(child, members, settings) or population.twin(child)
        if holder is None:
            population.add(child)
        elif not holder.marks:
            holder.numerosity += 1
    _trim(population, members, settings)


def _trim(population: Population, members: list[Classifier], settings: AcsSettings) -> None:
    """The worse go first; among the about equally good, the marked and then the specific."""
    while sum(each.numerosity for each in members) > settings.action_set_size:
        victim = min(
            members,
            key=lambda each: (round(each.quality * 5), not each.marks, -each.cares.bit_count()),
        )
        victim.numerosity -= 1
        if not victim.numerosity:
            population.remove(victim)
