// The data, and the small parts that all views use. Text from the data is only ever set as text.

const data = JSON.parse(document.getElementById("data").textContent);
const { topics, moments } = data;
topics.forEach((topic, number) => (topic.number = number));

// Every list of counts has one item for each of these.
const MOODS = data.hasSentiment ? ["negative", "neutral", "positive"] : ["plain"];

const sum = (values) => values.reduce((a, b) => a + b, 0);
const largest = (values) => values.reduce((a, b) => Math.max(a, b), 0);
const countsAt = (row, at) => row.slice(at * MOODS.length, (at + 1) * MOODS.length);
const netSentiment = (topic) => (data.hasSentiment ? topic.mix[2] - topic.mix[0] : 0);
const totalPosts = sum(data.total);

const number = (value) => value.toLocaleString("en", { maximumSignificantDigits: value < 1000 ? 3 : 21 });
const counted = (count, noun) => `${number(count)}\u00a0${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toLocaleString("en", { maximumSignificantDigits: share > 0.995 ? 3 : 2 })}%`;
const moodShares = (counts) => MOODS.map((mood, at) => `${percent(counts[at] / (sum(counts) || 1))} ${mood}`).join(", ");

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

// "2024-03-11T09:00" becomes "11 Mar 2024, 09:00".
function date(name) {
  const [year, month, day, time] = name.split(/[-T]/);
  return [day && Number(day), MONTHS[month - 1], year].filter(Boolean).join(" ") + (time ? `, ${time}` : "");
}
const periodName = (name) => (data.period === "week" ? "Week of " : "") + date(name);

function periodSpan(first, last) {
  if (first === last) return periodName(first);
  return `${data.period === "week" ? "Weeks of " : ""}${date(first)} to ${date(last)}`;
}

// Attributes that start with -- are CSS variables, and those that start with "on" are listeners.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat(2).filter(Boolean));
  return element;
}

// html("p.note", {}, "text") makes <p class="note">text</p>. Children that are false or empty are left out.
function html(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fill(element, attributes, children);
}

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Users' text may run from right to left, and must not turn its neighbours round.
const quoted = (text) => html("bdi", {}, text);
const note = (...text) => html("p.note", {}, text);
const card = (classes, heading, ...content) => html(`section.card${classes}`, {}, html("h3", {}, heading), content);
const badge = (topic) => html("span.badge", {}, String(topic.number));
const address = (topic) => `#topic-${topic.number}`;

const topicLink = (topic) => html("a.topic-link", { href: address(topic) }, badge(topic), quoted(topic.label));

// A list of things with a figure at the right of each.
const rows = (items) =>
  html("ul.rows", {}, items.map(([thing, figure]) => html("li", {}, thing, html("span.figure", {}, figure))));

const tiles = (items) =>
  html("dl.tiles", {}, items.filter(Boolean).map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value))));

const legend = () =>
  data.hasSentiment && html("p.legend", {}, MOODS.map((mood) => html("span", {}, html(`i.${mood}`), mood)));

// A bar that is `length` of its track long, and split by sentiment.
function bar(length, counts) {
  const parts = MOODS.map((mood, at) => html(`i.${mood}`, { "--part": counts[at] / (sum(counts) || 1) }));
  return html("span.bar", { "--length": length, "aria-hidden": true }, parts);
}

const burstText = (burst) =>
  `${periodSpan(burst.first, burst.last)}: ${counted(burst.posts, "post")}${burst.ongoing ? ", ongoing" : ""}`;
const burstSize = (burst) => `${number(Number((burst.posts / burst.expected).toPrecision(2)))}× usual`;

