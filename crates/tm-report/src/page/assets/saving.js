// Saving a card: its numbers as CSV, and its picture as SVG.

// A table is a list of objects with the same keys. These make the columns that several have.
const figureColumns = (name, [value, low, high] = []) => ({ [name]: value, [`${name}_low`]: low, [`${name}_high`]: high });
const moodColumns = (mood) =>
  data.hasSentiment && Object.assign({}, ...[...MOODS, "net_sentiment"].map((name, at) => figureColumns(name, mood?.[at])));
const topicColumns = (topic) => ({ topic: topic.number, label: topic.label });

function csv(table) {
  // A spreadsheet would run text that looks like a formula.
  const text = (value) => `"${value.replace(/^(?=[\t\r]|\s*[=+\-@])/, "'").replaceAll('"', '""')}"`;
  const line = (values) => values.map((value) => (typeof value === "string" ? text(value) : (value ?? ""))).join(",");
  // The byte order mark tells Excel that this is UTF-8.
  return `\ufeff${[Object.keys(table[0] ?? {}).join(","), ...table.map((row) => line(Object.values(row)))].join("\n")}\n`;
}

const canvas = html("canvas", { width: 1, height: 1 }).getContext("2d", { willReadFrequently: true });

// Drawing programs know no colour that CSS has mixed.
function plainColour(colour) {
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = colour === "none" ? "transparent" : colour;
  canvas.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
  return alpha ? `rgb(${red},${green},${blue})` : "none";
}

// The picture is traced from the card as the browser laid it out, so no chart is drawn twice.
function drawing(section) {
  const origin = section.getBoundingClientRect();
  const place = ({ x, y, width, height }) => ({ x: x - origin.x, y: y - origin.y, width, height });
  const trace = (node) => {
    if (node instanceof Text) return tracedText(node, place);
    if (!node.checkVisibility() || node.matches(".actions, .switch, .readout, .hint")) return [];
    const box = place(node.getBoundingClientRect());
    if (node instanceof SVGElement) return [tracedSvg(node, box)];
    const style = getComputedStyle(node);
    const colour = plainColour(style.backgroundColor);
    const ground = colour === "none" ? [] : [svg("rect", { ...box, rx: parseFloat(style.borderRadius), fill: colour })];
    return [...ground, ...[...node.childNodes].flatMap(trace)];
  };
  const { width, height } = origin;
  const font = getComputedStyle(section).fontFamily;
  return new XMLSerializer().serializeToString(svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": font }, trace(section)));
}

// A copy of some SVG that needs no style sheet and has no links. Paths are stretched here, since many programs would
// stretch their strokes with them.
function tracedMarks(node, stretch) {
  if (node instanceof Text) return node.cloneNode();
  const [copy, style] = [svg(node.matches("a, svg") ? "g" : node.tagName, {}), getComputedStyle(node)];
  for (const name of ["transform", "r", "y", "font-size"].filter((name) => node.hasAttribute(name))) copy.setAttribute(name, node.getAttribute(name));
  for (const name of ["fill", "stroke"]) copy.setAttribute(name, plainColour(style[name]));
  for (const name of ["opacity", "stroke-width", "stroke-dasharray", "font-weight", "text-anchor"]) copy.setAttribute(name, style.getPropertyValue(name));
  const stretched = (_, command, numbers) =>
    command + numbers.split(" ").map((value, at) => (value * stretch[/v/i.test(command) ? 1 : at]).toFixed(2)).join(" ");
  if (node.matches("path")) copy.setAttribute("d", node.getAttribute("d").replace(/([MLHV])([-\d.e ]+)/gi, stretched));
  return fill(copy, {}, [...node.childNodes].map((child) => tracedMarks(child, stretch)));
}

function tracedSvg(node, { x, y, width, height }) {
  const stretch = [width / node.viewBox.baseVal.width, height / node.viewBox.baseVal.height];
  const scale = node.hasAttribute("preserveAspectRatio") ? 1 : stretch[0];
  return fill(tracedMarks(node, stretch), { transform: `translate(${x} ${y}) scale(${scale})` }, []);
}

// SVG does not wrap text, so each line is placed by itself.
function tracedText(node, place) {
  const [lines, word, style] = [new Map(), new Range(), getComputedStyle(node.parentElement)];
  for (const { 0: text, index } of node.data.matchAll(/[^ ]+/g)) {
    word.setStart(node, index);
    word.setEnd(node, index + text.length);
    const { x, y, height } = place(word.getBoundingClientRect());
    const baseline = Math.round(y + 0.8 * height);
    const line = lines.get(baseline) ?? { x, words: [] };
    lines.set(baseline, { x: Math.min(x, line.x), words: [...line.words, text] });
  }
  const font = { fill: plainColour(style.color), "font-size": style.fontSize, "font-weight": style.fontWeight };
  return [...lines].map(([y, { x, words }]) => svg("text", { x, y, ...font }, words.join(" ")));
}

function saveButtons(section, table) {
  const button = (format, type, content) => {
    const onclick = () => {
      const name = `${location.hash.match(/topic-\d+/) ?? ""} ${section.querySelector("h3").textContent}`;
      const href = URL.createObjectURL(new Blob([content()], { type }));
      html("a", { href, download: `${name.toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-")}.${format.toLowerCase()}` }).click();
      // Some browsers read the file only once the reader has chosen its place.
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    };
    return html("button", { onclick, "aria-label": `Save as ${format}`, title: `Save as ${format}` }, format);
  };
  return html("div.actions", {}, button("SVG", "image/svg+xml", () => drawing(section)), button("CSV", "text/csv", () => csv(table())));
}

