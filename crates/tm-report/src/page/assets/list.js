// The list of topics: what it shows, in which order, and how the keyboard moves in it.

const [search, order, found, headings, list] = ["search", "order", "found", "headings", "topics"].map((id) => document.getElementById(id));

// What the list can show of a topic. It always shows what it is sorted by.
const SIZE = { name: "Share", figure: (topic) => topic.share };
const CHANGE = { name: "Change, points", figure: (topic) => topic.change, format: points };
const side = (at) => ({ name: `Share ${MOODS[at]}`, figure: (topic) => topic.mood?.[at], isMood: true });
const descending = (name, measure, sign = 1) => ({ name, measure, key: (topic) => -sign * (measure.figure(topic)?.[0] ?? 0) });

const hasStability = topics.some((topic) => topic.stability !== null);
const ORDERS = {
  match: { name: "Best match", measure: SIZE, key: (topic, hits) => -hits.get(topic).score },
  size: descending("Largest", SIZE),
  number: { name: "By number", measure: SIZE, key: (topic) => topic.number },
  ...(data.hasSentiment && { positive: descending("Most positive", side(2)), negative: descending("Most negative", side(0)) }),
  ...(moments.length > 1 && { rising: descending("Rising", CHANGE), falling: descending("Falling", CHANGE, -1) }),
  ...(hasStability && { stability: { name: "Most stable", measure: SIZE, key: (topic) => -topic.stability } }),
};

const largestShare = largest(topics.map((topic) => topic.share[0])) || 1;
const sparklines = new Map(moments.length > 1 ? topics.map((topic) => [topic, sparkline(topic)]) : []);

function listLink(topic, measure, why) {
  const figure = measure.figure(topic);
  return html(
    "a.entry",
    { href: address(topic), tabindex: -1, title: topic.label },
    badge(topic),
    html("span.label", {}, quoted(topic.label)),
    html("span.figure.value", {}, figure ? (measure.format ?? percent)(figure[0]) : "–"),
    bar(measure.isMood ? 1 : topic.share[0] / largestShare, topic.mood),
    topic.polarity && html("span.unseen", {}, topic.polarity),
    sparklines.get(topic),
    topic.stability !== null && html("span.figure.stability", {}, topic.isUnstable && html("b", { title: "Unstable" }, "! "), topic.stability.toFixed(2)),
    html("span.figure.range", {}, figure && range(figure, measure.format)),
    why && html("span.note.why", {}, why),
  );
}

const listHeadings = (measure) =>
  html(
    "div.entry",
    {},
    html("span.label", {}, "Topic"),
    html("span.value", {}, measure.name),
    html("span.bar-name", {}, measure.isMood ? "Sentiment" : "Size"),
    moments.length > 1 && html("span.spark", {}, "Trend"),
    hasStability && html("span.stability", {}, "Stability"),
    data.posts && html("span.range", {}, "95% range"),
  );

// The links of the topics that are listed, in order.
let links = new Map();
// The order that the reader has chosen, if any.
let chosenOrder;

function showList() {
  const hits = search.value.trim() && matches(search.value);
  const names = Object.keys(ORDERS).filter((name) => hits || name !== "match");
  order.replaceChildren(...names.map((value) => html("option", { value }, ORDERS[value].name)));
  order.value = names.includes(chosenOrder) ? chosenOrder : names[0];

  const { measure, key } = ORDERS[order.value];
  const listed = (hits ? [...hits.keys()] : topics).toSorted((a, b) => key(a, hits) - key(b, hits));
  links = new Map(listed.map((topic) => [topic, listLink(topic, measure, hits && hits.get(topic).why)]));
  list.replaceChildren(...[...links.values()].map((link) => html("li", {}, link)));
  list.scrollTop = 0;
  headings.replaceChildren(legend() || "", listHeadings(measure));
  found.textContent = hits ? foundText(listed) : "";
  for (const bubble of home.querySelectorAll(".map a")) bubble.classList.toggle("faint", !links.has(numbered.get(Number(bubble.dataset.topic))));
}

function foundText(listed) {
  if (!listed.length) return "No topic has these words.";
  // The sums of the intervals' ends are at least as far apart as the ends of the sum's interval.
  const total = listed[0].share.map((_, at) => Math.min(1, sum(listed.map((topic) => topic.share[at]))));
  return `${number(listed.length)} of ${counted(topics.length, "topic")}, with ${within(total)} of the posts`;
}

// The list is one stop for Tab, and the arrow keys move within it.
function markChosen(chosen) {
  const [stop] = links.has(chosen) ? [chosen] : links.keys();
  links.forEach((link, topic) => fill(link, { tabindex: topic === stop ? 0 : -1, "aria-current": topic === chosen }, []));
}

list.addEventListener("keydown", (event) => {
  const all = [...links.values()];
  const at = all.indexOf(event.target);
  const next = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: all.length - 1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  if (next < 0) return search.focus();
  if (!all[next]) return;
  event.target.tabIndex = -1;
  fill(all[next], { tabindex: 0 }, []).focus();
});

search.addEventListener("keydown", (event) => {
  const [first] = links.values();
  if (!first || !["ArrowDown", "Enter"].includes(event.key)) return;
  event.preventDefault();
  first.focus();
  if (event.key === "Enter") first.click();
});

