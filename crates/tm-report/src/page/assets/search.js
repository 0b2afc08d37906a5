// Finding topics by whole words, whatever their case, accents or leading #.

const segmenter = new Intl.Segmenter("en", { granularity: "word" });
// Any topic's posts have words from other subjects, so a post weighs as much as a word that is rare in the topic.
const POST_WEIGHT = 0.0002;
const LABEL_WEIGHT = 0.02;

function wordsOf(text) {
  const folded = text.normalize("NFKD").replace(/[\u0300-\u036f\ufe0f]/g, "").toLowerCase().replace(/[_'’.]/g, " ");
  return [...segmenter.segment(folded)].map(({ segment }) => segment).filter((word) => /[\p{L}\p{N}\p{Extended_Pictographic}]/u.test(word));
}

// For each of a topic's words: its weight, where it was first found, and the typical posts that have it.
function indexOf(topic) {
  const index = new Map();
  const add = (text, weight, source) => {
    for (const word of new Set(wordsOf(text))) {
      const entry = index.get(word) ?? { weight: 0, posts: 0, source };
      index.set(word, { ...entry, weight: entry.weight + weight, posts: entry.posts + (source ? 0 : 1) });
    }
  };
  add(topic.label, LABEL_WEIGHT, "label");
  // A word weighs as much as it is probable in the topic.
  for (const [token, probability] of new Map([...topic.leading[0], ...topic.searched])) add(token, probability, token[0] === "#" ? "hashtags" : "words");
  for (const token of [...topic.leading[1].map(([token]) => token), ...topic.bySentiment.flat()]) add(token, POST_WEIGHT, token[0] === "#" ? "hashtags" : "words");
  for (const [text] of topic.examples) add(text.replace(/\[(link|name)\]/g, " "), POST_WEIGHT);
  return index;
}

let indexes;

// The topics that have every word of `query`, and those with fewer that still match better than any of them. Each has
// its score and the reasons.
function matches(query) {
  indexes ??= new Map(topics.map((topic) => [topic, indexOf(topic)]));
  const wanted = [...new Set(wordsOf(query))];
  // The last word may be half typed, unless some topic has it as it stands.
  const isBegun = (word) => word === wanted.at(-1) && ![...indexes.values()].some((index) => index.has(word));
  const finders = wanted.map((word) => (isBegun(word) ? (index) => [...index.keys()].find((whole) => whole.startsWith(word)) : () => word));
  const reason = ({ word, source, posts }) => `“${word}” in ${source ? `its ${source}` : counted(posts, "typical post")}`;
  const match = ([topic, index]) => {
    if (String(topic.number) === query.trim()) return { topic, isWhole: true, score: Number.MAX_VALUE, why: "its number" };
    const hits = finders.map((find) => find(index)).filter((word) => index.has(word)).map((word) => ({ word, ...index.get(word) }));
    // Square roots favour a topic that has all the words over one that has much of one.
    const score = sum(hits.map((hit) => Math.sqrt(hit.weight)));
    return { topic, isWhole: hits.length === wanted.length, score, why: hits.map(reason).join(", ") };
  };
  const found = [...indexes].map(match).filter(({ score }) => score > 0);
  const bar = largest(found.filter(({ isWhole }) => isWhole).map(({ score }) => score));
  return new Map(found.filter(({ isWhole, score }) => isWhole || score > bar).map((hit) => [hit.topic, hit]));
}

