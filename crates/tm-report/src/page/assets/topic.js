// The view of one topic.

// It holds from topic to topic.
let ranking = "leading";

function topicView(topic) {
  const rank = 1 + topics.filter((other) => other.share > topic.share).length;
  const isAbnormal = data.spam?.topics.includes(topic.number);
  const nearRow = ([other, similarity]) => [topicLink(topics[other]), percent(similarity)];
  return html(
    "div.view",
    {},
    html(
      "div.wide.heading",
      {},
      html("a.back", { href: "#overview" }, "← Overview"),
      html("h2", { tabindex: -1 }, badge(topic), " ", quoted(topic.label)),
      isAbnormal && html("p.warning", {}, "This topic has abnormally many hashtags, as adverts and campaigns do."),
    ),
    tiles([
      ["Share", percent(topic.share)],
      totalPosts && ["Posts", number(topic.posts)],
      ["By size", `${rank} of ${number(topics.length)}`],
      topic.polarity && topic.share && ["Sentiment", topic.polarity],
      topic.leading[1].length && ["Hashtags per word", topic.hashtagRatio.toFixed(2)],
    ]),
    topic.hashtagRatio !== null && wordsCard(topic),
    moments.length > 1 && topic.posts && trendCard(topic),
    data.hasSentiment ? topic.share && sentimentCard(topic) : examplesCard(topic),
    data.groups.length && topic.posts && topicGroupsCard(topic),
    topic.nearest.length && card("", "Nearest topics", note("By the words that they share."), rows(topic.nearest.map(nearRow))),
  );
}

function wordsCard(topic) {
  const lists = html("div.columns");
  const list = (tokens) => {
    const top = largest(tokens.map(([, probability]) => probability));
    const row = ([token, probability]) =>
      html("li", { "--length": probability / top }, quoted(token), html("span.figure", {}, percent(probability)));
    return tokens.length && html("ol.tokens", {}, tokens.map(row));
  };
  const buttons = ["leading", "distinctive"].map((name) => html("button", { onclick: () => show(name) }, name));
  const show = (name) => {
    ranking = name;
    buttons.forEach((button) => button.setAttribute("aria-pressed", button.textContent === name));
    lists.replaceChildren(...topic[name].map(list).filter(Boolean));
  };
  show(ranking);
  const switcher = html("div.switch", { role: "group", "aria-label": "Order of the words" }, buttons);
  return card("", topic.leading[1].length ? "Words and hashtags" : "Words", switcher, lists);
}

function trendCard(topic) {
  const bursts = data.bursts.filter((burst) => burst.topic === topic.number);
  return card(
    "",
    `Share of posts by ${data.period}`,
    legend(),
    timeChart(topic),
    bursts.length && html("h4", {}, "Bursts, shaded above"),
    rows(bursts.slice(0, 3).map((burst) => [burstText(burst), burstSize(burst)])),
  );
}

function example([text, , day, author]) {
  const source = (author || day) && html("cite", {}, author && quoted(author), author && day && " · ", day && date(day));
  return html("blockquote", {}, html("p", { dir: "auto" }, text), source);
}

function examplesCard({ examples }) {
  return examples.length && card(".wide", "Typical posts", html("div.columns.broad", {}, examples.map(example)));
}

function sentimentCard(topic) {
  const column = (mood, at) => {
    const examples = topic.examples.filter(([, sentiment]) => sentiment === at);
    const chips = topic.bySentiment[at].map((token) => html("li", {}, quoted(token)));
    const heading = html("h4", {}, `${percent(topic.mix[at])} ${mood}`);
    return html("div.mood", { "--hue": `var(--${mood})` }, heading, html("ul.chips", {}, chips), examples.map(example));
  };
  const title = topic.examples.length ? "Words and typical posts by sentiment" : "Words by sentiment";
  return card(".wide", title, bar(1, topic.mix), html("div.columns.moods", {}, MOODS.map(column)));
}

function topicGroupsCard(topic) {
  const shares = data.groups.map(([, all], at) => sum(countsAt(topic.groups, at)) / sum(all));
  const row = ([name], at) => {
    const counts = countsAt(topic.groups, at);
    const detail = note(counted(sum(counts), "post"), data.hasSentiment && sum(counts) && `: ${moodShares(counts)}`);
    return [html("div", {}, html("b", {}, quoted(name)), bar(shares[at] / (largest(shares) || 1), counts), detail), percent(shares[at])];
  };
  return card("", "Share of each group's posts", rows(data.groups.map(row)));
}

