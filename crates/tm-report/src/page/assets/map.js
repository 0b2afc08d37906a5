// The map of the topics. Circles and labels are one drawing, so they scale together on any screen or paper.
// The list of topics is its equal for the keyboard and for screen readers.

// The data's map is 1.7 by 1. Its short side is drawn so many units long: lying, or upright for a phone.
const MAP_SIDES = { lying: 480, upright: 340 };
const LEAST_FONT = 7;

// The colour of a net sentiment, from -1 to 1.
const tint = (net) => ({ "--hue": `var(--${net < 0 ? "negative" : "positive"})`, "--strength": Math.abs(net) });

const mapScale = () => html("p.legend", {}, "negative", html("span.scale", {}, [-1, -0.5, 0, 0.5, 1].map((net) => html("i.tint", tint(net)))), "positive");

function textWidth(text, weight) {
  canvas.font = `${weight} 100px ${getComputedStyle(document.body).fontFamily}`;
  return canvas.measureText(text).width / 100;
}

// As many lines as can be read in a circle: the topic's number, and its first words.
function circleLabel(topic, radius) {
  const [first, ...others] = topic.label.split(/,? /);
  // A word that is too long is made smaller, and then cut.
  const line = (text, weight, largest) => {
    const size = Math.min(largest, (1.6 * radius) / textWidth(text, weight));
    const letters = [...text].slice(0, 40);
    return size < LEAST_FONT && letters.length > 5 ? line(`${letters.slice(0, -2).join("")}…`, weight, largest) : { text, weight, size };
  };
  const small = Math.min(13, Math.max(LEAST_FONT, radius / 4));
  const wanted = [line(String(topic.number), 400, small), line(first, 620, 1.5 * small), ...others.slice(0, 2).map((word) => line(word, 400, small))];
  const height = (lines) => sum(lines.map(({ size }) => 1.2 * size));
  const fits = (lines) => lines.every(({ size }) => size >= LEAST_FONT) && height(lines) <= 1.5 * radius;
  const lines = wanted.filter((_, at) => fits(wanted.slice(0, at + 1)));
  const baseline = (at) => height(lines.slice(0, at)) + 0.95 * lines[at].size - height(lines) / 2;
  return lines.map(({ text, weight, size }, at) => svg("text", { y: baseline(at), "font-size": size, "font-weight": weight }, text));
}

function topicMap(shape) {
  const side = MAP_SIDES[shape];
  const turned = (point) => (shape === "upright" ? point.toReversed() : point);
  const bubble = (topic) => {
    const [x, y, radius] = topic.circle.map((length) => side * length);
    const colour = topic.mood ? tint(topic.mood[NET][0]) : { "--hue": "var(--plain)", "--strength": 0.5 };
    return svg(
      "a",
      { href: address(topic), tabindex: -1, "data-topic": topic.number, transform: `translate(${turned([x, y])})` },
      svg("title", {}, `${topic.number}: ${topic.label}\n${within(topic.share)}${netText(topic.mood)}`),
      svg("circle", { class: "tint", r: radius, ...colour }),
      circleLabel(topic, radius),
    );
  };
  const viewBox = `0 0 ${turned([1.7 * side, side]).join(" ")}`;
  return svg("svg", { class: `map ${shape}`, viewBox, "aria-hidden": true }, topics.filter((topic) => topic.circle).map(bubble));
}

