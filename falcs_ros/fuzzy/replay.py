"""A batch of transitions, laid out for regression."""

import numpy as np

from falcs_ros.fuzzy.conditions import Sample
from falcs_ros.fuzzy.credit import Credit
from falcs_ros.fuzzy.memory import Batch
from falcs_ros.fuzzy.regression import Design, action_basis
from falcs_ros.fuzzy.schema import Schema
from falcs_ros.fuzzy.settings import DefaultSettings


class Replay:
    def __init__(self, batch: Batch, schema: Schema, settings: DefaultSettings) -> None:
        granule = schema.nearest_granule(batch.action)
        order = np.argsort(granule, kind="stable")
        self.batch = batch = batch.rows(order)
        self.design = Design(granule[order], action_basis(schema, settings.smoothing))
        self.before = Sample(batch.perception, schema)
        self.after = Sample(batch.next_perception, schema)
        self.changes = schema.change(batch.perception, batch.next_perception)
        self.credit = Credit(batch, schema, settings)
