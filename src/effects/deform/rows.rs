//! A list for each of many items, all in one array as a kernel reads them.

use std::ops::Range;

twin! {
    /// What follows another thing, and by how much.
    pub(super) struct Tie {
        pub leader: u32,
        pub share: f32,
    }
}

pub(super) struct Rows<T> {
    /// Where each row starts, and then where the last one ends.
    pub starts: Vec<u32>,
    pub items: Vec<T>,
}

impl<T: Copy + Default> Rows<T> {
    pub fn new() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }

    /// From items in any order, each with its row.
    pub fn gathered(row_count: usize, items: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; row_count + 1];
        items.clone().for_each(|(row, _)| starts[row as usize + 1] += 1);
        (0..row_count).for_each(|row| starts[row + 1] += starts[row]);
        let (mut next, mut sorted) =
            (starts.clone(), vec![T::default(); starts[row_count] as usize]);
        items.for_each(|(row, item)| {
            sorted[next[row as usize] as usize] = item;
            next[row as usize] += 1;
        });
        Self { starts, items: sorted }
    }

    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.items.extend(row);
        self.starts.push(self.items.len() as u32);
    }

    pub fn row_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn range(&self, row: usize) -> Range<usize> {
        self.starts[row] as usize..self.starts[row + 1] as usize
    }

    pub fn row(&self, row: usize) -> &[T] {
        &self.items[self.range(row)]
    }
}
