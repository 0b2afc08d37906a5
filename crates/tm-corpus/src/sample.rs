//! Synthetic posts with planted topics and sentiments, for demonstrations and tests.
//!
//! ```
//! use tm_corpus::sample;
//!
//! let planted: Vec<_> = sample::generate(1000, 7).collect();
//! assert_eq!(planted.len(), 1000);
//! assert!(planted.iter().any(|one| one.topic_name() == "coffee" && one.sentiment > 0));
//! ```

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::Post;

/// How many topics are planted.
pub const TOPICS: usize = THEMES.len();

/// 1 January 2024, 00:00 UTC.
const START: i64 = 1_704_067_200;
const DAYS: f64 = 120.0;
const POSTS_AN_AUTHOR: usize = 40;
/// `running` grows over the whole period.
const TREND: usize = 5;
/// `weather` takes over on these days.
const BURST: (usize, std::ops::Range<f64>) = (3, 70.0..77.0);

/// A generated post and the truth about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Planted {
    /// The post, with an id, an author and a time.
    pub post: Post,
    /// Its topic, below [`TOPICS`].
    pub topic: usize,
    /// -1 for negative, 0 for neutral, 1 for positive.
    pub sentiment: i8,
}

impl Planted {
    /// The name of the topic, such as `coffee`.
    pub fn topic_name(&self) -> &'static str {
        THEMES.get(self.topic).map_or("", |theme| theme.name)
    }
}

impl From<&Planted> for Post {
    fn from(planted: &Planted) -> Self {
        planted.post.clone()
    }
}

impl From<Planted> for Post {
    fn from(planted: Planted) -> Self {
        planted.post
    }
}

/// Generates `count` posts in order of time, the same ones for the same `count` and `seed`.
///
/// They span 120 days from 1 January 2024. Each author has two favourite topics, and each topic its own mix of
/// sentiments. `running` grows steadily, and `weather` has a burst in the eleventh week.
pub fn generate(count: usize, seed: u64) -> impl ExactSizeIterator<Item = Planted> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let authors = count.div_ceil(POSTS_AN_AUTHOR).max(TOPICS) as u64;
    (0..count).map(move |row| {
        let day = DAYS * (row as f64 + rng.random::<f64>()) / count as f64;
        let author = rng.random_range(0..authors);
        let topic = draw(&mut rng, &interests(author, day));
        let theme = &THEMES[topic];
        let sentiment = draw(&mut rng, &theme.mix) as i8 - 1;
        let post = Post {
            id: (row + 1).to_string(),
            author: Some(format!("user{:03}", author + 1)),
            text: theme.write(sentiment, &mut rng),
            time: Some(START + (day * 86_400.0) as i64),
            ..Post::default()
        };
        Planted { post, topic, sentiment }
    })
}

/// How much `author` cares for each topic on `day`.
fn interests(author: u64, day: f64) -> [f64; TOPICS] {
    let topics = TOPICS as u64;
    let first = author % topics;
    let second = (first + 1 + author / topics % (topics - 1)) % topics;
    let mut weights = [1.0; TOPICS];
    weights[first as usize] = 12.0;
    weights[second as usize] = 6.0;
    weights[TREND] *= 0.2 + 2.0 * day / DAYS;
    if BURST.1.contains(&day) {
        weights[BURST.0] += 15.0;
    }
    weights
}

/// An index, with probability in proportion to its weight.
fn draw(rng: &mut Xoshiro256PlusPlus, weights: &[f64]) -> usize {
    let mut left = rng.random::<f64>() * weights.iter().sum::<f64>();
    let found = weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    found.unwrap_or(0)
}

/// One of the `|`-separated `choices`.
fn pick(rng: &mut Xoshiro256PlusPlus, choices: &'static str) -> &'static str {
    choices.split('|').collect::<Vec<_>>().choose(rng).copied().unwrap_or_default()
}

/// A topic's phrases, each a `|`-separated list. A post is a subject, a verdict, a setting and perhaps a hashtag.
struct Theme {
    name: &'static str,
    /// The shares of negative, neutral and positive posts.
    mix: [f64; 3],
    subjects: &'static str,
    /// What is said of the subject in negative, neutral and positive posts.
    verdicts: [&'static str; 3],
    settings: &'static str,
    hashtags: &'static str,
}

impl Theme {
    fn write(&self, sentiment: i8, rng: &mut Xoshiro256PlusPlus) -> String {
        let mood = (sentiment + 1) as usize;
        let mut text =
            [self.subjects, self.settings, self.verdicts[mood]].map(|list| pick(rng, list)).join(" ");
        text += pick(rng, ENDINGS[mood]);
        if rng.random_bool(0.6) {
            text.push(' ');
            text += pick(rng, self.hashtags);
        }
        text
    }
}

/// What closes negative, neutral and positive posts.
const ENDINGS: [&str; 3] = [
    ".|.|.|.|.|.|. Not good.|, ugh| :(| 😞| 😡|. Not happy.",
    ".",
    ".|.|.|.|!|!|. Love it!|, yay| :)| 😊| 😍|. So good!",
];

const THEMES: [Theme; 9] = [
    Theme {
        name: "coffee",
        mix: [0.1, 0.25, 0.65],
        subjects: "The espresso|My oat latte|The filter coffee|This cappuccino|The iced coffee|My morning coffee",
        verdicts: [
            "tasted burnt and disgusting|was a horrible watery brew|was stale, nasty and disappointing",
            "comes in a paper cup|is brewed from Kenyan beans|is on the menu with croissants",
            "tasted delicious and smooth|was a perfect creamy brew|had a wonderful aroma",
        ],
        settings: "at the corner cafe|from the barista|at the roastery|from the coffee cart|at the cafe counter",
        hashtags: "#coffee|#coffee|#espresso|#cafe",
    },
    Theme {
        name: "flights",
        mix: [0.7, 0.2, 0.1],
        subjects: "My flight|Our connecting flight|The airline shuttle|The overnight plane|The airline flight",
        verdicts: [
            "was delayed for hours, awful airline|lost my luggage, terrible crew|was a cramped, miserable trip",
            "boards at gate twelve|departs from the north runway|has a layover and one cabin bag",
            "landed early with a lovely crew|had excellent legroom|was a pleasant trip with a great pilot",
        ],
        settings: "from the airport|out of the main terminal|to the island airport|after passport checks",
        hashtags: "#travel|#travel|#airport|#flying",
    },
    Theme {
        name: "football",
        mix: [0.4, 0.2, 0.4],
        subjects: "Our striker|The goalkeeper|Our team|The football squad|The midfield|Our captain",
        verdicts: [
            "missed a penalty, dreadful defending|was pathetic and lost the ball|suffered a painful defeat",
            "lines up at kickoff|wears the away kit|is on the pitch by halftime",
            "scored a brilliant goal|earned a superb win|was fantastic on the ball",
        ],
        settings: "in the derby match|at the stadium|in the league match|in the football final|in the league",
        hashtags: "#football|#football|#matchday|#derby",
    },
    Theme {
        name: "weather",
        mix: [0.55, 0.3, 0.15],
        subjects: "The weather|The wind and rain|The sky|The weather forecast|The snow",
        verdicts: [
            "is a nasty freezing storm|means flood damage and misery|is gloomy, with horrid drizzle",
            "is moving east with the clouds|shows twelve degrees|brings showers then clouds",
            "is giving way to glorious sunshine|looks beautiful under a rainbow|comes with a delightful breeze",
        ],
        settings: "along the coast|over the hills|across the valley|on the coast this winter|around the hills",
        hashtags: "#weather|#weather|#rain|#forecast",
    },
    Theme {
        name: "phones",
        mix: [0.5, 0.25, 0.25],
        subjects: "My phone|The phone battery|The camera app|The phone screen|My tablet",
        verdicts: [
            "is broken and keeps crashing|is useless and laggy|has an annoying charging problem",
            "syncs over wifi|shows a settings icon|uses the usb cable",
            "is impressive, snappy and smart|has an awesome display|is a huge improvement, nice pixels",
        ],
        settings: "after the software update|since the update|with the latest firmware|on the beta software",
        hashtags: "#tech|#tech|#phone|#gadgets",
    },
    Theme {
        name: "running",
        mix: [0.15, 0.25, 0.6],
        subjects: "My run|The marathon training|My jog|The interval workout|The long run",
        verdicts: [
            "hurt my knee badly|left me with blisters and pain|was an exhausting struggle",
            "is ten miles|starts with stretches and laps|is logged in kilometres",
            "was my best pace ever|felt amazing for miles|made me proud of my legs",
        ],
        settings: "around the park|on the river trail|with the running club|on the track|along the park trail",
        hashtags: "#running|#running|#marathon|#runners",
    },
    Theme {
        name: "music",
        mix: [0.1, 0.2, 0.7],
        subjects: "The band|The singer|The guitar solo|The live album|The drummer",
        verdicts: [
            "was awful, boring and off key|ruined the songs, terrible chorus|sounded dull, poor vocals",
            "opens the setlist|follows the soundcheck|has twelve songs",
            "sounded magnificent, gorgeous vocals|gave a joyful encore|made the songs so much fun",
        ],
        settings: "at the concert|on the arena stage|at the gig|on the concert tour|at the music hall",
        hashtags: "#music|#music|#livemusic|#concert",
    },
    Theme {
        name: "trains",
        mix: [0.65, 0.25, 0.1],
        subjects: "The train|My commuter train|The rail service|The express train|The tram",
        verdicts: [
            "is cancelled, what a mess|is stuck behind a signal failure|has filthy carriages and angry passengers",
            "leaves from platform four|runs to the weekday timetable|has eight carriages",
            "is punctual, clean and comfortable|has a cheerful, helpful conductor|has splendid roomy carriages",
        ],
        settings: "to central station|on the suburban line|at the station|on my commute|on the railway line",
        hashtags: "#commute|#commute|#trains|#rail",
    },
    Theme {
        name: "gardening",
        mix: [0.15, 0.45, 0.4],
        subjects: "The tomato plant|My rose bush|The herb bed|The apple tree|Every seedling",
        verdicts: [
            "was destroyed by slugs|is dead and choked with weeds|looks sad and wilted",
            "gets compost in spring|sits in clay soil|is due for pruning and watering",
            "is thriving with pretty flowers|gave a generous harvest|has charming blossom",
        ],
        settings: "in the garden|by the greenhouse|on the allotment|behind the garden shed|in the vegetable garden",
        hashtags: "#gardening|#gardening|#plants|#allotment",
    },
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_fixes_the_posts() {
        assert!(generate(200, 1).eq(generate(200, 1)));
        assert!(generate(200, 1).ne(generate(200, 2)));
        assert_eq!(generate(0, 1).count(), 0);
    }

    #[test]
    fn times_rise_and_show_the_trend_and_the_burst() {
        let posts: Vec<_> = generate(12_000, 3).collect();
        assert!(posts.is_sorted_by_key(|planted| planted.post.time));
        let share = |name, days: std::ops::Range<usize>| {
            let period = &posts[days.start * 100..days.end * 100];
            period.iter().filter(|planted| planted.topic_name() == name).count() as f64 / period.len() as f64
        };
        assert!(share("running", 90..120) > 2.0 * share("running", 0..30));
        assert!(share("weather", 70..77) > 3.0 * share("weather", 0..70));
    }

    #[test]
    fn only_the_verdicts_carry_sentiment_words() {
        let vader = crate::Lexicon::vader();
        let score =
            |phrase: &str| -> f32 { phrase.split([' ', ',']).filter_map(|word| vader.score(word)).sum() };
        for theme in &THEMES {
            let [negative, neutral, positive] = theme.verdicts;
            let plain = [theme.subjects, theme.settings, theme.hashtags, neutral].join("|");
            assert_eq!(plain.split('|').find(|phrase| score(phrase) != 0.0), None);
            assert_eq!(negative.split('|').find(|phrase| score(phrase) > -1.8), None);
            assert_eq!(positive.split('|').find(|phrase| score(phrase) < 2.0), None);
        }
    }

    #[test]
    fn each_topic_has_its_mix_of_sentiments() {
        let mut counts = [[0.0; 3]; TOPICS];
        for planted in generate(20_000, 4) {
            counts[planted.topic][(planted.sentiment + 1) as usize] += 1.0;
        }
        for (counts, theme) in counts.iter().zip(&THEMES) {
            let total: f64 = counts.iter().sum();
            assert!(counts.iter().zip(theme.mix).all(|(count, share)| (count / total - share).abs() < 0.04));
        }
    }
}
