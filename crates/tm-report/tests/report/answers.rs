//! Topics, authors, hashtags, groups and spam.

use tm_corpus::{Post, sample};
use tm_models::{Family, Listing, Mtm};
use tm_report::{Error, Report, hashtag_topics, suggest_hashtags};

use crate::{MODEL, POSTS, REPORT, fit, topic_of, with_adverts};

fn texts(counted: &[(&str, usize)]) -> Vec<Post> {
    counted.iter().flat_map(|&(text, count)| vec![Post::from(text); count]).collect()
}

#[test]
fn tallies_are_those_of_inferring_each_post() {
    let mut expected = [[0; 3]; sample::TOPICS];
    for inference in POSTS.iter().map(|post| MODEL.infer_post(post)) {
        expected[inference.topic][inference.sentiment.unwrap().label as usize] += 1;
    }
    for (profile, expected) in REPORT.topics(Listing::default()).iter().zip(expected) {
        assert_eq!([profile.tally.negative, profile.tally.neutral, profile.tally.positive], expected);
    }
    assert_eq!((REPORT.total().posts, REPORT.unplaced()), (10_000, 0));
}

#[test]
fn labels_and_examples_are_about_the_planted_topic() {
    let planted: Vec<_> = sample::generate(10_000, 1).collect();
    let topics = REPORT.topics(Listing::default());
    for (word, name) in [("coffee", "coffee"), ("flight", "flights"), ("garden", "gardening")] {
        let profile = &topics[topic_of(word)];
        assert!(profile.label.contains(word), "{}", profile.label);
        assert!(profile.examples.len() > 3 && profile.examples.is_sorted_by_key(|it| -it.typicality));
        for example in &profile.examples {
            assert_eq!(planted[example.id.parse::<usize>().unwrap() - 1].topic_name(), name);
        }
    }
}

#[test]
fn a_label_has_one_form_of_a_word() {
    let posts = texts(&[("vote voter voters ballot mail", 3), ("vote voter voters ballot", 3), ("vote", 3)]);
    assert_eq!(Report::new(&fit(Mtm::params(1), &posts)).label(0), "vote, ballot, mail");
}

#[test]
fn examples_have_no_near_copies() {
    let posts = ["espresso at the corner cafe", "Espresso at the corner cafe, yes", "barista coffee"];
    let model = fit(Mtm::params(1), &posts.map(Post::from));
    let report = Report::builder(&model).read(posts.repeat(50)).unwrap();
    assert_eq!(report.topics(Listing::default())[0].examples.len(), 2);
}

#[test]
fn random_examples_are_drawn_evenly_from_all_of_a_topics_posts() {
    let report = Report::builder(&MODEL).examples(100).read(POSTS.clone()).unwrap();
    let topics = report.topics(Listing::default());
    let places = |profile: &tm_report::TopicProfile<'_>| {
        let places = profile.random_examples.iter().map(|example| example.id.parse::<usize>().unwrap() - 1);
        Vec::from_iter(
            places.inspect(|&at| assert_eq!(MODEL.infer_post(&POSTS[at]).topic, profile.topic.topic)),
        )
    };
    let places: Vec<_> = topics.iter().flat_map(places).collect();
    assert!(places.len() == 9 * 200 && (places.iter().sum::<usize>() / places.len()).abs_diff(5_000) < 300);
}

#[test]
fn the_nearest_topic_is_the_one_with_shared_words() {
    let [cats, dogs, bonds] = [
        "cat kitten purr whiskers pet vet",
        "dog puppy bark leash pet vet",
        "bond yield coupon rate bank debt",
    ];
    let model = fit(Mtm::params(8), &texts(&[(cats, 40), (dogs, 40), (bonds, 400)]));
    let report = Report::new(&model);
    let topics = report.topics(Listing::default());
    let nearest = &topics[model.infer(cats).topic].nearest;
    assert_eq!(nearest[0].topic, model.infer(dogs).topic);
    // Two of six equally probable words are shared.
    assert!((nearest[0].similarity - 1.0 / 3.0).abs() < 0.02, "{nearest:?}");
    assert!(nearest.iter().all(|near| near.topic != model.infer(bonds).topic));
}

#[test]
fn authors_are_compared_by_their_shares() {
    let [coffee, flight] = ["espresso from the barista", "flight from the airport"];
    let by =
        [("Ann", coffee), ("Ann", coffee), ("Ann", coffee), ("Ann", flight), ("bo", coffee), ("cy", flight)];
    let report = Report::builder(&MODEL).read(by.map(|(name, text)| Post::from(text).by(name))).unwrap();
    let ann = report.author("@ann", 5).unwrap();
    let shares: Vec<_> = ann.topics.iter().map(|it| (it.topic, it.share)).collect();
    assert_eq!((ann.author, shares), ("Ann", vec![(topic_of(coffee), 0.75), (topic_of(flight), 0.25)]));
    let similar: Vec<_> = ann.similar.iter().map(|it| (it.author, it.similarity)).collect();
    assert_eq!(similar, [("bo", 0.75_f64.sqrt()), ("cy", 0.5)]);
    assert!(matches!(report.author("@", 5), Err(Error::UnknownAuthor(_))));
    assert!(matches!(report.author("dee", 5), Err(Error::UnknownAuthor(_))));
}

#[test]
fn without_posts_the_model_answers_for_its_authors() {
    let report = Report::new(&MODEL);
    let first = report.author("user001", 1).unwrap();
    assert_eq!(first.topics[0].topic, topic_of("espresso"));
    let favourite = report.author(first.similar[0].author, 0).unwrap().topics[0].topic;
    assert!([topic_of("espresso"), topic_of("flight")].contains(&favourite));
    assert!(matches!(
        Report::new(&MODEL.without_authors().unwrap()).author("user001", 1),
        Err(Error::NoAuthors)
    ));
}

#[test]
fn a_hashtag_is_shared_out_by_its_uses() {
    let [cats, bonds] = ["cat kitten purr whiskers paws #news", "bond yield coupon rate bank #news"];
    let model = fit(Mtm::params(2), &texts(&[(cats, 45), (bonds, 15)]));
    let shares: Vec<_> =
        hashtag_topics(&model, "NEWS").unwrap().iter().map(|it| (it.topic, it.share)).collect();
    assert_eq!(shares, [(model.infer(cats).topic, 0.75), (model.infer(bonds).topic, 0.25)]);
    for unknown in ["#olds", "", "#", "news cat"] {
        assert!(matches!(hashtag_topics(&model, unknown), Err(Error::UnknownHashtag(_))), "{unknown}");
    }
}

#[test]
fn every_family_suggests_hashtags_of_the_right_topic() {
    for family in Family::ALL {
        let model = fit(family.params(12).sweeps(60), &POSTS[..2_000]);
        let suggested = suggest_hashtags(&model, "espresso from the barista at the cafe #coffee", 2);
        assert!(["#espresso", "#cafe"].contains(&suggested[0].hashtag), "{family}: {suggested:?}");
        assert!(suggested.iter().map(|it| it.probability).sum::<f64>() < 1.0);
        assert_eq!(suggest_hashtags(&model, "axolotl", 2), []);
    }
}

#[test]
fn groups_lead_with_what_sets_them_apart() {
    let groups = REPORT.groups().unwrap();
    assert_eq!([groups[0].name, groups[1].name], ["home", "travel"]);
    let in_travel = POSTS.iter().filter(|post| post.extra[0] == "travel").count();
    assert_eq!(groups[1].total.posts, in_travel as u64);
    for leading in &groups[1].topics[..2] {
        assert!([topic_of("flight"), topic_of("train")].contains(&leading.topic));
        assert!(leading.share > 0.4 && leading.share_elsewhere < 0.01);
    }
    assert!(
        groups[1].total.net_sentiment().unwrap() < -0.4 && groups[0].total.net_sentiment().unwrap() > 0.0
    );
}

#[test]
fn a_heavy_prior_does_not_hide_an_advertiser() {
    let (posts, _) = with_adverts();
    let model = fit(Mtm::paper(100).sweeps(30).seed_words(0, ["#jobs"]), &posts);
    assert!(Report::new(&model).spam().unwrap().accounts.iter().any(|account| account.author == "jobs_bot"));
}

#[test]
fn an_advertiser_is_found_with_and_without_the_posts() {
    let (posts, model) = with_adverts();
    for (report, posts) in
        [(Report::builder(&model).read(posts).unwrap(), Some(60)), (Report::new(&model), None)]
    {
        let spam = report.spam().unwrap();
        assert_eq!(spam.topics[0].topic, model.infer("hiring nurses").topic);
        let accounts: Vec<_> = spam.accounts.iter().map(|account| (account.author, account.posts)).collect();
        assert_eq!(accounts, [("jobs_bot", posts)]);
    }
    let clean = REPORT.spam().unwrap();
    assert!(clean.topics.is_empty() && clean.accounts.is_empty());
}
