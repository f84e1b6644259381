"""Prints docs/settings.md from the declared settings."""

import math

from falcs_ros.acs.settings import AcsSettings
from falcs_ros.base.settings import REQUIRED, declarations
from falcs_ros.fuzzy.settings import DefaultSettings
from falcs_ros.fuzzy.thesis.settings import ThesisSettings
from falcs_ros.robot.guard import GuardSettings
from falcs_ros.robot.profile import RobotProfile, Sensor
from falcs_ros.robot.rewards import RewardSettings
from falcs_ros.sim.simulator import Faults

SECTIONS = {
    "The `default` learner": DefaultSettings,
    "The `thesis` learner": ThesisSettings,
    "The ACS": AcsSettings,
    "The guard": GuardSettings,
    "A robot profile": RobotProfile,
    "A sensor of a profile": Sensor,
    "Rewards": RewardSettings,
    "Simulated faults": Faults,
}

print("# Settings\n")
print("A learner's settings go in a YAML file of `name: value` lines, for `--settings` or the")
print("`settings` parameter, or as keywords of `FALCS`. `make docs` writes this page.")
for title, kind in SECTIONS.items():
    print(f"\n## {title}\n\n| Name | Default | Allowed | Meaning |\n|---|---|---|---|")
    for each in declarations(kind).values():
        default = "required" if each.default is REQUIRED else str(each.default).lower()
        bounded = math.isfinite(each.low) and math.isfinite(each.high)
        bounds = f"{each.low:g} to {each.high:g} {each.unit}".strip() if bounded else each.unit
        print(f"| `{each.name}` | {default} | {', '.join(each.choices) or bounds} | {each.help} |")
