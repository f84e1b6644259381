"""Noticing from failed anticipations that the robot has changed, and saving what can be saved.

If the latest steps are foreseen much better with an output reversed, or with alike inputs moved
along, older memories are relabelled that way. If nothing explains the failure, they are dropped.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from falcs_ros.fuzzy.knowledge import Knowledge
from falcs_ros.fuzzy.memory import Batch
from falcs_ros.fuzzy.policy import Policy
from falcs_ros.fuzzy.schema import Array, Schema
from falcs_ros.fuzzy.settings import DefaultSettings

WINDOW = 500
_REFERENCE = 250
_SIGNIFICANT = 5.0
_FARTHEST_SHIFT = 4
_WELL_FORESEEN = 0.35
_ERROR_GROWTH = 2.5
_SHORTEST_SILENCE = 300


class Change(NamedTuple):
    """From `step` on, input `i` is what input `order[i]` was, and outputs are scaled by `signs`."""

    description: str
    step: int
    order: Array | None = None
    signs: Array | None = None
    forget: bool = False

    @property
    def alters_memory(self) -> bool:
        return self.forget or self.order is not None

    def applied(self, batch: Batch) -> Batch:
        """The memory as it would be had the robot always been so."""
        old = batch.step < self.step
        if self.order is None:
            return batch.rows(~old) if self.forget else batch
        return _relabelled(batch.rows(old), self.order, self.signs).joined(batch.rows(~old))


def _relabelled(batch: Batch, order: Array, signs: Array | None) -> Batch:
    before, after = batch.perception[:, order], batch.next_perception[:, order]
    return batch._replace(perception=before, action=batch.action * signs, next_perception=after)


def _foresight(policy: Policy, batch: Batch, schema: Schema) -> tuple[Array, Array]:
    """Indexed [step, input]: 1 if it moved the way that was expected and -1 if not; and the error."""
    expected = schema.change(batch.perception, policy.anticipate(batch.perception, batch.action))
    real = schema.change(batch.perception, batch.next_perception)
    return np.sign(expected) * np.sign(real), np.abs(expected - real)


def _reversals(schema: Schema) -> Iterator[Change]:
    for index, output in enumerate(schema.outputs):
        if output.low == -output.high:
            signs = np.where(np.arange(len(schema.outputs)) == index, -1, 1).astype(np.float32)
            yield Change(
                f"{output.name} has the opposite effect", 0, np.arange(len(schema.inputs)), signs
            )


def _shifts(schema: Schema) -> Iterator[Change]:
    for group in schema.alike:
        for shift in range(-_FARTHEST_SHIFT, _FARTHEST_SHIFT + 1):
            if 0 < 2 * abs(shift) < len(group):
                order = np.arange(len(schema.inputs))
                order[group] = np.roll(group, -shift)
                first, source = schema.names[group[0]], schema.names[order[group[0]]]
                description = f"the sensors have moved along: {first} reads what {source} did"
                yield Change(description, 0, order, np.ones(len(schema.outputs), np.float32))


def _habit(older: Batch, schema: Schema) -> Callable[[Batch], Array]:
    """Scores steps by the way that each output usually moves each input.

    The rules' effects lean on neighbouring inputs, so they hardly notice when all move along.
    """
    rest = [output.scaled(0) for output in schema.outputs] or 0

    def problem(batch: Batch) -> tuple[Array, Array]:
        return batch.action - rest, np.sign(schema.change(batch.perception, batch.next_perception))

    slopes = np.linalg.lstsq(*problem(older), rcond=None)[0]

    def score(batch: Batch) -> Array:
        actions, directions = problem(batch)
        return np.asarray(-((actions @ slopes - directions) ** 2).mean(axis=1))

    return score


def _best(
    candidates: Iterable[Change], score: Callable[[Batch], Array], latest: Batch
) -> Change | None:
    found, best, as_is = None, _SIGNIFICANT, score(latest)
    for change in candidates:
        assert change.order is not None
        start, strength = _onset(
            score(_relabelled(latest, np.argsort(change.order), change.signs)) - as_is
        )
        if strength > best:
            found, best = change._replace(step=int(latest.step[start])), strength
    return found


def _onset(gains: Array) -> tuple[int, float]:
    """Where a run of positive gains begins, and how many standard errors it stands above zero."""
    start = int(np.append(0, gains.cumsum()[:-1]).argmin())
    run = gains[start:]
    return start, float(run.sum() / (np.sqrt(len(run)) * max(run.std(), gains.std() / 2) + 1))


def detect(
    known: Knowledge, batch: Batch, schema: Schema, settings: DefaultSettings
) -> Change | None:
    if len(batch.step) < 2 * WINDOW:
        return None
    policy, order = Policy(known, schema, settings), np.argsort(batch.step)
    latest, older = batch.rows(order[-WINDOW:]), order[:-WINDOW]
    reference = batch.rows(older[:: len(older) // _REFERENCE + 1])
    usual, usual_errors = _foresight(policy, reference, schema)
    now, errors = _foresight(policy, latest, schema)
    # The inputs that are usually foreseen best are the best witnesses.
    trust = usual.mean(axis=0).clip(0) ** 4
    trust /= trust.sum() + 1e-9

    found = _best(
        _reversals(schema), lambda steps: _foresight(policy, steps, schema)[0] @ trust, latest
    )
    found = found or _best(_shifts(schema), _habit(batch.rows(older), schema), latest)
    if found:
        return found
    start, strength = _onset(-now @ trust)
    if strength > 2 * _SIGNIFICANT and usual.mean() > 0.2:
        return Change("actions no longer do what they did", int(latest.step[start]), forget=True)
    silent = silent_inputs(batch)
    if silent.any():
        return Change(
            f"{schema.names[silent.argmax()]} no longer changes",
            int(latest.step[-1]) - _SHORTEST_SILENCE,
        )
    growth = np.median(errors, axis=0) / (np.median(usual_errors, axis=0) + 1e-6)
    # Only an input that is anticipated almost perfectly can show that much, and only in a long memory.
    # The others, such as sonars, get as much worse in a more cluttered room.
    usual_change = np.abs(schema.change(reference.perception, reference.next_perception))
    foreseen = usual_errors.mean(axis=0) < _WELL_FORESEEN * usual_change.mean(axis=0)
    growth *= foreseen & (len(older) >= 3 * WINDOW)
    if schema.robot and growth.max() > _ERROR_GROWTH:
        name = schema.names[growth.argmax()]
        return Change(f"{name} is anticipated much worse than before", int(latest.step[0]))
    return None


def silent_inputs(batch: Batch) -> Array:
    """Those that used to change at most steps and have stopped, while most others go on."""
    latest = batch.step > batch.step.max() - _SHORTEST_SILENCE
    moving = batch.perception != batch.next_perception
    still = ~moving[latest].any(axis=0)
    return np.asarray(still & (moving.mean(axis=0) > 0.3) & (still.mean() < 0.2))


def without_silent_inputs(batch: Batch) -> Batch:
    """The memory as if those inputs had always read as now, so that the rules learn to do without."""
    silent = silent_inputs(batch)
    if not silent.any():
        return batch
    value = batch.next_perception[batch.step.argmax()]
    before, after = (
        np.where(silent, value, each) for each in (batch.perception, batch.next_perception)
    )
    return batch._replace(perception=before, next_perception=after)
