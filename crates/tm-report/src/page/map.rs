//! A map of the topics: circles as large as their shares, with similar topics close together and none overlapping.

use rayon::prelude::*;

use crate::Neighbour;

/// The map is 1 high and this wide.
const WIDTH: f64 = 1.7;
/// The part of the map that the circles cover, and the space between two as a part of the smaller one's radius.
const COVER: f64 = 0.42;
const GAP: f64 = 0.1;
const LARGEST_RADIUS: f64 = 0.2;
const EMBEDDING_STEPS: usize = 400;
const SPREADING_STEPS: usize = 400;

type Point = [f64; 2];

/// The centre and radius of each topic's circle. It takes time in the square of their number.
pub(super) fn lay_out(shares: &[f64], neighbours: &[Vec<Neighbour>]) -> Vec<[f64; 3]> {
    if shares.is_empty() {
        return Vec::new();
    }
    // A tiny topic is drawn a little too large, so that it can be seen and pointed at.
    let least = 0.1 * shares.iter().sum::<f64>() / shares.len() as f64;
    let sum: f64 = shares.iter().map(|share| share.max(least)).sum();
    let radius = |share: &f64| (COVER * WIDTH * share.max(least) / sum / std::f64::consts::PI).sqrt();
    let shrink = LARGEST_RADIUS / shares.iter().map(radius).fold(LARGEST_RADIUS, f64::max);
    let radii: Vec<_> = shares.iter().map(|share| shrink * radius(share)).collect();

    let mut points = embed(neighbours);
    stretch(&mut points);
    spread(&mut points, &radii);
    points.into_iter().zip(radii).map(|([x, y], radius)| [x, y, radius]).collect()
}

/// t-SNE (van der Maaten and Hinton 2008) on each topic's neighbours, from a fixed spiral.
fn embed(neighbours: &[Vec<Neighbour>]) -> Vec<Point> {
    let count = neighbours.len() as f64;
    let mut pulls = vec![Vec::new(); neighbours.len()];
    for (topic, nearest) in neighbours.iter().enumerate() {
        // The constant lets a topic whose nearest are all far away go free of them.
        let sum = 0.01 + nearest.iter().map(|near| near.similarity * near.similarity).sum::<f64>();
        for near in nearest {
            let pull = near.similarity * near.similarity / sum / (2.0 * count);
            pulls[topic].push((near.topic, pull));
            pulls[near.topic].push((topic, pull));
        }
    }
    let on_spiral = |at: usize| {
        const GOLDEN_ANGLE: f64 = 2.399_963;
        let (sine, cosine) = libm::sincos(GOLDEN_ANGLE * at as f64);
        [cosine, sine].map(|part| 0.1 * part * ((at as f64 + 0.5) / count).sqrt())
    };
    let mut points: Vec<Point> = (0..neighbours.len()).map(on_spiral).collect();
    let mut speeds = vec![[0.0; 2]; points.len()];
    for step in 0..EMBEDDING_STEPS {
        let exaggeration = if step < EMBEDDING_STEPS / 4 { 4.0 } else { 1.0 };
        let pushes: Vec<_> = points.par_iter().with_min_len(64).map(|&point| push(point, &points)).collect();
        let closeness = pushes.iter().map(|(_, closeness)| closeness).sum::<f64>().max(f64::MIN_POSITIVE);
        for (at, speed) in speeds.iter_mut().enumerate() {
            let mut force = pushes[at].0.map(|part| part / closeness);
            for &(other, pull) in &pulls[at] {
                let (way, squared) = between(points[at], points[other]);
                force = moved(force, way, exaggeration * pull / (1.0 + squared));
            }
            *speed = moved(speed.map(|part| 0.8 * part), force, count / 4.0);
        }
        points.iter_mut().zip(&speeds).for_each(|(point, &speed)| *point = moved(*point, speed, 1.0));
    }
    points
}

/// How all others push `point` away, and the sum of their closeness to it.
fn push(point: Point, points: &[Point]) -> (Point, f64) {
    // The point itself is among them, with a closeness of 1.
    points.iter().fold(([0.0; 2], -1.0), |(force, sum), &other| {
        let (way, squared) = between(other, point);
        let closeness = 1.0 / (1.0 + squared);
        (moved(force, way, closeness * closeness), sum + closeness)
    })
}

/// Fits the points to the map. Each goes halfway to where its rank would put it, so that a few far ones do not
/// press the rest into a corner.
fn stretch(points: &mut [Point]) {
    let count = points.len() as f64;
    for (axis, length) in [WIDTH, 1.0].into_iter().enumerate() {
        let mut order: Vec<_> = (0..points.len()).collect();
        order.sort_by(|&a, &b| points[a][axis].total_cmp(&points[b][axis]));
        let (low, high) = (points[order[0]][axis], points[order[order.len() - 1]][axis]);
        for (rank, at) in order.into_iter().enumerate() {
            let place = if high > low { (points[at][axis] - low) / (high - low) } else { 0.5 };
            points[at][axis] = length * (0.1 + 0.4 * (place + (rank as f64 + 0.5) / count));
        }
    }
}

/// Pushes overlapping circles apart, within the map.
fn spread(points: &mut [Point], radii: &[f64]) {
    for _ in 0..SPREADING_STEPS {
        let mut is_settled = true;
        for a in 0..points.len() {
            for b in 0..a {
                let (way, squared) = between(points[a], points[b]);
                let room = radii[a] + radii[b] + GAP * radii[a].min(radii[b]);
                if squared < 0.98 * room * room {
                    let distance = squared.sqrt();
                    let way = if distance > 0.0 { way.map(|part| part / distance) } else { [0.8, 0.6] };
                    // The smaller circle gives way more.
                    let shift = (room - distance) / (radii[a] + radii[b]);
                    points[a] = moved(points[a], way, -shift * radii[b]);
                    points[b] = moved(points[b], way, shift * radii[a]);
                    is_settled = false;
                }
            }
        }
        for ([x, y], &radius) in points.iter_mut().zip(radii) {
            let inside = [x.clamp(radius, WIDTH - radius), y.clamp(radius, 1.0 - radius)];
            is_settled &= inside == [*x, *y];
            [*x, *y] = inside;
        }
        if is_settled {
            return;
        }
    }
}

/// The vector from one point to another, and its squared length.
#[inline]
fn between(from: Point, to: Point) -> (Point, f64) {
    let way = [to[0] - from[0], to[1] - from[1]];
    (way, way[0] * way[0] + way[1] * way[1])
}

#[inline]
fn moved(point: Point, way: Point, times: f64) -> Point {
    [point[0] + times * way[0], point[1] + times * way[1]]
}
