//! A model's generative story, told one draw at a time from Pólya urns.
//!
//! This is the oracle: it shares no arithmetic with the kernels or with [`Statistics`](crate::Statistics).

use std::collections::HashMap;

use rand::RngExt;

use crate::model::spec::factor;
use crate::random::{self, Stream};
use crate::{Assignment, Grain, GroupPriors, Mixing, Spec, Unit};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name {
    Topics { group: u32, label: usize },
    Labels { owner: usize },
    Background,
    Kinds { component: usize },
    Tokens { kind: usize, column: usize },
}

struct Urn {
    prior: Vec<f64>,
    running_prior: Vec<f64>,
    drawn: Vec<usize>,
    counts: Vec<u32>,
}

pub(super) struct Story<'a> {
    spec: &'a Spec,
    pub group_priors: Option<&'a GroupPriors>,
    urns: HashMap<Name, Urn>,
    rng: Stream,
    pub log_probability: f64,
}

impl<'a> Story<'a> {
    pub fn new(spec: &'a Spec, seed: u64) -> Self {
        Self {
            spec,
            group_priors: None,
            urns: HashMap::new(),
            rng: random::stream(seed, random::TESTS, 0),
            log_probability: 0.0,
        }
    }

    /// Tells the story of `units` as `assignment` has it. Tilts are no part of it.
    pub fn retell(&mut self, units: &[Unit], assignment: &Assignment) {
        let mut components = assignment.components.iter().map(|&component| usize::from(component));
        let mut background = assignment.background.iter().copied();
        for unit in units {
            let mut tokens: Vec<_> = unit
                .tokens
                .iter()
                .enumerate()
                .flat_map(|(kind, ids)| ids.iter().map(move |&id| (kind, id)))
                .collect();
            let sites = match self.spec.grain {
                Grain::Bag => {
                    tokens.sort_unstable();
                    vec![&tokens[..]]
                }
                Grain::Token => tokens.chunks(1).collect(),
            };
            for (tokens, component) in sites.into_iter().zip(&mut components) {
                self.component(unit.group, Some(component));
                for &(kind, id) in tokens {
                    self.token(component, Some((kind, id, background.next().unwrap_or(false))));
                }
            }
        }
    }

    /// Makes up units of the given groups and lengths, in the given components or in new ones.
    pub fn invent(&mut self, shape: &[(u32, usize)], components: Option<&[u16]>) -> (Vec<Unit>, Assignment) {
        let mut assignment = Assignment::default();
        let mut units = Vec::new();
        for &(group, length) in shape {
            let (sites, per_site) = if self.spec.grain == Grain::Bag { (1, length) } else { (length, 1) };
            let mut unit = Unit::new(group, vec![Vec::new(); self.spec.kinds.len()]);
            for _ in 0..sites {
                let given = components.map(|given| given[assignment.components.len()].into());
                let component = self.component(group, given);
                assignment.components.push(component as u16);
                let mut tokens: Vec<_> = (0..per_site).map(|_| self.token(component, None)).collect();
                // Stable, so that a repeated token's choices stay in the order in which they were drawn.
                tokens.sort_by_key(|&(kind, id, _)| (kind, id));
                for (kind, id, in_background) in tokens {
                    unit.tokens[kind].push(id);
                    assignment.background.extend(self.spec.background.map(|_| in_background));
                }
            }
            units.push(unit);
        }
        (units, assignment)
    }

    fn component(&mut self, group: u32, given: Option<usize>) -> usize {
        let topics = self.spec.mixing.topics();
        let (label, topic) = (given.map(|given| given / topics), given.map(|given| given % topics));
        match self.spec.mixing {
            Mixing::Topic { .. } => self.draw(Name::Topics { group, label: 0 }, topic),
            Mixing::TopicThenLabel { .. } => {
                let topic = self.draw(Name::Topics { group, label: 0 }, topic);
                self.draw(Name::Labels { owner: topic }, label) * topics + topic
            }
            Mixing::LabelThenTopic { .. } => {
                let label = self.draw(Name::Labels { owner: group as usize }, label);
                label * topics + self.draw(Name::Topics { group, label }, topic)
            }
        }
    }

    /// A token's kind, its id, and whether it is in the background.
    fn token(&mut self, component: usize, given: Option<(usize, u32, bool)>) -> (usize, u32, bool) {
        let in_background = self.spec.background.is_some()
            && self.draw(Name::Background, given.map(|given| given.2.into())) == 1;
        let (kind, column) = match self.spec.kind_prior {
            _ if in_background => (0, self.spec.mixing.components()),
            Some(_) => (self.draw(Name::Kinds { component }, given.map(|given| given.0)), component),
            None => (
                given.map_or_else(|| self.rng.random_range(0..self.spec.kinds.len()), |given| given.0),
                component,
            ),
        };
        let id = self.draw(Name::Tokens { kind, column }, given.map(|given| given.1 as usize));
        (kind, id as u32, in_background)
    }

    fn draw(&mut self, name: Name, given: Option<usize>) -> usize {
        let urn =
            self.urns.entry(name).or_insert_with(|| Urn::new(prior(self.spec, self.group_priors, name)));
        let prior_sum = urn.running_prior[urn.prior.len() - 1];
        let total = prior_sum + urn.drawn.len() as f64;
        let outcome = given.unwrap_or_else(|| match self.rng.random::<f64>() * total {
            mark if mark < prior_sum => urn.running_prior.partition_point(|&sum| sum <= mark),
            mark => urn.drawn[((mark - prior_sum) as usize).min(urn.drawn.len() - 1)],
        });
        self.log_probability += ((f64::from(urn.counts[outcome]) + urn.prior[outcome]) / total).ln();
        urn.counts[outcome] += 1;
        urn.drawn.push(outcome);
        outcome
    }
}

impl Urn {
    fn new(prior: Vec<f64>) -> Self {
        let running = |sum: &mut f64, value: &f64| {
            *sum += value;
            Some(*sum)
        };
        let running_prior = prior.iter().scan(0.0, running).collect();
        Self { counts: vec![0; prior.len()], running_prior, prior, drawn: Vec::new() }
    }
}

fn prior(spec: &Spec, group_priors: Option<&GroupPriors>, name: Name) -> Vec<f64> {
    let topics = spec.mixing.topics();
    match name {
        Name::Topics { group, label } => {
            let own = group_priors.and_then(|priors| priors.alpha(group as usize));
            own.unwrap_or(spec.mixing.alpha())[label * topics..][..topics].to_vec()
        }
        Name::Labels { .. } => spec.mixing.label_prior().unwrap_or_default().to_vec(),
        Name::Background => vec![spec.background.unwrap_or_default(); 2],
        Name::Kinds { .. } => spec.kind_prior.clone().unwrap_or_default(),
        Name::Tokens { kind, column } => {
            let kind = &spec.kinds[kind];
            let factors = kind.factors();
            kind.prior
                .iter()
                .enumerate()
                .map(|(token, prior)| prior * factor(factors(token), column))
                .collect()
        }
    }
}
