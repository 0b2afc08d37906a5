//! A sampler's first assignment, and the counts that follow from it.

use rand::RngExt;

use super::partition::Frequencies;
use crate::counts::matrix::Matrix;
use crate::kernel::Task;
use crate::model::weights::check_and_scale;
use crate::random::{self, Stream};
use crate::state::layout::Layout;
use crate::state::{Changes, State, Totals};
use crate::table::emission::Emission;
use crate::table::{Move, Table};
use crate::{Assignment, Counts, Error, Grain, MAX_TOKENS, Spec, Unit, Weights};

/// Gives each piece its first components, as the pieces are laid out.
pub(crate) struct Initialiser<'a> {
    spec: &'a Spec,
    rng: Stream,
    /// What is left of the assignment being resumed.
    given: Option<(&'a [u16], &'a [bool])>,
    given_fits: bool,
    /// For each leaning, the components where it is strongest; and each token's leaning.
    strongest: Vec<Vec<u16>>,
    leaning_of: Vec<Option<u32>>,
    weights: Option<&'a dyn Weights>,
    /// The current unit's weights, and the components that they allow.
    row: Vec<f32>,
    allowed: Vec<usize>,
}

impl<'a> Initialiser<'a> {
    pub fn new(
        spec: &'a Spec,
        seed: u64,
        given: Option<&'a Assignment>,
        weights: Option<&'a dyn Weights>,
    ) -> Self {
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
            weights,
            row: vec![1.0; spec.mixing.components()],
            allowed: Vec::new(),
        }
    }

    /// Reads the weights of the unit whose pieces come next.
    #[inline]
    pub fn begin_unit(&mut self, index: usize, unit: &Unit) -> Result<(), Error> {
        let has_sites = || self.spec.grain == Grain::Bag || unit.token_count() > 0;
        let Some(weights) = self.weights.filter(|_| has_sites()) else { return Ok(()) };
        self.row.fill(1.0);
        weights.write(index, &mut self.row);
        check_and_scale(self.spec, |label| unit.relative_tilt(label), &mut self.row)
            .map_err(|problem| Error::Unit { index, problem })?;
        self.allowed.clear();
        self.allowed.extend((0..self.row.len()).filter(|&component| self.row[component] > 0.0));
        Ok(())
    }

    /// Adds the last `piece` of `layout`, which is of `unit`, to its `assignment`.
    #[inline]
    pub fn place(&mut self, unit: &Unit, layout: &Layout, piece: usize, assignment: &mut Assignment) {
        let Self { spec, rng, .. } = self;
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
            if self.weights.is_some() && self.row[usize::from(*component)] == 0.0 {
                let factors = leaning.map(|leaning| &spec.kinds[0].leanings[leaning as usize].factors[..]);
                *component = next_best(&self.allowed, factors, unit, topics, rng);
            }
        }
        background.iter_mut().take(words).for_each(|in_background| *in_background = rng.random_bool(0.25));
    }

    pub fn finish(self) -> Result<(), Error> {
        let used_up =
            self.given.is_none_or(|(components, background)| components.is_empty() && background.is_empty());
        if self.given_fits && used_up {
            Ok(())
        } else {
            Err(Error::Counts("the assignment is not of these units and this model"))
        }
    }
}

/// A start for a site whose first choice is ruled out: one of the `allowed` components where its token leans most,
/// or, without a leaning, that meet most of its unit's wishes.
fn next_best(
    allowed: &[usize],
    leaning: Option<&[f64]>,
    unit: &Unit,
    topics: usize,
    rng: &mut Stream,
) -> u16 {
    let met = |wish: Option<usize>, value: usize| f64::from(wish == Some(value));
    let merit = |&component: &usize| match leaning {
        Some(factors) => factors[component],
        None => met(unit.start_label, component / topics) + met(unit.start_topic, component % topics),
    };
    let most = allowed.iter().map(merit).fold(0.0, f64::max);
    let mut best = allowed.iter().filter(|component| merit(component) == most);
    let chosen = rng.random_range(0..best.clone().count() as u32);
    best.nth(chosen as usize).map_or(0, |&component| component as u16)
}

/// Moves the start of `source` to `out`, if there is enough of it.
fn take<T: Copy>(source: &mut &[T], out: &mut [T]) -> bool {
    source.split_off(..out.len()).map(|start| out.copy_from_slice(start)).is_some()
}

/// Tables that hold any counts carried over, and all of `layout` in column 0. [`count_first_assignment`] then
/// fills them with ordinary moves, on threads.
pub(crate) fn first_state(
    spec: Spec,
    layout: &mut Layout,
    frequencies: Frequencies,
    carried: Option<&Counts>,
) -> Result<State, Error> {
    let mut totals = Totals::zero(&spec);
    let nothing = Matrix::default();
    let (old_tokens, old_groups) =
        carried.map_or((&nothing, &nothing), |counts| (&counts.tokens, &counts.groups));
    if let Some(carried) = carried {
        if carried.samples != 1 {
            return Err(Error::Counts(
                "a sum of several states cannot be carried: use `Estimates::carry_over`",
            ));
        }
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

    let Frequencies { tokens, pieces, sites: mut room } = frequencies;
    let alone = (0..pieces.len()).filter(|&group| pieces[group] == 1 && old_groups.cells(group).is_empty());
    alone.for_each(|group| room[group] = 0);
    let emission = Emission::new(&spec, Table::new(spec.columns(), old_tokens, &tokens)?, 1.0);
    let groups = Table::new(spec.mixing.alpha().len(), old_groups, &room)?;
    layout.point_into(&emission.table, &groups, &room);
    let largest_count = tokens.iter().enumerate().map(|(row, uses)| uses + old_tokens.row_total(row)).max();
    let token_count = totals.tokens.iter().flatten().sum::<i32>() + layout.tokens.len() as i32;
    Ok(State::new(spec, emission, groups, totals, token_count, largest_count.unwrap_or(0)))
}

/// Moves a task's pieces from the first column to where they are assigned, and counts them into the totals.
pub(crate) fn count_first_assignment(task: &Task<'_>, changes: &mut Changes) {
    let (spec, layout) = (&task.state.spec, task.layout);
    let (first_token, first_site) =
        (layout.span(task.pieces.clone()).start, layout.sites(task.pieces.clone()).start);
    for piece in task.pieces.clone() {
        let sites = layout.sites(piece..piece + 1);
        let components = &task.components[sites.start - first_site..sites.end - first_site];
        let column = |token: usize| match spec.grain {
            _ if task.background.get(token - first_token) == Some(&true) => spec.mixing.components() as u16,
            Grain::Bag => components[0],
            Grain::Token => components[token - sites.start],
        };
        for (kind, totals) in changes.totals.tokens.iter_mut().enumerate() {
            let moves = layout.kind_span(piece, kind).map(|at| Move {
                handle: layout.tokens[at],
                from: 0,
                to: column(at),
            });
            changes.tokens.extend(moves.inspect(|step| totals[usize::from(step.to)] += 1));
        }
        if spec.grain == Grain::Bag {
            changes.totals.bags[usize::from(components[0])] += 1;
        }
        if let Some(handle) = layout.group_handle(piece) {
            let columns = components.iter().map(|&component| spec.mixing.column(component.into()) as u16);
            changes.groups.extend(columns.map(|to| Move { handle, from: 0, to }));
        }
    }
}
