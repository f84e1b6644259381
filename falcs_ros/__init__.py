"""A Fuzzy Anticipatory Learning Classifier System that drives mobile robots."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from falcs_ros.training.acs import ACS as ACS
    from falcs_ros.training.falcs import FALCS as FALCS

__version__ = "0.1.0"

# Imported on first use, so that `import falcs_ros` loads neither numpy nor Gymnasium.
_EXPORTS = {"ACS": "falcs_ros.training.acs", "FALCS": "falcs_ros.training.falcs"}


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'falcs_ros' has no attribute {name!r}")
    return getattr(import_module(_EXPORTS[name]), name)
