//! The built-in English lexicon: VADER's words and emoticons (Hutto and Gilbert 2014), and our emoji.

use std::collections::BTreeMap;

/// A word in lower case, a tab and its score on each line. The build script writes it.
const VADER: &str = include_str!(concat!(env!("OUT_DIR"), "/vader.tsv"));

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

/// The two entries of VADER's own file that the crate's copy lacks.
const HEARTS: [(&str, f32); 2] = [("heart", 3.2), ("hearts", 3.3)];

/// How much more a negative entry weighs than a positive one of the same rating.
const NEGATIVE_WEIGHT: f32 = 1.5;

pub(super) fn scores() -> BTreeMap<String, f32> {
    let entries = VADER.lines().filter_map(|line| line.split_once('\t'));
    let mut scores: BTreeMap<String, f32> =
        entries.filter_map(|(word, score)| Some((word.into(), score.parse().ok()?))).collect();
    // VADER has slang such as `86` and `143`. Far more often these are plain numbers, or the ids of unnamed words.
    scores.retain(|word, _| !word.bytes().all(|byte| byte.is_ascii_digit()));
    scores.extend(HEARTS.map(|(word, score)| (word.into(), score)));
    for (frown, score) in FROWNS {
        scores.remove(&frown.to_lowercase());
        scores.insert(frown.into(), score);
    }
    for (score, symbols) in SYMBOLS {
        scores.extend(symbols.split(' ').map(|symbol| (symbol.into(), score)));
    }
    scores.values_mut().filter(|score| **score < 0.0).for_each(|score| *score *= NEGATIVE_WEIGHT);
    scores
}
