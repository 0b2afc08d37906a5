//! Splits the scripts that are written without spaces into words, by ICU4X's dictionaries.

use std::ops::Range;

use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};

use crate::tokenizer::is_unspaced;

/// The dictionaries' search can go back over a run, so a longer one is split in parts to keep the time linear.
const LONGEST_RUN_BYTES: usize = 1024;
/// Weibo writes an emoticon as its name in brackets, such as `[笑哭]`.
const LONGEST_EMOTICON_BYTES: usize = 12;

#[derive(Debug)]
pub(super) struct Segmenter(WordSegmenterBorrowed<'static>);

impl Segmenter {
    pub(super) fn new() -> Self {
        Self(WordSegmenter::new_dictionary(Default::default()))
    }

    /// Visits the span of each word in a `run` of `post`.
    pub(super) fn split(&self, post: &str, run: Range<usize>, mut visit: impl FnMut(Range<usize>)) {
        if run.len() <= LONGEST_EMOTICON_BYTES
            && post[..run.start].ends_with('[')
            && post[run.end..].starts_with(']')
            && post[run.clone()].chars().all(is_unspaced)
        {
            return visit(run.start - 1..run.end + 1);
        }
        let mut start = run.start;
        while start < run.end {
            let part = start..post.floor_char_boundary(run.end.min(start + LONGEST_RUN_BYTES));
            for end in self.0.segment_str(&post[part.clone()]).map(|end| part.start + end) {
                let word = std::mem::replace(&mut start, end)..end;
                if post[word.clone()].contains(char::is_alphabetic) {
                    visit(word);
                }
            }
            start = part.end;
        }
    }
}

/// Whether a dictionary's word is only an ending, a particle, or what is left of a word that it lacks. There are more
/// of those than a list of stop words could hold.
pub(super) fn is_fragment(word: &str) -> bool {
    /// The short words of feeling, and the commonest characters that name something by themselves. Model-written.
    const WHOLE: &str = "いい よい すき いや だめ くそ ばか うざ \
        爱 愛 恨 好 坏 壞 差 棒 赞 讚 美 丑 帅 帥 萌 甜 香 臭 爽 烦 煩 累 困 痛 疼 苦 哭 笑 怕 惨 慘 烂 爛 傻 蠢 丧 嫌 怖 酷 穷 贵 胖 \
        吃 喝 睡 买 買 玩 唱 猫 貓 狗 犬 鱼 魚 花 雨 雪 风 風 热 冷 酒 茶 饭 飯 菜 肉 钱 錢 车 車 书 書 歌 梦 夢 病 药 薬 课 剧 脸 顔 海 夏 冬";
    let is_hiragana = word.chars().all(|c| matches!(c, 'ぁ'..='ゖ' | 'ー'));
    let is_short = match word.chars().count() {
        1 => word.chars().all(is_unspaced),
        2 => is_hiragana,
        _ => is_hiragana && word.ends_with(['ま', 'っ']),
    };
    is_short && !WHOLE.split(' ').any(|whole| whole == word)
}
