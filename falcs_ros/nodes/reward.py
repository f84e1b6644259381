"""reward_node answers each `falcs/step` with a `falcs/reward` of the same stamp."""

from sensor_msgs.msg import JointState

from falcs_ros.nodes.messages import QUEUED, REWARD, STEP, pack, unpack
from falcs_ros.nodes.process import FalcsNode, run
from falcs_ros.nodes.settings import RobotSettings
from falcs_ros.robot.profile import load_robot
from falcs_ros.robot.rewards import Outcome, Rewards, RewardSettings


class RewardNode(FalcsNode):
    """It keeps no state: a step holds its own past, so a lost one spoils no other."""

    def __init__(self) -> None:
        super().__init__("reward_node")
        settings, rewards = self.read_settings(RobotSettings, RewardSettings)
        self._task = settings.task
        self._rewards = Rewards(load_robot(settings.robot), rewards)
        self._publisher = self.create_publisher(JointState, REWARD, QUEUED)
        self.create_subscription(JointState, STEP, self._answer, QUEUED)

    def _answer(self, message: JointState) -> None:
        try:
            outcome = self._judge(unpack(message))
        except KeyError as missing:
            self.get_logger().warning(f"{STEP} has no value {missing}", throttle_duration_sec=10)
        else:
            self._publisher.publish(pack(message.header.stamp, outcome._asdict()))

    def _judge(self, step: dict[str, float]) -> Outcome:
        if step["begins"]:
            return Outcome(0.0, False, False)
        nearest, contact = step["nearest"], bool(step["contact"])
        if self._task == "goal" or (self._task is None and "goal_distance" in step):
            before, distance = step["goal_distance_before"], step["goal_distance"]
            return self._rewards.goal(before, distance, nearest, contact)
        return self._rewards.avoid(step["nearest_before"], nearest, step["speed"], contact)


def main() -> None:
    run(RewardNode)


if __name__ == "__main__":
    main()
