// The view of all topics. A card whose data is missing is left out.

const BURSTS_SHOWN = 8;
const TOPICS_A_GROUP = 5;

function overview() {
  const scale = html("p.legend", {}, "negative", html("i.scale"), "positive");
  const overall = MOODS.map((_, at) => sum(topics.map((topic) => topic.share * topic.mix[at])));
  return html(
    "div.view",
    {},
    html("h2.unseen", { tabindex: -1 }, "Overview"),
    tiles([
      totalPosts && ["Posts", number(totalPosts)],
      ["Topics", number(topics.length)],
      data.authorCount && ["Authors", number(data.authorCount)],
      data.hasSentiment && ["Positive", percent(overall[2])],
      data.hasSentiment && ["Negative", percent(overall[0])],
    ]),
    card(
      ".wide",
      "Map of the topics",
      data.hasSentiment && scale,
      note("Area shows size, and topics with similar words lie close together. Choose one to read it."),
      topicMap(),
    ),
    moments.length > 1 && [card("", `Posts by ${data.period}`, legend(), timeChart()), burstsCard()],
    data.groups.length > 1 && groupsCard(),
    topics.some((topic) => topic.leading[1].length) && hashtagsCard(),
    trainingCard(),
    footer(),
  );
}

function burstsCard() {
  const row = (burst) => [html("div", {}, topicLink(topics[burst.topic]), note(burstText(burst))), burstSize(burst)];
  const strongest = data.bursts.filter((burst, at) => data.bursts.findIndex((it) => it.topic === burst.topic) === at);
  return card(
    "",
    "Bursts",
    note(strongest.length ? "Topics that rose far above their usual share." : "No topic rose far above its usual share."),
    rows(strongest.slice(0, BURSTS_SHOWN).map(row)),
  );
}

function groupsCard() {
  const group = ([name, counts], at) => {
    const compare = (topic) => {
      const posts = sum(countsAt(topic.groups, at));
      return { topic, own: posts / sum(counts), rest: (topic.posts - posts) / (totalPosts - sum(counts)) };
    };
    const leading = topics.map(compare).filter(({ own, rest }) => own > rest);
    leading.sort((a, b) => b.own - b.rest - (a.own - a.rest));
    const row = ({ topic, own, rest }) => [topicLink(topic), `${percent(own)} vs ${percent(rest)}`];
    return html(
      "div",
      {},
      html("h4", {}, quoted(name)),
      note(counted(sum(counts), "post"), data.hasSentiment && `: ${moodShares(counts)}`),
      rows(leading.slice(0, TOPICS_A_GROUP).map(row)),
    );
  };
  const others = data.groupCount > data.groups.length && ` These are the largest of ${counted(data.groupCount, "group")}.`;
  return card(
    ".wide",
    "What sets each group apart",
    note("A topic's share of the group's posts, against its share of all other posts.", others),
    html("div.columns.broad", {}, data.groups.map(group)),
  );
}

function hashtagsCard() {
  const { spam } = data;
  const column = (topic) => ({
    name: `Topic ${topic.number}`,
    tick: `topic ${topic.number}`,
    parts: spam?.topics.includes(topic.number) ? [0, topic.hashtagRatio] : [topic.hashtagRatio ?? 0, 0],
    text: `${number(topic.hashtagRatio ?? 0)} hashtags per word: ${topic.label}`,
    href: address(topic),
  });
  const ratios = topics.map((topic) => topic.hashtagRatio);
  // One topic of nothing but hashtags must not flatten the others.
  const top = spam ? Math.min(Math.max(largest(ratios), 1.1 * spam.threshold), 8 * spam.threshold) : undefined;
  const title = "Hashtags per word";
  const columns = topics.map(column);
  const chart = columnChart({ title, columns, classes: ["quiet", "alert"], format: number, top, line: spam?.threshold });
  return card(".wide", title, spam && spamNote(spam), chart, spam && spamLists(spam));
}

function spamNote({ median, threshold, topics: abnormal, accountCount }) {
  const found = abnormal.length ? counted(abnormal.length, "topic") : "No topic";
  return note(
    `The median topic has ${number(median)}. ${found} ${abnormal.length > 1 ? "pass" : "passes"} ${number(threshold)}, `,
    "the dashed line, above which adverts, campaigns and hashtag games tend to lie.",
    accountCount && ` ${counted(accountCount, "account")} ${accountCount > 1 ? "post" : "posts"} mostly there.`,
  );
}

function spamLists(spam) {
  const topicRow = (at) => [topicLink(topics[at]), number(topics[at].hashtagRatio)];
  const accountRow = ([name, topic, share]) => [quoted(name), `${percent(share)}, most in topic ${topic}`];
  const lists = [spam.topics.slice(0, 10).map(topicRow), spam.accounts.map(accountRow)];
  return html("div.columns.broad", {}, lists.filter((list) => list.length).map(rows));
}

function trainingCard() {
  const likelihoods = data.trace.filter((point) => point[2] !== null).map(([sweep, , value]) => [sweep, value]);
  const charts = [
    likelihoods.length > 1 && lineChart("Log-likelihood per token", likelihoods, (value) => value.toFixed(2)),
    data.trace.length > 1 && lineChart("Share that moved in a sweep", data.trace, percent),
  ];
  const advice = note("Lines that have levelled off mean that more sweeps would change little.");
  return charts.some(Boolean) && card(".wide", "Training", advice, html("div.columns.broad", {}, charts));
}

function footer() {
  const undated = totalPosts - sum(periodSizes);
  const sentences = [
    totalPosts ? "Each post counts once, for its most probable topic." : "Shares are the model's own: no posts were read.",
    data.unplaced && `Left out for having no word that the model knows: ${counted(data.unplaced, "post")}.`,
    moments.length && "Times are in UTC.",
    moments.length && undated && `Left out of the trends for having no time: ${counted(undated, "post")}.`,
    data.lexiconMissed && "There is no sentiment, because the lexicon matched no word of the posts.",
    !data.showsNames && "Authors' account names, mentions and links are left out. Other names may remain.",
    "Labels are automatic. Made with microtopic.",
  ];
  const keys = html("span.keys", {}, " Keys: / searches, ↑ and ↓ move in the list, Esc goes back.");
  return html("footer.wide", {}, note(sentences.filter(Boolean).join(" "), keys));
}

