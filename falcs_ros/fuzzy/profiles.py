"""The profiles of the learner, by name."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

import numpy as np

from falcs_ros.base.errors import InputError, blamed_on, unknown
from falcs_ros.base.files import plain_key
from falcs_ros.base.settings import parse
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.fuzzy.schema import Schema

# By name, so that only those who ask for `thesis` load numba.
PROFILES = {
    "default": "falcs_ros.fuzzy.default:DefaultAgent",
    "thesis": "falcs_ros.fuzzy.thesis.agent:ThesisAgent",
}


def new_agent(
    schema: Schema,
    profile: str = "default",
    settings: Mapping[str, Any] | None = None,
    seed: int | None = 0,
) -> Agent:
    if plain_key(profile) not in PROFILES:
        raise unknown("profile", profile, PROFILES)
    if seed is not None and seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")
    kind: type[Agent] = resolve_name(PROFILES[plain_key(profile)])
    with blamed_on("settings"):
        checked: Any = parse(kind.Settings, settings or {})
    return kind(kind.granulated(schema, checked), checked, np.random.default_rng(seed))
