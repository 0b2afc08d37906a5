// The address holds all that the page shows, as in page.html?search=rain&order=negative#topic-7. So links and Back work.

const [panes, summary] = ["panes", "summary"].map((id) => document.getElementById(id));
const main = document.querySelector("main");
const home = overview();
const title = document.title;

const isSeen = (element) => element?.checkVisibility();
// The topic that the address names, which may not exist; or nothing, for the overview.
let viewed;
const chosen = () => topics.find((topic) => String(topic.number) === viewed);
// How far each view had been scrolled when it was left.
const scrolls = new Map();

// A page in a notebook or another frame may have no address of its own to change.
function replaceAddress(url) {
  try {
    history.replaceState({ isVisited: true }, "", url);
  } catch (error) {
    if (error.name !== "SecurityError") throw error;
  }
}

function followControls() {
  const wishes = Object.entries({ search: search.value, order: chosenOrder }).filter(([, value]) => value);
  replaceAddress(Object.assign(new URL(location), { search: new URLSearchParams(wishes) }));
  showList();
  markChosen(chosen());
}

function followAddress(event) {
  const wishes = new URLSearchParams(location.search);
  const [query, wishedOrder] = [wishes.get("search") ?? "", wishes.get("order") ?? undefined];
  const [previous, wasInList] = [chosen(), list.contains(document.activeElement)];
  if (event) scrolls.set(viewed, scrollY);
  if (!event || query !== search.value || wishedOrder !== chosenOrder) {
    [search.value, chosenOrder] = [query, wishedOrder];
    showList();
  }

  viewed = location.hash.match(/^#topic-(.*)/)?.[1];
  const [topic, isHome] = [chosen(), viewed === undefined];
  main.replaceChildren(isHome ? home : topic ? topicView(topic) : missingView(viewed));
  document.title = isHome ? title : `${topic ? `${topic.number}: ${topic.label}` : "No such topic"} · ${title}`;
  panes.classList.toggle("reading", !isHome);
  markChosen(topic);
  links.get(topic)?.scrollIntoView({ block: "nearest" });
  // A link opens a topic at its top. Back and Forward return to where the reader was.
  scrollTo(0, (isHome || history.state?.isVisited ? scrolls.get(viewed) : 0) ?? 0);
  replaceAddress(location.href);
  // Focus follows the view, unless the reader is working through the list beside it.
  const target = isHome && isSeen(links.get(previous)) ? links.get(previous) : main.querySelector("h2");
  if (event && !(wasInList && isSeen(list))) target.focus({ preventScroll: true });
}

document.addEventListener("keydown", (event) => {
  if (event.target === search || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && viewed !== undefined) location.assign("#overview");
  if (event.key === "/" && isSeen(search)) {
    event.preventDefault();
    search.select();
    search.focus();
  }
});
search.addEventListener("input", followControls);
order.addEventListener("change", () => {
  chosenOrder = order.value;
  followControls();
});
addEventListener("popstate", followAddress);

const span = moments.length && periodSpan(moments[0].name, moments.at(-1).name);
summary.textContent = [span, `${data.family} model`].filter(Boolean).join(" · ");
history.scrollRestoration = "manual";
panes.hidden = false;
followAddress();
