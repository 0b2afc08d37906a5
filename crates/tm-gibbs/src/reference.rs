//! The mathematics: the Gibbs conditional of any [`Spec`], in plain scalar code. The kernels compute the same
//! thing quickly, and are tested against it.
//!
//! A *site* is what takes one component: a bag, or a token. With every multinomial integrated out, a site of unit
//! `u` in group `d` takes the component `c` of topic `k` and label `l` with probability
//!
//! ```text
//! p(c | the rest)  ∝  mixing(d, c) · tokens(c) · tilt[u,l] · weight[u,c]
//! ```
//!
//! Every count below leaves that site out, and `·` in place of an index sums over it.
//!
//! # The mixing term
//!
//! `m` counts sites, and `α` is the group's [own prior](GroupPriors) if it has one.
//!
//! ```text
//! Topic            m[d,k] + α[k]                                           LDA, DMM, MTM
//!
//!                                     m[k,l] + λ[l]
//! TopicThenLabel   (m[d,k] + α[k]) · ───────────────                       MSTM
//!                                     m[k,·] + λ[·]
//!
//!                                       m[d,l,k] + α[l,k]
//! LabelThenTopic   (m[d,l,·] + γ[l]) · ───────────────────                 JST, ASUM
//!                                       m[d,l,·] + α[l,·]
//! ```
//!
//! # The tokens' term
//!
//! `n[c,t,w]` counts the tokens of kind `t` and id `w` in `c`. Each of the site's tokens joins those counts before
//! the next is scored, which makes the papers' rising factorials.
//!
//! ```text
//!                            n[c,t,·] + κ[t]     n[c,t,w] + β[c,t,w]
//! tokens(c)  =      ∏       ───────────────── · ─────────────────────
//!               each (t, w)  n[c,·,·] + κ[·]     n[c,t,·] + β[c,t,·]
//! ```
//!
//! `β` is the token's prior in its [`Kind`](crate::Kind), times its [leaning](crate::Leaning) factor in `c`. `κ` is
//! the [kind prior](field@Spec::kind_prior), without which the first fraction is 1. So MSTM is `TopicThenLabel`
//! times this product over a post's words and hashtags, and LDA is `Topic` times the second fraction for one word.
//!
//! # The background
//!
//! Tokens in the [background](field@Spec::background) are no part of `tokens(c)` or of `n`. After a bag has been
//! drawn, each of its tokens `w` of kind 0 chooses again. With `b[w]` counting the background, and `s` its prior:
//!
//! ```text
//! p(background)  ∝  (b[·] + s) · (b[w] + β[0,w]) / (b[·] + β[0,·])
//! p(component)   ∝  (n[·,·,·] + s) · the factor of w in tokens(c)
//! ```

use crate::model::spec::factor;
use crate::model::weights::check_and_scale;
use crate::{Assignment, Error, Grain, GroupPriors, Mixing, Options, Sampler, Spec, Unit, Weights};

/// A bag or a token, with the kind and id of each of its tokens that is not in the background.
struct Site {
    unit: usize,
    group: u32,
    component: usize,
    tokens: Vec<(usize, u32)>,
}

/// The probability of each component for the bag or token at `site`, given the rest of `assignment`. It counts
/// everything afresh, so it is for reading and for tests. [`Sampler::conditional_with`] is the kernels' answer.
///
/// ```
/// use tm_gibbs::{Assignment, GroupPriors, Kind, Mixing, Spec, Unit, Unweighted, reference};
///
/// // LDA on a document that has the same word twice. The other use is in topic 0.
/// let spec = Spec::tokens(Mixing::symmetric(2, 1.0), Kind::symmetric(2, 1.0));
/// let units = [Unit::new(0, [vec![0, 0]])];
/// let assignment = Assignment { components: vec![0, 1], ..Assignment::default() };
/// let p = reference::conditional(&spec, &units, &assignment, 1, &Unweighted, &GroupPriors::default())?;
/// let (first, second) = ((1.0 + 1.0) * (1.0 + 1.0) / (1.0 + 2.0), 1.0 * 1.0 / 2.0);
/// assert!((p[0] - first / (first + second)).abs() < 1e-12);
/// # Ok::<(), tm_gibbs::Error>(())
/// ```
///
/// # Errors
/// If the arguments do not fit together, or the weights of the site's unit are invalid.
pub fn conditional(
    spec: &Spec,
    units: &[Unit],
    assignment: &Assignment,
    site: usize,
    weights: &dyn Weights,
    group_priors: &GroupPriors,
) -> Result<Vec<f64>, Error> {
    // Only to check the arguments.
    Sampler::resume(spec.clone(), units, Options::default(), assignment)?
        .set_group_priors(group_priors.clone())?;
    if site >= assignment.components.len() {
        return Err(Error::Counts("the assignment has no such site"));
    }
    let mut others = sites(spec, units, assignment);
    let site = others.remove(site);
    let alpha = group_priors.alpha(site.group as usize).unwrap_or(spec.mixing.alpha());
    let tilt = |label| units[site.unit].relative_tilt(label);
    let mut weight = vec![1.0; spec.mixing.components()];
    weights.write(site.unit, &mut weight);
    check_and_scale(spec, tilt, &mut weight).map_err(|problem| Error::Unit { index: site.unit, problem })?;

    let log_p = |c: usize| {
        let outside = f64::from(tilt(c / spec.mixing.topics())) * f64::from(weight[c]);
        mixing(&spec.mixing, alpha, &site, &others, c).ln()
            + log_tokens(spec, &site, &others, c)
            + outside.ln()
    };
    Ok(softmax((0..spec.mixing.components()).map(log_p).collect()))
}

fn mixing(mixing: &Mixing, alpha: &[f64], site: &Site, others: &[Site], c: usize) -> f64 {
    let topics = mixing.topics();
    let (k, l) = (c % topics, c / topics);
    let m = |counted: &dyn Fn(&Site) -> bool| others.iter().filter(|other| counted(other)).count() as f64;
    let in_d = |other: &Site| other.group == site.group;
    let in_k = |other: &Site| other.component % topics == k;
    let in_l = |other: &Site| other.component / topics == l;
    match mixing {
        Mixing::Topic { .. } => m(&|s| in_d(s) && in_k(s)) + alpha[k],
        Mixing::TopicThenLabel { lambda, .. } => {
            let (m_dk, m_kl, m_k) = (m(&|s| in_d(s) && in_k(s)), m(&|s| in_k(s) && in_l(s)), m(&in_k));
            (m_dk + alpha[k]) * (m_kl + lambda[l]) / (m_k + lambda.iter().sum::<f64>())
        }
        Mixing::LabelThenTopic { gamma, .. } => {
            let (m_dl, m_dlk) = (m(&|s| in_d(s) && in_l(s)), m(&|s| in_d(s) && in_l(s) && in_k(s)));
            let alpha = &alpha[l * topics..][..topics];
            (m_dl + gamma[l]) * (m_dlk + alpha[k]) / (m_dl + alpha.iter().sum::<f64>())
        }
    }
}

fn log_tokens(spec: &Spec, site: &Site, others: &[Site], c: usize) -> f64 {
    let mut in_c: Vec<_> =
        others.iter().filter(|other| other.component == c).flat_map(|other| &other.tokens).collect();
    let mut log_p = 0.0;
    for token @ &(t, w) in &site.tokens {
        let n_ctw = in_c.iter().filter(|&&other| other == token).count() as f64;
        let n_ct = in_c.iter().filter(|other| other.0 == t).count() as f64;
        let (prior, leaning) = (&spec.kinds[t].prior, spec.kinds[t].factors());
        let beta = |w: usize| prior[w] * factor(leaning(w), c);
        if let Some(kappa) = &spec.kind_prior {
            log_p += ((n_ct + kappa[t]) / (in_c.len() as f64 + kappa.iter().sum::<f64>())).ln();
        }
        log_p += ((n_ctw + beta(w as usize)) / (n_ct + (0..prior.len()).map(beta).sum::<f64>())).ln();
        in_c.push(token);
    }
    log_p
}

/// All the sites, in the order of the assignment.
fn sites(spec: &Spec, units: &[Unit], assignment: &Assignment) -> Vec<Site> {
    let (mut sites, mut in_background) = (Vec::new(), assignment.background.iter());
    for (unit, Unit { group, tokens, .. }) in units.iter().enumerate() {
        let mut tokens: Vec<_> =
            (0..).zip(tokens).flat_map(|(t, ids)| ids.iter().map(move |&w| (t, w))).collect();
        let mut add = |tokens| {
            sites.push(Site {
                unit,
                group: *group,
                component: assignment.components[sites.len()].into(),
                tokens,
            });
        };
        if spec.grain == Grain::Token {
            tokens.into_iter().for_each(|token| add(vec![token]));
        } else {
            tokens.sort_unstable();
            tokens.retain(|_| in_background.next() != Some(&true));
            add(tokens);
        }
    }
    sites
}

/// Probabilities in proportion to the exponentials of `logs`.
pub(crate) fn softmax(logs: Vec<f64>) -> Vec<f64> {
    let top = logs.iter().copied().fold(f64::MIN, f64::max);
    let sum: f64 = logs.iter().map(|log| (log - top).exp()).sum();
    logs.iter().map(|log| (log - top).exp() / sum).collect()
}
