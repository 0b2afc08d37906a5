// The view of all topics. A card whose data is missing is left out.

const BURSTS_SHOWN = 8;
const TOPICS_A_GROUP = 5;

function overview() {
  // Without posts, the mood is that of the model's topics.
  const read = topics.filter((topic) => topic.mood);
  const mean = (at) => sum(read.map((topic) => topic.share[0] * topic.mood[at][0])) / sum(read.map((topic) => topic.share[0]));
  return html(
    "div.view",
    {},
    html("h2.unseen", { tabindex: -1 }, "Overview"),
    stabilityWarning(),
    tiles([
      data.posts && ["Posts", number(data.posts)],
      ["Topics", number(topics.length)],
      data.authorCount && ["Authors", number(data.authorCount)],
    ]),
    (data.mood || read.length) && moodTiles(data.mood ?? [0, 1, 2, NET].map((at) => [mean(at)])),
    mapCard(),
    moments.length > 1 && [postsCard(), burstsCard()],
    groups.length > 1 && groupsCard(),
    topics.some((topic) => topic.leading[1].length) && hashtagsCard(),
    trainingCard(),
    footer(),
  );
}

function stabilityWarning() {
  const unstable = topics.filter((topic) => topic.isUnstable).length;
  const advice = "Such a topic has “!” in the list: other runs of the model group its posts differently.";
  if (data.caution) return warning(`${capital(data.caution)}. ${advice}`);
  return unstable && warning(`${number(unstable)} of ${counted(topics.length, "topic")} ${unstable > 1 ? "are" : "is"} unstable. ${advice}`);
}

function mapCard() {
  const row = (topic) => ({
    ...topicColumns(topic),
    posts: data.posts ? topic.posts : null,
    ...figureColumns("share", topic.share),
    ...moodColumns(topic.mood),
    stability: topic.stability,
  });
  return card(
    { title: "Map of the topics", wide: true, beside: data.hasSentiment && mapScale(), table: () => topics.map(row) },
    note("Area shows size, and topics with similar words lie close together.", html("span.hint", {}, " Choose one to read it.")),
    Object.keys(MAP_SIDES).map(topicMap),
  );
}

function postsCard() {
  const title = `Posts by ${data.period}`;
  const columns = moments.map((moment) => periodColumn(moment, moment.posts, moment.mood, counted(moment.posts, "post")));
  const table = () => moments.map(({ name, posts, mood }) => ({ period: name, posts, ...moodColumns(mood) }));
  return card({ title, beside: legend(), table }, columnChart({ title, columns, classes: HUES, format: number }));
}

function burstsCard() {
  const row = (burst) => [html("div", {}, topicLink(numbered.get(burst.topic)), note(burstText(burst))), burstSize(burst)];
  const strongest = data.bursts.filter((burst, at) => data.bursts.findIndex((it) => it.topic === burst.topic) === at);
  const table = () => data.bursts.map((burst) => ({ ...topicColumns(numbered.get(burst.topic)), ...burst }));
  return card(
    { title: "Bursts", table: strongest.length && table },
    note(strongest.length ? "Topics that rose far above their usual share." : "No topic rose far above its usual share."),
    rows(strongest.slice(0, BURSTS_SHOWN).map(row)),
  );
}

// The rows of a topic's part of each group.
const groupTable = (topic) =>
  topic.groups.map((part, at) => ({
    group: groups[at].name,
    ...topicColumns(topic),
    posts: part.posts,
    ...figureColumns("share", part.share),
    ...figureColumns("share_elsewhere", part.elsewhere),
    ...figureColumns("difference", part.difference),
    sets_apart: part.setsApart,
    ...moodColumns(part.mood),
  }));

function groupsCard() {
  const group = ({ name, posts, mood }, at) => {
    const lead = (topic) => topic.groups[at].difference[0];
    const leading = topics.filter((topic) => topic.groups[at].setsApart && lead(topic) > 0).sort((a, b) => lead(b) - lead(a));
    const row = (topic) => {
      const { share, elsewhere } = topic.groups[at];
      return [topicLink(topic), [html("b", {}, within(share)), html("br"), `others ${within(elsewhere)}`]];
    };
    return html(
      "div",
      {},
      html("h4", {}, quoted(name)),
      note(counted(posts, "post"), netText(mood)),
      leading.length ? rows(leading.slice(0, TOPICS_A_GROUP).map(row)) : note("No topic is commoner here by more than chance."),
    );
  };
  const others = data.groupCount > groups.length && ` These are the largest of ${counted(data.groupCount, "group")}.`;
  return card(
    { title: ["What sets each ", groupNoun(), " apart"], wide: true, table: () => topics.flatMap(groupTable) },
    note("A topic's share of the group's posts and of the other groups', where the difference is more than chance.", others),
    html("div.columns.broad", {}, groups.map(group)),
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
  const table = () => topics.map((topic) => ({ ...topicColumns(topic), hashtag_ratio: topic.hashtagRatio }));
  return card({ title, wide: true, table }, spam && spamNote(spam), chart, spam && spamLists(spam));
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
  const topicRow = (at) => [topicLink(numbered.get(at)), number(numbered.get(at).hashtagRatio)];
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
  const advice = note("The search for topics. Lines that have levelled off mean that more sweeps would change little.");
  const table = () => data.trace.map(([sweep, moved, likelihood]) => ({ sweep, moved, log_likelihood: likelihood }));
  return charts.some(Boolean) && card({ title: "Training", wide: true, table }, advice, html("div.columns.broad", {}, charts));
}

function footer() {
  const undated = data.posts - sum(moments.map((moment) => moment.posts));
  const [hiddenTopics, hiddenPosts] = data.hidden;
  const sentences = [
    data.posts ? "Each post counts once, for its most probable topic." : "Shares are the model's own: no posts were read.",
    data.posts && `Ranges are 95% intervals, ${data.isClustered ? "clustered by author" : "which take the posts as independent"}.`,
    hiddenTopics && `Hidden, but still in the totals: ${counted(hiddenTopics, "topic")}${data.posts ? ` with ${counted(hiddenPosts, "post")}` : ""}.`,
    data.unplaced && `In no topic, for having no word that the model knows: ${counted(data.unplaced, "post")}.`,
    moments.length && "Times are in UTC.",
    moments.length && undated && `Left out of the trends for having no time: ${counted(undated, "post")}.`,
    data.lexiconMissed && "There is no sentiment, because the model cannot read it in these posts.",
    !data.showsNames && "Authors' account names, mentions and links are left out. Other names may remain.",
    "A topic that nobody has named is labelled by its words. Made with microtopic.",
  ];
  const keys = html("span.keys", {}, " Keys: / searches, ↑ and ↓ move in the list, Esc goes back.");
  return html("footer.wide", {}, note(sentences.filter(Boolean).join(" "), keys));
}

