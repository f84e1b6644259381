"""Runs the simulation's graph as child processes, where there is no `ros2 launch`."""

import fcntl
import itertools
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.model_file import load_model
from falcs_ros.nodes.graph import PARENT_VARIABLE, STOP_SIGNALS, confined, simulation_graph
from falcs_ros.nodes.settings import GraphSettings
from falcs_ros.training.history import HISTORY_FILE, MODEL_FILE, read_history

_TIME_TO_SAVE = 60  # s


def ros_available() -> bool:
    return find_spec("rclpy") is not None


def run_simulation(
    settings: GraphSettings, folder: Path, on_progress: Callable[[int], None] = lambda steps: None
) -> dict[str, Any]:
    """Run until `settings.steps` are made or Ctrl-C, with the model and the history in `folder`.

    A model that is there already is resumed. The result has the keys of `falcs train --json`.
    """
    model, history = folder / MODEL_FILE, folder / HISTORY_FILE
    history.parent.mkdir(parents=True, exist_ok=True)
    history.write_bytes(b"")
    started = time.monotonic()
    with ExitStack() as stack:
        signals = stack.enter_context(_caught_signals())
        namespace = stack.enter_context(_free_namespace(settings.namespace))
        settings = replace(settings, model=str(model), history=str(history), namespace=namespace)
        processes = stack.enter_context(_running(settings))
        rows, lines = stack.enter_context(history.open("rb")), 0
        while not signals and all(process.poll() is None for process in processes.values()):
            time.sleep(0.1)
            lines += rows.read().count(b"\n")
            on_progress(max(lines - 1, 0))
    for name, process in processes.items():
        # A node that is stopped while it starts has not yet taken over the signal.
        if process.returncode not in (0, -signal.SIGTERM):
            raise InputError(f"{name} failed with status {process.returncode}; see above for why")
    collisions: Any = read_history(history)["collision"] if history.stat().st_size else []
    population = load_model(model).population if model.exists() else None
    return {
        "steps": len(collisions),
        "collisions": int(sum(collisions)),
        "rules": len(population) if population else 0,
        "conditions": len(population.conditions) if population else 0,
        "seconds": round(time.monotonic() - started, 3),
        "interrupted": bool(signals),
    }


@contextmanager
def _running(settings: GraphSettings) -> Iterator[dict[str, "subprocess.Popen[bytes]"]]:
    environment = {
        "OMP_NUM_THREADS": "1",
        **confined(os.environ),
        PARENT_VARIABLE: str(os.getpid()),
    }
    processes = {}
    try:
        for node in simulation_graph(settings):
            program = [sys.executable, "-m", f"falcs_ros.nodes.{node.name}"]
            processes[node.executable] = subprocess.Popen(
                [*program, "--ros-args", "--log-level", "warn", *node.ros_arguments],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=2,  # Standard output is for the result alone.
                start_new_session=True,  # Ctrl-C comes to us, and we stop them in order.
            )
        yield processes
    finally:
        for process in processes.values():
            process.terminate()
            try:
                process.wait(_TIME_TO_SAVE)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


@contextmanager
def _caught_signals() -> Iterator[list[int]]:
    caught: list[int] = []
    before = {each: signal.signal(each, lambda n, _: caught.append(n)) for each in STOP_SIGNALS}
    try:
        yield caught
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _free_namespace(wanted: str) -> Iterator[str]:
    """Two simulations in one namespace would drive each other: the second gets `sim_2`."""
    domain = os.environ.get("ROS_DOMAIN_ID") or "0"
    for number in itertools.count(1):
        namespace = wanted if number == 1 else f"{wanted}_{number}"
        name = f"falcs.{domain}.{namespace.strip('/')}.lock".replace("/", ".")
        path = Path(tempfile.gettempdir(), name)
        with suppress(FileExistsError):  # It may be another user's, which we can only read.
            path.touch(0o644, exist_ok=False)
        lock = os.open(path, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(lock)
            continue
        try:
            if number > 1:
                print(f"Another simulation is in /{wanted}; using /{namespace}", file=sys.stderr)
            yield namespace
        finally:
            os.close(lock)
        return
