// The data, and how its numbers and dates are written.
//
// A figure is [value, low, high], or [value] where it has no interval. A mood is four figures: the negative, neutral and
// positive shares, and net sentiment.

const data = JSON.parse(document.getElementById("data").textContent);
const { topics, moments, groups } = data;
const numbered = new Map(topics.map((topic) => [topic.number, topic]));

const MOODS = ["negative", "neutral", "positive"];
const NET = 3;
// What a bar is split into. Posts without a sentiment are plain.
const HUES = [...MOODS, "plain"];
const hueShares = (mood) => (mood ? [...MOODS.map((_, at) => mood[at][0]), 0] : [0, 0, 0, 1]);

const sum = (values) => values.reduce((a, b) => a + b, 0);
const largest = (values) => values.reduce((a, b) => Math.max(a, b), 0);
const rounded = (value) => Number(value.toPrecision(4));

// A topic's part of a period. Of its mood, only net sentiment has an interval.
function partOf(topic, at) {
  const [posts = 0, low = 0, high = moments[at].absent, negative, positive, ...ends] = topic.trend[at];
  const mood = data.hasSentiment && ends.length > 0 && [[negative], [1 - negative - positive], [positive], [rounded(positive - negative), ...ends]];
  return { posts, share: [rounded(posts / moments[at].posts), low, high], mood };
}

const number = (value) => value.toLocaleString("en", { maximumSignificantDigits: value < 1000 ? 3 : 21 });
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const counted = (count, noun) => `${number(count)}\u00a0${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toLocaleString("en", { maximumSignificantDigits: share > 0.995 ? 3 : 2 })}%`;
const signed = (value, digits = 2) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay: "exceptZero" }).replace("-", "−");
const points = (share) => signed(100 * share, 1);

// A figure's interval, and the figure with it.
function range([, low, high], format = percent) {
  if (low === undefined) return "";
  return format === percent ? `${percent(low).slice(0, -1)}–${percent(high)}` : `${format(low)} to ${format(high)}`;
}
const within = (figure, format = percent) => format(figure[0]) + (figure.length > 1 ? ` (${range(figure, format)})` : "");
const netText = (mood) => (mood ? `; net sentiment ${within(mood[NET], signed)}` : "");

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

