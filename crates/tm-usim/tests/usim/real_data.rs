use std::path::PathBuf;

use tm_corpus::{Corpus, Reader};
use tm_usim::{Pairs, SenseFinder, Target, Use, Usim};

fn data(file: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("MICROTOPIC_DATA").expect("MICROTOPIC_DATA is not set")).join(file)
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn best_agrees_with_people_after_100_000_tweets() {
    for (file, count) in [("usage/tempowic.csv", 1428), ("usage/dwug-ratings.csv.gz", 18_649)] {
        let pairs = Pairs::from_path(data(file), &Default::default()).unwrap();
        assert_eq!(pairs.as_slice().len(), count);
        let tweets = Reader::open(data("tweets/general.tsv.gz"), &Default::default()).unwrap().take(100_000);
        let corpus =
            Corpus::builder().try_build(tweets.chain(pairs.texts().map(|text| Ok(text.into())))).unwrap();
        let evaluation = pairs.evaluate(&Usim::params().fit(&corpus, &pairs.targets()).unwrap());
        let rho = evaluation.overall.spearman.unwrap().coefficient;
        assert!(
            rho > 0.25 && evaluation.skipped < count / 50,
            "{file}: {rho}, {} skipped",
            evaluation.skipped
        );
    }
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn delta_the_variant_is_a_sense_of_its_own() {
    let corpus = Corpus::from_path(data("tweets/congress.csv.gz")).unwrap();
    let delta = SenseFinder::new(&corpus, 0).unwrap().senses(&Target::new("delta")).unwrap();
    let share_in_first_sense = |word: &str| {
        let has_word = |it: &&Use| corpus.get(it.post).unwrap().terms().any(|term| term.text == word);
        let uses: Vec<_> = delta.uses.iter().filter(has_word).collect();
        uses.iter().filter(|it| it.sense == 0).count() as f64 / uses.len() as f64
    };
    let shares = ["variant", "sigma", "mississippi", "hurricane"].map(share_in_first_sense);
    assert!(shares[0] > 0.95 && shares[1..].iter().all(|&share| share < 0.2), "{shares:?}");
}
