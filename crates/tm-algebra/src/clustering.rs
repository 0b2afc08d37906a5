//! Clusters of points on the unit sphere. Nothing here is random.

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use crate::{Dense, add_scaled, kernel, set_length};

/// Rounds of the power iteration. A split needs only the rough direction.
const POWER_ROUNDS: usize = 8;
/// Fewer points are not worth a thread.
const POINTS_A_TASK: usize = 512;

/// The mean direction of each cluster.
#[derive(Clone, Debug)]
pub struct Centroids {
    /// A column of length 1 for each, or of zeros for one without points.
    columns: Dense,
}

impl Centroids {
    /// Of so many clusters, given the cluster of each of the `points`. Those with `None` count in none.
    pub fn new(points: &Dense, clusters: impl IntoIterator<Item = Option<usize>>, count: usize) -> Self {
        let mut sums = Dense::zeros(count, points.columns());
        dispatch!(Level::new(), simd => {
            for (point, cluster) in clusters.into_iter().enumerate() {
                if let Some(cluster) = cluster {
                    kernel::add_scaled(simd, sums.row_mut(cluster), 1.0, points.row(point));
                }
            }
        });
        (0..count).for_each(|cluster| set_length(sums.row_mut(cluster), 1.0));
        Self { columns: sums.transposed() }
    }

    /// Writes the cosine of `point` with each centroid.
    pub fn cosines(&self, point: &[f32], out: &mut [f32]) {
        dispatch!(Level::new(), simd => kernel::times_matrix(simd, point, &self.columns, out, #[inline(always)] |cosines| cosines));
    }

    /// Writes `exp(concentration * (cosine - 1))` of `point` and each centroid: the von Mises-Fisher density, scaled
    /// to at most 1. It is within a tenth of that down to `exp(-7)`, and falls faster beyond.
    pub fn densities(&self, point: &[f32], concentration: f32, out: &mut [f32]) {
        dispatch!(Level::new(), simd => kernel::times_matrix(simd, point, &self.columns, out, #[inline(always)] |cosines| {
            // `(1 + x / n)^n`, which unlike `exp` has the same bits on every platform.
            let mut power = (cosines - 1.0) * (concentration / 256.0) + 1.0;
            for _ in 0..8 {
                power *= power;
            }
            power
        }));
    }

    /// For each of the `points`, the cluster with the highest cosine, once `adjust` has changed the cosines. It is told
    /// which point they are of.
    pub fn nearest(&self, points: &Dense, adjust: impl Fn(usize, &mut [f32]) + Sync) -> Vec<u16> {
        let nearest = |scores: &mut Vec<f32>, point: usize| {
            self.cosines(points.row(point), scores);
            adjust(point, scores);
            dispatch!(Level::new(), simd => kernel::argmax(simd, scores) as u16)
        };
        let each = (0..points.rows()).into_par_iter().with_min_len(POINTS_A_TASK);
        each.map_init(|| vec![0.0; self.columns.columns()], nearest).collect()
    }
}

/// Principal direction divisive partitioning: the cluster with the most scatter is cut across its principal axis,
/// until there are `count`. Returns each point's cluster.
pub fn bisect(points: &Dense, count: usize) -> Vec<u16> {
    dispatch!(Level::new(), simd => {
        let mut parts = vec![Part::new(simd, points, (0..points.rows()).collect())];
        while parts.len() < count {
            let divisible = (0..parts.len()).filter(|&at| parts[at].members.len() > 1);
            let Some(widest) = divisible.max_by(|&a, &b| parts[a].scatter.total_cmp(&parts[b].scatter)) else { break };
            let [first, second] = parts[widest].halves(simd, points);
            parts[widest] = Part::new(simd, points, first);
            parts.push(Part::new(simd, points, second));
        }
        let mut clusters = vec![0; points.rows()];
        for (cluster, part) in (0..).zip(&parts) {
            part.members.iter().for_each(|&point| clusters[point] = cluster);
        }
        clusters
    })
}

struct Part {
    members: Vec<usize>,
    mean: Vec<f32>,
    /// The sum of the squared distances from the mean.
    scatter: f32,
}

impl Part {
    #[inline(always)]
    fn new<S: Simd>(simd: S, points: &Dense, members: Vec<usize>) -> Self {
        let (mut mean, size) = (vec![0.0; points.stride()], members.len() as f32);
        for &point in &members {
            kernel::add_scaled(simd, &mut mean, size.recip(), points.row(point));
        }
        Self { scatter: size * (1.0 - kernel::dot(simd, &mean, &mean)), members, mean }
    }

    #[inline(always)]
    fn halves<S: Simd>(&self, simd: S, points: &Dense) -> [Vec<usize>; 2] {
        let mut axis = Dense::random(1, points.columns(), 1.0, 0).row(0).to_vec();
        let mut heights = vec![0.0; self.members.len()];
        for _ in 0..POWER_ROUNDS {
            let (centre, mut next) = (kernel::dot(simd, &self.mean, &axis), vec![0.0; axis.len()]);
            for (height, &point) in heights.iter_mut().zip(&self.members) {
                *height = kernel::dot(simd, points.row(point), &axis) - centre;
                kernel::add_scaled(simd, &mut next, *height, points.row(point));
            }
            add_scaled(&mut next, -heights.iter().sum::<f32>(), &self.mean);
            set_length(&mut next, 1.0);
            axis = next;
        }
        let mut halves = [Vec::new(), Vec::new()];
        self.members
            .iter()
            .zip(heights)
            .for_each(|(&point, height)| halves[usize::from(height > 0.0)].push(point));
        if halves.iter().any(Vec::is_empty) {
            // The points are all the same.
            let (first, second) = self.members.split_at(self.members.len() / 2);
            return [first.to_vec(), second.to_vec()];
        }
        halves
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dot;

    /// Points near the axes of `clusters` dimensions, in turn.
    fn near_axes(count: usize, clusters: usize) -> Dense {
        let mut points = Dense::random(count, clusters, 0.02, 1);
        for point in 0..count {
            points.row_mut(point)[point % clusters] = 1.0;
            set_length(points.row_mut(point), 1.0);
        }
        points
    }

    #[test]
    fn bisecting_parts_clear_clusters() {
        let clusters = bisect(&near_axes(70, 7), 14);
        assert!((0..70).all(|a| (0..70).all(|b| clusters[a] != clusters[b] || a % 7 == b % 7)));
    }

    #[test]
    fn equal_points_fill_as_many_clusters_as_they_can() {
        let mut clusters = bisect(&Dense::zeros(3, 2), 5);
        clusters.sort_unstable();
        assert_eq!(clusters, [0, 1, 2]);
    }

    #[test]
    fn points_are_nearest_their_own_centroid_unless_adjusted() {
        let points = near_axes(300, 75);
        let centroids = Centroids::new(&points, (0..300).map(|point| Some(point % 75)), 75);
        let nearest = centroids.nearest(&points, |point, scores| scores[74] += f32::from(point == 0) * 2.0);
        assert!(nearest.into_iter().eq((0..300).map(|point| if point == 0 { 74 } else { point % 75 })));
    }

    #[test]
    fn densities_follow_the_exponential() {
        let mut points = Dense::random(70, 5, 1.0, 2);
        (0..70).for_each(|point| set_length(points.row_mut(point), 1.0));
        let mut densities = [0.0; 70];
        Centroids::new(&points, (0..70).map(Some), 70).densities(points.row(0), 3.0, &mut densities);
        for (other, density) in densities.into_iter().enumerate() {
            let exact = (3.0 * (dot(points.row(0), points.row(other)) - 1.0)).exp();
            assert!((f64::from(density) / exact - 1.0).abs() < 0.1, "{density} for {exact}");
        }
    }
}
