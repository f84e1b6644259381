const player = { run: null, rules: null, layer: null, timer: null };

function showFrame(index) {
  const { run, rules, layer } = player;
  const frame = run.frames[index];
  byId("scrub").value = index;
  byId("step").value = `step ${whole(frame.step)}`;
  byId("did").textContent = frame.did;
  byId("would").textContent = frame.would;
  const event = frame.collision ? ", collision" : frame.reached ? ", goal reached" : "";
  byId("outcome").textContent = `reward ${signed(frame.reward)}${event}`;
  if (frame.pose) layer.replaceChildren(trail(episodeUpTo(index)), drawRobot(run, frame, true));
  byId("readings").replaceChildren(
    ...run.inputs.flatMap((input, at) => readingRow(input, frame.after[at], frame.expected[at])),
  );
  const fired = frame.rules.map(([row, degree, share, lead]) => {
    const numbers = [signed(lead), signed(share), degree.toFixed(2)].map((text) => html("td", {}, text));
    return html("tr", {}, ...numbers, ...ruleCells(run, rules.get(row), frame.before));
  });
  byId("fired").replaceChildren(...fired);
}

function episodeUpTo(last) {
  const { frames } = player.run;
  let first = last;
  while (!frames[first].begins && frames[first - 1]?.step === frames[first].step - 1) first--;
  return frames.slice(first, last + 1);
}

function readingRow(input, real, expected) {
  const bar = svg(
    "svg",
    {},
    svg("rect", { class: "real", width: `${100 * real}%`, height: 12 }),
    svg("circle", { class: "anticipated", cx: `${100 * expected}%`, cy: 6, r: 4 }),
  );
  const numbers = [real, expected].map((value, series) =>
    html("span", { class: `series-${series}` }, reading(input, value)),
  );
  return [html("span", {}, input.name), bar, ...numbers];
}

function pause() {
  clearTimeout(player.timer);
  player.timer = null;
  byId("play").textContent = "Play";
}

function play(index, last = player.run.frames.length - 1) {
  pause();
  showFrame(index);
  if (index >= last) return;
  byId("play").textContent = "Pause";
  player.timer = setTimeout(() => play(index + 1, last), 1000 / byId("pace").value);
}

function showReplay(run) {
  pause();
  const { frames } = run;
  const hasPoses = frames.some((frame) => frame.pose);
  byId("player").hidden = !frames.length;
  byId("scene").hidden = !hasPoses;
  byId("replay-note").textContent = frames.length
    ? `${whole(frames.length)} steps as they happened in training; a long run keeps stretches ` +
      `spread over it, its end and its collisions. The rules and anticipations are those of the ` +
      `saved model, after ${whole(run.learnt)} steps, not those that it had at the time.`
    : "This run recorded no perceptions, so there is nothing to replay.";
  if (!frames.length) return;
  player.run = run;
  player.rules = new Map(run.rules.map((rule) => [rule.row, rule]));
  if (hasPoses) player.layer = drawWorld(byId("world"), run, worldBounds(run));
  byId("scrub").max = frames.length - 1;
  showFrame(0);
}

function showCollisions(run) {
  byId("collisions").hidden = document.querySelector("[href='#collisions']").hidden = !run.places.length;
  if (!run.places.length) return;
  byId("collision-note").textContent =
    `${whole(run.collisions)} in all; on the map, later ones are darker. ` +
    `The way into ${whole(run.approaches.length)} of them was recorded: choose one to replay it.`;
  const floor = floorOf(run);
  floor.id = "floor";
  const [first, last] = [run.places[0][0], run.places.at(-1)[0]];
  drawWorld(byId("collision-map"), run, worldBounds(run), floor).append(
    ...run.places.map(([step, ...place]) => {
      const opacity = 0.25 + (0.7 * (step - first + 1)) / (last - first + 1);
      const name = svg("title", {}, `step ${whole(step)}`);
      return filled(disc("crash", place, radiusOf(run) * 0.6), { opacity }, [name]);
    }),
  );
  byId("approaches").replaceChildren(...run.approaches.map((span) => approachButton(run, ...span)));
}

function approachButton(run, first, last) {
  const frame = run.frames[last];
  const [x, y] = frame.pose;
  const reach = 6 * radiusOf(run);
  const picture = svg("svg");
  const around = [x - reach, y - reach, x + reach, y + reach];
  drawWorld(picture, run, around, svg("use", { href: "#floor" })).append(
    trail(run.frames.slice(first, last + 1)),
    drawRobot(run, frame, false),
  );
  const button = html("button", {}, picture, `step ${whole(frame.step)}`);
  button.onclick = () => {
    byId("replay").scrollIntoView();
    play(first, last);
  };
  return button;
}

byId("play").onclick = () => {
  const { valueAsNumber, max } = byId("scrub");
  if (player.timer) pause();
  else play(valueAsNumber < Number(max) ? valueAsNumber : 0);
};
byId("scrub").oninput = (event) => {
  pause();
  showFrame(event.target.valueAsNumber);
};
