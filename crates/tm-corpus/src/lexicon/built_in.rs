//! The built-in English lexicon: VADER's words and emoticons (Hutto and Gilbert 2014), and our emoji.

use qsv_vader_sentiment_analysis::LEXICON;

/// Scores on VADER's scale of -4 to 4, model-labelled from each symbol's meaning.
///
/// VADER has no emoji scores: it reads their Unicode names, by which a beating heart is negative, the flag of
/// the United Kingdom positive and a pouting face neither.
const SYMBOLS: [(f32, &str); 7] = [
    (3.0, "😍 🥰 😻 😘 🤩 🥳 ❤️ ♥️ ❣️ 💕 💖 💗 💓 💞 💘 💝 💙 💚 💛 💜 🧡 🤍 🫶 🎉 🎊"),
    (2.2, "😀 😃 😄 😁 😊 ☺️ 🤗 😇 😺 😸 😚 😙 😋 😎 👍 👏 🙌 👌 💐 ^_^ ^^ ^-^ ^.^"),
    (1.2, "🙂 😉 😆 😂 🤣 😹 😌 😛 😜 😝 😗 💋 💪 ✌️ 🤘 🙏 💯 ✨ 🌟 🌹 🎁 🎂 🎈 🏆 🥂"),
    (-1.2, "😐 😑 😕 🫤 😬 🤨 😪 😷 🤒 🤕 😱 🙄 🤦 🤦‍♀️ 🤦‍♂️ 💩 -_- -.- >_<"),
    (-1.8, "😒 🙁 ☹️ 😟 😔 😓 😥 😣 😩 😫 😭 😦 😧 😨 😰 🙀 😤 T_T ;_;"),
    (-2.4, "😞 😢 😿 😖 😾 💔 👎 🤢"),
    (-3.0, "😠 😡 🤬 👿 🤮 🖕"),
];

/// The two keys that VADER lists with both signs, lower-casing having merged a frown with a grin.
const FROWNS: [(&str, f32); 2] = [("D:", -2.9), ("D=", -3.0)];

/// Every entry, in an order in which a later one overrules an earlier one with the same key.
pub(super) fn entries() -> impl Iterator<Item = (String, f32)> {
    let vader = LEXICON
        .iter()
        .filter(|(key, _)| !FROWNS.iter().any(|(frown, _)| frown.eq_ignore_ascii_case(key)))
        .map(|(key, &score)| (key.to_lowercase(), score as f32));
    let symbols = SYMBOLS
        .into_iter()
        .flat_map(|(score, symbols)| symbols.split(' ').map(move |symbol| (symbol, score)));
    vader.chain(symbols.chain(FROWNS).map(|(key, score)| (key.to_owned(), score)))
}
