//! The three example models, which use only the public API, get the whole library.
#![cfg(all(feature = "eval", feature = "report"))]
#![allow(dead_code, reason = "each example has a `main`")]

#[path = "../../examples/biterm.rs"]
mod biterm;
#[path = "../../examples/labeled_lda.rs"]
mod labeled_lda;
#[path = "../../examples/topics_over_time.rs"]
mod topics_over_time;

use microtopic::eval::{Comparison, Evaluator};
use microtopic::gibbs::testkit;
use microtopic::prelude::*;
use microtopic::report::{PageOptions, Report};

fn models(corpus: &Corpus, topics: usize) -> [(&'static str, Params); 3] {
    [
        ("labeled-lda", labeled_lda::labeled_lda(corpus).0),
        ("topics-over-time", topics_over_time::topics_over_time(corpus, topics)),
        ("biterm", biterm::biterm(topics)),
    ]
}

fn bytes(model: &Model) -> Vec<u8> {
    let mut bytes = Vec::new();
    model.write_to(&mut bytes).unwrap();
    bytes
}

fn real(file: &str, options: &ReadOptions) -> impl Iterator<Item = Post> + use<> {
    let folder = std::path::PathBuf::from(std::env::var_os("MICROTOPIC_DATA").unwrap());
    Reader::open(folder.join(file), options).unwrap().map(Result::unwrap)
}

#[test]
fn each_draws_from_the_conditional_of_its_joint() {
    let posts =
        [("rain wind rain", "sky"), ("tea rain milk", "sky;cup"), ("milk tea", "cup;pot"), ("wind pot", "")];
    let post = |(time, (text, label)): (i64, (&str, &str))| Post {
        time: Some(time),
        extra: vec![label.into()],
        ..text.into()
    };
    let corpus = Corpus::builder().min_count(1).build((0..).zip(posts).map(post)).unwrap();
    for (name, params) in models(&corpus, 3) {
        let mut trainer = params.sweeps(5).start(&corpus).unwrap();
        while trainer.step().unwrap().is_some() {
            let error = match trainer.weights() {
                Some(weights) => {
                    testkit::conditional_error_with(trainer.sampler(), &trainer.units(), &weights)
                }
                None => testkit::conditional_error(trainer.sampler(), &trainer.units()),
            };
            assert!(error.unwrap() < 1e-5, "{name}");
        }
        let units = if name == "biterm" { 3 + 3 + 1 + 1 } else { 4 };
        assert_eq!((trainer.units().len(), trainer.weights().is_some()), (units, name != "biterm"));
    }
}

#[test]
fn each_resumes_is_saved_infers_is_compared_and_gets_a_page() {
    let corpus = Corpus::from_texts(labeled_lda::synthetic_posts().take(1_200)).unwrap();
    let (train, test) = corpus.split_by_post(0.2, 1).unwrap();
    let mut comparison = Comparison::new(&train, Evaluator::new(&test));
    for (name, params) in models(&train, 9) {
        let params = params.sweeps(40);
        let mut trainer = params.start(&train).unwrap();
        (0..17).for_each(|_| _ = trainer.step().unwrap());
        let mut resumed = params.clone().threads(3).resume(&train, trainer.checkpoint()).unwrap();
        while resumed.step().unwrap().is_some() {}
        let saved = bytes(&params.fit(&train).unwrap());
        assert!(saved == bytes(&resumed.finish().unwrap()), "{name}");

        let model = Model::read_from(&saved[..]).unwrap();
        assert_eq!((model.name(), model.family(), model.topics().len()), (name, Family::Custom, 9));
        let espresso = model.infer("coffee").topic;
        assert!(model.top_words(40)[espresso].contains(&"coffee"), "{name}");
        let unigram = Lda::params(1).fit(&train).unwrap();
        let [own, unigram] = [&model, &unigram].map(|model| model.likelihood(&test).unwrap());
        assert!(
            own.tokens == unigram.tokens && own.log_likelihood > unigram.log_likelihood,
            "{name}: {own:?}"
        );

        comparison.add(name, &params, [1]).unwrap();
        let page = Report::builder(&model)
            .read(sample::generate(200, 2))
            .unwrap()
            .page(&PageOptions::default())
            .unwrap();
        assert!(page.contains(&name.to_uppercase()));
    }
    assert_eq!(comparison.candidates().len(), 3);
}

#[test]
fn a_weight_of_zero_holds_in_training_and_inference_and_all_zeros_name_the_post() {
    let corpus = Corpus::from_texts(labeled_lda::synthetic_posts().take(500)).unwrap();
    let (params, labels) = labeled_lda::labeled_lda(&corpus);
    let model = params.sweeps(20).fit(&corpus).unwrap();
    for (post, placed) in corpus.posts().zip(model.placements()).step_by(5) {
        assert_eq!(Some(labels.name(placed.unwrap().topic as u32)), post.extra(0));
    }
    let (mut weights, likeliest) = ([1.0; 9], model.infer("espresso").topic);
    weights[likeliest] = 0.0;
    assert_eq!(
        model.inferencer().infer_weighted("espresso", None, &weights).unwrap().distribution[likeliest],
        0.0
    );
    assert!(model.inferencer().infer_weighted("espresso", None, &[0.0; 9]).is_err());

    let nowhere = |post: microtopic::corpus::PostView<'_>, weights: &mut [f32]| {
        weights.fill(f32::from(post.index() != 2))
    };
    assert!(Mtm::params(2).weighting(nowhere).fit(&corpus).unwrap_err().to_string().starts_with("post 3:"));
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn labeled_lda_finds_the_labels_of_unseen_tweets() {
    let options = ReadOptions { extra: vec!["label".into()], ..ReadOptions::default() };
    let corpus = Corpus::from_texts(real("clusters/congress-hashtags.csv", &options)).unwrap();
    let (train, test) = corpus.split_by_post(0.2, 1).unwrap();
    let (params, labels) = labeled_lda::labeled_lda(&train);
    let model = params.sweeps(30).fit(&train).unwrap();
    let mut inferencer = model.inferencer();
    let mut label = |post: microtopic::corpus::PostView<'_>| {
        labels.name(inferencer.infer_terms(post.terms(), None).topic as u32)
    };
    let right = test.posts().filter(|&post| Some(label(post)) == post.extra(0)).count();
    println!("{right} of {} right", test.len());
    assert!(10 * right > 7 * test.len());
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn topics_over_time_puts_the_virus_before_the_invasion() {
    let options = ReadOptions::default();
    let corpus = Corpus::from_texts(real("tweets/congress.csv.gz", &options).step_by(30)).unwrap();
    let model = topics_over_time::topics_over_time(&corpus, 30).sweeps(100).fit(&corpus).unwrap();
    let [virus, invasion] = ["#coronavirus outbreak", "putin invasion ukraine"]
        .map(|text| topics_over_time::mean_time(&model, model.infer(text).topic));
    println!("{virus:.2} and {invasion:.2} of the way");
    assert!(virus < 0.3 && invasion > 0.7);
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn biterms_cluster_short_titles_as_well_as_lda() {
    let options = ReadOptions { extra: vec!["label".into()], ..ReadOptions::default() };
    let corpus = Corpus::from_texts(real("clusters/stackoverflow.csv", &options)).unwrap();
    let labels: Vec<_> = corpus.posts().map(|post| post.extra(0)).collect();
    let [biterm, lda] = [biterm::biterm(20), Lda::paper(20)].map(|params| {
        let model = params.sweeps(200).fit(&corpus).unwrap();
        let mut inferencer = model.inferencer();
        let topics: Vec<_> =
            corpus.posts().map(|post| inferencer.infer_terms(post.terms(), None).topic).collect();
        microtopic::eval::clustering(&labels, &topics).unwrap().nmi
    });
    println!("NMI {biterm:.3} against {lda:.3}");
    assert!(biterm > 0.35 && biterm > lda - 0.02);
}
