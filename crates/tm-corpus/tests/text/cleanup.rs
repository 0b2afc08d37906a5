use serde_json::Value;
use tm_corpus::{Cleaner, Cleanup, Lexicon, Normalization, SavedCleaner, Scratch, Step, StepError, TermKind};

use crate::{clean, from_bytes, to_bytes};

fn pairs(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|&(a, b)| (a.into(), b.into())).collect()
}

fn with(change: impl FnOnce(&mut Cleanup)) -> Cleanup {
    let mut options = Cleanup::default();
    change(&mut options);
    options
}

#[test]
fn cases_that_break_other_tools() {
    let (cleaner, mut scratch) = (Cleaner::default(), Scratch::default());
    for line in include_str!("tokens.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let list = |name: &str| case[name].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let terms = cleaner.clean(case["text"].as_str().unwrap(), &mut scratch);
        let of_kind =
            |kind| terms.clone().filter(|term| term.kind == kind).map(|t| t.text).collect::<Vec<_>>();
        let words = of_kind(TermKind::Word);
        assert!(list("words_include").all(|word| words.contains(&word)), "{}: {words:?}", case["why"]);
        assert!(!list("words_exclude").any(|word| words.contains(&word)), "{}: {words:?}", case["why"]);
        assert_eq!(of_kind(TermKind::Hashtag), list("hashtags").collect::<Vec<_>>(), "{}", case["why"]);
    }
}

#[test]
fn defaults() {
    for (text, terms) in [
        ("RT @a: It ISN’T very good, but OK?! 42", "[it] [isn't] [very] good [but] ok [?] [!]"),
        ("Canada’s best. It's 𝐁𝐎𝐋𝐃 ｆｕｌｌ", "canada best | [it's] bold full"),
        ("yes!!!!!!!! :D @a no", "yes [!] [!] [!] [!] :D | [no]"),
        ("❤️ ❤ Brand™ soft\u{AD}ware", "❤ ❤ brand software"),
        ("İstanbul ΟΔΟΣ οδος", "istanbul οδος οδος"),
        ("ﷻ", "جل_جلاله"),
        ("@a https://example.com ...", ""),
    ] {
        assert_eq!(clean(Cleanup::default(), text), terms);
    }
}

#[test]
fn each_option_has_its_effect() {
    for (options, text, terms) in [
        (with(|o| o.lowercase = false), "Rain #Rain the", "Rain #Rain [the]"),
        (with(|o| o.decode_entities = false), "fish &amp; chips", "fish amp chips"),
        // What a model that was saved with NFKC must go on getting.
        (with(|o| o.normalization = Normalization::Nfkc), "كِتَاب [deleted] cance…", "كِتَاب deleted cance"),
        (with(|o| o.normalization = Normalization::Nfc), "ｆe\u{301}", "ｆé"),
        (with(|o| o.normalization = Normalization::None), "fe\u{301}", "fe\u{301}"),
        (with(|o| o.shorten_stretched = true), "GOooOd даааа #yesss 1000th", "good даа #yess 1000th"),
        (with(|o| o.strip_possessives = false), "Canada's", "canada's"),
        (with(|o| o.keep_retweet_marks = true), "RT @a", "rt"),
        (with(|o| o.keep_mentions = true), "RT @Some_One:", "@some_one"),
        (with(|o| o.keep_numbers = true), "#1 at 10:30", "1 [at] 10:30"),
        (with(|o| o.stop_words = vec!["RAIN".into(), "#Ad".into()]), "the rain #ad", "the [rain] [#ad]"),
        (
            with(|o| {
                o.replacements = pairs(&[("Tmrw", "tomorrow"), ("idk", "I dunno"), ("um", ""), ("um", "x")])
            }),
            "TMRW um idk",
            "tomorrow [i] dunno",
        ),
        (
            with(|o| o.phrases = pairs(&[("new", "york"), ("york", "times")])),
            "New York Times. New. York times",
            "new_york times | new | york_times",
        ),
    ] {
        assert_eq!(clean(options, text), terms);
    }
}

#[test]
fn negation_reaches_three_words_of_its_clause() {
    for (text, terms) in [
        ("not a good red old car", "[not] [a] not_good not_red not_old car"),
        ("isn’t good, fine", "[isn't] not_good fine"),
        ("never late but slow", "[never] not_late [but] slow"),
        ("nothing left :( #sad\nrain", "[nothing] not_left :( #sad | rain"),
    ] {
        assert_eq!(clean(with(|o| o.mark_negation = true), text), terms);
    }
}

#[test]
fn pretokenized_text_is_left_as_it_is() {
    let text = "RT @a The isn’t\t#Tag # 42 &amp; http://x.y it's . Next";
    assert_eq!(
        clean(Cleanup::pretokenized(), text),
        "RT @a The isn’t #Tag # 42 &amp; http://x.y it's . | Next"
    );
}

#[test]
fn no_stop_word_carries_sentiment() {
    let vader = Lexicon::vader();
    let mut scored = Cleanup::english_stop_words();
    scored.retain(|word| vader.score(word).is_some());
    // A negation, whose place among the terms is what matters.
    assert_eq!(scored, ["no"]);
}

#[test]
fn a_saved_cleaner_is_the_same_cleaner() {
    let cleaner = Cleaner::new(with(|o| o.phrases = pairs(&[("new", "york")])));
    let loaded: Cleaner = from_bytes(&to_bytes(&cleaner)).unwrap();
    assert_eq!(loaded, cleaner);
    assert_eq!(clean(loaded, "New York"), "new_york");
}

#[test]
fn a_saved_cleaner_never_runs_without_its_step() {
    let step = |name| Step::new(name, |word| word.truncate(word.trim_end_matches('s').len()));
    let bytes = to_bytes(&Cleaner::default().with_step(step("singular")));
    assert!(from_bytes::<Cleaner>(&bytes).unwrap_err().contains("singular"));

    let saved: SavedCleaner = from_bytes(&bytes).unwrap();
    assert_eq!(saved.clone().restore(Some(step("other"))), Err(StepError::Missing("singular".into())));
    let restored = saved.restore(Some(step("singular"))).unwrap();
    assert_eq!(clean(restored, "Cats was sss #cats :s"), "cat [was] #cats :s");

    let plain = SavedCleaner::from(&Cleaner::default());
    assert_eq!(plain.restore(Some(step("late"))), Err(StepError::Unexpected("late".into())));
}
