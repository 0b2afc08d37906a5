// The small parts that all views use. Text from the data is only ever set as text.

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
const warning = (...text) => html("p.warning.wide", {}, text);
const badge = (topic) => html("span.badge", {}, String(topic.number));
const address = (topic) => `#topic-${topic.number}`;

const topicLink = (topic) => html("a.topic-link", { href: address(topic) }, badge(topic), quoted(topic.label));

// A card has a `title`, and may be `wide` and have something `beside` that. One whose numbers are in a `table` can be saved.
function card({ title, wide, beside, table }, ...content) {
  const section = html(wide ? "section.card.wide" : "section.card");
  return fill(section, {}, [html("div.top", {}, html("h3", {}, title), beside, table && saveButtons(section, table)), ...content]);
}

// A list of things with a figure at the right of each.
const rows = (items) =>
  html("ul.rows", {}, items.map(([thing, figure]) => html("li", {}, thing, html("span.figure", {}, figure))));

const tile = ([name, value, detail]) => html("div", {}, html("dt", {}, name), html("dd", {}, value, html("small", {}, detail)));
const tiles = (items) => html("dl.tiles", {}, items.filter(Boolean).map(tile));
const figureTile = (name, figure, format = percent) => [name, format(figure[0]), range(figure, format)];

// The figures of a mood, and what they rest on.
function moodTiles(mood) {
  const basis = data.checked ? "corrected" : "estimate";
  const shares = MOODS.map((name, at) => figureTile(`${capital(name)} (${basis})`, mood[at]));
  const caveat = data.checked
    ? `Sentiment is corrected by the ${counted(data.checked, "post")} that people checked, and its intervals allow for the model's mistakes.`
    : "Sentiment is the model's estimate. Its intervals do not allow for the model's mistakes until people have checked a sample.";
  const unread = data.unread && ` Posts in a language that the model cannot read are left out: ${number(data.unread)} in all.`;
  return html("div.wide.moods", {}, tiles([...shares, figureTile(`Net (${basis})`, mood[NET], signed)]), note(caveat, unread));
}

const legend = () =>
  data.hasSentiment && html("p.legend", {}, MOODS.map((mood) => html("span", {}, html(`i.${mood}`), mood)));

// A bar that is `length` of its track long, and split by sentiment.
function bar(length, mood) {
  const parts = hueShares(mood).map((share, at) => share > 0 && html(`i.${HUES[at]}`, { "--part": share }));
  return html("span.bar", { "--length": length, "aria-hidden": true }, parts);
}

const burstText = (burst) =>
  `${periodSpan(burst.first, burst.last)}: ${counted(burst.posts, "post")}${burst.ongoing ? ", ongoing" : ""}`;
const burstSize = (burst) => `${number(Number((burst.posts / burst.expected).toPrecision(2)))}× usual`;

const groupNoun = () => (data.groupColumn ? quoted(data.groupColumn) : "group");

