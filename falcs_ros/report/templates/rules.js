const RULES_A_PAGE = 20;
const table = { run: null, key: "rank", direction: 1, shown: RULES_A_PAGE };

function membership(input, [, centre, width, sharpness], value) {
  const points = Array.from({ length: 131 }, (_, pixel) => {
    let offset = pixel / 130 - centre;
    if (input.wraps) offset -= Math.round(offset);
    return [pixel + 1, 33 - 21 / (1 + Math.abs(offset / (width / 2)) ** (2 * sharpness))];
  });
  const end = (scaled) => Number(physical(input, scaled).toPrecision(3));
  const plot = svg(
    "svg",
    { class: "membership", viewBox: "0 0 132 44" },
    svg("polygon", { points: [[1, 33], ...points, [131, 33]] }),
    svg("text", { y: 8 }, input.name),
    svg("text", { y: 43 }, end(0)),
    svg("text", { x: 132, y: 43, "text-anchor": "end" }, `${end(1)} ${input.unit}`),
  );
  const x = 1 + 130 * value;
  if (value !== undefined) plot.append(svg("line", { x1: x, x2: x, y1: 10, y2: 35 }));
  return plot;
}

// A rule's words and its memberships, which mark a perception if one is given.
function ruleCells(run, rule, perception = []) {
  const words = rule.text
    .split(/\b(IF|AND|THEN|EXPECT)\b/)
    .map((part, index) => (index % 2 ? html("b", {}, part) : part));
  const plots = rule.terms.map((term) => membership(run.inputs[term[0]], term, perception[term[0]]));
  return [html("td", { class: "text rule" }, ...words), html("td", { class: "text" }, ...plots)];
}

function showRules(changes) {
  const { run, key, direction, shown } = Object.assign(table, { shown: RULES_A_PAGE }, changes);
  const plain = (text) => text.toLowerCase().replace(/[-_]/g, " ");
  const words = byId("search").value.split(/\s+/).map(plain);
  const found = run.rules
    .filter((rule) => words.every((word) => plain(rule.text).includes(word)))
    .sort((a, b) => direction * ((a[key] > b[key]) - (a[key] < b[key])));
  const cell = (text) => html("td", {}, text);
  const row = (rule) => {
    const numbers = [signed(rule.payoff), rule.quality.toFixed(2), whole(rule.experience)];
    return html("tr", {}, cell(whole(rule.rank)), ...ruleCells(run, rule), ...numbers.map(cell));
  };
  byId("rule-rows").replaceChildren(...found.slice(0, shown).map(row));
  const rest = run.population - run.rules.length;
  byId("found").value =
    `${whole(found.length)} of ${whole(run.rules.length)} rules` +
    (rest ? `; ${whole(rest)} less influential ones are left to “falcs rules”` : "");
  byId("more").hidden = found.length <= shown;
  for (const head of document.querySelectorAll("th[data-key]")) {
    const order = direction > 0 ? "ascending" : "descending";
    head.setAttribute("aria-sort", head.dataset.key === key ? order : "none");
  }
}

byId("search").oninput = () => showRules({});
byId("more").onclick = () => showRules({ shown: table.shown + 5 * RULES_A_PAGE });
for (const head of document.querySelectorAll("th[data-key]")) {
  const key = head.dataset.key;
  const first = key === "rank" || key === "text" ? 1 : -1;
  head.onclick = () => showRules({ key, direction: key === table.key ? -table.direction : first });
}
