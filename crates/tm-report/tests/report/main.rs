//! The answers, held against what was planted in the posts or worked out from their definitions.

mod answers;
mod browser;
mod edits;
mod intervals;
mod limits;
mod linear;
mod page;
mod real;
mod time;

use std::sync::LazyLock;

use serde_json::Value;
use tm_corpus::{Corpus, Post, sample};
use tm_models::{Model, Mstm, Mtm, Params};
use tm_report::{PageOptions, Report};

/// The demo sample. A post's group says whether it is about travel.
static POSTS: LazyLock<Vec<Post>> = LazyLock::new(|| {
    let grouped = |planted: sample::Planted| {
        let travels = ["flights", "trains"].contains(&planted.topic_name());
        Post { extra: vec![if travels { "travel" } else { "home" }.into()], ..planted.post }
    };
    sample::generate(10_000, 1).map(grouped).collect()
});

static MODEL: LazyLock<Model> = LazyLock::new(|| fit(steered(Mstm::params(sample::TOPICS)), &POSTS));

static REPORT: LazyLock<Report<'_>> =
    LazyLock::new(|| Report::builder(&MODEL).groups(0).read(POSTS.clone()).unwrap());

/// Steers a topic to each planted one by its hashtags, so that no test depends on the sampler's luck.
fn steered(params: Params) -> Params {
    sample::generate(300, 1).fold(params, |params, planted| {
        params.seed_words(planted.topic, planted.post.text.split(' ').filter(|word| word.starts_with('#')))
    })
}

fn fit(params: Params, posts: &[Post]) -> Model {
    params.fit(&Corpus::builder().min_count(1).build(posts.to_vec()).unwrap()).unwrap()
}

fn topic_of(text: &str) -> usize {
    MODEL.infer(text).topic
}

fn default_page(report: &Report<'_>) -> String {
    report.page(&PageOptions::default()).unwrap()
}

/// What a page's scripts read.
fn data_of(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

/// Some of the sample with one account's job adverts, and a model of them whose last topic is the adverts'.
fn with_adverts() -> (Vec<Post>, Model) {
    let mut posts: Vec<_> = POSTS.iter().step_by(5).cloned().collect();
    posts.extend(vec![Post::from("Hiring nurses #jobs #nursing #hiring").by("jobs_bot"); 60]);
    posts.push(Post::from("hello").by("barista"));
    let params = steered(Mtm::params(sample::TOPICS + 1)).seed_words(sample::TOPICS, ["#jobs"]);
    let model = fit(params, &posts);
    (posts, model)
}

#[test]
fn errors_and_results_cross_threads() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<tm_report::Error>();
    is_shareable::<Report<'static>>();
}
