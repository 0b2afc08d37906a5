//! Predicted labels against true ones.

use std::collections::BTreeMap;
use std::hash::Hash;

use rand::Rng;
use rand_distr::{Binomial, Distribution};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::bootstrap::{Bootstrap, Interval};
use crate::contingency::count_pairs;
use crate::error::Error;

/// Scores are sums in `f64`, which counts exactly up to here.
const MAX_ITEMS: u128 = 1 << 53;

/// A confusion matrix, and the scores that follow from it. It serialises with those scores and their default
/// intervals, as the command line prints it.
///
/// ```
/// let truth = ["pos", "pos", "pos", "neg"];
/// let confusion = tm_eval::Confusion::new(&truth, &["pos"; 4])?;
/// assert_eq!(confusion.labels(), ["neg", "pos"]);
/// assert_eq!(confusion.count(&"neg", &"pos"), 1);
/// assert_eq!((confusion.accuracy(), confusion.balanced_accuracy()), (0.75, 0.5));
/// # Ok::<(), tm_eval::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Confusion<L> {
    labels: Vec<L>,
    /// The cells that are not empty, ordered by true and then by predicted label.
    cells: Vec<Cell>,
}

/// Bootstrap intervals for the scores of a [`Confusion`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScoreIntervals {
    /// For [`Confusion::accuracy`].
    pub accuracy: Interval,
    /// For [`Confusion::balanced_accuracy`].
    pub balanced_accuracy: Interval,
    /// For [`Confusion::macro_f1`].
    pub macro_f1: Interval,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Cell {
    truth: usize,
    predicted: usize,
    count: u64,
}

impl<L: Ord> Confusion<L> {
    /// Counts each pair of a true and a predicted label.
    ///
    /// # Errors
    ///
    /// The lists are empty or differ in length.
    pub fn new(truth: &[L], predicted: &[L]) -> Result<Self, Error>
    where
        L: Clone + Hash,
    {
        Ok(Self::of_pairs(&count_pairs(truth, predicted)?))
    }

    /// `pairs` are distinct and in order, and their counts are positive.
    fn of_pairs(pairs: &[(&L, &L, u64)]) -> Self
    where
        L: Clone,
    {
        let mut labels: Vec<&L> = pairs.iter().flat_map(|pair| [pair.0, pair.1]).collect();
        labels.sort_unstable();
        labels.dedup();
        let position = |label: &L| labels.partition_point(|&other| other < label);
        let cells = pairs
            .iter()
            .map(|&(truth, predicted, count)| Cell {
                truth: position(truth),
                predicted: position(predicted),
                count,
            })
            .collect();
        Self { labels: labels.into_iter().cloned().collect(), cells }
    }

    /// Every label that is true of an item or predicted for one, in ascending order.
    pub fn labels(&self) -> &[L] {
        &self.labels
    }

    /// How many items of the class `truth` were given the label `predicted`.
    pub fn count(&self, truth: &L, predicted: &L) -> u64 {
        let labels_of = |cell: &Cell| (&self.labels[cell.truth], &self.labels[cell.predicted]);
        self.cells
            .binary_search_by_key(&(truth, predicted), labels_of)
            .map_or(0, |found| self.cells[found].count)
    }

    /// The share of items labelled rightly.
    pub fn accuracy(&self) -> f64 {
        Scores::new(&self.cells, self.labels.len()).accuracy
    }

    /// The mean recall of the true classes. A label that is only predicted has no recall and is left out.
    pub fn balanced_accuracy(&self) -> f64 {
        Scores::new(&self.cells, self.labels.len()).balanced_accuracy
    }

    /// The mean F1 of all [`labels`](Self::labels). One that is never predicted rightly has an F1 of 0.
    pub fn macro_f1(&self) -> f64 {
        Scores::new(&self.cells, self.labels.len()).macro_f1
    }

    /// Intervals for the three scores, in a time that does not grow with the number of items.
    ///
    /// # Errors
    ///
    /// A setting of `bootstrap` is out of range, or there is only one item.
    pub fn intervals(&self, bootstrap: &Bootstrap) -> Result<ScoreIntervals, Error> {
        let items: u64 = self.cells.iter().map(|cell| cell.count).sum();
        let mut rng = bootstrap.start(items as usize)?;
        let scores: Vec<Scores> = (0..bootstrap.resamples)
            .map(|_| Scores::new(&resample(&self.cells, items, &mut rng), self.labels.len()))
            .collect();
        let interval = |score: fn(&Scores) -> f64| bootstrap.percentiles(scores.iter().map(score));
        Ok(ScoreIntervals {
            accuracy: interval(|scores| scores.accuracy)?,
            balanced_accuracy: interval(|scores| scores.balanced_accuracy)?,
            macro_f1: interval(|scores| scores.macro_f1)?,
        })
    }
}

/// The serialised form. Only `confusion` is needed to read it back.
#[derive(Serialize, Deserialize)]
struct Fields<L: Ord> {
    accuracy: Option<f64>,
    balanced_accuracy: Option<f64>,
    macro_f1: Option<f64>,
    /// At 95%, unless there is only one item.
    intervals: Option<ScoreIntervals>,
    /// By true and then by predicted label.
    confusion: BTreeMap<L, BTreeMap<L, u64>>,
}

impl<L: Ord + Serialize> Serialize for Confusion<L> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let row = |truth| self.labels.iter().map(|guess| (guess, self.count(truth, guess))).collect();
        let fields = Fields {
            accuracy: Some(self.accuracy()),
            balanced_accuracy: Some(self.balanced_accuracy()),
            macro_f1: Some(self.macro_f1()),
            intervals: self.intervals(&Bootstrap::default()).ok(),
            confusion: self.labels.iter().map(|truth| (truth, row(truth))).collect(),
        };
        fields.serialize(serializer)
    }
}

impl<'de, L: Ord + Clone + Deserialize<'de>> Deserialize<'de> for Confusion<L> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rows = Fields::<L>::deserialize(deserializer)?.confusion;
        let cells = rows.iter().flat_map(|(truth, row)| row.iter().map(move |(guess, &n)| (truth, guess, n)));
        let pairs: Vec<_> = cells.filter(|cell| cell.2 > 0).collect();
        match pairs.iter().map(|cell| u128::from(cell.2)).sum() {
            1..=MAX_ITEMS => Ok(Self::of_pairs(&pairs)),
            items => Err(de::Error::custom(format_args!("a confusion matrix cannot hold {items} items"))),
        }
    }
}

/// Redrawing the items gives the cells multinomial counts, which can be drawn directly, one binomial a cell.
fn resample(cells: &[Cell], items: u64, rng: &mut impl Rng) -> Vec<Cell> {
    let (mut draws_left, mut items_left) = (items, items);
    let redraw = |cell: &Cell| {
        let binomial = Binomial::new(draws_left, cell.count as f64 / items_left as f64);
        let count = binomial.expect("a cell holds a share of the items left").sample(rng);
        draws_left -= count;
        items_left -= cell.count;
        Cell { count, ..*cell }
    };
    cells.iter().map(redraw).collect()
}

struct Scores {
    accuracy: f64,
    balanced_accuracy: f64,
    macro_f1: f64,
}

/// How many items have one label truly, by prediction, and both.
#[derive(Clone, Copy, Default)]
struct Tally {
    truly: f64,
    predicted: f64,
    both: f64,
}

impl Scores {
    fn new(cells: &[Cell], labels: usize) -> Self {
        let mut tallies = vec![Tally::default(); labels];
        for cell in cells {
            tallies[cell.truth].truly += cell.count as f64;
            tallies[cell.predicted].predicted += cell.count as f64;
            if cell.truth == cell.predicted {
                tallies[cell.truth].both = cell.count as f64;
            }
        }
        let (right, items) =
            tallies.iter().fold((0.0, 0.0), |sum, tally| (sum.0 + tally.both, sum.1 + tally.truly));
        Self {
            accuracy: right / items,
            balanced_accuracy: mean_ratio(tallies.iter().map(|tally| (tally.both, tally.truly))),
            macro_f1: mean_ratio(
                tallies.iter().map(|tally| (2.0 * tally.both, tally.truly + tally.predicted)),
            ),
        }
    }
}

/// The mean of those fractions whose denominator is not 0.
fn mean_ratio(fractions: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
    let ratios = fractions.filter(|&(_, whole)| whole > 0.0).map(|(part, whole)| part / whole);
    ratios.clone().sum::<f64>() / ratios.count() as f64
}
