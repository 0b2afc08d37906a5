// Charts stretch with their boxes: marks are SVG in a unit square, and all text is HTML.

const plot = (width, ...marks) =>
  svg("svg", { viewBox: `0 0 ${width} 1`, preserveAspectRatio: "none", "aria-hidden": true }, marks);

const grid = (width) => svg("path", { class: "grid", d: [0, 0.5, 1].map((y) => `M0 ${y}H${width}`).join("") });

// A round number at or above `value`, whose half is round too.
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value || 1));
  return unit * [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].find((step) => step * unit >= value * 0.9999);
}

const axes = (area, levels, ends) => [
  html("div.levels", { "aria-hidden": true }, levels.map((level) => html("span", {}, level))),
  area,
  html("div.ends", { "aria-hidden": true }, ends.map((end) => html("span", {}, end))),
];

// Stacked columns that are read with the pointer or the arrow keys. A column has a `name`, a height in `parts` for
// each of `classes`, and a `text`. It may be `shaded`, come after a `gap`, or have an `interval` or an `href`.
function columnChart({ title, columns, classes, format, top, line }) {
  let slots = 0;
  // A long gap is drawn short, so that a stray date does not squeeze the rest.
  const lefts = columns.map((column) => (slots += 1 + Math.min(column.gap ?? 0, 3)) - 1);
  const ceiling = roundUp(top ?? largest(columns.map((column) => sum(column.parts))));
  const y = (value) => rounded(1 - Math.min(1, value / ceiling));
  const inset = slots > 250 ? 0 : 0.1;
  const marks = (name, mark) => svg("path", { class: name, d: columns.map((column, at) => mark(column, lefts[at]) || "").join("") });
  const layer = (name, at) =>
    marks(name, ({ parts }, left) => {
      const [bottom, top] = [at, at + 1].map((count) => y(sum(parts.slice(0, count))));
      return top < bottom && `M${left + inset} ${bottom}h${1 - 2 * inset}V${top}h${2 * inset - 1}z`;
    });
  const shades = marks("shade", ({ shaded }, left) => shaded && `M${left} 0h1v1h-1z`);
  const whiskers = marks("whisker", ({ interval }, left) => interval && `M${left + 0.5} ${y(interval[0])}V${y(interval[1])}`);
  const cursor = svg("rect", { class: "cursor", width: 0, height: 1 });
  const rule = line && svg("path", { class: "rule", d: `M0 ${y(line)}H${slots}` });
  const readout = html("p.readout", { "aria-live": "polite" });

  let current = 0;
  const read = (at) => {
    current = Math.max(0, Math.min(columns.length - 1, at));
    fill(cursor, { x: lefts[current], width: 1 }, []);
    readout.replaceChildren(html("b", {}, columns[current].name), " ", columns[current].text);
  };
  const point = (event) => {
    const { left, width } = area.getBoundingClientRect();
    read(lefts.findLastIndex((slot) => slot <= ((event.clientX - left) / width) * slots));
  };
  const open = () => columns[current].href && location.assign(columns[current].href);
  const onkeydown = (event) => {
    const at = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: Infinity }[event.key];
    if (event.key === "Enter") open();
    if (at === undefined || event.altKey) return;
    event.preventDefault();
    read(at);
  };
  const area = html(
    "div.area",
    { tabindex: 0, role: "group", "aria-label": `${title}. The arrow keys read it.`, onkeydown, onclick: open },
    plot(slots, shades, grid(slots), cursor, classes.map(layer), whiskers, rule),
  );
  const hideCursor = () => cursor.setAttribute("width", 0);
  fill(area, { onpointermove: point, onpointerdown: point, onpointerleave: hideCursor, onfocus: () => read(current), onblur: hideCursor }, []);
  const levels = [ceiling, ceiling / 2, 0].map(format);
  const middle = columns.length > 20 ? [columns[lefts.findIndex((slot) => slot + 1 >= slots / 2)]] : [];
  const ends = [...new Set([columns[0], ...middle, columns.at(-1)])].map((column) => column.tick);
  return html("div.chart", {}, axes(area, levels, ends), readout);
}

// A period's column, of that `height` and split by `mood`.
const periodColumn = ({ name, gap }, height, mood, text) => ({
  name: periodName(name),
  tick: date(name),
  gap,
  parts: hueShares(mood).map((share) => share * height),
  text: text + netText(mood),
});

const smallPeriod = sum(moments.map((moment) => moment.posts)) / moments.length / 10;

function sparkline(topic) {
  const step = Math.ceil(moments.length / 40);
  const shares = Array.from({ length: Math.ceil(moments.length / step) }, (_, at) => {
    const run = (periods) => periods.slice(at * step, (at + 1) * step);
    const posts = sum(run(topic.trend).map(([posts = 0]) => posts));
    return posts / Math.max(sum(run(moments).map((moment) => moment.posts)), smallPeriod);
  });
  const peak = largest(shares) || 1;
  const points = shares.map((share, at) => `${at} ${(1 - share / peak).toFixed(2)}`);
  const width = shares.length - 1;
  return html("span.spark", {}, plot(width, svg("path", { d: `M0 1L${points.join("L")}L${width} 1z` })));
}

// A line through [sweep, value] points. The axis spans at least 0.1, so that a level line looks level.
function lineChart(title, points, format) {
  const values = points.map(([, value]) => value);
  const low = Math.min(...values);
  const high = Math.max(...values, low + 0.1);
  const [first, last] = [points[0][0], points.at(-1)[0]];
  const path = points.map(([sweep, value]) => `${sweep - first} ${(high - value) / (high - low)}`);
  const area = html(
    "div.area",
    { role: "img", "aria-label": `${title}: from ${format(values[0])} to ${format(values.at(-1))}` },
    plot(last - first, grid(last - first), svg("path", { class: "line", d: `M${path.join("L")}` })),
  );
  const chart = html("div.chart", {}, axes(area, [high, (high + low) / 2, low].map(format), [`sweep ${first}`, number(last)]));
  return html("div", {}, html("h4", {}, title), chart);
}

