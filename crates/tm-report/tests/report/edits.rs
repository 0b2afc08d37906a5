//! Every answer follows a person's edits.

use tm_models::Listing;
use tm_report::{Report, hashtag_topics};

use crate::{MODEL, POSTS, REPORT, data_of, default_page, topic_of};

#[test]
fn answers_have_the_names_and_lack_what_was_hidden_or_merged() {
    let [flights, trains, weather, coffee] = ["flight", "train", "rain", "espresso"].map(topic_of);
    let model = MODEL.clone().merge_topics(&[flights, trains]).unwrap().name_topic(trains, "Travel").unwrap();
    let model = model.hide_topic(weather).unwrap();
    let report = Report::builder(&model).groups(0).read(POSTS.clone()).unwrap();
    let ([before, after], gone) = ([&*REPORT, &report].map(Report::shares), [trains, weather]);

    assert_eq!(report.label(flights), "Travel");
    let posts = before.topic(flights).tally.posts + before.topic(trains).tally.posts;
    assert!(after.topic(flights).tally.posts.abs_diff(posts) < 5);
    assert!((after.topic(coffee).share.value - before.topic(coffee).share.value).abs() < 1e-3);
    let of_trains = MODEL.topics()[trains].hashtags[0].token;
    assert_eq!(hashtag_topics(&model, of_trains).unwrap()[0].topic, flights);

    let mut listed = Vec::from_iter(after.topics().iter().map(|it| it.topic));
    listed.extend(report.trends().unwrap().bursts().iter().map(|it| it.topic));
    listed.extend(report.groups().unwrap().iter().flat_map(|group| &group.topics).map(|it| it.topic));
    listed.extend(report.topics(Listing::default()).iter().flat_map(|it| &it.nearest).map(|it| it.topic));
    listed.extend(report.author("user003", 0).unwrap().topics.iter().map(|it| it.topic));
    let data = data_of(&default_page(&report));
    listed
        .extend(data["topics"].as_array().unwrap().iter().map(|it| it["number"].as_u64().unwrap() as usize));
    assert!(listed.iter().all(|topic| !gone.contains(topic)) && data["hidden"][0] == 1);
}
