use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Cleanup, Step};

fn entries(lexicon: &Lexicon) -> Vec<(&str, f32)> {
    lexicon.iter().collect()
}

#[test]
fn the_built_in_lexicon_follows_its_stated_rules() {
    let vader = Lexicon::vader().cleaned(&Cleaner::default());
    assert!(vader.is_built_in());
    for (term, score) in [("good", 1.9), ("bad", -2.5 * 1.5), ("lol", 1.8), ("D:", -2.9 * 1.5), ("❤", 3.0)]
    {
        assert_eq!(vader.score(term), Some(score), "{term}");
    }
    for term in ["d", "s", "🇬🇧", "", "#", "_", "lll", &"o".repeat(100), &"é_".repeat(100)] {
        assert_eq!(vader.score(term), None, "{term}");
    }
}

#[test]
fn other_spellings_take_the_plain_score() {
    let vader = Lexicon::vader();
    for (variant, plain) in [
        ("#Awful", "awful"),
        ("goooood", "good"),
        ("gooddd", "good"),
        ("looove", "love"),
        (":((", ":("),
        ("<333", "<3"),
        ("xD", "xd"),
        ("👍🏽", "👍"),
        ("happy_birthday", "happy"),
    ] {
        assert_eq!(vader.score(variant), Some(vader.score(plain).unwrap()), "{variant}");
    }
    assert_eq!(vader.score("not_good"), Some(-1.9));
}

#[test]
fn entries_are_cleaned_as_text_is() {
    let pairs = [("Liked", 1.0), ("likes", 2.0), ("CAFE\u{301}", 1.0), ("fed up", -1.0), ("s:", -1.0)];
    let lexicon = Lexicon::from_pairs(pairs).unwrap();
    let stemmer = Step::new("four letters", |word: &mut String| *word = word.chars().take(4).collect());
    assert_eq!(
        entries(&lexicon.cleaned(&Cleaner::default().with_step(stemmer))),
        [("café", 1.0), ("like", 1.5)]
    );
    assert_eq!(lexicon.cleaned(&Cleanup::pretokenized().into()).score("s:"), Some(-1.0));
}

#[test]
fn tables_are_read_however_they_were_saved() {
    for text in [
        "good\t1.5\n#fail\t-2\n;)\t1\n",
        "word,score\r\ngood,1.5\r\n#fail,-2\r\n;),1\r\n,\r\n",
        "good;1,5\r#fail;−2\r\";)\";+1",
        "good 1,5\n#fail   -2\n;) 1",
        "good, 1.5\n#fail, -2\n;), 1\nmeh, 0",
        "My words, 2024\nExported: 3\n\nword,score\ngood,1.5\n# a note\n#fail,-2\n;),1",
        "score|word\n1.5|good\n-2|#fail\n1|;)",
        ",word,score\n0,good,\"1,5\"\n1,#fail,-2\n2,;),1",
        "id,score,word\n1,1.5,good\n2,-2,#fail\n3,1,;)",
        "good\t1\t0.9\t[1, 2]\ngood\t2\t0.4\t[2, 2]\n#fail\t-2\t0.3\t[-2, -2]\n;)\t1\t0.1\t[1, 1]",
        "good,1.5\n#fail,-2\n;),Positive",
    ] {
        let lexicon: Lexicon = text.parse().unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(entries(&lexicon), [("#fail", -2.0), (";)", 1.0), ("good", 1.5)], "{text:?}");
    }
}

#[test]
fn mpqa_is_read_with_either_name_for_polarity() {
    let text = "type=strongsubj len=1 word1=grim pos1=adj stemmed1=n priorpolarity=negative\n\
                type=weaksubj len=1 word1=tidy pos1=adj polarity=negative mpqapolarity=weakpos\n\
                type=weaksubj len=1 word1=think pos1=verb stemmed1=y priorpolarity=neutral";
    assert_eq!(entries(&text.parse().unwrap()), [("grim", -2.0), ("tidy", 1.0)]);
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn the_real_mpqa_file_is_read() {
    let folder = std::env::var_os("MICROTOPIC_DATA").unwrap();
    let mpqa = Lexicon::from_path(Path::new(&folder).join("lexicons/mpqa.tff")).unwrap();
    assert!(mpqa.iter().len() > 6000);
    assert_eq!((mpqa.score("abase"), mpqa.score("discretion")), (Some(-2.0), Some(1.0)));
}

#[test]
fn a_folder_of_word_lists_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let utf16: Vec<u8> = "\u{FEFF}naïve\r\nenvy\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(folder.path().join("Negative-words.txt"), utf16).unwrap();
    assert!(matches!(Lexicon::from_path(folder.path()), Err(LexiconError::NoWordLists { .. })));

    std::fs::write(folder.path().join("pos.txt"), "\u{FEFF};;;\n; A list\n\n a+ \nenvy\n").unwrap();
    assert_eq!(entries(&Lexicon::from_path(folder.path()).unwrap()), [("a+", 1.0), ("naïve", -1.0)]);

    std::fs::write(folder.path().join("pos.txt"), b"fine\nna\xEFve").unwrap();
    assert!(matches!(Lexicon::from_path(folder.path()), Err(LexiconError::NotUtf8 { line: 2, .. })));
}

#[test]
fn what_cannot_be_a_lexicon_is_refused_with_its_cause() {
    let ratings: String = (1..30).map(|row| format!("word{row},{}\n", 1 + row % 9)).collect();
    for (text, cause) in [
        ("", "no scores"),
        ("good\nbad\n", "no scores"),
        ("good,1\n\nbad,awful\nfine,1\nnice,2", "line 3"),
        ("good,1\nbad,NaN\nfine,1", "line 2"),
        ("word,score\ngood,n/a\nbad,-1\nfine,1\nnice,2", "line 2"),
        ("meh,0", "other than zero"),
        (&ratings, "no score below zero"),
    ] {
        let message = text.parse::<Lexicon>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text:?}: {message}");
    }
    assert!(matches!(Lexicon::from_pairs([("good", f32::NAN)]), Err(LexiconError::BadScore { .. })));
}

#[test]
fn a_saved_lexicon_is_checked() {
    let load = |scores| {
        serde_json::from_str::<Lexicon>(&format!(r#"{{"words":["a"],"scores":{scores},"built_in":false}}"#))
    };
    assert_eq!(load("[2]").unwrap(), Lexicon::from_pairs([("a", 2.0)]).unwrap());
    assert!(load("[]").is_err() && load("[0]").is_err() && load("[1e99]").is_err());
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_text_gives_usable_scores_or_an_error(
        text in "(good|é|[\t;|, \"\r\n\n#_]|-?[0-9]|1e38|inf|neg|word1=|priorpolarity=|\\PC){0,30}",
    ) {
        if let Ok(lexicon) = text.parse::<Lexicon>() {
            prop_assert!(lexicon.iter().all(|(word, score)| is_usable(score) && lexicon.score(word) == Some(score)));
            prop_assert!(lexicon.score(&text).is_none_or(is_usable));
        }
    }
}

#[test]
fn a_heading_tells_the_scores_from_other_numbers() {
    let lexicon: Lexicon = "word,count,Score\ngood,120,2\nbad,80,-2\n".parse().unwrap();
    assert_eq!(lexicon.iter().collect::<Vec<_>>(), [("bad", -2.0), ("good", 2.0)]);
}
