//! The best one-to-one matching of rows to columns, by shortest augmenting paths (the Hungarian method).

/// For each row of a square table of finite gains, the column that it takes when the total is greatest.
pub(crate) fn best_columns(gains: &[Vec<f64>]) -> Vec<usize> {
    let size = gains.len();
    let mut matching =
        Matching { gains, column_of: vec![None; size], row_of: vec![None; size], prices: vec![0.0; size] };
    (0..size).for_each(|row| matching.add(row));
    matching.column_of.into_iter().flatten().collect()
}

/// Every matched row holds the column that costs it least, a cost being the price minus the gain.
struct Matching<'a> {
    gains: &'a [Vec<f64>],
    column_of: Vec<Option<usize>>,
    row_of: Vec<Option<usize>>,
    prices: Vec<f64>,
}

impl Matching<'_> {
    fn cost(&self, row: usize, column: usize) -> f64 {
        self.prices[column] - self.gains[row][column]
    }

    /// Matches one more row, by Dijkstra's search for the cheapest chain of swaps that ends at a free column.
    fn add(&mut self, new_row: usize) {
        let size = self.gains.len();
        let mut distance: Vec<f64> = (0..size).map(|column| self.cost(new_row, column)).collect();
        let mut reached_from = vec![new_row; size];
        let mut open: Vec<usize> = (0..size).collect();
        let mut settled = Vec::new();

        let free = loop {
            // Gains tie often. Taking a free column among equals ends the search early.
            let order = |position: usize| (distance[open[position]], self.row_of[open[position]].is_some());
            let nearest =
                (1..open.len()).fold(0, |best, next| if order(next) < order(best) { next } else { best });
            let column = open.swap_remove(nearest);
            let Some(row) = self.row_of[column] else { break column };
            settled.push(column);
            let to_row = distance[column] - self.cost(row, column);
            for &next in &open {
                let through_row = to_row + self.cost(row, next);
                if through_row < distance[next] {
                    (distance[next], reached_from[next]) = (through_row, row);
                }
            }
        };

        for column in settled {
            self.prices[column] += distance[free] - distance[column];
        }
        let mut vacant = Some(free);
        while let Some(column) = vacant {
            let row = reached_from[column];
            self.row_of[column] = Some(row);
            vacant = self.column_of[row].replace(column);
        }
    }
}
