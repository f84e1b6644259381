"""Anticipation learning: the expected and unexpected cases, marks, covering and subsumption."""

from random import Random

from falcs_ros.acs.alphabet import Alphabet
from falcs_ros.acs.classifier import Classifier
from falcs_ros.acs.population import Actions, Population
from falcs_ros.acs.settings import AcsSettings

_MOST_MARKS = 64


def corrected(classifier: Classifier, before: int, after: int, changed: int) -> Classifier | None:
    """The unexpected case: a child that also names what changed, unless it expected a wrong result."""
    if classifier.changes & ~changed or after & classifier.changes != classifier.results:
        return None
    child = classifier.child(classifier.cares | changed, before)
    child.changes, child.results = changed, after & changed
    return child


def specified(
    classifier: Classifier, before: int, alphabet: Alphabet, rng: Random
) -> Classifier | None:
    """The expected case of a marked classifier: specify unchanging components that tell here from there.

    One attribute is enough if it differs in every mark. Otherwise one is added for each mark left.
    """
    if before in classifier.marks:
        return None  # The perception is aliased: no attribute can tell.
    cares, left = classifier.cares, [mark ^ before for mark in sorted(classifier.marks)]
    while left:
        counts = [sum(1 for bits in left if bits & field) for field in alphabet.fields]
        most = max(counts)
        cares |= rng.choice(
            [field for field, count in zip(alphabet.fields, counts, strict=True) if count == most]
        )
        left = [bits for bits in left if not bits & cares]
    return classifier.child(cares, before)


def subsumer(
    newcomer: Classifier, members: list[Classifier], settings: AcsSettings
) -> Classifier | None:
    """A proven, unmarked classifier that says the same more generally."""
    for each in members:
        proven = (
            each.quality > settings.reliable and each.experience >= settings.subsumer_experience
        )
        if proven and not each.marks and each.generalises(newcomer):
            return each
    return None


def learn_anticipations(
    population: Population,
    step: tuple[int, Actions, int],
    changed: int,
    alphabet: Alphabet,
    settings: AcsSettings,
    rng: Random,
) -> None:
    """Covering is the correction of the classifier that cares for nothing and expects nothing."""
    before, actions, after = step
    members, rate = population.action_set(before, actions), settings.learning_rate
    right: list[Classifier] = []
    wrong: list[Classifier] = []
    for each in members:
        each.experience += 1
        (right if each.foresees(before, after, changed) else wrong).append(each)
    for each in wrong:
        each.quality -= rate * each.quality
        if len(each.marks) < _MOST_MARKS:
            each.marks.add(before)
        if each.quality < settings.inadequate and (each.cares or each.changes):
            population.remove(each)
    for each in right:
        each.quality += rate * (1 - each.quality)
    # A sound classifier for this step is enough. More of them would only have to be proven too.
    if any(not each.marks for each in right):
        return
    if right:
        right.sort(key=lambda each: -each.quality)
        children = (specified(each, before, alphabet, rng) for each in right)
    else:
        children = (
            corrected(each, before, after, changed) for each in (*wrong, Classifier(0, 0, actions))
        )
    for child in filter(None, children):
        if not population.twin(child) and not subsumer(child, members, settings):
            population.add(child)
            break
