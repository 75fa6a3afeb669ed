//! Finding the few points that are nearest to a place, on the CPU.

use glam::Vec3;

use super::TreeBox;

/// A k-d tree without nodes: the middle of each run of points splits the rest of that run.
pub(crate) struct PointTree(Vec<Entry>);

struct Entry {
    point: Vec3,
    index: u32,
    axis: usize,
}

impl PointTree {
    pub fn new(points: impl Iterator<Item = Vec3>) -> Self {
        fn split(run: &mut [Entry]) {
            if run.len() > 1 {
                let axis = TreeBox::around(run.iter().map(|own| own.point)).size().max_position();
                let order = |a: &Entry, b: &Entry| a.point[axis].total_cmp(&b.point[axis]);
                let (lower, middle, upper) = run.select_nth_unstable_by(run.len() / 2, order);
                middle.axis = axis;
                split(lower);
                split(upper);
            }
        }
        let mut entries: Vec<Entry> =
            points.zip(0..).map(|(point, index)| Entry { point, index, axis: 0 }).collect();
        split(&mut entries);
        Self(entries)
    }

    /// Up to `most` points that are nearer than `reach`, the nearest first, each as its distance
    /// and its index.
    pub fn nearest(&self, place: Vec3, most: usize, reach: f32) -> Vec<(f32, u32)> {
        let mut search = Search { place, most, reach, found: Vec::with_capacity(most + 1) };
        search.visit(&self.0);
        search.found
    }
}

struct Search {
    place: Vec3,
    most: usize,
    /// It shrinks once enough are found.
    reach: f32,
    found: Vec<(f32, u32)>,
}

impl Search {
    fn visit(&mut self, run: &[Entry]) {
        let (lower, rest) = run.split_at(run.len() / 2);
        let Some((middle, upper)) = rest.split_first() else { return };
        let distance = middle.point.distance(self.place);
        if distance < self.reach {
            let rank = self.found.partition_point(|&(other, _)| other <= distance);
            self.found.insert(rank, (distance, middle.index));
            self.found.truncate(self.most);
            self.reach = self.found.get(self.most - 1).map_or(self.reach, |&(last, _)| last);
        }
        let beyond = (self.place - middle.point)[middle.axis];
        let (near, far) = if beyond < 0.0 { (lower, upper) } else { (upper, lower) };
        self.visit(near);
        if beyond.abs() < self.reach {
            self.visit(far);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_sorting_all_points_does() {
        let mut random = crate::support::random::Random::new(1);
        let mut point = || Vec3::from([(); 3].map(|()| random.unit() as f32));
        let points: Vec<Vec3> = (0..500).map(|_| point()).collect();
        let tree = PointTree::new(points.iter().copied());
        for (most, reach) in [(1, 9.0), (7, 9.0), (40, 0.2)].repeat(20) {
            let place = point();
            let mut all: Vec<_> = points.iter().map(|own| own.distance(place)).zip(0..).collect();
            all.retain(|&(distance, _)| distance < reach);
            all.sort_by(|a, b| a.0.total_cmp(&b.0));
            all.truncate(most);
            assert_eq!(tree.nearest(place, most, reach), all);
        }
    }
}
