"""A ROS 1 bag, or a ROS 2 one in sqlite3 or MCAP, read with no ROS installed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from falcs_ros.base.errors import InputError
from falcs_ros.robot.inputs import Source


class Recording:
    """`types` holds the type of each topic that has messages, by its full name."""

    def __init__(self, reader: AnyReader, namespace: str) -> None:
        self._reader, self._namespace = reader, namespace.strip("/")
        self._connections = [each for each in reader.connections if each.msgcount]
        self.types = {_full(each.topic): each.msgtype for each in self._connections}
        self.seconds = max(reader.duration, 0) / 1e9

    def name(self, topic: str) -> str:
        return topic if topic.startswith("/") else _full(f"{self._namespace}/{topic}")

    def type_of(self, topic: str) -> str:
        return self.types.get(self.name(topic), "")

    def has(self, source: Source) -> bool:
        return self.type_of(source.topic) == source.type

    def lacks(self, what: str) -> InputError:
        topics = [f"{name} ({kind.split('/')[-1]})" for name, kind in sorted(self.types.items())]
        shown = ", ".join(topics[:20]) + (", ..." if topics[20:] else "")
        return InputError(f"has no {what}; it has {shown or 'no messages'}")

    def messages(self, sources: Iterable[Source]) -> Iterator[tuple[Source, float, Any]]:
        """Each message of these sources, with the seconds since the recording began."""
        wanted = {(self.name(source.topic), source.type): source for source in sources}
        connections = [c for c in self._connections if (_full(c.topic), c.msgtype) in wanted]
        start = self._reader.start_time
        with _damage_reported():
            for connection, time, data in self._reader.messages(connections):
                source = wanted[_full(connection.topic), connection.msgtype]
                yield source, (time - start) / 1e9, self._reader.deserialize(data, source.type)


@contextmanager
def open_recording(path: Path, namespace: str = "") -> Iterator[Recording]:
    if not path.exists():
        raise InputError("there is no such file or folder")
    with _damage_reported():
        # Bags have held their own message definitions since Iron, so one without is Humble's.
        reader = AnyReader(
            [path.parent if path.name == "metadata.yaml" else path],
            default_typestore=get_typestore(Stores.ROS2_HUMBLE),
        )
        reader.open()
    try:
        yield Recording(reader, namespace)
    finally:
        reader.close()


def _full(topic: str) -> str:
    return "/" + topic.lstrip("/")


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each storage and compression library has errors of its own.
        raise InputError(f"cannot be read as a ROS bag: {error}") from None
