import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from falcs_ros.base.files import shipped
from falcs_ros.fuzzy.explanation import leading_rule
from falcs_ros.report.replay import approaches, frames
from falcs_ros.report.runs import curves, grouped, read_run
from falcs_ros.sim.world import load_world
from falcs_ros.training import trace

MARKUP = "</script><img src=x onerror=alert(1)>{{7*7}}"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def visit(browser):
    """Opens a run's report. A script's error, or a request for any other file, fails the test."""
    page, troubles = browser.new_page(offline=True), []
    page.on("pageerror", troubles.append)
    page.on("console", troubles.append)
    page.on("request", lambda each: each.is_navigation_request() or troubles.append(each))

    def load(folder):
        page.goto(Path(folder, "report.html").resolve().as_uri())
        page.wait_for_selector("#rule-rows tr")
        return page

    yield load
    page.close()
    assert not troubles


def test_a_trace_is_bounded_and_spans_the_run(tmp_path):
    kept = trace.Trace()
    for step in range(1, 100_001):
        kept.record(step, trace.Experience([step], [0], [step + 1]), collision=step % 50 == 0)
    kept.save(tmp_path / "trace.npz")
    steps, experiences = trace.read_trace(tmp_path / "trace.npz")
    assert len(steps) <= 8 * 250 + 500 + 200 * 12
    assert (experiences.before[:, 0] == steps).all()
    assert {1, 250, *range(4989, 5001), *range(95_039, 95_051), 100_000} <= set(steps)
    assert np.diff(steps).max() < 25_000


@pytest.mark.parametrize(
    "command", ["train", pytest.param("sim --no-guard", marks=pytest.mark.ros)]
)
def test_the_replay_is_what_happened_in_the_world(falcs, command):
    result = falcs.json(f"{command} --steps 700 --out run")
    run = read_run(Path("run"))
    found = frames(run)
    assert [frame["step"] for frame in found] == list(range(1, 701))
    assert len(approaches(found)) == result["collisions"] > 0
    for last, frame in zip(found, found[1:], strict=False):
        assert frame["begins"] or frame["before"] == last["after"]
    xs, ys, _ = np.array([frame["pose"] for frame in found]).T
    nearest = [min(frame["after"][:16]) * run.agent.schema.inputs[0].high for frame in found]
    assert np.corrcoef(load_world("env3").clearance(xs, ys, 5), nearest)[0, 1] > 0.8
    assert run.scene["world"]["name"] == "env3"


def test_seeds_share_a_band_and_other_settings_do_not(falcs):
    Path("settings.yaml").write_text("memory: 5000")
    for name, options in {"a": "", "b": "--seed 1", "c": "--settings settings.yaml"}.items():
        falcs(f"train --steps 80 --out {name} {options}")
    runs = [read_run(Path(name)) for name in "abc"]
    groups = grouped(runs)
    assert [len(group) for group in groups.values()] == [2, 1]
    assert list(groups)[1].endswith("memory 5000")
    least, most = sorted(run.history["reward"][:10].mean() for run in runs[:2])
    assert curves(groups)[0]["bands"][0][0] == pytest.approx([5, least, (least + most) / 2, most])


def test_bad_folders_are_refused(falcs):
    assert "holds no history.csv" in falcs("report nowhere", status=2)
    falcs("train --steps 0 --out run")
    assert "holds no steps" in falcs("report run", status=2)
    falcs("train --steps 20 --out run --overwrite")
    for name in ("scene.json", "history.trace.npz"):
        Path("run", name).write_text("[cut")
        assert name in falcs("report run", status=2)
        os.remove(f"run/{name}")
    assert falcs.json("report run")["bytes"] > 0


def test_the_page_replays_searches_and_sorts(falcs, visit):
    collisions = falcs.json("train --steps 1000 --out run")["collisions"]
    falcs("report run")
    page, run = visit("run"), read_run(Path("run"))
    page.click("#play")
    page.wait_for_function("document.getElementById('scrub').value > 2")
    page.fill("#scrub", "599")
    assert page.inner_text("#step") == "step 600"
    experiences = trace.read_trace(Path("run/history.trace.npz"))[1]
    condition = leading_rule(run.agent, experiences.before[599]).partition(" THEN")[0]
    assert page.locator("#fired .rule").first.inner_text().startswith(condition)
    real = float(page.locator("#readings .series-0").first.inner_text().split()[0])
    assert real == pytest.approx(
        run.agent.schema.inputs[0].physical(experiences.after[599, 0]), abs=0.01
    )

    assert page.locator("#approaches button").count() == collisions
    page.locator("#approaches button").last.click()
    page.wait_for_selector("#outcome:has-text('collision')")

    page.fill("#search", "  GOAL ")
    texts = page.locator("#rule-rows .rule").all_inner_texts()
    assert texts and all("goal" in text for text in texts)
    page.fill("#search", "no-such-word")
    assert page.locator("#rule-rows tr").count() == 0
    page.fill("#search", "")
    page.click("th[data-key=payoff]")
    payoffs = list(map(float, page.locator("#rule-rows td:nth-child(4)").all_inner_texts()))
    assert payoffs == sorted(payoffs, reverse=True)
    assert payoffs[0] == pytest.approx(run.agent.population.payoff.max(), abs=0.01)


def test_the_pet_and_the_thesis_profile_stand_side_by_side(falcs, visit):
    falcs("train --task pet --steps 300 --out pet")
    falcs("train --task avoid --profile thesis --steps 100 --out thesis")
    falcs("report pet thesis")
    page = visit("pet")
    assert page.locator("#curves svg").first.locator(".mean").count() == 2
    assert not page.is_visible("#world") and page.is_visible("#readings")
    page.select_option("#run", "thesis")
    assert page.locator("#world .cone").count() == 16


def test_names_stay_text(falcs, visit):
    Path("world.yaml").write_text(f"name: '{MARKUP}'\nsize: [6, 6]")
    robot = (shipped("config") / "robots/p2dx.yaml").read_text().partition("sensors:")[0]
    Path("robot.yaml").write_text(f"{robot}sensors:\n- {{name: '<img>', angle: 0}}")
    falcs("train --world world.yaml --robot robot.yaml --steps 300 --out '<img>'")
    falcs("report '<img>'")
    page = visit("<img>")
    assert MARKUP in page.inner_text("#summary")
    assert "<img>" in page.inner_text("#readings")
    assert page.locator("img").count() == 0
