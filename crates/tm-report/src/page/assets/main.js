// The list of topics, search, and the choice of view. The address names the view, so links and Back work.

const [search, order, found, list, panes, summary] = ["search", "order", "found", "topics", "panes", "summary"].map((id) =>
  document.getElementById(id),
);
const main = document.querySelector("main");
const home = overview();

const ORDERS = {
  Largest: (topic) => -topic.share,
  "By number": (topic) => topic.number,
  ...(data.hasSentiment && { "Most positive": (topic) => -netSentiment(topic), "Most negative": netSentiment }),
  ...(moments.length > 1 && { Rising: (topic) => -growth(topic), Falling: growth }),
};

// The log of a topic's share in the later half of the periods over that in the earlier half.
function growth(topic) {
  const half = moments.length >> 1;
  // Some posts more on each side keep tiny topics from leading.
  const share = ([posts, all]) => (posts + 10) / all;
  return Math.log(share(postsBetween(topic, half, moments.length)) / share(postsBetween(topic, 0, half)));
}

const largestShare = largest(topics.map((topic) => topic.share));
for (const topic of topics) {
  topic.link = html(
    "a",
    { href: address(topic), tabindex: -1 },
    badge(topic),
    html("span.label", {}, quoted(topic.label)),
    html("span.figure", {}, percent(topic.share)),
    bar(topic.share / largestShare, topic.mix),
    topic.polarity && html("span.unseen", {}, topic.polarity),
    moments.length > 1 && sparkline(topic),
  );
  topic.row = html("li", {}, topic.link);
  const tokens = [...topic.distinctive, ...topic.leading].flat().map(([token]) => token);
  topic.tokens = [topic.label, ...tokens, ...topic.bySentiment.flat()].join(" ").toLowerCase();
  topic.text = [topic.tokens, ...topic.examples.map(([text]) => text)].join(" ").toLowerCase();
}

let listed = [];
let chosen;

// Lists the topics that have every word of the search. Those that have them only in a post come last.
function showList() {
  const wanted = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (text) => wanted.every((word) => text.includes(word));
  const closeness = (topic) =>
    [String(topic.number) === search.value.trim(), has(topic.label.toLowerCase()), has(topic.tokens), has(topic.text)]
      .map(Number)
      .reduce((a, b) => 2 * a + b);
  const ranked = topics.map((topic) => ({ topic, closeness: closeness(topic), key: ORDERS[order.value](topic) }));
  ranked.sort((a, b) => b.closeness - a.closeness || a.key - b.key);
  listed = ranked.filter((it) => it.closeness).map((it) => it.topic);

  list.replaceChildren(...listed.map((topic) => topic.row));
  list.scrollTop = 0;
  found.textContent = wanted.length ? `${number(listed.length)} of ${counted(topics.length, "topic")}` : "";
  const numbers = new Set(listed.map((topic) => String(topic.number)));
  for (const bubble of home.querySelectorAll(".map a")) bubble.classList.toggle("faint", !numbers.has(bubble.dataset.topic));
  markChosen();
}

// The list is one stop for Tab, and the arrow keys move within it.
function markChosen() {
  const stop = listed.includes(chosen) ? chosen : listed[0];
  for (const topic of topics) fill(topic.link, { tabindex: topic === stop ? 0 : -1, "aria-current": topic === chosen }, []);
}

const isSeen = (element) => element.offsetParent !== null;
let homeScroll = 0;

function showView(event) {
  const previous = chosen;
  const wasInList = list.contains(document.activeElement);
  chosen = topics.find((topic) => address(topic) === location.hash);
  if (!previous) homeScroll = scrollY;
  main.replaceChildren(chosen ? topicView(chosen) : home);
  panes.classList.toggle("reading", Boolean(chosen));
  markChosen();
  chosen?.link.scrollIntoView({ block: "nearest" });
  scrollTo(0, chosen ? 0 : homeScroll);
  // Focus follows the view, unless the reader is working through the list beside it.
  const target = !chosen && previous && isSeen(previous.link) ? previous.link : main.querySelector("h2");
  if (event && !(wasInList && isSeen(list))) target.focus({ preventScroll: true });
}

list.addEventListener("keydown", (event) => {
  const at = listed.findIndex((topic) => topic.link === event.target);
  const next = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: listed.length - 1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  if (next < 0) return search.focus();
  if (!listed[next]) return;
  event.target.tabIndex = -1;
  fill(listed[next].link, { tabindex: 0 }, []).focus();
});

search.addEventListener("keydown", (event) => {
  if (!listed.length || !["ArrowDown", "Enter"].includes(event.key)) return;
  event.preventDefault();
  listed[0].link.focus();
  if (event.key === "Enter") listed[0].link.click();
});

document.addEventListener("keydown", (event) => {
  if (event.target === search || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && chosen) location.assign("#overview");
  if (event.key === "/" && isSeen(search)) {
    event.preventDefault();
    search.select();
    search.focus();
  }
});

const span = moments.length && periodSpan(moments[0][0], moments.at(-1)[0]);
summary.textContent = [span, `${data.family} model`].filter(Boolean).join(" · ");
order.append(...Object.keys(ORDERS).map((name) => html("option", {}, name)));
search.addEventListener("input", showList);
order.addEventListener("change", showList);
addEventListener("hashchange", showView);
panes.hidden = false;
showList();
showView();
