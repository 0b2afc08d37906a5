// Charts stretch with their boxes: marks are SVG in a unit square or boxes placed by CSS, and all text is HTML.

const plot = (width, ...marks) =>
  svg("svg", { viewBox: `0 0 ${width} 1`, preserveAspectRatio: "none", "aria-hidden": true }, marks);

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
// each of `classes`, and a `text`. It may be `shaded`, come after a `gap`, or have an `href`.
function columnChart({ title, columns, classes, format, top, line }) {
  let slots = 0;
  // A long gap is drawn short, so that a stray date does not squeeze the rest.
  const lefts = columns.map((column) => (slots += 1 + Math.min(column.gap ?? 0, 3)) - 1);
  const ceiling = roundUp(top ?? largest(columns.map((column) => sum(column.parts))));
  const height = (parts, count) => Math.min(1, sum(parts.slice(0, count)) / ceiling);
  const inset = slots > 250 ? 0 : 0.1;
  const layer = (name, at) => {
    const box = ({ parts }, index) =>
      `M${lefts[index] + inset} ${1 - height(parts, at)}h${1 - 2 * inset}V${1 - height(parts, at + 1)}h${2 * inset - 1}z`;
    return svg("path", { class: name, d: columns.map(box).join("") });
  };
  const shades = columns.map((column, at) => (column.shaded ? `M${lefts[at]} 0h1v1h-1z` : "")).join("");
  const cursor = svg("rect", { class: "cursor", width: 0, height: 1 });
  const rule = line && svg("path", { class: "rule", d: `M0 ${1 - line / ceiling}H${slots}` });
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
    plot(slots, svg("path", { class: "shade", d: shades }), cursor, classes.map(layer), rule),
  );
  fill(area, { onpointermove: point, onpointerdown: point, onfocus: () => read(current) }, []);
  const levels = [ceiling, ceiling / 2, 0].map(format);
  const middle = columns.length > 20 ? [columns[lefts.findIndex((slot) => slot + 1 >= slots / 2)]] : [];
  const ends = [...new Set([columns[0], ...middle, columns.at(-1)])].map((column) => column.tick);
  return html("div.chart", {}, axes(area, levels, ends), readout);
}

// One column a period, of all posts or of a topic's share of them.
function timeChart(topic) {
  const bursts = data.bursts.filter((burst) => burst.topic === topic?.number);
  const columns = moments.map(([name, gap, all], at) => {
    const counts = topic ? countsAt(topic.trend, at) : all;
    const share = topic ? `, ${percent(sum(counts) / sum(all))} of all` : "";
    return {
      name: periodName(name),
      tick: date(name),
      gap,
      parts: counts.map((count) => count / (topic ? sum(all) : 1)),
      text: counted(sum(counts), "post") + share + (data.hasSentiment && sum(counts) ? `; ${moodShares(counts)}` : ""),
      shaded: bursts.some((burst) => burst.first <= name && name <= burst.last),
    };
  });
  const [title, format, top] = topic ? ["Share of posts", percent, peakShare(topic)] : ["Posts", number];
  return columnChart({ title: `${title} by ${data.period}`, columns, classes: MOODS, format, top });
}

const periodSizes = moments.map(([, , all]) => sum(all));
const smallPeriod = sum(periodSizes) / periodSizes.length / 10;

// A topic's posts and all posts in a run of periods.
const postsBetween = (topic, from, to) =>
  [topic.trend.slice(from * MOODS.length, to * MOODS.length), periodSizes.slice(from, to)].map(sum);

// The share of a nearly empty period is noise, and is not allowed to set the scale.
function peakShare(topic) {
  const shares = periodSizes.map((size, at) => sum(countsAt(topic.trend, at)) / size);
  return largest(shares.filter((_, at) => periodSizes[at] >= smallPeriod)) || largest(shares);
}

function sparkline(topic) {
  const step = Math.ceil(moments.length / 40);
  const shares = Array.from({ length: Math.ceil(moments.length / step) }, (_, at) => {
    const [posts, all] = postsBetween(topic, at * step, (at + 1) * step);
    return posts / Math.max(all, smallPeriod);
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
    plot(last - first, svg("path", { class: "line", d: `M${path.join("L")}` })),
  );
  const chart = html("div.chart", {}, axes(area, [high, (high + low) / 2, low].map(format), [`sweep ${first}`, number(last)]));
  return html("div", {}, html("h4", {}, title), chart);
}

// The list of topics is the map's equal for the keyboard and for screen readers.
function topicMap() {
  const bubble = (topic) => {
    const [x, y, radius] = topic.circle;
    const net = netSentiment(topic);
    const words = topic.label.split(", ");
    const attributes = {
      href: address(topic),
      tabindex: -1,
      title: `${topic.number}: ${topic.label}\n${percent(topic.share)}${data.hasSentiment ? `; ${moodShares(topic.mix)}` : ""}`,
      "data-topic": topic.number,
      "--x": x,
      "--y": y,
      "--radius": radius,
      "--letters": Math.max(6, words[0].length),
      "--hue": data.hasSentiment ? `var(--${net < 0 ? "negative" : "positive"})` : "var(--plain)",
      "--strength": data.hasSentiment ? Math.abs(net) : 0.5,
    };
    return html("a", attributes, html("small", {}, String(topic.number)), words.map(quoted));
  };
  return html("div.map", { "aria-hidden": true }, topics.filter((topic) => topic.circle).map(bubble));
}

