"""Place memory beside the DWA controller, in dead ends and real buildings.

FALCS_TEST_DATA=FOLDER python benchmarks/places.py [--seeds 5] [dead_ends buildings doors drift replanning]

FOLDER/maps holds the three maps that docs/places.md names. Settings were tuned on deadends:0 to 13 and `building`.
"""

import os
import time
from functools import cache
from pathlib import Path
from statistics import median

import numpy as np
import shapely
from dwa import Dwa
from protocol import in_parallel, make, print_table, run_parts, training_world

from falcs_ros import FALCS
from falcs_ros.base.errors import InputError
from falcs_ros.envs.guarded import Guarded
from falcs_ros.envs.routed import PoseErrors, Routed, wander
from falcs_ros.robot.places.memory import PlaceMemory
from falcs_ros.robot.places.routes import route
from falcs_ros.sim.world import World
from falcs_ros.training.scoring import episodes, play, score

MAPS = {
    "apartment": "ipa-apartment/map.yaml",
    "building_31": "building_31/building_31.yaml",
    "willow": "willow/willow-2010-02-18-0.10.yaml",
}
STEPS_A_SQUARE_METRE = 20


@cache
def rules(seed):
    return FALCS(make("goal", training_world(seed)), seed=seed).learn(5000).agent.decide


def real_map(name):
    return Path(os.environ["FALCS_TEST_DATA"], "maps", MAPS[name])


def wandered(world, steps, seed, errors=None):
    """A robot that has wandered for `steps`, or by the floor's area if None, and its contacts."""
    env = make("goal", world)
    env = Routed(Guarded(env), PlaceMemory(env.robot), errors)
    steps = round(STEPS_A_SQUARE_METRE * env.unwrapped.floor.area) if steps is None else steps
    return env, steps, sum(info["contact"] for info in wander(env, rules(seed), steps, seed))


def by_dwa(env, count, seed):
    controller = Dwa(env.robot)
    return [controller.reset() or played for played in episodes(env, controller, count, seed)]


def cells(played):
    result = score(played)
    return f"{result['success']:.1%}, SPL {result['spl']:.2f}"


def in_dead_ends(seed):
    found = [[], [], [], []]
    for world in (f"deadends:{10 * seed + each}" for each in range(2)):
        env, _, _ = wandered(world, 0, seed)
        found[0] += by_dwa(env.unwrapped, 20, seed)
        found[1] += episodes(env.unwrapped, rules(seed), 20, seed)
        found[2] += episodes(env, rules(seed), 20, seed)
        found[3] += episodes(wandered(world, 3000, seed)[0], rules(seed), 20, seed)
    return found


def dead_ends(chosen):
    columns = zip(*in_parallel(in_dead_ends, [(seed,) for seed in chosen]), strict=True)
    header = [
        "Goals",
        "DWA",
        "Rules alone",
        "Place memory, no exploring",
        "After 3,000 steps of wandering",
    ]
    played = [sum(each, []) for each in columns]
    collided = [f"{score(each)['collision']:.1%}" for each in played]
    print_table(header, [["Reached", *map(cells, played)], ["Ended in a collision", *collided]])


def in_building(name, seed):
    env, steps, contacts = wandered(real_map(name), None, seed)
    played = list(episodes(env, rules(seed), 40, seed))
    row = [name, f"{env.unwrapped.floor.area:,.0f} m²", f"{steps:,}", f"{env.memory.seen.sum():,}"]
    return [
        *row,
        cells(by_dwa(env.unwrapped, 20, seed)),
        cells(played),
        contacts,
        sum(each.collision for each in played),
    ]


def buildings(chosen):
    header = [
        "Map",
        "Floor",
        "Steps of wandering",
        "Places",
        "DWA",
        "Place memory",
        "Contacts, wandering",
        "Collisions, to goals",
    ]
    print_table(header, in_parallel(in_building, [(name, chosen[0]) for name in reversed(MAPS)]))


def with_a_door_shut(env, usual):
    """The task with the narrowest doorway of a path walled up, if there is another way."""
    task, path = env.unwrapped, usual.path[:, :2]
    path = path[(np.hypot(*(path - path[0]).T) > 1.5) & (np.hypot(*(path - path[-1]).T) > 1.5)]
    room = task.world.clearance(*path.T, 0.6)
    if not usual.reached or not len(path) or room.min() >= 0.5:
        return None
    floor = task.world.floor.difference(
        shapely.Point(path[room.argmin()]).buffer(0.55, quad_segs=4)
    )
    try:
        shut = make("goal", World("shut", floor, task.world.bounds))
    except InputError:
        return None
    connected = all(
        np.hypot(*(shut.floor.spots - end).T).min() < 0.15
        for end in (usual.path[0, :2], usual.goal)
    )
    return Routed(Guarded(shut), env.memory) if connected else None


def past_shut_doors(world, seed):
    env, played = wandered(world, None, seed)[0], []
    for usual in list(episodes(env, rules(seed), 50, seed)):
        if shut := with_a_door_shut(env, usual):
            played.append(
                play(shut, rules(seed), seed, {"start": usual.path[0], "goal": usual.goal})
            )
    return [Path(world).parent.name or world, len(played), cells(played)]


def doors(chosen):
    jobs = [(world, chosen[0]) for world in ("building", real_map("apartment"))]
    print_table(
        ["A door shut after wandering", "Journeys", "By another way"],
        in_parallel(past_shut_doors, jobs),
    )


def drifting(share, seed):
    errors, world = PoseErrors(localised=False, drift=share), f"deadends:{10 * seed}"
    return [
        list(episodes(wandered(world, steps, seed, errors)[0], rules(seed), 15, seed))
        for steps in (0, 3000)
    ]


def drift(chosen):
    rows = []
    for share in (0.01, 0.02, 0.05):
        columns = zip(*in_parallel(drifting, [(share, seed) for seed in chosen[:4]]), strict=True)
        rows.append([f"{share:.0%}", *(cells(sum(each, [])) for each in columns)])
    print_table(
        ["Odometry alone, in dead ends", "No exploring", "After 3,000 steps of wandering"], rows
    )


def replanning(chosen):
    """In willow's own floor plan, as if all had been seen, laid out three by four."""
    env = make("goal", real_map("willow"))
    memory, (left, bottom, right, top) = PlaceMemory(env.robot), env.world.floor.bounds
    free = shapely.contains_xy(
        env.world.floor, *np.meshgrid(np.arange(left, right, 0.1), np.arange(bottom, top, 0.1))
    )
    free = np.tile(free, (3, 4))
    free[:: len(free) // 3], free[:, :: free.shape[1] // 4] = True, True
    memory.cover(0, 0), memory.cover(free.shape[1] / 10, len(free) / 10)
    row, column = int(memory.spot(0, 0).imag), int(memory.spot(0, 0).real)
    memory.solid[row : row + len(free), column : column + free.shape[1]] = np.where(free, -10, 10)
    memory = PlaceMemory.restored(memory.document())
    memory.refresh()
    rng, spots, first, again = np.random.default_rng(chosen[0]), memory.spots[memory.seen], [], []
    for start, goal in rng.choice(spots, (30, 2)):
        began = time.process_time()
        way = route(memory, start, goal)
        first.append(time.process_time() - began)
        memory.fail(way[min(4, len(way) - 1)])
        began = time.process_time()
        route(memory, start, goal, way)
        again.append(time.process_time() - began)
    row = [
        f"{len(spots):,}",
        *(
            f"{1000 * median(each):.1f} ms (worst {1000 * max(each):.1f})"
            for each in (first, again)
        ),
    ]
    print_table(["Places", "A first route", "Replanning, after a passage fails"], [row])


if __name__ == "__main__":
    run_parts(__doc__, dead_ends, buildings, doors, drift, replanning)
