// Round values that span low to high.
function ticks(low, high) {
  const rough = (high - low || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power;
  const first = Math.floor(low / gap);
  const length = Math.max(2, Math.ceil(high / gap) - first + 1);
  return Array.from({ length }, (_, index) => Number(((first + index) * gap).toPrecision(6)));
}

function chart(curve, labels) {
  const points = curve.bands.flat();
  const last = Math.max(...points.map(([step]) => step)) + curve.window / 2;
  const values = points.flatMap((point) => point.slice(1));
  const levels = ticks(Math.min(0, ...values), Math.max(0, ...values));
  const x = (step) => 38 + (step / last) * 226;
  const y = (value) => 150 - ((value - levels[0]) / (levels.at(-1) - levels[0])) * 142;
  const line = (band, column) => band.map((point) => [x(point[0]), y(point[column])]);
  const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
  const plot = svg("svg", { viewBox: "0 0 280 182", role: "img", "aria-label": curve.title });
  for (const level of levels) {
    plot.append(
      svg("line", { class: "grid", x1: x(0), x2: x(last), y1: y(level), y2: y(level) }),
      svg("text", { x: 33, y: y(level) + 4, "text-anchor": "end" }, short.format(level)),
    );
  }
  for (const step of ticks(0, last).filter((each) => each <= last)) {
    plot.append(svg("text", { x: x(step), y: 165, "text-anchor": "middle" }, short.format(step)));
  }
  plot.append(svg("text", { x: x(last / 2), y: 179, "text-anchor": "middle" }, "steps"));
  curve.bands.forEach((band, index) => {
    plot.append(
      svg(
        "g",
        { class: `series-${index % 6}` },
        svg("title", {}, labels[index]),
        svg("polygon", { class: "band", points: [...line(band, 1), ...line(band, 3).reverse()] }),
        svg("polyline", { class: "mean", points: line(band, 2) }),
      ),
    );
  });
  return html("div", {}, html("h3", {}, curve.title), plot);
}
