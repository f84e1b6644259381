// Drawings are in metres, with y up.
function worldBounds(run) {
  if (run.world) return run.world.bounds;
  const points = [...run.frames.map((frame) => frame.pose), ...run.places.map((at) => at.slice(1))];
  const [xs, ys] = [0, 1].map((axis) => points.filter(Boolean).map((point) => point[axis]));
  return [Math.min(...xs) - 1, Math.min(...ys) - 1, Math.max(...xs) + 1, Math.max(...ys) + 1];
}

// Draws the floor within bounds, and returns a layer above it.
function drawWorld(picture, run, [left, bottom, right, top], floor = floorOf(run)) {
  const margin = 0.015 * Math.max(right - left, top - bottom);
  const [x, y] = [left - margin, bottom - margin];
  const [width, height] = [right + margin - x, top + margin - y];
  const ground = svg("rect", { class: run.world ? "wall" : "floor", x, y, width, height });
  const layer = svg("g");
  picture.setAttribute("viewBox", [x, -y - height, width, height].join(" "));
  picture.replaceChildren(svg("g", { transform: "scale(1 -1)" }, ground, floor, layer));
  return layer;
}

function floorOf(run) {
  const d = (run.world?.rings ?? []).map((ring) => `M${ring.join(" ")}Z`).join("");
  const ways = run.passages.map(([x, y, ...end]) => `M${x} ${y}L${end.join(" ")}`).join("");
  return svg("g", {}, svg("path", { class: "floor", d }), svg("path", { class: "passages", d: ways }));
}

const radiusOf = (run) => run.robot?.radius ?? 0.1;
const ray = (x, y, angle, length) => [x + length * Math.cos(angle), y + length * Math.sin(angle)];
const disc = (kind, [cx, cy], r) => svg("circle", { class: kind, cx, cy, r });
const trail = (frames) =>
  svg("polyline", { class: "trail", points: frames.map((frame) => frame.pose.slice(0, 2)) });

function drawRobot(run, frame, withSenses) {
  const [x, y, heading] = frame.pose;
  const radius = radiusOf(run);
  const robot = svg("g", { transform: `translate(${x} ${y}) rotate(${(heading * 180) / Math.PI})` });
  if (withSenses && run.robot) robot.append(...senses(run, frame));
  robot.append(
    disc(frame.collision ? "body hit" : "body", [0, 0], radius),
    svg("line", { class: "nose", x2: radius }),
  );
  return robot;
}

function senses(run, frame) {
  const { sensors, cone, radius, goal_tolerance } = run.robot;
  const value = (values, index) => physical(run.inputs[index], values[index]);
  const shapes = sensors.flatMap(([x, y, degrees], index) => {
    const at = (turn, values) => ray(x, y, ((degrees + turn) * Math.PI) / 180, value(values, index));
    const half = Math.max(cone, 2) / 2;
    const points = [[x, y], ...[-half, 0, half].map((turn) => at(turn, frame.after))];
    return [
      svg("polygon", { class: "cone", points }),
      disc("anticipated", at(0, frame.expected), radius / 3),
    ];
  });
  // The goal's distance and bearing follow the ranges. At full scale, its distance is unknown.
  const goal = sensors.length;
  if (run.seeks_goal && frame.after[goal] < 1) {
    const place = ray(0, 0, value(frame.after, goal + 1), value(frame.after, goal));
    shapes.push(disc("goal", place, goal_tolerance));
  }
  return shapes;
}
