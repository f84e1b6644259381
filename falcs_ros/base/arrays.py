"""Arrays inside JSON, exactly and compactly."""

from base64 import b64decode, b64encode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from falcs_ros.base.errors import InputError

_TYPES = ("<f4", "<f8", "<i4", "<i8", "|i1", "|b1")


def packed(array: NDArray[Any]) -> dict[str, Any]:
    return {
        "type": array.dtype.str,
        "shape": array.shape,
        "base64": b64encode(array.tobytes()).decode(),
    }


def unpacked(document: dict[str, Any]) -> NDArray[Any]:
    if document["type"] not in _TYPES:
        raise InputError(f"an array's type must be one of {', '.join(_TYPES)}")
    content = b64decode(document["base64"], validate=True)
    array = np.frombuffer(content, document["type"]).reshape(document["shape"])
    if not np.isfinite(array).all():
        raise InputError("holds a number that is not finite")
    return array.copy()
