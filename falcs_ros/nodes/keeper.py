"""The learner's model: resumed, saved and inspected, with slow work in a second process."""

import json
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future as RosFuture
from std_srvs.srv import Trigger

from falcs_ros.base.errors import InputError
from falcs_ros.base.files import plain_key
from falcs_ros.fuzzy.advice_text import read_advice
from falcs_ros.fuzzy.model_file import save_model
from falcs_ros.nodes.graph import STOP_SIGNALS, task_of
from falcs_ros.nodes.process import FalcsNode
from falcs_ros.nodes.settings import LearnerSettings
from falcs_ros.nodes.tuning import given_settings, offer_settings
from falcs_ros.report.rules import rules_json
from falcs_ros.robot.perception import robot_schema
from falcs_ros.robot.profile import RobotProfile
from falcs_ros.training.start import read_settings, start_agent


class ModelKeeper:
    """`writable` is false until learning has been on, so a model that only drives is untouched."""

    def __init__(self, node: FalcsNode, settings: LearnerSettings, robot: RobotProfile) -> None:
        self._node, self.writable = node, settings.learning
        task = task_of(settings)
        home = Path(os.environ.get("ROS_HOME") or "~/.ros", "falcs", node.get_namespace()[1:])
        default = home / f"{plain_key(robot.name)}_{task}.json"
        self.path = Path(settings.model or default).expanduser().absolute()
        resumes = self.path.exists() or not settings.learning
        changes = read_settings(Path(settings.settings).expanduser()) if settings.settings else {}
        self.agent = start_agent(
            robot_schema(robot, task),
            self.path if resumes else None,
            settings.profile,
            changes | given_settings(node),
            settings.seed,
        )
        if settings.rules:
            self.agent.advise(read_advice(Path(settings.rules).expanduser(), self.agent.schema))
        offer_settings(node, self.agent)
        if not resumes:
            save_model(self.agent, self.path)  # Find out now if it cannot be written.
        self._saved = self.agent.steps, 0
        # Puts the places in the agent, and says from how many steps they were learnt.
        self.store_places: Callable[[], int] = lambda: 0
        node.get_logger().info(f"Model {self.path}, at step {self.agent.steps}")

        # One worker keeps the saves in order.
        self._worker = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _serve_parent)
        self._autosaving: Future[None] | None = None
        if not settings.lockstep:
            # It inherits the mask, so a Ctrl-C cannot break its start.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
            self._worker.submit(os.getpid)  # It starts up while the nodes find each other.
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            self.agent.executor = self._worker
        node.every(settings.autosave, self._autosave)
        waiting = ReentrantCallbackGroup()
        node.create_service(Trigger, "falcs/save", self._save, callback_group=waiting)
        node.create_service(Trigger, "falcs/dump_classifiers", self._dump, callback_group=waiting)

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
        if self._progress() != self._saved:
            save_model(self.agent.snapshot(), self.path)

    def _progress(self) -> tuple[int, int]:
        return self.agent.steps, self.store_places() if self.writable else 0

    def _autosave(self) -> None:
        progress = self._progress()
        if progress == self._saved or (self._autosaving and not self._autosaving.done()):
            return

        def report(job: Future[None]) -> None:
            if job.cancelled():
                return
            if job.exception():
                self._node.get_logger().error(f"Not saved: {job.exception()}")
            else:
                self._saved = progress

        self._autosaving = self._worker.submit(save_model, self.agent.snapshot(), self.path)
        self._autosaving.add_done_callback(report)

    async def _save(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        result = {"model": str(self.path), "steps": self.agent.steps}
        try:
            if not (self.store_places() or self.writable):
                raise InputError(
                    "learning is off and there are no places to keep, so the model file is left as it is"
                )
            await self.in_worker(save_model, self.agent.snapshot(), self.path)
            response.success, response.message = True, json.dumps(result)
        except InputError as error:
            response.message = json.dumps({"error": str(error)})
        return response

    async def _dump(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.message = await self.in_worker(rules_json, self.agent.snapshot())
        response.success = True
        return response

    async def in_worker(self, function: Callable[..., Any], *arguments: Any) -> Any:
        done = RosFuture(executor=self._node.executor)
        job = self._worker.submit(function, *arguments)
        job.add_done_callback(lambda _: done.set_result(True))
        await done
        return job.result()


def _serve_parent() -> None:
    """The worker finishes its job through a Ctrl-C, and never outlives the node."""
    os.nice(10)  # Commands come before refits.
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)

    def follow() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
