use std::time::{Duration, Instant};

use tm_corpus::RawKind::{self, *};
use tm_corpus::{Cleaner, Scratch, decode_entities, tokenize};

fn split(text: &str) -> String {
    tokenize(text).map(|token| token.text).collect::<Vec<_>>().join(" ")
}

/// Each of `tokens` is one token of `kind`, alone and between words.
#[track_caller]
fn assert_whole(kind: RawKind, tokens: &str) {
    for token in tokens.split_whitespace() {
        for (text, place) in [(token.to_owned(), 0), (format!("one {token} two"), 1)] {
            let found = tokenize(&text).nth(place).map(|found| (found.text, found.kind));
            assert_eq!(found, Some((token, kind)), "in {text:?}");
        }
    }
}

#[test]
fn each_kind_is_whole() {
    assert_whole(
        Word,
        "a isn't isn’t covid-19 U.S. p.m Dr. 27th 5-star AT&T w/o f**k snake_case $5m xylophone",
    );
    assert_whole(Word, "mañana привет Ελλάδα مرحبا می‌خواهم שלום जीता 안녕하세요 สวัสดี コーヒー il·lusió");
    assert_whole(Hashtag, "#a #2024goals #snake_case ＃東京 #भारत");
    assert_whole(
        Emoticon,
        r":) :-( :'( ;P =D >:( :))) D: (: <3 </3 <333 xD o_O ^_^ -__- >.< ^^ \o/ ¯\_(ツ)_/¯",
    );
    assert_whole(Emoji, "😀 ❤ ❤️ 👍🏽 👩🏽‍🚀 🇧🇷 1️⃣ #️⃣ 🏴󠁧󠁢󠁳󠁣󠁴󠁿");
    assert_whole(Mention, "@a @some_one  @me.bsky.social");
    assert_whole(Cashtag, "$A $aapl $BRK.A");
    assert_whole(Link, "http://example.com HTTPS://example.com:80/a_(b)?x=1#y example.org www.example.it");
    assert_whole(
        Link,
        "@me@example.social pic.example.com/x1 amzn.to/2c0 first.last+tag@example.it https://t.co/Ab1",
    );
    assert_whole(Number, "7 3.5% 1,000 10:30 9/11 $5 €2.50 #1 ४२");
    assert_whole(Punctuation, ". ... ?! --> ( — 。 &");
}

#[test]
fn tokens_part_where_a_reader_would() {
    for (text, tokens) in [
        ("done.so tired", "done . so tired"),
        ("and/or salt&pepper", "and / or salt & pepper"),
        ("'quoted' dogs' well--known", "' quoted ' dogs ' well -- known"),
        ("(see this): x=3 <30 size:S", "( see this ) : x = 3 < 30 size : S"),
        (
            "(http://example.com/a), https://t.co/Ab1.Next",
            "( http://example.com/a ) , https://t.co/Ab1 . Next",
        ),
        ("cut https://t… http:/…", "cut https://t … http:/ …"),
        ("love<3you sad:( great:D", "love <3 you sad :( great :D"),
        ("C# x#7up @me's", "C # x # 7up @me ' s"),
        ("🇧🇷🇯🇵😀😀top1️⃣", "🇧🇷 🇯🇵 😀 😀 top 1️⃣"),
        ("東京タワーへいく。iPhoneが", "東 京 タワー へいく 。 iPhone が"),
        ("a\u{A0}b\u{200B}c\td\0e\u{FEFF}", "a b c d e"),
    ] {
        assert_eq!(split(text), tokens);
    }
}

#[test]
fn sentences_start_at_their_first_word() {
    let text = "\"Dr. Lee paid $3.50 in the U.S. today! :) Really?! 😀 #wow\nNew line... ठीक। हाँ";
    let starts: Vec<_> =
        tokenize(text).filter(|token| token.starts_sentence).map(|token| token.text).collect();
    assert_eq!(starts, ["\"", "Really", "#wow", "New", "ठीक", "हाँ"]);
}

#[test]
fn entities_need_their_semicolon() {
    assert_eq!(decode_entities("&lt;3 &#39;&#x1F600;&eacute; &amp;amp; &amp;gt;"), "<3 '😀é & >");
    for text in ["R&reg a & b; &", "&nosuchname; &; &#; &#99999999999;", "?a=1&copy=2"] {
        assert_eq!(decode_entities(text), text);
    }
}

/// A pass that is quadratic would take minutes over each of these; a linear one takes milliseconds.
#[test]
fn time_is_linear() {
    let starts = ["", "http://example.com/", "#", "@a", "a.com/"];
    let repeats =
        ["x.", "ab.", ".", "a-", "a+", "a@", "@a.", "#1", "1.", ":)", "^_", "(", "a*", "&amp", "é\u{301}"];
    let (cleaner, mut scratch) = (Cleaner::default(), Scratch::default());
    for start in starts {
        for repeat in repeats {
            let text = format!("{start}{}", repeat.repeat(if start.is_empty() { 200_000 } else { 20_000 }));
            let began = Instant::now();
            assert!(cleaner.clean(&text, &mut scratch).len() <= text.len());
            assert!(began.elapsed() < Duration::from_secs(20), "{start:?} and then {repeat:?}");
        }
    }
}
