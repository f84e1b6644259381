"""tmaze_agent_node: one subject of the latent-learning experiment. It prints how it did."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from falcs_ros.base.errors import InputError
from falcs_ros.envs.khepera_maze import KheperaTMazeEnv
from falcs_ros.nodes.khepera_link import KheperaLink
from falcs_ros.nodes.process import FalcsNode, run
from falcs_ros.nodes.tmaze_graph import SubjectSettings
from falcs_ros.robot.moves import MoveError
from falcs_ros.training.latent import latent_run
from falcs_ros.training.start import read_settings


class TMazeAgentNode(FalcsNode):
    def __init__(self) -> None:
        super().__init__("tmaze_agent_node")
        (subject,) = self.read_settings(SubjectSettings)
        settings = read_settings(Path(subject.settings).expanduser()) if subject.settings else {}
        self._link = KheperaLink(self, subject)
        self._worker = ThreadPoolExecutor(1)
        self._outcome = self._worker.submit(
            latent_run,
            KheperaTMazeEnv(body=self._link),
            subject.food.upper(),
            subject.seed,
            explore=subject.explore,
            steps=subject.steps,
            settings=settings,
        )
        self.every(0.1, self._report_if_done)

    def close(self) -> None:
        self._link.cancel()
        self._worker.shutdown()
        self._link.wheels.halt()

    def _report_if_done(self) -> None:
        if self._outcome.done():
            try:
                outcome = self._outcome.result()
            except MoveError as error:
                raise InputError(f"{error} See falcs/guard_status") from None
            print(json.dumps({**outcome._asdict(), "touches": self._link.touches}), flush=True)
            self.finished = True


def main() -> None:
    run(TMazeAgentNode)


if __name__ == "__main__":
    main()
