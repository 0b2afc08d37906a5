//! Neither a post's sentiment nor another's retweets bear on its topic.

use tm_corpus::{Corpus, Lexicon, Post, sample};
use tm_gibbs::testkit;
use tm_models::{Asum, Family, Jst, Model, Mstm, Mtm, Sentiment};

use crate::{assert_close, generated, sentiment};

fn topics(model: &Model) -> Vec<u16> {
    model.placements().map(|at| at.map_or(u16::MAX, |at| at.topic as u16)).collect()
}

#[test]
fn mstm_has_the_topics_of_mtm() {
    let corpus = generated(1_500);
    let [mstm, mtm] = [Mstm::params(9), Mtm::params(9)].map(|params| params.seed(3).fit(&corpus).unwrap());
    assert_eq!(topics(&mstm), topics(&mtm));
    for post in sample::generate(50, 2).map(Post::from) {
        assert_eq!(mstm.infer_post(&post).distribution, mtm.infer_post(&post).distribution);
    }
    assert_eq!(mstm.likelihood(&corpus).unwrap(), mtm.likelihood(&corpus).unwrap());
}

#[test]
fn turning_every_sentiment_around_moves_no_post() {
    let corpus = generated(800);
    for params in [Mstm::params(6), Jst::params(6), Asum::params(6)] {
        let [plain, mirrored] = [1.0, -1.0].map(|sign| {
            let lexicon =
                Lexicon::from_pairs(Lexicon::vader().iter().map(|(word, score)| (word, sign * score)));
            params.clone().lexicon(lexicon.unwrap()).sweeps(30).fit(&corpus).unwrap()
        });
        assert_eq!(topics(&plain), topics(&mirrored), "{plain:?}");
        let text = "The espresso was awful. My flight was terrible";
        assert_eq!(
            [&plain, &mirrored].map(|model| sentiment(model, text)),
            [Sentiment::Negative, Sentiment::Positive]
        );
        assert_eq!(plain.infer(text).distribution, mirrored.infer(text).distribution, "{plain:?}");
    }
}

#[test]
fn each_side_of_a_topic_is_made_of_its_own_posts() {
    let texts = ["lovely coffee cup", "awful coffee cup", "lovely coffee cup", "awful train ride"];
    let corpus = Corpus::from_texts(texts.repeat(20)).unwrap();
    for family in [Family::Mstm, Family::Jst, Family::Asum] {
        let model = family.params(2).fit(&corpus).unwrap();
        let coffee = model.topics().swap_remove(model.infer("coffee cup").topic).sentiment.unwrap();
        let has = |side: &tm_models::Wording<'_>, word| side.words.iter().any(|entry| entry.token == word);
        assert!(has(&coffee.positive, "lovely") && !has(&coffee.positive, "awful"), "{family}");
        assert!(
            !has(&coffee.negative, "lovely") && coffee.positive.share > coffee.negative.share,
            "{family}"
        );
    }
}

#[test]
fn repeats_teach_once_and_count_in_the_shares() {
    let posts: Vec<Post> = sample::generate(1_000, 1).map(Post::from).collect();
    let advert = |at| {
        Post::from(format!("Win a lovely espresso machine from the corner cafe today, code x{at}")).by("bot")
    };
    let flooded = Corpus::from_texts(posts.iter().cloned().chain((0..9_000).map(advert))).unwrap();
    let once = Corpus::from_texts(posts.iter().cloned().chain([advert(0)])).unwrap();
    let [flooded, once] = [&flooded, &once].map(|corpus| Mstm::params(9).fit(corpus).unwrap());

    assert!(flooded.estimates().total_tokens() < 1.03 * once.estimates().total_tokens());
    assert!(testkit::agreement(&topics(&flooded)[..1_000], &topics(&once)[..1_000]) > 0.97);
    assert!(posts.iter().all(|post| sentiment(&flooded, &post.text) == sentiment(&once, &post.text)));

    let coffee = flooded.infer_post(&advert(5)).topic;
    assert!(flooded.placements().skip(1_001).all(|at| at.unwrap().topic == coffee));
    assert!(
        (0.9..0.93).contains(&flooded.topic_shares()[coffee]) && flooded.theta("bot").unwrap()[coffee] > 0.99
    );
    assert!(flooded.topics()[coffee].sentiment.as_ref().unwrap().positive.share > 0.98);
    assert_close([flooded.topic_shares().sum()], &[1.0], "the shares");
    assert!(flooded.infer("").distribution[coffee] < 0.3);
}

#[test]
fn the_published_settings_train_on_every_copy() {
    let corpus = Corpus::from_texts(["buy cheap pills"; 500]).unwrap();
    let tokens = |params: tm_models::Params| params.start(&corpus).unwrap().sampler().token_count();
    assert_eq!([tokens(Mtm::paper(2)), tokens(Mtm::params(2))], [1_500, 300]);
}
