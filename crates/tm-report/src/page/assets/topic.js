// The view of one topic.

// It holds from topic to topic.
let ranking = "leading";

const heading = (...title) =>
  html("div.wide.heading", {}, html("a.back", { href: "#overview" }, "← Overview"), html("h2", { tabindex: -1 }, title));

const missingView = (name) =>
  html("div.view", {}, heading("No such topic"), warning("This report has no topic ", quoted(name), ". Choose one from the overview."));

function topicView(topic) {
  const rank = 1 + topics.filter((other) => other.share[0] > topic.share[0]).length;
  const nearRow = ([other, similarity]) => [topicLink(numbered.get(other)), similarity.toFixed(2)];
  const nearest = [note("Similarity, from 0 to 1, by the words that they share."), rows(topic.nearest.map(nearRow))];
  return html(
    "div.view",
    {},
    heading(badge(topic), " ", quoted(topic.label)),
    data.spam?.topics.includes(topic.number) && warning("This topic has abnormally many hashtags, as adverts and campaigns do."),
    topic.isUnstable && warning("This topic is unstable: other runs of the model group its posts differently, so rest no finding on it alone."),
    tiles([
      figureTile("Share", topic.share),
      data.posts && ["Posts", number(topic.posts)],
      ["By size", `${rank} of ${number(topics.length)}`],
      topic.stability !== null && ["Stability", topic.stability.toFixed(2), "1 if every run finds it"],
      topic.polarity && ["Sentiment", topic.polarity],
      topic.leading[1].length && ["Hashtags per word", topic.hashtagRatio.toFixed(2)],
    ]),
    topic.mood && moodTiles(topic.mood),
    topic.hashtagRatio !== null && wordsCard(topic),
    moments.length > 1 && topic.posts && trendCard(topic),
    topic.mood ? sentimentCard(topic) : postsOf("Typical posts", topic.examples),
    postsOf("Random posts", topic.randomExamples, "Typical posts show a topic at its best. These show what it mostly holds."),
    groups.length && topic.posts && topicGroupsCard(topic),
    topic.nearest.length && card({ title: "Nearest topics" }, nearest),
  );
}

function wordsCard(topic) {
  const lists = html("div.columns");
  const list = (tokens) => {
    const top = largest(tokens.map(([, probability]) => probability));
    const row = ([token, probability]) =>
      html("li", {}, html("i", { "--length": probability / top }), quoted(token), html("span.figure", {}, percent(probability)));
    return tokens.length && html("ol.tokens", {}, tokens.map(row));
  };
  const buttons = ["leading", "distinctive"].map((name) => html("button", { onclick: () => show(name) }, name));
  const show = (name) => {
    ranking = name;
    buttons.forEach((button) => button.setAttribute("aria-pressed", button.textContent === name));
    lists.replaceChildren(...topic[name].map(list).filter(Boolean));
  };
  show(ranking);
  const beside = html("div.switch", { role: "group", "aria-label": "Order of the words" }, buttons);
  const table = () => topic[ranking].flat().map(([token, probability]) => ({ token, probability }));
  return card({ title: topic.leading[1].length ? "Words and hashtags" : "Words", beside, table }, lists);
}

function trendCard(topic) {
  const title = `Share of posts by ${data.period}`;
  const bursts = data.bursts.filter((burst) => burst.topic === topic.number).sort((a, b) => (a.first < b.first ? -1 : 1));
  const parts = moments.map((moment, at) => ({ moment, ...partOf(topic, at) }));
  const column = ({ moment, posts, share, mood }) => ({
    ...periodColumn(moment, share[0], mood, `${counted(posts, "post")}, ${within(share)} of all`),
    interval: share.slice(1),
    shaded: bursts.some((burst) => burst.first <= moment.name && moment.name <= burst.last),
  });
  // The share of a nearly empty period is noise, and is not allowed to set the scale.
  const peak = (parts) => largest(parts.map(({ share }) => Math.min(share[2], 1.5 * share[0])));
  const top = peak(parts.filter(({ moment }) => moment.posts >= smallPeriod)) || peak(parts);
  const row = ({ moment, posts, share, mood }) => ({
    ...topicColumns(topic),
    period: moment.name,
    posts,
    ...figureColumns("share", share),
    ...(data.hasSentiment && { negative: mood[0]?.[0], positive: mood[2]?.[0], ...figureColumns("net_sentiment", mood[NET]) }),
  });
  return card(
    { title, beside: legend(), table: () => parts.map(row) },
    note("Thin lines are 95% intervals.", bursts.length && ` The ${bursts.length > 1 ? "shaded periods are bursts" : "shaded period is a burst"}.`),
    columnChart({ title, columns: parts.map(column), classes: HUES, format: percent, top }),
    html("div.bursts", {}, rows(bursts.map((burst) => [burstText(burst), burstSize(burst)]))),
  );
}

function example([text, sentiment, day, author]) {
  const source = [MOODS[sentiment], author && quoted(author), day && date(day)].filter(Boolean);
  const cite = html("cite", {}, source.flatMap((part, at) => [at > 0 && " · ", part]));
  return html(`blockquote.${MOODS[sentiment] ?? "plain"}`, {}, html("p", { dir: "auto" }, text), source.length && cite);
}

const postsOf = (title, examples, advice) =>
  examples.length && card({ title, wide: true }, advice && note(advice), html("div.columns.broad", {}, examples.map(example)));

function sentimentCard(topic) {
  const column = (mood, at) => {
    const examples = topic.examples.filter(([, sentiment]) => sentiment === at);
    const chips = (topic.bySentiment[at] ?? []).map((token) => html("li", {}, quoted(token)));
    const heading = html("h4", {}, `${within(topic.mood[at])} ${mood}`);
    // The model may have words for a sentiment that none of these posts has.
    return topic.mood[at][0] >= 0.005 && html(`div.mood.${mood}`, {}, heading, html("ul.chips", {}, chips), examples.map(example));
  };
  const title = topic.examples.length ? "Words and typical posts by sentiment" : "Words by sentiment";
  return card({ title, wide: true }, bar(1, topic.mood), html("div.columns.narrow", {}, MOODS.map(column)));
}

function topicGroupsCard(topic) {
  const top = largest(topic.groups.map((part) => part.share[0])) || 1;
  const row = ({ posts, share, mood }, at) => [
    html("div", {}, html("b", {}, quoted(groups[at].name)), bar(share[0] / top, mood), note(counted(posts, "post"), netText(mood))),
    within(share),
  ];
  return card({ title: ["Share of posts by ", groupNoun()], beside: legend(), table: () => groupTable(topic) }, rows(topic.groups.map(row)));
}

