"""Place memories travel in the model file, one for each building and frame."""

from falcs_ros.base.errors import InputError
from falcs_ros.fuzzy.agent import Agent
from falcs_ros.robot.places.memory import PlaceMemory
from falcs_ros.robot.profile import RobotProfile

_KIND = "places"


def keep(agent: Agent, memory: PlaceMemory, building: str, frame: str) -> None:
    others = [
        each
        for each in agent.attachments.get(_KIND, [])
        if (each["building"], each["frame"]) != (building, frame)
    ]
    agent.attachments = agent.attachments | {
        _KIND: [*others, {"building": building, "frame": frame, **memory.document()}]
    }


def kept(agent: Agent) -> dict[tuple[str, str], PlaceMemory]:
    """Every memory, by its building and frame."""
    try:
        return {
            (each["building"], each["frame"]): PlaceMemory.restored(each)
            for each in agent.attachments.get(_KIND, [])
        }
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"the model's place memory is damaged: {error}") from None


def recall(agent: Agent, robot: RobotProfile, building: str, frame: str) -> PlaceMemory:
    """Empty, if the model has none for this building, frame and size of robot."""
    blank, found = PlaceMemory(robot), kept(agent).get((building, frame))
    if found is None or found.cell != blank.cell:
        return blank
    found.sonars = blank.sonars
    return found
