//! A sampler's first assignment, and the counts that follow from it.

use rand::RngExt;

use crate::emission::Emission;
use crate::layout::{Layout, Room};
use crate::matrix::Matrix;
use crate::random::{self, Stream};
use crate::state::{State, Totals};
use crate::table::Table;
use crate::{Assignment, Counts, Error, Grain, MAX_TOKENS, Spec, Unit};

/// Assigns pieces as they are laid out.
pub(crate) struct Starter<'a> {
    spec: &'a Spec,
    rng: Stream,
    /// What is left of the assignment being resumed.
    given: Option<(&'a [u16], &'a [bool])>,
    given_fits: bool,
    /// For each leaning, the components where it is strongest; and each token's leaning.
    strongest: Vec<Vec<u16>>,
    leaning_of: Vec<Option<u32>>,
    assignment: Assignment,
}

impl<'a> Starter<'a> {
    pub fn new(spec: &'a Spec, seed: u64, given: Option<&'a Assignment>) -> Self {
        let (mut strongest, mut leaning_of) = (Vec::new(), Vec::new());
        for leaning in spec.kinds[0].leanings.iter().filter(|_| spec.grain == Grain::Token) {
            leaning_of.resize(spec.kinds[0].prior.len(), None);
            leaning
                .tokens
                .iter()
                .for_each(|&token| leaning_of[token as usize] = Some(strongest.len() as u32));
            let most = leaning.factors.iter().copied().fold(0.0, f64::max);
            strongest.push(
                (0..).zip(&leaning.factors).filter(|cell| *cell.1 == most).map(|cell| cell.0).collect(),
            );
        }
        Self {
            spec,
            rng: random::stream(seed, random::START, 0),
            given: given.map(|given| (&given.components[..], &given.background[..])),
            given_fits: true,
            strongest,
            leaning_of,
            assignment: Assignment { sweeps: given.map_or(0, |given| given.sweeps), ..Assignment::default() },
        }
    }

    pub fn place(&mut self, unit: &Unit, layout: &Layout, piece: usize) {
        let Self { spec, rng, assignment, .. } = self;
        assignment.components.resize(layout.sites(0..layout.len()).len(), 0);
        assignment.background.resize(spec.background.map_or(0, |_| layout.tokens.len()), false);
        let (span, words) = (layout.span(piece..piece + 1), layout.kind_span(piece, 0).len());
        let components = &mut assignment.components[layout.sites(piece..piece + 1)];
        let background = assignment.background.get_mut(span.clone()).unwrap_or_default();

        if let Some((given_components, given_background)) = &mut self.given {
            self.given_fits &= take(given_components, components)
                && take(given_background, background)
                && components.iter().all(|&component| usize::from(component) < spec.mixing.components())
                && !background.iter().skip(words).any(|&in_background| in_background);
            return;
        }
        let (topics, labels) = (spec.mixing.topics(), spec.mixing.labels());
        for (component, site) in components.iter_mut().zip(span.start..) {
            let leaning = layout.tokens.get(site).and_then(|&token| *self.leaning_of.get(token as usize)?);
            *component = if let Some(strongest) = leaning.map(|leaning| &self.strongest[leaning as usize]) {
                strongest[rng.random_range(0..strongest.len() as u32) as usize]
            } else {
                let mut choose =
                    |wish: Option<usize>, of| wish.unwrap_or_else(|| rng.random_range(0..of as u32) as usize);
                (choose(unit.start_label, labels) * topics + choose(unit.start_topic, topics)) as u16
            };
        }
        background.iter_mut().take(words).for_each(|in_background| *in_background = rng.random_bool(0.25));
    }

    pub fn finish(self) -> Result<Assignment, Error> {
        let used_up =
            self.given.is_none_or(|(components, background)| components.is_empty() && background.is_empty());
        if self.given_fits && used_up {
            Ok(self.assignment)
        } else {
            Err(Error::Counts("the assignment is not of these units and this model"))
        }
    }
}

/// Moves the start of `source` to `out`, if there is enough of it.
fn take<T: Copy>(source: &mut &[T], out: &mut [T]) -> bool {
    source.split_off(..out.len()).map(|start| out.copy_from_slice(start)).is_some()
}

/// Counts an assignment, on top of any counts carried over.
pub(crate) fn count(
    spec: Spec,
    layout: &mut Layout,
    room: &Room,
    assignment: &Assignment,
    carried: Option<&Counts>,
) -> Result<State, Error> {
    let mut totals = Totals::zero(&spec);
    let nothing = Matrix::default();
    let (old_tokens, old_groups) =
        carried.map_or((&nothing, &nothing), |counts| (&counts.tokens, &counts.groups));
    if let Some(carried) = carried {
        if carried.mass() + layout.tokens.len().max(layout.len()) as u64 > MAX_TOKENS as u64 {
            return Err(Error::TooManyTokens);
        }
        let set = |totals: &mut [i32], sums: &[u32]| {
            totals.iter_mut().zip(sums).for_each(|(t, &sum)| *t = sum as i32)
        };
        for (totals, rows) in totals.tokens.iter_mut().zip(spec.first_rows().windows(2)) {
            set(totals, &old_tokens.column_sums(rows[0]..rows[1], spec.columns()));
        }
        set(&mut totals.bags, &carried.sizes);
    }

    let mut emission = Emission::new(&spec, Table::new(spec.columns(), old_tokens, &room.tokens)?, 1.0);
    let mut groups = Table::new(spec.mixing.alpha().len(), old_groups, &room.groups)?;
    layout.point_into(&emission.table, &groups);
    for piece in 0..layout.len() {
        let components = &assignment.components[layout.sites(piece..piece + 1)];
        for (kind, totals) in totals.tokens.iter_mut().enumerate() {
            for site in layout.kind_span(piece, kind) {
                let column = match spec.grain {
                    _ if assignment.background.get(site) == Some(&true) => spec.mixing.components(),
                    Grain::Bag => components[0].into(),
                    Grain::Token => assignment.components[site].into(),
                };
                emission.table.add(layout.tokens[site], column, 1);
                totals[column] += 1;
            }
        }
        if spec.grain == Grain::Bag {
            totals.bags[usize::from(components[0])] += 1;
        }
        if let Some(row) = layout.group_handle(piece) {
            components.iter().for_each(|&component| groups.add(row, spec.mixing.column(component.into()), 1));
        }
    }
    let row_total = |(row, room): (usize, &u32)| room + old_tokens.row_total(row);
    let largest_count = room.tokens.iter().enumerate().map(row_total).max().unwrap_or(0);
    Ok(State::new(spec, emission, groups, totals, largest_count))
}
