//! The choice that each token of the first kind makes between its bag's component and the background.

use rand::Rng;

use crate::kernel::Task;
use crate::simd::uniform;
use crate::state::Changes;
use crate::table::Move;

/// The piece's tokens that are not in the background.
#[inline(always)]
pub(super) fn leave_out<'a>(task: &Task<'_>, piece: usize, kept: &'a mut Vec<u32>) -> &'a [u32] {
    let span = task.layout.span(piece..piece + 1);
    kept.resize(kept.len().max(span.len()), 0);
    let (kept, mut len) = (&mut kept[..], 0);
    for (&token, &in_background) in
        task.layout.tokens[span.clone()].iter().zip(&task.background[task.sites(piece)])
    {
        kept[len] = token;
        len += usize::from(!in_background);
    }
    &kept[..len]
}

/// Draws the choices again for a bag that has just gone `from` one component `to` another, or the same, and
/// records all its tokens' moves.
#[inline]
pub(super) fn redraw(task: &mut Task<'_>, piece: usize, from: u16, to: u16, changes: &mut Changes) {
    let (state, layout) = (task.state, task.layout);
    let (emission, totals) = (&state.emission, &state.totals.tokens);
    let (component, column) = (usize::from(to), state.spec.mixing.components());
    let (words, all) = (layout.kind_span(piece, 0), layout.span(piece..piece + 1));
    let sites = task.sites(piece);
    let choices = &mut task.background[sites][..words.len()];
    // The frozen counts know nothing of the bag's arrival.
    let arrived = i32::from(from != to);

    let others = (all.len() - words.len()) as i32;
    if from != to {
        for (kind, totals) in changes.totals.tokens.iter_mut().enumerate().skip(1) {
            let length = layout.kind_span(piece, kind).len() as i32;
            totals[usize::from(from)] -= length;
            totals[component] += length;
        }
        changes.tokens.extend(layout.tokens[words.end..all.end].iter().map(|&handle| Move {
            handle,
            from,
            to,
        }));
    }

    let topical = |choices: &[bool]| choices.iter().filter(|&&in_background| !in_background).count() as i32;
    let topical_before = topical(choices);
    let mut in_component = totals[0][component] + arrived * topical_before;
    let other_kinds = totals[1..].iter().map(|kind| kind[component]).sum::<i32>() + arrived * others;
    let mut in_background = totals[0][column];
    let switch = state.spec.background.unwrap_or_default() as f32;
    let gamma =
        state.spec.kind_prior.as_ref().map(|gamma| (gamma[0] as f32, gamma.iter().sum::<f64>() as f32));
    let (component_sum, background_sum) = (emission.prior_sums[0][component], emission.prior_sums[0][column]);

    let mut choices = choices;
    for uses in layout.tokens[words].chunk_by(|a, b| a == b) {
        let token = uses[0];
        let choices = choices.split_off_mut(..uses.len()).unwrap_or_default();
        let counts = emission.table.at(token);
        let mut here = counts.get(component) as i32 + arrived * topical(choices);
        let mut there = counts.get(column) as i32;
        for choice in choices {
            let was = *choice;
            let (background, topic) = (i32::from(was), i32::from(!was));
            (here, in_component, there, in_background) =
                (here - topic, in_component - topic, there - background, in_background - background);

            let (total, background_total) = (in_component as f32, in_background as f32);
            let proportion =
                gamma.map_or(1.0, |(own, all)| (total + own) / ((in_component + other_kinds) as f32 + all));
            let for_component = ((state.token_count - 1 - in_background) as f32 + switch)
                * proportion
                * ((here as f32 + emission.prior(token, component)) / (total + component_sum));
            let for_background = (background_total + switch)
                * ((there as f32 + emission.prior(token, column)) / (background_total + background_sum));
            *choice = uniform(task.rng.next_u32()) * (for_component + for_background) < for_background;

            let (background, topic) = (i32::from(*choice), i32::from(!*choice));
            (here, in_component, there, in_background) =
                (here + topic, in_component + topic, there + background, in_background + background);
            let (from, to) =
                (if was { column as u16 } else { from }, if *choice { column as u16 } else { to });
            if from != to {
                changes.tokens.extend([Move { handle: token, from, to }]);
                changes.totals.tokens[0][usize::from(from)] -= 1;
                changes.totals.tokens[0][usize::from(to)] += 1;
            }
        }
    }
}
