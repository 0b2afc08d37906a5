//! What holds on real corpora.

use tm_corpus::{Post, ReadOptions, Reader};
use tm_sentiment::Sentiment::{Negative, Positive};

use super::*;

fn labelled(name: &str) -> (Vec<Post>, Vec<Sentiment>) {
    let options = ReadOptions { extra: vec!["label".into()], ..ReadOptions::default() };
    let posts = Reader::open(real(&format!("sentiment/{name}")), &options).unwrap();
    posts
        .map(|post| post.map(|post| (post.clone(), post.extra[0].parse::<Sentiment>().unwrap())).unwrap())
        .unzip()
}

fn sentiments(posts: impl IntoIterator<Item = Post>) -> Vec<Sentiment> {
    learn(&Corpus::from_texts(posts).unwrap()).1.iter().map(Reading::sentiment).collect()
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn plain_cases_hold_after_every_corpus() {
    for folder in ["tweets", "sentiment", "clusters"] {
        for path in std::fs::read_dir(real(folder)).unwrap().map(|entry| entry.unwrap().path()) {
            let corpus = Corpus::from_path(&path).unwrap();
            behaviour::check_behaviour(&learn(&corpus).0, &path.display().to_string());
            if folder == "tweets" {
                cases::check_cases(&corpus);
            }
        }
    }
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn retweets_and_templates_leave_the_other_posts_as_they_were() {
    let (posts, _) = labelled("airline.csv");
    let alone = sentiments(posts.clone());
    let retweet =
        |at: usize| format!("RT @fan{at}: worst airline ever, my flight was cancelled and my bag is lost");
    let template =
        |at: usize| format!("Flight AB{at} was a total disaster, rude crew at gate g{} again #fail", at % 97);
    let commented = |at: usize| {
        format!(
            "w{} w{} w{} w{} RT @bob: worst airline ever, they lost my bag",
            at % 89,
            at % 97,
            at % 101,
            at % 103
        )
    };
    let advert = |at: usize| {
        format!(
            "Great job! c{} is hiring a j{} in p{}, apply today #j{} #p{}",
            at % 7,
            at % 11,
            at % 13,
            at % 17,
            at % 19
        )
    };
    for copy in [&retweet as &dyn Fn(usize) -> String, &template, &commented, &advert] {
        for copies in [posts.len() / 9, posts.len() * 9] {
            let flooded = sentiments(posts.iter().cloned().chain((0..copies).map(|at| copy(at).into())));
            let kept = alone.iter().zip(flooded).filter(|(before, after)| *before == after).count();
            println!("{copies} copies: {kept} of {} kept", posts.len());
            assert!(100 * kept >= 98 * posts.len());
        }
    }
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn a_one_sided_corpus_does_not_turn_its_posts_to_the_other_side() {
    let (posts, labels) = labelled("airline.csv");
    let among_all = sentiments(posts.clone());
    for (side, other) in [(Negative, Positive), (Positive, Negative)] {
        let own = || (0..posts.len()).filter(|&at| labels[at] == side);
        let alone =
            sentiments(own().map(|at| posts[at].clone())).into_iter().filter(|&it| it == other).count();
        let before = own().filter(|&at| among_all[at] == other).count();
        println!("{side} posts that are read as {other}: {alone} alone, {before} among all");
        assert!(10 * alone <= 11 * before);
    }
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn long_reviews_are_right_about_as_often_as_they_are_sure() {
    let (posts, labels) = labelled("movie-reviews.csv.gz");
    let mut bins = [[0.0; 3]; 5];
    for (reading, label) in learn(&Corpus::from_texts(posts).unwrap()).1.iter().zip(labels) {
        let said = 1.0 / (1.0 + (-reading.polarity.abs()).exp());
        let right = f32::from((reading.polarity > 0.0) == (label == Positive));
        let bin = &mut bins[((10.0 * said) as usize).clamp(5, 9) - 5];
        *bin = [bin[0] + 1.0, bin[1] + said, bin[2] + right];
    }
    println!("{:?}", bins.map(|[posts, said, right]| [posts, said / posts, right / posts]));
    assert!(bins.iter().all(|[posts, said, right]| (said - right).abs() <= 0.1 * posts));
}
